use super::*;
use crate::builtin::Instance;
use crate::builtin::bluff::Board;
use crate::builtin::bluff::mutants as bluff;
use crate::builtin::froggie::Level;
use crate::builtin::froggie::mutants as froggie;
use crate::builtin::mutants::Mutant;
use crate::builtin::shrinker::InstanceShrinker;
use crate::generators::{Extent, Generated, Request, generate};
use crate::model::Size;
use crate::problem::Shrinker;

/// Runs a mutant, and holds the shrinker to its promises.
struct MutantOracle<M> {
    mutant: M,
    kind: &'static str,
    best: Vec<u64>,
    runs: HashSet<Vec<u8>>,
    budget: usize,
    /// How many candidates it takes at a time, as a pool of workers does.
    workers: usize,
}

impl<M: Mutant> Oracle for MutantOracle<M> {
    fn first_failing(
        &mut self,
        mut candidates: impl Iterator<Item = Candidate> + Send,
    ) -> Option<Candidate> {
        loop {
            let batch: Vec<_> = candidates.by_ref().take(self.workers).collect();
            if batch.is_empty() {
                return None;
            }
            for candidate in batch {
                if self.is_spent() {
                    return None;
                }
                let input = candidate.case.input.bytes().unwrap().into_owned();
                let case = M::Case::parse(&input).unwrap();
                assert_eq!(case.dispute(), None);
                assert!(case.complexity() < self.best, "not simpler:\n{case}");
                assert!(self.runs.insert(input), "run twice:\n{case}");
                if self.mutant.failure(&case) == Some(self.kind) {
                    self.best = case.complexity();
                    return Some(candidate);
                }
            }
        }
    }

    fn is_spent(&self) -> bool {
        self.runs.len() >= self.budget
    }
}

/// The shrunk case, and the number of runs that it took.
fn shrunk_with<M: Mutant>(
    mutant: M,
    case: &M::Case,
    budget: usize,
    workers: usize,
) -> (M::Case, usize) {
    let (kind, best) = (mutant.failure(case).unwrap(), case.complexity());
    let mut oracle = MutantOracle { mutant, kind, best, runs: HashSet::new(), budget, workers };
    let original = InstanceShrinker::<M::Case>::new(false).parse(case.to_string().as_bytes());
    let small = shrink(original.unwrap(), &mut oracle, 1).to_case();
    let small = M::Case::parse(&small.input.bytes().unwrap()).unwrap();
    assert_eq!(mutant.failure(&small), Some(kind));
    (small, oracle.runs.len())
}

fn shrunk<M: Mutant>(mutant: M, case: &M::Case) -> M::Case {
    shrunk_with(mutant, case, usize::MAX, 1).0
}

/// Cases of any size on which `mutant` fails.
fn failures<M: Mutant>(mutant: M) -> impl Iterator<Item = M::Case> {
    let extent = Extent::UpTo(M::Case::LARGEST);
    let request = move |index| Request { seed: 3, index, family: None, extent, disputed: false };
    let cases = (0..).map(move |index| generate(&request(index)).unwrap().1);
    cases.filter(move |case| mutant.failure(case).is_some())
}

fn measure(level: &Level) -> (Size, usize) {
    (level.size(), level.walk.moves.len())
}

#[test]
fn each_public_froggie_mistake_ends_at_the_smallest_size_that_shows_it() {
    // Leftward lanes need a second lane, so one lane is searched only as far as can be afforded.
    let levels = || Level::every(Size::new(1, 4)).chain(Level::every(Size::new(2, 3)));
    for &mutant in &froggie::Bug::ALL[..10] {
        let smallest = levels().find(|level| mutant.failure(level).is_some()).unwrap();
        for level in failures(mutant).take(10) {
            let (small, runs) = shrunk_with(mutant, &level, usize::MAX, 1);
            assert_eq!(measure(&small), measure(&smallest), "{mutant:?}\n{level}\n{small}");
            assert!(runs < 3000, "{mutant:?} took {runs} runs");
        }
    }
}

#[test]
fn a_slow_program_gets_most_of_the_gain_in_150_runs() {
    for &mutant in &froggie::Bug::ALL[..10] {
        for level in failures(mutant).take(10) {
            let (small, _) = shrunk_with(mutant, &level, 150, 1);
            let is_small = small.size().rows <= 2 && small.walk.moves.len() <= 6;
            assert!(is_small, "{mutant:?}\n{level}\n{small}");
        }
    }
}

#[test]
fn a_mistake_that_takes_time_to_show_keeps_little_but_the_time() {
    for level in failures(froggie::Bug::SignedByteClock).take(3) {
        let (small, _) = shrunk_with(froggie::Bug::SignedByteClock, &level, 500, 1);
        // 130 moves are the fewest that show it, and 7 lanes the fewest that allow them.
        assert!(small.size().rows == 7 && small.walk.moves.len() <= 140, "{small}");
    }
}

#[test]
fn a_wrong_heading_or_turn_ends_at_two_squares() {
    use bluff::Bug::{AlwaysStartsNorth, EastWestSwapped, OnlyWestMisread, WrongTurn};
    for mutant in [WrongTurn, AlwaysStartsNorth, EastWestSwapped, OnlyWestMisread] {
        for board in failures(mutant).take(3) {
            assert_eq!(shrunk(mutant, &board).size().area(), 2, "{mutant:?}");
        }
    }
}

#[test]
fn a_short_array_ends_at_one_line_of_81_squares() {
    for board in failures(bluff::Bug::Array80).take(6) {
        let small = shrunk(bluff::Bug::Array80, &board);
        assert!([Size::new(1, 81), Size::new(81, 1)].contains(&small.size()), "{small}");
        assert_eq!(small.grid.obstacles().count(), 0);
    }
}

#[test]
fn a_mistake_that_needs_obstacles_ends_at_the_smallest_board_that_shows_it() {
    use bluff::Bug::{AssumesWallsContinue, NeverStepsBack, PrintsUpsideDown};
    for mutant in [AssumesWallsContinue, NeverStepsBack, PrintsUpsideDown] {
        let smallest =
            Board::every(Board::LARGEST).find(|it| mutant.failure(it).is_some()).unwrap();
        for board in failures(mutant).take(3) {
            let small = shrunk(mutant, &board);
            assert_eq!(small.size().area(), smallest.size().area(), "{mutant:?}\n{small}");
        }
    }
}

#[test]
fn the_result_does_not_depend_on_the_number_of_workers() {
    let mutant = froggie::Bug::ByteDistance;
    let level = failures(mutant).next().unwrap();
    assert_eq!(shrunk_with(mutant, &level, usize::MAX, 8).0, shrunk(mutant, &level));
}

#[test]
fn a_spent_oracle_leaves_the_original() {
    let level = failures(froggie::Bug::NoParkedCars).next().unwrap();
    assert_eq!(shrunk_with(froggie::Bug::NoParkedCars, &level, 0, 1), (level, 0));
}

#[test]
fn a_disputed_case_shrinks_to_a_fair_one() {
    let board = Board::parse(b"2 4 1 1 N\n..XX\n.XXX").unwrap();
    assert!(board.dispute().is_some());
    assert_eq!(shrunk(bluff::Bug::WrongTurn, &board).dispute(), None);
}

#[test]
fn every_edit_is_a_valid_case() {
    fn check<I: Generated>(largest: Size) {
        for index in 0..60 {
            let (extent, disputed) = (Extent::UpTo(largest), index % 4 == 0);
            let request = Request { seed: 1, index, family: None, extent, disputed };
            for edit in generate::<I>(&request).unwrap().1.smaller() {
                assert!(I::parse(edit.to_string().as_bytes()).is_ok(), "{edit}");
            }
        }
    }
    check::<Board>(Size::new(12, 12));
    check::<Level>(Level::LARGEST);
}
