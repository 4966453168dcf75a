//! Solves a problem, to know what its formulas should ask.

use itertools::chain;
use num_bigint::BigUint;

use super::{Answer, Plan};
use crate::engine::Settings;
use crate::puzzle::{Goal, Problem};
use crate::run::{CrossCheck, Distinct, count, solve};
use crate::support::{Error, Limits, Result};

/// What a formula asks, with its proved answer.
pub(super) struct Question {
    pub(super) answer: Answer,
    /// The value that it asks for, if there is one to maximise.
    pub(super) at_least: Option<u64>,
    /// The problem's optimum, if the formula asks for that.
    pub(super) best: Option<u64>,
    /// The number of projected models of a counting instance.
    pub(super) count: Option<String>,
}

pub(super) fn questions(plan: &Plan, problem: &Problem, limits: &Limits) -> Result<Vec<Question>> {
    let (is_final, cross_check, value, count) = if plan.counting {
        let found = count(problem, Distinct::All, &Settings::default(), limits)?;
        (found.is_complete, found.cross_check, found.value, Some(found.solutions))
    } else {
        let found = solve(problem, &Settings::default(), limits)?;
        (found.status.is_final(), found.cross_check, found.value(), None)
    };
    if cross_check == CrossCheck::Disagreed {
        return Err(Error::Rejected("the reference contradicts the answer".into()));
    } else if !is_final {
        return Err(Error::Stopped);
    }
    let answer = Answer::of(count.as_ref().map_or(value.is_some(), |it| *it != BigUint::ZERO));
    let (has_value, count) = (problem.goal() != Goal::Tile, count.map(|it| it.to_string()));
    let best = value.filter(|_| has_value);
    if !plan.has_twins() && !plan.counting {
        return Ok(vec![Question { answer, at_least: None, best, count }]);
    }
    // Without a value to ask for, `export` would solve the problem again.
    let at_least = has_value.then(|| best.unwrap_or(problem.value_for(0)));
    let step = if problem.goal().minimises() { -1 } else { 1 };
    let better = best.filter(|_| plan.has_twins()).and_then(|best| best.checked_add_signed(step));
    let twin = |_| Question { answer: Answer::Unsat, at_least: better, best: None, count: None };
    Ok(chain([Question { answer, at_least, best: None, count }], better.map(twin)).collect())
}
