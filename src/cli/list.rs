//! `callbluff list`

use anyhow::Result;
use clap::ValueEnum;

use super::status::Status;
use crate::build::Languages;
use crate::builtin::{BUILT_IN, BuiltIn};
use crate::model::text::one_line;
use crate::report::console::{self, QUIET, styled};
use crate::report::table;

/// List the problems, families, solvers and languages
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  callbluff list
  callbluff list families")]
pub struct Args {
    /// List only these
    topic: Option<Topic>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Topic {
    Problems,
    Families,
    Solvers,
    Languages,
}

pub fn run(args: &Args) -> Result<Status> {
    let topics = args.topic.as_ref().map_or(Topic::value_variants(), std::slice::from_ref);
    let tables = topics.iter().map(|&topic| list(topic)).collect::<Result<Vec<_>>>()?;
    console::print(&tables.join("\n"))?;
    Ok(Status::Success)
}

fn list(topic: Topic) -> Result<String> {
    let (titles, rows) = match topic {
        Topic::Problems => (["problem", "limits", "title"], problems()),
        Topic::Families => {
            (["family", "problems", "about"], by_problem(|problem| (problem.families)()))
        }
        Topic::Solvers => (["solver", "problems", "about"], by_problem(solvers)),
        Topic::Languages => (["language", "extensions", "title"], languages()?),
    };
    let titles = titles.map(|title| styled(QUIET, title)).to_vec();
    Ok(table::render(&[vec![titles], rows].concat(), &[]))
}

fn problems() -> Vec<Vec<String>> {
    let row = |problem: &BuiltIn| {
        let limits = format!("{} s, {} MiB", problem.cpu_seconds, problem.memory_mib);
        vec![problem.name.to_owned(), limits, problem.title.to_owned()]
    };
    BUILT_IN.iter().map(row).collect()
}

fn solvers(problem: &BuiltIn) -> Vec<(&'static str, &'static str)> {
    problem.solvers.iter().map(|solver| (solver.name, solver.about)).collect()
}

/// What two problems share is listed once.
fn by_problem(entries: fn(&BuiltIn) -> Vec<(&'static str, &'static str)>) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for problem in &BUILT_IN {
        for (name, about) in entries(problem) {
            match rows.iter_mut().find(|row| row[0] == name && row[2] == about) {
                Some(row) => row[1] += &format!(", {}", problem.name),
                None => rows.push([name, problem.name, about].map(str::to_owned).to_vec()),
            }
        }
    }
    rows
}

fn languages() -> Result<Vec<Vec<String>>> {
    let languages = Languages::load()?;
    let rows = languages.all().iter().map(|language| {
        let extensions: Vec<String> =
            language.extensions.iter().map(|extension| format!(".{extension}")).collect();
        let cells = [&language.name, &extensions.join(" "), &language.title];
        cells.map(|cell| one_line(cell.as_bytes())).to_vec()
    });
    Ok(rows.collect())
}
