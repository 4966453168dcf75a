//! `polycover solve`.

use std::path::{Path, PathBuf};

use clap::builder::Resettable;
use clap::{Arg, ArgGroup};
use polycover::certificate::{self, Certified};
use polycover::{Error, Goal, Proof, Question, Result, Solution, Status, Symmetry};

use super::bound::Bound;
use super::method::{Method, on_interrupt};
use super::notes::{self, Notes, Outcome};
use super::present::{Presenter, Style};
use super::source::{Case, Source};
use super::{Exit, cases, choice, hint, output, smallest};

/// Find the best packing, or a tiling
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  polycover solve --board 6x10 --set pentominoes --moves flip --show"
)]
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
    #[arg(conflicts_with = "certificate")]
    smallest: Option<Option<smallest::Outline>>,
    /// With --smallest: a board works if it holds a packing worth K
    #[arg(long, value_name = "K")]
    at_least: Option<u64>,
    /// With --smallest and --goal fewest: a board works if at most K pieces tile it
    #[arg(long, value_name = "K", conflicts_with = "at_least")]
    at_most: Option<u64>,
    /// Write a proof for each case to this folder; `polycover verify` checks it
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
    /// Do not let the reference confirm the result
    #[arg(long)]
    no_cross_check: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    method: Method,
}

/// `--smallest` makes boards of its own for the pieces.
fn with_any_board(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "piece" | "set" => arg.requires(Resettable::Reset).requires("boards"),
        _ => arg,
    }
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut settings = args.method.settings()?;
    settings.cross_check = !args.no_cross_check;
    let bound = Bound::of(args.at_least, args.at_most);
    let question = Question::default()
        .with_symmetry(args.symmetric)
        .with_at_least(args.at_least)
        .with_at_most(args.at_most);
    if let Some(outline) = args.smallest {
        let boards = smallest::Boards::new(&args.source, outline, &question)?;
        return boards.search(bound, &settings, &args.method.resources, &args.style);
    } else if let Some(bound) = bound {
        let (flag, value) = (bound.flag(), bound.value());
        return Err(Error::Invalid(format!(
            "`solve` seeks the optimum, and takes {flag} only with --smallest; for one solution \
             that is good enough, use `list {flag} {value} --limit 1`"
        )));
    }
    let (format, cases) = args.source.read(Goal::Pack)?;
    let cancel = on_interrupt();
    let limits = args.method.resources.limits(&cancel);
    let mut presenter = Presenter::new(&args.style)?;
    if args.certificate.is_some() {
        presenter.outlive_reader();
    }
    let mut notes = Notes::new(&args.source.details, format);
    let mut takes_its_word = false;
    if !args.hint {
        notes::judge_wants_a_count(&args.source.details, format);
    }
    match args.certificate.as_ref().filter(|_| args.symmetric.is_none()) {
        _ if args.hint => cases::in_order(
            &cases,
            &limits,
            |case, limits| question.hint(&case.problem, &settings, limits),
            |case, found| {
                takes_its_word |= found.rests_on_solver;
                hint::show(&mut presenter, case, &question, &found)?;
                notes.after(case, hint::outcome(&found));
                Ok(())
            },
        ),
        None => cases::in_order(
            &cases,
            &limits,
            |case, limits| question.solve(&case.problem, &settings, limits),
            |case, solution| {
                takes_its_word |= solution.proof == Proof::Solver && !solution.bound_confirmed;
                presenter.solution(case, &solution)?;
                qualify(case, &solution);
                args.certificate.iter().try_for_each(|folder| keep(case, folder, &solution))?;
                notes.after(case, Outcome::of_solution(&solution));
                Ok(())
            },
        ),
        Some(folder) => cases::in_order(
            &cases,
            &limits,
            |case, limits| {
                certificate::certify(&case.problem, case.number, folder, &settings, limits)
            },
            |case, certified| {
                present_certified(&mut presenter, case, &certified)?;
                notes.after(case, Outcome::of_solution(&certified.solution));
                Ok(())
            },
        ),
    }?;
    if takes_its_word {
        output::note(
            "note: the solver's \"unsatisfiable\" or \"optimum\" is its word; --certificate checks it",
        );
    }
    presenter.finish()
}

/// Says what a verdict on symmetric solutions leaves open. A tiling that is found leaves nothing.
fn qualify(case: &Case, solution: &Solution) {
    let Some(symmetry) = solution.symmetry else { return };
    let claim = match solution.status {
        Status::Infeasible => "that there is none is proved",
        Status::Optimal | Status::Feasible if case.problem.goal() != Goal::Tile => {
            "the bound holds"
        }
        _ => return,
    };
    output::note(format_args!(
        "case {}: {claim} only for solutions with {symmetry} symmetry",
        case.number
    ));
}

/// A certificate speaks of all solutions, so of a symmetric run it holds only the answer.
fn keep(case: &Case, folder: &Path, solution: &Solution) -> Result<()> {
    let certify = |answer| certificate::certify_answer(&case.problem, case.number, folder, answer);
    let news = match solution.packing.as_ref().map(certify).transpose()? {
        None => "there is no answer to certify",
        Some(false) => "the certificate that was there claims more, and is kept",
        Some(true) if case.problem.goal() == Goal::Tile => return Ok(()),
        Some(true) => "the certificate holds the packing and no bound",
    };
    output::note(format_args!("note: case {}: {news}", case.number));
    Ok(())
}

fn present_certified(presenter: &mut Presenter, case: &Case, certified: &Certified) -> Result<()> {
    presenter.solution(case, &certified.solution)?;
    if let Some(colouring) = &certified.colouring {
        presenter.weights(&case.problem, &colouring.caption, &colouring.weights)?;
    }
    for note in &certified.notes {
        output::note(format_args!("note: case {}: {note}", case.number));
    }
    if let Some(shortfall) = &certified.shortfall {
        presenter.end_with(Exit::Stopped);
        output::note(format_args!("case {}: {shortfall}", case.number));
    }
    Ok(())
}
