//! The boundary of a set of cells in one layer, as SVG path data with a cell as the unit.
//!
//! Outer boundaries run clockwise and those of holes the other way, so the path fills correctly.

use rustc_hash::FxHashSet;

use crate::puzzle::Cell;

#[derive(Default)]
pub(super) struct Outline {
    pub(super) path: String,
    /// The first cell of each connected part.
    pub(super) parts: Vec<Cell>,
}

impl Outline {
    /// Traces `cells`, which come in reading order and are those for which `inside` holds.
    pub(super) fn new(cells: impl Iterator<Item = Cell>, inside: impl Fn(Cell) -> bool) -> Self {
        let mut outline = Self::default();
        // Every boundary runs along the top of some cell, so tops are enough to find them all.
        let mut traced_tops = FxHashSet::default();
        for cell in cells {
            if inside(cell) && !inside(step(cell, NORTH)) && !traced_tops.contains(&cell) {
                outline.trace(cell, &inside, &mut traced_tops);
            }
        }
        outline
    }

    /// Walks from the top left of `start` with the inside on the right, until it is back.
    fn trace(&mut self, start: Cell, inside: impl Fn(Cell) -> bool, tops: &mut FxHashSet<Cell>) {
        self.path += &format!("M{} {}", start.column, start.row);
        let (mut cell, mut heading, mut length, mut right_turns) = (start, EAST, 0, 0);
        loop {
            if heading == EAST {
                tops.insert(cell);
            }
            length += 1;
            let [down, across] = heading;
            let (left, right) = ([-across, down], [across, -down]);
            let ahead = step(cell, heading);
            let turn;
            (cell, heading, turn) = if !inside(ahead) {
                (cell, right, 1)
            } else if inside(step(ahead, left)) {
                (step(ahead, left), left, -1)
            } else {
                (ahead, heading, 0)
            };
            right_turns += turn;
            if (cell, heading) == (start, EAST) {
                break;
            }
            if turn != 0 {
                let axis = if down == 0 { 'h' } else { 'v' };
                self.path += &format!("{axis}{}", length * (down + across));
                length = 0;
            }
        }
        self.path.push('z');
        if right_turns > 0 {
            self.parts.push(start);
        }
    }
}

const NORTH: [i32; 2] = [-1, 0];
const EAST: [i32; 2] = [0, 1];

fn step(cell: Cell, [down, across]: [i32; 2]) -> Cell {
    Cell::new(cell.layer, cell.row + down, cell.column + across)
}
