//! Errors that have an exit status of their own. Any other error is bad usage.

/// The user, or the pool, asked for the work to stop.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// The judge's side could not do its job. It serves as an error or as an error's context.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct JudgeFailure(pub String);

impl JudgeFailure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}
