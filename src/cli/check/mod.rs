//! `polycover check`.

mod given;
mod random;
mod replay;
mod table;
mod testing;

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::{Itertools, chain};
use polycover::check::{Contender, Probe, Question, Subject};
use polycover::input::Format;
use polycover::{Cancel, Engine, Error, Limits, Result, Settings, Via};

use super::claims::Claim;
use super::count::distinct;
use super::method::{Encoding, Resources, seconds};
use super::source::Source;
use super::{Exit, choice};

const RANDOM_TIME: Duration = Duration::from_secs(10);

/// Run several engines, solvers or programs on each case, and see whether they agree
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover check --random 200 --seed 1 --engine sat,frontier,backtrack"
)]
pub struct Args {
    /// The engines, separated by commas [default: sat and backtrack; sat, dlx and frontier with
    /// --count; all with --random; auto with --expect or --program]
    #[arg(long, alias = "engines", value_name = "NAMES", value_delimiter = ',')]
    #[arg(value_parser = choice!(Engine), ignore_case = true)]
    engine: Vec<Engine>,
    /// A solver to run as well, or to test on CNF files or with --random; repeatable. A prefix, as in 'opb:clasp',
    /// gives it a format of its own
    #[arg(long, value_name = "COMMAND")]
    solver: Vec<String>,
    /// The format that the --solver commands read [default: dimacs]
    #[arg(long, value_name = "FORMAT", value_parser = choice!(Via), ignore_case = true)]
    #[arg(requires = "solver")]
    via: Option<Via>,
    /// An IPASIR shared library to run or test likewise; repeatable
    #[arg(long, value_name = "FILE")]
    solver_lib: Vec<PathBuf>,
    /// A file of answers to check, a line per case
    #[arg(long, value_name = "OUT", conflicts_with = "random")]
    expect: Option<PathBuf>,
    /// A judge solution to check. It gets the cases on standard input
    #[arg(long, value_name = "COMMAND")]
    program: Option<String>,
    /// Compare the numbers of solutions, as a BOARDCOVER file does by itself
    #[arg(long)]
    count: bool,
    /// Compare the numbers of solutions up to symmetry
    #[arg(long)]
    unique: bool,
    /// Also hold hints and symmetric solutions against the reference, as --random does
    #[arg(long, conflicts_with_all = ["count", "unique"])]
    thorough: bool,
    /// Make this many cases, vary the settings too, and shrink and save what goes wrong
    #[arg(long, value_name = "N", conflicts_with_all = ["file", "board", "case", "moves", "goal"])]
    #[arg(conflicts_with_all = ["sizes", "omit", "leave", "grid", "wrap", "apart"])]
    random: Option<usize>,
    /// The same seed gives the same cases
    #[arg(long, value_name = "S", default_value_t = 1, requires = "random")]
    seed: u64,
    /// Where the shrunk case is saved [default: disagreement-SEED-CASE.txt]
    #[arg(short, long, value_name = "OUT", requires = "random")]
    output: Option<PathBuf>,
    /// Keep a finding for each solver and fault in this folder [default: the first, as finding-SEED-CASE]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Run saved findings again, with the --solver or --program that is given
    #[arg(long, value_name = "DIR")]
    #[arg(conflicts_with_all = ["random", "save", "shrink_time", "file", "board", "case", "expect", "engine", "count", "unique", "Encoding"])]
    replay: Option<PathBuf>,
    /// About how many conflicts a solver under test needs for a formula; 0 gives tiny problems of
    /// every kind [default: 100]
    #[arg(long, value_name = "N", requires = "random")]
    #[arg(value_parser = clap::value_parser!(u64).range(..=100_000))]
    conflicts: Option<u64>,
    /// Ask a solver under test for DRAT or LRAT proofs, and check them, as {proof} in its command does
    #[arg(long, conflicts_with_all = ["solver_lib", "via"])]
    proofs: bool,
    /// The time for shrinking each finding of a solver under test [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    shrink_time: Option<Duration>,
    /// Print a JSON object per case
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    source: Source,
    /// If FILE is a DIMACS CNF formula to test the solvers on: more of them
    #[arg(value_name = "MORE", help_heading = None)]
    more: Vec<PathBuf>,
    #[command(flatten)]
    encoding: Encoding,
}

pub fn run(args: &Args) -> Result<Exit> {
    // A solver that is not there is the user's mistake, and not a crash.
    args.solver_lib.iter().try_for_each(|path| super::stdout::load_library(path).map(drop))?;
    args.solvers().iter().try_for_each(|solver| solver.solving(Settings::default()).map(drop))?;
    if let Some(folder) = &args.replay {
        return replay::run(args, folder);
    }
    let files = chain(&args.source.file, &args.more).cloned().collect_vec();
    let has_judge = args.program.is_some() || args.source.details.format.is_some();
    let tests = args.random.is_some() && !args.solvers().is_empty() && !args.counts() && !has_judge;
    let cause = match args.random {
        _ if files.iter().any(|file| Probe::is_formula(file)) => return on_files(args, &files),
        _ if !args.more.is_empty() => "give one file of problems, or CNF files",
        _ if tests => return testing::run(args, &[]),
        _ if args.conflicts.is_some() || args.proofs || args.shrink_time.is_some() => {
            "--conflicts, --proofs and --shrink-time are for testing a solver: they need --solver or \
             --solver-lib with --random or CNF files, and no --count, --unique, --program or --format"
        }
        Some(count) => return random::run(args, count),
        None if args.save.is_some() => "--save needs --random or CNF files",
        None => return given::run(args),
    };
    Err(Error::Invalid(cause.into()))
}

/// Tests the solvers on formulas, unless there are flags that are about problems.
fn on_files(args: &Args, files: &[PathBuf]) -> Result<Exit> {
    let has_problem_flag = !args.source.details.words().is_empty()
        || args.source.details.case.is_some()
        || args.encoding.settings(Settings::default())? != Settings::default();
    let asks_more = args.counts() || args.thorough || !args.engine.is_empty();
    let cause = if args.output.is_some() || args.conflicts.is_some() {
        "--output and --conflicts are for --random; --save keeps the findings on formulas"
    } else if args.solvers().is_empty() {
        "a formula is for testing a solver; give --solver or --solver-lib"
    } else if has_problem_flag || asks_more || args.expect.is_some() || args.program.is_some() {
        "a formula is fixed, so flags for problems, encodings, engines and judges do not apply"
    } else {
        // A damaged file is told before any solver has spent its time.
        for file in files {
            Claim::Input(file.clone()).stake()?;
            Probe::read(file)?;
        }
        return testing::run(args, files);
    };
    Err(Error::Invalid(cause.into()))
}

impl Args {
    /// A prefix such as `opb:` gives one command a format of its own.
    fn solvers(&self) -> Vec<Subject> {
        let program = |line: &String| {
            let own = line.split_once(':').and_then(|(via, rest)| Some((via.parse().ok()?, rest)));
            let (via, command) = own.unwrap_or((self.via.unwrap_or(Via::Dimacs), line));
            Subject::Program { command: command.into(), via, proofs: self.proofs }
        };
        let polycover = super::launch::program;
        let library =
            |path: &PathBuf| Subject::Library { library: path.clone(), polycover: polycover() };
        self.solver.iter().map(program).chain(self.solver_lib.iter().map(library)).collect()
    }

    /// The flags that name its solvers and its program.
    fn outsiders(&self) -> Vec<String> {
        let program = self.program.iter().flat_map(|line| ["--program".into(), line.clone()]);
        self.solvers().iter().flat_map(naming).chain(program).collect()
    }

    /// For random cases and for formulas.
    fn limits(&self, cancel: &Cancel) -> Limits {
        let time = self.resources.time_limit.or(self.random.map(|_| RANDOM_TIME));
        time.into_iter().fold(self.resources.limits(cancel), Limits::time)
    }

    fn counts(&self) -> bool {
        self.count || self.unique
    }

    fn question(&self, format: Option<Format>) -> Question {
        let judge_counts = format == Some(Format::Boardcover) && self.source.details.goal.is_none();
        if self.counts() || judge_counts {
            Question::HowMany(distinct(self.unique))
        } else if self.thorough || self.random.is_some() && format.is_none() {
            Question::Thorough
        } else {
            Question::Best
        }
    }

    fn engines(&self, question: Question) -> Result<Vec<Engine>> {
        let has_outsider = self.expect.is_some() || self.program.is_some();
        let mut engines = match (&self.engine[..], question) {
            ([], _) if has_outsider => vec![Engine::Auto],
            ([], _) if self.random.is_some() => Engine::ALL.to_vec(),
            ([], Question::Best | Question::Thorough) => vec![Engine::Sat, Engine::Backtrack],
            ([], _) => vec![Engine::Sat, Engine::Dlx, Engine::Frontier],
            (named, _) => named.to_vec(),
        };
        if engines.len() + self.solvers().len() < 2 && !has_outsider {
            let is_reference = engines == [Engine::Backtrack];
            engines.push(if is_reference { Engine::Sat } else { Engine::Backtrack });
        }
        match engines.iter().copied().duplicates().next() {
            Some(twice) => Err(Error::Invalid(format!("--engine names `{twice}` twice"))),
            None => Ok(engines),
        }
    }

    /// `usual` holds the settings that no flag changes.
    fn contenders(&self, question: Question, usual: Settings) -> Result<Vec<Contender>> {
        let (engines, settings) = (self.engines(question)?, self.encoding.settings(usual)?);
        let own = |it: Engine| Ok(Contender::new(it.name(), settings.clone().with_engine(it)));
        let outside = |it: Subject| Ok(Contender::new(it.label(), it.solving(settings.clone())?));
        chain(engines.into_iter().map(own), self.solvers().into_iter().map(outside)).collect()
    }
}

/// The flags that name `solver`.
fn naming(solver: &Subject) -> Vec<String> {
    let is_library = matches!(solver, Subject::Library { .. });
    let proofs = matches!(solver, Subject::Program { proofs: true, .. }).then(|| "--proofs".into());
    let flag = if is_library { "--solver-lib" } else { "--solver" };
    chain([flag.into(), solver.label()], proofs).collect()
}

/// The command that replays the finding in `folder` with the solvers or programs of `flags`.
fn replay_command(folder: &Path, flags: &[String]) -> String {
    let folder = folder.to_string_lossy().into_owned();
    format!("polycover check --replay {}", shell_words::join(chain([&folder], flags)))
}
