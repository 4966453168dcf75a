//! Pairs of runs that cannot both be right, and runs whose answer failed its check.

use std::collections::BTreeMap;

use super::report::cause;
use super::run::{Run, Status};
use crate::render::escape::visible;

/// A sentence for each instance on which runs contradict each other. Only runs with one goal are
/// set against each other.
pub(super) fn find(runs: &[Run]) -> Vec<String> {
    let mut questions: BTreeMap<_, Vec<&Run>> = BTreeMap::new();
    for run in runs {
        questions.entry((&run.fingerprint, &run.outcome.goal)).or_default().push(run);
    }
    let mut found: Vec<String> = questions.values().filter_map(|runs| among(runs)).collect();
    let mut rejected: BTreeMap<_, Vec<&Run>> = BTreeMap::new();
    for run in runs.iter().filter(|run| run.outcome.status == Status::Rejected) {
        rejected.entry(&run.configuration).or_default().push(run);
    }
    found.extend(rejected.iter().map(|(label, runs)| {
        let (instance, cause) = (&runs[0].instance, cause(runs[0]));
        visible(&format!("{instance}: the answer of `{label}` failed its check: {cause}"))
    }));
    found.sort();
    found
}

fn among(runs: &[&Run]) -> Option<String> {
    let with = |status| runs.iter().find(|run| run.outcome.status == status);
    if let Some((found, denied)) = with(Status::Satisfiable).zip(with(Status::Unsatisfiable)) {
        return Some(visible(&format!(
            "{}: `{}` found a model, but `{}` says that there is none",
            found.instance, found.configuration, denied.configuration
        )));
    }
    let is_fewest = runs.first()?.outcome.goal.as_deref() == Some("fewest");
    let rank = |value: u64| if is_fewest { !value } else { value };
    let best = runs.iter().max_by_key(|run| run.outcome.value.map(rank))?;
    let value = best.outcome.value?;
    let is_tiling = best.outcome.goal.as_deref() == Some("tile");
    let infeasible = with(Status::Infeasible);
    let (other, claim) = match infeasible {
        Some(run) => (run, "there is none".into()),
        // Tilings may differ in their number of pieces.
        None if is_tiling => return None,
        None => {
            let bound = |run: &Run| run.outcome.upper_bound.or(run.outcome.lower_bound);
            let bounds = runs.iter().filter_map(|run| Some((run, bound(run)?)));
            let (run, bound) =
                bounds.min_by_key(|it| rank(it.1)).filter(|it| rank(it.1) < rank(value))?;
            let claim = if is_fewest {
                format!("at least {bound} are needed")
            } else {
                format!("at most {bound} is possible")
            };
            (run, claim)
        }
    };
    let answer = if is_tiling { "a tiling".into() } else { format!("an answer of value {value}") };
    let on_trust = other.outcome.proof.as_deref() == Some("solver");
    Some(visible(&format!(
        "{}: `{}` found {answer}, but `{}` says that {claim}{}",
        best.instance,
        best.configuration,
        other.configuration,
        if on_trust { " (an outside solver's word)" } else { "" }
    )))
}
