//! The local files that a source pulls in, found without running a compiler.
//!
//! Finding too many costs a needless rebuild, while missing one would judge stale code. So any
//! name on a line that could include it counts, whatever `#if` surrounds the line.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::files;

const MAX_FILES: usize = 4096;
const SCANNED_BYTES: u64 = 16 << 20;
const SEARCH_FLAGS: [&str; 5] = ["-I", "-L", "-isystem", "-iquote", "-idirafter"];
const SEARCH_VARIABLES: [&str; 4] =
    ["LIBRARY_PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// Canonical paths in a stable order, `sources` aside. Files that `flags` name count too.
pub fn of(sources: &[PathBuf], flags: &[OsString]) -> Vec<PathBuf> {
    let search = search_folders(flags);
    let mut found = Vec::new();
    let mut seen = BTreeSet::new();
    let mut queue: VecDeque<PathBuf> = sources.iter().cloned().collect();
    queue.extend(flags.iter().flat_map(|flag| files_of_flag(flag, &search)));
    while let Some(path) = queue.pop_front().filter(|_| found.len() < MAX_FILES) {
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else { continue };
        if !seen.insert(real.clone()) {
            continue;
        }
        let text = files::head(&real, SCANNED_BYTES).unwrap_or_default();
        // A Rust module's own modules lie in a folder of its name.
        let near = [path.with_file_name(""), path.with_extension("")];
        for name in String::from_utf8_lossy(&text).lines().flat_map(names_on) {
            queue.extend(near.iter().chain(&search).map(|folder| folder.join(&name)));
        }
        if !sources.contains(&path) {
            found.push(real);
        }
    }
    found
}

fn files_of_flag(flag: &OsString, search: &[PathBuf]) -> Vec<PathBuf> {
    let text = flag.to_str().unwrap_or_default();
    let Some(library) = text.strip_prefix("-l") else {
        return vec![text.strip_prefix('@').map_or_else(|| flag.into(), PathBuf::from)];
    };
    let names = ["a", "so"].map(|kind| format!("lib{library}.{kind}"));
    search.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).collect()
}

fn names_on(line: &str) -> Vec<String> {
    let mut names = Vec::new();
    let lower = line.to_ascii_lowercase();
    if ["include", "define", "embed", "#[path", "{$i"].iter().any(|mark| lower.contains(mark)) {
        let quoted = line.split(['"', '<', '>', '\'']).skip(1);
        let bare = line.split([' ', '}']);
        names.extend(quoted.chain(bare).filter(|name| !name.is_empty()).map(str::to_owned));
    }
    let words: Vec<&str> = line.split_whitespace().collect();
    for pair in words.windows(2).filter(|pair| pair[0] == "mod") {
        if let Some(module) = pair[1].strip_suffix(';') {
            names.extend([format!("{module}.rs"), format!("{module}/mod.rs")]);
        }
    }
    names
}

fn search_folders(flags: &[OsString]) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for flag in flags {
        let text = flag.to_str().unwrap_or_default();
        let joined = SEARCH_FLAGS.iter().find_map(|prefix| text.strip_prefix(prefix));
        folders.push(joined.map_or(Path::new(flag), Path::new).to_owned());
    }
    for value in SEARCH_VARIABLES.iter().filter_map(std::env::var_os) {
        folders.extend(std::env::split_paths(&value));
    }
    folders.retain(|folder| folder.is_dir());
    folders
}
