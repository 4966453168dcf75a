//! Cuts a failing problem down until no single cut keeps it failing.
//!
//! A problem is taken apart, and a cut is an edit of its parts. Every cut makes it smaller or
//! plainer, so the search ends. Lists are cut from the end, which keeps their other indices.

use itertools::{Itertools, iproduct};

use super::judge::breaks_limits;
use crate::checker::geometry::{forms_of, groups, laid};
use crate::puzzle::{Apart, Board, Cell, Copies, Entry, Goal, Grid, HoleFilling, Matrix};
use crate::puzzle::{MatrixItem, Piece, Placement, Problem, Puzzle, Shape, Spot, Wrap};

/// Past this, trying every placement as a cut would cost more than it saves.
const MOST_CELLS_FOR_PLACEMENTS: usize = 400;

/// Takes a smaller problem, if it still fails.
type Keep<'a> = &'a mut dyn FnMut(Problem) -> bool;

/// A problem that is cut down from `problem` as far as `still_fails` allows.
///
/// With `keep_judge_limits`, a case within a judge's limits stays so: a block stays connected
/// with at least 3 cells, a tiling keeps its piece, and hole filling keeps two equal squares of
/// side 3 or more, with shapes of up to 6 cells on each.
pub fn shrink(
    problem: &Problem,
    keep_judge_limits: bool,
    still_fails: &mut dyn FnMut(&Problem) -> bool,
) -> Problem {
    let mut least = problem.clone();
    loop {
        let before = least.clone();
        let keep = &mut |smaller: Problem| {
            let is_allowed =
                smaller != least && !(keep_judge_limits && breaks_limits(&least, &smaller));
            let is_kept = is_allowed && smaller.check_worths().is_ok() && still_fails(&smaller);
            is_kept.then(|| least = smaller).is_some()
        };
        match &before {
            Problem::Board(puzzle) => cut_puzzle(puzzle, keep),
            Problem::Holes(filling) => cut_filling(filling, keep),
            Problem::Matrix(matrix) => cut_matrix(matrix, keep),
        }
        if least == before {
            return least;
        }
    }
}

struct Search<'a, T> {
    parts: T,
    /// `None` if they make no valid problem.
    build: &'a dyn Fn(&T) -> Option<Problem>,
    keep: Keep<'a>,
}

impl<T: Clone> Search<'_, T> {
    fn offer<R>(&mut self, cut: impl FnOnce(&mut T) -> R) {
        let mut parts = self.parts.clone();
        cut(&mut parts);
        if (self.build)(&parts).is_some_and(&mut self.keep) {
            self.parts = parts;
        }
    }
}

/// What a cut can take from a puzzle. Its labels go with the first.
#[derive(Clone)]
struct Parts {
    board: Board,
    /// `None` for one that was dropped.
    pieces: Vec<Option<Piece>>,
    placed: Vec<Placement>,
    grid: Grid,
    wrap: Option<Wrap>,
    apart: Option<Apart>,
}

fn cut_puzzle(puzzle: &Puzzle, keep: Keep) {
    let build = &|Parts { board, pieces, placed, grid, wrap, apart }: &Parts| {
        let placed = placed.iter().filter(|it| pieces[it.piece].is_some()).map(|it| {
            Placement::new(pieces[..it.piece].iter().flatten().count(), it.cells.clone())
        });
        // A shape of triangles may start a column late.
        let kept = pieces.iter().flatten().map(|it| {
            let shape = Shape::on(*grid, it.shape.cells().iter().copied());
            shape.map(|shape| Piece { shape, ..it.clone() })
        });
        let plain = Puzzle::new(board.clone(), kept.try_collect().ok()?).ok()?;
        let plain = plain.with_moves(puzzle.moves()).with_goal(puzzle.goal()).with_apart(*apart);
        let shaped = plain.with_grid(*grid).ok()?.with_wrap(*wrap).ok()?;
        shaped.with_placed(placed.collect()).ok().map(Problem::from)
    };
    let (board, grid, wrap, apart) = (puzzle.board(), puzzle.grid(), puzzle.wrap(), puzzle.apart());
    let pieces = puzzle.pieces().iter().cloned().map(Some).collect();
    let parts =
        Parts { board: board.clone(), pieces, placed: puzzle.placed().into(), grid, wrap, apart };
    let mut search = Search { parts, build, keep };
    search.offer(|it| it.wrap = None);
    search.offer(|it| it.apart = None);
    search.offer(|it| it.grid = Grid::Square);
    (0..puzzle.placed().len()).rev().for_each(|at| search.offer(|it| it.placed.remove(at)));
    for (axis, at) in slices(board) {
        search.offer(|it| drop_slice(&mut it.board, axis, at));
        // Triangles keep their directions only if two columns go together.
        if grid == Grid::Triangle && axis == 2 {
            search.offer(|it| [at; 2].map(|at| drop_slice(&mut it.board, axis, at)));
        }
    }
    for (index, piece) in puzzle.pieces().iter().enumerate() {
        search.offer(|it| it.pieces[index] = None);
        let mut offer =
            |cut: &dyn Fn(&mut Piece)| search.offer(|it| it.pieces[index].as_mut().map(cut));
        offer(&|it| it.copies = Copies::ANY);
        offer(&|it| it.value = 1);
        offer(&|it| it.cost = 1);
        offer(&|it| it.moves = None);
        offer(&|it| it.within = None);
        for dropped in piece.shape.cells() {
            offer(&|it| {
                let rest = it.shape.cells().iter().filter(|&cell| cell != dropped).copied();
                it.shape = Shape::on(grid, rest).unwrap_or(it.shape.clone());
            });
        }
    }
    // One blocked cell spoils every tiling, but the cells of a whole piece may not.
    if puzzle.goal().needs_tiling() && board.open_cells().count() <= MOST_CELLS_FOR_PLACEMENTS {
        for form in puzzle.pieces().iter().flat_map(|piece| forms_of(puzzle, piece)) {
            for cells in board.open_cells().filter_map(|anchor| laid(puzzle, &form, anchor)) {
                search.offer(|it| mark(&mut it.board, &cells.collect_vec(), Spot::Blocked));
            }
        }
    }
    for (cell, spot) in iproduct!(board.open_cells(), [Spot::Blocked, Spot::Free]) {
        search.offer(|it| mark(&mut it.board, &[cell], spot));
    }
}

fn cut_filling(filling: &HoleFilling, keep: Keep) {
    let build = &|[board, table]: &[Board; 2]| {
        HoleFilling::new(board.clone(), table.clone()).ok().map(Problem::from)
    };
    let parts = [filling.board(), filling.table()].map(Board::clone);
    let mut search = Search { parts, build, keep };
    // A row and a column go from both grids at once, so that equal squares stay so.
    for choices in std::iter::repeat_n(0..3, 4).multi_cartesian_product() {
        search.offer(|grids| {
            for ((which, axis), choice) in iproduct!(0..2, 1..3).zip(choices) {
                let at = spare_slices(&grids[which], axis)[choice];
                drop_slice(&mut grids[which], axis, at);
            }
        });
    }
    for (which, grid) in search.parts.clone().iter().enumerate() {
        for cells in groups(grid).into_iter().chain(grid.open_cells().map(|cell| vec![cell])) {
            search.offer(|grids| mark(&mut grids[which], &cells, Spot::Blocked));
        }
        slices(grid).for_each(|(axis, at)| search.offer(|it| drop_slice(&mut it[which], axis, at)));
    }
}

/// The first slice across `axis`, the last, and the emptiest with the one after it.
fn spare_slices(grid: &Board, axis: usize) -> [usize; 3] {
    let mut open = vec![0; grid.extent()[axis]];
    grid.open_cells().for_each(|cell| open[cell.axes()[axis] as usize] += 1);
    [0, open.len() - 1, open.windows(2).position_min_by_key(|it| it[0] + it[1]).unwrap_or(0)]
}

/// Each layer, row and column, as its axis and its index.
fn slices(board: &Board) -> impl Iterator<Item = (usize, usize)> {
    (0..3).flat_map(|axis| (0..board.extent()[axis]).rev().map(move |at| (axis, at)))
}

/// Does nothing if there is no such slice, or no other.
fn drop_slice(board: &mut Board, axis: usize, at: usize) {
    let mut extent = board.extent();
    extent[axis] -= usize::from(at < extent[axis]);
    let kept = board.cells().filter(|cell| cell.axes()[axis] as usize != at);
    let kept = kept.map(|cell| board.spot(cell));
    if let Ok(smaller) = Board::from_spots(extent, board.is_solid(), kept) {
        *board = smaller;
    }
}

/// Does nothing unless all `cells` are open.
fn mark(board: &mut Board, cells: &[Cell], spot: Spot) {
    if cells.iter().all(|&cell| board.is_open(cell)) {
        cells.iter().for_each(|&cell| drop(board.set(cell, spot)));
    }
}

/// The items, each option with its value or cost, and the goal.
type MatrixParts = (Vec<Option<MatrixItem>>, Vec<(Vec<Entry>, u32)>, Goal);

/// An option goes with its last primary item.
fn cut_matrix(matrix: &Matrix, keep: Keep) {
    let items = matrix.items.iter().cloned().map(Some).collect_vec();
    let options =
        matrix.options.iter().enumerate().map(|(at, it)| (it.to_vec(), matrix.value_of(at)));
    let parts = (items, options.collect_vec(), matrix.goal());
    let build = &|(items, options, goal): &MatrixParts| {
        // A DLX file cannot do without a primary item.
        items.iter().flatten().find(|item| item.uses.is_some())?;
        let mut smaller = Matrix::new();
        for MatrixItem { name, uses } in items.iter().flatten() {
            match uses {
                Some(uses) => smaller.add_primary(name, uses.clone()).ok()?,
                None => smaller.add_secondary(name).ok()?,
            }
        }
        for (entries, amount) in options {
            let item = |entry: &Entry| items[entry.item as usize].as_ref();
            let colour = |entry: &Entry| entry.colour.map(|at| &*matrix.colours[at as usize]);
            let uses = entries.iter().filter_map(|it| Some((&*item(it)?.name, colour(it))));
            if entries.iter().filter_map(item).any(|item| item.uses.is_some()) {
                match (smaller.add_option(uses).ok()?, goal) {
                    (added, Goal::Value) => smaller.set_value(added, *amount).ok()?,
                    (added, Goal::Cost) => smaller.set_cost(added, *amount).ok()?,
                    _ => {}
                }
            }
        }
        smaller.with_goal(*goal).ok().map(Problem::from)
    };
    let mut search = Search { parts, build, keep };
    (0..matrix.options.len()).for_each(|at| search.offer(|(_, options, _)| options[at].0.clear()));
    for at in 0..matrix.items.len() {
        search.offer(|(items, ..)| items[at] = None);
        search.offer(|(items, ..)| items[at].as_mut()?.uses.as_mut().map(|uses| *uses = 1..=1));
    }
    search.offer(|(.., goal)| *goal = Goal::Tile);
    for (option, (entries, amount)) in search.parts.1.clone().into_iter().enumerate() {
        for at in (0..entries.len()).rev() {
            search.offer(|(_, options, _)| options[option].0[at].colour = None);
            search.offer(|(_, options, _)| options[option].0.remove(at));
        }
        search.offer(|(_, options, _)| options[option].1 = amount.min(1));
    }
}
