//! Which sites lie side by side. It is a hint for heuristics, and nothing exact may rest on it.

use rustc_hash::FxHashMap;

use super::{Cover, Lists};
use crate::puzzle::{Cell, Grid};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub(crate) grid: Grid,
    /// After how many sites each axis repeats; 0 where it ends.
    pub(crate) periods: [i32; 3],
}

impl Default for Surface {
    fn default() -> Self {
        Self { grid: Grid::Square, periods: [0; 3] }
    }
}

impl Cover {
    /// For each cell, those that share a side with it, by ascending site.
    pub(crate) fn neighbours(&self) -> Lists {
        let Surface { grid, periods } = self.surface;
        let cell_at: FxHashMap<[i32; 3], u32> = self.sites.iter().copied().zip(0..).collect();
        let mut neighbours = Lists::default();
        for &site in &self.sites {
            let cell = Cell::from_axes(site);
            let stacked = [-1, 1].map(|up| Cell { layer: cell.layer + up, ..cell });
            let wrapped = |at: [i32; 3]| {
                [0, 1, 2].map(|axis| at[axis].checked_rem_euclid(periods[axis]).unwrap_or(at[axis]))
            };
            let mut beside: Vec<_> =
                grid.neighbours(cell).chain(stacked).map(Cell::axes).map(wrapped).collect();
            beside.sort_unstable();
            beside.dedup();
            let others = beside.iter().filter(|&&other| other != site);
            neighbours.push(others.filter_map(|other| cell_at.get(other).copied()));
        }
        neighbours
    }
}
