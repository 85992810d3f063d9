//! Mistakes in solving Froggie.

use super::{Lane, Level, Move};
use crate::builtin::mutants::{self, Mutant, mistakes};

mistakes! {
    /// The first ten were seen in public solutions.
    Bug {
        NoEnteringCars,
        NoParkedCars,
        LandingCellOnly,
        SpeedModuloInterval,
        SweepDoesNotWrap,
        CarsWrapAroundWidth,
        TopLaneIsAcross,
        CarsLostAfterWait,
        WrongSignLeftward,
        CrashWithoutUp,
        VacatedCellIsDeadly,
        SweepOneShort,
        SweepOneLong,
        SweepIsDeadlyWhenSheLeaves,
        DirectionsFromBottom,
        LeftwardOffsetFromLeft,
        CarsWaitForHer,
        DownIsIgnored,
        DownIsUnchecked,
        SidestepIsUnchecked,
        CountsUpsOnly,
        SurvivingIsSafe,
        LastColumnIsUnchecked,
        OnlyOneCarEnters,
        SpeedModuloWidth,
        NoSecondCarWhenIntervalIsWidth,
        /// The sizes and counters from here on are too small.
        NineLanes,
        SixteenColumns,
        OneDigitStart,
        HundredMoves,
        NoRoomForLastMove,
        SignedByteClock,
        ByteDistance,
        HundredCarsPerLane,
        CarsFrom2000CellsAway,
    }
}

impl Mutant for Bug {
    type Case = Level;
    const CORRECT: Self = Self::None;
    const ALL: &'static [Self] = MISTAKES;

    fn failure(self, level: &Level) -> Option<&'static str> {
        if self == Self::CrashWithoutUp && !level.walk.moves.contains(&Move::Up) {
            return Some("crash");
        }
        (self.says_safe(level) != level.is_safe()).then_some("answer")
    }
}

impl Bug {
    fn says_safe(self, level: &Level) -> bool {
        let count = level.road.lanes.len() as i64;
        let (mut row, mut column, mut time) = (count, level.walk.start as i64, 0_i64);
        if self == Self::OneDigitStart && column > 9 {
            column /= 10;
        }
        let max_moves = match self {
            Self::HundredMoves => 100,
            Self::NoRoomForLastMove => 199,
            _ => usize::MAX,
        };
        let mut waited = 0;
        for &direction in level.walk.moves.iter().take(max_moves) {
            let before = (row, column);
            match direction {
                Move::Up => row -= 1,
                Move::Down => row += i64::from(self != Self::DownIsIgnored),
                Move::Left => column -= 1,
                Move::Right => column += 1,
            }
            waited += i64::from(row == count);
            let is_checked = match self {
                Self::DownIsUnchecked => direction != Move::Down,
                Self::SidestepIsUnchecked => !direction.is_sideways(),
                Self::LastColumnIsUnchecked => column + 1 != level.road.width as i64,
                Self::NineLanes => row < 9,
                Self::SixteenColumns => column < 16,
                _ => true,
            };
            let clock = match self {
                Self::CarsWaitForHer => time - waited,
                Self::SignedByteClock => i64::from(time as i8),
                _ => time,
            };
            let is_deadly = |(row, column)| self.is_deadly(level, row, column, clock, waited);
            if (is_checked && is_deadly((row, column)))
                || (self == Self::SweepIsDeadlyWhenSheLeaves && is_deadly(before))
            {
                return false;
            }
            time += 1;
        }
        let ups = level.walk.moves.iter().filter(|&&direction| direction == Move::Up).count();
        match self {
            Self::TopLaneIsAcross => row <= 0,
            Self::CountsUpsOnly => ups as i64 > count,
            Self::SurvivingIsSafe => true,
            _ => row < 0,
        }
    }

    /// Whether a car hits this cell in the step that starts at `time`.
    fn is_deadly(self, level: &Level, row: i64, column: i64, time: i64, waited: i64) -> bool {
        let lanes = &level.road.lanes;
        let Some(&Lane { offset, interval, speed }) = lanes.get(row as usize) else { return false };
        let [mut offset, interval, mut speed, width] =
            [offset, interval, speed, level.road.width].map(|number| number as i64);
        let is_leftward = match self {
            Self::DirectionsFromBottom => (lanes.len() as i64 - 1 - row) % 2 == 1,
            _ => row % 2 == 1,
        };
        let cell = if is_leftward { width - 1 - column } else { column };
        match self {
            Self::SpeedModuloInterval if speed > 0 && speed % interval == 0 => return false,
            Self::SpeedModuloInterval => speed %= interval,
            Self::SpeedModuloWidth => speed %= width,
            Self::LeftwardOffsetFromLeft if is_leftward => offset = width - 1 - offset,
            _ => {}
        }
        let sign = if self == Self::WrongSignLeftward && is_leftward { -1 } else { 1 };
        let driven = match self {
            Self::ByteDistance => i64::from((speed * time) as u8),
            _ => sign * speed * time,
        };

        let has_car = |at: i64| {
            let origin = at - driven;
            let exists = match self {
                Self::NoEnteringCars => at >= 0,
                Self::OnlyOneCarEnters => at >= -1,
                Self::CarsLostAfterWait => at >= 0 || waited == 0,
                Self::SweepDoesNotWrap => at.div_euclid(interval) == cell.div_euclid(interval),
                Self::NoSecondCarWhenIntervalIsWidth => interval < width || origin >= 0,
                Self::HundredCarsPerLane => origin > -100 * interval,
                Self::CarsFrom2000CellsAway => origin >= -2000,
                _ => true,
            };
            let wraps = self == Self::CarsWrapAroundWidth;
            let origin = if wraps { origin.rem_euclid(width) } else { origin };
            exists && (origin - offset) % interval == 0
        };
        let mut distances = match self {
            _ if speed == 0 => return self != Self::NoParkedCars && has_car(cell),
            Self::LandingCellOnly => speed..=speed,
            Self::VacatedCellIsDeadly => 0..=speed,
            Self::SweepOneShort => 1..=speed - 1,
            Self::SweepOneLong => 1..=speed + 1,
            _ => 1..=speed,
        };
        distances.any(|distance| has_car(cell - sign * distance))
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
    mutants::print_table::<Bug>("uniform");
}
