//! `polycover verify`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use polycover::certificate::{self, Audit};
use polycover::{Error, Goal, Result, Status};
use serde::Serialize;

use super::method::{Resources, on_interrupt};
use super::source::{Details, Source};
use super::{Exit, cases, output, record};

/// Check the certificates in a folder against a problem
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover solve boards.txt --certificate proofs && polycover verify boards.txt proofs"
)]
#[command(override_usage = "polycover verify [OPTIONS] [FILE] <DIR>")]
pub struct Args {
    /// The input; `-` or nothing reads standard input
    #[arg(value_name = "FILE")]
    first: Option<PathBuf>,
    /// The folder that `solve --certificate` wrote
    #[arg(value_name = "DIR")]
    second: Option<PathBuf>,
    /// Print a JSON object per case
    #[arg(long)]
    json: bool,
    /// Exit 3 unless every case is proved optimal or infeasible
    #[arg(long = "final")]
    wants_final: bool,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    details: Details,
}

#[derive(Serialize, Default)]
struct Record<'a> {
    schema: u32,
    case: usize,
    verified: bool,
    status: Option<Status>,
    value: Option<u64>,
    upper_bound: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<u64>,
    checked: &'a [String],
    trusted: &'a [&'a str],
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
}

pub fn run(args: &Args) -> Result<Exit> {
    // clap's own optional first positional fails when a flag stands between the two.
    let mut paths: Vec<&PathBuf> = args.first.iter().chain(&args.second).collect();
    let missing = || Error::Invalid("name the folder that `solve --certificate` wrote".into());
    let folder = paths.pop().ok_or_else(missing)?;
    std::fs::read_dir(folder).map_err(|error| Error::io(folder, error))?;
    let source = Source { file: paths.pop().cloned(), details: args.details.clone() };
    let cases = source.cases(Goal::Pack)?;
    let cancel = on_interrupt();
    let (mut exit, mut trusted) = (Exit::Answered, BTreeSet::new());
    let mut open_cases = 0_usize;
    cases::in_order(
        &cases,
        &args.resources.limits(&cancel),
        |case, limits| Ok(certificate::verify(&case.problem, case.number, folder, limits)),
        |case, audit| {
            let mut record =
                Record { schema: record::SCHEMA, case: case.number, ..Record::default() };
            let line = match &audit {
                Ok(audit @ Audit { status, value, upper_bound, checked, .. }) => {
                    open_cases += usize::from(!status.is_final());
                    trusted.extend(audit.trusted.iter().copied());
                    (record.verified, record.checked, record.trusted) =
                        (true, checked, &audit.trusted);
                    (record.status, record.value, record.upper_bound) =
                        (Some(*status), *value, *upper_bound);
                    record.lower_bound = audit.lower_bound;
                    let checked =
                        if checked.is_empty() { "nothing".into() } else { checked.join("; ") };
                    format!("{}. Checked: {checked}", claim(audit, case.problem.goal()))
                }
                Err(fault) => {
                    let is_stopped = matches!(fault, Error::Stopped | Error::TooLarge(_));
                    exit = exit.max(if is_stopped { Exit::Stopped } else { Exit::Failed });
                    record.fault = Some(fault.to_string());
                    let fault = super::advice::in_flags(&fault.to_string());
                    format!("NOT VERIFIED: {}", polycover::render::visible(&fault))
                }
            };
            output::print(&if args.json {
                record::line(&record)
            } else {
                format!("case {}: {line}\n", case.number)
            })
        },
    )?;
    if !args.json && !trusted.is_empty() {
        output::print(&format!("Still trusted: {}\n", Vec::from_iter(trusted).join("; ")))?;
    }
    if args.wants_final && open_cases > 0 {
        exit = exit.max(Exit::Stopped);
        output::note(format_args!(
            "not final: {open_cases} of {} cases are not proved optimal or infeasible",
            cases.len()
        ));
    }
    if exit == Exit::Failed {
        output::note("error: not every case has a valid certificate");
        if folder.join("manifest.json").is_file() {
            output::note("note: that is the folder of one case; name the folder above it");
        }
    }
    Ok(exit)
}

fn claim(audit: &Audit, goal: Goal) -> String {
    match (audit.status, audit.value, audit.upper_bound.or(audit.lower_bound)) {
        (Status::Infeasible, ..) => "there is no solution".into(),
        (Status::Optimal, ..) if goal == Goal::Tile => "there is a solution".into(),
        (Status::Optimal, Some(value), _) => format!("{value} is optimal"),
        (_, Some(value), Some(bound)) => {
            format!("the optimum is in {}..{}", value.min(bound), value.max(bound))
        }
        (_, Some(value), None) if goal == Goal::Fewest => format!("the optimum is at most {value}"),
        (_, None, Some(bound)) if goal == Goal::Fewest => {
            format!("no tiling has fewer than {bound} pieces")
        }
        (_, Some(value), None) => format!("the optimum is at least {value}"),
        (_, None, Some(bound)) => format!("nothing is worth more than {bound}"),
        _ => "nothing is claimed".into(),
    }
}
