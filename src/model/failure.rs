//! Errors that have an exit status of their own. Any other error is bad usage.

use std::error::Error;
use std::fmt;

/// The user, or the pool, asked for the work to stop.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl Error for Interrupted {}

/// The judge's side could not do its job. It serves as an error or as an error's context.
#[derive(Clone, Debug)]
pub struct JudgeFailure(pub String);

impl JudgeFailure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl fmt::Display for JudgeFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Error for JudgeFailure {}
