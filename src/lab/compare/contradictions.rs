//! Which runs are wrong. Packings and models have been checked, and a suite's manifest is proved,
//! so whatever denies one of them is false.

use std::collections::HashSet;

use bigdecimal::{BigDecimal, ToPrimitive};
use itertools::Itertools;

use super::run::{Run, Trust};
use crate::lab::outcome::{Exact, Outcome, Status};
use crate::lab::suite::Answer;
use crate::render::escape::visible;

/// Sets the trust and the gap of every run. Returns a sentence for each wrong one that `concerns`
/// the reader. Only runs with one goal are set against each other.
pub(super) fn judge(runs: &mut [Run], concerns: impl Fn(&Run) -> bool) -> Vec<String> {
    let (mut found, mut liars, mut rejected) = (Vec::new(), HashSet::new(), HashSet::new());
    let question = |run: &&mut Run| (run.fingerprint.clone(), run.outcome.goal.clone());
    let mut sorted = runs.iter_mut().sorted_by_cached_key(question).collect_vec();
    for runs in sorted.chunk_by_mut(|a, b| question(a) == question(b)) {
        let (witness, best) = best_known(runs).unzip();
        let best = &best.flatten();
        let proves = |run: &&mut Run| run.outcome.status.settles() && !run.rests_on_its_word();
        let is_proved = runs.iter().any(|run| run.known.is_some() || proves(run));
        for run in runs {
            let is_rejected = run.outcome.status == Status::Rejected;
            let fault = fault(run, witness.as_deref(), best);
            run.gap = gap(&run.outcome, best).filter(|_| run.goal() != "tile");
            if fault.is_some() {
                run.trust = Trust::Wrong;
                liars.insert(run.entrant());
            } else if run.rests_on_its_word() && !is_proved {
                run.trust = Trust::Unchecked;
            }
            if concerns(run) {
                let news = fault.filter(|_| !is_rejected || rejected.insert(run.entrant()));
                let all = news.into_iter().chain(against_manifest(run));
                found.extend(all.map(|fault| visible(&format!("{}: {fault}", run.instance))));
            }
        }
    }
    for run in runs.iter_mut().filter(|run| liars.contains(&run.entrant())) {
        run.is_by_liar = true;
        if run.trust != Trust::Wrong && run.rests_on_its_word() {
            run.trust = Trust::Discredited;
        }
    }
    found.into_iter().sorted().dedup().collect()
}

/// Who vouches for the best answer to one question, in words, and its value unless it is a model.
fn best_known(runs: &[&mut Run]) -> Option<(String, Option<Exact>)> {
    let answered = runs.iter().filter(|run| run.outcome.has_answer());
    let best = answered.max_by_key(|run| rank(run, &run.outcome.value));
    let reached = best.and_then(|run| rank(run, &run.outcome.value));
    if let Some(run) = runs.iter().find(|run| rank(run, &run.optimum) > reached) {
        let optimum = run.optimum.clone()?;
        return Some((format!("by its suite's manifest the optimum is {optimum}"), Some(optimum)));
    }
    let Some(run) = best else {
        runs.iter().find(|run| run.known == Some(Answer::Sat))?;
        return Some(("by its suite's manifest it has a model".into(), None));
    };
    let found = match &run.outcome.value {
        None => "a model".into(),
        _ if run.goal() == "tile" => "a tiling".into(),
        Some(value) => format!("an answer of value {value}"),
    };
    Some((format!("`{}` found {found}", run.configuration), run.outcome.value.clone()))
}

/// As a share of the larger of the two numbers, and 1 without an answer.
fn gap(outcome: &Outcome, best: &Option<Exact>) -> Option<f64> {
    let Exact(aim) = outcome.bound().or(best.clone())?;
    let Some(Exact(value)) = &outcome.value else { return Some(1.0) };
    let (distance, size) = ((&aim - value).abs().to_f64(), aim.abs().max(value.abs()).to_f64());
    Some(if aim == *value { 0.0 } else { (distance? / size?).min(1.0) })
}

fn fault(run: &Run, witness: Option<&str>, best: &Option<Exact>) -> Option<String> {
    let (label, bound) = (&run.configuration, run.outcome.bound());
    let claim = match (run.outcome.status, run.goal()) {
        (Status::Rejected, _) => {
            return Some(format!("the answer of `{label}` failed its check: {}", run.cause()));
        }
        (Status::Infeasible | Status::Unsatisfiable, _) => "there is none".into(),
        // Tilings may differ in their number of pieces.
        (_, goal) if goal == "tile" || rank(run, &bound) >= rank(run, best) => return None,
        (_, "fewest") => format!("at least {} are needed", bound?),
        _ if run.minimises() => format!("nothing costs less than {}", bound?),
        _ => format!("at most {} is possible", bound?),
    };
    let on_trust = if run.rests_on_its_word() { " (an outside solver's word)" } else { "" };
    Some(format!("{}, but `{label}` says that {claim}{on_trust}", witness?))
}

/// A checked answer that beats the manifest shows that the manifest is wrong.
fn against_manifest(run: &Run) -> Option<String> {
    let (label, value) = (&run.configuration, &run.outcome.value);
    let (found, listed) = match (value, &run.optimum) {
        (Some(found), Some(listed)) if rank(run, value) > rank(run, &run.optimum) => {
            (format!("an answer of value {found}"), format!("the optimum is {listed}"))
        }
        _ if run.known == Some(Answer::Unsat) && run.outcome.has_answer() => {
            ("a model".into(), "there is none".into())
        }
        _ => return None,
    };
    Some(format!("`{label}` found {found}, but its suite's manifest says that {listed}"))
}

/// Better values rank higher.
fn rank(run: &Run, value: &Option<Exact>) -> Option<BigDecimal> {
    value.clone().map(|Exact(value)| if run.minimises() { -value } else { value })
}
