use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};

use proptest::prelude::*;

use super::*;
use crate::builtin::bluff::{Bluff, Board, Grid, Heading, Square, Walker};
use crate::builtin::tests::cases;
use crate::builtin::{Instance, Protocol, Rules};
use crate::generators::{Extent, Generated};
use crate::model::{Dialogue, Size, Steps};

type Player = fn(&mut dyn BufRead, &mut dyn Write, &str) -> Option<()>;
const PLAYERS: [Player; 2] = [nearest::play, depth_first::play];

/// Both ends of a solver's pipes.
struct Judge {
    dialogue: RefCell<Dialogue>,
    replies: RefCell<VecDeque<u8>>,
}

impl Read for &Judge {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.replies.borrow_mut().read(buffer)
    }
}

impl Write for &Judge {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        self.replies.borrow_mut().extend(self.dialogue.borrow_mut().receive(lines));
        Ok(lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Plays a game, which must be accepted.
fn steps(player: Player, rules: Bluff, before_map: &str, board: &Board) -> Steps {
    let Protocol::Interactive(interactor) = rules.protocol(board, None) else { unreachable!() };
    let dialogue = Dialogue::new(interactor);
    let replies = RefCell::new(dialogue.replies().to_vec().into());
    let judge = Judge { replies, dialogue: dialogue.into() };
    player(&mut BufReader::new(&judge), &mut &judge, before_map).unwrap();
    let dialogue = judge.dialogue.into_inner();
    assert_eq!(dialogue.ruling(), Ok(()), "{board}");
    dialogue.interactor().steps()
}

/// Steps as a multiple of the bound, on each board.
fn ratios(player: Player, boards: &[Board]) -> Vec<f64> {
    let steps = boards.iter().map(|board| steps(player, Bluff::PEG, "", board));
    steps.map(|Steps { taken, bound }| taken as f64 / bound as f64).collect()
}

fn mean(ratios: &[f64]) -> f64 {
    ratios.iter().sum::<f64>() / ratios.len() as f64
}

fn worst(ratios: &[f64]) -> f64 {
    ratios.iter().copied().fold(0.0, f64::max)
}

/// Boards whose squares are obstacles with a chance of 30%, before they are made fair.
fn thirty_percent(size: Size) -> Vec<Board> {
    let board = |seed: u128| {
        let mut random = rand_pcg::Pcg64Mcg::new(2 * seed + 1);
        let mut below = |bound: usize| rand::Rng::next_u32(&mut random) as usize % bound;
        let mut grid = Grid::from_fn(size, |_| below(100) < 30);
        let square = Square::new(below(size.rows), below(size.columns));
        grid.make_fair(square, below);
        Board { grid, start: Walker { square, heading: Heading::North } }
    };
    (0..20).map(board).collect()
}

#[test]
fn the_bluff_solvers_map_every_small_board_and_the_suite() {
    let suite = Board::suite().into_iter().map(|(_, board)| board);
    let disputed = cases(None, Extent::UpTo(Size::new(9, 9)), 100, true);
    for board in Board::every(Size::new(3, 3)).chain(suite).chain(disputed) {
        for player in PLAYERS {
            let Steps { taken, bound } = steps(player, Bluff::PEG, "", &board);
            assert!(taken >= bound || board.dispute().is_some());
        }
    }
}

#[test]
fn the_bluff_solvers_can_announce_the_map() {
    let board = Board::parse(b"1 3 1 1 N ..X").unwrap();
    assert_eq!(PLAYERS.map(|player| steps(player, Bluff::DMOJ, "A\n", &board).taken), [2, 3]);
}

#[test]
fn the_default_solver_stays_near_the_bound() {
    for size in [Size::new(20, 20), Size::new(37, 64), Board::LARGEST] {
        let open = ratios(nearest::play, &cases(Some("open"), Extent::Exactly(size), 20, false));
        assert!(worst(&open) <= 1.05, "{size}: {open:?}");
        let scattered = ratios(nearest::play, &thirty_percent(size));
        assert!(mean(&scattered) <= 1.35, "{size}: {scattered:?}");
    }
}

#[test]
#[ignore = "prints a table of docs/fuzzing.md"]
fn table_of_steps() {
    let family = |name| cases(Some(name), Extent::Exactly(Board::LARGEST), 20, false);
    for (name, boards) in [
        ("open", family("open")),
        ("30% obstacles", thirty_percent(Board::LARGEST)),
        ("rooms", family("rooms")),
        ("caves", family("caves")),
        ("maze", family("maze")),
    ] {
        let [nearest, depth_first] = PLAYERS.map(|player| ratios(player, &boards));
        let summary = |ratios: &[f64]| format!("{:.2} | {:.2}", mean(ratios), worst(ratios));
        println!("| {name} | {} | {} |", summary(&nearest), summary(&depth_first));
    }
}

#[test]
fn a_bluff_solver_gives_up_when_its_output_is_closed() {
    for player in PLAYERS {
        let mut full: &mut [u8] = &mut [];
        assert_eq!(player(&mut &b"2\n2\n1\n1\nN\n1\n1\n1\n"[..], &mut full, ""), None);
    }
}

proptest! {
    #![proptest_config(crate::builtin::tests::seeded())]

    #[test]
    fn no_input_panics_a_bluff_solver(input in "([0-4]\n){3,4}[NESWx]\n([012]\n){0,40}|\\PC*") {
        for player in PLAYERS {
            player(&mut input.as_bytes(), &mut io::sink(), "");
        }
    }
}
