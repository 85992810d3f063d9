//! One self-contained page of results and replays.

mod blob_table;
mod entry;
mod parts;
mod row;

use anyhow::Result;
use askama::Template;
use serde::Serialize;

use self::blob_table::to_json;
use self::entry::Entry;
use self::row::Row;
use super::case_view::CaseView;
use super::{scores, table};
use crate::judge::{CaseResult, ProgramResults};
use crate::model::Verdict;
use crate::model::text::{one_line, printable};
use crate::problem::visualizer::{PageAssets, Visualizer};

const STYLES: [&str; 2] = [include_str!("theme.css"), include_str!("layout.css")];
/// They share one scope with the problem's script, which comes first.
const SCRIPTS: [&str; 8] = [
    include_str!("dom.js"),
    include_str!("address.js"),
    include_str!("log.js"),
    include_str!("player.js"),
    include_str!("texts.js"),
    include_str!("case.js"),
    include_str!("tables.js"),
    include_str!("main.js"),
];

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    problem: String,
    subject: String,
    /// Empty on the page of a single replay.
    rows: Vec<Row>,
    /// The width of the longest program name, in columns.
    name_length: usize,
    has_scores: bool,
    query_title: String,
    assets: PageAssets,
    /// JSON without any `<`.
    data: String,
}

/// `Program` in case.js.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    compile_error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_run: Option<String>,
    groups: Vec<Group>,
    cases: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Group {
    name: String,
    verdict: &'static str,
    score: String,
}

pub fn results(
    problem: &str,
    visualizer: Option<&dyn Visualizer>,
    programs: &[ProgramResults],
) -> Result<String> {
    let mut programs: Vec<_> = programs.iter().collect();
    programs.sort_by_key(|program| {
        (program.is_satisfactory(), program.verdict() == Some(Verdict::Accepted))
    });
    let satisfactory = programs.iter().filter(|program| program.is_satisfactory()).count();
    let subject = match &programs[..] {
        [only] => only.name.clone(),
        all if all.iter().any(|program| program.expectation.is_some()) => {
            format!("{satisfactory} of {} programs as expected", all.len())
        }
        all => format!("{satisfactory} of {} programs accepted", all.len()),
    };
    let rows = programs.iter().copied().map(Row::new).collect();
    render(problem, subject, rows, programs.into_iter().map(listing).collect(), visualizer)
}

pub fn replay(
    problem: &str,
    case_view: CaseView<'_>,
    visualizer: Option<&dyn Visualizer>,
) -> Result<String> {
    let listing = Listing { cases: vec![Entry::new(case_view)], ..Listing::default() };
    render(problem, "replay".to_owned(), Vec::new(), vec![listing], visualizer)
}

fn render(
    problem: &str,
    subject: String,
    rows: Vec<Row>,
    mut programs: Vec<Listing<'_>>,
    visualizer: Option<&dyn Visualizer>,
) -> Result<String> {
    let assets = visualizer.map_or(PageAssets::NONE, Visualizer::page_assets);
    let listed_bytes = to_json(&programs)?.len();
    let lists = programs.iter_mut().map(|program| &mut program.cases[..]);
    let blobs = blob_table::fill(lists, visualizer, listed_bytes)?.join(",");
    let (programs, noun) = (to_json(&programs)?, assets.query_noun);
    let name_length = |row: &Row| table::width(&row.name) + table::width(&row.expectation);
    let page = Page {
        problem: one_line(problem.as_bytes()),
        subject,
        name_length: rows.iter().map(name_length).max().unwrap_or(0),
        has_scores: rows.iter().any(|row| row.figures[0].value.is_some()),
        rows,
        query_title: format!("{}{}s", noun[..1].to_uppercase(), &noun[1..]),
        assets,
        data: format!(r#"{{"programs":{programs},"blobs":[{blobs}],"queryNoun":"{noun}"}}"#),
    };
    Ok(page.render()?)
}

fn listing(program: &ProgramResults) -> Listing<'_> {
    let mut cases: Vec<_> = program.cases.iter().map(CaseView::of).map(Entry::new).collect();
    if let Some(counterexample) = &program.counterexample
        && let Some(first) = program.cases.iter().position(CaseResult::has_failed)
    {
        let input = |result: &CaseResult| result.case.input.bytes().map(Vec::from).ok();
        if counterexample.shrunk_from.is_none()
            || input(&program.cases[first]) == input(&counterexample.result)
        {
            cases[first].add_notes(counterexample);
        } else {
            let shrunk = Entry::shrunk(&cases[first], counterexample);
            cases.insert(0, shrunk);
        }
    }
    let compile_error = program.compile_error.as_ref().map(|output| printable(output.as_bytes()));
    let not_run = program.not_run.as_ref().map(|reason| printable(reason.as_bytes()));
    let groups = program.groups.iter().map(|group| Group {
        name: one_line(group.name.as_bytes()),
        verdict: if group.is_skipped { "skipped" } else { group.verdict.code() },
        score: scores::out_of(group.score, group.full_score),
    });
    Listing { name: &program.name, compile_error, not_run, groups: groups.collect(), cases }
}
