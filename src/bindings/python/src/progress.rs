//! Gathers the news of a run on its threads, for the caller to report now and then.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use polycover::{Limits, Progress};
use pyo3::prelude::*;

use crate::keywords::Keywords;

const INTERVAL: Duration = Duration::from_millis(100);

/// The bounds, the solutions and the parts.
type Figures = (Option<(u64, u64)>, Option<u64>, Option<(u64, u64)>);
/// The method, its work and seconds, and whether it found, bounded and ended.
type Turn = (&'static str, u64, f64, [bool; 3]);

pub struct Reporter {
    progress: Option<Py<PyAny>>,
    news: Arc<Mutex<(Figures, Vec<Turn>)>>,
    started: Instant,
    due: Duration,
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Reporter {
    /// One if the keywords ask for news, and limits that keep it informed.
    pub fn listening(keywords: &mut Keywords, limits: Limits) -> PyResult<(Option<Self>, Limits)> {
        let (progress, is_verbose) = (keywords.function("progress")?, keywords.flag("verbose")?);
        if progress.is_none() && !is_verbose {
            return Ok((None, limits));
        }
        let own = Self { progress, news: Arc::default(), started: Instant::now(), due: INTERVAL };
        let news = Arc::clone(&own.news);
        let limits = limits.on_progress(move |progress| {
            let ((bounds, solutions, parts), turns) = &mut *locked(&news);
            match progress {
                Progress::Bounds { best, bound } => *bounds = Some((best, bound)),
                Progress::Solutions(count) => *solutions = Some(count),
                Progress::Parts { done, all } => *parts = Some((done, all)),
                Progress::Turn { method, work, time, found, bounded, is_last } if is_verbose => {
                    turns.push((method, work, time.as_secs_f64(), [found, bounded, is_last]));
                }
                _ => {}
            }
        });
        Ok((Some(own), limits))
    }

    pub fn report(&mut self, py: Python, is_last: bool) -> PyResult<()> {
        let time = self.started.elapsed();
        if time < self.due && !is_last {
            return Ok(());
        }
        self.due = time + INTERVAL;
        let mut gathered = locked(&self.news);
        let news =
            (&self.progress, time.as_secs_f64(), gathered.0, std::mem::take(&mut gathered.1));
        drop(gathered);
        py.import("polycover._progress")?.call_method1("report", news).map(drop)
    }
}
