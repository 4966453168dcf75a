//! What a set of runs shows, and what a reader should know before trusting it.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::measures::{self, MEASURES, Measure, Row};
use super::run::{Run, Status, microseconds};
use super::series::{Contest, Series};
use super::{Clock, cactus, contradictions, results, scatter};
use crate::render::escape::visible;
use crate::render::{Align, Table};
use crate::support::{Error, Result};

/// Tables and plots of runs. Show the [contradictions](Self::contradictions) first, and the
/// [notes](Self::notes) with the summary.
#[derive(Clone, Debug)]
pub struct Report {
    runs: Vec<Run>,
    duplicates: usize,
    contradictions: Vec<String>,
}

impl Report {
    /// The runs in these results files. Of several records of one run, the first counts.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut runs = Vec::new();
        for path in paths {
            runs.extend(results::read(path.as_ref())?);
        }
        if runs.is_empty() {
            return Err(Error::Invalid("the results files hold no run".into()));
        }
        Ok(Self::new(runs))
    }

    pub(super) fn new(all: Vec<Run>) -> Self {
        let mut seen = HashSet::new();
        let mut runs: Vec<Run> =
            all.iter().filter(|run| seen.insert(run.identity())).cloned().collect();
        runs.sort_by_cached_key(|run| {
            let file = run.instance.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
            let instance = (file, run.case, run.instance.clone());
            (instance, run.configuration.clone(), microseconds(run.time_limit), run.repeat)
        });
        // A duplicate does not score, but it can still be a witness.
        Self {
            duplicates: all.len() - runs.len(),
            runs,
            contradictions: contradictions::find(&all),
        }
    }

    /// A sentence for each instance where one run's answer is impossible according to another, and
    /// for each configuration with an answer that failed its check, such as a solver's false model.
    pub fn contradictions(&self) -> &[String] {
        &self.contradictions
    }

    /// A row for each configuration, the lowest PAR-2 first, and one for the virtual best.
    ///
    /// PAR-2 is the mean time in seconds, where an unsolved run costs twice the limit.
    pub fn summary(&self) -> Table {
        self.table(&[])
    }

    /// The [summary](Self::summary) with whatever else the runs show: the median and spread over
    /// repeats, satisfiable and unsatisfiable formulas apart, formula sizes, conflicts, and solvers.
    pub fn full_summary(&self) -> Table {
        let contests = Contest::all(&self.runs);
        let is_known = |(_, cell): &Measure| {
            contests.iter().any(|contest| {
                contest.series.iter().any(|one| cell(&Row { contest, series: Some(one) }).is_some())
            })
        };
        self.table(&Vec::from_iter(MEASURES.into_iter().filter(is_known)))
    }

    fn table(&self, measures: &[Measure]) -> Table {
        let figures = ["runs", "solved", "stopped", "failed", "missing", "PAR-2"];
        let figures = figures.into_iter().chain(measures.iter().map(|measure| measure.0));
        let figures = figures.map(|name| (name, Align::Right));
        let mut table = Table::new([("configuration", Align::Left)].into_iter().chain(figures));
        for contest in &Contest::all(&self.runs) {
            let mut push =
                |label: &str, [runs, solved, failed]: [usize; 3], times: &[f64], row: Row| {
                    let counts =
                        [runs, solved, runs - solved - failed, failed, contest.trials.len() - runs];
                    let par2 = contest.par2(times).map_or("-".into(), four_digits);
                    let counts = counts.map(|count| count.to_string());
                    let more = measures.iter().map(|(_, cell)| cell(&row).unwrap_or("-".into()));
                    table.push([label.into()].into_iter().chain(counts).chain([par2]).chain(more));
                };
            for series in &contest.series {
                let solved = series.runs.values().filter_map(|run| run.solved_in()).count();
                let counts = [series.runs.len(), solved, failures(series).count()];
                push(
                    &series.label,
                    counts,
                    &contest.times(series),
                    Row { contest, series: Some(series) },
                );
            }
            if let Some((label, times)) = contest.virtual_best() {
                let solved = contest.trials.iter().filter_map(|trial| contest.best_time(trial));
                push(
                    &label,
                    [contest.trials.len(), solved.count(), 0],
                    &times,
                    Row { contest, series: None },
                );
            }
        }
        table
    }

    /// Sentences on what weakens the summary: failed or missing runs, mixed limits or machines.
    pub fn notes(&self) -> Vec<String> {
        let contests = Contest::all(&self.runs);
        let mut notes = Vec::new();
        for series in contests.iter().flat_map(|contest| &contest.series) {
            if let versions @ [_, _, ..] = &measures::versions(series)[..] {
                let (label, versions) = (&series.label, versions.join("; "));
                notes.push(format!("the runs of `{label}` mix solver versions: {versions}"));
            }
            if let Some(run) = failures(series).next() {
                let (label, count, runs) =
                    (&series.label, failures(series).count(), series.runs.len());
                let (instance, status, cause) =
                    (&run.instance, run.outcome.status.name(), cause(run));
                let was = match run.outcome.status {
                    Status::Rejected => "was ",
                    Status::Memout => "had a ",
                    _ => "",
                };
                notes.push(format!(
                    "`{label}` failed {count} of {runs} runs; on {instance} it {was}{status}: {cause}"
                ));
            }
        }
        let planned = self.runs.iter().map(|run| run.planned).max().unwrap_or(0);
        if self.runs.len() < planned {
            notes.push(format!("only {} of {planned} planned runs are recorded", self.runs.len()));
        }
        for Contest { time_limit, trials, common, .. } in &contests {
            if common.len() < trials.len() {
                notes.push(format!(
                    "PAR-2 and the cactus plot at {time_limit} s use only the {} of {} runs that every \
                     configuration has",
                    common.len(),
                    trials.len()
                ));
            }
        }
        if contests.windows(2).any(|pair| pair[0].time_limit != pair[1].time_limit) {
            notes.push("time limits differ; compare only rows with the same limit".into());
        } else if contests.len() > 1 {
            notes
                .push("conditions differ; compare only rows with the same ones in brackets".into());
        }
        notes.extend(self.mixture("versions", |run| &run.version));
        notes.extend(self.mixture("processors", |run| &run.machine.cpu));
        if self.duplicates > 0 {
            notes.push(format!("repeated records left out: {}", self.duplicates));
        }
        notes.iter().map(|note| visible(note)).collect()
    }

    fn mixture(&self, noun: &str, field: fn(&Run) -> &str) -> Option<String> {
        let values = Vec::from_iter(self.runs.iter().map(field).collect::<BTreeSet<_>>());
        (values.len() > 1).then(|| format!("the runs mix {noun}: {}", values.join("; ")))
    }

    /// A row for each run, for a spreadsheet or a data frame. What is not known is left empty.
    pub fn runs(&self) -> Table {
        let mut table = Table::new(RUN_COLUMNS.map(|(name, align, _)| (name, align)));
        for run in &self.runs {
            table.push(RUN_COLUMNS.map(|(_, _, cell)| cell(run)));
        }
        table
    }

    /// An SVG plot of how many runs each configuration solves within a given time.
    pub fn cactus(&self) -> String {
        cactus::plot(&Contest::all(&self.runs))
    }

    /// An SVG plot of one configuration's times against another's.
    ///
    /// `axes` holds the labels for across and up as the summary shows them. The default is the
    /// summary's first two.
    pub fn scatter(&self, axes: Option<[&str; 2]>) -> Result<String> {
        let contests = Contest::all(&self.runs);
        let all: Vec<&Series> = contests.iter().flat_map(|contest| &contest.series).collect();
        let find = |label: &str| {
            all.iter().copied().find(|series| series.label == label.trim()).ok_or_else(|| {
                let labels: Vec<_> =
                    all.iter().map(|series| format!("`{}`", series.label)).collect();
                let labels = labels.join(", ");
                Error::Invalid(visible(&format!(
                    "no configuration is labelled `{label}`; there are {labels}"
                )))
            })
        };
        match (axes, &all[..]) {
            (Some([across, up]), _) => Ok(scatter::plot(find(across)?, find(up)?)),
            (None, [across, up, ..]) => Ok(scatter::plot(across, up)),
            _ => Err(Error::Invalid("a scatter plot needs runs of two configurations".into())),
        }
    }
}

type Column = (&'static str, Align, fn(&Run) -> String);

const RUN_COLUMNS: [Column; 34] = [
    ("instance", Align::Left, |run| run.instance.clone()),
    ("case", Align::Right, |run| run.case.to_string()),
    ("configuration", Align::Left, |run| run.configuration.clone()),
    ("time_limit", Align::Right, |run| run.time_limit.to_string()),
    ("repeat", Align::Right, |run| run.repeat.to_string()),
    ("status", Align::Left, |run| run.outcome.status.name()),
    ("solved", Align::Left, |run| run.solved_in().is_some().to_string()),
    ("goal", Align::Left, |run| known(&run.outcome.goal)),
    ("value", Align::Right, |run| known(&run.outcome.value)),
    ("upper_bound", Align::Right, |run| known(&run.outcome.upper_bound)),
    ("engine", Align::Left, |run| known(&run.outcome.engine)),
    ("proof", Align::Left, |run| known(&run.outcome.proof)),
    ("seconds", Align::Right, |run| run.seconds().to_string()),
    ("encode_seconds", Align::Right, |run| known(&run.outcome.stats.encode_seconds)),
    ("solve_seconds", Align::Right, |run| known(&run.outcome.stats.solve_seconds)),
    ("wall_seconds", Align::Right, |run| run.wall_seconds.to_string()),
    ("cpu_seconds", Align::Right, |run| known(&run.cpu_seconds)),
    ("sat_calls", Align::Right, |run| known(&run.outcome.stats.sat_calls)),
    ("variables", Align::Right, |run| known(&run.outcome.stats.variables)),
    ("clauses", Align::Right, |run| known(&run.outcome.stats.clauses)),
    ("peak_memory_bytes", Align::Right, |run| known(&run.peak_memory_bytes)),
    ("fingerprint", Align::Left, |run| run.fingerprint.clone()),
    ("version", Align::Left, |run| run.version.clone()),
    ("host", Align::Left, |run| run.machine.host.clone()),
    ("failure", Align::Left, cause),
    ("clock", Align::Left, |run| run.clock.unwrap_or(Clock::Wall).to_string()),
    ("memory_limit", Align::Right, |run| known(&run.memory_limit)),
    ("shuffle", Align::Right, |run| known(&run.shuffle)),
    ("conflicts", Align::Right, |run| known(&run.outcome.stats.conflicts)),
    ("decisions", Align::Right, |run| known(&run.outcome.stats.decisions)),
    ("propagations", Align::Right, |run| known(&run.outcome.stats.propagations)),
    ("incremental", Align::Left, |run| known(&run.outcome.stats.incremental)),
    ("solver_version", Align::Left, |run| known(&run.solver_version)),
    ("log", Align::Left, |run| known(&run.log)),
];

fn known(value: &Option<impl ToString>) -> String {
    value.as_ref().map(ToString::to_string).unwrap_or_default()
}

fn failures<'a>(series: &Series<'a>) -> impl Iterator<Item = &'a Run> {
    series.runs.values().copied().filter(|run| run.outcome.status.is_failure())
}

/// Why a run failed, with the line of its standard error that most likely says more.
pub(super) fn cause(run: &Run) -> String {
    let failure = known(&run.outcome.failure);
    let mut lines = run.outcome.stderr.as_deref().unwrap_or_default().lines();
    let telling = lines.clone().find(|line| line.starts_with("error") || line.contains("panicked"));
    match telling.or_else(|| lines.next_back()) {
        Some(line) => format!("{line} ({failure})"),
        None => failure,
    }
}

pub(super) fn four_digits(seconds: f64) -> String {
    let decimals = (3.0 - seconds.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{seconds:.decimals$}")
}
