//! What a search over a spec's cases covered.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::model::Usage;
use crate::spec::Extent;

/// Over the cases that passed.
#[derive(Clone, Default)]
pub struct Summary {
    /// How many had an answer to be compared with. This counts a failure too.
    pub answered_cases: u64,
    pub slowest_cpu: Duration,
    /// The shape of the case that took that long, if a spec made it.
    pub slowest_shape: Option<String>,
    pub peak_memory_kib: u64,
}

/// The summary of a run with a spec.
pub struct SpecSummary {
    pub passed: Summary,
    /// If only some cases could be given to the reference: the answered case of the greatest size,
    /// and that of the greatest magnitude.
    pub furthest_answered: Option<[Extent; 2]>,
    /// What the spec allows.
    pub largest: Extent,
    /// The shape of the case that failed, before it was shrunk.
    pub failed_shape: Option<String>,
}

#[derive(Default)]
pub struct Tally(Mutex<Summary>);

impl Tally {
    pub fn add(&self, shape: Option<&str>, has_answer: bool, usage: Usage) {
        let mut summary = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        summary.answered_cases += u64::from(has_answer);
        summary.peak_memory_kib = summary.peak_memory_kib.max(usage.memory_kib);
        if usage.cpu >= summary.slowest_cpu {
            (summary.slowest_cpu, summary.slowest_shape) = (usage.cpu, shape.map(str::to_owned));
        }
    }

    pub fn finish(self) -> Summary {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
