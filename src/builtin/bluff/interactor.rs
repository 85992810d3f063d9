//! The protocol: which lines are allowed when, and what is wrong with the others.

use super::map::Map;
use super::{Bluff, Board, Command, Game};
use crate::model::text::{counted, quoted};
use crate::model::{Interactor, Mistake, Size, Steps};

pub struct BluffInteractor {
    rules: Bluff,
    game: Game,
    max_steps: Option<u64>,
    /// `None` until the walk is over.
    map: Option<Map>,
}

impl BluffInteractor {
    pub fn new(rules: Bluff, board: Board, max_steps: Option<u64>) -> Self {
        Self { rules, game: Game::new(board), max_steps, map: None }
    }

    fn size(&self) -> Size {
        self.game.board().grid.size()
    }

    fn command(&mut self, command: Command, reply: &mut Vec<u8>) -> Result<(), Mistake> {
        let Some(moved) = self.game.play(command) else { return Ok(()) };
        if let Some(max) = self.max_steps.filter(|&max| self.game.steps() > max) {
            let message = format!("took more than the {} of --max-steps", counted(max, "step"));
            return Err(Mistake { kind: "steps", message });
        }
        reply.extend_from_slice(if moved { b"1\n" } else { b"0\n" });
        Ok(())
    }

    fn end_of_walk(&mut self, line: &[u8]) -> Result<(), Mistake> {
        match (line, self.rules.announces_map) {
            (b"A", true) => {
                self.map = Some(Map::default());
                Ok(())
            }
            (b"A", false) => {
                Err(protocol_error(line, "only bluff-dmoj has that line before the map"))
            }
            ([b'.' | b'X', ..], true) => Err(protocol_error(
                line,
                "a line A must come before the map; without it, judge as bluff",
            )),
            ([b'.' | b'X', ..], false) => self.row(line),
            _ => Err(protocol_error(line, why_not_a_command(line))),
        }
    }

    fn row(&mut self, line: &[u8]) -> Result<(), Mistake> {
        let (size, is_row) = (self.size(), Map::is_row(line));
        let map = self.map.get_or_insert_default();
        let is_complete = map.height() >= rows_to_await(map, size);
        if is_complete || !is_row {
            return Err(self.withheld().unwrap_or_else(|| match (is_complete, is_row) {
                (true, true) => {
                    let message = format!("the map has too many rows: the board is {size}");
                    Mistake { kind: "map", message }
                }
                (true, false) => protocol_error(line, "nothing may follow the map"),
                (false, _) => protocol_error(line, why_not_a_row(line)),
            }));
        }
        map.push(line);
        if map.height() < rows_to_await(map, size) {
            return Ok(());
        }
        self.withheld().map_or(Ok(()), Err)
    }
}

impl Interactor for BluffInteractor {
    fn opening(&self) -> Vec<u8> {
        self.game.board().header().into_bytes()
    }

    fn line(&mut self, line: &[u8], reply: &mut Vec<u8>) -> Result<(), Mistake> {
        let line = line.trim_ascii_end();
        if line.is_empty() {
            Ok(())
        } else if self.map.is_some() {
            self.row(line)
        } else if let Some(command) = Command::parse(line) {
            self.command(command, reply)
        } else {
            self.end_of_walk(line)
        }
    }

    fn withheld(&self) -> Option<Mistake> {
        let message = self.map.as_ref()?.first_error(&self.game.board().grid)?;
        Some(Mistake { kind: "map", message })
    }

    fn finished(&self) -> Result<(), Mistake> {
        if let Some(mistake) = self.withheld() {
            return Err(mistake);
        }
        let rows = self.size().rows;
        let message = match self.map.as_ref().map_or(0, Map::height) {
            0 => "ended without printing the map".to_owned(),
            printed if printed < rows => format!("ended after {printed} of the map's {rows} rows"),
            _ => return Ok(()),
        };
        Err(Mistake { kind: "incomplete", message })
    }

    fn is_over(&self) -> bool {
        self.map.is_some()
    }

    fn steps(&self) -> Steps {
        Steps { taken: self.game.steps(), bound: self.size().area() as u64 - 1 }
    }

    fn silence_hint(&self) -> Option<&'static str> {
        Some("the header has five lines, not the six of the statement's sample")
    }
}

/// A map that looks transposed is read to its end, so that it can be recognised.
fn rows_to_await(map: &Map, size: Size) -> usize {
    if map.size().columns == size.rows { size.rows.max(size.columns) } else { size.rows }
}

fn protocol_error(line: &[u8], cause: &str) -> Mistake {
    Mistake { kind: "protocol", message: format!("printed {}: {cause}", quoted(line)) }
}

fn why_not_a_command(line: &[u8]) -> &'static str {
    let only = |allowed: &[u8]| line.iter().all(|byte| allowed.contains(byte));
    match line {
        [b'f' | b'l' | b'r'] => "commands are capital letters",
        [b' ' | b'\t', ..] => "a line may not start with a blank",
        _ if only(b"FLR \t\r") => "each command needs a line of its own",
        _ if only(b".xX") => why_not_a_row(line),
        _ => "expected F, L, R or the map; debug output belongs on stderr",
    }
}

fn why_not_a_row(line: &[u8]) -> &'static str {
    let only = |allowed: &[u8]| line.iter().all(|byte| allowed.contains(byte));
    if Command::parse(line).is_some() {
        "no command may follow the start of the map"
    } else if only(b".xX") {
        "an obstacle is a capital X"
    } else if only(b".X \t") {
        "a row of the map has no blanks before or between its squares"
    } else {
        "a row of the map has only . and X"
    }
}
