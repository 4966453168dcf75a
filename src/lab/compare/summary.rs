//! The summary's columns, each a function of one series in its contest.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;
use serde_json::Value;

use super::Sheet;
use super::run::{Run, Trust};
use super::series::{Contest, Series, Trial};
use super::statistics::{mean, median};
use crate::lab::outcome::{FORMULA, Stats, Status};
use crate::lab::suite::Answer;

struct Row<'a> {
    contest: &'a Contest<'a>,
    series: &'a Series<'a>,
}

type Column = (&'static str, fn(&Row) -> Value);

/// How many columns are always there. The others need a run that has a figure for them.
const FIXED: usize = 7;
const COLUMNS: &[Column] = &[
    ("configuration", |row| row.series.label.clone().into()),
    ("runs", |row| row.runs().into()),
    ("solved", |row| row.solved().count().into()),
    ("stopped", |row| (row.runs() - row.solved().count() - row.series.failures().count()).into()),
    ("failed", |row| row.series.failures().count().into()),
    ("missing", |row| (row.contest.trials.len() - row.runs()).into()),
    ("PAR-2", |row| row.series.par2(&row.contest.common).into()),
    ("verdict", |row| row.series.is_wrong().then_some("wrong").into()),
    ("unchecked", |row| {
        let runs = row.solved().filter(|run| run.trust == Trust::Unchecked).count();
        (runs > 0).then_some(runs).into()
    }),
    ("gap", |row| mean(&row.stopped(|run| run.gap)).into()),
    ("best after", |row| mean(&row.stopped(|run| run.outcome.stats.best_seconds)).into()),
    ("median", |row| median(row.by_repeat()).into()),
    ("spread", |row| {
        let scores = row.by_repeat();
        scores.last().map(|highest| highest - scores[0]).into()
    }),
    ("sat", |row| row.solved_with(Answer::Sat).into()),
    ("sat PAR-2", |row| row.series.par2(&row.trials(Answer::Sat)).into()),
    ("unsat", |row| row.solved_with(Answer::Unsat).into()),
    ("unsat PAR-2", |row| row.series.par2(&row.trials(Answer::Unsat)).into()),
    ("variables", |row| row.typical(|stats| stats.variables).into()),
    ("clauses", |row| row.typical(|stats| stats.clauses).into()),
    ("conflicts", |row| row.typical(|stats| stats.conflicts).into()),
    ("solving", |row| {
        let is_kept = row.own().filter_map(|run| run.outcome.stats.incremental).min();
        is_kept.map(|is_kept| if is_kept { "incremental" } else { "restarted" }).into()
    }),
    ("solver version", |row| row.own().next().and_then(|run| run.solver_version.clone()).into()),
];

pub(super) fn summary(contests: &[Contest]) -> Sheet {
    let rows = contests.iter().flat_map(Contest::rows).collect_vec();
    let is_known = |(_, cell): &&Column| rows.iter().any(|row| !cell(row).is_null());
    let shown =
        COLUMNS[..FIXED].iter().chain(COLUMNS[FIXED..].iter().filter(is_known)).collect_vec();
    let cells = |row: &Row| shown.iter().map(|(_, cell)| cell(row)).collect();
    let columns = shown.iter().map(|column| column.0).collect();
    Sheet { columns, rows: rows.iter().map(cells).collect(), keys: 1 }
}

/// The summary of each family, under one set of columns.
pub(super) fn by_family(contests: &[Contest]) -> Sheet {
    let runs = contests.iter().flat_map(Contest::runs);
    let families = BTreeSet::from_iter(runs.map(|run| &run.family[..]));
    let parts = families.iter().cartesian_product(contests);
    let (names, parts): (Vec<_>, Vec<_>) = parts.map(|(&name, all)| (name, all.on(name))).unzip();
    let names = parts.iter().zip(names).flat_map(|(part, name)| part.rows().map(move |_| name));
    let mut sheet = Sheet { keys: 2, ..summary(&parts) };
    sheet.columns.insert(0, "family");
    sheet.rows.iter_mut().zip(names).for_each(|(row, name)| row.insert(0, name.into()));
    sheet
}

/// A family is a file of several cases, or else a folder. If that makes only one, it is the start
/// of the file's name. It goes by the labels, so it holds for stored runs too.
pub(super) fn assign_families(runs: &mut [Run]) {
    fn file(run: &Run) -> &str {
        run.instance.strip_suffix(&format!(" case {}", run.case)).unwrap_or(&run.instance)
    }
    let has_cases: BTreeSet<&str> = runs.iter().filter(|run| run.case > 1).map(file).collect();
    let by_place = |file: &str| match Path::new(file).parent().and_then(Path::to_str) {
        _ if has_cases.contains(file) => file.to_owned(),
        None | Some("") => ".".into(),
        Some(folder) => folder.into(),
    };
    let by_name = |file: &str| {
        let name = file.rsplit(std::path::is_separator).next().unwrap_or(file);
        name.split(['-', '_', '.', ' ']).next().unwrap_or(name).to_owned()
    };
    let mut families = runs.iter().map(file).map(by_place).collect_vec();
    if families.iter().all_equal() {
        families = runs.iter().map(file).map(by_name).collect();
    }
    runs.iter_mut().zip(families).for_each(|(run, family)| run.family = family);
}

impl Contest<'_> {
    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.series.iter().chain(&self.best).map(|series| Row { contest: self, series })
    }
}

impl Row<'_> {
    fn runs(&self) -> usize {
        if self.series.is_virtual { self.contest.trials.len() } else { self.series.runs.len() }
    }

    fn solved(&self) -> impl Iterator<Item = &Run> {
        self.series.runs.values().copied().filter(|run| run.solved_in().is_some())
    }

    /// A figure of each run that was stopped.
    fn stopped(&self, figure: fn(&Run) -> Option<f64>) -> Vec<f64> {
        let is_stopped = |run: &&Run| run.solved_in().is_none() && !run.has_failed();
        self.own().filter(is_stopped).filter_map(figure).collect()
    }

    /// The virtual best has only others' runs.
    fn own(&self) -> impl Iterator<Item = &Run> {
        self.series.runs.values().copied().filter(|_| !self.series.is_virtual)
    }

    /// The PAR-2 of each repeat in rising order, over the instances that all repeats have.
    fn by_repeat(&self) -> Vec<f64> {
        let common = &self.contest.common;
        let repeats = BTreeSet::from_iter(common.iter().map(|trial| trial.1));
        let instances = common.iter().map(|trial| trial.0).dedup_with_count();
        let whole = instances.filter(|&(count, _)| count == repeats.len() && count > 1);
        let score =
            |&repeat| self.series.par2(&whole.clone().map(|it| (it.1, repeat)).collect_vec());
        repeats.iter().filter_map(score).sorted_by(f64::total_cmp).collect()
    }

    /// The contest's runs on formulas that have no objective.
    fn decisions(&self) -> impl Iterator<Item = &Run> {
        self.contest.runs().filter(|run| run.goal() == FORMULA)
    }

    /// The common trials of the formulas with this answer, by the manifest or a run that is trusted.
    fn trials(&self, answer: Answer) -> Vec<Trial<'_>> {
        let status = [Status::Satisfiable, Status::Unsatisfiable][answer as usize];
        let shows = |run: &Run| run.outcome.status == status && !run.has_failed();
        let known = self.decisions().filter(|run| run.known == Some(answer) || shows(run));
        let known = BTreeSet::from_iter(known.map(|run| &*run.fingerprint));
        self.contest.common.iter().copied().filter(|trial| known.contains(trial.0)).collect()
    }

    fn solved_with(&self, answer: Answer) -> Option<usize> {
        self.decisions().next()?;
        Some(self.trials(answer).iter().filter_map(|trial| self.series.solved_in(trial)).count())
    }

    /// The median over the runs that had a formula.
    fn typical(&self, figure: fn(&Stats) -> Option<u64>) -> Option<u64> {
        let stats = self.own().map(|run| &run.outcome.stats).filter(|it| it.variables > Some(0));
        let figures = stats.filter_map(figure).map(|count| count as f64).collect();
        median(figures).map(|it| it.round_ties_even() as u64)
    }
}
