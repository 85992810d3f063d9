//! `callbluff replay`

use std::path::PathBuf;

use anyhow::Result;

use super::status::Status;
use crate::files;
use crate::judge::Recording;
use crate::model::text::{one_line, printable};
use crate::report::case_view::CaseView;
use crate::report::{console, html, text_replay};
use crate::tui::screen::Screen;
use crate::tui::viewer;

/// Step through a saved case, or turn it into a page
#[derive(clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "\
Examples:
  callbluff replay callbluff-failures/bluff/3f2a.in
  callbluff replay bluff game.interaction --html game.html
  callbluff replay froggie level.in | less"
)]
pub struct Args {
    /// bluff, bluff-dmoj, froggie, a package or custom [default: the one that the files fit]
    problem: Option<String>,
    /// A case or a transcript; NAME.in and NAME.interaction find each other
    file: PathBuf,
    /// Write a page in place of showing it here
    #[arg(long, value_name = "FILE", value_parser = super::reports::report_path())]
    html: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    let recording = Recording::open(args.problem.as_deref(), &args.file)?;
    let (case_view, problem) = (CaseView::of_recording(&recording), recording.problem.as_ref());
    let visualizer = problem.and_then(|problem| problem.visualizer.as_deref());
    let name =
        problem.map(|problem| problem.name.as_str()).or(args.problem.as_deref()).unwrap_or("case");
    let notes = case_view.case.notes.iter().map(String::as_str).chain(case_view.omission());
    notes.for_each(console::warn);
    if let Some(path) = &args.html {
        files::replace(path, html::replay(name, case_view, visualizer)?.as_bytes())?;
        return Ok(Status::Success);
    }
    let title = one_line(format!("{name}: {}", case_view.case.name).as_bytes());
    match case_view.scene(visualizer) {
        Some(scene) if Screen::is_available() => {
            viewer::step_through(&format!("{title}  {}", verdict_line(&case_view)), &*scene)?;
        }
        scene => {
            console::print(&format!("{title}\n\n"))?;
            text_replay::print_case(&case_view, scene.as_deref())?;
        }
    }
    for part in [verdict_line(&case_view), printable(case_view.explanation.as_bytes())] {
        if !part.is_empty() {
            console::print(&(part + "\n"))?;
        }
    }
    Ok(Status::Success)
}

/// The lines may be right and the program still have failed, by its time or its memory.
fn verdict_line(case_view: &CaseView<'_>) -> String {
    let Some(outcome) = case_view.outcome else { return String::new() };
    let cause = match outcome.verdict.is_accepted() {
        true => "as far as the transcript shows".to_owned(),
        false => one_line(outcome.message.as_bytes()),
    };
    format!("{} {cause}", console::verdict(outcome.verdict))
}
