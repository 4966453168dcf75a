//! `polycover check --random` with outside solvers: each gets formulas of known status. No fault
//! ends the run, and a finding is on disk before it is shrunk.

use std::time::{Duration, Instant};

use polycover::check::{self, Contender, Failure, Outcome, Probe, Question, Row, Subject, Verdict};
use polycover::render::{Align, Table};
use polycover::{Cancel, Error, Limits, Result, Settings, input};

use super::table::{self, Record, Said};
use super::{Args, flags_of, naming, replay_command, sum_up};
use crate::cli::method::on_interrupt;
use crate::cli::output::{self, OutputFile};
use crate::cli::present::Printer;
use crate::cli::progress::Job;
use crate::cli::{Exit, record, within};

const DEFAULT_CONFLICTS: u64 = 100;
/// Findings are shrunk between batches, so that this takes no time from a run that is being timed.
const BATCH: usize = 8;

struct Tested {
    number: usize,
    probe: Probe,
    /// The engines that the user named, on the probe's problem.
    engines: Row,
    outcomes: Vec<(Outcome, Duration)>,
}

struct Bench<'a> {
    args: &'a Args,
    solvers: Vec<Subject>,
    cancel: Cancel,
    limits: Limits,
}

pub fn run(args: &Args, count: usize) -> Result<Exit> {
    let cancel = on_interrupt();
    let bench =
        Bench { args, solvers: args.solvers(), limits: args.random_limits(&cancel), cancel };
    let mut chosen_file = OutputFile::open_if(args.output.as_ref())?;
    let (mut printer, job) = (Printer::new(true), Job::start(0, String::new));
    let columns = ["status", "solver", "outcome"].map(|name| (name, Align::Left));
    let mut table = Table::new([("case", Align::Right)].into_iter().chain(columns));
    let (mut verdicts, mut findings) = (Vec::new(), 0);

    let size = BATCH * bench.limits.thread_count();
    for first in (1..=count).step_by(size).take_while(|_| !bench.cancel.is_cancelled()) {
        job.update(|| format!("{} of {count} cases done", first - 1));
        let (batch, ended) = bench.batch(&Vec::from_iter((first..=count).take(size)));
        for tested in batch {
            verdicts.push(tested.verdict());
            if args.json {
                printer.print(&tested.json(&bench.solvers))?;
            }
            if tested.engines.verdict == Verdict::Disagree {
                table::print(&mut printer, std::slice::from_ref(&tested.engines), args.json)?;
            }
            for (solver, (outcome, _)) in bench.solvers.iter().zip(&tested.outcomes) {
                if *outcome != Outcome::Right {
                    let (case, status) = (tested.number.to_string(), tested.probe.status().into());
                    table.push([case, status, solver.label(), outcome.name().into()]);
                }
                let Some(failure) = Failure::new(&tested.probe, outcome.clone()) else { continue };
                findings += 1;
                if findings == 1 || args.save.is_some() {
                    job.update(|| format!("shrinking case {}", tested.number));
                    bench.keep(tested.number, solver, &failure, chosen_file.take())?;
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
    if !args.json && (findings > 0 || verdicts.contains(&Verdict::Inconclusive)) {
        printer.print(&table.terminal())?;
    }
    sum_up(&mut printer, &verdicts, count, args.json)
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
        let adjust = |settings| args.encoding.settings(settings);
        let probe = Probe::random(
            check::seed_of_case(args.seed, number),
            conflicts,
            number % 2 == 1,
            &adjust,
            limits,
        )?;
        let witnesses = args.engine.first().map(|_| &probe.engine).into_iter().chain(&args.engine);
        let contenders =
            Vec::from_iter(witnesses.map(|&engine| {
                Contender::new(engine.name(), Settings::default().with_engine(engine))
            }));
        let engines = Row::new(number, &probe.problem, Question::Best, &contenders, None, limits)?;
        let timed = |solver: &Subject| {
            let started = Instant::now();
            Ok((solver.test(&probe, limits)?, started.elapsed()))
        };
        let outcomes = self.solvers.iter().map(timed).collect::<Result<_>>()?;
        Ok(Tested { number, probe, engines, outcomes })
    }

    fn keep(
        &self,
        case: usize,
        solver: &Subject,
        failure: &Failure,
        chosen_file: Option<OutputFile>,
    ) -> Result<()> {
        let settings = flags_of(&failure.probe.settings);
        let (folder, shrunk) =
            self.args.shelf().keep_failure(case, solver, failure, settings, &self.limits)?;
        let [from, to] = [failure, shrunk.as_ref().unwrap_or(failure)]
            .map(|each| each.probe.formula.clause_count());
        let fate = match shrunk {
            _ if self.cancel.is_cancelled() => {
                format!("shrinking was interrupted at {to} of {from} clauses, and it is saved")
            }
            Some(_) => format!("it is shrunk from {from} clauses to {to} and saved"),
            None => "it is saved unshrunk".into(),
        };
        if let Some(file) = chosen_file {
            let problem = &shrunk.as_ref().unwrap_or(failure).probe.problem;
            file.write(&input::write(std::slice::from_ref(problem))?.1)?;
        }
        let (Failure { fault, seen, .. }, label) = (failure, solver.label());
        output::note(format_args!("case {case}: {fault} of {label} ({seen}); {fate}"));
        output::note(format_args!("to see it again: {}", replay_command(&folder, &naming(solver))));
        Ok(())
    }
}

impl Tested {
    fn verdict(&self) -> Verdict {
        let any = |wanted| self.outcomes.iter().any(|(outcome, _)| outcome.verdict() == wanted);
        if any(Verdict::Disagree) || self.engines.verdict == Verdict::Disagree {
            Verdict::Disagree
        } else if any(Verdict::Inconclusive) {
            Verdict::Inconclusive
        } else {
            Verdict::Agree
        }
    }

    fn json(&self, solvers: &[Subject]) -> String {
        let status = self.probe.status();
        let answers = solvers.iter().zip(&self.outcomes).map(|(solver, (outcome, time))| {
            let (answer, fault, note) = match outcome {
                Outcome::Right => (status, None, None),
                Outcome::Wrong(fault, seen) => ("wrong", Some(*fault), Some(seen.as_str())),
                _ => ("unknown", None, None),
            };
            let (name, seconds) = (solver.label(), Some(record::seconds(*time)));
            Said { name, answer: answer.into(), seconds, fault, note, pieces: None }
        });
        let (case, verdict, answers) = (self.number, self.verdict(), answers.collect());
        record::line(&Record {
            schema: record::SCHEMA,
            case,
            verdict,
            status: Some(status),
            answers,
        })
    }
}
