//! Judging programs on the cases of a problem.

mod answers;
mod case_runner;
mod cases;
mod context;
pub mod diagnose;
mod expectation;
pub mod filter;
mod grading;
mod margin;
pub mod person;
mod recording;
mod results;
mod scoring;
pub mod suite;
mod time_limit;
pub mod validate;
pub mod verify;

pub use crate::model::{Listener, Progress};
pub use cases::{Selection, case_files};
pub use context::{JudgeContext, Needs};
pub use recording::Recording;
pub use results::{CaseResult, Counterexample, GroupResult, Inference, Margin, ProgramResults};
