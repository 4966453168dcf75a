//! The verifier's own geometry: turn a shape until nothing new appears.

use std::collections::BTreeSet;

use crate::puzzle::{Board, Cell, Moves};

/// `cells` in reading order, moved so that the first lies at the origin.
///
/// The cells must lie on a board or in a shape, so that no difference overflows.
pub(crate) fn at_origin(cells: &[Cell]) -> Vec<Cell> {
    let mut cells = cells.to_vec();
    cells.sort_unstable();
    let first = cells.first().copied().unwrap_or_default();
    cells
        .iter()
        .map(|c| Cell::new(c.layer - first.layer, c.row - first.row, c.column - first.column))
        .collect()
}

/// Every form that `moves` can give to `cells`, each [`at_origin`].
pub(crate) fn forms(cells: &[Cell], moves: Moves, solid: bool) -> BTreeSet<Vec<Cell>> {
    let mut steps: Vec<fn(&Cell) -> Cell> = Vec::new();
    if moves != Moves::Fixed {
        steps.push(|c| Cell::new(c.layer, c.column, -c.row));
        if solid {
            steps.push(|c| Cell::new(c.row, -c.layer, c.column));
        }
    }
    if moves == Moves::Flip {
        steps.push(|c| Cell::new(c.layer, c.row, -c.column));
    }
    let mut found = BTreeSet::new();
    let mut waiting = vec![at_origin(cells)];
    while let Some(form) = waiting.pop() {
        if found.insert(form.clone()) {
            for step in &steps {
                waiting.push(at_origin(&form.iter().map(step).collect::<Vec<_>>()));
            }
        }
    }
    found
}

/// The connected groups of open cells of a flat grid, all in reading order.
pub(crate) fn groups(grid: &Board) -> Vec<Vec<Cell>> {
    let mut is_seen = vec![false; grid.cell_count()];
    let mut is_new = |cell: Cell| {
        let at = grid.index(cell).filter(|_| grid.is_open(cell));
        at.is_some_and(|at| !std::mem::replace(&mut is_seen[at], true))
    };
    let mut groups = Vec::new();
    for start in grid.open_cells() {
        if !is_new(start) {
            continue;
        }
        let mut group = vec![start];
        let mut next = 0;
        while let Some(&Cell { row, column, .. }) = group.get(next) {
            let beside =
                [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
            group.extend(beside.into_iter().map(|(r, c)| Cell::flat(r, c)).filter(|&c| is_new(c)));
            next += 1;
        }
        group.sort_unstable();
        groups.push(group);
    }
    groups
}
