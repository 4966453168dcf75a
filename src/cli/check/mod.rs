//! `polycover check`.

mod finding;
mod random;
mod table;

use std::collections::BTreeMap;
use std::path::PathBuf;

use polycover::check::{self, Contender, Entry, Question, Verdict};
use polycover::input::{self, Format};
use polycover::{Engine, Error, Goal, Limits, Problem, Result, Settings};

use self::table::Row;
use super::count::distinct;
use super::decode::read_text;
use super::method::{Encoding, Resources, on_interrupt, words};
use super::present::Printer;
use super::source::{Case, Source};
use super::{Exit, cases, choice, output};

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
    /// A DIMACS solver to run as well; repeatable
    #[arg(long, value_name = "COMMAND")]
    solver: Vec<String>,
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
    /// Make this many cases, vary the settings too, and shrink the first disagreement
    #[arg(long, value_name = "N", conflicts_with_all = ["file", "board", "case", "moves", "goal"])]
    random: Option<usize>,
    /// The same seed gives the same cases
    #[arg(long, value_name = "S", default_value_t = 1, requires = "random")]
    seed: u64,
    /// Where the shrunk case is saved [default: disagreement-SEED-CASE.txt]
    #[arg(short, long, value_name = "OUT", requires = "random")]
    output: Option<PathBuf>,
    /// Print a JSON object per case
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    encoding: Encoding,
}

pub fn run(args: &Args) -> Result<Exit> {
    if let Some(count) = args.random {
        return random::run(args, count);
    }
    let (format, cases) = args.source.read(if args.counts() { Goal::Tile } else { Goal::Pack })?;
    let expected = args.expect.as_deref().map(|path| read_text(Some(path))).transpose()?;
    let question = args.question(format);
    let contenders = args.contenders(question, Settings::default())?;
    let cancel = on_interrupt();
    let limits = args.resources.limits(&cancel);

    let mut outsiders = Vec::new();
    if let Some(text) = expected {
        outsiders.push(match args.source.details.case {
            Some(number) => vec![check::claim("expected", &text, number)],
            None => check::claims("expected", &text, cases.len()),
        });
    }
    if let Some(command) = &args.program {
        let problems: Vec<Problem> = cases.iter().map(|case| case.problem.clone()).collect();
        let format =
            format.map_or_else(|| input::write(&problems).map(|(format, _)| format), Ok)?;
        warn_of_broken_promises(cases.iter().map(|case| (case.number, &case.problem)), format);
        outsiders.push(check::run_program(
            &words("--program", command)?,
            &problems,
            format,
            &limits,
        )?);
    }

    let mut rows = Vec::new();
    let work = |case: &Case, limits: &Limits| answers(&contenders, &case.problem, question, limits);
    cases::in_order(&cases, &limits, work, |case, mut entries| {
        entries.extend(outsiders.iter().map(|answers| answers[rows.len()].clone()));
        rows.push(Row::new(case.number, case.problem.clone(), question, entries));
        Ok(())
    })?;
    // The work is done, so a closed pipe must not hide the verdict from the exit status.
    table::print(&mut Printer::new(true), &rows, args.json)?;
    if let Some(format) = format.filter(|_| args.expect.is_some() && args.program.is_none()) {
        let disputed = rows.iter().filter(|row| row.verdict == Verdict::Disagree);
        warn_of_broken_promises(disputed.map(|row| (row.case, &row.problem)), format);
    }
    Ok(exit(rows.iter().map(|row| row.verdict)))
}

/// A line for each promise of the judge that some of the numbered `cases` break.
fn warn_of_broken_promises<'a>(cases: impl Iterator<Item = (usize, &'a Problem)>, format: Format) {
    const MOST_NAMED: usize = 10;
    let mut broken = BTreeMap::<_, Vec<usize>>::new();
    for (number, problem) in cases {
        if let Some(promise) = check::broken_promise(problem, format) {
            broken.entry(promise).or_default().push(number);
        }
    }
    for (promise, numbers) in broken {
        let named =
            Vec::from_iter(numbers.iter().take(MOST_NAMED).map(usize::to_string)).join(", ");
        let cases = match numbers.len() {
            1 => format!("case {named} is"),
            2..=MOST_NAMED => format!("cases {named} are"),
            all => format!("cases {named} and {} more are", all - MOST_NAMED),
        };
        output::note(format_args!(
            "warning: {cases} past the limits of the {format} judge, which promises {promise}; a \
             program that it accepts may fail there"
        ));
    }
}

impl Args {
    fn counts(&self) -> bool {
        self.count || self.unique
    }

    fn question(&self, format: Option<Format>) -> Question {
        let judge_counts = format == Some(Format::Boardcover) && self.source.details.goal.is_none();
        if self.counts() || judge_counts {
            Question::HowMany(distinct(self.unique))
        } else {
            Question::Best
        }
    }

    /// `usual` holds the settings that no flag changes.
    fn contenders(&self, question: Question, usual: Settings) -> Result<Vec<Contender>> {
        let has_outsider = self.expect.is_some() || self.program.is_some();
        let mut engines = match (&self.engine[..], question) {
            ([], _) if has_outsider => vec![Engine::Auto],
            ([], _) if self.random.is_some() => Engine::ALL.to_vec(),
            ([], Question::Best) => vec![Engine::Sat, Engine::Backtrack],
            ([], _) => vec![Engine::Sat, Engine::Dlx, Engine::Frontier],
            (named, _) => named.to_vec(),
        };
        if engines.len() + self.solver.len() < 2 && !has_outsider {
            engines.push(if engines == [Engine::Backtrack] {
                Engine::Sat
            } else {
                Engine::Backtrack
            });
        }
        if let Some(twice) =
            engines.iter().enumerate().find(|&(at, engine)| engines[..at].contains(engine))
        {
            return Err(Error::Invalid(format!("--engine names `{}` twice", twice.1)));
        }
        let settings = self.encoding.settings(usual)?;
        let own = engines
            .iter()
            .map(|&engine| Ok(Contender::new(engine.name(), settings.clone().with_engine(engine))));
        let outside = self.solver.iter().map(|command| {
            let mut settings = settings.clone();
            settings.solver = Some(words("--solver", command)?);
            Ok(Contender::new(command, settings))
        });
        own.chain(outside).collect()
    }
}

fn answers(
    contenders: &[Contender],
    problem: &Problem,
    question: Question,
    limits: &Limits,
) -> Result<Vec<Entry>> {
    contenders.iter().map(|contender| contender.answer(problem, question, limits)).collect()
}

fn exit(verdicts: impl Iterator<Item = Verdict>) -> Exit {
    let exits = verdicts.map(|verdict| match verdict {
        Verdict::Agree => Exit::Answered,
        Verdict::Disagree => Exit::Failed,
        _ => Exit::Stopped,
    });
    exits.max().unwrap_or(Exit::Answered)
}
