//! Runs settings against each other in this process, so that they can carry a user's own code.
//!
//! A process's CPU time and peak memory cannot be split among its runs, so a race records neither.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::plan::schedule;
use super::run::Run;
use super::{Configuration, Instance, Report, fingerprint};
use crate::lab::check::Contender;
use crate::lab::outcome::{Outcome, Status};
use crate::puzzle::Problem;
use crate::support::{Cancel, Error, Limits, Result, refuse};

/// Instances times contenders times repeats, one run after another on one thread.
///
/// ```
/// use polycover::check::Contender;
/// use polycover::compare::Race;
/// use polycover::{Cancel, Engine, Puzzle, Settings, input};
///
/// let puzzle = Puzzle::new(input::board("4x4")?, input::pieces(&["T4".into()])?)?;
/// let contenders = [Engine::Sat, Engine::Backtrack]
///     .map(|engine| Contender::new(engine.name(), Settings::default().with_engine(engine)));
/// let race = Race::new(vec![("square".into(), puzzle.into())], contenders.into());
/// let report = race.repeats(2).run(&Cancel::new())?;
/// assert!(report.contradictions().is_empty());
/// print!("{}", report.summary().terminal());
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Race {
    instances: Vec<(String, Problem)>,
    contenders: Vec<Contender>,
    time_limit: Duration,
    repeats: usize,
}

impl Race {
    /// A race on labelled problems: 10 s a run, once each. Equal problems are one instance, and
    /// contenders need distinct labels.
    pub fn new(instances: Vec<(String, Problem)>, contenders: Vec<Contender>) -> Self {
        Self { instances, contenders, time_limit: Duration::from_secs(10), repeats: 1 }
    }

    /// The time for each run. A plug-in that ignores it is waited for, and its run is unsolved.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// How often each contender runs on each instance.
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// Does the runs, without the cross-check. A wrong answer, an error or a panic fails one run.
    ///
    /// Cancelling drops the run in progress, and the report then covers the finished ones.
    pub fn run(&self, cancel: &Cancel) -> Result<Report> {
        if let Some(twice) = self.contenders.iter().map(|one| &one.label).duplicates().next() {
            refuse!("contender `{twice}` is given twice");
        }
        let instance =
            |((label, it), case): (&(_, _), _)| Instance::new(label, vec![], case, fingerprint(it));
        let instances = self.instances.iter().zip(1..).map(instance).collect_vec();
        // A report tells runs apart by their flags.
        let flagged = |one: &Contender| Configuration::new(&one.label, vec![one.label.clone()]);
        let configurations = self.contenders.iter().map(flagged).collect_vec();
        let tasks =
            schedule(instances.iter(), configurations.iter(), self.repeats, self.time_limit)?;
        let limits = Limits::default().time(self.time_limit).threads(1).cancel(cancel.clone());
        let version = concat!("polycover ", env!("CARGO_PKG_VERSION")).into();
        let common = Run { version, ..Run::first(tasks.len(), self.time_limit) };
        let runs = tasks.into_iter().map_while(|task| {
            let contender =
                self.contenders.iter().find(|one| one.label == task.configuration.label)?;
            let started = Instant::now();
            let outcome = attempt(contender, &self.instances[task.instance.case - 1].1, &limits);
            (!cancel.is_cancelled()).then(|| task.record(&common, outcome, started.elapsed()))
        });
        Ok(Report::new(runs.collect(), |_| true))
    }
}

fn attempt(contender: &Contender, problem: &Problem, limits: &Limits) -> Outcome {
    let ended = catch_unwind(AssertUnwindSafe(|| contender.solve(problem, limits)));
    let ended = ended.unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Error::Outside(format!("panicked: {}", message.unwrap_or("no message"))))
    });
    let outcome = ended.and_then(|solution| {
        let mut record = serde_json::json!(solution);
        record["goal"] = problem.goal().name().into();
        serde_json::from_value(record)
            .map_err(|it| Error::Outside(format!("unreadable result: {it}")))
    });
    outcome.unwrap_or_else(|error| {
        let status = match error {
            Error::Stopped => return Outcome::default(),
            Error::Rejected(_) | Error::Refuted(_) | Error::Violated { .. } => Status::Rejected,
            Error::Outside(_) => Status::Crashed,
            _ => Status::Refused,
        };
        Outcome::failed(status, error.to_string(), None)
    })
}
