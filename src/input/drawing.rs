//! Boards and shapes as people draw them. Nothing is allocated for a gap before the size is checked.

use itertools::Itertools;

use super::fault::{Fault, Result, refuse};
use super::layout::{ARROWS, Spacing, has_arrow, has_gap, marks};
use super::quota::{MAX_PIECE_CELLS, Quota, within};
use super::text::{is_blank, quote, trim};
use crate::puzzle::{Board, Cell, Grid, Shape, Spot};

/// What stands for no cell in a shape.
pub(super) const GAPS: [char; 6] = ['.', '0', '_', '-', '·', '□'];
/// How a printed answer shows a cell that was left open.
pub(super) const LEFT_OPEN: &str = "*";

pub(super) const SYMBOLS: &str = "cells are `.`, `#`, `?`, `!`";
/// Either digit is usual for a free cell, so such a board is refused.
pub(super) const DIGITS: &str = "this looks like a board of 0 and 1, where either could be the \
                                 cells; draw `.` for a cell and `#` for a blocked one";
const SPACES: &str = "the spaces in this drawing may or may not be gaps; remove them, and draw any \
                      gap as `.` in a shape or `#` on a board";
const STACKED: &str = "blank lines cut this drawing into equal parts; remove them, or put `|` there \
                       if the parts are layers";
const NOT_WHOLE: &str = "a board that wraps is a whole parallelogram: draw each row half a cell \
                         further right than the last, with `#` for blocked cells";
const NO_GRID: &str = "this is drawn like hexagons; say `grid = \"hex\"`, or `grid = \"square\"` \
                       if its spaces are gaps";

/// What a drawing's meaning depends on besides its text.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) grid: Grid,
    pub(super) is_grid_stated: bool,
    /// Whether of two likely readings one is taken, as in the first versions of puzzle files.
    pub(super) guesses: bool,
}

impl Reading {
    pub(super) fn on(grid: Grid) -> Self {
        Self { grid, is_grid_stated: true, guesses: false }
    }
}

#[derive(Default)]
pub(super) struct Drawing<'a> {
    /// Of all layers, with their spaces.
    pub(super) rows: Vec<&'a str>,
    layers: usize,
    /// Whether `/` or `|` stands within a line, where a space may only set it off.
    pub(super) is_inline: bool,
    /// Whether the rows are the lines of one text.
    pub(super) is_lined: bool,
    /// Whether the top row follows the opening quotes of a string, so that its indentation is unknown.
    pub(super) hangs: bool,
}

impl<'a> Drawing<'a> {
    /// Adds a text with `|` between layers, and `/` or a line break between rows.
    pub(super) fn add_text(&mut self, text: &'a str) -> Result<()> {
        self.is_inline |=
            text.contains('/') || text.lines().any(|it| it.contains('|') && has_gap(it));
        self.is_lined |= trim(text).contains('\n') && !text.contains('/');
        for layer in text.split('|') {
            if looks_stacked(trim(layer)) {
                refuse!(at = trim(layer), "{STACKED}");
            }
            let rows = layer.split(['/', '\n']).filter(|row| !trim(row).is_empty());
            self.add_layer(rows).map_err(|fault| fault.at(trim(layer)))?;
        }
        Ok(())
    }

    pub(super) fn add_layer(&mut self, rows: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let (before, expected) = (self.rows.len(), self.height());
        self.rows.extend(rows);
        self.layers += 1;
        match self.rows.len() - before {
            0 => refuse!("a drawing needs a row in each layer"),
            found if before > 0 && found != expected => {
                refuse!("layer {} has height {found}, expected {expected}", self.layers)
            }
            _ => Ok(()),
        }
    }

    fn height(&self) -> usize {
        self.rows.len() / self.layers.max(1)
    }

    /// The board, which is solid if it has several layers or is said to be.
    pub(super) fn board(
        &self,
        reading: Reading,
        solid: bool,
        quota: &mut Quota,
    ) -> Result<Drawn<'a>> {
        let (grid, (spacing, extent, is_whole)) = (reading.grid, self.measure(false, reading)?);
        let drawn = Drawn::new(extent, solid || extent[0] > 1, grid, self.cells(spacing), quota)?;
        Ok(Drawn { wrap_fault: (grid != Grid::Square && !is_whole).then_some(NOT_WHOLE), ..drawn })
    }

    /// The extent of a shape, and its cells where they are drawn.
    pub(super) fn marked(&self, reading: Reading) -> Result<([usize; 3], Vec<Cell>)> {
        let (spacing, extent, _) = self.measure(true, reading)?;
        Board::count_cells("shape", extent)?;
        let (mut cells, mut ink) = (Vec::new(), None);
        for (cell, mark) in self.cells(spacing).filter(|(_, mark)| !mark.contains(GAPS)) {
            let is_cell =
                has_arrow(reading.grid, mark) || is_ink(mark) && *ink.get_or_insert(mark) == mark;
            if !is_cell {
                let stray = quote(mark);
                refuse!(
                    at = mark,
                    "stray {stray}; draw a shape with one mark, such as `#`, and `.` for gaps"
                );
            }
            cells.push(cell);
            within("cells in a piece", cells.len(), MAX_PIECE_CELLS)?;
        }
        Ok((extent, cells))
    }

    pub(super) fn shape(&self, reading: Reading) -> Result<Shape> {
        shape_of(reading.grid, self.marked(reading)?.1.into_iter())
    }

    /// The spacing, the extent, and whether every cell of that is drawn. The short rows of a shape are
    /// padded. Those of a board are taken for slips, unless it is drawn with spaces for gaps.
    fn measure(
        &self,
        is_shape: bool,
        reading: Reading,
    ) -> Result<(Option<Spacing>, [usize; 3], bool)> {
        let (grid, slanted) = (reading.grid, self.slanted(reading.grid)?);
        let (spacing, is_in_doubt) = match slanted {
            None => self.upright(is_shape && !self.any(|row| row.contains(GAPS))),
            Some(_) => (slanted, false),
        };
        let pads = match spacing {
            Some(Spacing { origin, slant: 0, .. }) if !is_shape => {
                self.any(|row| row.chars().nth(origin as usize).is_some_and(is_blank))
            }
            Some(_) => true,
            // Next to spaces that were ignored, padding could land on the wrong side.
            None if self.is_inline => is_shape && !self.any(|row| row.contains(is_blank)),
            None => is_shape && !is_in_doubt && !self.any(has_gap),
        };
        let (mut width, mut drawn) = (None, 0);
        for (&row, above) in self.rows.iter().zip((0..self.height()).cycle()) {
            let last = columns(row, above, spacing).inspect(|_| drawn += 1).last();
            let found = last.map_or(0, |(column, _)| column + 1);
            let expected = width.unwrap_or(found);
            if found != expected && !pads {
                let advice = if is_shape { "; draw its gaps as `.`, not as spaces" } else { "" };
                return Err(Fault::width(trim(row), found, expected, advice).at(trim(row)));
            }
            width = Some(expected.max(found));
        }
        let extent = [self.layers, self.height(), width.unwrap_or(0)];
        let is_whole = self.rows.len().checked_mul(extent[2]) == Some(drawn);
        let top = self.rows.first().map_or("", |row| trim(row));
        let may_be_hex = !reading.is_grid_stated && grid == Grid::Square && self.layers == 1;
        // A whole parallelogram begins with a triangle that points down.
        let needs_arrow = grid == Grid::Triangle && slanted.is_some() && !is_whole;
        if needs_arrow && !self.any(|it| it.contains(ARROWS)) {
            refuse!(at = top, "draw a triangle as `^` or `v`, to show which way they point");
        } else if !reading.guesses && may_be_hex && extent[1] > 1 && self.looks_hexagonal() {
            refuse!(at = top, "{NO_GRID}");
        } else if !reading.guesses && is_in_doubt {
            refuse!(at = top, "{SPACES}");
        }
        Ok((spacing, extent, is_whole))
    }

    /// Each cell and its mark. To be walked once the extent is known to be within the limit.
    fn cells(&self, spacing: Option<Spacing>) -> impl Iterator<Item = (Cell, &'a str)> {
        let height = self.height();
        self.rows.iter().enumerate().flat_map(move |(index, row)| {
            let (layer, above) = ((index / height) as i32, index % height);
            let cell = move |column| Cell::new(layer, above as i32, column as i32);
            columns(row, above, spacing).map(move |(column, mark)| (cell(column), mark))
        })
    }
}

/// Each mark of a row below `above` others, after its column.
fn columns(row: &str, above: usize, by: Option<Spacing>) -> impl Iterator<Item = (usize, &str)> {
    marks(row).enumerate().map(move |(index, (at, mark))| match by {
        Some(it) => (((at - it.slant * above as isize - it.origin) / it.pitch) as usize, mark),
        None => (index, mark),
    })
}

/// Whether `mark` may stand for a cell of a shape.
pub(super) fn is_ink(mark: &str) -> bool {
    mark.contains(|c: char| "#*@█■".contains(c) || c.is_alphanumeric())
}

/// A board with what its drawing shows besides.
pub(super) struct Drawn<'a> {
    pub(super) board: Board,
    /// Those of placed pieces and of cells left open, in reading order.
    pub(super) labels: Vec<(Cell, &'a str)>,
    /// Why it cannot wrap, if so.
    pub(super) wrap_fault: Option<&'static str>,
}

impl<'a> Drawn<'a> {
    /// Cells without a mark are blocked. Arrows and the cells of placed pieces are free.
    pub(super) fn new(
        extent: [usize; 3],
        is_solid: bool,
        grid: Grid,
        marks: impl Iterator<Item = (Cell, &'a str)>,
        quota: &mut Quota,
    ) -> Result<Self> {
        quota.add_board(extent)?;
        let mut board = Board::from_spots(extent, is_solid, std::iter::repeat(Spot::Blocked))?;
        let mut labels = Vec::new();
        for (cell, mark) in marks {
            let first = mark.chars().next().unwrap_or_default();
            let spot = match Spot::drawn_as(first) {
                Some(spot) => spot,
                None if has_arrow(grid, mark) => Spot::Free,
                None if first.is_alphanumeric() || mark == LEFT_OPEN => {
                    quota.add_cells(1)?;
                    labels.push((cell, mark));
                    if mark == LEFT_OPEN { Spot::Blocked } else { Spot::Free }
                }
                None if mark.contains(ARROWS) => {
                    refuse!(at = mark, "stray {first:?}; triangles need their `grid`")
                }
                None => refuse!(at = mark, "stray {first:?}; {SYMBOLS}"),
            };
            board.set(cell, spot)?;
        }
        Ok(Self { board, labels, wrap_fault: None })
    }
}

/// The shape of drawn cells, of which no more than the limit are gathered.
pub(super) fn shape_of(grid: Grid, cells: impl Iterator<Item = Cell>) -> Result<Shape> {
    let cells: Vec<Cell> = cells.take(MAX_PIECE_CELLS + 1).collect();
    within("cells in a piece", cells.len(), MAX_PIECE_CELLS)?;
    if cells.is_empty() {
        refuse!("the shape has no cell; draw its cells as `#`");
    } else if grid != Grid::Square && cells.iter().any(|cell| cell.layer > 0) {
        refuse!("the {grid} grid is flat, but the shape has layers");
    }
    Ok(Shape::on(grid, cells)?)
}

/// Whether blank lines split the rows into equal groups, as someone might draw layers.
fn looks_stacked(layer: &str) -> bool {
    let chunks = layer.split('\n').chunk_by(|line| trim(line).is_empty());
    let groups = chunks.into_iter().filter(|(is_blank, _)| !is_blank);
    let mut heights = groups.map(|(_, lines)| lines.flat_map(|line| line.split('/')).count());
    let (first, second) = (heights.next(), heights.next());
    first > Some(1) && first == second && heights.all(|height| Some(height) == first)
}
