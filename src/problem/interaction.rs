//! Reading transcript files, and judging them again.

use crate::files::decode;
use crate::model::text::quoted;
use crate::model::{Dialogue, Interactor, Speaker, Transcript};

/// Reads Kattis's form, in which `<` marks what the program reads. If the judge `speaks_first`,
/// the first mark is taken to be the judge's, so the reverse form is read too.
pub fn parse(file: &[u8], speaks_first: bool) -> Result<Transcript, String> {
    let as_text = decode(file).map_err(|error| error.to_string()).and_then(|mut text| {
        // Copied from a web page, a whole exchange can end up on one line.
        if !text.trim().contains('\n') {
            text = text.replace(" < ", "\n< ").replace(" > ", "\n> ");
        }
        parse_lines(text.as_bytes(), speaks_first)
    });
    // A saved transcript holds whatever bytes the program printed, so it need not be text.
    as_text.or_else(|error| parse_lines(file, speaks_first).map_err(|_| error))
}

fn parse_lines(text: &[u8], speaks_first: bool) -> Result<Transcript, String> {
    let mut lines: Vec<(usize, &[u8])> = (1..).zip(text.split(|&byte| byte == b'\n')).collect();
    lines.retain(|(_, line)| !line.trim_ascii().is_empty());
    lines.iter_mut().for_each(|(_, line)| *line = line.trim_ascii_start());
    let first_mark = lines.first().ok_or("it is empty")?.1[0];
    let judges_mark = if speaks_first { first_mark } else { b'<' };
    // A blank that only some lines have after their mark is part of the line.
    let is_spaced = lines.iter().all(|(_, line)| line.get(1).is_none_or(u8::is_ascii_whitespace));

    let mut transcript = Transcript::default();
    for (number, line) in lines {
        let [mark @ (b'<' | b'>'), content @ ..] = line else {
            return Err(format!("line {number}: expected < or >, found {}", quoted(line)));
        };
        let speaker = if *mark == judges_mark { Speaker::Judge } else { Speaker::Program };
        transcript
            .record_line(speaker, if is_spaced { content.trim_ascii_start() } else { content });
    }
    Ok(transcript)
}

/// Gives the program's lines to `interactor` again. Fails if its replies are not the recorded ones.
pub fn replay(interactor: Box<dyn Interactor>, recorded: &Transcript) -> Result<Dialogue, String> {
    let mut dialogue = Dialogue::new(interactor);
    for (_, line) in recorded.lines().filter(|&(speaker, _)| speaker == Speaker::Program) {
        dialogue.receive_line(line);
    }
    let (found, expected) = (judges_lines(recorded), judges_lines(dialogue.transcript()));
    match found.iter().zip(&expected).position(|(found, expected)| found != expected) {
        Some(index) => Err(format!(
            "the judge's line {} is {}, where this case gives {}",
            index + 1,
            quoted(found[index]),
            quoted(expected[index])
        )),
        None => Ok(dialogue),
    }
}

/// Whether a line has been rejected, or the answer is complete.
pub fn is_decided(dialogue: &Dialogue) -> bool {
    dialogue.is_rejected() || dialogue.ruling().is_ok()
}

fn judges_lines(transcript: &Transcript) -> Vec<&[u8]> {
    let lines = transcript.lines().filter(|&(speaker, _)| speaker == Speaker::Judge);
    lines.map(|(_, line)| line.trim_ascii()).filter(|line| !line.is_empty()).collect()
}
