//! Reading the user's files within a size limit, and writing files whole or not at all.

pub mod archive;
mod content;
mod text;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

pub use content::{Content, Spool};
pub use text::{Undecodable, decode, normalize};

use crate::model::MIB;

const MAX_DEPTH: usize = 32;

pub fn head(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let name = path.display();
    let bytes = head(path, max_bytes + 1).with_context(|| format!("cannot read {name}"))?;
    let is_too_large = bytes.len() as u64 > max_bytes;
    ensure!(!is_too_large, "{name}: too large: the limit is {} MiB", max_bytes / MIB);
    Ok(bytes)
}

/// Reads UTF-8 or UTF-16, and gives every line a plain newline.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    decode(&read(path, max_bytes)?).with_context(|| path.display().to_string())
}

/// The files below `folder` that have this extension, sorted by path. Hidden ones are left out.
pub fn with_extension(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = below(folder)?;
    found
        .retain(|path| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)));
    Ok(found)
}

/// The files in `folder` itself, hidden ones too, sorted. An empty path is the current folder.
pub fn directly_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries.map(|entry| folder.join(entry.file_name())).collect();
    found.retain(|path| path.is_file());
    found.sort();
    found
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
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                ensure!(
                    entry.depth() <= MAX_DEPTH,
                    "{}: folders nest over {MAX_DEPTH} deep",
                    entry.path().display()
                );
            }
            Ok(entry) => found.push(entry.into_path()),
            // Whoever reads a link that leads nowhere will name it.
            Err(error) if error.depth() > 0 && error.path().is_some_and(|path| !path.exists()) => {
                found.extend(error.path().map(Path::to_owned));
            }
            Err(error) => bail!("cannot read {}: {error}", folder.display()),
        }
    }
    Ok(found)
}

/// Writes a file that the user named, in place of whatever was there.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        if is_stream(path) {
            return File::options().append(true).open(path)?.write_all(contents);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        draft(&target, |file| file.write_all(contents))?.persist(&target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Whether `path` is a device, a pipe or one of our own descriptors, which cannot be renamed over.
pub fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|stream| path.starts_with(stream))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

pub fn create(path: &Path, contents: &[u8]) -> Result<()> {
    create_from(path, &Content::Bytes(contents.to_vec()))
}

/// Writes a new file. One that is already there is fine only if it holds the same bytes.
pub fn create_from(path: &Path, contents: &Content) -> Result<()> {
    match draft(path, |file| contents.copy_to(file))
        .and_then(|draft| Ok(draft.persist_noclobber(path)?))
    {
        Ok(_) => Ok(()),
        Err(error)
            if error.kind() == io::ErrorKind::AlreadyExists && path.symlink_metadata().is_ok() =>
        {
            check_free(path, contents)
        }
        Err(error) => Err(error).with_context(|| format!("cannot write {}", path.display())),
    }
}

/// Fails if `create` would find other contents at `path`.
pub fn check_free(path: &Path, contents: &Content) -> Result<()> {
    let is_same = || {
        path.is_file()
            && Content::File(path.to_owned()).fingerprint().ok() == contents.fingerprint().ok()
    };
    if path.symlink_metadata().is_ok() && !is_same() {
        bail!("{} exists and holds something else, so it is left alone", path.display());
    }
    Ok(())
}

/// A temporary file beside `path`, with the permissions that any new file would get.
fn draft(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    fill(draft.as_file_mut())?;
    Ok(draft)
}
