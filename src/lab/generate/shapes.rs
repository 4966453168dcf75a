//! Random shapes, and the little geometry that generators need.

use std::collections::HashSet;

use crate::puzzle::{Cell, Grid, Piece, Shape};
use crate::support::{Random, Result};

/// The four flat directions come first.
const STEPS: [Cell; 6] = [
    Cell::flat(0, 1),
    Cell::flat(1, 0),
    Cell::flat(0, -1),
    Cell::flat(-1, 0),
    Cell::new(1, 0, 0),
    Cell::new(-1, 0, 0),
];

pub(super) fn shifted(cell: Cell, by: Cell) -> Cell {
    Cell::new(cell.layer + by.layer, cell.row + by.row, cell.column + by.column)
}

/// A shape of `size` cells, grown side by side.
pub(super) fn connected(
    grid: Grid,
    size: usize,
    solid: bool,
    random: &mut Random,
) -> Result<Shape> {
    let steps = if solid { &STEPS } else { &STEPS[..4] };
    let mut cells = vec![Cell::default()];
    let mut taken = HashSet::from([Cell::default()]);
    while cells.len() < size {
        // Growing from the newest cell makes snakes, and growing from any cell makes blobs.
        let from = if random.chance(0.5) { cells[cells.len() - 1] } else { random.pick(&cells) };
        let cell = match grid {
            Grid::Square => shifted(from, random.pick(steps)),
            _ => random.pick(&Vec::from_iter(grid.neighbours(from))),
        };
        if taken.insert(cell) {
            cells.push(cell);
        }
    }
    Shape::on(grid, cells)
}

/// The pieces of a judge's case: one flat block.
pub(super) fn block(size: usize, random: &mut Random) -> Result<Vec<Piece>> {
    Ok(vec![Piece::new("A", connected(Grid::Square, size, false, random)?)])
}

/// A shape of `size` cells that often falls into parts.
pub(super) fn gapped(grid: Grid, size: usize, solid: bool, random: &mut Random) -> Result<Shape> {
    let mut cells = connected(grid, size + 2, solid, random)?.cells().to_vec();
    random.shuffle(&mut cells);
    Shape::on(grid, cells.into_iter().take(size))
}

pub(super) fn mirrored(grid: Grid, shape: &Shape) -> Result<Shape> {
    Shape::on(grid, shape.cells().iter().map(|&cell| grid.mirrored(cell)))
}
