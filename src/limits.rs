//! How long and large a run may be, how it is cancelled, and how it reports progress.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::memory::{self, Claim, Memory};

/// A thread can touch only a few megabytes in this time.
const MEMORY_POLL: Duration = Duration::from_millis(3);

/// A handle that stops every run that was given a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the runs to return what they have. Safe to call from any thread.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// News from a running search. Packings behind these figures are not verified yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// The optimum lies in `best..=bound`.
    Bounds {
        /// The value of the best packing so far.
        best: u64,
        /// The least upper bound so far.
        bound: u64,
    },
    /// This many solutions were found so far.
    Solutions(u64),
}

type Listener = Arc<dyn Fn(Progress) + Send + Sync>;

/// The resources of one call. The default is no time limit, every core, and the memory that the
/// machine and its limits allow.
///
/// ```
/// use std::time::Duration;
///
/// let cancel = polycover::Cancel::new();
/// let limits = polycover::Limits::default()
///     .time(Duration::from_secs(10))
///     .threads(1)
///     .cancel(cancel.clone())
///     .on_progress(|progress| eprintln!("{progress:?}"));
/// assert_eq!(limits.thread_count(), 1);
/// ```
#[derive(Clone, Default)]
pub struct Limits {
    time: Option<Duration>,
    threads: Option<usize>,
    memory: Memory,
    cancels: Vec<Cancel>,
    listener: Option<Listener>,
}

impl Limits {
    /// Stops the call after `time`, counted from its start.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Uses at most this many threads, and at least one.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.max(1));
        self
    }

    /// Keeps the whole process, not just the call, within this many bytes. Work that would not
    /// fit is left out or refused as [`Error::TooLarge`], and a search stops with what it has.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Memory(Some(bytes));
        self
    }

    /// Refuses `what` unless `bytes` more fit within the memory limit, for a caller's own work.
    pub fn check_memory(&self, bytes: u64, what: &str) -> Result<()> {
        self.memory.claim(bytes, what).map(drop)
    }

    /// Stops the call when `cancel` is triggered.
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.cancels = vec![cancel];
        self
    }

    /// Calls `listener`, from any thread, when there is news.
    pub fn on_progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// The number of threads that a call may use.
    pub fn thread_count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.unwrap_or_else(cores).min(memory::affordable_threads())
    }

    pub(crate) fn or_cancel(mut self, cancel: &Cancel) -> Self {
        self.cancels.push(cancel.clone());
        self
    }

    pub(crate) fn without_time(&self) -> Self {
        Self { time: None, ..self.clone() }
    }

    /// Starts the clock.
    pub(crate) fn start(&self) -> Watch {
        let started = Instant::now();
        Watch {
            deadline: self.time.and_then(|time| started.checked_add(time)),
            gauge: Arc::new(Gauge::new(self.memory, started)),
            threads: self.thread_count(),
            allowances: Vec::new(),
            cancels: self.cancels.clone(),
            listener: self.listener.clone(),
        }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Limits")
            .field("time", &self.time)
            .field("threads", &self.threads)
            .field("memory", &self.memory.0)
            .finish_non_exhaustive()
    }
}

/// One call's view of the process's memory.
struct Gauge {
    memory: Memory,
    started: Instant,
    /// The poll, counted from the start, in which it last looked.
    last_poll: AtomicU64,
    is_used_up: AtomicBool,
    /// Whether anything was stopped or left out for lack of memory.
    ran_short: AtomicBool,
}

impl Gauge {
    fn new(memory: Memory, started: Instant) -> Self {
        let (last_poll, is_used_up, ran_short) = Default::default();
        Self { memory, started, last_poll, is_used_up, ran_short }
    }

    fn is_used_up(&self, now: Instant) -> bool {
        let poll = now.duration_since(self.started).div_duration_f32(MEMORY_POLL) as u64;
        let is_due = self.last_poll.load(Ordering::Relaxed) < poll
            && self.last_poll.swap(poll, Ordering::Relaxed) < poll;
        if is_due && self.memory.is_used_up() {
            self.is_used_up.store(true, Ordering::Relaxed);
            self.ran_short.store(true, Ordering::Relaxed);
        }
        self.is_used_up.load(Ordering::Relaxed)
    }
}

/// [`Limits`] with the clock running. Once stopped it stays stopped.
#[derive(Clone)]
pub(crate) struct Watch {
    deadline: Option<Instant>,
    gauge: Arc<Gauge>,
    pub(crate) threads: usize,
    cancels: Vec<Cancel>,
    /// Each stops the watch once it has been asked that many more times.
    allowances: Vec<Arc<AtomicUsize>>,
    listener: Option<Listener>,
}

impl Watch {
    /// Reads the clock, so hot loops ask only now and then.
    pub(crate) fn stopped(&self) -> bool {
        let is_spent = |left: &Arc<AtomicUsize>| {
            left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1))
                .is_err()
        };
        let now = Instant::now();
        self.cancels.iter().any(Cancel::is_cancelled)
            || self.allowances.iter().any(is_spent)
            || self.deadline.is_some_and(|deadline| now >= deadline)
            || self.gauge.is_used_up(now)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.stopped() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// [`Self::check`] for loops with cheap steps: looks once in 4096 of them.
    pub(crate) fn check_at(&self, step: usize) -> Result<()> {
        if step % 4096 == 4095 { self.check() } else { Ok(()) }
    }

    /// Sets memory aside for `what`, which is about to be built.
    pub(crate) fn claim(&self, bytes: usize, what: &str) -> Result<Claim> {
        self.gauge.memory.claim(bytes as u64, what).inspect_err(|_| self.note_shortage())
    }

    /// The memory limit, if the user chose one.
    pub(crate) fn chosen_memory(&self) -> Option<u64> {
        self.gauge.memory.0
    }

    pub(crate) fn note_shortage(&self) {
        self.gauge.ran_short.store(true, Ordering::Relaxed);
    }

    /// Whether anything was stopped or left out for lack of memory.
    pub(crate) fn ran_short(&self) -> bool {
        self.gauge.ran_short.load(Ordering::Relaxed)
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// A watch that stops after `fraction` of the time that is left.
    pub(crate) fn share(&self, fraction: f64) -> Self {
        let shortened = self.time_left().map(|left| Instant::now() + left.mul_f64(fraction));
        Self { deadline: shortened.min(self.deadline), ..self.clone() }
    }

    /// A watch that stops `margin` early, however little time that leaves.
    pub(crate) fn earlier_by(&self, margin: Duration) -> Self {
        let margin = margin.min(self.time_left().unwrap_or_default());
        Self { deadline: self.deadline.map(|deadline| deadline - margin), ..self.clone() }
    }

    /// A watch that stops `margin` early, but no more than a fifth of the time that is left.
    pub(crate) fn leaving(&self, margin: Duration) -> Self {
        self.earlier_by(margin.min(self.time_left().unwrap_or_default() / 5))
    }

    /// A watch that runs for at least `time` more, even if this one has stopped.
    pub(crate) fn with_grace(&self, time: Duration) -> Self {
        let end = Instant::now() + time;
        let deadline =
            if self.stopped() { Some(end) } else { self.deadline.map(|own| own.max(end)) };
        Self { deadline, cancels: Vec::new(), allowances: Vec::new(), ..self.clone() }
    }

    /// A watch that also stops after `checks` looks at it, which repeats from run to run.
    pub(crate) fn with_checks(&self, checks: usize) -> Self {
        let mut watch = self.clone();
        watch.allowances.push(Arc::new(AtomicUsize::new(checks)));
        watch
    }

    /// A watch that also stops when `cancel` is triggered.
    pub(crate) fn or_cancel(&self, cancel: &Cancel) -> Self {
        let mut watch = self.clone();
        watch.cancels.push(cancel.clone());
        watch
    }

    /// A watch that passes progress through `translate`, which may swallow it.
    pub(crate) fn map_progress(
        &self,
        translate: impl Fn(Progress) -> Option<Progress> + Send + Sync + 'static,
    ) -> Self {
        let listener = self.listener.clone().map(|listener| -> Listener {
            Arc::new(move |progress| translate(progress).into_iter().for_each(&*listener))
        });
        Self { listener, ..self.clone() }
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(listener) = &self.listener {
            listener(progress);
        }
    }
}
