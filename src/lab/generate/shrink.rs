//! Cuts a failing problem down until no single cut keeps it failing.
//!
//! Every cut makes the problem strictly smaller or plainer, so the search ends.

use super::judge::breaks_limits;

use crate::checker::geometry::{forms_of, groups, laid};
use crate::puzzle::{
    Board, Cell, Copies, Goal, Grid, HoleFilling, Matrix, Piece, Placement, Problem, Puzzle, Shape,
    Spot,
};

/// Past this, trying every placement as a cut would cost more than it saves.
const MOST_CELLS_FOR_PLACEMENTS: usize = 400;

/// Makes a smaller problem when called, or `None` if that would not be a valid one.
type Cut<'a> = Box<dyn Fn() -> Option<Problem> + 'a>;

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
    let mut smallest = problem.clone();
    // Cuts that came before a success are tried again only after all the others.
    let mut resume = 0;
    loop {
        let cuts = cuts(&smallest);
        let start = resume.min(cuts.len());
        let found = (start..cuts.len()).chain(0..start).find_map(|index| {
            let smaller = cuts[index]().filter(|smaller| *smaller != smallest)?;
            let allowed = !(keep_judge_limits && breaks_limits(&smallest, &smaller));
            (allowed && smaller.check_worths().is_ok() && still_fails(&smaller))
                .then_some((index, smaller))
        });
        drop(cuts);
        match found {
            Some(success) => (resume, smallest) = success,
            None => return smallest,
        }
    }
}

fn cuts(problem: &Problem) -> Vec<Cut<'_>> {
    match problem {
        Problem::Board(puzzle) => puzzle_cuts(puzzle),
        Problem::Holes(filling) => filling_cuts(filling),
        Problem::Matrix(matrix) => matrix_cuts(matrix),
    }
}

/// `puzzle` with these parts, and without its labels.
fn restated(puzzle: &Puzzle, board: Board, pieces: Vec<Piece>) -> Option<Problem> {
    let placed = puzzle.placed().iter().filter_map(|Placement { piece, cells }| {
        let index = pieces.iter().position(|own| own.name == puzzle.pieces()[*piece].name)?;
        Some(Placement::new(index, cells.clone()))
    });
    let placed = placed.collect();
    let plain =
        Puzzle::new(board, pieces).ok()?.with_moves(puzzle.moves()).with_goal(puzzle.goal());
    let shaped = plain.with_grid(puzzle.grid()).ok()?.with_wrap(puzzle.wrap()).ok()?;
    shaped.with_apart(puzzle.apart()).with_placed(placed).ok().map(Problem::from)
}

/// Each drops one rule.
fn rule_cuts(puzzle: &Puzzle) -> Vec<Cut<'_>> {
    let mut plainer = vec![
        puzzle.clone().with_wrap(None),
        Ok(puzzle.clone().with_apart(None)),
        puzzle.clone().with_grid(Grid::Square),
    ];
    for index in 0..puzzle.placed().len() {
        let mut placed = puzzle.placed().to_vec();
        placed.remove(index);
        plainer.push(puzzle.clone().with_placed(placed));
    }
    let cut = |plainer: Puzzle| {
        // A shape of triangles may start a column late.
        let moved = |it: &Piece| {
            let shape = Shape::on(plainer.grid(), it.shape.cells().iter().copied()).ok()?;
            Some(Piece { shape, ..it.clone() })
        };
        let pieces = plainer.pieces().iter().map(moved).collect::<Option<_>>();
        let smaller = pieces.and_then(|pieces| restated(&plainer, plainer.board().clone(), pieces));
        Box::new(move || smaller.clone()) as Cut
    };
    plainer.into_iter().flatten().filter(|plainer| plainer != puzzle).map(cut).collect()
}

fn puzzle_cuts(puzzle: &Puzzle) -> Vec<Cut<'_>> {
    let (board, pieces) = (puzzle.board(), puzzle.pieces());
    let on_board = move |board: Option<Board>| restated(puzzle, board?, pieces.to_vec());
    let with_piece = move |index: usize, piece: Option<Piece>| {
        let mut pieces = pieces.to_vec();
        pieces.splice(index..=index, piece);
        restated(puzzle, board.clone(), pieces)
    };
    let mut cuts = rule_cuts(puzzle);
    for (axis, at) in slices(board) {
        cuts.push(Box::new(move || on_board(without_slice(board, axis, at))));
        // Triangles keep their directions only if two columns go together.
        if puzzle.grid() == Grid::Triangle && axis == 2 && at > 0 {
            let narrower = move || without_slice(&without_slice(board, 2, at)?, 2, at - 1);
            cuts.push(Box::new(move || on_board(narrower())));
        }
    }
    for (index, piece) in pieces.iter().enumerate() {
        let plainer = [piece.clone().with_copies(Copies::ANY), piece.clone().with_value(1)];
        let freer = [
            Piece { moves: None, ..piece.clone() },
            Piece { within: None, ..piece.clone() },
            piece.clone().with_cost(1),
        ];
        let freer = freer.into_iter().filter(|freer| freer != piece);
        for replacement in [None].into_iter().chain(plainer.into_iter().chain(freer).map(Some)) {
            cuts.push(Box::new(move || with_piece(index, replacement.clone())));
        }
        for dropped in piece.shape.cells() {
            cuts.push(Box::new(move || {
                let rest = piece.shape.cells().iter().filter(|&cell| cell != dropped).copied();
                let shape = Shape::on(puzzle.grid(), rest).ok()?;
                with_piece(index, Some(Piece { shape, ..piece.clone() }))
            }));
        }
    }
    // One blocked cell spoils every tiling, but the cells of a whole piece may not.
    if puzzle.goal().needs_tiling() && board.open_cells().count() <= MOST_CELLS_FOR_PLACEMENTS {
        for form in pieces.iter().flat_map(|piece| forms_of(puzzle, piece)) {
            for cells in board.open_cells().filter_map(|anchor| laid(puzzle, &form, anchor)) {
                let cells: Vec<Cell> = cells.collect();
                if cells.iter().all(|&cell| board.is_open(cell)) {
                    cuts.push(Box::new(move || on_board(marked(board, &cells, Spot::Blocked))));
                }
            }
        }
    }
    for cell in board.open_cells() {
        for spot in [Spot::Blocked, Spot::Free] {
            cuts.push(Box::new(move || on_board(marked(board, &[cell], spot))));
        }
    }
    cuts
}

fn filling_cuts(filling: &HoleFilling) -> Vec<Cut<'_>> {
    let grids = [filling.board(), filling.table()];
    let rebuild = |[board, table]: [Option<Board>; 2]| {
        HoleFilling::new(board?, table?).ok().map(Problem::from)
    };
    let mut cuts: Vec<Cut> = Vec::new();
    // A row and a column go from both grids at once, so that equal squares stay so.
    for choice in 0..81_u32 {
        cuts.push(Box::new(move || {
            rebuild([0, 1].map(|which| {
                let digit = |place: u32| choice / 3_u32.pow(2 * which + place) % 3;
                let grid = grids[which as usize];
                let shorter = without_slice(grid, 1, spare_slice(grid, 1, digit(0)))?;
                without_slice(&shorter, 2, spare_slice(grid, 2, digit(1)))
            }))
        }));
    }
    for (which, grid) in grids.into_iter().enumerate() {
        let with_grid = move |grid: Option<Board>| {
            let mut both = grids.map(|grid| Some(grid.clone()));
            both[which] = grid;
            rebuild(both)
        };
        for (axis, at) in slices(grid) {
            cuts.push(Box::new(move || with_grid(without_slice(grid, axis, at))));
        }
        for cells in groups(grid).into_iter().chain(grid.open_cells().map(|cell| vec![cell])) {
            cuts.push(Box::new(move || with_grid(marked(grid, &cells, Spot::Blocked))));
        }
    }
    cuts
}

/// By `choice`: the first slice across `axis`, the last, or the emptiest with the one after it.
fn spare_slice(grid: &Board, axis: usize, choice: u32) -> usize {
    let mut open = vec![0; grid.extent()[axis]];
    match choice {
        0 => 0,
        1 => open.len() - 1,
        _ => {
            grid.open_cells().for_each(|cell| open[cell.axes()[axis] as usize] += 1);
            (1..open.len()).min_by_key(|&at| open[at - 1] + open[at]).map_or(0, |at| at - 1)
        }
    }
}

/// Each layer, row and column, as its axis and its index.
fn slices(board: &Board) -> impl Iterator<Item = (usize, usize)> {
    let sides = board.extent().into_iter().enumerate();
    sides.flat_map(|(axis, side)| (0..side).map(move |at| (axis, at)))
}

fn without_slice(board: &Board, axis: usize, at: usize) -> Option<Board> {
    let mut extent = board.extent();
    extent[axis] -= 1;
    let [layers, rows, columns] = extent;
    let mut smaller = match board.is_solid() {
        true => Board::cuboid(layers, rows, columns).ok()?,
        false => Board::rectangle(rows, columns).ok().filter(|_| layers == 1)?,
    };
    let kept = board.cells().filter(|cell| cell.axes()[axis] as usize != at);
    for (to, from) in smaller.cells().zip(kept) {
        smaller.set(to, board.spot(from)).ok()?;
    }
    Some(smaller)
}

fn marked(board: &Board, cells: &[Cell], spot: Spot) -> Option<Board> {
    let mut board = board.clone();
    cells.iter().try_for_each(|&cell| board.set(cell, spot)).ok()?;
    Some(board)
}

/// What a cut takes from a matrix. The numbers index its options, then its items.
#[derive(Clone, Copy, PartialEq)]
enum Loss {
    Option(usize),
    Item(usize),
    Range(usize),
    Use(usize, usize),
    Colour(usize, usize),
    Goal,
    /// A value or a cost.
    Amount(usize),
}

fn matrix_cuts(matrix: &Matrix) -> Vec<Cut<'_>> {
    let mut losses: Vec<Loss> = (0..matrix.options.len()).map(Loss::Option).collect();
    losses.extend((0..matrix.items.len()).flat_map(|item| [Loss::Item(item), Loss::Range(item)]));
    for (option, entries) in matrix.options.iter().enumerate() {
        let items = entries.iter().map(|entry| entry.item as usize);
        losses.extend(items.flat_map(|item| [Loss::Use(option, item), Loss::Colour(option, item)]));
    }
    if matrix.goal() != Goal::Tile {
        losses.push(Loss::Goal);
        losses.extend((0..matrix.options.len()).map(Loss::Amount));
    }
    losses.into_iter().map(|loss| Box::new(move || without(matrix, loss)) as Cut).collect()
}

fn without(matrix: &Matrix, loss: Loss) -> Option<Problem> {
    let mut smaller = Matrix::new();
    for (index, item) in matrix.items.iter().enumerate() {
        match item.uses.clone() {
            _ if loss == Loss::Item(index) => {}
            Some(_) if loss == Loss::Range(index) => smaller.add_primary(&item.name, 1..=1).ok()?,
            Some(uses) => smaller.add_primary(&item.name, uses).ok()?,
            None => smaller.add_secondary(&item.name).ok()?,
        }
    }
    for (option, entries) in matrix.options.iter().enumerate() {
        let kept = entries.iter().filter(|entry| {
            let item = entry.item as usize;
            ![Loss::Option(option), Loss::Item(item), Loss::Use(option, item)].contains(&loss)
        });
        if kept.clone().any(|entry| matrix.is_primary(entry.item)) {
            let uses = kept.map(|entry| {
                let item = entry.item as usize;
                let colour = entry.colour.filter(|_| loss != Loss::Colour(option, item));
                (&*matrix.items[item].name, colour.map(|at| &*matrix.colours[at as usize]))
            });
            let added = smaller.add_option(uses).ok()?;
            let most = if loss == Loss::Amount(option) { 1 } else { u32::MAX };
            matrix
                .value(option)
                .map(|it| smaller.set_value(added, it.min(most)))
                .transpose()
                .ok()?;
            matrix.cost(option).map(|it| smaller.set_cost(added, it.min(most))).transpose().ok()?;
        }
    }
    let goal = match matrix.goal() {
        _ if loss == Loss::Goal => Goal::Tile,
        Goal::Fewest => Goal::Fewest,
        _ => smaller.goal(),
    };
    let smaller = smaller.with_goal(goal).ok()?;
    // A DLX file cannot do without a primary item.
    smaller.items.iter().any(|item| item.uses.is_some()).then(|| smaller.into())
}
