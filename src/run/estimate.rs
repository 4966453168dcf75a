//! Predicts a count and its time, unless the count itself is as quick.

use std::time::{Duration, Instant};

use super::Selection;
use super::count::{Count, check_countable, conclude, has_one_value};
use super::query::Query;
use super::terms::Terms;
use crate::engine::{Census, Driver, Mean, Sampled, Settings, approximate, sample};
use crate::puzzle::Problem;
use crate::support::{Error, Limits, Result};

/// What the first cover that is too long gets for its count, and then for its samples.
const TIME_TO_COUNT: Duration = Duration::from_secs(1);
const TIME_TO_SAMPLE: Duration = Duration::from_secs(2);

/// The result of [`estimate`].
#[derive(Clone, Debug)]
pub enum Estimate {
    /// The count was quicker than sampling. Or else it is incomplete, since the run was stopped
    /// before there were enough samples.
    Counted(Count),
    /// A guess from random samples.
    Sampled(Forecast),
}

/// Means of random samples with their standard errors. They prove nothing: samples that miss a rare
/// large subtree make both a mean and its error too small.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// The number of solutions. It is 0 if no sample met one.
    pub solutions: f64,
    /// The standard error of that.
    pub solutions_error: f64,
    /// The seconds that the search would take on the same threads. A sweep may take far less.
    pub seconds: f64,
    /// The standard error of that.
    pub seconds_error: f64,
    /// How many samples there were.
    pub samples: u64,
    /// The value of each counted packing, which is proved. Tilings have none.
    pub value: Option<u64>,
    /// How long it took.
    pub time: Duration,
}

/// Predicts what [`count`](crate::count) would find and how long it would take, in a few seconds.
/// The optimum of a packing is proved first, however long that takes.
pub fn estimate(
    problem: &Problem,
    selection: impl Into<Selection>,
    settings: &Settings,
    limits: &Limits,
) -> Result<Estimate> {
    let (started, watch) = (Instant::now(), &limits.start());
    let query = selection.into().query(problem, settings, watch)?;
    check_countable(query)?;
    if query.selection.symmetry.is_some() {
        return Err(Error::Unsupported("symmetric solutions are counted, not estimated".into()));
    }
    if settings.method().is_none() {
        return Err(Error::Unsupported("the reference cannot estimate; auto and dlx can".into()));
    }
    let terms = match Terms::new(query) {
        Ok(Ok(terms)) => terms,
        Ok(Err(reason)) => {
            let none = Count { reason, ..Count::unknown(settings) };
            return conclude(query, none, Ok(0_u8.into()), started).map(Estimate::Counted);
        }
        Err(Error::Stopped) => return Ok(stopped(query, started)),
        Err(error) => return Err(error),
    };
    // Each cover's count where that was quick, and the forecast for it.
    let (mut exact, mut sampled, mut searching) = (Vec::new(), 0, Mean::default());
    let (mut samples, mut sampling) = (0, Duration::ZERO);
    let mut measure = |census: Census| {
        // Later covers get less, so that many long ones do not add up.
        let part = |time: Duration| {
            (time / (sampled + 1_u32).pow(2)).min(watch.time_left().map_or(time, |left| left / 3))
        };
        let (begun, brief) = (Instant::now(), limits.within(part(TIME_TO_COUNT), watch).start());
        match terms.method.count(Census { watch: &brief, ..census }) {
            Ok(counted) if counted.is_complete => {
                let value = approximate(&counted.solutions);
                exact.push(counted);
                return Ok(Mean { value, error: 0.0 });
            }
            Ok(_) | Err(Error::Stopped | Error::TooLarge(_)) => {}
            Err(error) => return Err(error),
        }
        let quiet = &watch.map_progress(|_| None);
        let Sampled { solutions, seconds, samples: own } =
            sample(Census { watch: quiet, ..census }, part(TIME_TO_SAMPLE))?;
        (sampled, searching) = ((sampled + 1).min(1000), searching.plus(seconds));
        (samples, sampling) = (samples + own, sampling + begun.elapsed());
        Ok(solutions)
    };
    let mut fixed = Mean { value: 1.0, error: 0.0 };
    let mut measure_all = || {
        for census in terms.regions() {
            fixed = fixed.times(measure(census)?);
        }
        terms.each_symmetric(|census| measure(census).map(|own| fixed = fixed.plus(own)))
    };
    if !super::finished(measure_all())? {
        return Ok(stopped(query, started));
    }
    if sampled == 0 {
        let mut exact = exact.into_iter();
        let replay = &mut |_: &dyn Driver, _: Census| exact.next().ok_or(Error::Stopped);
        let mut count = Count::unknown(settings);
        let ended = terms.count_into(&mut count, replay);
        return conclude(query, count, ended, started).map(Estimate::Counted);
    } else if !(fixed.value + fixed.error + searching.value + searching.error).is_finite() {
        return Err(Error::TooLarge("the estimate is over 1e308".into()));
    }
    let (group, threads) = (terms.group_size() as f64, watch.threads as f64);
    Ok(Estimate::Sampled(Forecast {
        solutions: fixed.value / group,
        solutions_error: fixed.error / group,
        seconds: searching.value / threads + (started.elapsed() - sampling).as_secs_f64(),
        seconds_error: searching.error / threads,
        samples,
        value: Some(terms.value()).filter(|_| has_one_value(query)),
        time: started.elapsed(),
    }))
}

fn stopped(query: Query, started: Instant) -> Estimate {
    let (lacked_memory, time) = (query.watch.ran_short(), started.elapsed());
    Estimate::Counted(Count { lacked_memory, time, ..Count::unknown(query.settings) })
}
