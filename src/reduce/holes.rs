//! Hole filling as a cover: a cell per hole, and a tally per shape on the table.
//!
//! Identical pieces share their tally. As items of their own they would be a pigeonhole problem.

use rustc_hash::FxHashMap;

use super::Reduction;
use super::orient::{Turn, orientations, plus};
use crate::cover::{Cover, Item};
use crate::puzzle::{Board, Cell, Grid, HoleFilling, Moves};
use crate::support::{Result, Watch};

pub(super) fn reduce(filling: &HoleFilling, watch: &Watch) -> Result<Reduction> {
    let cells = filling.board().open_cells().count() + filling.table().open_cells().count();
    let _claim = watch.claim(120 * cells, "the holes and pieces")?;
    let turns = Turn::all(Grid::Square, Moves::Rotate, false);
    let shape_of = |cells: &[Cell]| orientations(cells, &turns).swap_remove(0);

    let mut tallies: Vec<Item> = Vec::new();
    let mut by_shape = FxHashMap::default();
    for (index, piece) in regions(filling.table(), watch)?.iter().enumerate() {
        watch.check_at(index)?;
        let (tally, _) = *by_shape.entry(shape_of(piece)).or_insert_with(|| {
            tallies.push(Item { min: 0, max: 0 });
            (tallies.len() - 1, index as u32)
        });
        tallies[tally].max += 1;
    }

    let holes = regions(filling.board(), watch)?;
    let mut cover = Cover::new(vec![Item::cell(false); holes.len()], tallies);
    let mut origins = Vec::new();
    for (index, hole) in holes.iter().enumerate() {
        watch.check_at(index)?;
        if let Some(&(tally, first_piece)) = by_shape.get(&shape_of(hole)) {
            cover.add_option([index as u32, (holes.len() + tally) as u32], hole.len() as u32);
            origins.push(first_piece);
        }
    }
    Ok(Reduction { cover, origins, holes, ..Reduction::default() })
}

fn regions(grid: &Board, watch: &Watch) -> Result<Vec<Vec<Cell>>> {
    const STEPS: [Cell; 4] =
        [Cell::flat(0, 1), Cell::flat(1, 0), Cell::flat(0, -1), Cell::flat(-1, 0)];
    let mut unvisited: Vec<bool> = grid.cells().map(|cell| grid.is_open(cell)).collect();
    let mut regions = Vec::new();
    let mut stack = Vec::new();
    for (step, start) in grid.open_cells().enumerate() {
        watch.check_at(step)?;
        let mut region = Vec::new();
        stack.push(start);
        while let Some(cell) = stack.pop() {
            if grid.index(cell).is_some_and(|index| std::mem::take(&mut unvisited[index])) {
                region.push(cell);
                stack.extend(STEPS.map(|step| plus(cell, step)));
            }
        }
        if !region.is_empty() {
            region.sort_unstable();
            regions.push(region);
        }
    }
    Ok(regions)
}
