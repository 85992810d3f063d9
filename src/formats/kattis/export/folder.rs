//! Putting a package on disk whole or not at all, and over nothing.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::files;
use crate::sys::signals;

/// The contents of each file, by its path in the package.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The file that makes a folder a package.
pub const METADATA: &str = "problem.yaml";

pub fn publish(files: &Files, folder: &Path) -> Result<()> {
    let name = folder.display();
    let written = match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
        Ok(true) => fill(files, folder),
        Ok(false) if holds(files, folder) => Ok(()),
        Ok(false) => bail!("{name} holds something else, so it is left alone: name a new folder"),
        Err(error) if error.kind() == ErrorKind::NotFound => create(files, folder),
        Err(error) => Err(error.into()),
    };
    written.with_context(|| format!("cannot export to {name}"))
}

fn holds(files: &Files, folder: &Path) -> bool {
    files.iter().all(|(path, contents)| {
        files::head(&folder.join(path), contents.len() as u64 + 1).is_ok_and(|old| old == *contents)
    })
}

fn create(files: &Files, folder: &Path) -> Result<()> {
    let folder = std::path::absolute(folder)?;
    let (parent, name) = folder.parent().zip(folder.file_name()).context("it names no folder")?;
    fs::create_dir_all(parent)?;
    let draft = draft(files, parent)?;
    // This fails if anything but an empty folder has taken the name meanwhile.
    Ok(fs::rename(draft.path(), parent.join(name))?)
}

/// An empty folder may be a mount point or a shell's working directory, so it is not replaced.
fn fill(files: &Files, folder: &Path) -> Result<()> {
    let draft = draft(files, folder)?;
    let entries = fs::read_dir(draft.path())?.map(|entry| Ok(entry?.file_name()));
    let mut names = entries.collect::<io::Result<Vec<_>>>()?;
    names.sort_by_key(|name| name == METADATA);
    for (done, name) in names.iter().enumerate() {
        if let Err(error) = fs::rename(draft.path().join(name), folder.join(name)) {
            for name in &names[..done] {
                let _ = fs::rename(folder.join(name), draft.path().join(name));
            }
            return Err(error.into());
        }
    }
    Ok(())
}

fn draft(files: &Files, parent: &Path) -> Result<TempDir> {
    let draft = tempfile::Builder::new().prefix(".callbluff-export-").tempdir_in(parent)?;
    for (path, contents) in files {
        signals::check_interrupt()?;
        let path = draft.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(draft.path()))?;
        fs::write(path, contents)?;
    }
    Ok(draft)
}
