//! Plain values, without I/O, that every other layer uses.

mod dialogue;
mod difference;
mod failure;
mod interactor;
mod limits;
mod listener;
mod outcome;
mod size;
pub mod text;
mod transcript;
mod verdict;

pub use dialogue::Dialogue;
pub use difference::{Difference, Excerpt};
pub use failure::{Interrupted, JudgeFailure};
pub use interactor::{Interactor, Mistake, Steps};
pub use limits::{Limits, MIB};
pub use listener::{Listener, Progress};
pub use outcome::{Outcome, Usage};
pub use size::Size;
pub use transcript::{Speaker, Transcript};
pub use verdict::Verdict;
