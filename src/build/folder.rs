//! The files of a program that is a folder: several sources, or `build` and `run` scripts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::command;
use super::toolchain::on_path;
use crate::files;

const MAX_FILES: usize = 4096;
const ENTRY_STEMS: [&str; 3] = ["__main__", "main", "Main"];

pub fn has_scripts(folder: &Path) -> bool {
    ["build", "run"].iter().any(|script| folder.join(script).is_file())
}

/// The files of a program, which is one file or a folder.
pub fn files_of(program: &Path) -> Result<Vec<PathBuf>> {
    let found = if program.is_dir() { files::below(program)? } else { vec![program.to_owned()] };
    let name = program.display();
    ensure!(found.len() <= MAX_FILES, "{name}: a program may have at most {MAX_FILES} files");
    Ok(found)
}

/// The file whose name makes it the entry point, if any of `sources` has such a name.
pub fn usual_entry(sources: &[PathBuf]) -> Option<&PathBuf> {
    let with_stem = |stem: &&str| {
        let named = sources.iter().filter(|path| path.file_stem() == Some(stem.as_ref()));
        named.min_by_key(|path| path.components().count())
    };
    ENTRY_STEMS.iter().find_map(with_stem)
}

/// The command that runs a script, whether or not it has execute permission.
pub fn interpreter_of(script: &Path) -> Vec<OsString> {
    let words: Vec<OsString> = command::shebang(script).into_iter().map(Into::into).collect();
    if !words.is_empty() {
        return words;
    }
    // The package format says that a `.sh` file is Bash.
    let bash = on_path("bash".as_ref()).filter(|_| command::is_shell_file(script));
    vec![bash.map_or_else(|| "/bin/sh".into(), Into::into)]
}
