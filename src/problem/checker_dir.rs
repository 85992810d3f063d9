//! The folder through which a case reaches a checker or an interactor.
//!
//! It holds copies. Permissions would not protect the user's files from a program run as root.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::files::{Content, Spool};
use crate::model::JudgeFailure;

const FEEDBACK: &str = "feedback";
const MESSAGE_BYTES: u64 = 64 << 10;

/// They are used again, since making and removing folders would cost more than a warm run.
#[derive(Default)]
pub struct CheckerDirs(Mutex<Vec<CheckerDir>>);

pub struct CheckerDir(TempDir);

/// What a program left in the feedback folder.
#[derive(Default)]
pub struct Feedback {
    pub judge_message: Vec<u8>,
    pub team_message: Vec<u8>,
    pub score: Option<Vec<u8>>,
    pub multiplier: Option<Vec<u8>>,
    pub next_input: Option<Content>,
    pub bytes: u64,
}

impl CheckerDirs {
    pub fn with<T>(&self, work: impl FnOnce(&CheckerDir) -> Result<T>) -> Result<T> {
        let spare = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = spare().pop();
        let dir = taken.map_or_else(|| TempDir::with_prefix("callbluff-").map(CheckerDir), Ok);
        let dir = dir.with_context(cannot_write)?;
        let result = work(&dir);
        spare().push(dir);
        result
    }
}

impl CheckerDir {
    /// Writes `content` under this name, and gives the path.
    pub fn copy(&self, name: &str, content: &Content) -> Result<OsString> {
        let path = self.0.path().join(name);
        // Emptying a file before writing it makes ext4 flush it to the disk.
        let write = || {
            let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
            content.copy_to(&mut file)?;
            let length = file.stream_position()?;
            file.set_len(length)
        };
        write().with_context(cannot_write)?;
        Ok(path.into())
    }

    /// A folder that holds only `content`, under this name.
    pub fn folder_with(&self, name: &str, content: &Content) -> Result<PathBuf> {
        let folder = self.0.path().join("given");
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).with_context(cannot_write)?;
        self.copy(&format!("given/{name}"), content)?;
        Ok(folder)
    }

    /// What a program wrote under this name.
    pub fn take(&self, name: &str) -> Result<Content> {
        snapshot(&self.0.path().join(name)).with_context(cannot_write)
    }

    pub fn is_empty(&self, name: &str) -> bool {
        !self.0.path().join(name).metadata().is_ok_and(|metadata| metadata.len() > 0)
    }

    /// With the separator at its end that the format promises.
    pub fn feedback_folder(&self) -> PathBuf {
        self.0.path().join(FEEDBACK).join("")
    }

    pub fn clear_feedback(&self) -> Result<()> {
        let folder = self.feedback_folder();
        let clear = || {
            let Ok(entries) = fs::read_dir(&folder) else { return fs::create_dir(&folder) };
            for entry in entries {
                let path = entry?.path();
                fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
            }
            Ok(())
        };
        clear().with_context(cannot_write)
    }

    /// Removes `nextpass.in`, which the next pass must not find.
    pub fn feedback(&self) -> Result<Feedback> {
        let mut feedback = Feedback::default();

        let mut read = || -> io::Result<()> {
            for entry in fs::read_dir(self.feedback_folder())? {
                let entry = entry?;
                let (path, metadata) = (entry.path(), entry.metadata()?);
                feedback.bytes += metadata.len();
                match entry.file_name().to_str().filter(|_| metadata.is_file()) {
                    Some("judgemessage.txt") => feedback.judge_message = tail(&path)?,
                    Some("teammessage.txt") => feedback.team_message = tail(&path)?,
                    Some("score.txt") => feedback.score = Some(tail(&path)?),
                    Some("score_multiplier.txt") => feedback.multiplier = Some(tail(&path)?),
                    Some("nextpass.in") => {
                        feedback.next_input = Some(snapshot(&path)?);
                        fs::remove_file(path)?;
                    }
                    _ => {}
                }
            }
            Ok(())
        };
        read().context(JudgeFailure::new("cannot read the feedback folder"))?;

        Ok(feedback)
    }
}

/// A copy that stays as it is when the folder is used again. Empty if there is no such file.
fn snapshot(path: &Path) -> io::Result<Content> {
    let mut spool = Spool::default();
    if let Ok(mut file) = File::open(path) {
        io::copy(&mut file, &mut spool)?;
    }
    spool.finish()
}

fn tail(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MESSAGE_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(MESSAGE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn cannot_write() -> JudgeFailure {
    JudgeFailure::new("cannot write a case's files to the temporary folder")
}
