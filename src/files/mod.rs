//! Reading the user's files within a size limit, and writing files whole or not at all.

pub mod archive;
mod content;
mod text;

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

pub use content::{Content, Spool};
pub use text::{Undecodable, decode, normalize};

use crate::model::MIB;

const DEEPEST_FOLDER: usize = 32;

pub fn head(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
    let name = path.display();
    let bytes = head(path, most_bytes + 1).with_context(|| format!("cannot read {name}"))?;
    let is_too_large = bytes.len() as u64 > most_bytes;
    ensure!(!is_too_large, "{name}: too large: the limit is {} MiB", most_bytes / MIB);
    Ok(bytes)
}

/// Reads UTF-8 or UTF-16, and gives every line a plain newline.
pub fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    decode(&read(path, most_bytes)?).with_context(|| path.display().to_string())
}

/// The files below `folder` that have this extension, sorted by path. Hidden ones are left out.
pub fn with_extension(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = below(folder)?;
    found.retain(|path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)));
    Ok(found)
}

/// Copies the files below `folder` to the same places below `target`, over any that are there.
pub fn copy_into(folder: &Path, target: &Path) -> Result<()> {
    for file in below(folder)? {
        let copy = target.join(file.strip_prefix(folder)?);
        fs::create_dir_all(copy.parent().unwrap_or(target))?;
        let _ = fs::remove_file(&copy);
        fs::copy(&file, &copy).with_context(|| format!("cannot copy {}", file.display()))?;
    }
    Ok(())
}

/// All files below `folder`, sorted by path. Hidden ones are left out.
pub fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut waiting = vec![(folder.to_owned(), 0)];
    while let Some((folder, depth)) = waiting.pop() {
        let name = folder.display();
        ensure!(depth <= DEEPEST_FOLDER, "{name}: folders nest over {DEEPEST_FOLDER} deep");
        for entry in fs::read_dir(&folder).with_context(|| format!("cannot read {name}"))? {
            let entry = entry?;
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if path.is_dir() {
                waiting.push((path, depth + 1));
            } else {
                found.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Writes a file that the user named, in place of whatever was there.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        if is_stream(path) {
            return File::options().append(true).open(path)?.write_all(contents);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        draft(&target, contents)?.persist(&target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Whether `path` is a device, a pipe or one of our own descriptors, which cannot be renamed over.
pub fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|own| path.starts_with(own))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// Writes a new file. One that is already there is fine only if it holds the same bytes.
pub fn create(path: &Path, contents: &[u8]) -> Result<()> {
    let written = draft(path, contents).and_then(|draft| Ok(draft.persist_noclobber(path)?));
    match written {
        Ok(_) => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => check_free(path, contents),
        Err(error) => Err(error).with_context(|| format!("cannot write {}", path.display())),
    }
}

/// Fails if `create` would find other contents at `path`.
pub fn check_free(path: &Path, contents: &[u8]) -> Result<()> {
    let is_same = || head(path, contents.len() as u64 + 1).is_ok_and(|old| old == contents);
    if path.symlink_metadata().is_ok() && !is_same() {
        bail!("{} exists and holds something else, so it is left alone", path.display());
    }
    Ok(())
}

fn draft(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    draft.write_all(contents)?;
    Ok(draft)
}
