//! Reading a recorded game.

use super::{Board, Command, Game, Grid, Walker};
use crate::builtin::Instance;
use crate::model::{Speaker, Transcript};

/// The program's lines as the interactor takes them: without blank ones, or trailing blanks.
pub fn program_lines(transcript: &Transcript) -> impl Iterator<Item = &[u8]> {
    let lines = transcript.lines().filter(|&(speaker, _)| speaker == Speaker::Program);
    lines.map(|(_, line)| line.trim_ascii_end()).filter(|line| !line.is_empty())
}

/// The statement's sample has six header lines, because it repeats the fourth.
pub fn without_sample_typo(transcript: Transcript) -> Transcript {
    let header = transcript.lines().take_while(|&(speaker, _)| speaker == Speaker::Judge);
    let header: Vec<_> = header.map(|(_, line)| line.trim_ascii()).collect();
    if header.len() != 6 || header[3] != header[4] {
        return transcript;
    }
    let mut corrected = Transcript::default();
    for (_, (speaker, line)) in transcript.lines().enumerate().filter(|&(index, _)| index != 4) {
        corrected.record_line(speaker, line);
    }
    corrected
}

/// The board of a game that probed every square.
pub fn infer_board(transcript: &Transcript) -> Option<Board> {
    let lines_of = |wanted| {
        let lines = transcript.lines().filter(move |&(speaker, _)| speaker == wanted);
        lines.map(|(_, line)| line.trim_ascii()).filter(|line| !line.is_empty())
    };
    let mut replies = lines_of(Speaker::Judge).map(String::from_utf8_lossy);
    let numbers: Vec<usize> = replies.by_ref().take(4).map_while(|it| it.parse().ok()).collect();
    let [rows @ 1..=100, columns @ 1..=100, row, column] = numbers[..] else { return None };
    let heading = replies.next()?;
    let open_rows = (".".repeat(columns) + "\n").repeat(rows);
    let open = format!("{rows} {columns} {row} {column} {heading}\n{open_rows}");
    let open = Board::parse(open.as_bytes()).ok()?;

    let (mut grid, start) = (Grid::from_fn(open.size(), |_| false), open.start);
    let mut game = Game::new(open);
    for command in lines_of(Speaker::Program).map_while(Command::parse) {
        let Walker { square, heading } = game.walker();
        if command != Command::Forward || replies.next()? == "1" {
            game.play(command);
        } else if let Some(ahead) = grid.ahead(square, heading) {
            grid.set_obstacle(ahead, true);
        }
    }
    let is_known = grid.squares().all(|square| game.has_probed(square) != grid.is_obstacle(square));
    is_known.then_some(Board { grid, start })
}
