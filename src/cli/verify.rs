//! `polycover verify`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use polycover::certificate::{self, Verdict};
use polycover::{Error, Goal, Result};

use super::advice::in_flags;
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
            match &audit {
                Ok(audit) => {
                    open_cases += usize::from(!audit.status.is_final());
                    trusted.extend(audit.trusted.iter().copied());
                }
                Err(Error::Stopped | Error::TooLarge(_)) => exit = exit.max(Exit::Stopped),
                Err(_) => exit = exit.max(Exit::Failed),
            }
            let verdict = Verdict::new(&case.problem, case.number, &audit);
            output::print(&match args.json {
                true => record::line(&verdict),
                false => format!("case {}: {}\n", case.number, in_flags(&verdict.to_string())),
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
