//! The exit statuses.

use crate::judge::ProgramResults;
use crate::model::{Interrupted, JudgeFailure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    Failure = 1,
    Usage = 2,
    JudgeError = 3,
    /// The two rulings of `interact` under Kattis's convention.
    KattisAccepted = 42,
    KattisWrong = 43,
    Interrupted = 130,
}

impl Status {
    pub fn of_error(error: &anyhow::Error) -> Self {
        if error.is::<Interrupted>() {
            Self::Interrupted
        } else if error.is::<JudgeFailure>() {
            Self::JudgeError
        } else {
            Self::Usage
        }
    }

    pub fn of_programs(programs: &[ProgramResults]) -> Self {
        if programs.iter().any(ProgramResults::has_judge_error) {
            Self::JudgeError
        } else if programs.iter().all(ProgramResults::is_satisfactory) {
            Self::Success
        } else {
            Self::Failure
        }
    }
}
