//! One self-contained page of results and replays.

mod blob_table;
mod entry;

use anyhow::Result;
use askama::Template;
use serde::Serialize;

use self::entry::Entry;
use super::case_view::CaseView;
use super::terminal::{mebibytes, seconds};
use crate::judge::{CaseResult, ProgramResults};
use crate::model::Verdict;
use crate::model::text::{grouped, one_line, printable};
use crate::problem::visualizer::{PageAssets, Visualizer};

const STYLES: [&str; 2] = [include_str!("theme.css"), include_str!("layout.css")];
/// They share one scope with the problem's script, which comes first.
const SCRIPTS: [&str; 5] = [
    include_str!("dom.js"),
    include_str!("log.js"),
    include_str!("player.js"),
    include_str!("detail.js"),
    include_str!("main.js"),
];

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    problem: String,
    subject: String,
    /// Empty on the page of a single replay.
    rows: &'a [Row],
    /// JSON without any `<`.
    data: String,
    assets: PageAssets,
}

/// A program's line in the table.
struct Row {
    name: String,
    verdict: &'static str,
    /// What `verify` has to say.
    expectation: String,
    is_satisfactory: bool,
    passed: String,
    time: String,
    memory: String,
    steps: String,
}

#[derive(Serialize)]
struct Listing<'a> {
    name: &'a str,
    compile_error: Option<String>,
    cases: Vec<Entry<'a>>,
}

pub fn results(
    problem: &str,
    visualizer: Option<&dyn Visualizer>,
    programs: &[ProgramResults],
) -> Result<String> {
    let mut programs: Vec<_> = programs.iter().collect();
    programs.sort_by_key(|own| (own.is_satisfactory(), own.verdict() == Some(Verdict::Accepted)));
    let rows: Vec<_> = programs.iter().map(|program| row(program)).collect();
    let satisfactory = rows.iter().filter(|row| row.is_satisfactory).count();
    let subject = match &programs[..] {
        [only] => only.name.clone(),
        all if all.iter().any(|program| program.expectation.is_some()) => {
            format!("{satisfactory} of {} programs as expected", all.len())
        }
        all => format!("{satisfactory} of {} programs accepted", all.len()),
    };
    let data = data(programs.into_iter().map(listing).collect(), visualizer)?;
    Ok(Page {
        problem: one_line(problem.as_bytes()),
        subject,
        rows: &rows,
        data,
        assets: assets(visualizer),
    }
    .render()?)
}

pub fn replay(
    problem: &str,
    case_view: CaseView<'_>,
    visualizer: Option<&dyn Visualizer>,
) -> Result<String> {
    let listing = Listing { name: "", compile_error: None, cases: vec![Entry::new(case_view)] };
    let (problem, subject) = (one_line(problem.as_bytes()), "replay".to_owned());
    Ok(Page {
        problem,
        subject,
        rows: &[],
        data: data(vec![listing], visualizer)?,
        assets: assets(visualizer),
    }
    .render()?)
}

fn assets(visualizer: Option<&dyn Visualizer>) -> PageAssets {
    visualizer.map(Visualizer::page_assets).unwrap_or_default()
}

fn row(program: &ProgramResults) -> Row {
    let has_run = program.cases.iter().any(|judged| judged.outcome.usage.memory_kib > 0);
    let measured = |figure: String| if has_run { figure } else { String::new() };
    let all = program.cases.len();
    let expectation = program.expectation.as_ref().map(|own| match &own.shortfall {
        Some(shortfall) => one_line(shortfall.as_bytes()),
        None => "as expected".to_owned(),
    });
    let interruption = program.was_interrupted.then(|| "interrupted".to_owned());
    Row {
        name: program.name.clone(),
        verdict: program.verdict().map_or("", Verdict::code),
        expectation: interruption.or(expectation).unwrap_or_default(),
        is_satisfactory: program.is_satisfactory(),
        passed: measured(format!("{}/{all}", all - program.failures().count())),
        time: measured(seconds(program.most_cpu())),
        memory: measured(mebibytes(program.most_memory_kib())),
        steps: program.steps().map(|steps| grouped(steps.taken)).unwrap_or_default(),
    }
}

fn listing(program: &ProgramResults) -> Listing<'_> {
    let mut cases: Vec<_> = program.cases.iter().map(|own| Entry::new(CaseView::of(own))).collect();
    if let Some(counterexample) = &program.counterexample
        && let Some(first) = program.cases.iter().position(CaseResult::has_failed)
    {
        let input = |judged: &CaseResult| judged.case.input.bytes().map(Vec::from).ok();
        if counterexample.shrunk_from.is_none()
            || input(&program.cases[first]) == input(&counterexample.judged)
        {
            cases[first].tell_of(counterexample);
        } else {
            let shrunk = Entry::shrunk(&cases[first], counterexample);
            cases.insert(0, shrunk);
        }
    }
    let compile_error = program.compile_error.as_ref().map(|words| printable(words.as_bytes()));
    Listing { name: &program.name, compile_error, cases }
}

/// `<` could end the script element that holds this, and in JSON it only occurs inside strings.
fn data(mut programs: Vec<Listing<'_>>, visualizer: Option<&dyn Visualizer>) -> Result<String> {
    let listed_bytes = to_json(&programs)?.len();
    let lists = programs.iter_mut().map(|program| &mut program.cases[..]);
    let blobs = blob_table::fill(lists, visualizer, listed_bytes)?;
    Ok(format!(r#"{{"programs":{},"blobs":[{}]}}"#, to_json(&programs)?, blobs.join(",")))
}

fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}
