//! Every line of an exchange, with where it leaves the game.

use std::fmt::Write;

use super::console::{QUIET, styled, verdict};
use super::exhibit::Exhibit;
use super::failure::indented;
use crate::model::text::{clipped, one_line, printable};
use crate::model::{Speaker, Transcript};
use crate::rules::scene::{Scene, Stage};
use crate::search::Judged;

const LINE_CHARACTERS: usize = 1000;
const OUTPUT_LINES: usize = 1000;

pub fn of_case(program: &str, judged: &Judged, stage: Option<&dyn Stage>) -> String {
    let (exhibit, outcome) = (Exhibit::of(judged), &judged.outcome);
    let case = one_line(judged.case.name.as_bytes());
    let mut text = format!("{} {program} on {case}\n\n", verdict(outcome.verdict));
    let scene = exhibit.scene(stage);
    if let Some(transcript) = exhibit.transcript {
        text += &exchange(transcript, scene.as_ref());
    } else {
        for (scene, step) in
            scene.iter().flat_map(|own| (0..=own.last_step()).map(move |at| (own, at)))
        {
            let _ = writeln!(text, "{step:>7}  {:<2} {}", scene.action(step), scene.caption(step));
        }
        if !outcome.output.is_empty() {
            let output = indented(&printable(&outcome.output), OUTPUT_LINES);
            let _ = write!(text, "{}\n{output}", styled(QUIET, "output"));
        }
    }
    text.extend(exhibit.gap().map(|gap| format!("{gap}\n")));
    text + "\n"
}

/// A row for each line of the program's, with the judge's answer beside it.
pub fn exchange(transcript: &Transcript, scene: Option<&Scene>) -> String {
    let shown = |line: &[u8]| clipped(&one_line(line), LINE_CHARACTERS);
    let mut text = styled(QUIET, "   step  program  judge") + "\n";
    let mut lines = transcript.lines().peekable();
    let mut step = 0;
    while let Some((speaker, line)) = lines.next() {
        let is_judges = |&(speaker, _): &(Speaker, &[u8])| speaker == Speaker::Judge;
        let (said, heard, is_step) = if speaker == Speaker::Judge {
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
        let row = format!("{number:>7}  {said:<7}  {heard:<5}  {}", caption.unwrap_or_default());
        text += row.trim_end();
        text.push('\n');
    }
    text
}
