//! `polycover check --replay`: runs saved findings again, and changes none of them.

use std::path::Path;
use std::time::Duration;

use clap::{Args as _, FromArgMatches};
use polycover::check::{Outcome, Probe, Verdict};
use polycover::render::visible;
use polycover::{Cancel, Error, Goal, Limits, Result, Settings};
use serde::Serialize;

use super::entrant::{Named, read_formula};
use super::saved::{CASES, Folder, ORIGINAL, Report, SHRUNK, Sample, Saved};
use super::{Args, testing};
use crate::cli::method::on_interrupt;
use crate::cli::present::Printer;
use crate::cli::source::Source;
use crate::cli::{Exit, record, within};

#[derive(Serialize)]
struct Replayed {
    schema: u32,
    finding: String,
    name: String,
    verdict: Verdict,
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

pub fn run(args: &Args, path: &Path) -> Result<Exit> {
    let read = |folder: Folder| Ok((folder.read_index()?, folder));
    let findings = Folder::all_in(path)?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    let (cancel, mut printer, mut verdicts) = (on_interrupt(), Printer::new(true), Vec::new());
    for (finding, folder) in &findings {
        let replayed = match finding {
            Saved::Solver(report) => solvers(args, folder, report, &cancel),
            Saved::Disagreement { flags, .. } => disagreement(args, folder, flags, &cancel),
        };
        for line in replayed.map_err(|error| within(folder.0.display(), error))? {
            let Replayed { finding, name, outcome, note, .. } = &line;
            let note = note.as_ref().map_or(String::new(), |note| format!(" ({note})"));
            let text = visible(&format!("{finding}: {name}: {outcome}{note}")) + "\n";
            printer.print(&if args.json { record::line(&line) } else { text })?;
            verdicts.push(line.verdict);
        }
    }
    if !args.json {
        let [pass, fail, open] = [Verdict::Agree, Verdict::Disagree, Verdict::Inconclusive]
            .map(|verdict| verdicts.iter().filter(|&&each| each == verdict).count());
        printer.print(&format!("{pass} pass, {fail} fail, {open} inconclusive\n"))?;
    }
    Ok(super::exit(verdicts.into_iter()))
}

/// A finding passes only if the case as it was first seen passes too.
fn solvers(
    args: &Args,
    folder: &Folder,
    report: &Report,
    cancel: &Cancel,
) -> Result<Vec<Replayed>> {
    let untimed = args.resources.limits(cancel).time(Duration::from_secs(u32::MAX.into()));
    let saved_time = Duration::try_from_secs_f64(report.time_limit)
        .map_err(|fault| Error::Invalid(format!("its time limit: {fault}")))?;
    let limits = untimed.clone().time(args.resources.time_limit.unwrap_or(saved_time));
    let settings = parse(&report.settings)?.settings(Settings::default())?;
    let stages = [(SHRUNK, report.shrunk.as_ref()), (ORIGINAL, Some(&report.original))];
    let mut probes = Vec::new();
    for (stage, sample) in stages {
        probes.extend(
            sample.map(|sample| load(folder, stage, sample, &settings, &untimed)).transpose()?,
        );
    }
    let mut solvers = args.solvers();
    if solvers.is_empty() {
        solvers.push(report.solver.clone());
    }
    let replay = |named: Named| {
        let (name, mut subject) = (named.label(), named.enter()?.subject);
        subject.proves |= args.proofs;
        let mut worst = Outcome::Right;
        for probe in &probes {
            match subject.test(probe, &limits)? {
                Outcome::Right => {}
                Outcome::Unknown => worst = Outcome::Unknown,
                fault => {
                    worst = fault;
                    break;
                }
            }
        }
        let (verdict, outcome) = (testing::verdict(&worst), testing::word(&worst));
        let note = if let Outcome::Wrong(_, seen) = worst { Some(seen) } else { None };
        let finding = folder.0.display().to_string();
        Ok(Replayed { schema: record::SCHEMA, finding, name, verdict, outcome, note })
    };
    solvers.into_iter().map(replay).collect()
}

/// The status is found again, so an edited file cannot put a solver in the wrong.
fn load(
    folder: &Folder,
    stage: &str,
    sample: &Sample,
    settings: &Settings,
    limits: &Limits,
) -> Result<Probe> {
    let source = Source { file: Some(folder.0.join(format!("{stage}.txt"))), ..Source::default() };
    let case = source.cases(Goal::Pack)?.into_iter().next();
    let case = case.ok_or_else(|| Error::Invalid(format!("{stage}.txt holds no case")))?;
    let formula = read_formula(&folder.0.join(format!("{stage}.cnf")))?;
    let probe = Probe::new(case.problem, settings.clone(), true, limits)?;
    let probe = probe.with_formula(formula, limits)?;
    if probe.status() != sample.status {
        let (found, saved) = (probe.status(), &sample.status);
        return Err(Error::Invalid(format!("{stage}.cnf is {found}, but was saved as {saved}")));
    }
    Ok(probe)
}

fn disagreement(
    args: &Args,
    folder: &Folder,
    flags: &[String],
    cancel: &Cancel,
) -> Result<Vec<Replayed>> {
    let mut saved = parse(flags)?;
    saved.source.file = Some(folder.0.join(CASES));
    saved.resources.time_limit = args.resources.time_limit.or(saved.resources.time_limit);
    if !args.solvers().is_empty() {
        (saved.solver, saved.solver_lib) = (args.solver.clone(), args.solver_lib.clone());
        saved.via = args.via;
    }
    saved.program = args.program.clone().or(saved.program);
    let rows = saved.rows(|| cancel.clone(), polycover::check::Contender::answer_or_crash)?.1;
    let (verdict, outcome) = match super::exit(rows.iter().map(|row| row.verdict)) {
        Exit::Answered => (Verdict::Agree, "passes"),
        Exit::Stopped => (Verdict::Inconclusive, "unknown"),
        _ => (Verdict::Disagree, "disagree"),
    };
    let labels = rows.iter().take(1).flat_map(|row| &row.entries).map(|entry| entry.label.as_str());
    let (finding, name) = (folder.0.display().to_string(), Vec::from_iter(labels).join(", "));
    Ok(vec![Replayed { schema: record::SCHEMA, finding, name, verdict, outcome, note: None }])
}

fn parse(flags: &[String]) -> Result<Args> {
    let command = Args::augment_args(clap::Command::new("check").no_binary_name(true));
    let parsed = command.try_get_matches_from(flags).and_then(|got| Args::from_arg_matches(&got));
    parsed.map_err(|refusal| {
        let refusal = refusal.to_string();
        let cause = refusal.lines().next().unwrap_or_default().trim_start_matches("error: ");
        Error::Invalid(format!("its flags: {cause}"))
    })
}
