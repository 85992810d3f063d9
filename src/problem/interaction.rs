//! Transcripts from files: reading them as people write them, and holding them to a referee.

use crate::files::decode;
use crate::model::text::quoted;
use crate::model::{Interactor, Mistake, Outcome, Speaker, Transcript};

/// Reads Kattis's form, in which `<` marks what the program reads. If the judge `speaks_first`,
/// the first mark is taken to be the judge's, so the reverse form is read too.
pub fn parse(file: &[u8], speaks_first: bool) -> Result<Transcript, String> {
    let text = plain_lines(file);
    let mut lines: Vec<(usize, &[u8])> = (1..).zip(text.split(|&byte| byte == b'\n')).collect();
    lines.retain(|(_, line)| !line.trim_ascii().is_empty());
    lines.iter_mut().for_each(|(_, line)| *line = line.trim_ascii_start());
    let first_mark = lines.first().ok_or("it is empty")?.1[0];
    let judges_mark = if speaks_first { first_mark } else { b'<' };
    // A blank that only some lines have after their mark is the program's own.
    let is_spaced = lines.iter().all(|(_, line)| line.get(1).is_none_or(u8::is_ascii_whitespace));

    let mut transcript = Transcript::default();
    for (number, line) in lines {
        let [mark @ (b'<' | b'>'), said @ ..] = line else {
            return Err(format!("line {number}: expected < or >, found {}", quoted(line)));
        };
        let speaker = if *mark == judges_mark { Speaker::Judge } else { Speaker::Program };
        transcript.record_line(speaker, if is_spaced { said.trim_ascii_start() } else { said });
    }
    Ok(transcript)
}

/// A file that callbluff saved stays as it is, since a program may have printed any bytes.
fn plain_lines(file: &[u8]) -> Vec<u8> {
    let first_line = file.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_resaved = first_line.iter().any(|byte| matches!(byte, 0 | b'\r' | 0xef | 0xfe | 0xff));
    let text = if is_resaved {
        decode(file).unwrap_or_else(|error| error.lossy).into_bytes()
    } else {
        file.to_vec()
    };
    if text.trim_ascii().contains(&b'\n') {
        return text;
    }
    // Copied from a web page, a whole exchange can end up on one line.
    String::from_utf8_lossy(&text).replace(" < ", "\n< ").replace(" > ", "\n> ").into_bytes()
}

/// A game in which the program's lines come from a file or from a person.
pub struct Replay {
    pub referee: Box<dyn Interactor>,
    pub transcript: Transcript,
    mistake: Option<Mistake>,
}

impl Replay {
    pub fn new(referee: Box<dyn Interactor>) -> Self {
        let mut transcript = Transcript::default();
        transcript.record(Speaker::Judge, &referee.opening());
        Self { referee, transcript, mistake: None }
    }

    /// Plays the program's lines again. Fails if the judge's lines are not this referee's.
    pub fn of(referee: Box<dyn Interactor>, recorded: &Transcript) -> Result<Self, String> {
        let mut replay = Self::new(referee);
        let opening = replay.transcript.lines().count();
        for (_, line) in recorded.lines().filter(|&(speaker, _)| speaker == Speaker::Program) {
            replay.say(line);
        }
        let (mut found, expected) = (judges_lines(recorded), judges_lines(&replay.transcript));
        // A statement's sample may repeat a line of the opening by mistake.
        let before_program = recorded.lines().take_while(|&(speaker, _)| speaker == Speaker::Judge);
        if before_program.count() == opening + 1
            && let Some(slip) = (1..opening.min(found.len())).find(|&at| found[at] != expected[at])
            && found[slip] == found[slip - 1]
        {
            found.remove(slip);
        }
        match found.iter().zip(&expected).position(|(found, expected)| found != expected) {
            Some(at) => Err(format!(
                "the judge's line {} is {}, where this case gives {}",
                at + 1,
                quoted(found[at]),
                quoted(expected[at])
            )),
            None => Ok(replay),
        }
    }

    /// Gives the judge's reply. Nothing is heard after a mistake.
    pub fn say(&mut self, line: &[u8]) -> Vec<u8> {
        let mut reply = Vec::new();
        if self.mistake.is_none() {
            self.transcript.record_line(Speaker::Program, line);
            self.mistake = self.referee.line(line, &mut reply).err();
            self.transcript.record(Speaker::Judge, &reply);
        }
        reply
    }

    /// Whether a mistake has been made, or all has been said.
    pub fn is_decided(&self) -> bool {
        self.mistake.is_some() || self.referee.finished().is_ok()
    }

    pub fn has_erred(&self) -> bool {
        self.mistake.is_some() || self.referee.withheld().is_some()
    }

    /// The ruling if nothing more is said.
    pub fn outcome(&self) -> Outcome {
        let ruling = self.mistake.clone().map_or_else(|| self.referee.finished(), Err);
        let (steps, transcript) = (Some(self.referee.steps()), Some(self.transcript.clone()));
        Outcome { steps, transcript, ..ruling.into() }
    }
}

fn judges_lines(transcript: &Transcript) -> Vec<&[u8]> {
    let lines = transcript.lines().filter(|&(speaker, _)| speaker == Speaker::Judge);
    lines.map(|(_, line)| line.trim_ascii()).filter(|line| !line.is_empty()).collect()
}
