//! `polycover decode`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use polycover::export::Reply;
use polycover::{Error, Result, input};

use super::method::{on_interrupt, seconds};
use super::present::{Presenter, Style};
use super::source::{Case, open, read_bytes};
use super::{Exit, memory, output};

/// Room for the largest formula that `export` writes.
const MAX_BYTES: usize = 2000 << 20;
/// The usual time for a bound, and the least for the check of the model.
const MOMENT: Duration = Duration::from_secs(1);

/// Turn another solver's output for an exported formula into a verified packing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cadical t8.cnf | polycover decode t8.cnf - --show")]
pub struct Args {
    /// The file that `polycover export` wrote, with any variables and clauses that you added
    formula: PathBuf,
    /// What the solver printed; `-` or nothing reads standard input
    output: Option<PathBuf>,
    /// Stop this long after the output has ended [default: no limit for the check of the model,
    /// and 1 for an upper bound to go with it]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    style: Style,
}

pub fn read_text(path: Option<&Path>) -> Result<String> {
    let (name, bytes) = read_bytes(path, MAX_BYTES)?;
    memory::check(3 * bytes.len(), &format!("reading {name}"))?;
    input::decode_text(&bytes).map_err(|error| error.within(name))
}

pub fn run(args: &Args) -> Result<Exit> {
    let is_stdin = |path: Option<&Path>| path.is_none_or(|path| path == Path::new("-"));
    if is_stdin(Some(&args.formula)) && is_stdin(args.output.as_deref()) {
        return Err(Error::Invalid("only one of FORMULA and OUTPUT can be standard input".into()));
    }
    let formula = read_text(Some(&args.formula))?;
    // A solver's output may be longer than the memory.
    let reply = Reply::read(&formula, open(args.output.as_deref(), usize::MAX)?.1)?;
    drop(formula);
    let mut limits = memory::limits().cancel(on_interrupt());
    if let Some(time) = args.time_limit {
        limits = limits.time(time.max(MOMENT));
    }
    let mut presenter = Presenter::new(&args.style)?;
    let decoded = reply.decode(&limits, args.time_limit.or(Some(MOMENT)))?;
    presenter.extended = Some(decoded.extended);
    let case = Case::new(decoded.case, decoded.problem);
    match &decoded.claim {
        Some(_) if decoded.solution.packing.is_none() && !args.style.json => {
            output::print("unsatisfiable\n")?
        }
        _ => presenter.solution(&case, &decoded.solution)?,
    }
    if decoded.extended {
        output::note("the formula was extended, so a solver's claim says nothing about the puzzle");
    }
    if let Some(claim) = &decoded.claim {
        output::note(format_args!(
            "the solver says that {claim}; that is its word, not a proof checked here"
        ));
    }
    if let Some(claim) = &decoded.doubted {
        output::note(format_args!(
            "the solver says that {claim}, but it would say so under a gap or a limit too, so \
             that is no bound; `solve --solver` runs it with exact settings"
        ));
    }
    presenter.finish()?;
    Ok(if decoded.gave_up { Exit::Stopped } else { Exit::Answered })
}
