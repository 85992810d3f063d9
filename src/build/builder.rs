//! Deciding what a submission is, and building it.

mod commands;
mod folders;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::cache::Cache;
use super::compile::{Artifact, Compilation, Compiled};
use super::language::{Language, Languages};
use super::options::Options;
use super::program::Program;
use super::toolchain::{self, Toolchains};
use super::warm::Built;
use super::{command, launch};
use crate::model::Limits;
use crate::model::text::one_line;
use crate::sys::sandbox;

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
        Ok(self.wrap_command(words, folder, options, limits)?.into())
    }

    fn language_of(&self, path: &Path, options: &Options) -> Result<Option<&Arc<Language>>> {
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
        let options = &self.options_for(language, options)?;
        let compilation = Compilation { language, tool: &tool, sources, options };
        let Artifact { entry, record } = match compilation.run(&self.cache)? {
            Compiled::Built(artifact) => artifact,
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
        };
        let warm = language.warm.and_then(|warm| warm.server(&built));
        let mut program = Program::new(cold, languages, options, limits);
        program.warm = warm;
        program.hold(entry);
        Ok(program.into())
    }

    /// The part of `options` that concerns `language`.
    fn options_for(&self, language: &Language, options: &Options) -> Result<Options> {
        let mut flags = options.flags.clone();
        for (name, flag) in &options.language_flags {
            if self.languages.named(name).context("--compile-flags")?.name == language.name {
                flags.push(flag.clone());
            }
        }
        let sanitize = options.sanitize && !language.sanitize.is_empty();
        Ok(Options { flags, sanitize, sandbox: options.sandbox, ..Options::default() })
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
