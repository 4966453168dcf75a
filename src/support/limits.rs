//! How long and large a run may be, how it is cancelled, and how it reports progress.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Result;
use super::memory::{self, Chosen, Memory};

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
    /// So much of a long count is done. It starts again for each region and each symmetry.
    Parts {
        /// The finished parts, with those of earlier runs.
        done: u64,
        /// All parts, or all of this shard.
        all: u64,
    },
    /// A method has had a turn.
    Turn {
        /// Its [name](crate::Method).
        method: &'static str,
        /// In units of about 0.2 microseconds, which repeat from run to run.
        work: u64,
        /// By the clock.
        time: Duration,
        /// Whether it found a better solution.
        found: bool,
        /// Whether it proved a better bound.
        bounded: bool,
        /// Whether it has nothing more to do.
        is_last: bool,
    },
}

pub(super) type Listener = Arc<dyn Fn(Progress) + Send + Sync>;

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
    pub(super) time: Option<Duration>,
    threads: Option<usize>,
    pub(super) memory: Memory,
    pub(super) cancels: Vec<Cancel>,
    pub(super) listener: Option<Listener>,
}

impl Limits {
    /// Stops the call after `time`, counted from its start.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Uses at most this many threads, and at least one.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Lets a call add this many bytes to the process. Work that would not fit is left out or
    /// refused as [`Error::TooLarge`](crate::Error::TooLarge), and a search stops with what it has.
    ///
    /// Calls under clones of these limits share the bytes. While a call under other limits runs
    /// too, growth cannot be told apart, and only the sizes that work announces are held to them.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Memory::new(Chosen::Growth(bytes)), ..self }
    }

    /// In place of [`Self::memory`], for a program that does nothing else: keeps the whole process
    /// within this many bytes.
    pub fn process_memory(self, bytes: u64) -> Self {
        Self { memory: Memory::new(Chosen::Process(bytes)), ..self }
    }

    /// Refuses `what` unless `bytes` more fit within the memory limit, for a caller's own work.
    pub fn check_memory(&self, bytes: u64, what: &str) -> Result<()> {
        self.memory.open().claim(bytes, what).map(drop)
    }

    /// Stops the call when `cancel` is triggered.
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancels: vec![cancel], ..self }
    }

    /// Calls `listener`, from any thread, when there is news.
    pub fn on_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// The number of threads that a call may use. Without the feature `native` it is 1.
    pub fn thread_count(&self) -> usize {
        #[cfg(feature = "native")]
        {
            // Asking reads several files, which takes longer than a small problem does.
            static CORES: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| {
                std::thread::available_parallelism().map_or(1, usize::from)
            });
            self.threads.unwrap_or_else(|| *CORES).min(memory::affordable_threads())
        }
        #[cfg(not(feature = "native"))]
        1
    }

    pub(crate) fn or_cancel(mut self, cancel: &Cancel) -> Self {
        self.cancels.push(cancel.clone());
        self
    }

    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.time
    }

    pub(crate) fn without_time(&self) -> Self {
        Self { time: None, ..self.clone() }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { time, threads, memory: Memory { chosen, .. }, .. } = self;
        write!(out, "Limits {{ time: {time:?}, threads: {threads:?}, memory: {chosen:?}, .. }}")
    }
}
