//! Counts tilings, or the optimal packings.
//!
//! There is one way: [`Terms`] names the covers to count, and a [`Counter`] counts each. A limit, a
//! state folder, a shard and an estimate change only the latter.

use std::ops::ControlFlow;
use std::time::Duration;

use derive_more::Display;
use num_bigint::BigUint;
use web_time::Instant;

use super::query::Query;
use super::recount::cross_check;
use super::terms::{Counter, Terms};
use super::{CrossCheck, Distinct, list};
use crate::engine::Engine;
use crate::reduce::Reason;
use crate::support::{Error, Result};

/// The result of [`count`](crate::count). It displays as its decimal digits, which are exact at any
/// size.
#[derive(Clone, Debug, Display)]
#[display("{solutions}")]
#[non_exhaustive]
pub struct Count {
    pub(crate) solutions: BigUint,
    /// If not, the number is a lower bound: the run was stopped, reached its limit, or was a shard's.
    pub is_complete: bool,
    /// Whether it ended at the [limit](crate::Question::limit), which is then the number.
    pub reached_limit: bool,
    /// Whether time or memory ran out, or it was cancelled, before it had done what was asked.
    pub was_stopped: bool,
    /// Whether it was stopped, or held back until then, by the memory limit.
    pub lacked_memory: bool,
    /// The value of each counted packing, once it is known. Tilings have none, and nor have
    /// those that only [reach a value](crate::Question::at_least).
    pub value: Option<u64>,
    /// What counted the largest region.
    pub engine: &'static str,
    /// Why there is no solution, where a simple reason exists.
    pub reason: Option<Reason>,
    /// Whether an outside solver or a plug-in said that there is no other solution, or no better.
    pub rests_on_solver: bool,
    /// What the reference made of the number of all solutions. It knows no symmetries.
    pub cross_check: CrossCheck,
    /// How long it took.
    pub time: Duration,
}

impl Count {
    /// What is known before any work.
    pub(super) fn unknown(query: Query) -> Self {
        Self {
            solutions: BigUint::ZERO,
            is_complete: false,
            reached_limit: false,
            was_stopped: false,
            lacked_memory: false,
            value: None,
            engine: query.settings.chosen_engine().name(),
            reason: None,
            rests_on_solver: false,
            cross_check: CrossCheck::Skipped,
            time: Duration::ZERO,
        }
    }

    /// The number, at any size. It is a lower bound unless the count [is complete](Self::is_complete).
    pub fn solutions(&self) -> &BigUint {
        &self.solutions
    }

    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.solutions).ok()
    }

    pub(super) fn reaches(&self, limit: Option<u64>) -> bool {
        limit.is_some_and(|limit| self.solutions >= limit.into())
    }

    /// The same, but with no more solutions than were asked for.
    pub(super) fn up_to(self, limit: Option<u64>) -> Self {
        let Some(limit) = limit.filter(|_| self.reaches(limit)) else { return self };
        Self {
            solutions: limit.into(),
            is_complete: false,
            reached_limit: true,
            was_stopped: false,
            lacked_memory: false,
            rests_on_solver: self.rests_on_solver && self.value.is_some(),
            ..self
        }
    }
}

pub(super) fn answer(query: Query) -> Result<Count> {
    Ok(by(query, &mut |census| query.driver().count(census))?.up_to(query.limit))
}

/// It may have gone past the limit.
pub(super) fn by(query: Query, counter: Counter) -> Result<Count> {
    query.check_countable()?;
    let (started, mut count) = (Instant::now(), Count::unknown(query));
    let ended = match is_one_by_one(query) {
        true => one_by_one(query, &mut count),
        false => Terms::new(query).and_then(|terms| terms.count_into(&mut count, counter)),
    };
    conclude(query, count, ended, started)
}

/// The reference has no covers. And symmetries do not map the solutions that one motion keeps to
/// themselves, so Burnside's lemma does not give their classes.
pub(super) fn is_one_by_one(query: Query) -> bool {
    query.is_for_reference() || query.symmetry.is_some() && query.distinct != Distinct::All
}

fn one_by_one(query: Query, count: &mut Count) -> Result<Option<BigUint>> {
    if query.settings.chosen_engine() == Engine::Auto {
        count.engine = Engine::Dlx.name();
    }
    let listing = list::each(Query { limit: None, ..query }, |answer| {
        count.solutions += 1_u8;
        count.value = Some(answer.value());
        if count.reaches(query.limit) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    (count.is_complete, count.reason) = (listing.is_complete, listing.reason);
    if listing.was_stopped { Err(Error::Stopped) } else { Ok(None) }
}

/// `ended` holds the number of all solutions, whatever their classes, if that is known.
pub(super) fn conclude(
    query: Query,
    mut count: Count,
    ended: Result<Option<BigUint>>,
    started: Instant,
) -> Result<Count> {
    count.value = count.value.filter(|_| query.has_one_value());
    count.time = started.elapsed();
    match ended {
        Ok(Some(all)) => count.cross_check = cross_check(query, &all, count.value),
        Ok(None) => count.was_stopped = !count.is_complete && query.shard.is_none(),
        Err(Error::Stopped) => count.was_stopped = true,
        Err(error) => return Err(error),
    }
    count.lacked_memory = count.was_stopped && query.watch.ran_short();
    let claims_more_than_it_found = count.is_complete || count.value.is_some();
    count.rests_on_solver = claims_more_than_it_found && query.takes_a_word(&count.reason);
    Ok(count)
}
