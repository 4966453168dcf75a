//! Which runs are wrong. Packings and models have been checked, and a suite's manifest is proved,
//! so whatever denies one of them is false.

use std::collections::{BTreeMap, HashSet};

use super::run::{Run, Status, Trust};
use crate::lab::suite::Answer;
use crate::render::escape::visible;

/// Sets the trust of every run. Returns a sentence for each wrong one that `concerns` the reader.
/// Only runs with one goal are set against each other.
pub(super) fn judge(runs: &mut [Run], concerns: impl Fn(&Run) -> bool) -> Vec<String> {
    let mut questions: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, run) in runs.iter().enumerate() {
        questions.entry((run.fingerprint.clone(), run.outcome.goal.clone())).or_default().push(at);
    }
    let (mut found, mut liars, mut rejected) = (Vec::new(), HashSet::new(), HashSet::new());
    for places in questions.values() {
        let evidence = Evidence::of(places.iter().map(|&at| &runs[at]));
        for &at in places {
            let run = &mut runs[at];
            let fault = evidence.against(run);
            if run.rests_on_its_word() && !evidence.is_proved {
                run.trust = Trust::Unchecked;
            }
            let Some(fault) = fault else { continue };
            run.trust = Trust::Wrong;
            liars.insert(run.entrant());
            let is_news = |run: &Run| run.outcome.status != Status::Rejected;
            if concerns(run) && (is_news(run) || rejected.insert(run.entrant())) {
                found.push(visible(&format!("{}: {fault}", run.instance)));
            }
        }
    }
    for run in runs.iter_mut().filter(|run| liars.contains(&run.entrant())) {
        run.is_by_liar = true;
        if run.trust != Trust::Wrong && run.rests_on_its_word() {
            run.trust = Trust::Discredited;
        }
    }
    found.sort();
    found.dedup();
    found
}

/// What is known of one question.
struct Evidence {
    /// The best answer: whose it is, and its value unless it is a model.
    best: Option<(String, Option<u64>)>,
    is_known_satisfiable: bool,
    /// Whether it is settled by more than an outside solver's word.
    is_proved: bool,
}

impl Evidence {
    fn of<'a>(runs: impl Iterator<Item = &'a Run> + Clone) -> Self {
        let has_answer =
            |run: &&Run| run.outcome.value.is_some() || run.outcome.status == Status::Satisfiable;
        let best = runs.clone().filter(has_answer).max_by_key(|run| rank(run, run.outcome.value));
        let proves = |run: &Run| run.outcome.status.settles() && !run.rests_on_its_word();
        Self {
            best: best.map(|run| (run.configuration.clone(), run.outcome.value)),
            is_known_satisfiable: runs.clone().any(|run| run.known == Some(Answer::Sat)),
            is_proved: runs.clone().any(|run| run.known.is_some() || proves(run)),
        }
    }

    fn against(&self, run: &Run) -> Option<String> {
        let (Run { configuration: label, outcome, .. }, goal) = (run, run.outcome.goal.as_deref());
        if outcome.status == Status::Rejected {
            return Some(format!("the answer of `{label}` failed its check: {}", run.cause()));
        }
        let witness = match &self.best {
            Some((finder, None)) => format!("`{finder}` found a model"),
            Some((finder, _)) if goal == Some("tile") => format!("`{finder}` found a tiling"),
            Some((finder, Some(value))) => format!("`{finder}` found an answer of value {value}"),
            None if self.is_known_satisfiable => "by its suite's manifest it has a model".into(),
            None => return None,
        };
        let value = self.best.as_ref().and_then(|best| best.1);
        let claim = match (outcome.status, outcome.upper_bound.or(outcome.lower_bound)) {
            (Status::Infeasible | Status::Unsatisfiable, _) => "there is none".into(),
            // Tilings may differ in their number of pieces.
            (_, Some(bound))
                if goal != Some("tile") && rank(run, Some(bound)) < rank(run, value) =>
            {
                match goal {
                    Some("fewest") => format!("at least {bound} are needed"),
                    Some("cost") => format!("nothing costs less than {bound}"),
                    _ => format!("at most {bound} is possible"),
                }
            }
            _ => return None,
        };
        let on_trust = if run.rests_on_its_word() { " (an outside solver's word)" } else { "" };
        Some(format!("{witness}, but `{label}` says that {claim}{on_trust}"))
    }
}

/// Better values rank higher.
fn rank(run: &Run, value: Option<u64>) -> Option<u64> {
    let goal = run.outcome.goal.as_deref().and_then(|name| name.parse().ok());
    value.map(|value| if goal.is_some_and(crate::puzzle::Goal::minimises) { !value } else { value })
}
