//! `--verbose`: a line on standard error for each turn of a method.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use polycover::{Limits, Progress};

static IS_ON: AtomicBool = AtomicBool::new(false);

pub fn start(limits: Limits) -> Limits {
    IS_ON.store(true, Ordering::Relaxed);
    traced(String::new(), limits)
}

/// Limits whose lines name the case, if there is a trace.
pub fn for_case(number: usize, limits: &Limits) -> Option<Limits> {
    IS_ON.load(Ordering::Relaxed).then(|| traced(format!("case {number}: "), limits.clone()))
}

fn traced(prefix: String, limits: Limits) -> Limits {
    let range = Mutex::new((0, 0));
    limits.on_progress(move |progress| {
        let mut range = range.lock().unwrap_or_else(PoisonError::into_inner);
        match progress {
            Progress::Bounds { best, bound } => *range = (best, bound),
            Progress::Turn { method, work, time, found, bounded, is_last } => {
                let gains = [
                    found.then(|| match range.0 {
                        0 => "  a solution".into(),
                        best => format!("  best {best}"),
                    }),
                    bounded.then(|| format!("  bound {}", range.1)),
                    is_last.then(|| "  done".into()),
                ];
                let gains = String::from_iter(gains.into_iter().flatten());
                let time = time.as_secs_f64();
                super::output::note(format!(
                    "{prefix}{method:11} work {work:>10} {time:8.3} s{gains}"
                ));
            }
            _ => {}
        }
    })
}
