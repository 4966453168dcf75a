//! The flags that choose how to solve, and with what resources.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use polycover::{
    AtMostOne, Cancel, Choices, Counter, Engine, Error, Limits, Over, Result, Search, Settings,
    Shortcut, Via,
};

use super::choice;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Encoding")]
pub struct Encoding {
    /// The textbook formula and nothing else; the flags below change it one step at a time
    #[arg(long)]
    plain: bool,
    /// The at-most-one encoding
    #[arg(long, value_name = "NAME", value_parser = choice!(AtMostOne), ignore_case = true)]
    amo: Option<AtMostOne>,
    /// The counter that bounds the value
    #[arg(long, value_name = "NAME", value_parser = choice!(Counter), ignore_case = true)]
    counter: Option<Counter>,
    /// What the counter counts
    #[arg(long, value_name = "WHAT", value_parser = choice!(Over), ignore_case = true)]
    over: Option<Over>,
    /// The order in which values are tried
    #[arg(long, value_name = "ORDER", value_parser = choice!(Search), ignore_case = true)]
    search: Option<Search>,
    /// Use a fresh solver for each bound
    #[arg(long)]
    fresh: bool,
    /// Permute the variables and clauses that a solver sees, the same way for the same seed
    #[arg(long, value_name = "SEED")]
    shuffle: Option<u64>,
    /// Shortcuts to switch on, separated by commas
    #[arg(long, value_name = "STEPS", value_parser = choice!(Shortcut), ignore_case = true)]
    #[arg(value_delimiter = ',')]
    with: Vec<Shortcut>,
    /// Shortcuts and methods to switch off
    #[arg(long, value_name = "STEPS", value_parser = switches(), ignore_case = true)]
    #[arg(value_delimiter = ',')]
    without: Vec<String>,
}

fn switches() -> PossibleValuesParser {
    PossibleValuesParser::new([Shortcut::NAMES, polycover::Method::NAMES].concat())
}

impl Encoding {
    pub fn choices(&self) -> Choices {
        let Self { plain, amo: at_most_one, counter, over, search, fresh, shuffle, with, without } =
            self.clone();
        let none = Choices::default();
        Choices { plain, at_most_one, counter, over, search, fresh, shuffle, with, without, ..none }
    }

    pub fn settings(&self, usual: Settings) -> Result<Settings> {
        self.choices().apply(usual)
    }
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Method")]
pub struct Method {
    /// The method of search [default: auto]
    #[arg(long, value_name = "NAME", value_parser = choice!(Engine), ignore_case = true)]
    engine: Option<Engine>,
    /// A solver to run in place of varisat, such as 'cadical -q'. The formula's path goes
    /// where {} stands, or last
    #[arg(long, value_name = "COMMAND")]
    solver: Option<String>,
    /// An IPASIR shared library to use in place of varisat. It keeps its learned clauses
    #[arg(long, value_name = "FILE", conflicts_with = "solver")]
    solver_lib: Option<PathBuf>,
    /// The format that the solver reads [default: dimacs]
    #[arg(long, value_name = "FORMAT", value_parser = choice!(Via), ignore_case = true)]
    via: Option<Via>,
    #[command(flatten)]
    pub resources: Resources,
    #[command(flatten)]
    encoding: Encoding,
}

impl Method {
    pub fn settings(&self) -> Result<Settings> {
        let solver = self.solver.as_ref().map(|command| words("--solver", command)).transpose()?;
        if let Some(setting) = solver.as_deref().and_then(polycover::sat::inexact_setting) {
            super::output::note(format_args!(
                "note: `{setting}` is not known to keep the solver exact, so its packings count, \
                 and its \"optimal\" or \"infeasible\" does not"
            ));
        }
        let library = self.solver_lib.as_deref().map(super::stdout::load_library).transpose()?;
        let usual = library.into_iter().fold(Settings::default(), Settings::with_library);
        Choices { engine: self.engine, solver, via: self.via, ..self.encoding.choices() }
            .apply(usual)
    }
}

/// Splits a command as a shell would, without running one.
pub fn words(flag: &str, command: &str) -> Result<Vec<String>> {
    match shell_words::split(command) {
        Ok(words) if words.is_empty() => {
            Err(Error::Invalid(format!("{flag}: the command is empty")))
        }
        Ok(words) => Ok(words),
        Err(fault) => Err(Error::Invalid(format!("{flag}: {fault}"))),
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct Resources {
    /// Stop each case after this long, and report what is known
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Show each turn of a method on standard error: its work and time, and what it gained
    #[arg(long)]
    verbose: bool,
}

impl Resources {
    pub fn limits(&self, cancel: &Cancel) -> Limits {
        const MAX_THREADS: usize = 1024;
        let mut limits = super::memory::limits().cancel(cancel.clone());
        if let Some(time) = self.time_limit {
            limits = limits.time(super::reading::left_of(time));
        }
        if self.verbose {
            limits = super::trace::start(limits);
        }
        let threads = self.threads.map_or_else(|| limits.thread_count(), usize::from);
        limits.threads(threads.min(MAX_THREADS))
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|s| Duration::try_from_secs_f64(s).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 10 or 0.5".into())
}

/// A handle that Ctrl-C triggers. A second Ctrl-C ends the program at once.
///
/// Call it after standard input is read, so that Ctrl-C still breaks off a waiting read.
pub fn on_interrupt() -> Cancel {
    const PATIENCE: Duration = Duration::from_millis(200);
    let cancel = Cancel::new();
    let (handle, mut first) = (cancel.clone(), None);
    // Without a handler Ctrl-C ends the program at once, which is a fair fallback.
    let _ = ctrlc::set_handler(move || {
        // `timeout` and some shells deliver one interruption as two signals.
        if first.get_or_insert_with(std::time::Instant::now).elapsed() > PATIENCE {
            std::process::exit(3);
        }
        handle.cancel();
    });
    cancel
}
