//! `polycover check` with solvers under test, on random formulas or on the user's own.

use std::path::PathBuf;
use std::time::Duration;

use itertools::{Itertools, chain};
use polycover::check::{Outcome, Probe, Shelf, Subject, Tested, test_solvers};
use polycover::render::{Align, Table};
use polycover::{Limits, Result, input};

use super::table::{self, Record, Said};
use super::{Args, naming, replay_command};
use crate::cli::method::on_interrupt;
use crate::cli::output::{OutputFile, note};
use crate::cli::present::Printer;
use crate::cli::progress::Job;
use crate::cli::{Exit, record};

const USUAL_CONFLICTS: u64 = 100;
const USUAL_SHRINK_TIME: Duration = Duration::from_secs(10);

/// Without `files`, the formulas are random.
pub fn run(args: &Args, files: &[PathBuf]) -> Result<Exit> {
    let (cancel, solvers) = (on_interrupt(), args.solvers());
    let (limits, mut shelf) = (args.limits(&cancel), Shelf::open(args.save.clone(), args.seed)?);
    let count = args.random.unwrap_or(files.len());
    let effort = args.shrink_time.unwrap_or(USUAL_SHRINK_TIME);
    let conflicts = args.conflicts.unwrap_or(USUAL_CONFLICTS);
    let make = |case: usize, limits: &Limits| match files.get(case - 1) {
        Some(file) => Probe::read(file),
        None => Probe::random(args.seed, case, conflicts, &|it| args.encoding.settings(it), limits),
    };
    let mut chosen_file = OutputFile::open_if(args.output.as_ref())?;
    let (mut printer, job) = (Printer::new(true), Job::start(0, String::new));
    let (mut verdicts, mut rows, mut failures) = (Vec::new(), Vec::new(), Vec::new());

    test_solvers(&solvers, &args.engine, count, make, &limits, |tested| {
        let Tested { case, probe, .. } = &tested;
        let file = files.get(case - 1).map(|file| file.display().to_string());
        verdicts.push(tested.verdict);
        if args.json {
            printer.print(&json(&tested, file.as_deref(), &solvers))?;
        }
        if tested.dispute.is_some() {
            table::print(&mut printer, tested.dispute.as_slice(), args.json)?;
        }
        for (solver, (outcome, time)) in solvers.iter().zip(&tested.outcomes) {
            let (label, seconds) = (solver.label(), format!("{:.3}", time.as_secs_f64()));
            if file.is_some() || *outcome == Outcome::Unknown {
                let (name, status) = (file.clone().unwrap_or(case.to_string()), probe.status());
                rows.push([name, status.into(), label.clone(), outcome.name().into(), seconds]);
            }
            let Outcome::Wrong(fault, seen) = outcome else { continue };
            failures.push(([label.clone(), fault.to_string()], *case));
            job.update(|| format!("shrinking case {case}"));
            let kept = shelf.keep_failure(&tested, solver, outcome, effort, &limits)?;
            let Some((folder, shrunk)) = kept else { continue };
            let least = shrunk.as_ref().unwrap_or(probe);
            if let Some((file, problem)) = chosen_file.take().zip(least.problem()) {
                file.write(&input::write(std::slice::from_ref(problem))?.1)?;
            }
            let [from, to] = [probe, least].map(|each| each.cnf().clause_count());
            let fate = match shrunk {
                _ if cancel.is_cancelled() => {
                    format!("shrinking was interrupted at {to} of {from} clauses, and it is saved")
                }
                Some(_) => format!("it is shrunk from {from} clauses to {to} and saved"),
                None => "it is saved unshrunk".into(),
            };
            let name = file.clone().unwrap_or(format!("case {case}"));
            note(format_args!("{name}: {fault} of {label} ({seen}); {fate}"));
            note(format_args!("to see it again: {}", replay_command(&folder, &naming(solver))));
        }
        job.update(|| format!("{case} of {count} cases done"));
        Ok(())
    })?;

    if let (all @ 2.., None) = (failures.len(), &args.save) {
        note(format_args!("only the first of {all} failures is saved; --save keeps all"));
    }
    if !args.json {
        let (left, right) = (Align::Left, Align::Right);
        let case = ("case", if files.is_empty() { right } else { left });
        let columns =
            [case, ("status", left), ("solver", left), ("outcome", left), ("seconds", right)];
        let groups = failures.iter().map(|it| &it.0).unique().map(|kind| {
            let cases = failures.iter().filter(|it| it.0 == *kind).map(|it| it.1).collect_vec();
            chain(kind.clone(), [table::listed(&cases)])
        });
        let by_fault = shown(["solver", "fault", "cases"].map(|it| (it, left)), groups.collect());
        let last = table::tally(&verdicts, "agree", "disagree");
        printer.print(&[shown(columns, rows), by_fault, last].concat())?;
    }
    Ok(table::exit(&verdicts, count))
}

/// A table and an empty line, if there are any `rows`.
fn shown<const N: usize>(
    columns: [(&str, Align); N],
    rows: Vec<impl IntoIterator<Item = String>>,
) -> String {
    let (mut table, is_empty) = (Table::new(columns), rows.is_empty());
    rows.into_iter().for_each(|row| table.push(row));
    if is_empty { String::new() } else { table.terminal() + "\n" }
}

fn json(tested: &Tested, file: Option<&str>, solvers: &[Subject]) -> String {
    let (case, verdict, status) = (tested.case, tested.verdict, tested.probe.status());
    let answers = solvers.iter().zip(&tested.outcomes).map(|(solver, (outcome, time))| {
        let (answer, fault, note) = match outcome {
            Outcome::Right => (status, None, None),
            Outcome::Wrong(fault, seen) => ("wrong", Some(*fault), Some(seen.as_str())),
            _ => ("unknown", None, None),
        };
        let (name, seconds) = (solver.label(), Some(record::seconds(*time)));
        Said { name, answer: answer.into(), seconds, fault, note, pieces: None }
    });
    let (schema, status, answers) = (record::SCHEMA, Some(status), answers.collect());
    record::line(&Record { schema, case, file, verdict, status, answers })
}
