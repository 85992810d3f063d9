//! Programs that are folders: several sources, or `build` and `run` scripts.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::builder::{Build, Builder, Options};
use super::cache::Entry;
use super::language::Language;
use super::{command, java};
use crate::files;
use crate::model::text::printable;
use crate::model::{JudgeFailure, Limits, MIB};
use crate::sys::sandbox::Sandbox;
use crate::sys::{LaunchSpec, tool};

const MAX_FILES: usize = 4096;
const FILE_BYTES: u64 = 64 * MIB;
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

impl Builder {
    /// `entry` is the name of the file or class that starts the program.
    pub fn build_folder(
        &self,
        folder: &Path,
        entry: Option<&str>,
        options: &Options,
        limits: Limits,
    ) -> Result<Build> {
        let (name, folder) = (folder.display(), std::path::absolute(folder)?);
        if has_scripts(&folder) {
            return self.build_by_scripts(&folder, options, limits);
        }
        let language = self.language_in(&folder, options)?.with_context(|| {
            format!("{name} holds no source file in a known language, and no `run` script")
        })?;
        let mut sources = self.sources_in(&folder, language)?;
        let first = entry_place(&sources, language, entry).with_context(|| name.to_string())?;
        sources[..=first].rotate_right(1);
        let mut build = self.build_sources(language, &sources, options, limits)?;
        if let Build::Ready(program) = &mut build {
            // An interpreter lists the folder to find a module.
            program.let_read(&folder);
        }
        Ok(build)
    }

    /// Whether it is a file for a shell, or for an interpreter that only its `#!` line names.
    pub fn is_script(&self, path: &Path) -> bool {
        let names_interpreter = || !command::shebang(path).is_empty();
        path.is_file()
            && self.languages.of_extension(path).is_none()
            && (path.extension() == Some("sh".as_ref()) || names_interpreter())
    }

    /// Runs a script through its interpreter, so that it needs no run bit.
    pub fn build_script(&self, path: &Path, options: &Options, limits: Limits) -> Result<Build> {
        let words = [interpreter_of(path), vec![std::path::absolute(path)?.into()]].concat();
        Ok(Build::Ready(Box::new(self.wrap_command(words, None, options, limits)?)))
    }

    /// The one language of a file, or of the sources in a folder.
    pub fn language_in(&self, path: &Path, options: &Options) -> Result<Option<&Arc<Language>>> {
        let mut found: Vec<&Arc<Language>> = Vec::new();
        for file in files_of(path)? {
            found.extend(self.language_of(&file, options)?);
        }
        found.sort_by_key(|language| &language.name);
        found.dedup_by_key(|language| &language.name);
        let names: Vec<&str> = found.iter().map(|language| language.name.as_str()).collect();
        match names[..] {
            // A module has no `#!` line to say which Python it is for.
            [] | [_] | ["c", "cpp"] | ["python", "python2"] => Ok(found.pop()),
            ["pypy", "python"] => Ok(Some(found[0])),
            _ => bail!("{} mixes languages: {}", path.display(), names.join(", ")),
        }
    }

    /// The files in `folder` that are sources in `language`.
    pub fn sources_in(&self, folder: &Path, language: &Language) -> Result<Vec<PathBuf>> {
        let is_kin = |other: &Arc<Language>| {
            other.name == language.name
                || (other.name == "c" && language.name == "cpp")
                || (other.name == "python" && ["python2", "pypy"].contains(&&*language.name))
        };
        let mut sources = files_of(folder)?;
        if sources.len() > 1 {
            sources.retain(|path| self.languages.of_extension(path).is_some_and(is_kin));
        }
        Ok(sources)
    }

    fn build_by_scripts(&self, folder: &Path, options: &Options, limits: Limits) -> Result<Build> {
        let key = fingerprint(folder, options.sandbox)?;
        let entry = match self.cache.find(&key) {
            Some(entry) => entry,
            None => {
                let draft = self.cache.draft(true)?;
                if let Some(words) = run_build_script(folder, &draft, options.sandbox)? {
                    return Ok(Build::CompileError(words));
                }
                // Keeping a build moves it, which would break one that has noted where it is.
                if names_own_path(&draft.folder)? { draft } else { self.cache.keep(draft, &key) }
            }
        };
        let run = entry.folder.join("run");
        let mut program = self.wrap_command(vec![run.into()], None, options, limits)?;
        program.let_read(&entry.folder);
        program.working_files.push(entry.folder.clone());
        program._entry = Some(Arc::new(entry));
        Ok(Build::Ready(Box::new(program)))
    }
}

fn entry_place(sources: &[PathBuf], language: &Language, entry: Option<&str>) -> Result<usize> {
    ensure!(!sources.is_empty(), "it holds no {} file", language.title);
    if let Some(entry) = entry {
        let class = entry.rsplit('.').next().unwrap_or(entry);
        let is_named = |path: &PathBuf| path.ends_with(entry);
        let is_class = |path: &PathBuf| {
            main_class(path).is_some_and(|main| main == entry)
                || path.file_stem() == Some(class.as_ref())
        };
        let place = sources.iter().position(is_named).or_else(|| sources.iter().position(is_class));
        return place.with_context(|| format!("its entry point {entry} is missing"));
    }
    let usual = usual_entry(sources).and_then(|entry| sources.iter().position(|own| own == entry));
    let has_main = || sources.iter().position(|path| main_class(path).is_some());
    let takes_one_file =
        language.compile.iter().chain([&language.run]).any(|s| s.mentions("source"));
    let any = (sources.len() == 1 || !takes_one_file).then_some(0);
    usual.or_else(has_main).or(any).context("name the file that starts it main, or __main__.py")
}

fn main_class(source: &Path) -> Option<String> {
    source.extension().filter(|&extension| extension == "java")?;
    java::names(&String::from_utf8_lossy(&files::read(source, FILE_BYTES).ok()?)).main_class
}

fn fingerprint(folder: &Path, is_sandboxed: bool) -> Result<String> {
    let mut hash = Sha256::new_with_prefix(format!("scripts {is_sandboxed}"));
    for file in files_of(folder)? {
        hash.update(Sha256::digest(file.strip_prefix(folder)?.as_os_str().as_encoded_bytes()));
        hash.update(Sha256::digest(files::read(&file, FILE_BYTES)?));
    }
    Ok(hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Builds in a copy of `folder`. Returns the script's words if it fails.
fn run_build_script(folder: &Path, draft: &Entry, is_sandboxed: bool) -> Result<Option<String>> {
    let place = &draft.folder;
    files::copy_into(folder, place)
        .with_context(|| JudgeFailure(format!("cannot copy {}", folder.display())))?;
    let (build, run) = (place.join("build"), place.join("run"));
    if build.is_file() {
        let mut command: Vec<OsString> = interpreter_of(&build);
        command[0] = command::find_executable(&command[0])?.into();
        command.push(build.into());
        let sandbox = Sandbox { build_folder: Some(place.into()), ..Sandbox::default() };
        let (folder, sandbox) = (Some(place.into()), is_sandboxed.then_some(sandbox));
        let finished =
            tool::run(&LaunchSpec { command, folder, sandbox, ..LaunchSpec::default() })?;
        if !finished.succeeded {
            let words = printable(&finished.words);
            return Ok(Some(format!("its `build` script failed\n{words}").trim().to_owned()));
        }
    }
    if !run.is_file() {
        return Ok(Some("its `build` script left no `run` file".to_owned()));
    }
    // A zip often loses the run bit.
    fs::set_permissions(&run, Permissions::from_mode(0o755))?;
    Ok(None)
}

/// The words that run a script, whether or not it has the run bit.
pub fn interpreter_of(script: &Path) -> Vec<OsString> {
    let words: Vec<OsString> = command::shebang(script).into_iter().map(Into::into).collect();
    if words.is_empty() { vec!["/bin/sh".into()] } else { words }
}

fn names_own_path(folder: &Path) -> Result<bool> {
    let name = folder.file_name().unwrap_or_default().as_encoded_bytes();
    let holds_name = |file: &PathBuf| {
        let bytes = match fs::read_link(file) {
            Ok(target) => target.into_os_string().into_encoded_bytes(),
            Err(_) => files::head(file, FILE_BYTES).unwrap_or_default(),
        };
        bytes.windows(name.len()).any(|window| window == name)
    };
    Ok(files::below(folder)?.iter().any(holds_name))
}
