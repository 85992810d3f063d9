//! The arguments that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{ValueEnum, value_parser};

use crate::build::{Options, Submission};
use crate::builtin;
use crate::formats::LoadOptions;
use crate::formats::loose::{LooseFiles, split_command};
use crate::judge::JudgeContext;
use crate::problem::Convention;
use crate::report::rerun::{Rerun, not_a_flag};
use crate::report::{console, progress};
use crate::stress::ShrinkOptions;

const MAX_SECONDS: f64 = 1e7;
const LOOSE: &str = "Loose files";

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// bluff, bluff-dmoj, froggie, a problem package (a folder or a zip), or custom for loose files
    pub problem: PathBuf,
    /// A program that prints a case; it gets a seed last, or where its arguments say: 'gen.cpp 10 {seed}'
    #[arg(long = "gen", value_name = "FILE", help_heading = LOOSE)]
    generator: Option<PathBuf>,
    /// A solution that is known to be right
    #[arg(long, value_name = "FILE", help_heading = LOOSE)]
    reference: Option<PathBuf>,
    /// A program that judges an output [default: compare tokens, ignoring case]
    #[arg(long, value_name = "FILE", help_heading = LOOSE)]
    checker: Option<PathBuf>,
    /// A program that plays the judge's side of an interactive problem
    #[arg(long, value_name = "FILE", help_heading = LOOSE)]
    interactor: Option<PathBuf>,
    /// A program that tells whether an input is valid
    #[arg(long, value_name = "FILE", help_heading = LOOSE)]
    validator: Option<PathBuf>,
    /// How checker, interactor and validator are called [default: told from each one's source]
    #[arg(long, value_name = "NAME", help_heading = LOOSE)]
    convention: Option<Convention>,
    /// Let numbers match within this error, absolute or relative
    #[arg(long, value_name = "EPS", value_parser = tolerance, help_heading = LOOSE)]
    tolerance: Option<f64>,
    /// How an output is compared with the answer [default: tokens]
    #[arg(long, value_name = "HOW", help_heading = LOOSE)]
    compare: Option<Compare>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Compare {
    /// By tokens, ignoring case
    Tokens,
    /// By tokens
    CaseSensitive,
    /// White space counts too
    Exact,
}

impl ProblemArgs {
    /// Loads the problem, after a warning for each flag among `unused` that was given.
    pub fn open(
        &self,
        run: &RunArgs,
        builtin: builtin::Options,
        unused: &[&str],
    ) -> Result<JudgeContext> {
        let has_judge = self.checker.is_some() || self.interactor.is_some();
        for (flag, _) in self.given() {
            let is_overruled = match flag {
                "--tolerance" | "--compare" => has_judge,
                "--convention" => !has_judge && self.validator.is_none(),
                "--reference" => self.interactor.is_some() && self.checker.is_none(),
                _ => false,
            };
            if is_overruled || unused.contains(&flag) {
                console::warn(&format!("{flag} has no effect here"));
            }
        }
        let options = LoadOptions {
            cpu: run.time_limit,
            memory_mib: run.memory_limit,
            builtin: builtin::Options { max_steps: run.max_steps, ..builtin },
            loose: self.loose_files(),
            build: run.build_options()?,
        };
        JudgeContext::open(&self.problem, &options, run.jobs(), &progress::Stderr)
    }

    /// The files of the judge's programs, without their arguments.
    pub fn program_paths(&self) -> Vec<PathBuf> {
        let given = [&self.reference, &self.checker, &self.interactor, &self.validator];
        given.into_iter().flatten().filter_map(|given| Some(split_command(given).ok()?.0)).collect()
    }

    /// A validator that the user names is run on the user's cases too.
    pub fn has_validator(&self) -> bool {
        self.validator.is_some()
    }

    fn loose_files(&self) -> LooseFiles {
        let flags: &[&str] = match self.compare {
            None | Some(Compare::Tokens) => &[],
            Some(Compare::CaseSensitive) => &["case_sensitive"],
            Some(Compare::Exact) => &["case_sensitive", "space_change_sensitive"],
        };
        let tolerance = self
            .tolerance
            .iter()
            .flat_map(|error| ["float_tolerance".to_owned(), error.to_string()]);
        LooseFiles {
            generator: self.generator.clone(),
            reference: self.reference.clone(),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            validator: self.validator.clone(),
            convention: self.convention,
            comparison: flags.iter().map(|&flag| flag.to_owned()).chain(tolerance).collect(),
        }
    }

    /// Each flag that was given, with its value.
    fn given(&self) -> Vec<(&'static str, OsString)> {
        fn name(choice: Option<impl ValueEnum>) -> Option<OsString> {
            Some(choice?.to_possible_value()?.get_name().into())
        }
        let path = |path: &Option<PathBuf>| path.as_deref().map(not_a_flag);
        let flags = [
            ("--gen", path(&self.generator)),
            ("--reference", path(&self.reference)),
            ("--checker", path(&self.checker)),
            ("--interactor", path(&self.interactor)),
            ("--validator", path(&self.validator)),
            ("--convention", name(self.convention)),
            ("--tolerance", self.tolerance.map(|error| format!("{error:e}").into())),
            ("--compare", name(self.compare)),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some((flag, value?))).collect()
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// CPU time for one case; the wall limit is three times this
    #[arg(long, value_name = "SECONDS", value_parser = positive_seconds)]
    time_limit: Option<Duration>,
    /// Peak memory for one case; runtimes get their allowance on top
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..=1 << 20))]
    memory_limit: Option<u64>,
    /// Give WA for more than N forward moves in a game
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// How many cases to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Confine programs and their compilers: no cases, no network, no other processes
    #[arg(long)]
    sandbox: bool,
    /// Build C and C++ with the address and undefined-behaviour sanitizers, and lift the memory limit
    #[arg(long)]
    sanitize: bool,
    /// More flags for the compiler, split as a shell would; 'cpp: FLAGS' is for one language
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    compile_flags: Vec<String>,
    /// Treat source files as this language, whatever their extension
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

impl RunArgs {
    pub fn jobs(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or_else(cores, usize::from)
    }

    pub fn build_options(&self) -> Result<Options> {
        let mut options = Options {
            language: self.language.clone(),
            sanitize: self.sanitize,
            sandbox: self.sandbox,
            ..Options::default()
        };
        let is_name = |word: &str| word.starts_with(char::is_alphabetic) && !word.contains(' ');
        for given in &self.compile_flags {
            let named = given.split_once(':').filter(|&(name, _)| is_name(name));
            let flags = shlex::split(named.map_or(given, |(_, flags)| flags));
            for flag in flags.context("--compile-flags: a quote is not closed")? {
                match named {
                    Some((name, _)) => options.language_flags.push((name.into(), flag.into())),
                    None => options.flags.push(flag.into()),
                }
            }
        }
        Ok(options)
    }

    pub fn rerun(&self, problem: &ProblemArgs, submission: &Submission) -> Rerun {
        let valued = [
            ("--time-limit", self.time_limit.map(|limit| limit.as_secs_f64().to_string())),
            ("--memory-limit", self.memory_limit.map(|limit| limit.to_string())),
            ("--max-steps", self.max_steps.map(|max| max.to_string())),
            ("--language", self.language.clone()),
        ];
        let compile_flags =
            self.compile_flags.iter().map(|flags| ("--compile-flags", Some(flags.clone())));
        let given = valued.into_iter().chain(compile_flags);
        let of_problem = problem.given().into_iter().filter(|&(flag, _)| flag != "--gen");
        let mut flags: Vec<OsString> =
            of_problem.flat_map(|(flag, value)| [flag.into(), value]).collect();
        flags
            .extend(given.filter_map(|(flag, value)| Some([flag.into(), value?.into()])).flatten());
        flags.extend(self.sandbox.then(|| "--sandbox".into()));
        flags.extend(self.sanitize.then(|| "--sanitize".into()));
        Rerun { problem: (&problem.problem).into(), flags, submission: submission.clone() }
    }
}

#[derive(clap::Args)]
pub struct ShrinkArgs {
    /// How long to spend on shrinking a failure; 0 leaves it as it is [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    shrink_time: Option<Duration>,
    /// Where to save failures [default: callbluff-failures/PROBLEM]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Start a new process for every case of a search, never a fork of a warm one
    #[arg(long)]
    cold: bool,
}

impl ShrinkArgs {
    pub fn options(&self, allows_disputed: bool) -> ShrinkOptions {
        let time = self.shrink_time.unwrap_or(Duration::from_secs(10));
        ShrinkOptions { time, out: self.out.clone(), may_warm: !self.cold, allows_disputed }
    }

    pub fn warn_if_given(&self) {
        let flags = [
            ("--shrink-time", self.shrink_time.is_some()),
            ("--out", self.out.is_some()),
            ("--cold", self.cold),
        ];
        for (flag, _) in flags.iter().filter(|(_, is_given)| *is_given) {
            console::warn(&format!("{flag} has no effect without --shrink"));
        }
    }
}

pub fn submissions(files: &[PathBuf], command: &[OsString]) -> Vec<Submission> {
    let command = (!command.is_empty()).then(|| Submission::Command(command.to_vec()));
    files.iter().cloned().map(Submission::File).chain(command).collect()
}

/// Short enough to type, and exact as a JSON number.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

pub fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    Some(seconds(text)?).filter(|time| !time.is_zero()).ok_or("expected more than 0 seconds")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds up to 10,000,000, such as 2 or 0.5")
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let error = text.parse().ok().filter(|error: &f64| error.is_finite() && *error >= 0.0);
    error.ok_or("expected a number that is not negative, such as 1e-6")
}
