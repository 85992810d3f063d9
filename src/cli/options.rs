//! The arguments that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{ValueEnum, value_parser};

use crate::build::{Options, Submission};
use crate::problem::{Convention, LooseFiles, Purpose, Settings};
use crate::report::rerun::{Rerun, not_a_flag};

const LONGEST_SECONDS: f64 = 1e7;
const LOOSE: &str = "Loose files";

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// bluff, bluff-dmoj, froggie, a problem package (a folder or a zip), or custom for loose files
    pub problem: PathBuf,
    /// A program that prints a case, given a seed as its argument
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
}

impl ProblemArgs {
    pub fn loose_files(&self) -> LooseFiles {
        LooseFiles {
            generator: self.generator.clone(),
            reference: self.reference.clone(),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            validator: self.validator.clone(),
            convention: self.convention,
        }
    }

    fn flags(&self) -> Vec<OsString> {
        let convention =
            self.convention.and_then(|own| Some(own.to_possible_value()?.get_name().into()));
        let valued = [
            ("--gen", &self.generator),
            ("--reference", &self.reference),
            ("--checker", &self.checker),
            ("--interactor", &self.interactor),
            ("--validator", &self.validator),
            ("--convention", &convention),
        ];
        valued
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.into(), not_a_flag(value.as_ref()?)]))
            .flatten()
            .collect()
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

    pub fn settings(&self, purpose: Purpose) -> Settings {
        Settings {
            purpose,
            cpu: self.time_limit,
            memory_mib: self.memory_limit,
            max_steps: self.max_steps,
            ..Settings::default()
        }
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
            ("--max-steps", self.max_steps.map(|most| most.to_string())),
            ("--language", self.language.clone()),
        ];
        let compile_flags =
            self.compile_flags.iter().map(|own| ("--compile-flags", Some(own.clone())));
        let given = valued.into_iter().chain(compile_flags);
        let mut flags = problem.flags();
        flags
            .extend(given.filter_map(|(flag, value)| Some([flag.into(), value?.into()])).flatten());
        flags.extend(self.sandbox.then(|| "--sandbox".into()));
        flags.extend(self.sanitize.then(|| "--sanitize".into()));
        Rerun { problem: (&problem.problem).into(), flags, submission: submission.clone() }
    }
}

#[derive(clap::Args)]
pub struct ShrinkArgs {
    /// How long to spend on shrinking a failure; 0 leaves it as it is
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub shrink_time: Duration,
    /// Where to save failures [default: callbluff-failures/PROBLEM]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Start a new process for every case of a search, never a fork of a warm one
    #[arg(long)]
    pub cold: bool,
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
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds up to 10,000,000, such as 2 or 0.5")
}
