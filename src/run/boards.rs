//! The boards that a search for the smallest one tries, in order of their areas.

use crate::input::{Case, Overrides};
use crate::puzzle::{Board, Grid, Moves, Problem, Puzzle};
use crate::support::{Error, Limits, Result, named_enum};

/// Many pieces tile no rectangle at all, so a search that nothing else bounds ends here.
const MAX_AREA: usize = 2500;
const MAX_N: usize = 100;

named_enum! {
    /// The shape of the boards to try.
    Outline, "shape" {
        /// On hexagons and triangles, a parallelogram.
        Rectangle = "rectangle",
        /// One with equal sides.
        Square = "square",
        /// A solid.
        Box = "box",
    }
}

/// The candidates of [`Question::smallest`](crate::Question::smallest).
pub struct Boards {
    pub(super) cases: Box<dyn Iterator<Item = Result<Case>>>,
    /// Whether no board that was asked about lies past the last.
    pub(super) are_all: bool,
}

impl Boards {
    /// The pieces and rules of `puzzle` on open boards of up to 2,500 cells, the most compact of
    /// each area first. Without an outline these are rectangles, or boxes for a solid puzzle.
    pub fn like(puzzle: Puzzle, outline: Option<Outline>) -> Result<Self> {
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
                Ok(Case::new(number, puzzle.clone().with_board(board)?.into()))
            });
        Ok(Self { cases: Box::new(cases), are_all: most.is_some() })
    }

    /// The boards of these cases.
    pub fn among(mut cases: Vec<Case>) -> Result<Self> {
        let leaves_open =
            |case: &Case| matches!(&case.problem, Problem::Board(it) if it.left_open().len() > 0);
        if cases.iter().any(leaves_open) {
            return Err(tied_to_its_board("named cells"));
        }
        cases.retain(|case| !is_empty_member(case));
        cases.sort_by_cached_key(area);
        Ok(Self { cases: Box::new(cases.into_iter().map(Ok)), are_all: true })
    }

    /// What `keys` ask for, with the cases `of_file` if they came with one: the boards of a family or
    /// of several cases, a board such as `4xN` for N up to 100, or else boards [like](Self::like) it.
    pub fn stated(
        keys: &Overrides,
        of_file: Option<Vec<Case>>,
        outline: Option<Outline>,
        limits: &Limits,
    ) -> Result<Self> {
        let is_family = keys.board.is_some() || keys.sizes.is_some();
        if is_family && outline.is_some() {
            let advice = "with `board = ...` or `size = ...`, the smallest board takes no shape";
            return Err(Error::Invalid(advice.into()));
        }
        let read = |board: &str| {
            let mut keys = keys.clone();
            keys.board = Some(board.into());
            keys.cases(None, limits).map(|stated| stated.cases)
        };
        let mut cases = match (of_file, &keys.board, outline) {
            (Some(cases), ..) => Ok(cases),
            (_, Some(_), _) if keys.sizes.is_none() => {
                return Self::of_any_n(keys.clone(), limits.clone());
            }
            (_, Some(board), _) => read(board),
            (.., Some(Outline::Box)) => read("1x1x1"),
            (.., Some(_)) => read("1x1"),
            // Pieces with several layers are refused on a flat board.
            (.., None) => read("1x1").or_else(|flat| read("1x1x1").map_err(|_| flat)),
        }?;
        if is_family || cases.len() > 1 && outline.is_none() {
            return Self::among(cases);
        }
        match cases.pop().filter(|_| cases.is_empty()) {
            Some(Case { problem: Problem::Board(puzzle), .. }) => Self::like(puzzle, outline),
            _ => Err(Error::Invalid(
                "the smallest board needs the pieces of one board puzzle".into(),
            )),
        }
    }

    fn of_any_n(mut keys: Overrides, limits: Limits) -> Result<Self> {
        if !keys.board.iter().any(|board| board.contains(['N', 'n'])) {
            let advice = "the smallest board needs a `board = ...` with an N, such as 4xN, or none";
            return Err(Error::Invalid(advice.into()));
        }
        let cases = (1..=MAX_N).map(move |n| {
            keys.sizes = n.to_string().parse().ok();
            Ok(Case { number: n, ..keys.cases(None, &limits)?.cases.remove(0) })
        });
        let cases = cases.filter(|case| !case.as_ref().is_ok_and(is_empty_member));
        Ok(Self { cases: Box::new(cases), are_all: false })
    }

    /// The same boards. `tell` gets the size of each, such as `5x10`, as its turn comes.
    pub fn inspect(self, mut tell: impl FnMut(&str) + 'static) -> Self {
        let cases = self.cases.inspect(move |case| case.iter().for_each(|case| tell(&name(case))));
        Self { cases: Box::new(cases), ..self }
    }
}

/// A sequence may begin with a board of no cells, which any pieces tile.
fn is_empty_member(case: &Case) -> bool {
    case.size.is_some() && area(case) == 0
}

fn tied_to_its_board(what: &str) -> Error {
    Error::Invalid(format!("{what} belong to one board, so no smallest board can be sought"))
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

pub(super) fn area(case: &Case) -> usize {
    case.problem.board().map_or(0, |board| board.open_cells().count())
}

/// As a size is written.
pub(super) fn name(case: &Case) -> String {
    let Problem::Board(puzzle) = &case.problem else { return String::new() };
    let [layers, rows, columns] = puzzle.board().extent();
    match puzzle.grid() {
        Grid::Triangle => format!("{rows}x{}", columns.div_ceil(2)),
        _ if puzzle.board().is_solid() => format!("{layers}x{rows}x{columns}"),
        _ => format!("{rows}x{columns}"),
    }
}
