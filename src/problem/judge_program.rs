//! A program on the judge's side, built when it is first needed.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, bail};

use super::case::CaseOptions;
use super::convention::Convention;
use crate::build::{Build, Builder, Options, Program, Submission, folder};
use crate::model::text::{clipped, last_lines};
use crate::model::{JudgeFailure, Limits};
use crate::run::RunResult;

const COMPILER_CHARACTERS: usize = 2000;
const TESTLIB_ADVICE: &str = ": put testlib.h beside it, from github.com/MikeMirzayanov/testlib";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Generator,
    Validator,
    /// A package's validator, which is skipped if this machine lacks its toolchain.
    InputValidator,
    Reference,
    Checker,
    /// A package's checker.
    OutputValidator,
    Interactor,
    Grader,
}

#[derive(Clone)]
pub struct JudgeProgramSpec {
    pub role: Role,
    /// As the user knows it.
    pub name: String,
    pub path: PathBuf,
    /// Those that the user gave with it.
    pub arguments: Vec<OsString>,
    pub convention: Convention,
    pub limits: Limits,
}

type Recipe = Box<dyn Fn(&JudgeProgramSpec) -> Result<Build> + Send + Sync>;

pub struct JudgeProgram {
    pub spec: JudgeProgramSpec,
    /// Locked while it builds, so that the workers do not all compile it.
    recipe: Mutex<Recipe>,
    built: OnceLock<Program>,
}

impl Role {
    pub fn title(self) -> &'static str {
        match self {
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::InputValidator => "input validator",
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::OutputValidator => "output validator",
            Self::Interactor => "interactor",
            Self::Grader => "grader",
        }
    }
}

impl JudgeProgram {
    pub fn new(
        spec: JudgeProgramSpec,
        recipe: impl Fn(&JudgeProgramSpec) -> Result<Build> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self { spec, recipe: Mutex::new(Box::new(recipe)), built: OnceLock::new() })
    }

    pub fn program(&self) -> Result<&Program> {
        if let Some(program) = self.built.get() {
            return Ok(program);
        }
        let recipe = self.recipe.lock().map_err(|_| anyhow!("{} was not built", self.title()))?;
        if let Some(program) = self.built.get() {
            return Ok(program);
        }
        match recipe(&self.spec).with_context(|| self.title())? {
            Build::Ready(mut program) => {
                program.counts_stderr = true;
                if matches!(self.spec.role, Role::Generator | Role::Reference) {
                    program.allow_warm_runs_in_place();
                }
                Ok(self.built.get_or_init(|| *program))
            }
            Build::CompileError(message) => {
                let message = clipped(&message, COMPILER_CHARACTERS);
                let lacks_testlib = message.contains("testlib.h: No such file")
                    || message.contains("'testlib.h' file not found");
                let advice = if lacks_testlib { TESTLIB_ADVICE } else { "" };
                let title = self.title();
                bail!(JudgeFailure(format!("{title} does not compile{advice}\n{message}")))
            }
        }
    }

    /// Such as `the checker check.cpp`.
    pub fn title(&self) -> String {
        format!("the {} {}", self.spec.role.title(), self.spec.name)
    }

    /// An error if it broke a limit or was killed.
    pub fn exit_code(&self, run: &RunResult) -> Result<i32> {
        match run.fault_ignoring_exit_code() {
            Some((_, cause)) => Err(self.failure(&cause, &run.stderr)),
            None => Ok(run.exit_code().unwrap_or_default()),
        }
    }

    /// An error unless it ended as a generator or a solution should.
    pub fn check_success(&self, run: &RunResult) -> Result<()> {
        match run.fault() {
            Some((_, cause)) => Err(self.failure(&cause, &run.stderr)),
            None if self.program()?.lost_a_thread(&run.stderr) => {
                Err(self.failure("one of its threads died of an uncaught error", &run.stderr))
            }
            None => Ok(()),
        }
    }

    pub fn failure(&self, cause: &str, stderr: &[u8]) -> anyhow::Error {
        let message = format!("{} failed: {cause}\n{}", self.title(), last_lines(stderr));
        anyhow!(JudgeFailure(message.trim_end().to_owned()))
    }
}

impl JudgeProgramSpec {
    /// Builds a script, a source file, an executable or a folder at `path` under these limits.
    pub fn build(&self, builder: &Builder, path: &Path, options: &Options) -> Result<Build> {
        if builder.is_script(path) {
            return builder.build_script(path, options, self.limits);
        }
        let mut options = options.clone();
        if let Some(folder) = testlib_folder(path) {
            options
                .language_flags
                .extend(["-idirafter".into(), folder.into()].map(|flag| ("cpp".to_owned(), flag)));
        }
        let mut build = builder.build(&Submission::File(path.to_owned()), &options, self.limits)?;
        if let Build::Ready(program) = &mut build
            && program.working_files.is_empty()
            && has_data_files(builder, path)?
        {
            program.working_files.push(std::path::absolute(path)?);
        }
        Ok(build)
    }
}

/// testlib's own programs lie in folders beside its header, and so do those of many users.
fn testlib_folder(program: &Path) -> Option<PathBuf> {
    let program = std::path::absolute(program).ok()?;
    let mut folders =
        program.ancestors().take(3).map(Path::to_owned).chain(std::env::current_dir());
    folders.find(|folder| folder.join("testlib.h").is_file())
}

/// Whether it is a folder with files that it may read, which are worth copying for each run.
fn has_data_files(builder: &Builder, program: &Path) -> Result<bool> {
    let is_code = |file: &PathBuf| {
        let mut headers = builder.languages.all().iter().flat_map(|language| &language.headers);
        builder.languages.of_extension(file).is_some()
            || headers.any(|header| file.extension() == Some(header.as_ref()))
    };
    Ok(program.is_dir() && !folder::files_of(program)?.iter().all(is_code))
}

/// `program`, with the files of a case in its working folder.
pub fn with_case_files<'a>(program: &'a Program, options: &CaseOptions) -> Cow<'a, Program> {
    let mut program = Cow::Borrowed(program);
    if let Some(files) = &options.files {
        program.to_mut().working_files.push(files.clone());
    }
    program
}
