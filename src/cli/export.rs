//! `polycover export`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use polycover::compare::Shard;
use polycover::export::{Export, Request, Target};
use polycover::{Error, Goal, Result, Shortcut};

use super::method::{Encoding, Resources, on_interrupt};
use super::output::{self, OutputFile};
use super::progress::Job;
use super::source::{Case, Source};
use super::{Exit, choice, packed};

/// Write a formula for another solver
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover export --board 6x6 --piece T4 --to dimacs --at-least 8 -o t8.cnf"
)]
#[command(mut_arg("fresh", |flag| flag.hide(true)), mut_arg("search", |flag| flag.hide(true)))]
pub struct Args {
    /// The format
    #[arg(long, value_name = "FORMAT", value_parser = choice!(Target), ignore_case = true)]
    #[arg(default_value = "dimacs")]
    to: Target,
    /// Ask whether this value can be reached: a number, `optimum` or `optimum+1`. Without it, dlx
    /// asks for the optimum, dimacs and icnf for one more, which proves it, and the others optimise
    #[arg(long, value_name = "K", value_parser = |text: &str| floor(text, "optimum+1"))]
    at_least: Option<Floor>,
    /// With the goal fewest or cost: ask for at most K pieces, or that cost: a number,
    /// `optimum` or `optimum-1`
    #[arg(long, value_name = "K", value_parser = |text: &str| floor(text, "optimum-1"))]
    #[arg(conflicts_with = "at_least")]
    at_most: Option<Floor>,
    /// The file to write, or the folder for several cases [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Name the placement variables in a `c ind` line, for older model counters, in place of
    /// `c p show`
    #[arg(long)]
    ind: bool,
    /// Say in comments what each group of clauses or rows, and each helper variable, is for
    #[arg(long)]
    explain: bool,
    /// About how many cubes icnf gets [default: 16]
    #[arg(long, value_name = "N")]
    cubes: Option<usize>,
    /// Write only share I of N of the cubes
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    encoding: Encoding,
}

/// A value, or else a margin above the optimum.
type Floor = (u64, Option<u64>);

/// `beyond` is the word for one better than the optimum.
fn floor(text: &str, beyond: &str) -> Result<Floor, String> {
    match text.to_ascii_lowercase().as_str() {
        "optimum" => Ok((0, Some(0))),
        word if word == beyond => Ok((0, Some(1))),
        number => (number.parse().map(|value| (value, None)))
            .map_err(|why| format!("{why}; give a whole number, `optimum` or `{beyond}`")),
    }
}

/// The format and its flags. The library refuses those of its own that the format cannot follow.
fn request(args: &Args) -> Result<Request> {
    let of_cubes = args.cubes.map(|_| "--cubes").or(args.shard.map(|_| "--shard"));
    if let Some(flag) = of_cubes.filter(|_| args.to != Target::Icnf) {
        let cause = format!("{flag} would do nothing in {}: only icnf has cubes", args.to);
        return Err(Error::Unsupported(cause));
    }
    let mut request = Request::new(args.to);
    request.choose(&args.encoding.choices())?;
    request.cubes = args.cubes.unwrap_or(request.cubes);
    request.above_optimum = args.at_least.or(args.at_most).and_then(|(_, margin)| margin);
    (request.ind, request.explain) = (args.ind, args.explain);
    Ok(request)
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut request = request(args)?;
    let cases = args.source.cases(Goal::Pack)?;
    let [at_least, at_most] = [args.at_least, args.at_most].map(|floor| Some(floor?.0));
    for case in &cases {
        request.aim(case, at_least, at_most).map_err(|error| case.blame(error))?;
    }
    let cancel = on_interrupt();
    let limits = args.resources.limits(&cancel);

    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    let is_folder = cases.len() > 1 || output::names_a_folder(path);
    if is_folder && path == Path::new("-") {
        let count = cases.len();
        return Err(Error::Invalid(format!(
            "the input has {count} cases; give --case N, or -o FOLDER"
        )));
    }
    let digits = cases.last().map_or(1, |case| case.number.to_string().len());
    let extension = args.to.extension();
    let picked = |case: &Case| path.join(format!("case-{:0digits$}.{extension}", case.number));
    if is_folder {
        for case in &cases {
            OutputFile::check_picked(&picked(case), is_export)?;
        }
        std::fs::create_dir_all(path).map_err(|error| Error::io(path, error))?;
    } else {
        packed::check_name(path, args.to.name(), &[extension, args.to.name()]);
    }
    for case in &cases {
        let file = match is_folder {
            true => OutputFile::open_picked(&picked(case), is_export)?,
            false => OutputFile::open(path)?,
        };
        let started = Instant::now();
        let (_job, limits) = Job::for_case(case.number, &limits);
        request.case = case.number;
        let mut export = Export::new(&case.problem, &request, &limits).map_err(|error| {
            if matches!(error, Error::Stopped) && request.needs_optimum(&case.problem) {
                let flag = if case.problem.goal().minimises() { "--at-most" } else { "--at-least" };
                output::note(format_args!(
                    "the optimum is not known yet; {flag} K needs no solving"
                ));
            }
            case.blame(error)
        })?;
        if let Some(shard) = args.shard {
            export.keep_share(shard.number(), shard.count())?;
        }
        let is_late = || args.resources.time_limit.is_some_and(|limit| started.elapsed() > limit);
        file.write_until(|| cancel.is_cancelled() || is_late(), |out| export.write(out))?;
        if export.optimum().is_some() {
            output::note(format_args!("case {}: {}", case.number, export.question()));
        }
        if export.needs_no_conflict(&limits) {
            output::note(format_args!(
                "case {}: varisat decides this formula without a conflict; for a benchmark, {}",
                case.number,
                match request.settings.uses(Shortcut::Lp) && case.problem.goal() != Goal::Tile {
                    true => "use --without lp, --plain or `polycover suite`",
                    false => "use a larger board or `polycover suite`",
                }
            ));
        }
    }
    Ok(Exit::Answered)
}

/// Whether the file, packed or not, starts with the header that `polycover export` writes.
fn is_export(path: &Path) -> bool {
    let is_header = |line: &str| {
        line.starts_with("{\"polycover_model\"")
            || line.split_once(' ').is_some_and(|(_, rest)| rest.starts_with("polycover export "))
    };
    packed::start(path).lines().any(is_header)
}
