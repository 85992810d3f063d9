//! The reports that `judge`, `fuzz` and `verify` can write.

use std::path::PathBuf;

use anyhow::Result;

use crate::files;
use crate::problems::Problem;
use crate::report::junit;
use crate::search::ProgramResults;
use crate::search::suite::Plan;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// Print one JSON document in place of the text
    #[arg(long)]
    pub json: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

impl ReportArgs {
    /// How much of each program's transcripts and output is worth keeping.
    pub fn plan(&self, programs: usize, fail_fast: bool) -> Plan {
        Plan { fail_fast, failure_bytes: (8 << 20) / programs.max(1), success_bytes: 0 }
    }

    pub fn write_files(&self, problem: &dyn Problem, programs: &[ProgramResults]) -> Result<()> {
        if let Some(path) = &self.junit {
            files::replace(path, junit::document(problem.name(), programs)?.as_bytes())?;
        }
        Ok(())
    }
}
