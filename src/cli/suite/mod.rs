//! `polycover suite`.

mod origin;

use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use polycover::generate::{Family, Recipe};
use polycover::suite::{Answer, Band, Folder, Instance, Ladder, Outcome, Plan, Suite};
use polycover::{Cancel, Error, Goal, Limits, Problem, Result, input};

use self::origin::Origin;
use super::method::{Encoding, Resources, on_interrupt, seconds, words};
use super::output::{self, note};
use super::progress::Job;
use super::source::Source;
use super::{Exit, choice, within};

const USUAL_INSTANCES: usize = 20;
/// Without `--time-limit`. A generated board is soon replaced by another.
const TIME_FOR_GIVEN: Duration = Duration::from_secs(60);
const TIME_FOR_DRAWN: Duration = Duration::from_secs(10);

/// Make a benchmark family of DIMACS files with known status
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover suite --generate --board 8x8 --instances 4 -o family"
)]
pub struct Args {
    /// The folder for the formulas and manifest.csv
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// In place of twins, one formula for a model counter, with its count
    #[arg(long)]
    counting: bool,
    /// How the files are packed
    #[arg(long, value_name = "HOW", value_parser = ["xz", "gz", "none"], default_value = "xz")]
    compress: String,
    /// Go on until there are this many, half of them satisfiable [default: all, but 20 with
    /// --generate]
    #[arg(long, value_name = "N")]
    instances: Option<NonZeroUsize>,
    /// Keep only what takes the solver this much processor time, as in 1..60
    #[arg(long, value_name = "LOW..HIGH", value_parser = |text: &str| range(text, seconds))]
    seconds: Option<RangeInclusive<Duration>>,
    /// Keep only what takes the solver this many conflicts, as in 1000..50000
    #[arg(long, value_name = "LOW..HIGH", conflicts_with = "seconds")]
    #[arg(value_parser = |text: &str| range(text, str::parse::<u64>))]
    conflicts: Option<RangeInclusive<u64>>,
    /// The DIMACS solver that measures, in place of varisat. The formula's path goes where {}
    /// stands, or last
    #[arg(long, value_name = "COMMAND")]
    solver: Option<String>,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    encoding: Encoding,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Generated boards")]
struct Drawing {
    /// In place of a file: boards of this family. They start at --board, by default 10x10, and
    /// their size follows the measured hardness
    #[arg(long, value_name = "FAMILY", value_parser = choice!(Family), ignore_case = true)]
    #[arg(num_args = 0..=1, default_missing_value = "obstacles")]
    #[arg(conflicts_with_all = ["file", "format", "case", "set"])]
    #[arg(conflicts_with_all = ["sizes", "omit", "leave", "grid", "wrap", "apart"])]
    generate: Option<Family>,
    /// The cells of a random block [default: 3 to 6]
    #[arg(long, value_name = "N", requires = "generate", conflicts_with_all = ["piece", "file"])]
    cells: Option<usize>,
    /// The share of blocked cells, from 0 to 1 [default: 0.1]
    #[arg(long, value_name = "SHARE", requires = "generate", conflicts_with = "file")]
    density: Option<f64>,
    /// The same seed gives the same boards [default: 1]
    #[arg(long, value_name = "S", requires = "generate", conflicts_with = "file")]
    seed: Option<u64>,
}

fn range<T, E: ToString>(
    text: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<RangeInclusive<T>, String> {
    let (low, high) = text.split_once("..").ok_or("expected a range, such as 1..60")?;
    let end = |text| parse(text).map_err(|why| why.to_string());
    Ok(end(low)?..=end(high)?)
}

impl Args {
    fn plan(&self) -> Result<Plan> {
        let mut plan = Plan::default();
        plan.settings = self.encoding.settings(plan.settings)?;
        plan.counting = self.counting;
        plan.solver = self.solver.as_deref().map(|line| words("--solver", line)).transpose()?;
        let conflicts = self.conflicts.clone().map(Band::Conflicts);
        plan.band = self.seconds.clone().map(Band::Cpu).or(conflicts);
        let usual = self.drawing.generate.map(|_| USUAL_INSTANCES);
        plan.wanted = self.instances.map(usize::from).or(usual);
        Ok(plan)
    }

    fn ladder(&self, family: Family) -> Result<Ladder> {
        let (details, mut recipe) = (&self.source.details, Recipe::default());
        if let Some(size) = &details.board {
            let board = input::board(size).map_err(|error| within("--board", error))?;
            let [1, rows, columns] = board.extent() else {
                return Err(Error::Invalid("--board: generated boards are flat".into()));
            };
            (recipe.rows, recipe.columns) = (rows, columns);
        }
        recipe.pieces = input::pieces(&details.piece).map_err(|error| within("--piece", error))?;
        // As `generate` names it, or the manifest's command would give another header.
        if let [only] = &mut recipe.pieces[..] {
            only.name = "A".into();
        }
        (recipe.family, recipe.block_cells) = (family, self.drawing.cells);
        recipe.density = self.drawing.density.unwrap_or(recipe.density);
        recipe.moves = details.moves.unwrap_or(recipe.moves);
        recipe.goal = details.goal.unwrap_or(recipe.goal);
        Ok(Ladder::new(recipe, self.drawing.seed.unwrap_or(1)))
    }
}

pub fn run(args: &Args) -> Result<Exit> {
    if args.output == Path::new("-") {
        return Err(Error::Invalid("a suite is a folder of files; give -o DIR".into()));
    }
    let plan = args.plan()?;
    let mut suite = Suite::new(plan.clone())?;
    let mut ladder = args.drawing.generate.map(|family| args.ladder(family)).transpose()?;
    let (cases, usual_time) = match ladder {
        Some(_) => (Vec::new(), TIME_FOR_DRAWN),
        None => {
            let usual_goal = if args.counting { Goal::Tile } else { Goal::Pack };
            (args.source.cases(usual_goal)?, TIME_FOR_GIVEN)
        }
    };
    let cancel = on_interrupt();
    let limits = args.resources.limits(&cancel);
    let limits = limits.time(args.resources.time_limit.unwrap_or(usual_time));
    let folder = Folder::open(&args.output)?;
    let mut work = Work { args, plan: &plan, limits, cancel, folder, skipped: 0 };

    let mut fill = || {
        let digits = cases.last().map_or(1, |case| case.number.to_string().len());
        for case in &cases {
            if !suite.is_full() {
                let origin = Origin::given(&args.source, case, digits)?;
                work.offer(&mut suite, &case.problem, &origin, None, |_| {})?;
            }
        }
        while let Some(ladder) = &mut ladder
            && let Some(drawn) = ladder.draw(&suite)?
        {
            let origin = Origin::drawn(&drawn, &args.source.details.piece);
            work.offer(&mut suite, &drawn.problem, &origin, drawn.only, |it| ladder.learn(it))?;
        }
        Ok(())
    };
    let ended: Result<()> = fill();

    let (sat, unsat) = (suite.kept(Answer::Sat), suite.kept(Answer::Unsat));
    note(format_args!("kept {sat} satisfiable and {unsat} unsatisfiable"));
    if let earlier @ 1.. = work.folder.other_rows() {
        note(format_args!("the manifest also lists {earlier} from an earlier run"));
    }
    ended?;
    let is_short = if plan.wanted.is_some() { !suite.is_full() } else { work.skipped > 0 };
    if let Some(wanted) = plan.wanted.filter(|_| is_short) {
        let why = if ladder.is_some() { "gave nothing more" } else { "ran out" };
        note(format_args!("that is short of {wanted}: the boards {why}"));
    }
    work.folder.close(!is_short)?;
    Ok(if is_short { Exit::Stopped } else { Exit::Answered })
}

struct Work<'a> {
    args: &'a Args,
    plan: &'a Plan,
    limits: Limits,
    cancel: Cancel,
    folder: Folder,
    skipped: usize,
}

impl Work<'_> {
    fn offer(
        &mut self,
        suite: &mut Suite,
        problem: &Problem,
        origin: &Origin,
        only: Option<Answer>,
        mut learn: impl FnMut(&Outcome),
    ) -> Result<()> {
        let (name, limits) = (&origin.name, self.limits.clone());
        let _job = Job::start(0, || name.clone());
        let take = |outcome| {
            learn(&outcome);
            let why = match outcome {
                Outcome::Kept(instance) => return self.keep(&instance, origin),
                Outcome::TooEasy(answer, hardness) => {
                    format!("{answer} is too easy ({:.3} s)", hardness.cpu.as_secs_f64())
                }
                Outcome::TooHard(answer) => format!("{answer} is too hard"),
                Outcome::Repeated(answer) => format!("{answer} repeats a formula"),
                _ => {
                    self.skipped += 1;
                    "skipped, as its answer was not proved in time; see --time-limit".into()
                }
            };
            note(format_args!("{name}: {why}"));
            Ok(())
        };
        suite.offer(problem, origin.case, only, &limits, take).map_err(|error| within(name, error))
    }

    fn keep(&mut self, instance: &Instance, origin: &Origin) -> Result<()> {
        let extension = match &*self.args.compress {
            "none" => "cnf".into(),
            packing => format!("cnf.{packing}"),
        };
        let (file, hardness) = (origin.file(instance, &extension), instance.hardness);
        if hardness.is_none() && self.plan.solver.is_some() {
            note(format_args!("{file}: not measured, as the solver did not finish"));
        }
        let command = origin.command(instance, &self.plan.settings, &file);
        let solver = self.args.solver.as_deref().unwrap_or("varisat");
        let path = self.folder.add(instance, &file, command, solver, &self.cancel)?;
        match output::print(&format!("{}\n", path.display())) {
            // The files are the result, so a reader that has left ends nothing.
            Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => other,
        }
    }
}
