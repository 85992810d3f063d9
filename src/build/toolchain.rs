//! Finding compilers and runtimes on this machine.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow};

use super::language::Language;
use crate::files;
use crate::sys::fs::is_executable;
use crate::sys::{LaunchSpec, tool};

const NOT_ON_PATH: &str = "is not on PATH";

#[derive(Default)]
pub struct Toolchains {
    /// Asking a shim takes a tenth of a second, so each is asked once.
    resolved: Mutex<HashMap<PathBuf, PathBuf>>,
}

impl Toolchains {
    /// The first of the language's tools that is installed.
    pub fn tool(&self, language: &Language) -> Result<PathBuf> {
        let installed = language.tools.iter().filter_map(|tool| on_path(tool.as_ref()));
        let mut working = installed.filter_map(|path| self.behind_shim(&path, language));
        working.next().ok_or_else(|| missing(&language.tools.join(" or "), NOT_ON_PATH, language))
    }

    /// The real program behind a version manager's shim, or else `path` itself. `None` if the
    /// shim has no version to offer.
    pub fn behind_shim(&self, path: &Path, language: &Language) -> Option<PathBuf> {
        let is_proxy = || path.with_file_name("rustup").exists() && language.name == "rust";
        if language.locate.is_empty() || !(is_script(path) || is_proxy()) {
            return Some(path.to_owned());
        }
        let mut resolved = self.resolved.lock().ok()?;
        if !resolved.contains_key(path) {
            resolved.insert(path.to_owned(), ask_shim(path, language)?);
        }
        resolved.get(path).cloned()
    }
}

/// Replaces the command's first word by its path, and returns that. A second command of a
/// language, such as `java`, is looked for beside its tool first.
pub fn resolve(command: &mut [OsString], tool: &Path, language: &Language) -> Result<PathBuf> {
    let name = command.first_mut().context("a command in the language table is empty")?;
    if !Path::new(name).is_absolute() {
        let beside = tool.canonicalize().ok().map(|tool| tool.with_file_name(&name));
        let found = beside.filter(|path| is_executable(path)).or_else(|| on_path(name));
        *name =
            found.ok_or_else(|| missing(&name.to_string_lossy(), NOT_ON_PATH, language))?.into();
    }
    Ok(name.clone().into())
}

/// Looks a command up as a shell would.
pub fn on_path(name: &OsStr) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    std::path::absolute(which::which_in(name, Some(folders), ".").ok()?).ok()
}

/// What a sandbox must open for `tool` to work: itself, and the installation around it.
pub fn installation(tool: &Path) -> Vec<OsString> {
    let prefix = |path: &Path| {
        let bin = path.parent().filter(|folder| folder.ends_with("bin"))?;
        bin.parent().map(Path::to_owned)
    };
    let virtual_environment = prefix(tool).filter(|prefix| prefix.join("pyvenv.cfg").exists());
    let real = tool.canonicalize().ok().and_then(|real| prefix(&real));
    // A tool in `~/bin` must not open the whole home folder.
    let private = [std::env::home_dir(), std::env::current_dir().ok()];
    let is_narrow =
        |prefix: &PathBuf| !private.iter().flatten().any(|path| path.starts_with(prefix));
    let prefixes = virtual_environment.into_iter().chain(real).filter(is_narrow);
    prefixes.chain([tool.to_owned()]).map(Into::into).collect()
}

/// The prefix of the conda environment that holds `tool`. Its wrapper scripts need to be told.
pub fn conda_prefix(tool: &Path) -> Option<&Path> {
    tool.ancestors().nth(2).filter(|prefix| prefix.join("conda-meta").is_dir())
}

fn is_script(path: &Path) -> bool {
    files::head(path, 2).is_ok_and(|start| start == b"#!")
}

fn ask_shim(shim: &Path, language: &Language) -> Option<PathBuf> {
    let question = language.locate.words().iter().map(OsString::from);
    let command = std::iter::once(shim.into()).chain(question).collect();
    // Version managers choose by the current folder.
    let folder = std::env::current_dir().ok().map(Into::into);
    let finished = tool::run(&LaunchSpec { command, folder, ..LaunchSpec::default() }).ok()?;
    let output = String::from_utf8_lossy(&finished.output);
    let answer = Path::new(output.lines().last().unwrap_or_default());
    let candidates = [answer.to_owned(), answer.join("bin").join(shim.file_name()?)];
    let real = candidates.into_iter().find(|path| path.is_absolute() && is_executable(path));
    finished.succeeded.then(|| real.unwrap_or_else(|| shim.to_owned()))
}

pub fn missing(tool: &str, state: &str, language: &Language) -> anyhow::Error {
    let advice = match &language.package {
        Some(package) => format!("install it (on Debian or Ubuntu: apt install {package})"),
        None => "install it".to_owned(),
    };
    anyhow!(MissingTool(format!("{} needs {tool}, which {state}: {advice}", language.title)))
}

/// An error that `verify` skips a solution for, where other commands stop.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MissingTool(pub String);
