//! Deciding what a submission is, and building it.

mod commands;
mod folders;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::cache::{Cache, Entry};
use super::compile::{Artifact, Compilation, Compiled};
use super::language::{Language, Languages};
use super::options::Options;
use super::pattern::matches;
use super::program::{Origin, Program};
use super::toolchain::{self, Toolchains};
use super::warm::Built;
use super::{command, encoding, launch};
use crate::files::{self, Undecodable};
use crate::model::text::one_line;
use crate::model::{Limits, MIB};
use crate::sys::fs::is_executable;
use crate::sys::sandbox;

const BASH: &str = "bash";

/// What the user asked us to run.
#[derive(Clone, Debug)]
pub enum Submission {
    File(PathBuf),
    Command(Vec<OsString>),
}

impl Submission {
    /// Safe to print.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => one_line(path.as_os_str().as_encoded_bytes()),
            Self::Command(words) => one_line(words.join(" ".as_ref()).as_encoded_bytes()),
        }
    }
}

pub enum Build {
    Ready(Box<Program>),
    /// With the compiler's output.
    CompileError(String),
}

impl Build {
    /// For a build from temporary copies: keeps their folder, and leaves it out of an error.
    fn made_in(self, copies: Entry) -> Self {
        match self {
            Self::Ready(mut program) => {
                program.hold(copies);
                Self::Ready(program)
            }
            Self::CompileError(output) => {
                Self::CompileError(output.replace(&*copies.folder.to_string_lossy(), ""))
            }
        }
    }
}

impl From<Program> for Build {
    fn from(program: Program) -> Self {
        Self::Ready(Box::new(program))
    }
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

    /// Refuses options that name an unknown language.
    pub fn check(&self, options: &Options) -> Result<()> {
        if let Some(name) = &options.language {
            self.languages.named(name).context("--language")?;
        }
        for (name, _) in &options.language_flags {
            self.languages.named(name).context("--compile-flags")?;
        }
        Ok(())
    }

    pub fn build(
        &self,
        submission: &Submission,
        options: &Options,
        limits: Limits,
    ) -> Result<Build> {
        self.check(options)?;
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
                if is_zip(path) && self.languages.of_extension(path).is_none() {
                    return self.build_zip(path, options, limits);
                }
                let is_script = options.language.is_none() && self.is_script(path);
                if let Some(language) = self.language_of(path, options)?.filter(|_| !is_script) {
                    return self.build_sources(language, &[absolute], options, limits);
                }
                if command::is_shell_file(path) && !is_executable(path) {
                    return self.build_script(path, options, limits);
                }
                command::check_executable(path)?;
                (vec![absolute.into()], None)
            }
        };
        Ok(self.wrap_command(words, folder, options, limits)?.into())
    }

    fn language_of(&self, path: &Path, options: &Options) -> Result<Option<&Arc<Language>>> {
        if let Some(name) = &options.language {
            return self.languages.named(name).map(Some);
        }
        // A `.py` file can ask for PyPy or Python 2 on its first line.
        let interpreter = command::shebang(path).into_iter().next();
        let interpreter = interpreter.as_deref().map(command::file_name);
        let asked = interpreter.and_then(|name| self.languages.of_runtime(name));
        let is_other_shell = interpreter.is_some_and(|name| name != BASH);
        let usual =
            self.languages.of_extension(path).filter(|usual| !(usual.is(BASH) && is_other_shell));
        Ok(usual.map(|usual| asked.unwrap_or(usual)))
    }

    /// `sources` are absolute, and the first holds the entry point.
    pub fn build_sources(
        &self,
        language: &Arc<Language>,
        sources: &[PathBuf],
        options: &Options,
        limits: Limits,
    ) -> Result<Build> {
        if let Some(source) = sources.iter().find(|source| encoding::is_unmarked_utf16(source)) {
            let name = one_line(source.as_os_str().as_encoded_bytes());
            return Ok(Build::CompileError(format!("{name}: {}", Undecodable::CAUSE)));
        }
        self.check(options)?;
        let language = self.pypy_for(language, sources, options).unwrap_or(language);
        let options = &options_for(language, options);
        let Some(decoded) = encoding::decode(language, sources, options, &self.cache)? else {
            return self.compile(language, sources, options, limits);
        };
        let mut build = self.compile(language, &decoded.sources, options, limits)?;
        if let (Build::Ready(program), 2..) = (&mut build, sources.len()) {
            program.allow_reading(&decoded.entry.folder);
        }
        Ok(build.made_in(decoded.entry))
    }

    /// The same program under its language's sanitizers. `None` if it has none, if they are
    /// already in it, or if it does not compile with them.
    pub fn sanitized(&self, program: &Program) -> Result<Option<Program>> {
        let Some(Origin { language, sources, options, .. }) = program.origin.as_deref() else {
            return Ok(None);
        };
        if language.sanitize.is_empty() || options.sanitize {
            return Ok(None);
        }
        let options = &Options { sanitize: true, ..options.clone() };
        Ok(match self.compile(language, sources, options, program.limits)? {
            Build::Ready(mut sanitized) => {
                sanitized.working_files.clone_from(&program.working_files);
                sanitized.counts_stderr = program.counts_stderr;
                Some(*sanitized)
            }
            Build::CompileError(_) => None,
        })
    }

    fn pypy_for(
        &self,
        language: &Language,
        sources: &[PathBuf],
        options: &Options,
    ) -> Option<&Arc<Language>> {
        let needs_cpython = |source: &PathBuf| {
            let bytes = files::head(source, MIB).unwrap_or_default();
            let text = files::decode(&bytes).unwrap_or_else(|error| error.lossy);
            let mut imports = text.lines().filter(|line| line.contains("import "));
            imports.any(|line| line.contains("numpy") || line.contains("scipy"))
        };
        let is_wanted = options.prefer_pypy && language.name == "python";
        let pypy = self.languages.named("pypy").ok().filter(|_| is_wanted)?;
        (self.tool(pypy).is_ok() && !sources.iter().any(needs_cpython)).then_some(pypy)
    }

    fn compile(
        &self,
        language: &Arc<Language>,
        sources: &[PathBuf],
        options: &Options,
        limits: Limits,
    ) -> Result<Build> {
        let tool = self.tool(language)?;
        let compilation = Compilation { language, tool: &tool, sources, options };
        let Artifact { entry, record } = match compilation.run(&self.cache)? {
            Compiled::Built(artifact) => artifact,
            Compiled::Error(output) if matches(&language.missing_library, &output) => {
                return Err(toolchain::missing("its library", "is not installed", language));
            }
            Compiled::Error(output) if compilation.blames_flags(&output, &self.cache)? => bail!(
                "the {} compiler refuses --compile-flags; to give flags to one language, \
                 name it first, as in --compile-flags 'cpp: -DLOCAL'\n{output}",
                language.title
            ),
            Compiled::Error(output) => return Ok(Build::CompileError(output)),
        };

        let mut values = launch::with_memory(compilation.values(&entry.folder)?, limits);
        values.set_all("runtime_flags", values.fill(&language.runtime_flags));
        let mut command = values.fill(&language.run);
        let executable = toolchain::resolve(&mut command, &tool, language)?;

        let languages = vec![Arc::clone(language)];
        let mut cold = launch::spec(command, &languages, options, limits);
        if let Some(sandbox) = &mut cold.sandbox {
            sandbox.readable.extend(toolchain::installation(&executable));
            sandbox.readable.extend(sources.iter().chain([&entry.folder]).map(Into::into));
        }
        let built = Built {
            cold: &cold,
            folder: &entry.folder,
            source: &sources[0],
            has_optional_flags: record.has_optional_flags,
            cache: &self.cache,
        };
        let warm = language.warm.and_then(|warm| warm.server(&built));
        let mut program = Program::new(cold, languages, options, limits);
        if let Some((spec, server)) = warm {
            program.warm = Some(spec);
            server.into_iter().for_each(|entry| program.hold(entry));
        }
        program.hold(entry);
        if language.uncaught_error.is_none() {
            program.other_reporters = self.languages.all().to_vec();
        }
        program.origin = Some(Arc::new(Origin {
            language: Arc::clone(language),
            sources: sources.to_vec(),
            options: options.clone(),
            standard: record.standard,
            warnings: record.warnings,
        }));
        Ok(program.into())
    }
}

/// The part of `options` that concerns `language`.
fn options_for(language: &Language, options: &Options) -> Options {
    let named = options.language_flags.iter().filter(|(name, _)| language.is(name));
    Options {
        language: None,
        flags: options.flags.iter().chain(named.map(|(_, flag)| flag)).cloned().collect(),
        language_flags: Vec::new(),
        sanitize: options.sanitize && !language.sanitize.is_empty(),
        newest_standard: options.newest_standard && !language.newest_standard.is_empty(),
        prefer_pypy: false,
        sandbox: options.sandbox,
    }
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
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
