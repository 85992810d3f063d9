//! Workers on all cores, with results that do not depend on how many there are.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};

use super::worker::Worker;
use crate::model::{Interrupted, JudgeFailure};
use crate::sys::signals;

pub struct Pool {
    workers: Vec<Worker>,
    /// Runs that are still going at this time are abandoned, as if interrupted.
    pub deadline: Option<Instant>,
}

/// Tells a run when nobody wants its result any more.
#[derive(Default)]
pub struct CancelToken {
    place: usize,
    /// One past the earliest item that has ended the search.
    wanted: Option<Arc<AtomicUsize>>,
    deadline: Option<Instant>,
}

impl CancelToken {
    pub fn check(&self) -> Result<(), Interrupted> {
        let is_overtaken = |wanted: &Arc<AtomicUsize>| self.place >= wanted.load(Ordering::Relaxed);
        if self.wanted.as_ref().is_some_and(is_overtaken)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            return Err(Interrupted);
        }
        signals::check_interrupt()
    }
}

impl Pool {
    pub fn new(jobs: usize) -> Self {
        Self { workers: (0..jobs.max(1)).map(|_| Worker::new()).collect(), deadline: None }
    }

    /// Works through `items` in parallel until `work` finds something or fails. Gives what a
    /// single thread would: the result for the earliest such item, and its place.
    pub fn find<T, R: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker, T) -> Result<Option<R>> + Sync,
    ) -> Result<Option<(usize, R)>> {
        let most_threads = items.size_hint().1.unwrap_or(usize::MAX);
        let queue = Mutex::new(items.fuse().enumerate());
        let wanted = Arc::new(AtomicUsize::new(usize::MAX));
        let deadline = self.deadline;
        let serve = |worker: &mut Worker| {
            worker.core.iter().for_each(|core| core.occupy());
            worker.cancel = CancelToken { place: 0, wanted: Some(Arc::clone(&wanted)), deadline };
            while wanted.load(Ordering::Relaxed) == usize::MAX {
                let (place, item) = queue.lock().ok()?.next()?;
                worker.cancel.place = place;
                let result =
                    worker.cancel.check().map_err(Into::into).and_then(|()| work(worker, item));
                if let Some(result) = result.transpose() {
                    wanted.fetch_min(place + 1, Ordering::Relaxed);
                    return Some((place, result));
                }
            }
            None
        };
        let results = thread::scope(|scope| {
            let start = |worker| thread::Builder::new().spawn_scoped(scope, || serve(worker));
            let mut starts = self.workers.iter_mut().take(most_threads).map(start).peekable();
            // With fewer threads than asked for, the work is only slower.
            if let Some(Err(error)) = starts.next_if(Result::is_err) {
                return Err(error).context(JudgeFailure::new("cannot start a thread"));
            }
            let threads: Vec<_> = starts.flatten().collect();
            let join = |thread: thread::ScopedJoinHandle<'_, _>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            Ok(threads.into_iter().filter_map(join).collect::<Vec<_>>())
        })?;
        // What was found before an interruption is still worth having.
        let is_interruption =
            |result: &Result<R>| result.as_ref().is_err_and(|e| e.is::<Interrupted>());
        let earliest =
            results.into_iter().min_by_key(|(place, result)| (is_interruption(result), *place));
        earliest.map(|(place, result)| Ok((place, result?))).transpose()
    }

    /// The results of `work` on all `items`, in order.
    pub fn map<T, R: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker, T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let (sender, receiver) = mpsc::channel();
        self.find(items.enumerate(), |worker, (place, item)| {
            let _ = sender.send((place, work(worker, item)?));
            Ok(None::<()>)
        })?;
        Ok(receiver.try_iter().collect::<BTreeMap<_, _>>().into_values().collect())
    }

    /// Does one piece of work that needs a worker.
    pub fn run<R: Send>(&mut self, work: impl Fn(&mut Worker) -> Result<R> + Sync) -> Result<R> {
        let found = self.find(std::iter::once(()), |worker, ()| work(worker).map(Some))?;
        found.map(|(_, result)| result).context("no worker took the job")
    }
}
