//! Predicts a count and its time. It proves nothing.
//!
//! Each sample walks down at random as in Knuth's estimate, but only to a subtree of some
//! milliseconds. That is counted and timed, and stands for all those that it was chosen from.

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use num_traits::ToPrimitive;
use web_time::Instant;

use super::census::{Census, Fraction};
use super::classes::Classes;
use super::exact::dlx::{Tree, each_below};
use crate::support::{Error, Random, Result, Work, parallel};

const WORK_PER_SUBTREE: f64 = 2e4;
/// A subtree that takes more than this is walked down further.
const MOST_WORK: Work = Work(500_000);
const LEAST_SAMPLES: usize = 30;
const MOST_SAMPLES: usize = 200_000;

/// A mean and its standard error.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    pub(crate) value: f64,
    pub(crate) error: f64,
}

impl Mean {
    fn of(samples: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let count = samples.len() as f64;
        let value: f64 = samples.clone().map(|sample| sample / count).sum();
        let spread = samples.fold(0.0, |spread: f64, sample| spread.hypot(sample - value));
        Self { value, error: spread / (count * (count - 1.0)).sqrt() }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self { value: self.value + other.value, error: self.error.hypot(other.error) }
    }

    pub(crate) fn times(self, other: Self) -> Self {
        let error = (self.error * other.value).hypot(other.error * self.value);
        Self { value: self.value * other.value, error }
    }
}

#[derive(Default)]
pub(crate) struct Sampled {
    pub(crate) solutions: Mean,
    /// Of the search on one thread.
    pub(crate) seconds: Mean,
    pub(crate) samples: u64,
}

/// Samples on all threads for about `time`.
pub(crate) fn sample(census: Census, time: Duration) -> Result<Sampled> {
    let classes = Classes::new(census)?;
    if classes.len() == 0 {
        return Ok(Sampled::default());
    }
    let (threads, wanted_peers) = (census.watch.threads, classes.work()? / WORK_PER_SUBTREE);
    let end = Instant::now() + time;
    let each = parallel::on_threads(threads, |thread| {
        let (mut random, mut wanted_peers) = (Random::new(thread as u64), wanted_peers);
        let mut samples = Vec::new();
        while samples.len() * threads < LEAST_SAMPLES
            || samples.len() * threads < MOST_SAMPLES && Instant::now() < end
        {
            match walk(&classes, &mut random, &mut wanted_peers) {
                Err(Error::Stopped) => break,
                other => samples.push(other?),
            }
        }
        Ok(samples)
    });
    let samples = each.into_iter().collect::<Result<Vec<_>>>()?.concat();
    if samples.len() < LEAST_SAMPLES {
        return Err(Error::Stopped);
    }
    Ok(Sampled {
        solutions: Mean::of(samples.iter().map(|sample| sample.0)),
        seconds: Mean::of(samples.iter().map(|sample| sample.1)),
        samples: samples.len() as u64,
    })
}

/// One sample of the solutions and the seconds. Where it stops does not bias it.
fn walk(classes: &Classes, random: &mut Random, wanted_peers: &mut f64) -> Result<(f64, f64)> {
    let class = random.below(classes.len());
    let Census { cover, weights, target, watch, .. } = classes.census(class);
    let (mut tree, mut path) = (Tree::new(cover, weights, target), Vec::new());
    let mut peers = classes.len() as f64;
    loop {
        while let Some((item, among)) = tree.fork().filter(|_| peers < *wanted_peers) {
            watch.check()?;
            let step = (item, random.below(among as usize) as u32);
            tree.step(step);
            path.push(step);
            peers *= f64::from(among);
        }
        watch.check()?;
        if peers.is_infinite() {
            return Err(Error::TooLarge(
                "the search has over 1e308 nodes, too many to sample".into(),
            ));
        } else if !tree.is_alive() {
            return Ok((0.0, 0.0));
        }
        let (started, mut sum) = (Instant::now(), Fraction::default());
        let watch = &watch.with_budget(MOST_WORK);
        match classes.tally(class, &mut sum, &AtomicU64::new(0), |census, visit| {
            each_below(Census { watch, ..census }, &path, visit)
        }) {
            Ok(()) => {
                let solutions = sum.to_f64().unwrap_or(f64::INFINITY);
                return Ok((peers * solutions, peers * started.elapsed().as_secs_f64()));
            }
            Err(Error::Stopped) => *wanted_peers = 16.0 * wanted_peers.max(peers),
            Err(error) => return Err(error),
        }
    }
}
