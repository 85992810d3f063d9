//! Building a folder, from its sources or by its scripts.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::{BASH, Build, Builder, Submission};
use crate::build::cache::Key;
use crate::build::command;
use crate::build::folder::{files_of, has_scripts, interpreter_of, usual_entry};
use crate::build::java::Names;
use crate::build::language::Language;
use crate::build::options::Options;
use crate::build::toolchain::MissingTool;
use crate::files;
use crate::model::text::{one_line, printable};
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
        self.tool(language)?;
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

    /// Builds the one file or the folder that a zip holds.
    pub(super) fn build_zip(&self, zip: &Path, options: &Options, limits: Limits) -> Result<Build> {
        let (name, draft) = (one_line(zip.as_os_str().as_encoded_bytes()), self.cache.draft(true)?);
        let mut root = draft.folder.join("contents");
        files::archive::unpack(zip, &root, sys::signals::check_interrupt).context(name.clone())?;
        let files = files_of(&root)?;
        let first = files.first().with_context(|| format!("{name} holds no file"))?;
        let holds_all = |path: &&Path| files.iter().all(|file| file.starts_with(path));
        root = first.ancestors().find(holds_all).unwrap_or(&root).to_owned();
        let unpacked = draft.folder.join("contents").to_string_lossy().into_owned();
        ensure!(!super::is_zip(&root), "{name} holds only another zip file: unpack it");
        let build = if root.ends_with("run") && root.is_file() {
            self.build_folder(&root.with_file_name(""), None, options, limits)
        } else if options.language.is_none() && self.is_script(&root) {
            self.build_script(&root, options, limits)
        } else {
            self.build(&Submission::File(root), options, limits)
        };
        Ok(match build.with_context(|| name.clone())? {
            Build::CompileError(output) => Build::CompileError(output.replace(&unpacked, &name)),
            ready => ready.made_in(draft),
        })
    }

    /// The one language of a file, or of the sources in a folder.
    pub fn language_in(&self, path: &Path, options: &Options) -> Result<Option<&Arc<Language>>> {
        let mut found: Vec<&Arc<Language>> = Vec::new();
        for file in files_of(path)? {
            let language = self.language_of(&file, options)?;
            if options.language.is_none() && language.is_some_and(|it| it.run.mentions("tool")) {
                self.check_unknown_interpreter(&file)?;
            }
            found.extend(language);
        }
        // A shell script beside other sources is a helper.
        if found.iter().any(|language| !language.is(BASH)) {
            found.retain(|language| !language.is(BASH));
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

    /// A `.py` file that asks for Sage, say, would only fail under Python.
    fn check_unknown_interpreter(&self, file: &Path) -> Result<()> {
        let is_unknown = |word: &&String| {
            let name = command::file_name(word);
            name.chars().all(char::is_alphanumeric) && self.languages.of_runtime(name).is_none()
        };
        let interpreter = command::shebang(file);
        interpreter
            .first()
            .filter(is_unknown)
            .map_or(Ok(()), |it| command::check_installed(file, it))
    }

    /// The files in `folder` that are sources in `language`.
    pub fn sources_in(&self, folder: &Path, language: &Language) -> Result<Vec<PathBuf>> {
        let is_related = |other: &Arc<Language>| {
            language.is(&other.name)
                || (other.name == "c" && language.is("cpp"))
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
        let is_stem = |stem: &OsStr| {
            // Kotlin's class for `main.kt` is `MainKt`.
            stem == class
                || class.strip_suffix("Kt").is_some_and(|it| stem.eq_ignore_ascii_case(it))
        };
        let is_class = |path: &PathBuf| {
            main_class(path).is_some_and(|main| main == entry)
                || path.file_stem().is_some_and(is_stem)
        };
        let index = sources.iter().position(is_named).or_else(|| sources.iter().position(is_class));
        return index.with_context(|| format!("its entry point {entry} is missing"));
    }
    let usual =
        usual_entry(sources).and_then(|entry| sources.iter().position(|path| path == entry));
    let has_main = || sources.iter().position(|path| main_class(path).is_some());
    Ok(usual.or_else(has_main).unwrap_or(0))
}

fn main_class(source: &Path) -> Option<String> {
    source.extension().filter(|&extension| extension == "java" || extension == "kt")?;
    Names::of_file(source).ok()?.main_class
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
        command::check_installed(&folder.join("build"), &command[0].to_string_lossy())?;
        command[0] = command::find_executable(&command[0])?.into();
        command.push(build.into());
        let sandbox = Sandbox { build_folder: Some(copy.into()), ..Sandbox::default() };
        let (folder, sandbox) = (Some(copy.into()), is_sandboxed.then_some(sandbox));
        let finished =
            tool::run(&LaunchSpec { command, folder, sandbox, ..LaunchSpec::default() })?;
        if !finished.succeeded {
            let output = printable(&finished.output);
            if let Some(tool) = missing_command(&output) {
                bail!(MissingTool(format!(
                    "its `build` script needs {tool}, which is not on PATH"
                )));
            }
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

/// The command that a shell's last message says it could not find.
fn missing_command(output: &str) -> Option<&str> {
    let mut parts = output.lines().last()?.rsplit(": ");
    parts.next().filter(|&cause| cause == "not found" || cause == "command not found")?;
    parts.next()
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
