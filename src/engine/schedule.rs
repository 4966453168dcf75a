//! Lets several methods take turns, by the work that each has done and not by the clock.
//!
//! So with one thread a run repeats exactly. With more, each takes the job that is furthest behind.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::support::{Error, Result, Watch, Work, parallel};

/// Small covers are done within this much work, and get the same answer with any number of threads.
const SOLO_WORK: Work = Work(100_000);

pub(super) trait Job: Send {
    /// Does a piece of work on up to `threads` threads, and returns its size; `None` if there is
    /// nothing left to do.
    fn step(&mut self, threads: usize) -> Result<Option<Work>>;

    /// Whether it has nothing to do until another job gets further.
    fn is_idle(&self) -> bool {
        false
    }
}

struct Slot<'a> {
    job: &'a mut dyn Job,
    share: f64,
    /// Its work so far, divided by its share.
    progress: f64,
    is_waiting: bool,
}

/// Runs `jobs`, each with its share of the work, until `watch` stops or all are finished.
/// A job that the memory limit leaves no room for is finished.
pub(super) fn run(jobs: Vec<(&mut dyn Job, f64)>, watch: &Watch) -> Result<()> {
    run_for(Work::ENDLESS, jobs, watch)
}

/// The same, but it leaves after about `most`, and then keeps to one thread.
pub(super) fn run_for(most: Work, jobs: Vec<(&mut dyn Job, f64)>, watch: &Watch) -> Result<()> {
    let waiting = Mutex::new(Vec::from_iter(jobs.into_iter().map(|(job, share)| Slot {
        job,
        share,
        progress: 0.0,
        is_waiting: false,
    })));
    let queue = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
    // A thread that finds no job leaves its place to whichever job can use more than one.
    let spare_threads = AtomicUsize::new(0);
    let work_until = |enough: Work| {
        let mut work = Work(0);
        while work < enough {
            watch.check()?;
            let mut slots = queue();
            let behind = (0..slots.len())
                .filter(|&index| !slots[index].is_waiting)
                .min_by(|&a, &b| slots[a].progress.total_cmp(&slots[b].progress));
            let Some(mut slot) = behind.map(|index| slots.remove(index)) else { break };
            drop(slots);
            let before = slot.progress;
            let stepped = match slot.job.step(1 + spare_threads.load(Ordering::Relaxed)) {
                Err(Error::TooLarge(_)) => None,
                other => other?,
            };
            if let Some(done) = stepped {
                work += done;
                watch.spend(done);
                slot.progress += done.0 as f64 / slot.share;
                slot.is_waiting = slot.job.is_idle();
                let mut slots = queue();
                if !slot.is_waiting {
                    // Time spent waiting earns no turns.
                    let waiters = slots.iter_mut().filter(|other| other.is_waiting);
                    for other in waiters {
                        (other.is_waiting, other.progress) = (false, other.progress.max(before));
                    }
                }
                slots.push(slot);
            }
        }
        Ok(())
    };
    if most < Work::ENDLESS {
        return work_until(most);
    }
    work_until(SOLO_WORK)?;
    let ends = parallel::on_threads(watch.threads, |_| {
        let ended = work_until(Work::ENDLESS);
        spare_threads.fetch_add(1, Ordering::Relaxed);
        ended
    });
    ends.into_iter().collect()
}
