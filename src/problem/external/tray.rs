//! The files through which a case reaches a checker or an interactor.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::files::Content;
use crate::model::JudgeFailure;

const FEEDBACK: &str = "feedback";
const MESSAGE_BYTES: u64 = 64 << 10;

/// Trays are used again, since making and removing folders would cost more than a warm run.
#[derive(Default)]
pub struct CheckerDirs(Mutex<Vec<CheckerDir>>);

pub struct CheckerDir(TempDir);

impl CheckerDirs {
    pub fn with<T>(&self, work: impl FnOnce(&CheckerDir) -> Result<T>) -> Result<T> {
        let spare = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = spare().pop();
        let tray = taken.map_or_else(CheckerDir::new, Ok).with_context(trouble)?;
        let result = work(&tray);
        spare().push(tray);
        result
    }
}

impl CheckerDir {
    fn new() -> io::Result<Self> {
        Ok(Self(tempfile::Builder::new().prefix("callbluff-").tempdir()?))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The path of a file that holds `content`.
    pub fn offer(&self, name: &str, content: Option<&Content>) -> Result<OsString> {
        match content {
            Some(Content::File(path)) => Ok(path.into()),
            Some(Content::Temporary(path)) => Ok(path.as_os_str().into()),
            Some(Content::Bytes(bytes)) => self.write(name, bytes),
            None => self.write(name, b""),
        }
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<OsString> {
        let path = self.path(name);
        // Emptying a file before writing it makes ext4 flush it to the disk.
        let write = || {
            let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
            file.write_all(bytes)?;
            file.set_len(bytes.len() as u64)
        };
        write().with_context(trouble)?;
        Ok(path.into())
    }

    /// With the separator at its end that the format promises.
    pub fn feedback_folder(&self) -> PathBuf {
        self.path(FEEDBACK).join("")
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
        clear().with_context(trouble)
    }

    pub fn feedback(&self) -> Result<Feedback> {
        let mut feedback = Feedback::default();
        let mut team_message = Vec::new();
        let mut read = || -> io::Result<()> {
            for entry in fs::read_dir(self.feedback_folder())? {
                let entry = entry?;
                let metadata = entry.metadata()?;
                feedback.bytes += metadata.len();
                match entry.file_name().to_str().filter(|_| metadata.is_file()) {
                    Some("judgemessage.txt") => feedback.message = tail(&entry.path())?,
                    Some("teammessage.txt") => team_message = tail(&entry.path())?,
                    Some("nextpass.in") => feedback.next_pass = Some(entry.path()),
                    _ => {}
                }
            }
            Ok(())
        };
        read().context(JudgeFailure::new("cannot read the feedback folder"))?;
        if feedback.message.is_empty() {
            feedback.message = team_message;
        }
        Ok(feedback)
    }
}

/// What a program left in the feedback folder.
#[derive(Default)]
pub struct Feedback {
    pub message: Vec<u8>,
    pub next_pass: Option<PathBuf>,
    pub bytes: u64,
}

fn tail(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MESSAGE_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(MESSAGE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn trouble() -> JudgeFailure {
    JudgeFailure::new("cannot write a case's files to the temporary folder")
}
