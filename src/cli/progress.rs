//! A live line on standard error while a long run goes on. Nothing is shown in a pipe.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use polycover::{Limits, Progress};

const QUIET_START: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

pub struct Line {
    /// The running jobs with their start and their news. The first is shown.
    jobs: BTreeMap<usize, (Instant, String)>,
    /// There is one only while the line is on the screen.
    bar: Option<ProgressBar>,
}

static LINE: Mutex<Line> = Mutex::new(Line { jobs: BTreeMap::new(), bar: None });

fn line() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Wipes the line, and keeps it away for as long as the guard lives.
pub fn clear() -> MutexGuard<'static, Line> {
    let mut line = line();
    if let Some(bar) = line.bar.take() {
        bar.finish_and_clear();
    }
    line
}

/// Something that is shown for as long as it lives.
pub struct Job(Option<usize>);

impl Job {
    pub fn start(rank: usize, news: impl FnOnce() -> String) -> Self {
        static TICKER: Once = Once::new();
        if !io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|t| t == "dumb") {
            return Self(None);
        }
        TICKER.call_once(|| drop(std::thread::Builder::new().spawn(tick)));
        line().jobs.insert(rank, (Instant::now(), news()));
        Self(Some(rank))
    }

    /// A job for case `number`, and limits that keep it informed.
    pub fn for_case(number: usize, limits: &Limits) -> (Self, Limits) {
        if let Some(limits) = super::trace::for_case(number, limits) {
            return (Self(None), limits);
        }
        let job = Self::start(number, || format!("case {number}"));
        // The percentage and the solutions come apart, and are shown together.
        let counted = Mutex::new((String::new(), 0));
        let listen = move |progress| {
            let mut counted = counted.lock().unwrap_or_else(PoisonError::into_inner);
            match progress {
                Progress::Bounds { best, bound } if bound > 0 => {
                    return tell(number, format!("case {number}: best {best}, bound {bound}"));
                }
                Progress::Solutions(count) => counted.1 = count,
                Progress::Parts { done, all } => {
                    counted.0 = format!("{}%, ", 100 * done / all.max(1))
                }
                _ => return,
            }
            tell(number, format!("case {number}: {}{} solutions", counted.0, counted.1));
        };
        let limits =
            if job.0.is_some() { limits.clone().on_progress(listen) } else { limits.clone() };
        (job, limits)
    }

    pub fn update(&self, news: impl FnOnce() -> String) {
        if let Some(rank) = self.0 {
            tell(rank, news());
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some(rank) = self.0 {
            clear().jobs.remove(&rank);
        }
    }
}

fn tell(rank: usize, news: String) {
    if let Some(job) = line().jobs.get_mut(&rank) {
        job.1 = news;
    }
}

fn tick() {
    loop {
        std::thread::sleep(REFRESH);
        let mut line = line();
        if let Some((started, news)) = line.jobs.values().next()
            && started.elapsed() > QUIET_START
        {
            let text = format!("{news}, {:.1} s", started.elapsed().as_secs_f64());
            let style = ProgressStyle::with_template("{wide_msg}").expect("the template is sound");
            let bar = line.bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style));
            bar.set_message(text);
        }
    }
}
