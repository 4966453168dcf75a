//! `solve --smallest`: tries boards from the smallest up, and keeps account of those left undecided.

use std::time::Instant;

use polycover::{
    Board, Copies, Error, Goal, Grid, Moves, Problem, Puzzle, Question, Result, Settings, Status,
    Symmetry, Verified,
};
use serde::Serialize;

use super::bound::Bound;
use super::method::{Resources, on_interrupt};
use super::present::{Presenter, Style, check_room_to_draw, drawing};
use super::progress::Job;
use super::source::{Case, Source};
use super::{Exit, output, record, wanted, within};

/// Many pieces tile no rectangle at all, so a search that nothing else bounds ends here.
const MAX_AREA: usize = 2500;
const MAX_N: usize = 100;

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Outline {
    Rectangle,
    Square,
    Box,
}

pub struct Boards {
    cases: Box<dyn Iterator<Item = Result<Case>>>,
    question: Question,
    /// Whether no board that was asked about lies past the last.
    are_all: bool,
}

#[derive(Serialize)]
struct Record<'a> {
    schema: u32,
    status: Status,
    board: Option<&'a str>,
    #[serde(flatten)]
    label: Option<record::Label<'a>>,
    refuted: usize,
    undecided: &'a [&'a str],
    #[serde(skip_serializing_if = "Option::is_none")]
    none_up_to_area: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetric: Option<Symmetry>,
    #[serde(flatten)]
    bound: Option<Bound>,
    value: Option<u64>,
    pieces: Option<record::Pieces<'a>>,
}

impl Boards {
    pub fn new(source: &Source, outline: Option<Outline>, question: &Question) -> Result<Self> {
        let (mut source, details) = (source.clone(), &source.details);
        let is_family = details.board.is_some() || details.sizes.is_some();
        if is_family && outline.is_some() {
            let advice = "with --board or --for, --smallest takes no shape";
            return Err(Error::Invalid(advice.into()));
        } else if details.board.is_some() && details.sizes.is_none() {
            return Self::of_any_n(source, question);
        }
        let is_boardless = !is_family && (details.set.is_some() || !details.piece.is_empty());
        if is_boardless && source.file.is_some() {
            return Err(Error::Invalid("give a file or --piece and --set, not both".into()));
        }
        let mut read = |board: Option<&str>| {
            source.details.board = board.map(String::from);
            wanted::read(&source, question).map(|(_, cases)| cases)
        };
        let mut cases = match outline {
            _ if !is_boardless => read(details.board.as_deref()),
            Some(Outline::Box) => read(Some("1x1x1")),
            Some(_) => read(Some("1x1")),
            // Pieces with several layers are refused on a flat board.
            None => read(Some("1x1")).or_else(|flat| read(Some("1x1x1")).map_err(|_| flat)),
        }?;
        let leaves_open =
            |case: &Case| matches!(&case.problem, Problem::Board(it) if it.left_open().len() > 0);
        if cases.iter().any(leaves_open) {
            return Err(tied_to_its_board("named cells"));
        } else if is_family || cases.len() > 1 && outline.is_none() {
            cases.sort_by_cached_key(area);
            return Ok(Self {
                cases: Box::new(cases.into_iter().map(Ok)),
                question: question.clone(),
                are_all: true,
            });
        }
        match &cases[..] {
            [Case { problem: Problem::Board(puzzle), .. }] => {
                Self::of_outline(puzzle.clone(), outline, question)
            }
            _ => Err(Error::Invalid("--smallest needs the pieces of one board puzzle".into())),
        }
    }

    fn of_any_n(mut source: Source, question: &Question) -> Result<Self> {
        if !source.details.board.iter().any(|board| board.contains(['N', 'n'])) {
            let advice = "--smallest needs a --board with an N, such as 4xN, or none";
            return Err(Error::Invalid(advice.into()));
        }
        let own = question.clone();
        let cases = (1..=MAX_N).map(move |n| {
            source.details.sizes = n.to_string().parse().ok();
            Ok(Case { number: n, ..wanted::read(&source, &own)?.1.remove(0) })
        });
        Ok(Self { cases: Box::new(cases), question: question.clone(), are_all: false })
    }

    fn of_outline(puzzle: Puzzle, outline: Option<Outline>, question: &Question) -> Result<Self> {
        if !puzzle.placed().is_empty() {
            return Err(tied_to_its_board("placed pieces"));
        } else if puzzle.names().len() > 0 {
            return Err(tied_to_its_board("named cells"));
        } else if puzzle.pieces().iter().any(|piece| piece.within.is_some()) {
            return Err(tied_to_its_board("the regions of `within`"));
        }
        let is_solid = puzzle.board().is_solid();
        let outline = outline.unwrap_or(if is_solid { Outline::Box } else { Outline::Rectangle });
        let most =
            puzzle.pieces().iter().map(|it| Some(it.shape.cells().len() * it.copies.max? as usize));
        let most = most
            .sum::<Option<usize>>()
            .filter(|&most| puzzle.goal().needs_tiling() && most <= MAX_AREA);
        // Unless a wrap or a piece tells the directions apart, a board stands for its turns.
        let turns = puzzle.wrap().is_none()
            && (puzzle.pieces().iter()).all(|it| puzzle.moves_of(it) != Moves::Fixed)
            && puzzle.grid() == Grid::Square;
        let cases = (1..=most.unwrap_or(MAX_AREA))
            .flat_map(move |area| sides(outline, area))
            .filter(move |sides| !turns || sides.is_sorted())
            .zip(1..)
            .map(move |([layers, rows, columns], number)| {
                let board = match outline {
                    Outline::Box => Board::cuboid(layers, rows, columns)?,
                    _ => puzzle.grid().parallelogram(rows, columns)?,
                };
                let puzzle =
                    puzzle.clone().with_board(board).map_err(|it| within("--smallest", it))?;
                Ok(Case::new(number, puzzle.into()))
            });
        Ok(Self { cases: Box::new(cases), question: question.clone(), are_all: most.is_some() })
    }

    pub fn search(
        self,
        bound: Option<Bound>,
        settings: &Settings,
        resources: &Resources,
        style: &Style,
    ) -> Result<Exit> {
        let cancel = on_interrupt();
        let (limits, presenter) = (resources.limits(&cancel), Presenter::new(style)?);
        let job = Job::start(0, String::new);
        let mut account = Account { are_all: self.are_all, ..Account::default() };
        let started = Instant::now();
        for case in self.cases {
            let (case, question) = posed(case?, &self.question)?;
            bound.map_or(Ok(()), |bound| bound.check(&case))?;
            let left = resources.time_limit.map(|all| all.saturating_sub(started.elapsed()));
            if cancel.is_cancelled() || left.is_some_and(|left| left.is_zero()) {
                // Another board of this area may have been refuted, but not this one.
                (account.are_all, account.reach) = (false, area(&case).saturating_sub(1));
                output::note(format_args!("stopped before board {}", name(&case)));
                break;
            }
            let limits = left.map_or(limits.clone(), |left| limits.clone().time(left));
            account.reach = area(&case);
            account.last = name(&case);
            job.update(|| format!("board {}", account.last));
            match question.find(&case.problem, settings, &limits) {
                Ok(None) => account.refuted += 1,
                Ok(Some(answer)) => {
                    account.undecided.retain(|&(cells, _)| cells < area(&case));
                    account.found = Some((case, answer));
                    break;
                }
                Err(Error::Stopped) => account.undecided.push((area(&case), name(&case))),
                Err(error) => return Err(within(format_args!("board {}", account.last), error)),
            }
        }
        drop(job);
        if settings.has_outside_solver() {
            output::note("note: that a board is refuted is the solver's word");
        }
        account.show(presenter, self.question.symmetry, bound)
    }
}

fn tied_to_its_board(what: &str) -> Error {
    Error::Invalid(format!("{what} belong to one board, so they do not go with --smallest"))
}

/// Every board has some packing, so without a value to reach it must hold all the pieces.
fn posed(case: Case, question: &Question) -> Result<(Case, Question)> {
    let Problem::Board(puzzle) = &case.problem else {
        return Err(Error::Invalid("--smallest needs a board puzzle".into()));
    };
    if puzzle.goal().needs_tiling() || question.at_least.is_some() {
        return Ok((case, question.clone()));
    }
    let mut pieces = puzzle.pieces().to_vec();
    for piece in &mut pieces {
        piece.copies = Copies::exactly(piece.copies.max.ok_or_else(|| {
            let goal = puzzle.goal();
            Error::Invalid(format!(
                "with unlimited pieces and goal `{goal}`, --smallest needs --at-least"
            ))
        })?);
    }
    let problem = puzzle.clone().with_goal(Goal::Pack).with_pieces(pieces)?.into();
    Ok((Case { problem, ..case }, question.clone().with_at_least(0)))
}

/// The layers, rows and columns of the boards of one area, the most compact first.
fn sides(outline: Outline, area: usize) -> Vec<[usize; 3]> {
    let divisors = |of: usize| (1..=of).filter(move |&side| of.is_multiple_of(side));
    let mut all: Vec<[usize; 3]> = divisors(if outline == Outline::Box { area } else { 1 })
        .flat_map(|deep| divisors(area / deep).map(move |rows| [deep, rows, area / deep / rows]))
        .filter(|[_, rows, columns]| outline != Outline::Square || rows == columns)
        .collect();
    all.sort_by_key(|sides| sides.iter().sum::<usize>());
    all
}

fn area(case: &Case) -> usize {
    case.problem.board().map_or(0, |board| board.open_cells().count())
}

/// As `--board` would take it.
fn name(case: &Case) -> String {
    let Problem::Board(puzzle) = &case.problem else { return String::new() };
    let [layers, rows, columns] = puzzle.board().extent();
    match puzzle.grid() {
        Grid::Triangle => format!("{rows}x{}", columns.div_ceil(2)),
        _ if puzzle.board().is_solid() => format!("{layers}x{rows}x{columns}"),
        _ => format!("{rows}x{columns}"),
    }
}

#[derive(Default)]
struct Account {
    found: Option<(Case, Verified)>,
    refuted: usize,
    /// Each with its area.
    undecided: Vec<(usize, String)>,
    /// The last board that was tried.
    last: String,
    /// Every board up to this area was tried.
    reach: usize,
    are_all: bool,
}

impl Account {
    fn show(
        self,
        mut presenter: Presenter,
        symmetric: Option<Symmetry>,
        bound: Option<Bound>,
    ) -> Result<Exit> {
        let Self { found, refuted, last, .. } = &self;
        let undecided: Vec<&str> = self.undecided.iter().map(|(_, name)| name.as_str()).collect();
        let open = undecided.join(", ");
        let below = self.undecided.iter().map(|(area, _)| area.saturating_sub(1));
        let reach = below.fold(self.reach, usize::min);
        let (status, line) = match (found, undecided.is_empty()) {
            (Some(_), true) => (Status::Optimal, last.clone()),
            (Some(_), false) => (Status::Feasible, format!("{last} (not refuted: {open})")),
            (None, true) if self.are_all => (Status::Infeasible, "none".into()),
            (None, true) => (Status::Unknown, format!("none up to area {reach}")),
            (None, false) => {
                (Status::Unknown, format!("none up to area {reach} (not refuted: {open})"))
            }
        };
        let style = presenter.style;
        presenter.printer.print_with(|| match style.json {
            true => record::line(&Record {
                schema: record::SCHEMA,
                status,
                board: found.as_ref().map(|_| last.as_str()),
                label: found.as_ref().map(|(case, _)| record::Label::of(case)),
                refuted: *refuted,
                undecided: &undecided,
                none_up_to_area: (status == Status::Unknown).then_some(reach),
                symmetric,
                bound,
                value: found.as_ref().map(|(_, answer)| answer.value()),
                pieces: found
                    .as_ref()
                    .map(|(case, it)| record::Pieces::new(&case.problem, Some(it))),
            }),
            false => format!("{line}\n"),
        })?;
        if let Some((Case { problem, .. }, answer)) = found {
            if style.show {
                check_room_to_draw(problem)?;
                presenter.printer.print_with(|| drawing(problem, answer) + "\n")?;
            }
            presenter.answer(&line, problem, answer)?;
        }
        if !status.is_final() {
            presenter.end_with(Exit::Stopped);
        } else if !style.json && *refuted > 0 {
            output::note(format_args!(
                "boards refuted: {refuted}; no {} one is left",
                match found {
                    Some(_) => "smaller",
                    None => "other",
                }
            ));
        }
        presenter.finish()
    }
}
