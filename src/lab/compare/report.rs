//! What a set of runs shows, and what a reader should know before trusting it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use itertools::Itertools;
use serde_json::Value;

use super::run::{Run, Trust, microseconds};
use super::series::{Contest, Series};
use super::{Clock, Plot, Sheet, contradictions, pairs, plot, results, summary};
use crate::lab::outcome::Status;
use crate::render::Table;
use crate::render::escape::visible;
use crate::support::{Error, Result, named_enum, refuse};

named_enum! {
    /// What a [`Sheet`] of a report has a row for.
    Topic, "topic" {
        /// Each configuration, as in [`Report::summary`].
        Summary = "summary",
        /// Each configuration on each family of instances.
        Families = "families",
        /// Each two configurations `a` and `b`: the instances that `a` wins and loses, the geometric
        /// mean of b's time over a's with a 95% bootstrap interval, and Wilcoxon's signed-rank test.
        Pairs = "pairs",
        /// Each run.
        Runs = "runs",
    }
}

/// Tables and plots of runs. Show the [contradictions](Self::contradictions) first, and the
/// [notes](Self::notes) with the summary.
#[derive(Clone, Debug)]
pub struct Report {
    runs: Vec<Run>,
    duplicates: usize,
    /// Records of failed runs that were tried again.
    retried: usize,
    contradictions: Vec<String>,
}

impl Report {
    /// The runs in these results files, which may be packed. Of several records of one run, the
    /// first counts, unless it was refused or crashed. The last build of a configuration is its own.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let files = paths.into_iter().map(|path| results::read(path.as_ref()));
        let runs: Vec<Run> = files.flatten_ok().try_collect()?;
        if runs.is_empty() {
            refuse!("the results files hold no run");
        }
        let row = |run: &Run| (run.flags.clone(), run.conditions());
        let last: HashMap<_, _> = runs.iter().map(|run| (row(run), run.build.clone())).collect();
        let mut report = Self::new(runs, |_| true);
        report.runs.iter_mut().for_each(|run| run.is_earlier = run.build != last[&row(run)]);
        Ok(report)
    }

    /// A run that is not shown, or is a duplicate, does not score. It can still be a witness.
    pub(super) fn new(mut all: Vec<Run>, is_shown: impl Fn(&Run) -> bool) -> Self {
        let current = all.iter().filter(|run| is_shown(run) && !run.is_earlier);
        let current: BTreeSet<_> = current.map(Run::entrant).collect();
        let contradictions =
            contradictions::judge(&mut all, |run| current.contains(&run.entrant()));
        all.retain(is_shown);
        let (mut kept, mut retried, records) = (HashMap::new(), 0, all.len());
        for (at, run) in all.iter().enumerate() {
            let first = kept.entry(run.identity()).or_insert(at);
            if *first != at && all[*first].outcome.status.is_tried_again() {
                (*first, retried) = (at, retried + 1);
            }
        }
        let mut runs = kept.into_values().sorted().map(|at| all[at].clone()).collect_vec();
        runs.sort_by_cached_key(|run| {
            let file = run.instance.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
            let instance = (file, run.case, run.instance.clone());
            (instance, run.configuration.clone(), microseconds(run.time_limit), run.repeat)
        });
        summary::assign_families(&mut runs);
        Self { duplicates: records - runs.len() - retried, retried, runs, contradictions }
    }

    /// A sentence for each instance where one run's answer is impossible according to another, and
    /// for each configuration with an answer that failed its check, such as a solver's false model.
    pub fn contradictions(&self) -> &[String] {
        &self.contradictions
    }

    /// A row for each configuration, the lowest PAR-2 first, and one for the virtual best. One that
    /// gave a wrong answer comes last and is no part of that best, and its word solves nothing.
    ///
    /// PAR-2 is the mean time in seconds, where an unsolved run costs twice the limit. The columns
    /// after it appear where the runs have a figure for them.
    pub fn summary(&self) -> Table {
        self.sheet(Topic::Summary).table()
    }

    /// Any of its tables, with the figures as numbers.
    pub fn sheet(&self, topic: Topic) -> Sheet {
        let contests = Contest::all(&self.runs);
        match topic {
            Topic::Summary => summary::summary(&contests),
            Topic::Families => summary::by_family(&contests),
            Topic::Pairs => pairs::pairs(&contests),
            Topic::Runs => each_run(&self.runs),
        }
    }

    /// Sentences on what weakens the summary: failed or missing runs, mixed limits or machines.
    pub fn notes(&self) -> Vec<String> {
        let contests = Contest::all(&self.runs);
        let mut notes = contests.iter().flat_map(|it| &it.series).flat_map(remarks).collect_vec();
        let mut note_if = |holds: bool, note: String| notes.extend(holds.then_some(note));
        let current = self.runs.iter().filter(|run| !run.is_earlier).collect_vec();
        let done = current.len();
        let planned = current.iter().map(|run| run.planned).max().unwrap_or(0);
        note_if(done < planned, format!("only {done} of {planned} planned runs are recorded"));
        let has_earlier = done < self.runs.len();
        note_if(has_earlier, "the runs of earlier builds are kept, and scored apart".into());
        let contests = contests.iter().filter(|contest| !contest.is_earlier).collect_vec();
        for Contest { time_limit, trials, common, .. } in &contests {
            let (some, all) = (common.len(), trials.len());
            let used = format!("only the {some} of {all} runs that every configuration has");
            note_if(some < all, format!("PAR-2 and the cactus plot at {time_limit} s use {used}"));
        }
        let advice = match contests.iter().map(|contest| contest.time_limit).all_equal() {
            true => "conditions differ; compare only rows with the same ones in brackets",
            false => "time limits differ; compare only rows with the same limit",
        };
        note_if(contests.len() > 1, advice.into());
        let versions = BTreeSet::from_iter(current.iter().map(|run| &run.version));
        let processors = BTreeSet::from_iter(current.iter().map(|run| &run.machine.cpu));
        for (noun, values) in [("versions", versions), ("processors", processors)] {
            note_if(values.len() > 1, format!("the runs mix {noun}: {}", values.iter().join("; ")));
        }
        let starved = self.runs.iter().filter(|run| run.was_starved()).count();
        let advice = "if the machine was busy, delete their lines to repeat them";
        let those = "runs that the wall stopped before they had their CPU time";
        note_if(starved > 0, format!("{those}: {starved}; {advice}"));
        note_if(self.duplicates > 0, format!("repeated records left out: {}", self.duplicates));
        note_if(self.retried > 0, format!("failed runs that were tried again: {}", self.retried));
        notes.iter().map(|note| visible(note)).collect()
    }

    /// A row for each run, for a spreadsheet or a data frame. What is not known is left empty.
    pub fn runs(&self) -> Table {
        self.sheet(Topic::Runs).unrounded()
    }

    /// The [cactus plot](Self::cactus_plot) as SVG.
    pub fn cactus(&self) -> String {
        self.cactus_plot().svg()
    }

    /// The [scatter plot](Self::scatter_plot) as SVG.
    pub fn scatter(&self, axes: Option<[&str; 2]>) -> Result<String> {
        Ok(self.scatter_plot(axes)?.svg())
    }

    /// How many runs each configuration solves within a given time.
    pub fn cactus_plot(&self) -> Plot {
        plot::cactus(&Contest::all(&self.runs))
    }

    /// One configuration's times against another's.
    ///
    /// `axes` holds the labels for across and up as the summary shows them. The default is the
    /// summary's first two.
    pub fn scatter_plot(&self, axes: Option<[&str; 2]>) -> Result<Plot> {
        let contests = Contest::all(&self.runs);
        let all = contests.iter().flat_map(|contest| &contest.series).collect_vec();
        let find = |label: &str| {
            let known = all.iter().map(|series| format!("`{}`", series.label)).join(", ");
            let cause =
                visible(&format!("no configuration is labelled `{label}`; there are {known}"));
            all.iter().find(|series| series.label == label.trim()).ok_or(Error::Invalid(cause))
        };
        match (axes, &all[..]) {
            (Some([across, up]), _) => Ok(plot::scatter([find(across)?, find(up)?])),
            (None, [across, up, ..]) => Ok(plot::scatter([across, up])),
            _ => refuse!("a scatter plot needs runs of two configurations"),
        }
    }
}

/// The notes on one configuration.
fn remarks(series @ Series { label, runs, .. }: &Series) -> impl Iterator<Item = String> {
    let lie = format!("`{label}` gave a wrong answer, so its word solves nothing");
    let doubt =
        runs.values().find(|it| it.outcome.status.is_answer() && it.outcome.failure.is_some());
    let doubt =
        doubt.map(|it| format!("`{label}` counts as stopped on {}: {}", it.instance, it.cause()));
    let failure = series.failures().find(|run| !run.outcome.status.is_answer()).map(|run| {
        let what = match run.outcome.status {
            Status::Rejected => "was rejected".into(),
            Status::Memout => "had a memout".into(),
            status => status.to_string(),
        };
        let (count, all, instance) = (series.failures().count(), runs.len(), &run.instance);
        format!("`{label}` failed {count} of {all} runs; on {instance} it {what}: {}", run.cause())
    });
    [series.is_wrong().then_some(lie), doubt, failure].into_iter().flatten()
}

const RUN_COLUMNS: &str = "instance case configuration time_limit repeat status solved goal value \
    upper_bound engine proof seconds encode_seconds solve_seconds wall_seconds cpu_seconds \
    sat_calls variables clauses peak_memory_bytes fingerprint version host failure clock \
    memory_limit shuffle conflicts decisions propagations incremental solver_version log build \
    verdict family lower_bound optimum gap best_seconds";

fn each_run(runs: &[Run]) -> Sheet {
    let columns = Vec::from_iter(RUN_COLUMNS.split(' '));
    let row = |run: &Run| {
        let record = serde_json::to_value(run).unwrap_or_default();
        columns.iter().map(|column| cell(run, &record, column)).collect()
    };
    Sheet { rows: runs.iter().map(row).collect(), keys: columns.len(), columns }
}

/// Most columns are fields of the run's `record`.
fn cell(run: &Run, record: &Value, column: &str) -> Value {
    let places = [record, &record["stats"], &record["machine"]];
    match column {
        "solved" => run.solved_in().is_some().into(),
        "seconds" => run.seconds().into(),
        "failure" => Some(run.cause()).filter(|cause| !cause.is_empty()).into(),
        "family" => run.family.clone().into(),
        "gap" => run.gap.into(),
        "clock" => run.clock.unwrap_or(Clock::Wall).name().into(),
        "verdict" if run.trust != Trust::Sound => format!("{:?}", run.trust).to_lowercase().into(),
        _ => places.into_iter().find_map(|place| place.get(column)).cloned().into(),
    }
}
