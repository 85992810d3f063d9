//! What the engine judges.

mod case;
mod expected;
pub mod external;
pub mod interaction;
mod text;
pub mod visualizer;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

pub use crate::builtin::{BUILT_IN, BuiltIn};
pub use case::TestCase;
pub use expected::{Expected, Rule};
pub use external::{Convention, LooseFiles};

use crate::build::{Build, Builder, Options, Program, Submission};
use crate::files::Content;
use crate::formats::kattis::Package;
use crate::generators::Request;
use crate::model::text::unknown_name;
use crate::model::{Limits, Outcome, Reducer, Size};
use crate::problem::visualizer::Visualizer;
use crate::run::{Pool, Worker};

/// The name of the problem that is made of loose files.
const CUSTOM: &str = "custom";

/// What a problem is opened for, which decides which of the judge's programs are built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Judge,
    Verify,
    /// Judging, and fuzzing or shrinking.
    Search,
    Generate,
    Validate,
}

/// Something to tell the user about a problem.
pub enum Diagnostic {
    Note(String),
    Warning(String),
}

/// What the user may change about a problem.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub cpu: Option<Duration>,
    pub memory_mib: Option<u64>,
    pub max_steps: Option<u64>,
    /// Whether disputed cases may be made, and shrunk to.
    pub disputed: bool,
    pub loose: LooseFiles,
    pub purpose: Purpose,
}

impl Settings {
    pub fn limits(&self, usual: Limits) -> Limits {
        let memory_mib = self.memory_mib.unwrap_or(usual.memory_mib);
        Limits { memory_mib, ..usual.with_cpu(self.cpu.unwrap_or(usual.cpu)) }
    }
}

pub enum Validity {
    Fair,
    /// With the reason.
    Disputed(String),
    /// With the line and cause.
    Invalid(String),
}

/// Every fair case up to some size.
pub struct Enumeration<'a> {
    pub count: u64,
    /// What one of them is called.
    pub noun: &'static str,
    pub inputs: Box<dyn Iterator<Item = Vec<u8>> + Send + 'a>,
}

/// A program that comes with a problem, and what is expected of it.
pub struct Solution {
    pub name: String,
    pub path: PathBuf,
    pub expected: Expected,
}

pub trait Problem: Sync {
    fn name(&self) -> &str;

    fn limits(&self) -> Limits;

    /// How many times the limit a solution should take, if it is meant to be too slow.
    fn slow_margin(&self) -> f64 {
        1.0
    }

    fn remarks(&self) -> &[Diagnostic] {
        &[]
    }

    /// The cases that `judge` runs by default.
    fn suite(&self) -> Result<Vec<TestCase>>;

    /// Reads one of the user's case files.
    fn load(&self, path: &Path) -> Result<TestCase>;

    /// The answer to a loaded case that came without one, if a program can make it.
    fn missing_answer(&self, _: &mut Worker, _: &TestCase) -> Result<Option<Content>> {
        Ok(None)
    }

    /// Sorts a case file. `strict` also demands the canonical form.
    fn validate(&self, worker: &mut Worker, path: &Path, strict: bool) -> Result<Validity>;

    /// A new case, with its answer.
    fn generate(&self, worker: &mut Worker, request: &Request<'_>) -> Result<TestCase>;

    fn enumerate(&self, largest: Size) -> Result<Enumeration<'_>>;

    /// The size that `generate` may go up to when the user names none.
    fn largest(&self) -> Size;

    /// Makes a case, with its answer, of an input that a search has come up with.
    /// `None` if no program should be judged on it.
    fn admit(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<TestCase>>;

    /// Whether what `admit` lets through is known to be a valid input.
    fn can_validate(&self) -> bool {
        true
    }

    /// Why no smaller case could stand in for this one.
    fn obstacle_to_shrinking(&self, _: &TestCase) -> Option<&'static str> {
        None
    }

    fn reducer(&self) -> &dyn Reducer;

    fn build(
        &self,
        builder: &Builder,
        submission: &Submission,
        options: &Options,
    ) -> Result<Build> {
        builder.build(submission, options, self.limits())
    }

    fn judge(&self, worker: &mut Worker, program: &Program, case: &TestCase) -> Result<Outcome>;

    /// More about a failure than its message says, as plain text. May be empty.
    fn explain(&self, case: &TestCase, outcome: &Outcome) -> String;

    /// What replays and `play` need, if the problem has pictures.
    fn visualizer(&self) -> Option<&dyn Visualizer> {
        None
    }

    /// The known solutions. Any that are not files yet are written into `folder`.
    fn solutions(&self, folder: &Path) -> Result<Vec<Solution>>;
}

/// Opens a built-in problem, `custom`, or the package at a path, in that order.
pub fn open_any(
    name: &Path,
    settings: &Settings,
    builder: &Builder,
    pool: &mut Pool,
) -> Result<Box<dyn Problem>> {
    let text = name.to_string_lossy();
    let names: Vec<&str> = BUILT_IN.iter().map(|own| own.name).chain([CUSTOM]).collect();
    if text == CUSTOM {
        external::open(None, settings, builder, pool)
    } else if names.contains(&&*text) {
        ensure!(
            settings.loose == LooseFiles::default(),
            "{text} brings its own judge: --gen, --reference, --checker, --interactor, \
             --validator and --convention are for `custom` and for packages"
        );
        open(&text, settings)
    } else if name.exists() {
        external::open(Some(Package::open(name)?), settings, builder, pool)
    } else if text.contains(['/', '.']) {
        bail!("the package {text}: no such file or folder")
    } else {
        bail!(unknown_name("problem", &text, &names))
    }
}

/// Opens a built-in problem.
pub fn open(name: &str, settings: &Settings) -> Result<Box<dyn Problem>> {
    let built_in = built_in(name)?;
    Ok((built_in.open)(built_in, settings))
}

pub fn built_in(name: &str) -> Result<&'static BuiltIn> {
    match BUILT_IN.iter().find(|problem| problem.name == name) {
        Some(problem) => Ok(problem),
        None => bail!(unknown_name("problem", name, &BUILT_IN.each_ref().map(|own| own.name))),
    }
}
