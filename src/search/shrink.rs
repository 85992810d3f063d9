//! Making a failing input as simple as it can be.

use crate::model::Candidates;

/// Runs the program under test.
pub trait Oracle {
    /// The earliest of `candidates` that fails as the original did.
    fn first_failing(&mut self, candidates: Candidates<'_>) -> Option<Vec<u8>>;

    /// Whether the time is up, or the user has asked to stop.
    fn is_spent(&self) -> bool;
}
