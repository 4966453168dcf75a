//! Placed pieces that break the rule `apart` before anything is added to them.

use std::collections::HashMap;

use super::{Apart, Cell, Placement, Puzzle};

impl Puzzle {
    /// Names the first two placed pieces that touch where they may not.
    pub(crate) fn touching_fault(&self) -> Option<String> {
        let (apart, mut holders) = (self.apart?, HashMap::new());
        let describe = |Placement { piece, cells }: &Placement| {
            format!("`{}`, placed at {}", self.pieces[*piece].name, cells[0])
        };
        for (index, placement) in self.placed.iter().enumerate() {
            for place in placement.cells.iter().flat_map(|&cell| self.places(cell, apart)) {
                let holder = *holders.entry(place).or_insert(index);
                if holder != index {
                    let [first, second] = [&self.placed[holder], placement].map(describe);
                    return Some(format!(
                        "pieces {first}, and {second}, touch, which `apart = {apart}` forbids"
                    ));
                }
            }
        }
        None
    }

    /// The sides of `cell`, as the two cells that each parts; or its corners, as a point twice.
    fn places(&self, cell: Cell, apart: Apart) -> Vec<[Cell; 2]> {
        if apart == Apart::Edges {
            let stacked = [-1, 1].map(|step| Cell { layer: cell.layer + step, ..cell });
            let beside = self.grid.neighbours(cell).chain(stacked).map(|it| self.wrapped(it));
            return beside.map(|other| [cell.min(other), cell.max(other)]).collect();
        }
        let (lattice, [_, rows, columns]) = (self.grid.lattice(), self.periods());
        let (kind, kinds) = (lattice.kind(cell), lattice.kinds());
        let (unit, periods) = ([cell.row, cell.column / kinds], [rows, columns / kinds]);
        let corners = lattice.outlines[kind].iter().flat_map(|corner| {
            let [row, column] = [0, 1].map(|axis| {
                let at = lattice.scale * unit[axis] + lattice.centres[kind][axis] + corner[axis];
                at.checked_rem_euclid(lattice.scale * periods[axis]).unwrap_or(at)
            });
            [0, 1].map(|up| [Cell::new(cell.layer + up, row, column); 2])
        });
        corners.collect()
    }
}
