//! Turns and reflections, as signed permutations of the axes.

use crate::puzzle::{Cell, Moves};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    axes: [usize; 3],
    signs: [i32; 3],
}

impl Turn {
    /// The turns that `moves` allows. The first is the identity.
    pub(super) fn all(moves: Moves, solid: bool) -> Vec<Self> {
        const EVEN: [[usize; 3]; 3] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]];
        const ODD: [[usize; 3]; 3] = [[0, 2, 1], [1, 0, 2], [2, 1, 0]];
        let mut turns = Vec::new();
        for (orders, parity) in [(EVEN, 1), (ODD, -1)] {
            for (axes, bits) in orders.into_iter().flat_map(|axes| (0..8).map(move |b| (axes, b))) {
                let signs = [2, 1, 0].map(|bit| if bits >> bit & 1 == 1 { -1 } else { 1 });
                let mirrors = parity * signs.iter().product::<i32>() < 0;
                let stays_flat = axes[0] == 0 && signs[0] == 1;
                if (solid || stays_flat) && (moves == Moves::Flip || !mirrors) {
                    turns.push(Self { axes, signs });
                }
            }
        }
        if moves == Moves::Fixed {
            turns.truncate(1);
        }
        turns
    }

    pub(super) fn apply(self, cell: Cell) -> Cell {
        Cell::from_axes([0, 1, 2].map(|axis| self.signs[axis] * cell.axes()[self.axes[axis]]))
    }

    /// The turned cells in reading order, as offsets from the first of them.
    pub(super) fn offsets(self, cells: &[Cell]) -> Vec<Cell> {
        let mut turned: Vec<Cell> = cells.iter().map(|&cell| self.apply(cell)).collect();
        turned.sort_unstable();
        let first = turned[0];
        turned.into_iter().map(|cell| minus(cell, first)).collect()
    }
}

/// The distinct orientations of a shape, sorted, as offsets from their anchors.
pub(super) fn orientations(cells: &[Cell], turns: &[Turn]) -> Vec<Vec<Cell>> {
    let mut found: Vec<Vec<Cell>> = turns.iter().map(|turn| turn.offsets(cells)).collect();
    found.sort_unstable();
    found.dedup();
    found
}

pub(super) fn plus(a: Cell, b: Cell) -> Cell {
    Cell::new(a.layer + b.layer, a.row + b.row, a.column + b.column)
}

pub(super) fn minus(a: Cell, b: Cell) -> Cell {
    Cell::new(a.layer - b.layer, a.row - b.row, a.column - b.column)
}
