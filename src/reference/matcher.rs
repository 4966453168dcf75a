//! The shape matcher for hole filling: each hole takes any unused piece of its shape.

use std::collections::HashMap;

use super::forms::{forms, shifted};
use crate::puzzle::{Board, Cell, Grid, HoleFilling, Moves, Placement, Spot};
use crate::support::{Result, Watch};

pub(super) fn fill(filling: &HoleFilling, watch: &Watch) -> Result<Vec<Placement>> {
    let shape = |cells: &[Cell]| forms(cells, Grid::Square, Moves::Rotate, false);
    let mut stock: HashMap<Vec<Vec<Cell>>, Vec<usize>> = HashMap::new();
    for (index, piece) in groups(filling.table(), watch)?.iter().enumerate() {
        watch.check_at(index)?;
        stock.entry(shape(piece)).or_default().push(index);
    }
    let mut filled = Vec::new();
    for (index, hole) in groups(filling.board(), watch)?.into_iter().enumerate() {
        watch.check_at(index)?;
        let piece = stock.get_mut(&shape(&hole)).and_then(Vec::pop);
        filled.extend(piece.map(|piece| Placement::new(piece, hole)));
    }
    Ok(filled)
}

/// Finds each group by erasing it from a copy of the grid.
fn groups(grid: &Board, watch: &Watch) -> Result<Vec<Vec<Cell>>> {
    let mut left = grid.clone();
    let mut groups = Vec::new();
    for (step, start) in grid.open_cells().enumerate() {
        watch.check_at(step)?;
        let (mut group, mut edge) = (Vec::new(), vec![start]);
        while let Some(cell) = edge.pop() {
            if left.is_open(cell) {
                left.set(cell, Spot::Blocked)?;
                group.push(cell);
                let steps = [(-1, 0), (0, -1), (1, 0), (0, 1)];
                edge.extend(steps.map(|(down, along)| shifted(cell, Cell::flat(down, along))));
            }
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    Ok(groups)
}
