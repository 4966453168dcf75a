//! `polycover solve`.

use std::path::{Path, PathBuf};

use clap::builder::Resettable;
use clap::{Arg, ArgGroup};
use polycover::certificate::{self, Certified, Conquest, Cubes, Tally};
use polycover::input::{Format, Notes};
use polycover::{
    Error, Goal, Hint, Limits, Outline, Proof, Question, Record, Result, Shard, Solution, Status,
    Symmetry,
};

use super::method::{Method, on_interrupt};
use super::present::{Presenter, Style};
use super::source::{Case, Source};
use super::{Exit, cases, choice, notes, output, smallest, words};

const SOLVERS_WORD: &str =
    "the solver's \"unsatisfiable\" or \"optimum\" is its word; --certificate checks it";

/// Find the best packing, or a tiling
#[derive(clap::Args)]
#[command(after_help = "Example:\n  polycover solve --board 6x10 --set pentominoes --show")]
#[command(group = ArgGroup::new("boards").args(["board", "smallest"]).multiple(true))]
#[command(mut_args = with_any_board)]
pub struct Args {
    /// Only solutions whose outlines have this symmetry; bounds are then for those alone
    #[arg(long, value_name = "KIND", value_parser = choice!(Symmetry), ignore_case = true)]
    symmetric: Option<Symmetry>,
    /// Show one piece that every solution has, or else one that some solution has
    #[arg(long, conflicts_with_all = ["certificate", "smallest"])]
    hint: bool,
    /// Find the smallest board that works: of this shape, or among the sizes of a --board such as 4xN
    #[arg(long, value_name = "SHAPE", num_args = 0..=1, ignore_case = true)]
    #[arg(value_parser = choice!(Outline), conflicts_with = "certificate")]
    smallest: Option<Option<Outline>>,
    /// With --smallest or --hint: any packing worth K will do
    #[arg(long, value_name = "K")]
    at_least: Option<u64>,
    /// The same with the goal fewest or cost: any tiling of at most K pieces, or that cost, will do
    #[arg(long, value_name = "K", conflicts_with = "at_least")]
    at_most: Option<u64>,
    /// Write a proof for each case to this folder; `polycover verify` checks it
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
    /// Cut the refutation into cubes, keep each one's proof in this folder, and go on from what it holds
    #[arg(long, value_name = "DIR", conflicts_with_all = ["hint", "smallest", "symmetric"])]
    state: Option<PathBuf>,
    /// Do only share I of N of the cubes; a run without this does the rest, and writes the certificate
    #[arg(long, value_name = "I/N", requires = "state", conflicts_with_all = ["show", "svg"])]
    shard: Option<Shard>,
    /// Do not let the reference confirm the result
    #[arg(long)]
    no_cross_check: bool,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub style: Style,
    #[command(flatten)]
    pub method: Method,
}

/// `--smallest` makes boards of its own for the pieces.
fn with_any_board(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "piece" | "set" => arg.requires(Resettable::Reset).requires("boards"),
        _ => arg,
    }
}

enum Found {
    Hint(Hint),
    Solution(Solution),
    Certified(Certified),
    Conquest(Conquest),
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut settings = args.method.settings()?;
    settings.cross_check = !args.no_cross_check;
    let question = Question::default()
        .with_symmetry(args.symmetric)
        .with_at_least(args.at_least)
        .with_at_most(args.at_most);
    if let Some(outline) = args.smallest {
        return smallest::run(args, outline, &question, &settings);
    } else if let Some(value) = args.at_least.or(args.at_most).filter(|_| !args.hint) {
        let flag = if args.at_most.is_some() { "--at-most" } else { "--at-least" };
        return Err(Error::Invalid(format!(
            "`solve` seeks the optimum, and takes {flag} only with --smallest or --hint; for one solution \
             that is good enough, use `list {flag} {value} --limit 1`"
        )));
    }
    let (format, cases) = args.source.read(Goal::Pack)?;
    let limits = args.method.resources.limits(&on_interrupt());
    let mut presenter = Presenter::new(&args.style)?;
    let open = |folder| {
        Cubes::admit(&settings)?;
        let cubes = Cubes::open(folder, cases.iter().map(|case| &case.problem))?;
        notes::damaged_lines(cubes.damaged_records());
        Ok::<_, Error>(cubes.with_shard(args.shard))
    };
    let cubes = args.state.as_ref().map(open).transpose()?;
    presenter.address_a_person(cases.len() == 1);
    presenter.printer.outlives_reader |= args.certificate.is_some() || cubes.is_some();
    presenter.notes = Some(Notes::new(&args.source.details.keys(), format));
    if !args.hint && format == Some(Format::Boardcover) && args.source.details.goal.is_none() {
        output::note(
            "note: `solve` prints the number of pieces in one tiling; the BOARDCOVER judge wants \
             the number of tilings, which `polycover count` prints",
        );
    }
    let (settings, folder) = (&settings, args.certificate.as_deref());
    let work = |&Case { ref problem, number, .. }: &Case, limits: &Limits| match (&cubes, folder) {
        (Some(cubes), Some(folder)) => {
            cubes.certify(problem, number, folder, settings, limits).map(Found::Conquest)
        }
        (Some(cubes), None) => cubes.solve(problem, settings, limits).map(Found::Conquest),
        (_, Some(folder)) if args.symmetric.is_none() => {
            certificate::certify(problem, number, folder, settings, limits).map(Found::Certified)
        }
        _ if args.hint => question.hint(problem, settings, limits).map(Found::Hint),
        _ => question.solve(problem, settings, limits).map(Found::Solution),
    };
    cases::in_order(&cases, &limits, work, |case, found| match &found {
        Found::Hint(hint) => present_hint(&mut presenter, case, &question, hint),
        Found::Solution(solution) => present_solution(&mut presenter, case, folder, solution),
        Found::Certified(certified) => present_certified(&mut presenter, case, certified, None),
        Found::Conquest(conquest) => present_conquest(&mut presenter, case, args.shard, conquest),
    })?;
    presenter.finish()
}

fn present_hint(
    presenter: &mut Presenter,
    case: &Case,
    question: &Question,
    hint: &Hint,
) -> Result<()> {
    let text = || words::row(case, &words::hint(&case.problem, question, hint), true);
    presenter.print(Record::new(hint).of(case).asking(question), text)?;
    if let Some((eased, picture)) = hint.picture(&case.problem)? {
        if !presenter.style.json {
            presenter.draw(&eased, &picture)?;
        }
        presenter.answer(&format!("{}: hint", words::title(case)), &eased, &picture)?;
    } else if presenter.style.show && hint.piece().is_some() {
        notes::remark(case, "an option has no picture");
    }
    presenter.tell(case, hint.reason.as_ref());
    presenter.stopped_if(!hint.certainty.is_final());
    presenter.caveat_if(hint.rests_on_solver, SOLVERS_WORD);
    presenter.review(case, hint);
    Ok(())
}

/// A certificate speaks of all solutions, so of a symmetric run `folder` gets only the answer.
fn present_solution(
    presenter: &mut Presenter,
    case: &Case,
    folder: Option<&Path>,
    solution: &Solution,
) -> Result<()> {
    presenter.solution(case, solution)?;
    presenter.caveat_if(solution.proof == Proof::Solver && !solution.bound_confirmed, SOLVERS_WORD);
    // A tiling that is found leaves nothing open.
    let is_tiling = case.problem.goal() == Goal::Tile;
    let claim = match solution.status {
        Status::Infeasible => Some("that there is none is proved"),
        Status::Optimal | Status::Feasible if !is_tiling => Some("the bound holds"),
        _ => None,
    };
    if let Some((claim, symmetry)) = claim.zip(solution.symmetry) {
        notes::on(case, format_args!("{claim} only for solutions with {symmetry} symmetry"));
    }
    if let Some(folder) = folder {
        let certify = |it| certificate::certify_answer(&case.problem, case.number, folder, it);
        match solution.packing.as_ref().map(certify).transpose()? {
            None => notes::remark(case, "there is no answer to certify"),
            Some(false) => {
                notes::remark(case, "the certificate that was there claims more, and is kept")
            }
            Some(true) if is_tiling => {}
            Some(true) => notes::remark(case, "the certificate holds the packing and no bound"),
        }
    }
    presenter.review(case, solution);
    Ok(())
}

fn present_certified(
    presenter: &mut Presenter,
    case: &Case,
    certified: &Certified,
    last_words: Option<String>,
) -> Result<()> {
    presenter.solution(case, &certified.solution)?;
    if let Some(colouring) = &certified.colouring {
        presenter.weights(&case.problem, &colouring.caption, &colouring.weights)?;
    }
    certified.notes.iter().for_each(|note| notes::remark(case, note));
    certified.shortfall.iter().chain(&last_words).for_each(|news| notes::on(case, news));
    presenter.stopped_if(certified.shortfall.is_some());
    presenter.review(case, &certified.solution);
    Ok(())
}

#[derive(serde::Serialize)]
struct Share<'a> {
    #[serde(flatten)]
    record: Record<'a, Solution>,
    shard: String,
    shard_complete: bool,
    cubes: Tally,
}

/// A shard has no answer to print, as in a count.
fn present_conquest(
    presenter: &mut Presenter,
    case: &Case,
    shard: Option<Shard>,
    &Conquest { ref certified, is_complete, tally, .. }: &Conquest,
) -> Result<()> {
    let Tally { refuted, open, time, .. } = tally;
    let cubes = match refuted + open {
        0 => String::new(),
        _ => format!(" (cubes: {refuted} refuted, {open} open, in {:.1} s)", time.as_secs_f64()),
    };
    let Some(shard) = shard else {
        let last_words = (!is_complete).then(|| format!("stopped{cubes}; run it again to go on"));
        return present_certified(presenter, case, certified, last_words);
    };
    certified.notes.iter().for_each(|note| notes::remark(case, note));
    notes::memory(case, certified.solution.lacked_memory);
    presenter.tell(case, Some(words::shard(shard, is_complete, &cubes, "answer")));
    presenter.stopped_if(!is_complete);
    let (record, shard) = (Record::new(&certified.solution).of(case), shard.to_string());
    presenter.print(Share { record, shard, shard_complete: is_complete, cubes: tally }, String::new)
}
