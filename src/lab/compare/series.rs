//! Runs sorted for scoring. Only runs under the same conditions are scored against each other, and only
//! on the trials that every configuration has run.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::conditions::Conditions;
use super::run::Run;

/// One repeat of one instance, by its fingerprint.
pub(super) type Trial<'a> = (&'a str, usize);

/// The runs of one configuration under one time limit.
pub(super) struct Series<'a> {
    /// Distinct within a report.
    pub(super) label: String,
    pub(super) time_limit: f64,
    pub(super) runs: BTreeMap<Trial<'a>, &'a Run>,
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
}

/// All the series under one set of conditions: the best first, and wrong ones last. An earlier
/// build stands alone.
pub(super) struct Contest<'a> {
    pub(super) time_limit: f64,
    pub(super) series: Vec<Series<'a>>,
    /// The trials that some series has.
    pub(super) trials: BTreeSet<Trial<'a>>,
    /// The trials that every series has.
    pub(super) common: Vec<Trial<'a>>,
    pub(super) is_earlier: bool,
    /// What labels end with, to tell this contest from others.
    suffix: String,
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
        let all: Vec<Conditions> = contests.keys().map(|key| key.1).collect();
        let contests = contests.into_iter().map(|((earlier, conditions), by_label)| {
            let (time_limit, mut suffix) = (conditions.time_limit(), conditions.suffix(&all));
            suffix.extend(earlier.map(|(_, build)| format!(" (earlier build {build:.8})")));
            let series = by_label.into_iter().map(|(label, runs)| Series {
                label: format!("{label}{suffix}"),
                time_limit,
                runs,
            });
            Self {
                is_earlier: earlier.is_some(),
                ..Self::ranked(series.collect(), time_limit, suffix)
            }
        });
        contests.collect()
    }

    fn ranked(mut series: Vec<Series<'a>>, time_limit: f64, suffix: String) -> Self {
        let trials: BTreeSet<Trial> =
            series.iter().flat_map(|one| one.runs.keys().copied()).collect();
        let shared = |trial: &&Trial| series.iter().all(|one| one.runs.contains_key(*trial));
        let common = trials.iter().filter(shared).copied().collect();
        let contest =
            Self { time_limit, series: Vec::new(), trials, common, is_earlier: false, suffix };
        // Floats that are not negative sort as their bits do.
        series.sort_by_cached_key(|one| {
            (one.is_wrong(), contest.par2(&contest.times(one)).map(f64::to_bits))
        });
        Self { series, ..contest }
    }

    /// The times of the common trials that `series` solved.
    pub(super) fn times(&self, series: &Series) -> Vec<f64> {
        self.common.iter().filter_map(|trial| series.solved_in(trial)).collect()
    }

    /// The least time on `trial` of any series that is not wrong.
    pub(super) fn best_time(&self, trial: &Trial) -> Option<f64> {
        self.series
            .iter()
            .take_while(|one| !one.is_wrong())
            .filter_map(|one| one.solved_in(trial))
            .min_by(f64::total_cmp)
    }

    /// The label and the [`Self::times`] of always picking the fastest series, if there is a choice.
    pub(super) fn virtual_best(&self) -> Option<(String, Vec<f64>)> {
        let times = self.common.iter().filter_map(|trial| self.best_time(trial));
        (self.series.len() > 1).then(|| (format!("virtual best{}", self.suffix), times.collect()))
    }

    /// The mean time over the common trials, where an unsolved one costs twice the limit.
    pub(super) fn par2(&self, times: &[f64]) -> Option<f64> {
        let penalty = (self.common.len() - times.len()) as f64 * 2.0 * self.time_limit;
        let total = times.iter().sum::<f64>() + penalty;
        (!self.common.is_empty()).then(|| total / self.common.len() as f64)
    }
}

/// The first label of each list of flags, with the flags added where a label was reused.
fn distinct_labels(runs: &[Run]) -> HashMap<&[String], String> {
    let mut first: HashMap<&[String], &str> = HashMap::new();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for run in runs {
        first.entry(&run.flags).or_insert_with(|| {
            *uses.entry(&run.configuration).or_default() += 1;
            &run.configuration
        });
    }
    let labels = first.into_iter().map(|(flags, label)| match uses[label] {
        1 => (flags, label.into()),
        _ => (flags, format!("{label} [{}]", shell_words::join(flags))),
    });
    labels.collect()
}
