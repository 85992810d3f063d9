//! Telling a run that nobody wants its result any more.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::model::Interrupted;
use crate::sys::signals;

#[derive(Clone)]
pub struct CancelToken {
    /// Of the item being worked on.
    pub index: usize,
    /// The index of the earliest item that has ended the search.
    first_found: Arc<AtomicUsize>,
    deadline: Option<Instant>,
}

impl CancelToken {
    pub fn new(deadline: Option<Instant>) -> Self {
        Self { index: 0, first_found: Arc::new(AtomicUsize::new(usize::MAX)), deadline }
    }

    /// Cancels the work on later items, in every clone.
    pub fn end_search(&self) {
        self.first_found.fetch_min(self.index, Ordering::Relaxed);
    }

    pub fn has_search_ended(&self) -> bool {
        self.first_found.load(Ordering::Relaxed) != usize::MAX
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.index > self.first_found.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            return Err(Interrupted);
        }
        signals::check_interrupt()
    }
}
