//! The plain values that every other layer speaks in.

mod dialogue;
mod failure;
mod interactor;
mod limits;
mod outcome;
mod reducer;
mod size;
pub mod text;
mod transcript;
mod verdict;

pub use dialogue::Dialogue;
pub use failure::{Interrupted, JudgeFailure};
pub use interactor::{Interactor, Mistake, Steps};
pub use limits::{Limits, MIB};
pub use outcome::{Outcome, Usage};
pub use reducer::{Candidates, Reducer};
pub use size::Size;
pub use transcript::{Speaker, Transcript};
pub use verdict::Verdict;
