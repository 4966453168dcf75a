//! Boards and shapes drawn in characters. Every row of a drawing has the same width and every
//! layer the same height: spaces are ignored, so padding a short row would be a guess.

use super::source::{is_blank, offset_in, quote, trim};
use super::tally::{MAX_PIECE_CELLS, within};
use crate::error::{Error, Result};
use crate::puzzle::{Board, Cell, Shape, Spot};

/// What the characters mean. The cells of a shape are its free spots.
pub(super) type Legend = &'static [(char, Spot)];

pub(super) const BOARD: Legend =
    &[('.', Spot::Free), ('#', Spot::Blocked), ('?', Spot::Optional), ('!', Spot::Required)];
pub(super) const JUDGE_BOARD: Legend = BOARD.split_at(2).0;
pub(super) const SHAPE: Legend = &[('#', Spot::Free), ('.', Spot::Blocked)];

/// A fault at a byte of the text that was given.
pub(super) struct Flaw {
    pub(super) offset: usize,
    pub(super) cause: String,
}

/// A drawing, as far as it has been read.
pub(super) struct Drawing {
    legend: Legend,
    spots: Vec<Spot>,
    width: Option<usize>,
    height: Option<usize>,
    layers: usize,
    rows_in_layer: usize,
}

impl Drawing {
    pub(super) fn new(legend: Legend, width: Option<usize>) -> Self {
        Self { legend, spots: Vec::new(), width, height: None, layers: 0, rows_in_layer: 0 }
    }

    pub(super) fn add_row(&mut self, row: &str) -> Result<(), Flaw> {
        let before = self.spots.len();
        for (offset, character) in row.char_indices() {
            match self.legend.iter().find(|&&(drawn, _)| drawn == character) {
                Some(&(_, spot)) => self.spots.push(spot),
                None if is_blank(character) => {}
                None => {
                    let allowed: Vec<_> =
                        self.legend.iter().map(|c| format!("`{}`", c.0)).collect();
                    let (row, allowed) = (quote(row), allowed.join(", "));
                    let cause = format!("stray {character:?} in row {row}; cells are {allowed}");
                    return Err(Flaw { offset, cause });
                }
            }
        }
        let found = self.spots.len() - before;
        let width = *self.width.get_or_insert(found);
        if found != width {
            let cause = format!("row {} has width {found}, expected {width}", quote(row));
            return Err(Flaw { offset: 0, cause });
        }
        self.rows_in_layer += 1;
        Ok(())
    }

    pub(super) fn end_layer(&mut self) -> Result<(), String> {
        let found = std::mem::take(&mut self.rows_in_layer);
        let height = *self.height.get_or_insert(found);
        self.layers += 1;
        if found == 0 {
            Err("a drawing needs a row in each layer".into())
        } else if found != height {
            Err(format!("layer {} has height {found}, expected {height}", self.layers))
        } else {
            Ok(())
        }
    }

    /// Adds whole layers, with `|` between layers and `/` or a line break between rows.
    pub(super) fn add_layers(&mut self, text: &str) -> Result<(), Flaw> {
        for layer in text.split('|').map(trim) {
            let flaw = |cause| Flaw { offset: offset_in(text, layer), cause };
            if looks_stacked(layer) {
                let cause = "blank lines cut this drawing into equal parts; remove them, or put `|` \
                             there if the parts are layers";
                return Err(flaw(cause.into()));
            }
            for row in layer.split(['/', '\n']).map(trim).filter(|row| !row.is_empty()) {
                let start = offset_in(text, row);
                self.add_row(row).map_err(|flaw| Flaw { offset: start + flaw.offset, ..flaw })?;
            }
            self.end_layer().map_err(flaw)?;
        }
        Ok(())
    }

    pub(super) fn extent(&self) -> [usize; 3] {
        [self.layers, self.height.unwrap_or(0), self.width.unwrap_or(0)]
    }

    pub(super) fn into_board(self, solid: bool) -> Result<Board> {
        fill_board(self.extent(), solid, self.spots)
    }

    pub(super) fn into_shape(self) -> Result<Shape> {
        let cells = self.spots.iter().filter(|&&spot| spot == Spot::Free).count();
        if cells == 0 {
            return Err(Error::Invalid("the shape has no cell; draw its cells as `#`".into()));
        }
        within("cells in a piece", cells, MAX_PIECE_CELLS)?;
        Board::count_cells("shape", self.extent())?;
        Shape::new(self.into_board(true)?.open_cells())
    }
}

/// Whether blank lines split the rows into equal groups, as someone might draw layers.
fn looks_stacked(layer: &str) -> bool {
    let (mut groups, mut height, mut rows) = (0, None, 0);
    for line in layer.split('\n').chain([""]) {
        if !trim(line).is_empty() {
            rows += line.split('/').count();
        } else if rows > 0 {
            if rows == 1 || *height.get_or_insert(rows) != rows {
                return false;
            }
            (groups, rows) = (groups + 1, 0);
        }
    }
    groups > 1
}

/// A board whose first cells, in reading order, are `spots`, and whose others are free.
pub(super) fn fill_board(extent: [usize; 3], solid: bool, spots: Vec<Spot>) -> Result<Board> {
    let [layers, rows, columns] = extent;
    let mut board = if solid {
        Board::cuboid(layers, rows, columns)?
    } else {
        Board::rectangle(rows, columns)?
    };
    for (cell, spot) in board.cells().zip(spots) {
        board.set(cell, spot)?;
    }
    Ok(board)
}

/// The rows of each layer of a board.
pub(super) fn draw_board(board: &Board) -> Vec<Vec<String>> {
    draw(board.extent(), |cell| {
        let spot = board.spot(cell);
        BOARD.iter().find(|entry| entry.1 == spot).map_or('#', |entry| entry.0)
    })
}

/// The rows of each layer of a shape.
pub(super) fn draw_shape(shape: &Shape) -> Vec<Vec<String>> {
    let cells = shape.cells();
    let side = |axis: usize| cells.iter().map(|cell| cell.axes()[axis] as usize + 1).max();
    let extent = [0, 1, 2].map(|axis| side(axis).unwrap_or(0));
    draw(extent, |cell| if cells.binary_search(&cell).is_ok() { '#' } else { '.' })
}

fn draw(extent: [usize; 3], character: impl Fn(Cell) -> char) -> Vec<Vec<String>> {
    let [layers, rows, columns] = extent.map(|side| side as i32);
    let line = |layer, row| (0..columns).map(|at| character(Cell::new(layer, row, at))).collect();
    (0..layers).map(|layer| (0..rows).map(|row| line(layer, row)).collect()).collect()
}
