//! The arguments that several commands share.

mod loose;
mod problem;
mod run;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Arg;

pub use self::loose::{FileIoArgs, JUDGING_FLAGS, MAKING_FLAGS};
pub use self::problem::{OptionalProblemArgs, ProblemArgs};
pub use self::run::RunArgs;
use crate::formats::config;
use crate::report::console;
use crate::stress::ShrinkOptions;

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
        ShrinkOptions {
            time,
            out: self.out.clone(),
            may_warm: !self.cold,
            allows_disputed,
            other_cases: Vec::new(),
        }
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

/// Leaves out of a command's help the shared flags that it has no use for.
pub fn hiding(flags: &'static [&str]) -> impl FnMut(Arg) -> Arg {
    move |arg| {
        let is_listed = arg.get_long().is_some_and(|long| flags.contains(&&*format!("--{long}")));
        if is_listed { arg.hide(true) } else { arg }
    }
}

/// Short enough to type, and exact as a JSON number.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

pub fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    Some(seconds(text)?).filter(|time| !time.is_zero()).ok_or("expected more than 0 seconds")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=config::MAX_SECONDS).contains(seconds));
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds up to 10,000,000, such as 2 or 0.5")
}
