//! `polycover check --random` with outside solvers: each gets formulas of known status. No fault
//! ends the run, and a finding is on disk before it is shrunk.

use std::time::{Duration, Instant};

use polycover::check::{self, Contender, Failure, Fault, Outcome, Probe, Question, Verdict};
use polycover::render::{Align, Table};
use polycover::{Error, Limits, Result, Settings, input};
use serde::Serialize;

use super::entrant::{Entrant, Named};
use super::saved::{Folder, ORIGINAL, Report, SHRUNK, Saved};
use super::table::{self, Row};
use super::{Args, answers, flags_of};
use crate::cli::method::on_interrupt;
use crate::cli::output::{self, OutputFile};
use crate::cli::present::Printer;
use crate::cli::progress::Job;
use crate::cli::{Exit, record, within};

const DEFAULT_CONFLICTS: u64 = 100;
const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(10);
/// Findings are shrunk between batches, so that this takes no time from a run that is being timed.
const BATCH: usize = 8;

struct Tested {
    number: usize,
    probe: Probe,
    /// The engines that the user named, on the probe's problem.
    engines: Row,
    outcomes: Vec<(Outcome, Duration)>,
}

#[derive(Serialize)]
struct Record<'a> {
    schema: u32,
    case: usize,
    verdict: Verdict,
    status: &'a str,
    answers: Vec<Said<'a>>,
}

#[derive(Serialize)]
struct Said<'a> {
    name: String,
    answer: &'a str,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<Fault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
}

struct Bench<'a> {
    args: &'a Args,
    entrants: Vec<Entrant>,
    limits: Limits,
}

pub fn run(args: &Args, count: usize) -> Result<Exit> {
    let entrants = args.solvers().into_iter().map(Named::enter).collect::<Result<_>>()?;
    let cancel = on_interrupt();
    let bench = Bench { args, entrants, limits: args.random_limits(&cancel) };
    let mut chosen_file = OutputFile::open_if(args.output.as_ref())?;
    let (mut printer, job) = (Printer::new(true), Job::start(0, String::new));
    let columns = ["status", "solver", "outcome"].map(|name| (name, Align::Left));
    let mut table = Table::new([("case", Align::Right)].into_iter().chain(columns));
    let (mut verdicts, mut findings) = (Vec::new(), 0);

    let size = BATCH * bench.limits.thread_count();
    for first in (1..=count).step_by(size).take_while(|_| !cancel.is_cancelled()) {
        job.update(|| format!("{} of {count} cases done", first - 1));
        let (batch, ended) = bench.batch(&Vec::from_iter((first..=count).take(size)));
        for tested in batch {
            verdicts.push(tested.verdict());
            if args.json {
                printer.print(&tested.json(&bench.entrants))?;
            }
            if tested.engines.verdict == Verdict::Disagree {
                table::print(&mut printer, std::slice::from_ref(&tested.engines), args.json)?;
            }
            for (entrant, (outcome, _)) in bench.entrants.iter().zip(&tested.outcomes) {
                if *outcome != Outcome::Right {
                    let (case, status) = (tested.number.to_string(), tested.probe.status().into());
                    table.push([case, status, entrant.named.label(), word(outcome).into()]);
                }
                let Some(failure) = Failure::new(&tested.probe, outcome.clone()) else { continue };
                findings += 1;
                if findings == 1 || args.save.is_some() {
                    job.update(|| format!("shrinking case {}", tested.number));
                    bench.keep(tested.number, entrant, &failure, chosen_file.take())?;
                }
            }
        }
        ended?;
    }
    if findings > 1 && args.save.is_none() {
        output::note(format_args!(
            "only the first of {findings} findings is saved; --save keeps all"
        ));
    }
    let tally = |verdict| verdicts.iter().filter(|&&each| each == verdict).count();
    let [agreed, wrong, open] =
        [Verdict::Agree, Verdict::Disagree, Verdict::Inconclusive].map(tally);
    if !args.json {
        let table = if open + findings > 0 { table.terminal() } else { String::new() };
        printer
            .print(&format!("{table}{agreed} agree, {wrong} disagree, {open} inconclusive\n"))?;
    }
    let stopped = (verdicts.len() < count).then_some(Verdict::Inconclusive);
    Ok(super::exit(verdicts.into_iter().chain(stopped)))
}

pub fn word(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Right => "passes",
        Outcome::Wrong(fault, _) => fault.name(),
        _ => "unknown",
    }
}

pub fn verdict(outcome: &Outcome) -> Verdict {
    match outcome {
        Outcome::Right => Verdict::Agree,
        Outcome::Wrong(..) => Verdict::Disagree,
        _ => Verdict::Inconclusive,
    }
}

impl Bench<'_> {
    /// The cases that were done before any error or Ctrl-C, and that error.
    fn batch(&self, numbers: &[usize]) -> (Vec<Tested>, Result<()>) {
        let mut batch = Vec::new();
        let work = |&number: &usize, limits: &Limits| self.test(number, limits);
        let ended = polycover::in_order(numbers, &self.limits, work, |number, tested| {
            match tested {
                Err(Error::Stopped) => {}
                _ => batch.push(tested.map_err(|e| within(format_args!("case {number}"), e))?),
            }
            Ok(())
        });
        (batch, ended)
    }

    fn test(&self, number: usize, limits: &Limits) -> Result<Tested> {
        let (args, conflicts) = (self.args, self.args.conflicts.unwrap_or(DEFAULT_CONFLICTS));
        let adjust = |settings| args.settings(settings);
        let probe =
            Probe::random(args.seed_of(number), conflicts, number % 2 == 1, &adjust, limits)?;
        let witnesses = args.engine.first().map(|_| &probe.engine).into_iter().chain(&args.engine);
        let contenders =
            Vec::from_iter(witnesses.map(|&engine| {
                Contender::new(engine.name(), Settings::default().with_engine(engine))
            }));
        let entries =
            answers(&contenders, &probe.problem, Question::Best, limits, check::Contender::answer)?;
        let timed = |entrant: &Entrant| {
            let started = Instant::now();
            Ok((entrant.subject.test(&probe, limits)?, started.elapsed()))
        };
        let outcomes = self.entrants.iter().map(timed).collect::<Result<_>>()?;
        let engines = Row::new(number, probe.problem.clone(), Question::Best, entries);
        Ok(Tested { number, probe, engines, outcomes })
    }

    fn keep(
        &self,
        case: usize,
        entrant: &Entrant,
        failure: &Failure,
        chosen_file: Option<OutputFile>,
    ) -> Result<()> {
        let (args, unlimited) = (self.args, &Limits::default());
        let folder =
            Folder::create(args.save.as_deref(), &format!("finding-{}-{case}", args.seed))?;
        let mut report = Box::new(Report {
            fault: failure.fault,
            solver: entrant.named.clone(),
            time_limit: args.random_time_limit().as_secs_f64(),
            seed: args.seed,
            case,
            settings: flags_of(&failure.probe.settings),
            original: folder.write_sample(ORIGINAL, failure, entrant, unlimited)?,
            shrunk: None,
        });
        folder.write_index(Saved::Solver(report.clone()))?;
        let effort = args.shrink_time.unwrap_or(DEFAULT_SHRINK_TIME);
        let shrunk = failure.shrunk(&entrant.subject, effort, &self.limits);
        let mut fate = "it is saved unshrunk".into();
        if let Some(least) = &shrunk {
            report.shrunk = Some(folder.write_sample(SHRUNK, least, entrant, unlimited)?);
            folder.write_index(Saved::Solver(report))?;
            let [from, to] = [failure, least].map(|each| each.probe.formula.clause_count());
            fate = format!("it is shrunk from {from} clauses to {to} and saved");
        }
        if let Some(file) = chosen_file {
            let problem = &shrunk.as_ref().unwrap_or(failure).probe.problem;
            file.write(&input::write(std::slice::from_ref(problem))?.1)?;
        }
        let (label, path) = (entrant.named.label(), folder.0.to_string_lossy());
        output::note(format_args!(
            "case {case}: {} of {label} ({}); {fate}\nto see it again: polycover check --replay {}",
            failure.fault,
            failure.seen,
            shell_words::quote(&path)
        ));
        Ok(())
    }
}

impl Tested {
    fn verdict(&self) -> Verdict {
        let any = |wanted| self.outcomes.iter().any(|(outcome, _)| verdict(outcome) == wanted);
        if any(Verdict::Disagree) || self.engines.verdict == Verdict::Disagree {
            Verdict::Disagree
        } else if any(Verdict::Inconclusive) {
            Verdict::Inconclusive
        } else {
            Verdict::Agree
        }
    }

    fn json(&self, entrants: &[Entrant]) -> String {
        let status = self.probe.status();
        let answers = entrants.iter().zip(&self.outcomes).map(|(entrant, (outcome, time))| {
            let (answer, fault, note) = match outcome {
                Outcome::Right => (status, None, None),
                Outcome::Wrong(fault, seen) => ("wrong", Some(*fault), Some(seen.as_str())),
                _ => ("unknown", None, None),
            };
            Said {
                name: entrant.named.label(),
                answer,
                seconds: record::seconds(*time),
                fault,
                note,
            }
        });
        let (case, verdict, answers) = (self.number, self.verdict(), answers.collect());
        record::line(&Record { schema: record::SCHEMA, case, verdict, status, answers })
    }
}
