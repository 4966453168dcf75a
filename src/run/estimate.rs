//! Predicts a count and its time, unless the count itself is as quick.

use std::time::Duration;

use num_traits::ToPrimitive;
use web_time::Instant;

use super::count::{self, Count, conclude, is_one_by_one};
use super::query::Query;
use super::terms::Terms;
use crate::engine::{Census, Counted, Mean, Sampled, sample};
use crate::support::{Error, Result};

/// What the first cover that is too long gets for its count, and then for its samples.
const TIME_TO_COUNT: Duration = Duration::from_secs(1);
const TIME_TO_SAMPLE: Duration = Duration::from_secs(2);

/// The result of [`Question::estimate`](crate::Question::estimate).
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

pub(super) fn answer(query: Query) -> Result<Estimate> {
    query.check_countable()?;
    let refusal = |why: &str| Err(Error::Unsupported(why.into()));
    if query.is_for_reference() {
        return refusal("the reference cannot estimate; auto and dlx can");
    } else if query.limit.is_some() {
        return refusal("an estimate is of the whole count, and takes no limit");
    } else if is_one_by_one(query) {
        let watch = &query.watch.within(TIME_TO_COUNT + TIME_TO_SAMPLE);
        let count = count::answer(Query { watch, ..query })?;
        return match count.is_complete || query.watch.stopped() {
            true => Ok(Estimate::Counted(count)),
            false => refusal(
                "classes of symmetric solutions cannot be sampled; without `distinct = UpToSymmetry`, \
                 the estimate is of the solutions that their count has to go through",
            ),
        };
    }
    let (started, mut count) = (Instant::now(), Count::unknown(query));
    let mut survey = Survey::default();
    let measured = Terms::new(query).and_then(|terms| Ok((survey.sum(query, &terms)?, terms)));
    let ended = match measured {
        Ok((sum, terms)) if survey.sampled > 0 => {
            let value = terms.value().filter(|_| query.has_one_value());
            return survey.forecast(sum, value, query.watch.threads as f64, started.elapsed());
        }
        Ok((_, terms)) => {
            let mut exact = survey.exact.into_iter();
            terms.count_into(&mut count, &mut |_| exact.next().ok_or(Error::Stopped))
        }
        Err(error) => Err(error),
    };
    conclude(query, count, ended, started).map(Estimate::Counted)
}

/// What was learnt of the covers so far.
#[derive(Default)]
struct Survey {
    /// The counts that were quick, in order.
    exact: Vec<Counted>,
    /// How many covers were sampled instead, how often, and how long that took.
    sampled: u32,
    samples: u64,
    sampling: Duration,
    /// The seconds that their searches would take on one thread.
    searching: Mean,
}

impl Survey {
    /// Goes through the covers as [`Terms::count_into`] does.
    fn sum(&mut self, query: Query, terms: &Terms) -> Result<Mean> {
        let mut sum = Mean::default();
        'terms: for term in &terms.all {
            let mut fixed = Mean { value: 1.0, error: 0.0 };
            for census in term.regions() {
                fixed = fixed.times(self.measure(query, census)?);
                if self.exact.last().is_some_and(|it| it.solutions.bits() == 0)
                    && fixed.value == 0.0
                {
                    continue 'terms;
                }
            }
            term.each_symmetric(|census| {
                self.measure(query, census).map(|own| fixed = fixed.plus(own))
            })?;
            let weight = term.factor as f64 / term.group_size() as f64;
            sum = sum.plus(fixed.times(Mean { value: weight, error: 0.0 }));
        }
        Ok(sum)
    }

    fn measure(&mut self, query: Query, census: Census) -> Result<Mean> {
        let (watch, begun) = (census.watch, Instant::now());
        watch.check()?;
        // Later covers get less, so that many long ones do not add up.
        let part = |time: Duration| {
            let own = time / (self.sampled.min(1000) + 1).pow(2);
            watch.time_left().map_or(own, |left| own.min(left / 3))
        };
        match query.driver().count(Census { watch: &watch.within(part(TIME_TO_COUNT)), ..census }) {
            Ok(counted) if counted.is_complete => {
                let value = counted.solutions.to_f64().unwrap_or(f64::INFINITY);
                self.exact.push(counted);
                return Ok(Mean { value, error: 0.0 });
            }
            Ok(_) | Err(Error::Stopped | Error::TooLarge(_)) => {}
            Err(error) => return Err(error),
        }
        let quiet = &watch.map_progress(|_| None);
        let Sampled { solutions, seconds, samples } =
            sample(Census { watch: quiet, ..census }, part(TIME_TO_SAMPLE))?;
        (self.sampled, self.samples) = (self.sampled + 1, self.samples + samples);
        (self.searching, self.sampling) =
            (self.searching.plus(seconds), self.sampling + begun.elapsed());
        Ok(solutions)
    }

    fn forecast(
        &self,
        sum: Mean,
        value: Option<u64>,
        threads: f64,
        time: Duration,
    ) -> Result<Estimate> {
        if !(sum.value + sum.error + self.searching.value + self.searching.error).is_finite() {
            return Err(Error::TooLarge("the estimate is over 1e308".into()));
        }
        Ok(Estimate::Sampled(Forecast {
            solutions: sum.value.max(0.0),
            solutions_error: sum.error,
            seconds: self.searching.value / threads + (time - self.sampling).as_secs_f64(),
            seconds_error: self.searching.error / threads,
            samples: self.samples,
            value,
            time,
        }))
    }
}
