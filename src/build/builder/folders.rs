//! Building a folder, from its sources or by its scripts.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::{Build, Builder};
use crate::build::cache::Key;
use crate::build::folder::{files_of, has_scripts, interpreter_of, usual_entry};
use crate::build::language::Language;
use crate::build::options::Options;
use crate::build::{command, java};
use crate::files;
use crate::model::text::printable;
use crate::model::{JudgeFailure, Limits, MIB};
use crate::sys::sandbox::Sandbox;
use crate::sys::{self, LaunchSpec, tool};

const FILE_BYTES: u64 = 64 * MIB;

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
        let first = entry_index(&sources, language, entry).with_context(|| name.to_string())?;
        sources[..=first].rotate_right(1);
        let mut build = self.build_sources(language, &sources, options, limits)?;
        if let Build::Ready(program) = &mut build {
            // An interpreter lists the folder to find a module.
            program.allow_reading(&folder);
        }
        Ok(build)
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
        let is_related = |other: &Arc<Language>| {
            other.name == language.name
                || (other.name == "c" && language.name == "cpp")
                || (other.name == "python" && ["python2", "pypy"].contains(&&*language.name))
        };
        let mut sources = files_of(folder)?;
        if sources.len() > 1 {
            sources.retain(|path| self.languages.of_extension(path).is_some_and(is_related));
        }
        Ok(sources)
    }

    fn build_by_scripts(&self, folder: &Path, options: &Options, limits: Limits) -> Result<Build> {
        let key = key_of(folder, options.sandbox)?;
        let entry = match self.cache.find(&key) {
            Some(entry) => entry,
            None => {
                let draft = self.cache.draft(true)?;
                if let Some(output) = run_build_script(folder, &draft.folder, options.sandbox)? {
                    return Ok(Build::CompileError(output));
                }
                // Keeping a build moves it, which would break one that has recorded its path.
                if records_its_path(&draft.folder)? { draft } else { self.cache.keep(draft, &key) }
            }
        };
        let run = entry.folder.join("run");
        let mut program = self.wrap_command(vec![run.into()], None, options, limits)?;
        program.allow_reading(&entry.folder);
        program.working_files.push(entry.folder.clone());
        program.hold(entry);
        Ok(program.into())
    }
}

fn entry_index(sources: &[PathBuf], language: &Language, entry: Option<&str>) -> Result<usize> {
    ensure!(!sources.is_empty(), "it holds no {} file", language.title);
    if let Some(entry) = entry {
        let class = entry.rsplit('.').next().unwrap_or(entry);
        let is_named = |path: &PathBuf| path.ends_with(entry);
        let is_class = |path: &PathBuf| {
            main_class(path).is_some_and(|main| main == entry)
                || path.file_stem() == Some(class.as_ref())
        };
        let index = sources.iter().position(is_named).or_else(|| sources.iter().position(is_class));
        return index.with_context(|| format!("its entry point {entry} is missing"));
    }
    let usual =
        usual_entry(sources).and_then(|entry| sources.iter().position(|path| path == entry));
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

fn key_of(folder: &Path, is_sandboxed: bool) -> Result<String> {
    let mut key = Key::default();
    key.add_debug(("scripts", is_sandboxed));
    for file in files_of(folder)? {
        key.add_debug(file.strip_prefix(folder)?);
        key.add(&files::read(&file, FILE_BYTES)?);
    }
    Ok(key.finish())
}

/// Builds in `copy`, after copying `folder` there. Returns the error if it fails.
fn run_build_script(folder: &Path, copy: &Path, is_sandboxed: bool) -> Result<Option<String>> {
    files::copy_into(folder, copy)
        .with_context(|| JudgeFailure(format!("cannot copy {}", folder.display())))?;
    let (build, run) = (copy.join("build"), copy.join("run"));
    if build.is_file() {
        let mut command = interpreter_of(&build);
        command[0] = command::find_executable(&command[0])?.into();
        command.push(build.into());
        let sandbox = Sandbox { build_folder: Some(copy.into()), ..Sandbox::default() };
        let (folder, sandbox) = (Some(copy.into()), is_sandboxed.then_some(sandbox));
        let finished =
            tool::run(&LaunchSpec { command, folder, sandbox, ..LaunchSpec::default() })?;
        if !finished.succeeded {
            let output = printable(&finished.words);
            return Ok(Some(format!("its `build` script failed\n{output}").trim().to_owned()));
        }
    }
    if !run.is_file() {
        return Ok(Some("its `build` script left no `run` file".to_owned()));
    }
    // A zip often loses the execute permission.
    sys::fs::set_executable(&run)?;
    Ok(None)
}

fn records_its_path(folder: &Path) -> Result<bool> {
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
