//! The commands, a file each, and the one place that turns their errors into exit statuses.

mod advice;
mod cases;
mod check;
mod claims;
mod compare;
mod count;
mod decode;
mod export;
mod generate;
mod help;
mod launch;
mod list;
mod memory;
mod method;
mod notes;
pub mod output;
mod packed;
mod pages;
mod paths;
mod present;
mod progress;
mod reading;
mod record;
mod smallest;
mod solve;
mod source;
mod stdout;
mod suite;
mod trace;
mod verify;
mod wanted;
mod words;

use std::io::ErrorKind;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use polycover::compare::Study;
use polycover::render::visible;
use polycover::{Error, Result};

pub use launch::Launch;

const AFTER_HELP: &str = "\
Example:
  polycover solve --board 6x6 --piece T4 --show

Exit status: 0 answered; 1 engines disagree or a check failed; 2 bad input or usage; 3 stopped early.";

/// Board packing and exact cover through SAT, cross-checked and with certificates
#[derive(Parser)]
#[command(name = "polycover", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    memory: memory::Flag,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Check(check::Args),
    Count(count::Args),
    List(list::Args),
    Export(export::Args),
    Decode(decode::Args),
    Verify(verify::Args),
    Generate(generate::Args),
    Compare(compare::Args),
    #[command(hide = true)]
    DimacsSolver(compare::dimacs_solver::Args),
    Suite(suite::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  polycover completions bash > polycover.bash")]
    Completions {
        /// The shell to complete in
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// How a command ended. Of several cases, the last variant that occurs decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    #[default]
    Answered,
    Stopped,
    Failed,
    BadInput,
    /// Only in a run of `compare`, which does not blame the configuration for it.
    SetUpFailed,
}

/// Gives the exit status.
pub fn run(launch: Launch) -> u8 {
    launch::note(launch);
    let flags = command()
        .try_get_matches_from(launch::words())
        .unwrap_or_else(|refusal| advice::with_tip(inert(refusal)).exit());
    match dispatch(&flags).unwrap_or_else(report) {
        Exit::Answered => 0,
        Exit::Failed => 1,
        Exit::BadInput => 2,
        Exit::Stopped => 3,
        Exit::SetUpFailed => Study::SET_UP_FAILED,
    }
}

fn command() -> clap::Command {
    let is_short = launch::words().any(|word| word == "-h");
    if is_short { help::short(Cli::command()) } else { Cli::command() }
}

/// clap quotes arguments as they are, so it is asked again with their control characters spelt out.
fn inert(refusal: clap::Error) -> clap::Error {
    let words = launch::words().map(|word| visible(&word.to_string_lossy()));
    let again = command().try_get_matches_from(words).err();
    again.unwrap_or_else(|| clap::Error::new(refusal.kind()))
}

fn dispatch(flags: &ArgMatches) -> Result<Exit> {
    let cli = Cli::from_arg_matches(flags).unwrap_or_else(|refusal| refusal.exit());
    if let Some((command, flags)) = flags.subcommand() {
        // The limit of `compare` is for its runs.
        let time_limit =
            flags.try_get_one("time_limit").ok().flatten().filter(|_| command != "compare");
        time_limit.copied().into_iter().for_each(reading::allow);
        cli.memory.apply();
        paths::survey(command, flags)?;
    }
    match cli.command {
        Command::Solve(args) => solve::run(&args),
        Command::Count(args) => count::run(&args),
        Command::List(args) => list::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Decode(args) => decode::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::DimacsSolver(args) => compare::dimacs_solver::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Suite(args) => suite::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Completions { shell } => completions(shell),
    }
}

fn report(error: Error) -> Exit {
    let exit = match &error {
        Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe => {
            return Exit::Answered;
        }
        Error::Io { .. } if std::env::var_os(Study::RUN_VARIABLE).is_some() => Exit::SetUpFailed,
        Error::Rejected(_) | Error::Refuted(_) => Exit::Failed,
        Error::Stopped => Exit::Stopped,
        _ => Exit::BadInput,
    };
    let message = match error {
        Error::Io { place, source } => format!("{}: {source}", visible(&place)),
        Error::Input(_) => error.to_string(),
        _ => advice::in_flags(&error.to_string()),
    };
    output::note(format_args!("error: {message}"));
    exit
}

fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "polycover", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Answered)
}

/// A parser for one of the library's named enums. clap lists the names and suggests near misses.
macro_rules! choice {
    ($type:ty) => {
        clap::builder::TypedValueParser::try_map(
            clap::builder::PossibleValuesParser::new(<$type>::NAMES),
            |name: String| name.parse::<$type>(),
        )
    };
}
use choice;
