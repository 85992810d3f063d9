//! Sources that were saved as UTF-16, or with a byte-order mark that their language rejects.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};

use super::cache::{Cache, Entry};
use super::language::Language;
use super::mentions::local_files;
use super::options::Options;
use crate::files;
use crate::model::MIB;

const FILE_BYTES: u64 = 64 * MIB;

/// UTF-8 copies of a program's files. Each has its whole original path below `entry`, so that
/// relative includes still work.
pub struct Decoded {
    pub entry: Entry,
    pub sources: Vec<PathBuf>,
}

pub fn byte_order_mark(path: &Path) -> Option<&'static Encoding> {
    Some(Encoding::for_bom(&files::head(path, 3).ok()?)?.0)
}

/// A compiler would only complain of null characters, and PHP would print them.
pub fn is_unmarked_utf16(path: &Path) -> bool {
    matches!(
        files::head(path, 4).as_deref(),
        Ok([1..=127, 0, 1..=127, 0] | [0, 1..=127, 0, 1..=127])
    )
}

/// `None` if the language can read the files as they are.
pub fn decode(
    language: &Language,
    sources: &[PathBuf],
    options: &Options,
    cache: &Cache,
) -> Result<Option<Decoded>> {
    let is_unreadable = |path: &Path| {
        byte_order_mark(path).is_some_and(|mark| mark != UTF_8 || language.rejects_bom)
    };
    let is_code = |path: &&PathBuf| {
        let mut extensions = language.extensions.iter().chain(&language.headers);
        extensions.any(|extension| path.extension() == Some(extension.as_ref()))
    };
    let mut mentioned = local_files(sources, &options.flags);
    if !sources.iter().chain(mentioned.iter().filter(is_code)).any(|path| is_unreadable(path)) {
        return Ok(None);
    }
    if options.sandbox {
        let folder = sources[0].with_file_name("").canonicalize()?;
        mentioned.retain(|path| path.canonicalize().is_ok_and(|real| real.starts_with(&folder)));
    }
    let entry = cache.draft(true)?;
    let copy = |path: &PathBuf| -> Result<PathBuf> {
        let folder = std::path::absolute(path)?.with_file_name("").canonicalize()?;
        let names = folder.components().filter(|part| matches!(part, Component::Normal(_)));
        let mut copy = entry.folder.clone();
        copy.extend(names);
        copy.push(path.file_name().unwrap_or_default());
        let mut bytes = files::read(path, FILE_BYTES)?;
        if is_unreadable(path) {
            bytes = files::decode(&bytes).unwrap_or_else(|error| error.lossy).into_bytes();
        }
        files::replace(&copy, &bytes).context("cannot convert a source to UTF-8")?;
        Ok(copy)
    };
    mentioned.iter().try_for_each(|path| copy(path).map(drop))?;
    let sources = sources.iter().map(copy).collect::<Result<_>>()?;
    Ok(Some(Decoded { entry, sources }))
}
