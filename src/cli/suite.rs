//! `polycover suite`.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::{Itertools, chain};
use polycover::export::Target;
use polycover::generate::{Family, Recipe};
use polycover::suite::packed::Packing;
use polycover::suite::{Answer, Grade, Outcome, Plan, Statement, Suite, benchmark};
use polycover::{Error, Goal, Result};

use super::method::{Encoding, Resources, on_interrupt, seconds, words};
use super::output::note;
use super::present::Printer;
use super::progress::Job;
use super::source::Source;
use super::{Exit, choice};

const FORMATS: [&str; 5] = ["dimacs", "wcnf", "wcnf-old", "opb", "lp"];
const USUAL_INSTANCES: usize = 20;
/// Without `--time-limit`. A generated board is soon replaced by another.
const TIME_FOR_GIVEN: Duration = Duration::from_secs(60);
const TIME_FOR_FIXED: Duration = Duration::from_secs(600);
const TIME_FOR_DRAWN: Duration = Duration::from_secs(10);

/// Make a benchmark family with proved status or optimum
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover suite --generate --board 8x8 --instances 4 -o family"
)]
pub struct Args {
    /// The folder for the formulas and manifest.csv
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The format: DIMACS twins, or one file with an objective for each problem
    #[arg(long, value_name = "FORMAT", default_value = "dimacs", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(FORMATS).try_map(|name| name.parse::<Target>()))]
    to: Target,
    /// In place of a file: the fixed benchmark set
    #[arg(long, value_name = "VERSION", num_args = 0..=1, default_missing_value = "1")]
    #[arg(conflicts_with_all = ["file", "Details", "generate", "counting", "instances"])]
    benchmark: Option<usize>,
    /// Only these grades of that set, separated by commas [default: all]
    #[arg(long, value_name = "GRADES", value_parser = choice!(Grade), ignore_case = true)]
    #[arg(value_delimiter = ',', requires = "benchmark", conflicts_with_all = ["file", "Details", "generate"])]
    grade: Vec<Grade>,
    /// In place of twins, one formula for a model counter, with its count
    #[arg(long)]
    counting: bool,
    /// How the files are packed
    #[arg(long, value_name = "HOW", value_parser = ["xz", "gz", "none"], default_value = "xz")]
    compress: String,
    /// Go on until there are this many, of twins half satisfiable [default: all, but 20 with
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
    /// The solver that measures, in place of varisat. The formula's path goes where {}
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
    #[arg(conflicts_with_all = ["file", "format", "case", "set", "copies"])]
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
        (plan.format, plan.counting) = (self.to, self.counting);
        plan.solver = self.solver.as_deref().map(|line| words("--solver", line)).transpose()?;
        (plan.seconds, plan.conflicts) = (self.seconds.clone(), self.conflicts.clone());
        let usual = self.drawing.generate.map(|_| USUAL_INSTANCES);
        plan.wanted = self.instances.map(usize::from).or(usual);
        plan.packing = Packing::named_by(&Path::new("cnf").with_extension(&self.compress));
        Ok(plan)
    }

    fn recipe(&self, family: Family) -> Result<Recipe> {
        let details = &self.source.details;
        let mut recipe = Recipe::default().with_shapes(details.board.as_deref(), &details.piece)?;
        (recipe.family, recipe.block_cells) = (family, self.drawing.cells);
        recipe.density = self.drawing.density.unwrap_or(recipe.density);
        recipe.moves = details.moves.unwrap_or(recipe.moves);
        recipe.goal = details.goal.unwrap_or(recipe.goal);
        Ok(recipe)
    }
}

pub fn run(args: &Args) -> Result<Exit> {
    if args.output == Path::new("-") {
        return Err(Error::Invalid("a suite is a folder of files; give -o DIR".into()));
    }
    let (plan, Source { file, details }) = (args.plan()?, &args.source);
    let recipe = args.drawing.generate.map(|family| args.recipe(family)).transpose()?;
    let usual_goal = if args.counting { Goal::Tile } else { Goal::Pack };
    let (cases, usual_time, why_short) = match (&recipe, args.benchmark) {
        (Some(_), _) => (Vec::new(), TIME_FOR_DRAWN, "gave nothing more"),
        (_, Some(version)) => {
            let is_chosen = |grade: &&Grade| args.grade.is_empty() || args.grade.contains(grade);
            let lists = Grade::ALL.iter().filter(is_chosen).map(|&grade| benchmark(version, grade));
            (lists.flatten_ok().try_collect()?, TIME_FOR_FIXED, "ran out")
        }
        _ => (args.source.cases(usual_goal)?, TIME_FOR_GIVEN, "ran out"),
    };
    let limits = args.resources.limits(&on_interrupt());
    let limits = limits.time(args.resources.time_limit.unwrap_or(usual_time));
    let (wanted, mut suite) = (plan.wanted, Suite::open(&args.output, plan, limits)?);

    // The files are the result, so a reader that has left ends nothing.
    let (mut printer, job) = (Printer::new(true), Job::start(0, String::new));
    let mut tell = |name: &str, outcome: &Outcome| {
        job.update(|| name.into());
        if let Outcome::Kept(path, _) = outcome {
            printer.print(&format!("{}\n", path.display()))?;
        }
        let news = match outcome {
            Outcome::Kept(_, None) if args.solver.is_some() => {
                "not measured, as the solver did not finish"
            }
            Outcome::TooEasy(answer, took) => {
                &format!("{answer} is too easy ({:.3} s)", took.cpu.as_secs_f64())
            }
            Outcome::TooHard(answer) => &format!("{answer} is too hard"),
            Outcome::Repeated(answer) => &format!("{answer} repeats a formula"),
            Outcome::Unproved => "skipped, as its answer was not proved in time; see --time-limit",
            _ => return Ok(()),
        };
        note(format_args!("{name}: {news}"));
        Ok(())
    };
    let names = chain(&details.set, &details.piece).cloned().collect_vec();
    let (pieces, flags) = (details.board.is_some().then_some(&names[..]), &details.words());
    let (file, is_titled) = (file.as_deref(), args.benchmark.is_some());
    let ended = match recipe {
        Some(recipe) => suite.draw(recipe, &names, args.drawing.seed.unwrap_or(1), &mut tell),
        None => suite.add(&cases, Statement { file, pieces, flags, is_titled }, &mut tell),
    };

    let (sat, unsat) = (suite.kept(Answer::Sat), suite.kept(Answer::Unsat));
    note(format_args!("kept {sat} satisfiable and {unsat} unsatisfiable"));
    if let earlier @ 1.. = suite.other_rows() {
        note(format_args!("the manifest also lists {earlier} from an earlier run"));
    }
    let is_complete = ended.and_then(|()| suite.close())?;
    if let Some(wanted) = wanted.filter(|_| !is_complete) {
        note(format_args!("that is short of {wanted}: the boards {why_short}"));
    }
    Ok(if is_complete { Exit::Answered } else { Exit::Stopped })
}
