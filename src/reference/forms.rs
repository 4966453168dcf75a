//! The references' own geometry: roll a die through its faces, and spin it on each.

use crate::puzzle::{Cell, Moves};

/// The distinct forms of a shape, sorted, as offsets from their first cell in reading order.
pub(super) fn forms(shape: &[Cell], moves: Moves, solid: bool) -> Vec<Vec<Cell>> {
    let map = |cells: &[Cell], by: fn(Cell) -> Cell| cells.iter().copied().map(by).collect();
    let spin = |c: Cell| Cell::new(c.layer, -c.column, c.row);
    let roll_forward = |c: Cell| Cell::new(-c.row, c.layer, c.column);
    let roll_left = |c: Cell| Cell::new(-c.column, c.row, c.layer);
    let roll_right = |c: Cell| Cell::new(c.column, c.row, -c.layer);

    let mut found: Vec<Vec<Cell>> = vec![shape.to_vec()];
    if moves != Moves::Fixed {
        if solid {
            for face in 0..3 {
                found.push(map(&found[face], roll_forward));
            }
            found.push(map(shape, roll_left));
            found.push(map(shape, roll_right));
        }
        for index in 0..3 * found.len() {
            found.push(map(&found[index], spin));
        }
    }
    if moves == Moves::Flip {
        for index in 0..found.len() {
            found.push(map(&found[index], |c| Cell::new(c.layer, -c.row, c.column)));
        }
    }
    for form in &mut found {
        form.sort_unstable();
        let first = form[0];
        for cell in form {
            *cell = shifted(*cell, Cell::new(-first.layer, -first.row, -first.column));
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

pub(super) fn shifted(cell: Cell, by: Cell) -> Cell {
    Cell::new(cell.layer + by.layer, cell.row + by.row, cell.column + by.column)
}
