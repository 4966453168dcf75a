//! Tiny problems with every feature, for testing engines against a naive search.
//!
//! Chance alone rarely makes a tiling possible or a board symmetric, so both are often arranged.

use super::{between, boards, holes, shapes};
use crate::input::letter_name;
use crate::puzzle::{Board, Cell, Copies, Goal, Grid, Matrix, Moves, Piece, Problem, Puzzle, Spot};
use crate::support::{Random, Result};

/// A problem of any kind, small enough that a naive search counts its solutions in about a
/// millisecond.
pub fn small_problem(seed: u64) -> Problem {
    let random = &mut Random::new(seed);
    let problem = match random.below(10) {
        0 => {
            let (rows, columns) = (between(random, 2, 7), between(random, 2, 7));
            holes::filling(rows, columns, &[], between(random, 3, 6), random)
        }
        1 | 2 => matrix(random).map(Problem::from),
        _ => puzzle(Grid::Square, random).map(Problem::from),
    };
    problem.expect("every choice made here is valid")
}

pub(super) fn puzzle(grid: Grid, random: &mut Random) -> Result<Puzzle> {
    let solid = grid == Grid::Square && random.chance(0.15);
    let moves = random.pick(&[Moves::Fixed, Moves::Rotate, Moves::Rotate, Moves::Flip]);
    let goal =
        random.pick(&[Goal::Tile, Goal::Tile, Goal::Pack, Goal::Pack, Goal::Cells, Goal::Value]);
    let mut pieces = pieces(grid, solid, random)?;
    let mut board = empty_board(&pieces, solid, goal, random)?;

    // How many copies of each piece an answer might well use.
    let share = board.cell_count() / pieces.len();
    let mut likely: Vec<_> =
        pieces.iter().map(|p| (share / p.shape.cells().len()) as u32).collect();
    let planted =
        grid == Grid::Square && random.chance(if goal == Goal::Tile { 0.65 } else { 0.15 });
    if planted {
        let mut tiled = board.clone();
        likely = boards::plant(&mut tiled, &pieces, moves, 0.0, random)?;
        if tiled.open_cells().next().is_some() {
            board = tiled;
        }
    }
    let symmetry = random.below(6);
    for (spot, how_often) in [(Spot::Blocked, 0.55), (Spot::Optional, 0.25), (Spot::Required, 0.2)]
    {
        if random.chance(how_often) && !(planted && spot == Spot::Blocked) {
            mark(&mut board, spot, symmetry, random)?;
        }
    }
    if random.chance(0.45) {
        let slack = u32::from(!planted);
        let mut range = Copies::ANY;
        for (index, (piece, likely)) in pieces.iter_mut().zip(likely).enumerate() {
            // Equal ranges let a symmetry of the board exchange two pieces.
            if index == 0 || planted || random.chance(0.5) {
                range = copies(likely.saturating_sub(slack * random.below(3) as u32), random);
            }
            piece.copies = range;
        }
    }
    if goal == Goal::Value || random.chance(0.1) {
        pieces.iter_mut().for_each(|piece| piece.value = random.pick(&[0, 1, 2, 3, 5, 8, 100]));
    }
    Puzzle::new(board, pieces)?.with_moves(moves).with_goal(goal).with_grid(grid)
}

fn pieces(grid: Grid, solid: bool, random: &mut Random) -> Result<Vec<Piece>> {
    let mut pieces: Vec<Piece> = Vec::new();
    for index in 0..random.pick(&[1, 1, 1, 2, 2, 3]) {
        let size = random.pick(&[1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5]);
        let shape = match (pieces.last(), random.below(12)) {
            (Some(last), 0..3) => shapes::mirrored(grid, &last.shape)?,
            (Some(last), 3) => last.shape.clone(),
            (_, 4 | 5) => shapes::gapped(grid, size, solid, random)?,
            _ => shapes::connected(grid, size, solid, random)?,
        };
        pieces.push(Piece::new(letter_name(index), shape));
    }
    Ok(pieces)
}

/// The smaller and the more numerous the pieces, the more arrangements, and so the fewer cells.
fn empty_board(pieces: &[Piece], solid: bool, goal: Goal, random: &mut Random) -> Result<Board> {
    let smallest = pieces.iter().map(|piece| piece.shape.cells().len()).min().unwrap_or(1);
    let mut most = [9, 14, 18, 22, 27][smallest - 1] * 5 / (4 + pieces.len());
    if goal == Goal::Tile && smallest > 1 {
        most = (most * 4 / 3).min(30);
    }
    if solid {
        let layers = random.pick(&[1, 2, 2, 2, 3]);
        let rows = random.pick(&[2, 2, 3]).min(most / layers);
        return Board::cuboid(layers, rows, (most * 4 / 5 / layers / rows).clamp(1, 4));
    }
    let short = between(random, 1, most.isqrt()).max(between(random, 1, most.isqrt()));
    let long = between(random, short, most / short).max(between(random, short, most / short));
    if random.chance(0.5) { Board::rectangle(short, long) } else { Board::rectangle(long, short) }
}

/// Sets a few open cells to `spot`, and under half of the values of `symmetry`, their images too.
fn mark(board: &mut Board, spot: Spot, symmetry: usize, random: &mut Random) -> Result<()> {
    let cells: Vec<Cell> = board.cells().collect();
    let [_, bottom, right] = board.extent().map(|side| side as i32 - 1);
    for _ in 0..between(random, 1, cells.len().div_ceil(7)) {
        let cell = random.pick(&cells);
        let image = match symmetry {
            0 => Cell { column: right - cell.column, ..cell },
            1 => Cell { row: bottom - cell.row, column: right - cell.column, ..cell },
            2 => Cell { row: cell.column, column: cell.row, ..cell },
            _ => cell,
        };
        for at in [cell, image] {
            if board.is_open(at) {
                board.set(at, spot)?;
            }
        }
    }
    Ok(())
}

/// A range that holds `count`.
pub(super) fn copies(count: u32, random: &mut Random) -> Copies {
    let min = count.saturating_sub(1);
    random.pick(&[
        Copies::exactly(count),
        Copies::at_most(count.max(1)),
        Copies { min: count, max: None },
        Copies { min, max: Some(count + 1) },
    ])
}

fn matrix(random: &mut Random) -> Result<Matrix> {
    let names = |letter: char, count| (0..count).map(|at| format!("{letter}{at}")).collect();
    let primaries: Vec<String> = names('p', between(random, 1, 6));
    let secondaries: Vec<String> = names('s', random.pick(&[0, 0, 1, 2, 3]));
    let (ranged, coloured) = (random.chance(0.4), random.chance(0.6));
    let mut matrix = Matrix::new();
    for name in &primaries {
        let ranges = [(1, 1), (1, 1), (0, 1), (1, 2), (2, 2), (0, 3), (2, 3), (1, 3), (0, 0)];
        let (min, max) = if ranged { random.pick(&ranges) } else { (1, 1) };
        matrix.add_primary(name, min..=max)?;
    }
    secondaries.iter().try_for_each(|name| matrix.add_secondary(name))?;
    for _ in 0..between(random, 0, 6) + between(random, 0, 7) {
        let sure = random.below(primaries.len());
        let mut uses = Vec::new();
        for (index, name) in primaries.iter().enumerate() {
            if index == sure || random.chance(0.2) {
                uses.push((name.as_str(), None));
            }
        }
        for name in &secondaries {
            if random.chance(0.35) {
                let colour = random.pick(&[None, Some("a"), Some("a"), Some("b")]);
                uses.push((name.as_str(), colour.filter(|_| coloured)));
            }
        }
        random.shuffle(&mut uses);
        matrix.add_option(uses)?;
    }
    Ok(matrix)
}
