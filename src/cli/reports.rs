//! The reports that `judge`, `fuzz` and `verify` can write.

use std::path::PathBuf;

use anyhow::Result;

use crate::files;
use crate::problems::Problem;
use crate::report::{html, junit};
use crate::search::ProgramResults;
use crate::search::suite::Plan;

/// Room for the games of a default suite, at several times the length that a plain search needs.
const SHOWN_BYTES: usize = 12 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// Print one JSON document in place of the text
    #[arg(long)]
    pub json: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the results as one self-contained page, with replays
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl ReportArgs {
    /// How much of each program's transcripts and output is worth keeping.
    pub fn plan(&self, programs: usize, fail_fast: bool) -> Plan {
        let showing = plan_to_show(programs, fail_fast);
        if self.html.is_some() { showing } else { Plan { success_bytes: 0, ..showing } }
    }

    pub fn write_files(&self, problem: &dyn Problem, programs: &[ProgramResults]) -> Result<()> {
        if let Some(path) = &self.junit {
            files::replace(path, junit::document(problem.name(), programs)?.as_bytes())?;
        }
        if let Some(path) = &self.html {
            files::replace(path, html::results(problem, programs)?.as_bytes())?;
        }
        Ok(())
    }
}

/// A plan that keeps what was said on accepted cases too.
pub fn plan_to_show(programs: usize, fail_fast: bool) -> Plan {
    let share = |bytes: usize| bytes / programs.max(1);
    Plan { fail_fast, failure_bytes: share(8 << 20), success_bytes: share(SHOWN_BYTES) }
}
