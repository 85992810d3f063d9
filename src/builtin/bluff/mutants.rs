//! Mistakes in a depth-first solver of Blind Man's Bluff.

use super::{Bluff, Board};
use crate::builtin::mutants::{self, Mutant, mistakes};
use crate::builtin::{Instance, Protocol, Rules};
use crate::model::{Dialogue, Size, Transcript};

mistakes! {
    Bug {
        WrongTurn,
        AlwaysStartsNorth,
        EastWestSwapped,
        OnlyWestMisread,
        StartSwapped,
        SizeSwapped,
        ColumnBoundedByRows,
        StartClampedToRows,
        StartUnmarked,
        PrintsTransposed,
        PrintsUpsideDown,
        NeverStepsBack,
        ForgetsTurnBack,
        NeverLooksBehind,
        SkipsLastRow,
        SkipsFirstColumn,
        StopsBackAtStart,
        StopsAtFirstDeadEnd,
        GuessesEnclosedSquares,
        AssumesWallsContinue,
        /// The sizes and counters from here on are too small.
        OneDigitStart,
        Array80,
        NoRoomForRow100,
        NoRoomForColumn100,
        RowIsA64BitMask,
        KeyIsRowTimes99,
        ByteCountOfObstacles,
        RecursionLimit1000,
        RecursionLimit8192,
        StepLimit10000,
        ShortCountOfCommands,
    }
}

impl Mutant for Bug {
    type Case = Board;
    const CORRECT: Self = Self::None;
    const ALL: &'static [Self] = MISTAKES;

    fn failure(self, board: &Board) -> Option<&'static str> {
        self.play(board).0.err()
    }
}

type Outcome<T = ()> = Result<T, &'static str>;

impl Bug {
    pub fn play(self, board: &Board) -> (Outcome, Transcript) {
        let Protocol::Interactive(interactor) = Bluff::PEG.protocol(board, None) else {
            unreachable!("the game is interactive")
        };
        let Size { mut rows, mut columns } = board.size();
        let (mut row, mut column) = (board.start.square.row, board.start.square.column);
        let mut heading = board.start.heading as usize;
        match self {
            Self::AlwaysStartsNorth => heading = 0,
            Self::EastWestSwapped => heading = (4 - heading) % 4,
            Self::OnlyWestMisread => heading %= 3,
            Self::StartSwapped => (row, column) = (column, row),
            Self::SizeSwapped => (rows, columns) = (columns, rows),
            Self::StartClampedToRows => column = column.min(rows - 1),
            Self::OneDigitStart if row >= 9 => row = (row + 1) / 10 - 1,
            _ => {}
        }
        let mut solver = Solver {
            bug: self,
            dialogue: Dialogue::new(interactor),
            size: Size { rows, columns },
            heading,
            known: vec![None; 100 * 100],
            commands: 0,
            steps: 0,
            obstacles: 0,
        };
        let outcome = solver.explore((row, column)).and_then(|()| solver.print());
        (outcome, solver.dialogue.transcript().clone())
    }
}

type Square = (usize, usize);

struct Solver {
    bug: Bug,
    dialogue: Dialogue,
    size: Size,
    heading: usize,
    /// Whether each square is free.
    known: Vec<Option<bool>>,
    commands: usize,
    steps: usize,
    obstacles: usize,
}

impl Solver {
    fn explore(&mut self, start: Square) -> Outcome {
        self.learn(start, self.bug != Bug::StartUnmarked)?;
        let mut here = start;
        let mut path: Vec<(Square, usize)> = Vec::new();
        loop {
            let behind = (self.heading + 2) % 4;
            let is_blind = self.bug == Bug::NeverLooksBehind && path.is_empty();
            let unknown = (0..4)
                .filter(|&direction| !is_blind || direction != behind)
                .filter_map(|direction| Some((direction, self.beside(here, direction)?)))
                .find(|&(_, square)| self.known[self.key(square)].is_none());
            if let Some((direction, next)) = unknown {
                if self.is_guessed(next, direction) {
                    self.learn(next, false)?;
                    continue;
                }
                let is_free = self.step(direction)?;
                self.learn(next, is_free)?;
                if is_free {
                    path.push((std::mem::replace(&mut here, next), direction));
                }
            } else if let Some((previous, direction)) = path.pop() {
                here = previous;
                match self.bug {
                    Bug::StopsAtFirstDeadEnd => return Ok(()),
                    Bug::StopsBackAtStart if path.is_empty() => return Ok(()),
                    Bug::NeverStepsBack => continue,
                    _ => self.step((direction + 2) % 4)?,
                };
                if self.bug == Bug::ForgetsTurnBack {
                    self.heading = direction;
                }
            } else {
                return Ok(());
            }
            match self.bug {
                Bug::RecursionLimit1000 if path.len() > 1000 => return Err("crash"),
                Bug::RecursionLimit8192 if path.len() > 8192 => return Err("crash"),
                Bug::StepLimit10000 if self.steps > 10_000 => return Ok(()),
                Bug::ShortCountOfCommands if self.commands > 32_767 => return Err("crash"),
                _ => {}
            }
        }
    }

    /// Whether it takes `square` for an obstacle without trying it.
    fn is_guessed(&self, square: Square, direction: usize) -> bool {
        let is_wall = |turn: usize| {
            let next = self.beside(square, (direction + turn) % 4);
            next.is_some_and(|next| self.known[self.key(next)] == Some(false))
        };
        match self.bug {
            Bug::GuessesEnclosedSquares => is_wall(0) && is_wall(1) && is_wall(3),
            Bug::AssumesWallsContinue => is_wall(1) && is_wall(3),
            _ => false,
        }
    }

    fn beside(&self, (row, column): Square, direction: usize) -> Option<Square> {
        let (down, across) = [(-1, 0), (0, 1), (1, 0), (0, -1)][direction];
        let (row, column) = (row.checked_add_signed(down)?, column.checked_add_signed(across)?);
        let is_in_reach = match self.bug {
            Bug::ColumnBoundedByRows => column < self.size.rows,
            Bug::SkipsLastRow => row + 1 < self.size.rows,
            Bug::SkipsFirstColumn => column > 0,
            Bug::Array80 => row < 80 && column < 80,
            _ => true,
        };
        (is_in_reach && row < self.size.rows && column < self.size.columns).then_some((row, column))
    }

    fn key(&self, (row, column): Square) -> usize {
        match self.bug {
            Bug::RowIsA64BitMask => row * 100 + column % 64,
            Bug::KeyIsRowTimes99 => row * 99 + column,
            _ => row * 100 + column,
        }
    }

    fn learn(&mut self, square: Square, is_free: bool) -> Outcome {
        self.obstacles += usize::from(!is_free);
        match self.bug {
            Bug::NoRoomForRow100 if square.0 == 99 => return Err("crash"),
            Bug::NoRoomForColumn100 if square.1 == 99 => return Err("crash"),
            Bug::ByteCountOfObstacles if self.obstacles > 255 => return Err("crash"),
            Bug::Array80 if square.0.max(square.1) >= 80 => return Ok(()),
            _ => {}
        }
        let key = self.key(square);
        self.known[key] = Some(is_free);
        Ok(())
    }

    fn step(&mut self, direction: usize) -> Outcome<bool> {
        while self.heading != direction {
            self.send(if self.bug == Bug::WrongTurn { b"L" } else { b"R" })?;
            self.heading = (self.heading + 1) % 4;
        }
        self.steps += 1;
        Ok(self.send(b"F")? == b"1\n")
    }

    fn print(&mut self) -> Outcome {
        let Size { rows, columns } = self.size;
        let is_transposed = self.bug == Bug::PrintsTransposed;
        let (height, width) = if is_transposed { (columns, rows) } else { (rows, columns) };
        for row in 0..height {
            let symbol = |column| {
                let square = match self.bug {
                    Bug::PrintsTransposed => (column, row),
                    Bug::PrintsUpsideDown => (rows - 1 - row, column),
                    _ => (row, column),
                };
                if self.known[self.key(square)] == Some(true) { b'.' } else { b'X' }
            };
            let line: Vec<_> = (0..width).map(symbol).collect();
            self.send(&line)?;
        }
        self.dialogue.ruling().map_err(|mistake| mistake.kind)
    }

    fn send(&mut self, line: &[u8]) -> Outcome<Vec<u8>> {
        self.commands += 1;
        let reply = self.dialogue.receive_line(line).to_vec();
        if self.dialogue.is_rejected() {
            self.dialogue.ruling().map_err(|mistake| mistake.kind)?;
        }
        Ok(reply)
    }
}

#[test]
fn fuzzing_kills_every_mutant_within_1000_cases_on_20_seeds() {
    mutants::assert_fuzzing_kills_all::<Bug>();
}

#[test]
fn the_suite_kills_every_mutant_and_passes_the_correct_program() {
    mutants::assert_suite_kills_all::<Bug>();
}

#[test]
#[ignore = "prints the table that docs/fuzzing.md summarises"]
fn table_of_cases_to_kill() {
    mutants::print_table::<Bug>("scattered");
}
