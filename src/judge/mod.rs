//! Judging programs on the cases of a problem.

mod cases;
mod context;
pub mod diagnose;
mod listener;
pub mod person;
mod recording;
mod results;
pub mod suite;
mod time_limit;
pub mod validate;
pub mod verify;

pub use cases::{Selection, case_files};
pub use context::{JudgeContext, Needs};
pub use listener::{Listener, Progress};
pub use recording::Recording;
pub use results::{CaseResult, Counterexample, ProgramResults};
