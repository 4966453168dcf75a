//! Drawings as people type them in puzzle files and flags. Their rows are walked again for each
//! question and never stored, and nothing is allocated for a gap before the size is checked.

use super::drawing::{BOARD, LEFT_OPEN, fill_board, spot, stray};
use super::layout::{Layout, Row};
use super::quota::{MAX_PIECE_CELLS, within};
use super::slant::{self, is_arrow};
use super::source::{is_blank, quote, trim};
use crate::puzzle::{Board, Cell, Grid, Shape, Spot};
use crate::support::{Error, Result};

/// What stands for no cell in a shape.
const GAPS: &str = ".0_-·□";
/// What may stand for a cell of a shape, besides a letter or a digit.
const MARKS: &str = "#*@█■";

/// One or more layers of a drawing.
pub(super) enum Part<'a> {
    /// A text with `|` between layers, and `/` or a line break between rows. See [`Row::hangs`].
    Text { text: &'a str, hangs: bool },
    /// The rows of one layer.
    Rows(Vec<&'a str>),
}

/// A fault at a slice of the text of a part.
pub(super) struct Flaw<'a> {
    pub(super) part: usize,
    pub(super) at: Option<&'a str>,
    pub(super) cause: String,
}

/// A drawing that is known to be sound.
pub(super) struct Sketch<'a> {
    parts: &'a [Part<'a>],
    layout: Layout,
    grid: Grid,
    /// Whether it shows every cell of its extent.
    pub(super) is_whole: bool,
    pub(super) extent: [usize; 3],
}

/// What a drawing's meaning depends on besides its text.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) grid: Grid,
    pub(super) is_grid_stated: bool,
    /// Whether of two likely readings one is taken, as in the first versions of puzzle files.
    pub(super) guesses: bool,
}

/// A layer: the index of its part, its text if it is one text, and its rows.
fn layers<'a>(
    parts: &'a [Part<'a>],
) -> impl Iterator<Item = (usize, Option<&'a str>, impl Iterator<Item = Row<'a>> + Clone)> + Clone {
    parts.iter().enumerate().flat_map(|(index, part)| {
        let (text, hangs, listed) = match part {
            Part::Text { text, hangs } => (*text, *hangs, &[][..]),
            Part::Rows(rows) => ("", false, &rows[..]),
        };
        let shares_line = |line: &str| line.contains('|') && trim(line).contains(is_blank);
        let own_line = !text.contains('/') && !text.lines().any(shares_line);
        text.split('|').map(move |layer| {
            let drawn = layer.split(['/', '\n']).filter(|row| !trim(row).is_empty());
            let drawn = drawn.map(move |text| Row { text, own_line, hangs });
            let listed = listed.iter().map(|text| Row { text, own_line: true, hangs: false });
            (index, matches!(part, Part::Text { .. }).then(|| trim(layer)), drawn.chain(listed))
        })
    })
}

pub(super) fn is_mark(character: char) -> bool {
    MARKS.contains(character) || (character.is_alphanumeric() && character != '0')
}

pub(super) fn is_gap(character: char) -> bool {
    GAPS.contains(character)
}

impl<'a> Sketch<'a> {
    /// The short rows of a shape are padded. Those of a board are taken for slips, unless it is
    /// drawn with spaces for gaps.
    pub(super) fn new(
        parts: &'a [Part<'a>],
        is_shape: bool,
        reading: Reading,
    ) -> Result<Self, Flaw<'a>> {
        let grid = reading.grid;
        let rows = layers(parts).flat_map(|layer| layer.2);
        let solid = is_shape && !rows.clone().any(|row| row.text.contains(is_gap));
        let is_lined = |part: &Part| match part {
            Part::Text { text, .. } => trim(text).contains('\n') && !text.contains('/'),
            Part::Rows(_) => false,
        };
        let slanted = slant::layout(rows.clone(), grid, parts.iter().any(is_lined))
            .map_err(|(at, cause)| Flaw { part: 0, at: Some(at), cause: cause.into() })?;
        let (layout, doubt) =
            slanted.map_or_else(|| Layout::of(rows.clone(), solid), |layout| (layout, None));
        let pads = match layout {
            Layout::Placed { margin, .. } if !is_shape => {
                rows.clone().any(|row| row.text.chars().nth(margin).is_some_and(is_blank))
            }
            Layout::Placed { .. } | Layout::Slanted { .. } => true,
            // Next to spaces that were ignored, padding could land on the wrong side.
            Layout::Packed => {
                let unspaced = |row: Row| match row.own_line {
                    true => !trim(row.text).contains(is_blank),
                    false => !row.text.contains(is_blank),
                };
                is_shape && doubt.is_none() && rows.clone().all(unspaced)
            }
        };
        let (mut depth, mut height, mut width, mut mark) = (0, None, None, None);
        let (mut drawn, mut has_arrow) = (0, false);
        for (part, text, rows) in layers(parts) {
            let flaw = |at, cause| Err(Flaw { part, at, cause });
            if text.is_some_and(looks_stacked) {
                let cause = "blank lines cut this drawing into equal parts; remove them, or put `|` \
                             there if the parts are layers";
                return flaw(text, cause.into());
            }
            let mut count = 0;
            for row in rows {
                let (shown, mut found) = (trim(row.text), 0);
                for (column, offset, c) in layout.cells(row, count) {
                    let at = Some(&row.text[offset..]);
                    if is_arrow(grid, c) {
                        has_arrow = true;
                    } else if !is_shape && !is_letter(c) && !BOARD.iter().any(|entry| entry.0 == c)
                    {
                        let hint =
                            slant::points_down(c).map_or("", |_| "; triangles need their `grid`");
                        return flaw(at, stray(c, shown, BOARD) + hint);
                    } else if is_shape && !is_gap(c) && !(is_mark(c) && *mark.get_or_insert(c) == c)
                    {
                        let advice = "draw a shape with one mark, such as `#`, and `.` for gaps";
                        return flaw(at, format!("stray {c:?} in row {}; {advice}", quote(shown)));
                    }
                    (found, drawn) = (column + 1, drawn + 1);
                }
                let expected = width.unwrap_or(found);
                if found != expected && !pads {
                    let advice =
                        if is_shape { "; draw its gaps as `.`, not as spaces" } else { "" };
                    let row = quote(shown);
                    let cause = format!("row {row} has width {found}, expected {expected}{advice}");
                    return flaw(Some(shown), cause);
                }
                (width, count) = (Some(expected.max(found)), count + 1);
            }
            depth += 1;
            let expected = *height.get_or_insert(count);
            if count == 0 {
                return flaw(text, "a drawing needs a row in each layer".into());
            } else if count != expected {
                return flaw(
                    text,
                    format!("layer {depth} has height {count}, expected {expected}"),
                );
            }
        }
        let extent = [depth, height.unwrap_or(0), width.unwrap_or(0)];
        let is_whole =
            extent.iter().try_fold(1, |cells: usize, &side| cells.checked_mul(side)) == Some(drawn);
        // A whole parallelogram begins with a triangle that points down.
        if grid == Grid::Triangle && slanted.is_some() && !has_arrow && !is_whole {
            let at = rows.clone().next().map(|row| trim(row.text));
            return Err(Flaw { part: 0, at, cause: slant::NO_ARROW.into() });
        }
        let is_hexagonal = !reading.is_grid_stated
            && (depth, grid) == (1, Grid::Square)
            && extent[1] > 1
            && slant::looks_hexagonal(rows.clone());
        match is_hexagonal.then_some(slant::NO_GRID).or(doubt).filter(|_| !reading.guesses) {
            Some(cause) => {
                let at = rows.clone().next().map(|row| trim(row.text));
                Err(Flaw { part: 0, at, cause: cause.into() })
            }
            None => Ok(Self { parts, layout, grid, is_whole, extent }),
        }
    }

    /// Each cell, its character, and the text from there on. To be called once the extent is known
    /// to be within the limit.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Cell, char, &'a str)> + use<'a> {
        let layout = self.layout;
        layers(self.parts).zip(0..).flat_map(move |((_, _, rows), layer)| {
            rows.enumerate().flat_map(move |(index, row)| {
                layout.cells(row, index).map(move |(at, offset, c)| {
                    (Cell::new(layer, index as i32, at as i32), c, &row.text[offset..])
                })
            })
        })
    }

    pub(super) fn board(&self, solid: bool) -> Result<Board> {
        let mut board = fill_board(self.extent, solid, std::iter::repeat(Spot::Blocked))?;
        self.cells().try_for_each(|(cell, character, _)| board.set(cell, spot(character)))?;
        Ok(board)
    }

    /// The letters on a board, in reading order.
    pub(super) fn letters(&self) -> impl Iterator<Item = (Cell, char)> {
        let letters = self.cells().filter(|&(_, c, _)| is_letter(c) && !is_arrow(self.grid, c));
        letters.map(|(cell, letter, _)| (cell, letter))
    }

    /// The cells of a shape, where they are drawn.
    pub(super) fn marked(&self) -> impl Iterator<Item = Cell> {
        self.cells().filter(|&(_, c, _)| !is_gap(c)).map(|(cell, ..)| cell)
    }

    pub(super) fn shape(&self) -> Result<Shape> {
        if !self.extent.contains(&0) {
            Board::count_cells("shape", self.extent)?;
        }
        shape_of(self.grid, self.marked())
    }
}

/// Whether `character` belongs to an answer on a board, not to the board itself.
pub(super) fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || character == LEFT_OPEN
}

/// The shape of drawn cells, of which no more than the limit are gathered.
pub(super) fn shape_of(grid: Grid, cells: impl Iterator<Item = Cell>) -> Result<Shape> {
    let cells: Vec<Cell> = cells.take(MAX_PIECE_CELLS + 1).collect();
    if cells.is_empty() {
        return Err(Error::Invalid("the shape has no cell; draw its cells as `#`".into()));
    }
    within("cells in a piece", cells.len(), MAX_PIECE_CELLS)?;
    if grid != Grid::Square && cells.iter().any(|cell| cell.layer > 0) {
        return Err(Error::Invalid(format!("the {grid} grid is flat, but the shape has layers")));
    }
    Shape::on(grid, cells)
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
