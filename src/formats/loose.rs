//! `custom`: a problem made of the programs that the user names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::LoadOptions;
use super::input_spec::{self, SpecOptions};
use crate::build::{Build, Builder, Options};
use crate::model::text::one_line;
use crate::model::{Limits, MIB};
use crate::problem::seeded::{CaseSource, NumberCases};
use crate::problem::{
    AnswerUse, CaseOptions, Convention, Group, JudgeProgram, JudgeProgramSpec, Problem,
    ProgramEvaluator, ProgramGenerator, Reference, Role, TestCase, TestData,
};
use crate::run::{FileIo, Pool};

pub const NAME: &str = "custom";
const CONTESTANT_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(2),
    wall: Duration::from_secs(6),
    memory_mib: 1024,
    output_bytes: 64 * MIB,
};
pub const JUDGE_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(12),
    memory_mib: 2048,
    output_bytes: 256 * MIB,
};

/// Each program is a path, or a path and its arguments, quoted as for a shell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LooseFiles {
    pub generator: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub convention: Option<Convention>,
    pub tolerance: Option<f64>,
    pub compare: Option<Compare>,
    pub file_io: FileIo,
    pub spec: SpecOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    /// By tokens, ignoring case
    Tokens,
    /// By tokens
    CaseSensitive,
    /// White space counts too
    Exact,
}

impl LooseFiles {
    /// The flags of the default output validator.
    fn comparison(&self) -> Vec<String> {
        let flags: &[&str] = match self.compare {
            None | Some(Compare::Tokens) => &[],
            Some(Compare::CaseSensitive) => &["case_sensitive"],
            Some(Compare::Exact) => &["case_sensitive", "space_change_sensitive"],
        };
        let tolerance = self.tolerance.map(|error| ["float_tolerance".into(), error.to_string()]);
        flags.iter().map(|&flag| flag.to_owned()).chain(tolerance.into_iter().flatten()).collect()
    }

    /// Where the interactor, if there is one, gets its hidden case from.
    pub fn case_source(&self) -> Result<CaseSource> {
        let Some(given) = &self.interactor else { return Ok(CaseSource::File) };
        let (path, arguments) =
            split_command(given).with_context(|| format!("the interactor {}", given.display()))?;
        CaseSource::of(&path, &arguments)
    }

    /// The files of the judge's programs, without their arguments.
    pub fn program_paths(&self) -> Vec<PathBuf> {
        let given = [&self.reference, &self.checker, &self.interactor, &self.validator];
        given
            .into_iter()
            .flatten()
            .filter_map(|given| Some(split_command(given).ok()?.0))
            .chain(self.spec.spec.clone().filter(|spec| spec.exists()))
            .collect()
    }
}

struct NoCases;

impl TestData for NoCases {
    fn groups(&self, _: &mut Pool) -> Result<Group> {
        bail!("`custom` has no cases of its own: give --case FILE_OR_DIR")
    }

    fn case_at(&self, _: &Path) -> Result<Option<TestCase>> {
        Ok(None)
    }
}

pub fn load(options: &LoadOptions, builder: &Arc<Builder>) -> Result<Problem> {
    let checker = program(Role::Checker, &options.loose.checker, options, builder)?;
    let interactor = program(Role::Interactor, &options.loose.interactor, options, builder)?;
    if let Some(interactor) = interactor.as_ref().filter(|_| checker.is_some()) {
        ensure!(
            interactor.spec.convention != Convention::Kattis,
            "{} follows Kattis's convention, so it gives the verdict itself and leaves --checker nothing to read",
            interactor.spec.name
        );
    }
    let case_source = options.loose.case_source()?;
    let number_cases =
        interactor.as_ref().and_then(|it| NumberCases::of(case_source, &it.spec.arguments));
    let evaluator = ProgramEvaluator {
        case_source,
        checkers: checker.into_iter().collect(),
        interactor,
        is_loose: true,
        ..Default::default()
    };
    let mut problem = Problem::new(NAME, CONTESTANT_LIMITS, NoCases, evaluator);
    if let Some(cases) = number_cases {
        problem.tests = Box::new(cases.clone());
        problem.generator = Some(Box::new(cases));
    }
    let mut case_options =
        CaseOptions { file_io: options.loose.file_io.clone(), ..CaseOptions::default() };
    if problem.evaluator.answer_use() == AnswerUse::Required {
        case_options.checkers.shared = options.loose.comparison();
    }
    problem.default_options = Arc::new(case_options);
    add_programs(problem, options, builder)
}

pub fn add_to_package(
    package: Problem,
    options: &LoadOptions,
    builder: &Arc<Builder>,
) -> Result<Problem> {
    let LooseFiles { checker, interactor, file_io, .. } = &options.loose;
    ensure!(
        checker.is_none()
            && interactor.is_none()
            && options.loose.comparison().is_empty()
            && *file_io == FileIo::default(),
        "a package brings its own judge: --checker and --interactor are for `custom`, and so are --tolerance, --compare, --input-file and --output-file"
    );
    add_programs(package, options, builder)
}

fn add_programs(
    mut problem: Problem,
    options: &LoadOptions,
    builder: &Arc<Builder>,
) -> Result<Problem> {
    let LooseFiles { generator, reference, validator, .. } = &options.loose;
    if let Some(validator) = program(Role::Validator, validator, options, builder)? {
        problem.validator_programs.insert(0, validator);
    }
    if let Some(generator) = program(Role::Generator, generator, options, builder)? {
        problem.generator = Some(Box::new(ProgramGenerator(generator)));
    }
    if let Some(reference) = program(Role::Reference, reference, options, builder)? {
        problem.reference = Reference::first_that_builds(vec![reference]);
    }
    input_spec::add(problem, &options.loose.spec, reference.is_some())
}

fn program(
    role: Role,
    given: &Option<PathBuf>,
    options: &LoadOptions,
    builder: &Arc<Builder>,
) -> Result<Option<Arc<JudgeProgram>>> {
    let Some(given) = given else { return Ok(None) };
    let (path, arguments) = split_command(given)
        .with_context(|| format!("the {} {}", role.title(), given.display()))?;
    let convention = match (options.loose.convention, role) {
        (Some(convention), _) => convention,
        (None, Role::Generator | Role::Reference) => Convention::Testlib,
        (None, _) => Convention::of_source(&path)?,
    };
    // A reference must not be held to less than the program that it is compared with.
    let cpu = JUDGE_LIMITS.cpu.max(options.cpu.unwrap_or_default());
    let wall = cpu + (JUDGE_LIMITS.wall - JUDGE_LIMITS.cpu);
    let memory_mib = JUDGE_LIMITS.memory_mib.max(options.memory_mib.unwrap_or_default());
    let limits = Limits { cpu, wall, memory_mib, ..JUDGE_LIMITS };
    let name = one_line(path.as_os_str().as_encoded_bytes());
    let spec = JudgeProgramSpec { role, name, path, arguments, convention, limits };

    let Options { flags, language_flags, .. } = options.build.clone();
    let has_flags = !flags.is_empty() || !language_flags.is_empty();
    let (builder, with_flags) =
        (Arc::clone(builder), Options { flags, language_flags, ..Options::default() });
    Ok(Some(JudgeProgram::new(spec, move |spec| {
        let build = spec.build(&builder, &spec.path, &with_flags);
        if matches!(build, Ok(Build::Ready(_))) || !has_flags {
            return build;
        }
        // The flags may be meant for the solution's language alone, or be as strict as -Werror.
        match spec.build(&builder, &spec.path, &Options::default()) {
            ready @ Ok(Build::Ready(_)) => ready,
            _ => build,
        }
    })))
}

/// A file whose name has blanks needs no quotes.
pub fn split_command(given: &Path) -> Result<(PathBuf, Vec<OsString>)> {
    if given.exists() {
        return Ok((given.to_owned(), Vec::new()));
    }
    let words = given.to_str().and_then(shlex::split).unwrap_or_default();
    let (path, arguments) =
        words.split_first().filter(|(path, _)| Path::new(path).exists()).context("no such file")?;
    Ok((path.into(), arguments.iter().map(Into::into).collect()))
}
