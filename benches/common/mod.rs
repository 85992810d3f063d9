//! What the benchmarks share.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const WORK: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/bench");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// The binary that the variable `CALLBLUFF` names, or else the one that cargo has built.
fn callbluff() -> PathBuf {
    let given = std::env::var_os("CALLBLUFF").unwrap_or(env!("CARGO_BIN_EXE_callbluff").into());
    Path::new(&given).canonicalize().expect("CALLBLUFF is the path of a binary")
}

/// A command, split as a shell would, that runs in the work folder.
pub fn command(line: &str) -> Command {
    std::fs::create_dir_all(WORK).unwrap();
    let words = shlex::split(line).unwrap();
    let mut command =
        Command::new(if words[0] == "callbluff" { callbluff() } else { (&words[0]).into() });
    command.args(&words[1..]).current_dir(WORK).stdin(Stdio::null());
    // Cargo's library path would slow every dynamic program's start.
    command.env("XDG_CACHE_HOME", WORK).env_remove("LD_LIBRARY_PATH");
    command
}

pub fn document(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)))
}

/// Copies files of the repository into the work folder.
pub fn bring(paths: &[&str]) {
    std::fs::create_dir_all(WORK).unwrap();
    for path in paths.iter().map(|path| Path::new(REPOSITORY).join(path)) {
        std::fs::copy(&path, Path::new(WORK).join(path.file_name().unwrap())).unwrap();
    }
}

/// A line of `/proc/PID/status`, in KiB.
pub fn status_kib(pid: u32, field: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field))?;
    line.split_whitespace().nth(1)?.parse().ok()
}

/// The parts that the command line names, or else all of them.
pub fn wanted<T: Copy>(parts: &[(&str, T)]) -> Vec<T> {
    let all: Vec<&str> = parts.iter().map(|&(name, _)| name).collect();
    let find = |name: String| {
        let index = all.iter().position(|&known| known == name);
        parts[index.unwrap_or_else(|| panic!("{name} is not one of {all:?}"))].1
    };
    let named: Vec<T> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).map(find).collect();
    if named.is_empty() { parts.iter().map(|&(_, part)| part).collect() } else { named }
}
