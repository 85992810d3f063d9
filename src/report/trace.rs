//! Every line of an exchange, with the state of the game after it.

use anyhow::Result;

use super::case_view::CaseView;
use super::console::{QUIET, styled, verdict};
use super::failure::indented;
use super::table::padded;
use crate::judge::CaseResult;
use crate::model::text::{clipped, one_line, printable};
use crate::model::{Speaker, Transcript};
use crate::problem::visualizer::{Scene, Visualizer};

const LINE_CHARACTERS: usize = 1000;
const OUTPUT_LINES: usize = 1000;
/// A trace can be tens of megabytes long, so it is printed in pieces of about this size.
const PIECE_BYTES: usize = 64 << 10;

pub type Print = fn(&str) -> Result<()>;

pub fn of_case(
    program: &str,
    result: &CaseResult,
    visualizer: Option<&dyn Visualizer>,
    print: Print,
) -> Result<()> {
    let (case_view, outcome) = (CaseView::of(result), &result.outcome);
    let case = one_line(result.case.name.as_bytes());
    print(&format!("{} {program} on {case}\n\n", verdict(outcome.verdict)))?;
    match (case_view.transcript, case_view.scene(visualizer)) {
        (Some(transcript), scene) => exchange(transcript, scene.as_deref(), print)?,
        (None, Some(scene)) => print(&moves(&*scene))?,
        (None, None) => {}
    }
    if !outcome.output.is_empty() {
        let output = indented(&printable(&outcome.output), OUTPUT_LINES);
        print(&format!("{}\n{output}", styled(QUIET, "output")))?;
    }
    print(&case_view.omission().map_or("\n".to_owned(), |omission| format!("{omission}\n\n")))
}

/// A row for each line of the program's, with the judge's answer beside it.
pub fn exchange(transcript: &Transcript, scene: Option<&dyn Scene>, print: Print) -> Result<()> {
    let shown = |line: &[u8]| clipped(&one_line(line), LINE_CHARACTERS);
    let mut text = styled(QUIET, "   step  program  judge") + "\n";
    let mut lines = transcript.lines().peekable();
    let mut step = 0;
    while let Some((speaker, line)) = lines.next() {
        let is_judges = |&(speaker, _): &(Speaker, &[u8])| speaker == Speaker::Judge;
        let (sent, received, is_step) = if speaker == Speaker::Judge {
            (String::new(), shown(line), step == 0 && !lines.peek().is_some_and(is_judges))
        } else {
            let is_blank = line.trim_ascii().is_empty();
            step += usize::from(!is_blank);
            let reply = lines.next_if(is_judges).map(|(_, reply)| shown(reply));
            let is_move = scene.is_some_and(|scene| !scene.action(step).is_empty());
            (shown(line), reply.unwrap_or_default(), is_move && !is_blank)
        };
        let caption = scene.filter(|_| is_step).map(|scene| scene.caption(step));
        let number = caption.as_ref().map(|_| step.to_string()).unwrap_or_default();
        let row = format!(
            "{number:>7}  {}  {}  {}",
            padded(&sent, 7),
            padded(&received, 5),
            caption.unwrap_or_default()
        );
        text += row.trim_end();
        text.push('\n');
        if text.len() > PIECE_BYTES {
            print(&std::mem::take(&mut text))?;
        }
    }
    print(&text)
}

fn moves(scene: &dyn Scene) -> String {
    let row = |step| format!("{step:>7}  {:<2} {}\n", scene.action(step), scene.caption(step));
    (0..=scene.last_step()).map(row).collect()
}
