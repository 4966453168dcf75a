//! The summary's further columns. A column that no run has a figure for is left out.

use std::collections::{BTreeMap, BTreeSet};

use super::report::four_digits;
use super::run::{Run, Stats, Status, Trust};
use super::series::{Contest, Series, Trial};
use crate::lab::suite::Answer;

/// A row's runs. The virtual best has no series.
pub(super) struct Row<'a> {
    pub(super) contest: &'a Contest<'a>,
    pub(super) series: Option<&'a Series<'a>>,
}

pub(super) type Measure = (&'static str, fn(&Row) -> Option<String>);

pub(super) const MEASURES: [Measure; 13] = [
    ("verdict", |row| row.series?.is_wrong().then(|| "wrong".into())),
    ("unchecked", |row| {
        Some(row.unchecked()).filter(|&runs| runs > 0).map(|runs| runs.to_string())
    }),
    ("median", |row| median(row.by_repeat()).map(four_digits)),
    ("spread", |row| {
        let scores = row.by_repeat();
        Some(four_digits(scores.last()? - scores.first()?))
    }),
    ("sat", |row| row.solved(Status::Satisfiable)),
    ("sat PAR-2", |row| row.par2(&row.trials(Status::Satisfiable)).map(four_digits)),
    ("unsat", |row| row.solved(Status::Unsatisfiable)),
    ("unsat PAR-2", |row| row.par2(&row.trials(Status::Unsatisfiable)).map(four_digits)),
    ("variables", |row| row.typical(|stats| stats.variables)),
    ("clauses", |row| row.typical(|stats| stats.clauses)),
    ("conflicts", |row| row.typical(|stats| stats.conflicts)),
    ("solving", |row| {
        let is_kept = row.runs().filter_map(|run| run.outcome.stats.incremental).min()?;
        Some(if is_kept { "incremental" } else { "restarted" }.into())
    }),
    ("solver version", |row| row.runs().next()?.solver_version.clone()),
];

impl Row<'_> {
    fn runs(&self) -> impl Iterator<Item = &Run> {
        self.series.into_iter().flat_map(|series| series.runs.values().copied())
    }

    /// The solved runs that rest on outside solvers' word alone.
    fn unchecked(&self) -> usize {
        let has_word = |series: &Series, trial: &Trial| {
            let run = series.runs.get(trial);
            run.is_some_and(|run| run.trust == Trust::Unchecked && run.solved_in().is_some())
        };
        let all = self.series.map_or(&self.contest.series[..], std::slice::from_ref);
        let trials = self.contest.trials.iter();
        trials.filter(|trial| all.iter().any(|one| has_word(one, trial))).count()
    }

    fn time(&self, trial: &Trial) -> Option<f64> {
        self.series.map_or_else(|| self.contest.best_time(trial), |series| series.solved_in(trial))
    }

    fn par2(&self, trials: &[Trial]) -> Option<f64> {
        let costs =
            trials.iter().map(|trial| self.time(trial).unwrap_or(2.0 * self.contest.time_limit));
        (!trials.is_empty()).then(|| costs.sum::<f64>() / trials.len() as f64)
    }

    /// The PAR-2 of each repeat in rising order, over the instances that all repeats have.
    fn by_repeat(&self) -> Vec<f64> {
        let mut instances: BTreeMap<&str, usize> = BTreeMap::new();
        self.contest.common.iter().for_each(|trial| *instances.entry(trial.0).or_default() += 1);
        let repeats: BTreeSet<_> = self.contest.common.iter().map(|trial| trial.1).collect();
        instances.retain(|_, count| *count == repeats.len() && *count > 1);
        let score =
            |&repeat| self.par2(&Vec::from_iter(instances.keys().map(|&one| (one, repeat))));
        let mut scores: Vec<f64> = repeats.iter().filter_map(score).collect();
        scores.sort_by(f64::total_cmp);
        scores
    }

    /// The common trials of the formulas with this status, by the manifest or a run that is trusted.
    fn trials(&self, status: Status) -> Vec<Trial<'_>> {
        let listed = if status == Status::Satisfiable { Answer::Sat } else { Answer::Unsat };
        let shows = |run: &&&Run| {
            run.known == Some(listed) || run.outcome.status == status && !run.has_failed()
        };
        let runs = self.contest.series.iter().flat_map(|series| series.runs.values());
        let known: BTreeSet<&str> = runs.filter(shows).map(|run| &*run.fingerprint).collect();
        self.contest.common.iter().copied().filter(|trial| known.contains(trial.0)).collect()
    }

    fn solved(&self, status: Status) -> Option<String> {
        self.contest
            .series
            .first()?
            .runs
            .values()
            .next()
            .filter(|run| run.conditions().on_formulas)?;
        Some(self.trials(status).iter().filter_map(|trial| self.time(trial)).count().to_string())
    }

    /// The median over the runs that had a formula.
    fn typical(&self, figure: fn(&Stats) -> Option<u64>) -> Option<String> {
        let stats =
            self.runs().map(|run| &run.outcome.stats).filter(|stats| stats.variables > Some(0));
        median(stats.filter_map(figure).map(|count| count as f64).collect())
            .map(|it| format!("{it:.0}"))
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}
