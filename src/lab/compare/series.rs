//! Runs sorted for scoring. Only runs under the same conditions are scored against each other, and only
//! on the trials that every configuration has run.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::run::{Conditions, Run};
use super::statistics::mean;

/// One repeat of one instance, by its fingerprint.
pub(super) type Trial<'a> = (&'a str, usize);

/// The runs of one configuration under one time limit.
pub(super) struct Series<'a> {
    /// Distinct within a report.
    pub(super) label: String,
    pub(super) time_limit: f64,
    pub(super) runs: BTreeMap<Trial<'a>, &'a Run>,
    /// Whether it only borrows the fastest run of each trial from the others.
    pub(super) is_virtual: bool,
}

impl Series<'_> {
    /// What its times are, for an axis.
    pub(super) fn clock(&self) -> &'static str {
        if self.runs.values().any(|run| run.conditions().by_cpu) { "CPU time" } else { "time" }
    }

    pub(super) fn is_wrong(&self) -> bool {
        self.runs.values().next().is_some_and(|run| run.is_by_liar)
    }

    /// Its name in a plot.
    pub(super) fn title(&self) -> String {
        format!("{}{}", self.label, if self.is_wrong() { " (wrong)" } else { "" })
    }

    pub(super) fn solved_in(&self, trial: &Trial) -> Option<f64> {
        self.runs.get(trial)?.solved_in()
    }

    pub(super) fn failures(&self) -> impl Iterator<Item = &Run> {
        self.runs.values().copied().filter(|run| run.has_failed())
    }

    /// The time, or twice the limit if the trial is unsolved.
    pub(super) fn cost(&self, trial: &Trial) -> f64 {
        self.solved_in(trial).unwrap_or(2.0 * self.time_limit)
    }

    pub(super) fn par2(&self, trials: &[Trial]) -> Option<f64> {
        mean(&Vec::from_iter(trials.iter().map(|trial| self.cost(trial))))
    }
}

/// All the series under one set of conditions: the best first, and wrong ones last. An earlier
/// build stands alone.
pub(super) struct Contest<'a> {
    pub(super) time_limit: f64,
    pub(super) series: Vec<Series<'a>>,
    /// The virtual best of those that are not wrong, if there is a choice.
    pub(super) best: Option<Series<'a>>,
    /// The trials that some series has.
    pub(super) trials: BTreeSet<Trial<'a>>,
    /// The trials that every series has.
    pub(super) common: Vec<Trial<'a>>,
    pub(super) is_earlier: bool,
}

impl<'a> Contest<'a> {
    /// The contests among `runs`, which hold no duplicate, by rising time limit.
    pub(super) fn all(runs: &'a [Run]) -> Vec<Self> {
        let labels = distinct_labels(runs);
        let mut contests: BTreeMap<_, BTreeMap<&str, BTreeMap<Trial, &Run>>> = BTreeMap::new();
        for run in runs {
            let label = &labels[&run.flags[..]];
            let earlier = run.is_earlier.then_some((label, &run.build));
            let by_label = contests.entry((earlier, run.conditions())).or_default();
            by_label.entry(label).or_default().insert((&run.fingerprint, run.repeat), run);
        }
        let all = contests.keys().map(|key| words(key.1)).collect_vec();
        let differs = |at: &usize| !all.iter().map(|words| &words[*at]).all_equal();
        let contests = contests.into_iter().map(|((earlier, conditions), by_label)| {
            let (time_limit, own) = (time_limit(conditions), words(conditions));
            let telling = (0..own.len()).filter(differs).map(|at| &own[at]).join(", ");
            let mut suffix = if telling.is_empty() { telling } else { format!(" ({telling})") };
            suffix.extend(earlier.map(|(_, build)| format!(" (earlier build {build:.8})")));
            let named = by_label.into_iter().map(|(name, runs)| (name.to_owned() + &suffix, runs));
            let series =
                named.map(|(label, runs)| Series { label, time_limit, runs, is_virtual: false });
            let best = format!("virtual best{suffix}");
            Self {
                is_earlier: earlier.is_some(),
                ..Self::ranked(series.collect(), time_limit, best)
            }
        });
        contests.collect()
    }

    /// `label` is that of the virtual best.
    fn ranked(mut series: Vec<Series<'a>>, time_limit: f64, label: String) -> Self {
        let trials = BTreeSet::from_iter(series.iter().flat_map(|one| one.runs.keys().copied()));
        let shared = |trial: &&Trial| series.iter().all(|one| one.runs.contains_key(*trial));
        let common = Vec::from_iter(trials.iter().filter(shared).copied());
        // Floats that are not negative sort as their bits do.
        series.sort_by_cached_key(|one| (one.is_wrong(), one.par2(&common).map(f64::to_bits)));
        let fastest = |trial: &Trial<'a>| {
            let runs =
                series.iter().filter(|one| !one.is_wrong()).flat_map(|it| it.runs.get(trial));
            let timed = runs.filter_map(|&run| Some((run.solved_in()?.to_bits(), run)));
            Some((*trial, timed.min_by_key(|it| it.0)?.1))
        };
        let runs = trials.iter().filter_map(fastest).collect();
        let best =
            (series.len() > 1).then_some(Series { label, time_limit, runs, is_virtual: true });
        Self { time_limit, series, best, trials, common, is_earlier: false }
    }

    /// The same contest on one family's instances.
    pub(super) fn on(&self, family: &str) -> Self {
        let part = |one: &Series<'a>| {
            let runs = one.runs.iter().filter(|(_, run)| run.family == family);
            let runs = runs.map(|(&trial, &run)| (trial, run)).collect();
            Series { label: one.label.clone(), runs, ..*one }
        };
        let series = self.series.iter().map(part).filter(|one| !one.runs.is_empty()).collect();
        let label = self.best.as_ref().map(|best| best.label.clone()).unwrap_or_default();
        Self::ranked(series, self.time_limit, label)
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = &'a Run> {
        self.series.iter().flat_map(|series| series.runs.values().copied())
    }
}

fn time_limit(conditions: Conditions) -> f64 {
    conditions.microseconds.max(1) as f64 / 1e6
}

/// Labels end with those of them that differ within a report.
fn words(conditions: Conditions) -> [String; 5] {
    [
        format!("{} s", time_limit(conditions)),
        if conditions.by_cpu { "cpu" } else { "wall" }.into(),
        conditions.memory_limit.map_or("any memory".into(), |bytes| format!("{bytes} bytes")),
        conditions.shuffle.map_or("unshuffled".into(), |seed| format!("shuffle {seed}")),
        if conditions.on_formulas { "formulas" } else { "problems" }.into(),
    ]
}

/// The first label of each list of flags, with the flags added where a label was reused.
fn distinct_labels(runs: &[Run]) -> HashMap<&[String], String> {
    let firsts =
        runs.iter().unique_by(|run| &run.flags).map(|it| (&it.flags[..], &it.configuration));
    let uses = firsts.clone().counts_by(|first| first.1);
    let labels = firsts.map(|(flags, label)| match uses[label] {
        1 => (flags, label.into()),
        _ => (flags, format!("{label} [{}]", shell_words::join(flags))),
    });
    labels.collect()
}
