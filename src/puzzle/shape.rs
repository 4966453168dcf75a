//! Cells, and shapes made of them. A shape is never empty, is sorted, and lies as near the
//! origin as its grid allows.

use std::fmt;

use super::{Board, Grid};
use crate::support::{Result, refuse};

/// A position, counted from 0. Cells sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Always 0 on a flat board.
    pub layer: i32,
    /// Counted from the top.
    pub row: i32,
    /// Counted from the left.
    pub column: i32,
}

impl Cell {
    /// A cell of a solid board.
    pub const fn new(layer: i32, row: i32, column: i32) -> Self {
        Self { layer, row, column }
    }

    /// A cell of a flat board.
    pub const fn flat(row: i32, column: i32) -> Self {
        Self::new(0, row, column)
    }

    /// The inverse of [`Board::coordinates`].
    pub(crate) fn from_coordinates(coordinates: &[i32]) -> Option<Self> {
        match *coordinates {
            [row, column] => Some(Self::flat(row, column)),
            [layer, row, column] => Some(Self::new(layer, row, column)),
            _ => None,
        }
    }

    pub(crate) fn axes(self) -> [i32; 3] {
        [self.layer, self.row, self.column]
    }

    pub(crate) fn from_axes([layer, row, column]: [i32; 3]) -> Self {
        Self { layer, row, column }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.layer {
            0 => write!(out, "[{}, {}]", self.row, self.column),
            layer => write!(out, "[{layer}, {}, {}]", self.row, self.column),
        }
    }
}

/// The cells of a piece as drawn. They need not be connected.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    cells: Vec<Cell>,
}

impl Shape {
    /// The shape of these cells, moved to the origin. Repeated cells count once.
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Result<Self> {
        Self::on(Grid::Square, cells)
    }

    /// The same on any grid. Triangles move by an even number of columns, so each points as it did.
    pub fn on(grid: Grid, cells: impl IntoIterator<Item = Cell>) -> Result<Self> {
        let mut cells: Vec<Cell> = cells.into_iter().collect();
        let Some(first) = cells.first() else { refuse!("the shape has no cell") };
        let (mut low, mut high) = (first.axes(), first.axes());
        for cell in &cells {
            low = std::array::from_fn(|axis| low[axis].min(cell.axes()[axis]));
            high = std::array::from_fn(|axis| high[axis].max(cell.axes()[axis]));
        }
        low[2] -= grid.lattice().kind(Cell::from_axes(low)) as i32;
        let spans = [0, 1, 2].map(|axis| high[axis].abs_diff(low[axis]) as usize + 1);
        Board::count_cells("shape", spans)?;
        for cell in &mut cells {
            *cell = Cell::from_axes(std::array::from_fn(|axis| cell.axes()[axis] - low[axis]));
        }
        cells.sort_unstable();
        cells.dedup();
        Ok(Self { cells })
    }

    /// The cells in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The layers, rows and columns from the origin to its far corner.
    pub(crate) fn extent(&self) -> [usize; 3] {
        let ends = |axis: usize| self.cells.iter().map(move |cell| cell.axes()[axis] as usize + 1);
        [0, 1, 2].map(|axis| ends(axis).fold(0, usize::max))
    }

    /// The rows of each layer.
    pub(crate) fn drawn(&self) -> Vec<Vec<String>> {
        let extent @ [layers, rows, columns] = self.extent();
        let mut symbols = vec!['.'; layers * rows * columns];
        for [layer, row, column] in self.cells.iter().map(|it| it.axes().map(|at| at as usize)) {
            symbols[(layer * rows + row) * columns + column] = '#';
        }
        super::board::drawn(&symbols, extent)
    }
}

/// The groups of the sorted `cells` that are joined by steps to those `beside` them, all sorted.
pub(crate) fn connected<I: Iterator<Item = Cell>>(
    cells: &[Cell],
    beside: impl Fn(Cell) -> I,
) -> Vec<Vec<Cell>> {
    let mut is_seen = vec![false; cells.len()];
    let mut is_new = |cell: &Cell| {
        cells.binary_search(cell).is_ok_and(|at| !std::mem::replace(&mut is_seen[at], true))
    };
    let groups = cells.iter().filter_map(|start| {
        let (mut group, mut next) = (is_new(start).then(|| vec![*start])?, 0);
        while let Some(&cell) = group.get(next) {
            group.extend(beside(cell).filter(&mut is_new));
            next += 1;
        }
        group.sort_unstable();
        Some(group)
    });
    groups.collect()
}
