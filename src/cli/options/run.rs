//! The flags that say how programs are built and run.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::value_parser;

use super::positive_seconds;
use crate::build::Options;
use crate::builtin;
use crate::formats::LoadOptions;
use crate::formats::config;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// CPU time for one case; the wall limit is three times this
    #[arg(long, value_name = "SECONDS", value_parser = positive_seconds)]
    time_limit: Option<Duration>,
    /// Peak memory for one case; runtimes get their allowance on top
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    memory_limit: Option<u64>,
    /// Give WA past N lines sent to an interactor; in Bluff, past N forward moves
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// How many cases to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Confine programs and their compilers: no cases, no network, no other processes
    #[arg(long)]
    sandbox: bool,
    /// Build C and C++ with the address and undefined-behaviour sanitizers, and allow 4 GiB more memory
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
    pub fn with_max_steps(max_steps: Option<u64>) -> Self {
        Self { max_steps, ..Self::default() }
    }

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

    /// The given flags that can change a verdict.
    pub(super) fn given(&self) -> Vec<OsString> {
        let valued = [
            ("--time-limit", self.time_limit.map(|limit| limit.as_secs_f64().to_string())),
            ("--memory-limit", self.memory_limit.map(|limit| limit.to_string())),
            ("--max-steps", self.max_steps.map(|max| max.to_string())),
            ("--language", self.language.clone()),
        ];
        let compile_flags =
            self.compile_flags.iter().map(|flags| ("--compile-flags", Some(flags.clone())));
        let valued = valued.into_iter().chain(compile_flags);
        let mut flags: Vec<OsString> = valued
            .filter_map(|(flag, value)| Some([flag.into(), value?.into()]))
            .flatten()
            .collect();
        flags.extend(self.sandbox.then(|| "--sandbox".into()));
        flags.extend(self.sanitize.then(|| "--sanitize".into()));
        flags
    }

    /// With no loose files.
    pub fn load_options(&self, builtin: builtin::Options) -> Result<LoadOptions> {
        Ok(LoadOptions {
            cpu: self.time_limit,
            memory_mib: self.memory_limit,
            builtin: builtin::Options { max_steps: self.max_steps, ..builtin },
            loose: Default::default(),
            build: self.build_options()?,
        })
    }
}

fn mebibytes(text: &str) -> Result<u64, &'static str> {
    config::memory_limit(text.parse().unwrap_or(0))
}
