//! Finding a package's root, and the files in its folders.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::manifest;
use crate::build::folder;
use crate::files;
use crate::sys::signals;

/// What `folder` holds by name, sorted, less what the format says to ignore.
pub fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut entries = visible_entries(folder)?;
    entries.retain(|(name, _)| is_allowed_name(name));
    Ok(entries)
}

fn visible_entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut entries = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !is_clutter(&name) {
            entries.push((name, entry.path()));
        }
    }
    entries.sort();
    Ok(entries)
}

/// Files that tools leave behind, and that nobody would expect to be used.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with(['.', '-']) || name.ends_with('~') || name == "__pycache__"
}

/// The format's own table of languages has the extension `.c++`.
pub fn is_allowed_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    name.strip_suffix(".c++").unwrap_or(name).bytes().all(is_allowed)
}

pub fn is_allowed_path(relative: &Path) -> bool {
    relative.iter().all(|name| is_allowed_name(&name.to_string_lossy()))
}

/// Returns the folder that holds the package.
pub fn unpack(zip: &Path, target: &Path) -> Result<PathBuf> {
    files::archive::unpack(zip, target, signals::check_interrupt)?;
    let is_root = |folder: &PathBuf| {
        folder.join(manifest::FILE).is_file()
            || folder.join("data/secret").is_dir()
            || folder.join("data/sample").is_dir()
    };
    if is_root(&target.to_owned()) {
        return Ok(target.to_owned());
    }
    let mut roots: Vec<PathBuf> =
        visible_entries(target)?.into_iter().map(|(_, path)| path).filter(is_root).collect();

    ensure!(roots.len() <= 1, "it holds {} packages: unpack it and name one", roots.len());
    roots.pop().context("it has no problem.yaml")
}

/// The programs in `folder`, without the headers and notes beside them.
pub fn programs(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_program = |(name, _): &(String, PathBuf)| {
        !name.starts_with("README")
            && ![".h", ".hpp", ".md", ".txt"].iter().any(|end| name.ends_with(end))
    };
    Ok(entries(folder)?.into_iter().filter(is_program).map(|(_, path)| path).collect())
}

pub fn input_validators(root: &Path) -> Result<Vec<PathBuf>> {
    let older = programs(&root.join("input_format_validators"))?;
    Ok([programs(&root.join("input_validators"))?, older].concat())
}

pub fn output_validators(root: &Path) -> Result<Vec<PathBuf>> {
    let single = root.join("output_validator");
    Ok(match &programs(&single)?[..] {
        [] => programs(&root.join("output_validators"))?,
        // The draft format lets the program lie one folder further down.
        [only] if !folder::has_scripts(&single) => vec![only.clone()],
        _ => vec![single],
    })
}
