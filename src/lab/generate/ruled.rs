//! Tiny puzzles on every grid and wrap, under every rule: small ones, with rules added.

use super::{between, small};
use crate::puzzle::{
    Apart, Board, Cell, Goal, Grid, Moves, Placement, Problem, Puzzle, Spot, Wrap,
};
use crate::reference::{self, Steps};
use crate::run::Model;
use crate::support::{Limits, Random, Result};

/// What the reference may take to count a puzzle's solutions, and how many there may be.
const MAX_STEPS: u64 = 10_000;
const MAX_SOLUTIONS: u64 = 500;

/// A puzzle about as small as a [`small_problem`](super::small_problem), which may have hexagons or
/// triangles, a wrap, placed pieces, pieces that may not touch or have their own moves or region,
/// cells left open, and the goal of the fewest pieces or the least cost.
pub fn ruled_puzzle(seed: u64) -> Puzzle {
    let random = &mut Random::new(seed);
    loop {
        // Some rules do not go together, and those that do often leave no choice.
        let Ok(puzzle) = draw(random) else { continue };
        if solutions(&puzzle.clone().into()).is_some_and(|count| count > 1 || random.chance(0.6)) {
            return puzzle;
        }
    }
}

/// `None` past the limits. Sizes alone say little: a wrap or a grid can multiply them by thousands.
fn solutions(problem: &Problem) -> Option<u64> {
    let watch = &Limits::default().start();
    let steps = || Steps::new(Some(MAX_STEPS), watch);
    let best = reference::best(problem, steps()).0.filter(|_| problem.goal() != Goal::Tile);
    let floor = best.map_or(0, |best| problem.worth_of(&best));
    let mut search = reference::search(problem, steps()).ok()?;
    (0..=MAX_SOLUTIONS).find_map(|count| match search(floor) {
        Ok(Some(_)) => None,
        ended => Some(ended.ok().map(|_| count)),
    })?
}

fn draw(random: &mut Random) -> Result<Puzzle> {
    let plain = small::puzzle(random.pick(Grid::ALL), random)?;
    let (mut board, mut pieces) = (plain.board().clone(), plain.pieces().to_vec());
    // Only a whole board keeps all the symmetries of its wrap.
    if random.chance(0.45) {
        board = Board::from_spots(board.extent(), board.is_solid(), [])?;
    }
    let minimises = pieces.len() > 1 && random.chance(0.5);
    let goal = if minimises { random.pick(&[Goal::Fewest, Goal::Cost]) } else { plain.goal() };
    for piece in &mut pieces {
        piece.moves = random.chance(0.2).then(|| random.pick(Moves::ALL));
        piece.within = random.chance(0.15).then(|| region(&board, random));
        piece.cost = if goal == Goal::Cost { random.pick(&[0, 1, 2, 3, 5, 8, 100]) } else { 1 };
    }
    let wrap = random.chance(0.5).then(|| random.pick(Wrap::ALL));
    let apart = random.chance(if goal.needs_tiling() { 0.08 } else { 0.5 });
    let apart = apart.then(|| random.pick(Apart::ALL));
    let mut puzzle = plain.with_board(board.clone())?.with_pieces(pieces)?;
    puzzle = puzzle.with_apart(apart).with_wrap(wrap)?;

    let free = puzzle.without_demands()?;
    let laid = random_packing(&free, random)?;
    if goal.needs_tiling() && !laid.is_empty() && random.chance(0.7) {
        let spot = random.pick(&[Spot::Blocked, Spot::Blocked, Spot::Optional]);
        let is_bare = |cell: &Cell| laid.iter().all(|it| !it.cells.contains(cell));
        free.board().open_cells().filter(is_bare).try_for_each(|cell| board.set(cell, spot))?;
        let mut pieces = free.pieces().to_vec();
        let is_counted = random.chance(0.4);
        for (index, piece) in pieces.iter_mut().enumerate().filter(|_| is_counted) {
            let count = laid.iter().filter(|it| it.piece == index).count();
            piece.copies = small::copies(count as u32, random);
        }
        puzzle = free.with_board(board)?.with_pieces(pieces)?;
    }
    puzzle = puzzle.with_goal(goal);
    if random.chance(0.1) {
        let cell = random.pick(&puzzle.board().cells().collect::<Vec<_>>());
        puzzle = puzzle.with_names([("today".into(), cell)])?.leaving_open(&["today"])?;
    }
    let is_open = |it: &Placement| it.cells.iter().all(|&cell| puzzle.board().is_open(cell));
    let placed =
        laid.into_iter().filter(is_open).take(random.pick(&[0, 0, 0, 0, 1, 1, 2])).collect();
    puzzle.rate().and_then(|_| puzzle.with_placed(placed))
}

/// Most cells, or a band of them, which a symmetry may keep.
fn region(board: &Board, random: &mut Random) -> Vec<Cell> {
    let (axis, is_band) = (between(random, 1, 2), random.chance(0.5));
    let end = between(random, 1, board.extent()[axis]) as i32;
    board
        .cells()
        .filter(|it| if is_band { it.axes()[axis] < end } else { random.chance(0.8) })
        .collect()
}

/// Placements in a random order, each of which fitted beside those before it.
fn random_packing(puzzle: &Puzzle, random: &mut Random) -> Result<Vec<Placement>> {
    let mut all: Vec<_> = Model::new(puzzle.clone(), &Limits::default())?.placements().collect();
    random.shuffle(&mut all);
    let (problem, mut laid) = (puzzle.clone().into(), Vec::new());
    let verifier = crate::checker::Verifier::new(&problem);
    for placement in all {
        laid.push(placement);
        if verifier.verify(laid.clone()).is_err() {
            laid.pop();
        }
    }
    Ok(laid)
}
