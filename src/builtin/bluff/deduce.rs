//! Working out a board from a game that probed all of it.

use super::{Board, Command, Game, Grid, Walker};
use crate::builtin::Instance;
use crate::model::{Speaker, Transcript};

pub fn board(transcript: &Transcript) -> Option<Board> {
    let lines_of = |wanted| {
        let lines = transcript.lines().filter(move |&(speaker, _)| speaker == wanted);
        lines.map(|(_, line)| line.trim_ascii()).filter(|line| !line.is_empty())
    };
    let mut heard = lines_of(Speaker::Judge).map(String::from_utf8_lossy);
    let numbers: Vec<usize> = heard.by_ref().take(4).map_while(|it| it.parse().ok()).collect();
    let [rows @ 1..=100, columns @ 1..=100, row, column] = numbers[..] else { return None };
    // The statement's sample has one number too many.
    let heading = heard.by_ref().take(2).find(|line| line.parse::<usize>().is_err())?;
    let open_rows = (".".repeat(columns) + "\n").repeat(rows);
    let open = format!("{rows} {columns} {row} {column} {heading}\n{open_rows}");
    let open = Board::parse(open.as_bytes()).ok()?;

    let (mut grid, start) = (Grid::from_fn(open.size(), |_| false), open.start);
    let mut game = Game::new(open);
    for command in lines_of(Speaker::Program).map_while(Command::parse) {
        let Walker { square, heading } = game.walker();
        if command != Command::Forward || heard.next()? == "1" {
            game.play(command);
        } else if let Some(ahead) = grid.ahead(square, heading) {
            grid.set_obstacle(ahead, true);
        }
    }
    let is_known = grid.squares().all(|square| game.has_probed(square) != grid.is_obstacle(square));
    is_known.then_some(Board { grid, start })
}
