//! Limits with the clock running.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::limits::Listener;
use super::memory::{Account, Claim};
use super::{Cancel, Error, Limits, Progress, Result, Work};

/// A thread can touch only a few megabytes in this time.
const MEMORY_POLL: Duration = Duration::from_millis(3);

/// One call's view of the process's memory.
struct Gauge {
    memory: Arc<Account>,
    started: Instant,
    /// The poll, counted from the start, in which it last looked.
    last_poll: AtomicU64,
    is_used_up: AtomicBool,
    /// Whether anything was stopped or left out for lack of memory.
    ran_short: AtomicBool,
    held: AtomicUsize,
}

impl Gauge {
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

/// [`Limits`] with the clock running: it tells long work when to stop. Once stopped
/// it stays stopped.
#[derive(Clone)]
pub struct Watch {
    deadline: Option<Instant>,
    gauge: Arc<Gauge>,
    pub(crate) threads: usize,
    cancels: Vec<Cancel>,
    /// The work that is left of each budget, the innermost last.
    budgets: Vec<Arc<AtomicI64>>,
    listener: Option<Listener>,
}

impl Limits {
    /// Starts the clock.
    pub fn start(&self) -> Watch {
        let (threads, memory, started) = (self.thread_count(), self.memory.open(), Instant::now());
        let (last_poll, is_used_up, ran_short, held, budgets) = Default::default();
        let gauge = Arc::new(Gauge { memory, started, last_poll, is_used_up, ran_short, held });
        let deadline = self.time.and_then(|time| started.checked_add(time));
        let (cancels, listener) = (self.cancels.clone(), self.listener.clone());
        Watch { deadline, gauge, threads, cancels, budgets, listener }
    }
}

impl Watch {
    /// Whether it is time to stop. It reads the clock, so hot loops ask only now and then.
    pub fn stopped(&self) -> bool {
        let now = Instant::now();
        self.cancels.iter().any(Cancel::is_cancelled)
            || self.budgets.iter().any(|left| left.load(Ordering::Relaxed) <= 0)
            || self.deadline.is_some_and(|deadline| now >= deadline)
            || self.gauge.is_used_up(now)
    }

    /// [`Error::Stopped`] if it is time to stop.
    pub fn check(&self) -> Result<()> {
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
        self.gauge.memory.chosen()
    }

    /// The bytes that the call's sweeps hold together.
    pub(crate) fn held(&self) -> &AtomicUsize {
        &self.gauge.held
    }

    pub(crate) fn note_shortage(&self) {
        self.gauge.ran_short.store(true, Ordering::Relaxed);
    }

    /// Whether anything was stopped or left out for lack of memory.
    pub(crate) fn ran_short(&self) -> bool {
        self.gauge.ran_short.load(Ordering::Relaxed)
    }

    /// The time until the limit, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// A watch that stops after `fraction` of the time that is left.
    pub(crate) fn share(&self, fraction: f64) -> Self {
        let shortened = self.time_left().map(|left| Instant::now() + left.mul_f64(fraction));
        Self { deadline: shortened.min(self.deadline), ..self.clone() }
    }

    /// A watch that stops after `time` at the latest.
    pub(crate) fn within(&self, time: Duration) -> Self {
        let end = Instant::now() + time;
        Self { deadline: Some(self.deadline.map_or(end, |own| own.min(end))), ..self.clone() }
    }

    /// A watch that also stops at the first news that `is_enough`.
    pub(crate) fn until(
        &self,
        is_enough: impl Fn(Progress) -> bool + Send + Sync + 'static,
    ) -> Self {
        let (enough, outer) = (Cancel::new(), self.clone());
        let watch = self.or_cancel(&enough);
        let listen = move |news| {
            if is_enough(news) {
                enough.cancel();
            }
            outer.report(news);
        };
        Self { listener: Some(Arc::new(listen)), ..watch }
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
        Self { deadline, cancels: Vec::new(), budgets: Vec::new(), ..self.clone() }
    }

    /// A watch that also stops once `work` is spent, which repeats from run to run.
    pub(crate) fn with_budget(&self, work: Work) -> Self {
        let mut watch = self.clone();
        watch.budgets.push(Arc::new(AtomicI64::new(signed(work))));
        watch
    }

    /// Runs `task` with a budget of `work`, and says what it has spent.
    pub(crate) fn metered<T>(&self, work: Work, task: impl FnOnce(&Self) -> T) -> (T, Work) {
        let watch = self.with_budget(work);
        let (result, left) = (task(&watch), &watch.budgets[self.budgets.len()]);
        (result, Work(signed(work).abs_diff(left.load(Ordering::Relaxed))))
    }

    /// Charges the innermost budget. Whoever set that answers to the next for all of it.
    pub(crate) fn spend(&self, work: Work) {
        if let Some(left) = self.budgets.last() {
            let _ = left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
                Some(left.saturating_sub(signed(work)))
            });
        }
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
        self.listener.iter().for_each(|listener| listener(progress));
    }
}

fn signed(work: Work) -> i64 {
    work.0.try_into().unwrap_or(i64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn asking_whether_to_stop_spends_no_work() {
        let watch = Limits::default().start().with_budget(Work(2));
        assert!((0..1000).all(|_| !watch.stopped()));
        watch.spend(Work(1));
        assert!(!watch.stopped());
        watch.spend(Work(5));
        assert!(watch.stopped() && watch.with_budget(Work(9)).stopped());
    }
}
