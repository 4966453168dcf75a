//! The one scheduler: methods take turns by the work that each has done, and not by the clock.
//!
//! So with one thread a run repeats exactly. With more, each takes the job that is furthest behind.
//! Turns grow with the run, so that switching costs little and a trace stays short.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard};

use web_time::Instant;

use super::{Ledger, Method};
use crate::support::{Error, Progress, Result, Watch, Work, lock, parallel};

/// Small covers are done within this much work, and get the same answer with any number of threads.
const SOLO_WORK: Work = Work(100_000);
const SHORTEST_TURN: Work = Work(10_000);
/// A turn is about this fraction of the run so far.
const TURNS_PER_RUN: u64 = 64;
/// Forecasts can be wrong, so no method starves.
pub(crate) const LEAST_PROMISE: f64 = 0.1;
/// A job's share is multiplied by this while its last gain lies in the later half of its work.
const REWARD: f64 = 3.0;
/// A job with a smaller share is not worth taking a thread from a wide one.
const MINOR_SHARE: f64 = 0.45;

/// A method at work on one cover. It keeps its place between steps.
pub(crate) trait Job: Send {
    /// Goes on for about the turn's work, and returns what it did; `None` once nothing is left to
    /// do. After less it is called again, and more is taken from its later turns.
    fn step(&mut self, turn: &Turn) -> Result<Option<Work>>;

    /// What its progress so far says that its share should be multiplied by. At 0 it waits until
    /// another job has had a turn.
    fn promise(&self) -> f64 {
        1.0
    }

    /// Whether it spreads over the free threads by itself. Only one such job runs at a time.
    fn is_wide(&self) -> bool {
        false
    }
}

/// The promise of a search that has the fraction `left` of its tree before it, after `work`. It is 1
/// if the search will end within `soon`, beside a small multiple of that work.
pub(crate) fn promise_of(work: Work, left: f64, soon: f64) -> f64 {
    let (spent, left) = (work.0 as f64 + 1.0, left.clamp(0.0, 1.0));
    ((soon + 32.0 * spent) * (1.0 - left) / (spent * left)).max(LEAST_PROMISE)
}

/// The promise of a method that proves nothing, after `work` in vain. It halves in a second.
pub(crate) fn waning(work: Work) -> f64 {
    (1.0 / (1.0 + work.0 as f64 / 5e6)).max(LEAST_PROMISE)
}

type Start<'a> = Box<dyn FnOnce() -> Option<Box<dyn Job + 'a>> + Send + 'a>;

/// A method's place in a run. Its job is made in its first turn, which an easy cover never needs.
pub(crate) struct Entry<'a> {
    method: Method,
    share: f64,
    /// It waits until the others have done this much work, or have nothing left to do.
    joins: Work,
    start: Option<Start<'a>>,
    job: Option<Box<dyn Job + 'a>>,
    /// Its work so far, divided by its share.
    progress: f64,
    /// Its work in all, and up to its last gain.
    work: [Work; 2],
    is_waiting: bool,
}

impl<'a> Entry<'a> {
    /// `start` gives `None` if the method does not suit the cover.
    pub(crate) fn new<J: Job + 'a>(
        method: Method,
        share: f64,
        start: impl FnOnce() -> Option<J> + Send + 'a,
    ) -> Self {
        let start: Start = Box::new(|| Some(Box::new(start()?)));
        let (job, progress, work, is_waiting) = Default::default();
        Self { method, share, joins: Work(0), start: Some(start), job, progress, work, is_waiting }
    }

    pub(crate) fn after(self, joins: Work) -> Self {
        Self { joins, ..self }
    }

    pub(crate) fn method(&self) -> Method {
        self.method
    }

    fn is_wide(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.is_wide())
    }

    fn can_run_beside_wide(&self) -> bool {
        let promise = self.job.as_ref().map_or(1.0, |job| job.promise());
        !self.is_wide() && self.share * promise >= MINOR_SHARE
    }
}

/// What a job is given for a step.
pub(crate) struct Turn<'a> {
    pub(crate) work: Work,
    pub(crate) threads: usize,
    host: &'a dyn Fn(Work) -> Result<()>,
}

impl Turn<'_> {
    /// For a job whose place is on the stack, as varisat's is: pays for `work`, and runs the others
    /// from here whenever they are due. A run can have one such job. After an error it must return.
    pub(crate) fn pay(&self, work: Work) -> Result<()> {
        (self.host)(work)
    }
}

#[derive(Default)]
struct Queue<'a> {
    /// Those that are not having a turn.
    entries: Vec<Entry<'a>>,
    /// The work of all so far, and the waiting for latecomers that was skipped.
    clock: Work,
    /// The progress of the job that was last taken. Time spent waiting earns no turns.
    now: f64,
    /// Turns begin only while the clock is below this.
    end: Work,
    is_wide_running: bool,
    /// A thread that finds no job leaves its place to a wide one.
    spare_threads: usize,
    failure: Option<Error>,
}

struct Schedule<'a, 'b> {
    queue: Mutex<Queue<'a>>,
    ledger: Option<&'b Ledger<'b>>,
    watch: &'b Watch,
}

/// A turn so far.
#[derive(Clone, Copy)]
struct Account {
    work: Work,
    started: Instant,
    /// The ledger's value and bound at its start.
    standing: Option<(i64, i64)>,
}

/// Runs `entries` until `watch` stops or all are finished. A job that the memory limit leaves no
/// room for is finished. The trace tells what each turn has gained in `ledger`.
pub(crate) fn run(entries: Vec<Entry>, ledger: Option<&Ledger>, watch: &Watch) -> Result<()> {
    let all_joined = entries.iter().map(|entry| entry.joins).fold(SOLO_WORK, Work::max);
    let end = if watch.threads > 1 { all_joined } else { Work::ENDLESS };
    let queue = Mutex::new(Queue { entries, end, ..Queue::default() });
    let schedule = Schedule { queue, ledger, watch };
    schedule.serve(f64::INFINITY);
    if end < Work::ENDLESS && !watch.stopped() {
        schedule.queue().end = Work::ENDLESS;
        parallel::on_threads(watch.threads, |_| {
            schedule.serve(f64::INFINITY);
            schedule.queue().spare_threads += 1;
        });
    }
    let failure = schedule.queue().failure.take();
    failure.map_or_else(|| watch.check(), Err)
}

impl<'a> Queue<'a> {
    fn is_over(&self) -> bool {
        self.failure.is_some() || self.clock >= self.end
    }

    /// The job that is furthest behind, if it has less progress than `rival`.
    fn take(&mut self, rival: f64) -> Option<Entry<'a>> {
        let is_ready =
            |it: &Entry| !it.is_waiting && (!self.is_wide_running || it.can_run_beside_wide());
        if rival.is_infinite() {
            let joins = self.entries.iter().filter(|it| is_ready(it)).map(|it| it.joins);
            self.clock = self.clock.max(joins.min()?);
        }
        let ready = self.entries.iter().enumerate();
        let ready = ready.filter(|(_, entry)| is_ready(entry) && entry.joins <= self.clock);
        let progress = |it: &Entry| if it.job.is_some() { it.progress } else { self.now };
        let (index, least) =
            ready.map(|(at, it)| (at, progress(it))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        if least >= rival || self.is_over() {
            return None;
        }
        let entry = Entry { progress: least, ..self.entries.remove(index) };
        self.now = least;
        self.is_wide_running |= entry.is_wide();
        Some(entry)
    }

    fn turn(&self) -> Work {
        SHORTEST_TURN.max(Work(self.clock.0 / TURNS_PER_RUN))
    }
}

impl<'a> Schedule<'a, '_> {
    fn queue(&self) -> MutexGuard<'_, Queue<'a>> {
        lock(&self.queue)
    }

    /// Gives turns to whichever jobs have less progress than `rival`.
    fn serve(&self, rival: f64) {
        while !self.watch.stopped() {
            let Some(mut entry) = self.queue().take(rival) else { return };
            if let Some(start) = entry.start.take() {
                entry.job = start();
                self.queue().entries.splice(..0, entry.job.is_some().then_some(entry));
                continue;
            }
            let (is_wide, goes_on) = (entry.is_wide(), self.give_turn(&mut entry));
            let mut queue = self.queue();
            queue.is_wide_running &= !is_wide;
            match goes_on {
                Ok(true) | Err(Error::Stopped) => queue.entries.push(entry),
                Ok(false) | Err(Error::TooLarge(_)) => {}
                Err(error) => queue.failure = Some(error),
            }
        }
    }

    /// Whether the job has more to do.
    fn give_turn(&self, entry: &mut Entry) -> Result<bool> {
        let Entry { method, share, job: Some(job), .. } = entry else { return Ok(false) };
        let (size, progress) = (Cell::new(self.queue().turn()), Cell::new(entry.progress));
        let (account, promise) = (Cell::new(self.open_account()), Cell::new(job.promise()));
        let record = Cell::new(entry.work);
        // A whole turn would be long to pay for, and wasted if another job ends the run.
        let due = || Work((size.get().0 as f64 * promise.get().clamp(0.01, 1.0)) as u64);
        let add = |work: Work| {
            account.set(Account { work: account.get().work + work, ..account.get() });
            account.get().work >= due()
        };
        let settle = |is_last: bool| {
            let Account { work, .. } = account.get();
            let [all, rewarded] = [record.get()[0] + work, record.get()[1]];
            let rewarded =
                if self.report(*method, account.get(), is_last) { all } else { rewarded };
            record.set([all, rewarded]);
            let share = *share * promise.get() * if rewarded.times(2) > all { REWARD } else { 1.0 };
            self.watch.spend(work);
            let mut queue = self.queue();
            queue.clock += work;
            size.set(queue.turn());
            if promise.get() > 0.0 {
                for other in queue.entries.iter_mut().filter(|other| other.is_waiting) {
                    (other.is_waiting, other.progress) =
                        (false, other.progress.max(progress.get()));
                }
                progress.set(progress.get() + work.0 as f64 / share);
            }
        };
        let host = |work: Work| {
            if add(work) {
                settle(false);
                self.serve(progress.get());
                account.set(self.open_account());
            }
            self.check()
        };
        let goes_on = loop {
            let threads = 1 + self.queue().spare_threads;
            let work = Work(due().0.saturating_sub(account.get().work.0));
            let stepped = job.step(&Turn { work, threads, host: &host });
            promise.set(job.promise());
            match stepped {
                Ok(Some(work)) if !add(work) && promise.get() > 0.0 && self.check().is_ok() => {}
                other => break other.map(|work| work.is_some()),
            }
        };
        settle(matches!(goes_on, Ok(false) | Err(Error::TooLarge(_))));
        (entry.progress, entry.is_waiting) = (progress.get(), promise.get() == 0.0);
        entry.work = record.get();
        goes_on
    }

    fn check(&self) -> Result<()> {
        if self.queue().is_over() { Err(Error::Stopped) } else { self.watch.check() }
    }

    fn open_account(&self) -> Account {
        let standing = self.ledger.map(Ledger::range);
        Account { work: Work(0), started: Instant::now(), standing }
    }

    /// Whether the turn gained anything.
    fn report(&self, method: Method, account: Account, is_last: bool) -> bool {
        let gains = self.ledger.zip(account.standing).map(|(it, before)| it.gains(method, before));
        let (found, bounded) = gains.unwrap_or_default();
        if account.work > Work(0) || found || bounded || is_last {
            let (method, work, time) = (method.name(), account.work.0, account.started.elapsed());
            self.watch.report(Progress::Turn { method, work, time, found, bounded, is_last });
        }
        found || bounded
    }
}
