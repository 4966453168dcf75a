//! A flat or solid grid of spots. Everything outside the grid is blocked.

use itertools::Itertools;

use super::Cell;
use crate::support::{Error, Result, refuse};

/// What a cell of the board asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Spot {
    /// No piece may cover it. Drawn `#`.
    Blocked,
    /// A tiling must cover it; a packing may. Drawn `.`.
    Free,
    /// It may stay empty even in a tiling. Drawn `?`.
    Optional,
    /// It must be covered even in a packing. Drawn `!`.
    Required,
}

impl Spot {
    const SYMBOLS: [(char, Self); 4] =
        [('.', Self::Free), ('#', Self::Blocked), ('?', Self::Optional), ('!', Self::Required)];

    fn symbol(self) -> char {
        Self::SYMBOLS.iter().find(|entry| entry.1 == self).map_or('#', |entry| entry.0)
    }

    pub(crate) fn drawn_as(symbol: char) -> Option<Self> {
        Self::SYMBOLS.iter().find(|entry| entry.0 == symbol).map(|entry| entry.1)
    }
}

/// The rows of each layer, from a character for each cell in reading order.
pub(super) fn drawn(symbols: &[char], [_, rows, columns]: [usize; 3]) -> Vec<Vec<String>> {
    let layer = |layer: &[char]| layer.chunks(columns).map(String::from_iter).collect();
    symbols.chunks(rows * columns).map(layer).collect()
}

/// The place where pieces go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    extent: [usize; 3],
    solid: bool,
    spots: Vec<Spot>,
}

impl Board {
    /// The most cells, blocked ones included, that a board may have.
    pub const MAX_CELLS: usize = 16_000_000;

    /// A flat board of free cells.
    pub fn rectangle(rows: usize, columns: usize) -> Result<Self> {
        Self::from_spots([1, rows, columns], false, [])
    }

    /// A solid board of free cells, in which pieces turn about all three axes.
    pub fn cuboid(layers: usize, rows: usize, columns: usize) -> Result<Self> {
        Self::from_spots([layers, rows, columns], true, [])
    }

    /// A board whose first cells, in reading order, are `first`, and whose others are free.
    pub(crate) fn from_spots(
        extent: [usize; 3],
        solid: bool,
        first: impl IntoIterator<Item = Spot>,
    ) -> Result<Self> {
        let mut spots = vec![Spot::Free; Self::count_cells("board", extent)?];
        spots.iter_mut().zip(first).for_each(|(slot, spot)| *slot = spot);
        Ok(Self { extent, solid, spots })
    }

    /// The same with its blocked cells free, and all others blocked.
    pub(crate) fn inverted(&self) -> Self {
        let other = |&spot: &Spot| if spot == Spot::Blocked { Spot::Free } else { Spot::Blocked };
        Self { spots: self.spots.iter().map(other).collect(), ..*self }
    }

    /// The rows of each layer.
    pub(crate) fn drawn(&self) -> Vec<Vec<String>> {
        drawn(&Vec::from_iter(self.spots.iter().map(|spot| spot.symbol())), self.extent)
    }

    /// The cells in a box, or a refusal that costs no allocation.
    pub(crate) fn count_cells(noun: &str, extent: [usize; 3]) -> Result<usize> {
        let size = extent.iter().skip(usize::from(extent[0] == 1)).format("x");
        let limit = Self::MAX_CELLS;
        match extent.iter().try_fold(1, |cells: usize, &side| cells.checked_mul(side)) {
            Some(0) => refuse!("a {size} {noun} has no cell"),
            Some(cells) if cells <= limit => Ok(cells),
            _ => {
                Err(Error::TooLarge(format!("a {size} {noun} is past the limit of {limit} cells")))
            }
        }
    }

    /// The number of layers, rows and columns.
    pub fn extent(&self) -> [usize; 3] {
        self.extent
    }

    /// Whether the board is three-dimensional.
    pub fn is_solid(&self) -> bool {
        self.solid
    }

    /// What `cell` asks for.
    pub fn spot(&self, cell: Cell) -> Spot {
        self.index(cell).map_or(Spot::Blocked, |index| self.spots[index])
    }

    /// Changes one cell, which must lie on the board.
    pub fn set(&mut self, cell: Cell, spot: Spot) -> Result<()> {
        let Some(index) = self.index(cell) else { refuse!("cell {cell} is outside the board") };
        self.spots[index] = spot;
        Ok(())
    }

    /// Every cell, blocked or not, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let [layers, rows, columns] = self.extent.map(|side| side as i32);
        (0..layers).flat_map(move |layer| {
            (0..rows).flat_map(move |row| (0..columns).map(move |at| Cell::new(layer, row, at)))
        })
    }

    /// The cells that a piece may cover, in reading order.
    pub fn open_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.cells().filter(|&cell| self.is_open(cell))
    }

    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        self.spot(cell) != Spot::Blocked
    }

    /// Whether it is what lies before some point of `whole` along `axis`.
    pub(crate) fn begins(&self, whole: &Self, axis: usize) -> bool {
        let run = |board: &Self| board.extent[axis..].iter().product::<usize>();
        let mut runs = self.spots.chunks(run(self)).zip(whole.spots.chunks(run(whole)));
        self.solid == whole.solid
            && (0..3).all(|other| other == axis || self.extent[other] == whole.extent[other])
            && runs.all(|(own, all)| all.starts_with(own))
    }

    /// The length of a table with an entry for each [`Self::index`].
    pub(crate) fn cell_count(&self) -> usize {
        self.spots.len()
    }

    /// The position of `cell` in reading order, if it lies on the board.
    pub(crate) fn index(&self, cell: Cell) -> Option<usize> {
        // A negative coordinate wraps to a huge one, which fails the same test.
        let [layer, row, column] = cell.axes().map(|axis| axis as usize);
        let [layers, rows, columns] = self.extent;
        (layer < layers && row < rows && column < columns)
            .then(|| (layer * rows + row) * columns + column)
    }

    /// A cell as files and JSON write it: with a layer only on a solid board.
    pub fn coordinates(&self, cell: Cell) -> Vec<i32> {
        cell.axes()[usize::from(!self.solid)..].to_vec()
    }
}
