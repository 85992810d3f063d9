//! Workers on all cores, with results that do not depend on how many there are.

use std::collections::BTreeMap;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};

use super::cancel::CancelToken;
use super::worker::Worker;
use crate::model::{Interrupted, JudgeFailure};
use crate::sys;

pub struct Pool {
    workers: Vec<Worker>,
    /// Runs that are still going at this time are abandoned, as if interrupted.
    pub deadline: Option<Instant>,
}

impl Pool {
    pub fn new(jobs: usize) -> Self {
        sys::raise_resource_limits();
        Self { workers: (0..jobs.max(1)).map(|_| Worker::new()).collect(), deadline: None }
    }

    /// Works through `items` in parallel until `work` finds something or fails. Gives what a
    /// single thread would: the result for the earliest such item, and its index.
    pub fn find<T, R: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker, T) -> Result<Option<R>> + Sync,
    ) -> Result<Option<(usize, R)>> {
        let max_threads = items.size_hint().1.unwrap_or(usize::MAX);
        let queue = Mutex::new(items.fuse().enumerate());
        let cancel = CancelToken::new(self.deadline);
        let serve = |worker: &mut Worker| {
            worker.core.iter().for_each(|core| core.occupy());
            worker.cancel = cancel.clone();
            while !cancel.has_search_ended() {
                let (index, item) = queue.lock().ok()?.next()?;
                worker.cancel.index = index;
                let result =
                    worker.cancel.check().map_err(Into::into).and_then(|()| work(worker, item));
                if let Some(result) = result.transpose() {
                    worker.cancel.end_search();
                    return Some((index, result));
                }
            }
            None
        };
        let results = thread::scope(|scope| {
            let start = |worker| thread::Builder::new().spawn_scoped(scope, || serve(worker));
            let mut starts = self.workers.iter_mut().take(max_threads).map(start).peekable();
            // With fewer threads than asked for, the work is only slower.
            if let Some(Err(error)) = starts.next_if(Result::is_err) {
                return Err(sys::name_resource_limit(error))
                    .context(JudgeFailure::new("cannot start a thread"));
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
            results.into_iter().min_by_key(|(index, result)| (is_interruption(result), *index));
        earliest.map(|(index, result)| Ok((index, result?))).transpose()
    }

    /// The results of `work` on all `items`, in order.
    pub fn map<T, R: Send>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker, T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let (sender, receiver) = mpsc::channel();
        self.find(items.enumerate(), |worker, (index, item)| {
            let _ = sender.send((index, work(worker, item)?));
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

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    /// Returns only once a result for an earlier item has cancelled this one.
    fn until_cancelled<R>(worker: &Worker) -> Result<R> {
        loop {
            worker.cancel.check()?;
            thread::yield_now();
        }
    }

    #[test]
    fn the_earliest_result_wins_even_if_a_later_one_comes_first() {
        let found = Pool::new(4).find(0..100, |worker, item| match item {
            3 => {
                while !worker.cancel.has_search_ended() {
                    thread::yield_now();
                }
                worker.cancel.check()?;
                Ok(Some("slow"))
            }
            5 => bail!("a later error"),
            6.. => Ok(Some("quick")),
            _ => Ok(None),
        });
        assert_eq!(found.unwrap(), Some((3, "slow")));
    }

    #[test]
    fn a_result_cancels_later_items_and_ends_an_endless_search() {
        let has_started = std::sync::Barrier::new(2);
        let found = Pool::new(2).find(0.., |worker, item| {
            has_started.wait();
            if item == 0 { Ok(Some(())) } else { until_cancelled(worker) }
        });
        assert_eq!(found.unwrap(), Some((0, ())));
    }

    #[test]
    fn an_earlier_error_wins_over_a_result() {
        let work = |_: &mut Worker, item| if item == 0 { bail!("first") } else { Ok(Some(item)) };
        assert_eq!(Pool::new(3).find(0..9, work).unwrap_err().to_string(), "first");
    }

    #[test]
    fn a_result_survives_the_interruption_of_an_earlier_item() {
        let has_started = std::sync::Barrier::new(2);
        let found = Pool::new(2).find(0..2, |_, item| {
            has_started.wait();
            if item == 0 { Err(Interrupted.into()) } else { Ok(Some(())) }
        });
        assert_eq!(found.unwrap(), Some((1, ())));
    }

    #[test]
    fn map_keeps_the_order_with_any_number_of_workers() {
        for jobs in [0, 1, 7] {
            let squares = Pool::new(jobs).map(0..200, |_, item| Ok(item * item)).unwrap();
            assert!(squares.into_iter().eq((0..200).map(|item| item * item)));
        }
    }

    #[test]
    fn a_deadline_interrupts_work_in_progress() {
        let mut pool = Pool::new(1);
        pool.deadline = Some(Instant::now() + std::time::Duration::from_millis(20));
        let error = pool.run(|worker| until_cancelled::<()>(worker)).unwrap_err();
        assert!(error.is::<Interrupted>());
    }
}
