//! The reports that `judge`, `fuzz` and `verify` can write.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::options::ProblemArgs;
use super::status::Status;
use crate::files;
use crate::judge::ProgramResults;
use crate::judge::suite::Plan;
use crate::model::JudgeFailure;
use crate::problem::Problem;
use crate::report::{console, csv, html, json, junit, terminal};

/// Room for the games of a default suite, at several times the length that a plain search needs.
const SHOWN_BYTES: usize = 12 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// Print one JSON document in place of the text
    #[arg(long)]
    pub json: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = report_path())]
    pub junit: Option<PathBuf>,
    /// Write the results as one self-contained page, with replays
    #[arg(long, value_name = "FILE", value_parser = report_path())]
    html: Option<PathBuf>,
    /// Write a row for each program, for a spreadsheet
    #[arg(long, value_name = "FILE", value_parser = replaceable(&["csv"], &["\"program\",\"verdict\""]))]
    csv: Option<PathBuf>,
}

impl ReportArgs {
    /// How much of each program's transcripts and output is worth keeping.
    pub fn plan(&self, programs: usize, fail_fast: bool) -> Plan {
        let showing = plan_to_show(programs, fail_fast);
        if self.html.is_some() { showing } else { Plan { success_bytes: 0, ..showing } }
    }

    /// Prints the summary or the JSON, and writes the files.
    pub fn finish(&self, problem: &Problem, programs: &[ProgramResults]) -> Result<()> {
        match self.json {
            true => json::print_programs(&problem.name, programs)?,
            false => console::print(&terminal::summary(programs))?,
        }
        self.write_files(problem, programs)
    }

    pub fn write_files(&self, problem: &Problem, programs: &[ProgramResults]) -> Result<()> {
        if let Some(path) = &self.junit {
            files::replace(path, junit::document(&problem.name, programs)?.as_bytes())?;
        }
        if let Some(path) = &self.csv {
            files::replace(path, &csv::document(programs)?)?;
        }
        if let Some(path) = &self.html {
            files::replace(
                path,
                html::results(&problem.name, problem.visualizer.as_deref(), programs)?.as_bytes(),
            )?;
        }
        Ok(())
    }
}

/// Under `--json`, a script gets a document even if the judge's side fails before any result.
pub fn with_json_errors(
    is_json: bool,
    problem: &ProblemArgs,
    run: impl FnOnce() -> Result<Status>,
) -> Result<Status> {
    let result = run();
    if let Some(error) = result.as_ref().err().filter(|error| is_json && error.is::<JudgeFailure>())
    {
        json::print_judge_error(&problem.problem.to_string_lossy(), &format!("{error:#}"))?;
    }
    result
}

/// A plan that keeps what was said on accepted cases too.
pub fn plan_to_show(programs: usize, fail_fast: bool) -> Plan {
    let share = |bytes: usize| bytes / programs.max(1);
    Plan {
        fail_fast,
        failure_bytes: share(8 << 20),
        first_failure_bytes: share(16 << 20),
        success_bytes: share(SHOWN_BYTES),
    }
}

pub fn report_path() -> impl TypedValueParser<Value = PathBuf> {
    replaceable(&["html", "htm", "xml"], &["<?xml", "<!doctype"])
}

/// A path with one of these extensions, a new or empty file, or one that starts as our reports do.
/// With its value forgotten, the flag would take the next word, which is a program or a case.
fn replaceable(
    extensions: &'static [&str],
    starts: &'static [&str],
) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        let is_named_so = path
            .extension()
            .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)));
        if is_named_so || files::is_stream(&path) || !path.exists() {
            return Ok(path);
        }
        let start =
            files::head(&path, 32).map_err(|_| "this file cannot be read, so it is left alone")?;
        let start = files::decode(&start).unwrap_or_else(|error| error.lossy).to_lowercase();
        let is_report = start.is_empty() || starts.iter().any(|known| start.starts_with(known));
        is_report.then_some(path).ok_or("this file is not a report, so it is left alone")
    })
}
