//! Deciding what a submission is, and how it is started under given limits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::cache::Cache;
use super::compile::{self, Compilation, Compiled};
use super::language::{Language, Languages};
use super::template::Values;
use super::toolchain::{self, Toolchains};
use super::warm::Built;
use super::{Program, Submission, command, fresh_id};
use crate::model::{Limits, MIB};
use crate::sys::LaunchSpec;
use crate::sys::sandbox::{self, Sandbox};

/// Lifts the limit under sanitizers, while still stopping a runaway.
const SANITIZER_MIB: u64 = 4096;
/// The stack may outgrow the memory limit, so that endless recursion is MLE and not a crash.
const STACK_SLACK_MIB: u64 = 8;
/// Room in a managed heap for the runtime's own objects and its young generation.
const HEAP_SLACK_MIB: u64 = 16;
/// Java accepts no larger stack.
const MANAGED_STACK_MIB: u64 = 1024;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub language: Option<String>,
    /// For every compiler.
    pub flags: Vec<OsString>,
    /// Each flag with the name of the one language that gets it.
    pub language_flags: Vec<(String, OsString)>,
    pub sanitize: bool,
    pub sandbox: bool,
}

pub enum Build {
    Ready(Box<Program>),
    /// With the compiler's words.
    CompileError(String),
}

pub struct Builder {
    pub languages: Languages,
    pub cache: Cache,
    toolchains: Toolchains,
}

impl Builder {
    pub fn new() -> Result<Self> {
        let languages = Languages::load()?;
        Ok(Self { languages, cache: Cache::open(), toolchains: Toolchains::default() })
    }

    pub fn tool(&self, language: &Language) -> Result<PathBuf> {
        self.toolchains.tool(language)
    }

    pub fn build(
        &self,
        submission: &Submission,
        options: &Options,
        limits: Limits,
    ) -> Result<Build> {
        if options.sandbox {
            sandbox::check_support()?;
        }
        let (words, folder) = match submission {
            Submission::Command(words) => (words.clone(), Some(std::env::current_dir()?.into())),
            Submission::File(path) if path.is_dir() => {
                return self.build_folder(path, None, options, limits);
            }
            Submission::File(path) => {
                check_file(path)?;
                let absolute = std::path::absolute(path)?;
                if let Some(language) = self.language_of(path, options)? {
                    return self.build_sources(language, &[absolute], options, limits);
                }
                command::check_executable(path)?;
                (vec![absolute.into()], None)
            }
        };
        Ok(Build::Ready(Box::new(self.wrap_command(words, folder, options, limits)?)))
    }

    pub(super) fn language_of(
        &self,
        path: &Path,
        options: &Options,
    ) -> Result<Option<&Arc<Language>>> {
        if let Some(name) = &options.language {
            return self.languages.named(name).map(Some);
        }
        // A `.py` file can ask for PyPy or Python 2 on its first line.
        let asked = command::shebang(path).into_iter().next();
        let asked = asked.and_then(|word| self.languages.of_runtime(command::file_name(&word)));
        Ok(self.languages.of_extension(path).map(|usual| asked.unwrap_or(usual)))
    }

    /// `sources` are absolute, and the first holds the entry point.
    pub fn build_sources(
        &self,
        language: &Arc<Language>,
        sources: &[PathBuf],
        options: &Options,
        limits: Limits,
    ) -> Result<Build> {
        let tool = self.tool(language)?;
        let sanitize = options.sanitize && !language.sanitize.is_empty();
        let flags = self.flags_for(language, options)?;
        let options = &Options { sanitize, flags, language_flags: Vec::new(), ..options.clone() };
        let compilation = Compilation { language, tool: &tool, sources, options };
        let entry = match compilation.run(&self.cache)? {
            Compiled::Built(entry) => entry,
            Compiled::CompileError(words) if compilation.blames_flags(&words, &self.cache)? => {
                bail!(
                    "the {} compiler refuses --compile-flags; to give flags to one language, \
                 name it first, as in --compile-flags 'cpp: -DLOCAL'\n{words}",
                    language.title
                )
            }
            Compiled::CompileError(words) => return Ok(Build::CompileError(words)),
        };

        let mut values = compilation.values(&entry.folder)?;
        set_memory_values(&mut values, limits);
        values.set_all("runtime_flags", values.fill(&language.runtime_flags));
        let mut command = values.fill(&language.run);
        let first = command.first_mut().context("the `run` command is empty")?;
        let executable = toolchain::companion(first, &tool, language)?;
        executable.as_os_str().clone_into(first);

        let languages = vec![Arc::clone(language)];
        let mut cold = spec(command, &languages, options, limits);
        if let Some(sandbox) = &mut cold.sandbox {
            sandbox.readable.extend(toolchain::installation(&executable));
            sandbox.readable.extend(sources.iter().chain([&entry.folder]).map(Into::into));
        }
        let built = Built {
            cold: &cold,
            folder: &entry.folder,
            source: &sources[0],
            has_optional_flags: compile::has_optional_flags(&entry),
        };
        let warm = language.warm.and_then(|warm| warm.server(&built));
        Ok(Build::Ready(Box::new(Program {
            id: fresh_id(),
            limits,
            languages,
            possible_languages: Vec::new(),
            sanitizer_mib: if sanitize { SANITIZER_MIB } else { 0 },
            working_files: Vec::new(),
            counts_stderr: false,
            cold,
            warm,
            is_warm_disabled: Arc::default(),
            _entry: Some(Arc::new(entry)),
        })))
    }

    fn flags_for(&self, language: &Language, options: &Options) -> Result<Vec<OsString>> {
        let mut flags = options.flags.clone();
        for (name, flag) in &options.language_flags {
            if self.languages.named(name).context("--compile-flags")?.name == language.name {
                flags.push(flag.clone());
            }
        }
        Ok(flags)
    }

    /// Runs `words` as they are, in `folder` or else in a scratch folder.
    pub fn wrap_command(
        &self,
        mut words: Vec<OsString>,
        folder: Option<OsString>,
        options: &Options,
        limits: Limits,
    ) -> Result<Program> {
        let first = words.first_mut().context("no command follows --")?;
        *first = command::find_executable(first)?.into();
        let words = self.start_directly(words, limits);
        command::check_interpreter(Path::new(&words[0]))?;
        let mut cold = spec(words.clone(), self.languages.all(), options, limits);
        cold.folder = folder;

        let mut languages: Vec<Arc<Language>> = Vec::new();
        for word in command::all_words(&words) {
            let name = word.to_string_lossy();
            let Some(language) = self.languages.of_runtime(command::file_name(&name)) else {
                continue;
            };
            languages.push(Arc::clone(language));
            if let Some(sandbox) = &mut cold.sandbox
                && let Some(path) = toolchain::on_path(&word)
                && let Some(runtime) = self.toolchains.behind_shim(&path, language)
            {
                sandbox.readable.extend(toolchain::installation(&runtime));
                sandbox.path.extend(runtime.parent().map(Into::into));
            }
        }
        if let Some(sandbox) = &mut cold.sandbox {
            let named = command::own_words(&words).into_iter().map(PathBuf::from);
            let files = named.filter(|path| path.is_file()).flat_map(std::path::absolute);
            sandbox.readable.extend(files.map(Into::into));
        }
        Ok(Program {
            id: fresh_id(),
            limits,
            languages,
            possible_languages: self.languages.all().to_vec(),
            sanitizer_mib: if options.sanitize { SANITIZER_MIB } else { 0 },
            working_files: Vec::new(),
            counts_stderr: false,
            cold,
            warm: None,
            is_warm_disabled: Arc::default(),
            _entry: None,
        })
    }

    /// Names a known runtime by its real path, past any `#!` line and shim, and gives it its flags.
    fn start_directly(&self, words: Vec<OsString>, limits: Limits) -> Vec<OsString> {
        let executable = Path::new(&words[0]);
        if command::is_bare_script(executable) {
            return [vec!["/bin/sh".into()], words].concat();
        }
        let interpreter = command::shebang(executable).into_iter().map(OsString::from);
        let interpreted: Vec<OsString> = interpreter.chain(words.iter().cloned()).collect();
        let with_runtime = |words: &[OsString]| {
            let language = self.languages.of_runtime(command::file_name(words[0].to_str()?))?;
            let runtime = self.toolchains.behind_shim(&toolchain::on_path(&words[0])?, language)?;
            let mut values = Values::default();
            set_memory_values(&mut values, limits);
            Some([&[runtime.into()], &*values.fill(&language.runtime_flags), &words[1..]].concat())
        };
        with_runtime(&words).or_else(|| with_runtime(&interpreted)).unwrap_or(words)
    }
}

fn check_file(path: &Path) -> Result<()> {
    let name = path.display();
    if !path.exists() && toolchain::on_path(path.as_os_str()).is_some() {
        bail!("{name}: no such file; to run the command of that name, put it after --");
    }
    let metadata = path.metadata().with_context(|| format!("cannot read the program {name}"))?;
    ensure!(metadata.is_file(), "{name} is not a file: give a source file or an executable");
    Ok(())
}

fn set_memory_values(values: &mut Values, limits: Limits) {
    let stack_mib = limits.memory_mib.min(MANAGED_STACK_MIB);
    values.set("stack_mib", stack_mib.to_string());
    values.set("stack_kib", (stack_mib * 1024).to_string());
    values.set("heap_mib", (limits.memory_mib + HEAP_SLACK_MIB).to_string());
}

/// What every program gets, with the environment that `languages` ask for.
fn spec(
    command: Vec<OsString>,
    languages: &[Arc<Language>],
    options: &Options,
    limits: Limits,
) -> LaunchSpec {
    let mut values = Values::default();
    set_memory_values(&mut values, limits);
    let mut environment = Vec::new();
    for (name, template) in languages.iter().flat_map(|language| &language.environment) {
        values.set_all("inherited", std::env::var_os(name).filter(|_| !options.sandbox));
        let value = Some(values.fill_text(template)).filter(|value| !value.is_empty());
        environment.push((name.into(), value));
    }
    let mut stack_mib = limits.memory_mib + STACK_SLACK_MIB;
    stack_mib += languages.iter().map(|language| language.allowance_mib).max().unwrap_or(0);
    if options.sanitize {
        // Contest programs leak on purpose, and instrumented frames are several times larger.
        environment.push(("ASAN_OPTIONS".into(), Some("detect_leaks=0".into())));
        environment.push(("UBSAN_OPTIONS".into(), Some("print_stacktrace=1".into())));
        stack_mib = stack_mib.max(512);
    }
    let sandbox = options.sandbox.then(Sandbox::default);
    LaunchSpec {
        command,
        environment,
        stack_bytes: Some(stack_mib * MIB),
        sandbox,
        ..LaunchSpec::default()
    }
}
