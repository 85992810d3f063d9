//! Unpacking a zip file, within its folder and within a size limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use crate::model::Interrupted;
use crate::model::text::quoted;

const MAX_BYTES: u64 = 8 << 30;
const MAX_FILES: usize = 200_000;
const TOO_LARGE: &str = "too large: the limit for an unpacked zip is 8 GiB";
const LINK_BYTES: u64 = 4096;
const MAX_LINK_CHAIN: usize = 8;

/// Unpacks into the new folder `target`. An error from `check_interrupt` stops it between files.
pub fn unpack(
    zip: &Path,
    target: &Path,
    check_interrupt: fn() -> Result<(), Interrupted>,
) -> Result<()> {
    let mut archive = ZipArchive::new(io::BufReader::new(File::open(zip)?))
        .context("it is not a folder or a zip file")?;
    ensure!(archive.len() <= MAX_FILES, "too many files: the limit is {MAX_FILES}");
    ensure!(archive.decompressed_size().unwrap_or(0) <= MAX_BYTES.into(), TOO_LARGE);
    fs::create_dir(target)?;
    let (mut room, mut links) = (MAX_BYTES, Vec::new());
    for index in 0..archive.len() {
        check_interrupt()?;
        let mut entry = archive.by_index(index)?;
        // Some Windows tools separate folders with backslashes.
        let name = entry.name()?.replace('\\', "/");
        let shown = quoted(name.as_bytes());
        let path =
            inside(Path::new(&name)).with_context(|| format!("{shown} lies outside the zip"))?;
        if name.ends_with('/') || path.starts_with("__MACOSX") {
            continue;
        } else if entry.is_symlink() {
            let mut original = String::new();
            entry.take(LINK_BYTES).read_to_string(&mut original)?;
            let original = inside(&path.with_file_name("").join(original));
            let original =
                original.with_context(|| format!("the link {shown} leads outside the zip"))?;
            links.push((target.join(path), target.join(original)));
            continue;
        }
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        // The sizes that a zip declares need not be true.
        let max_bytes = entry.size().min(room);
        let written =
            write(&mut (&mut entry).take(max_bytes + 1), &target.join(path), is_executable);
        let written = written.with_context(|| format!("cannot unpack {shown}"))?;
        ensure!(written <= room, TOO_LARGE);
        ensure!(written <= max_bytes, "{shown} is larger than the zip declares");
        room -= written;
    }
    resolve(links, archive.len())
}

/// `path` without dots, unless it starts at the root or climbs out.
fn inside(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

fn write(contents: &mut impl Read, path: &Path, is_executable: bool) -> io::Result<u64> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mut file = File::create_new(path)?;
    if is_executable {
        // A new folder has just the permissions that a new executable should.
        file.set_permissions(path.with_file_name("").metadata()?.permissions())?;
    }
    io::copy(contents, &mut file)
}

/// Links become hard links to files, so no path in the folder can ever lead out of it.
fn resolve(mut links: Vec<(PathBuf, PathBuf)>, mut count: usize) -> Result<()> {
    for _ in 0..MAX_LINK_CHAIN {
        // A folder is ready once the links inside it are.
        let waiting: std::collections::BTreeSet<PathBuf> =
            links.iter().map(|(link, _)| link.clone()).collect();
        let is_ready = |original: &PathBuf| {
            original.exists()
                && !waiting
                    .range(original.clone()..)
                    .next()
                    .is_some_and(|link| link.starts_with(original))
        };
        for (link, original) in
            links.extract_if(.., |(_, original)| is_ready(original)).collect::<Vec<_>>()
        {
            let files =
                if original.is_dir() { super::below(&original)? } else { vec![original.clone()] };
            count += files.len();
            ensure!(count <= MAX_FILES, "too many files: the limit is {MAX_FILES}");
            for file in files {
                let copy: PathBuf =
                    link.components().chain(file.strip_prefix(&original)?.components()).collect();
                fs::create_dir_all(copy.with_file_name(""))?;
                fs::hard_link(file, copy)?;
            }
        }
    }
    match links.first().and_then(|(link, _)| link.file_name()) {
        Some(name) => bail!("the link {} leads to no file", quoted(name.as_encoded_bytes())),
        None => Ok(()),
    }
}
