//! What went wrong in a game: the two maps side by side, and the last commands.

use std::collections::VecDeque;
use std::ops::Range;

use super::map::Map;
use super::transcript::program_lines;
use super::{Bluff, Board, Command, Game, Square, Walker};
use crate::builtin::Instance;
use crate::model::text::{counted, grouped, quoted};
use crate::model::{Speaker, Transcript};
use crate::problem::visualizer::window;

const SHOWN_ROWS: usize = 9;
const SHOWN_COLUMNS: usize = 11;
const SHOWN_COMMANDS: usize = 6;

pub fn explain(rules: Bluff, board: &Board, transcript: &Transcript) -> String {
    if transcript.is_cut() {
        return last_lines(transcript);
    }
    let explanation = Explanation::new(rules, board, transcript);
    let mut parts = Vec::new();
    if explanation.map.height() > 0 {
        parts.push(explanation.diagnosis());
        parts.push(explanation.maps());
    }
    parts.push(explanation.last_commands());
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// The middle of a cut transcript is lost, and with it the walker's position.
fn last_lines(transcript: &Transcript) -> String {
    let mut text = "The game is too long to replay. It ends:\n".to_owned();
    for (speaker, line) in transcript.last_lines(SHOWN_COMMANDS) {
        let name = if speaker == Speaker::Judge { "judge" } else { "program" };
        text += &format!("\n    {name:<8} {}", quoted(line));
    }
    text
}

fn span(noun: &str, range: &Range<usize>) -> String {
    match range.len() {
        1 => format!("{noun} {}", range.end),
        _ => format!("{noun}s {}–{}", range.start + 1, range.end),
    }
}

struct Explanation {
    game: Game,
    map: Map,
    /// Whether a line that is no row came after the rows.
    is_interrupted: bool,
    commands: u64,
    latest: VecDeque<(Command, Option<bool>, Walker)>,
}

impl Explanation {
    fn new(rules: Bluff, board: &Board, transcript: &Transcript) -> Self {
        let mut lines = program_lines(transcript).peekable();
        let (mut game, mut commands, mut latest) = (Game::new(board.clone()), 0, VecDeque::new());
        while let Some(command) = lines.peek().and_then(|line| Command::parse(line)) {
            lines.next();
            commands += 1;
            if latest.len() == SHOWN_COMMANDS {
                latest.pop_front();
            }
            latest.push_back((command, game.play(command), game.walker()));
        }
        let is_announced = lines.next_if(|&line| line == b"A").is_some();
        let mut map = Map::default();
        while is_announced == rules.announces_map
            && map.height() <= Board::LARGEST.rows
            && let Some(row) = lines.next_if(|line| Map::is_row(line))
        {
            map.push(row);
        }
        Self { game, map, is_interrupted: lines.next().is_some(), commands, latest }
    }

    fn has_right_shape(&self) -> bool {
        let size = self.game.board().size();
        self.map.height() <= size.rows && self.map.row_of_other_length(size.columns).is_none()
    }

    fn diagnosis(&self) -> String {
        let grid = &self.game.board().grid;
        let (printed, size) = (self.map.size(), grid.size());
        let mut sentences = Vec::new();
        if let Some(distortion) = self.map.distortion(grid) {
            sentences.push(format!("The map is the board {distortion}."));
        } else if self.map.row_of_other_length(printed.columns).is_some() {
            sentences.push(format!("The map's rows differ in length. The board is {size}."));
        } else if printed != size && !(self.is_interrupted && self.has_right_shape()) {
            sentences.push(format!("The map has the wrong size: {printed} instead of {size}."));
        }
        if self.has_right_shape() {
            sentences.extend(self.probe_summary());
        }
        sentences.join("\n")
    }

    fn probe_summary(&self) -> Option<String> {
        let wrong: Vec<_> = self.map.wrong_squares(&self.game.board().grid).collect();
        let unprobed = wrong.iter().filter(|&&square| !self.game.has_probed(square)).count();
        let all = counted(wrong.len() as u64, "wrong square");
        Some(match (wrong.as_slice(), unprobed) {
            ([], _) => return None,
            ([only], 0) => format!("The program probed {only}, yet printed it wrong."),
            ([only], _) => format!("The program never probed {only}."),
            (_, 0) => format!("The program probed each of the {all}."),
            _ if unprobed == wrong.len() => format!("The program probed none of the {all}."),
            _ => format!("The program never probed {} of the {all}.", grouped(unprobed as u64)),
        })
    }

    fn maps(&self) -> String {
        let grid = &self.game.board().grid;
        let (size, printed) = (grid.size(), self.map.size());
        let wrong = self.map.wrong_squares(grid).next().filter(|_| self.has_right_shape());
        let odd_row = self.map.row_of_other_length(size.columns);
        let focus = wrong
            .or(odd_row.map(|(row, length)| Square::new(row, length.min(size.columns))))
            .unwrap_or(Square::new(printed.rows, 0));
        let height = size.rows.max(printed.rows);
        let width = size.columns.max(printed.columns.min(Board::LARGEST.columns));
        let rows = window(focus.row, SHOWN_ROWS, height);
        let columns = window(focus.column, SHOWN_COLUMNS, width);

        let pane = (3 * columns.len()).max(7);
        let line = |label: &str, left: &str, right: &str| {
            format!("{label:>6} {left:<pane$}    {right}").trim_end().to_owned()
        };
        // Column 100 is shown as 0, which keeps each square three characters wide.
        let ruler: String = columns.clone().map(|at| format!("{:>2} ", (at + 1) % 100)).collect();
        let mut lines = vec![line("", " board", " printed"), line("", &ruler, &ruler)];
        for row in rows.clone() {
            let on_board = |at: Square| at.row < size.rows && at.column < size.columns;
            let left = self.row(row, &columns, |at| on_board(at).then(|| grid.symbol(at)));
            let right = self.row(row, &columns, |at| self.map.symbol(at));
            lines.push(line(&(row + 1).to_string(), &left, &right));
        }
        let mut notes = Vec::new();
        if wrong.is_some() {
            notes.push("[ ] wrong though probed, ( ) wrong and never probed".to_owned());
        }
        if rows.len() < height || columns.len() < width {
            notes.push(format!(
                "{} and {} of {size}",
                span("row", &rows),
                span("column", &columns)
            ));
        }
        if !notes.is_empty() {
            lines.push(String::new());
            lines.extend(notes.iter().map(|note| format!("    {note}")));
        }
        lines.join("\n")
    }

    fn row(
        &self,
        row: usize,
        columns: &Range<usize>,
        symbol: impl Fn(Square) -> Option<u8>,
    ) -> String {
        let (grid, is_comparable) = (&self.game.board().grid, self.has_right_shape());
        let cell = |at: Square| {
            let shown = char::from(symbol(at).unwrap_or(b' '));
            let is_wrong =
                is_comparable && self.map.symbol(at).is_some_and(|it| it != grid.symbol(at));
            match is_wrong {
                true if self.game.has_probed(at) => format!("[{shown}]"),
                true => format!("({shown})"),
                false => format!(" {shown} "),
            }
        };
        columns.clone().map(|column| cell(Square { row, column })).collect()
    }

    fn last_commands(&self) -> String {
        let start = self.game.board().start;
        let all = counted(self.commands, "command");
        let mut text = match self.latest.len() {
            0 => return format!("The program gave no command from {start}."),
            shown if shown as u64 == self.commands => format!("Its {all}, from {start}:\n"),
            shown => format!("The last {shown} of its {all}:\n"),
        };
        for (command, moved, walker) in &self.latest {
            let reply = moved.map_or(String::new(), |moved| format!("→ {}", u8::from(moved)));
            text += &format!("\n    {} {reply:<3}   {walker}", command.letter());
        }
        text
    }
}

#[cfg(test)]
mod tests;
