//! `polycover check --replay`: runs saved findings again, and changes none of them. A finding may
//! be a stranger's, so only the command line names programs, libraries and files.

use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use polycover::check::{Fault, Finding, Outcome, Subject, Verdict};
use polycover::render::visible;
use polycover::{Cancel, Error, Limits, Result, Settings};
use serde::Serialize;

use super::{Args, given, naming, replay_command, table};
use crate::cli::method::on_interrupt;
use crate::cli::present::Printer;
use crate::cli::{Exit, compare, record};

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
    let (findings, mut commands) = (Finding::read_all(path)?, String::new());
    for (folder, finding) in &findings {
        let saved = lacking(args, finding).map_err(|error| error.within(folder.display()))?;
        commands.extend(saved.map(|it| format!("\n  {}", visible(&replay_command(folder, &it)))));
    }
    if !commands.is_empty() {
        let cause = "no command from a file is run. If you trust the one that was saved, give it:";
        return Err(Error::Invalid(format!("{cause}{commands}")));
    }
    let (cancel, mut printer, mut verdicts) = (on_interrupt(), Printer::new(true), Vec::new());
    for (folder, finding) in &findings {
        let lines = replay(args, folder, finding, &cancel);
        for line in lines.map_err(|error| error.within(folder.display()))? {
            let Replayed { finding, name, outcome, note, .. } = &line;
            let note = note.as_ref().map_or(String::new(), |note| format!(" ({note})"));
            let text = visible(&format!("{finding}: {name}: {outcome}{note}")) + "\n";
            printer.print(&if args.json { record::line(&line) } else { text })?;
            verdicts.push(line.verdict);
        }
    }
    if !args.json {
        printer.print(&table::tally(&verdicts, "pass", "fail"))?;
    }
    Ok(table::exit(&verdicts, 0))
}

/// The saved solvers and program, unless the user has given some in their place.
fn lacking(args: &Args, finding: &Finding) -> Result<Option<Vec<String>>> {
    Ok(match finding {
        Finding::Solver(report) => args.solvers().is_empty().then(|| naming(&report.solver)),
        Finding::Disagreement { flags, .. } => {
            let saved = parse(flags)?;
            let lacks_solver = !saved.solvers().is_empty() && args.solvers().is_empty();
            let lacks_program = saved.program.is_some() && args.program.is_none();
            (lacks_solver || lacks_program).then(|| saved.outsiders())
        }
    })
}

fn replay(args: &Args, folder: &Path, finding: &Finding, cancel: &Cancel) -> Result<Vec<Replayed>> {
    let line = |name, verdict, outcome, note| {
        let (schema, finding) = (record::SCHEMA, folder.display().to_string());
        Ok(Replayed { schema, finding, name, verdict, outcome, note })
    };
    match finding {
        Finding::Solver(report) => {
            let saved = report.time_limit.map(Duration::try_from_secs_f64).transpose();
            let saved = saved.map_err(|it| Error::Invalid(format!("its time limit: {it}")))?;
            let time = args.resources.time_limit.or(saved);
            let limits = time.into_iter().fold(args.resources.limits(cancel), Limits::time);
            let settings = parse(&report.settings)?.encoding.settings(Settings::default())?;
            let test = |mut solver| {
                // Without its proof, a solver would pass a finding about its proofs.
                if let Subject::Program { proofs, .. } = &mut solver {
                    *proofs |= report.fault == Fault::BadProof;
                }
                let outcome = report.replay(folder, &settings, &solver, &limits)?;
                let (verdict, name) = (outcome.verdict(), outcome.name());
                let note = if let Outcome::Wrong(_, seen) = outcome { Some(seen) } else { None };
                line(solver.label(), verdict, name, note)
            };
            args.solvers().into_iter().map(test).collect()
        }
        Finding::Disagreement { flags, .. } => {
            let mut saved = parse(flags)?;
            (saved.source.file, saved.expect) = (Some(folder.join(Finding::CASES)), None);
            saved.resources.time_limit = args.resources.time_limit.or(saved.resources.time_limit);
            (saved.solver, saved.solver_lib) = (args.solver.clone(), args.solver_lib.clone());
            (saved.via, saved.program) = (args.via, args.program.clone());
            let rows = given::rows(&saved, || cancel.clone())?.1;
            let verdict = rows.iter().map(|row| row.verdict).fold(Verdict::Agree, Verdict::max);
            let mut names = rows.iter().take(1).flat_map(|row| &row.entries).map(|it| &it.label);
            let outcome = match verdict {
                Verdict::Agree => "passes",
                Verdict::Disagree => "disagree",
                _ => "unknown",
            };
            Ok(vec![line(names.join(", "), verdict, outcome, None)?])
        }
    }
}

fn parse(flags: &[String]) -> Result<Args> {
    compare::parse(flags).map_err(|error| error.within("its flags"))
}
