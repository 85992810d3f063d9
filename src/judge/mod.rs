//! Judging programs on the cases of a problem.

mod results;
pub mod suite;

pub use results::{CaseResult, Expectation, ProgramResults};
