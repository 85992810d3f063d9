//! Looking into a command or an executable, for the runtimes and files that it uses.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::toolchain::{MissingTool, on_path};
use crate::files;
use crate::sys::fs::is_executable;

const SCRIPT_BYTES: u64 = 16 << 10;
const MAX_SCRIPTS: usize = 8;
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "zsh", "ksh", "fish"];

/// The absolute path of a command's first word.
pub fn find_executable(word: &OsStr) -> Result<PathBuf> {
    if let Some(path) = on_path(word) {
        return Ok(path);
    }
    let (path, name) = (Path::new(word), word.display());
    match (word.as_encoded_bytes().contains(&b'/'), path.is_file()) {
        (true, true) => bail!("{name} is not executable: run chmod +x {name}"),
        (true, false) => bail!("{name}: no such file"),
        (false, true) => bail!("{name} is not on PATH: for the file here, write ./{name}"),
        (false, false) => bail!("{name}: command not found"),
    }
}

/// Checks a file that is in no known language.
pub fn check_executable(path: &Path) -> Result<()> {
    let name = path.display();
    // On some file systems every file has execute permission, and a README must not be run for that.
    if is_bare_script(path) && path.extension().is_some_and(|extension| extension != "sh") {
        bail!(
            "{name} has no #! line, and its extension names no language \
             (see callbluff list languages): give --language"
        );
    }
    let start = files::head(path, 4).unwrap_or_default();
    let is_program = is_bare_script(path) || start.starts_with(b"#!") || start == b"\x7fELF";
    ensure!(
        is_executable(path) || is_program || start.is_empty(),
        "{name} is not a source file, a zip or a Linux executable: if it is an archive, unpack it"
    );
    ensure!(is_executable(path), "{name} is not executable: run chmod +x {name}");
    Ok(())
}

/// For a bad `#!` line the kernel only says that the script does not exist.
pub fn check_interpreter(script: &Path) -> Result<()> {
    let (name, start) = (script.display(), files::head(script, 256).unwrap_or_default());
    let Some(line) = start.strip_prefix(b"#!") else { return Ok(()) };
    let line = line.split(|&byte| byte == b'\n').next().unwrap_or_default();
    ensure!(
        !line.ends_with(b"\r"),
        "{name}: its #! line ends in a carriage return; save it with Unix line ends"
    );
    shebang(script).first().map_or(Ok(()), |word| check_installed(script, word))
}

/// `interpreter` is the first word of the script's `#!` line.
pub fn check_installed(script: &Path, interpreter: &str) -> Result<()> {
    let is_for_env = interpreter.contains('=') || interpreter.starts_with('-');
    let message =
        format!("{}: its #! line names {interpreter}, which is not installed", script.display());
    ensure!(is_for_env || on_path(interpreter.as_ref()).is_some(), MissingTool(message));
    Ok(())
}

pub fn is_shell_file(path: &Path) -> bool {
    path.extension() == Some("sh".as_ref())
}

/// The words of the `#!` line, without a leading `env`.
pub fn shebang(path: &Path) -> Vec<String> {
    let start = files::head(path, 256).unwrap_or_default();
    let start = files::decode(&start).unwrap_or_else(|error| error.lossy);
    let line = start.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
    let words =
        line.split_whitespace().skip_while(|word| file_name(word) == "env" || *word == "-S");
    words.map(str::to_owned).collect()
}

/// A shell runs such a file itself, where the kernel would refuse it.
pub fn is_bare_script(path: &Path) -> bool {
    files::head(path, 256)
        .is_ok_and(|start| !start.is_empty() && !start.starts_with(b"#!") && !start.contains(&0))
}

/// The command's words, and the words inside them, as in `sh -c 'python3 a.py'`.
pub fn direct_words(command: &[OsString]) -> Vec<OsString> {
    let inner = command.iter().filter_map(|word| word.to_str()).flat_map(shell_words);
    command.iter().cloned().chain(inner).collect()
}

/// `direct_words`, then the interpreters of the scripts that they name, and the words of shell scripts.
pub fn all_words(command: &[OsString]) -> Vec<OsString> {
    let mut words = direct_words(command);
    let mut scripts: Vec<PathBuf> = Vec::new();
    let mut next = 0;
    while let Some(path) = words.get(next).map(PathBuf::from) {
        next += 1;
        if scripts.len() == MAX_SCRIPTS || scripts.contains(&path) || !path.is_file() {
            continue;
        }
        let interpreter = shebang(&path);
        let is_shell = match interpreter.first() {
            Some(name) => SHELLS.contains(&file_name(name)),
            None => is_shell_file(&path),
        };
        words.extend(interpreter.into_iter().map(Into::into));
        if is_shell {
            let text = files::head(&path, SCRIPT_BYTES).unwrap_or_default();
            words.extend(String::from_utf8_lossy(&text).lines().flat_map(shell_words));
            scripts.push(path);
        }
    }
    words
}

pub fn file_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

fn shell_words(line: &str) -> Vec<OsString> {
    let spaced = line.replace([';', '|', '&', '(', ')', '<', '>'], " ");
    shlex::Shlex::new(&spaced).map(Into::into).collect()
}
