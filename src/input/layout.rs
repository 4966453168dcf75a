//! What the spaces in a drawing mean, decided once for all of its rows.
//!
//! Indentation that every line shares, and spaces between all cells, mean nothing. Other spaces in a
//! drawing of several lines keep their place, as gaps. Hexagons and triangles are drawn the way they
//! look: each row stands half a cell further right.

use super::drawing::Drawing;
use super::fault::{Result, refuse};
use super::text::{is_blank, trim};
use crate::puzzle::Grid;

/// Column 0 of the top row stands at `origin`, and in each row below `slant` further right. A cell
/// stands at every `pitch`th character from there.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    pub(super) origin: isize,
    pub(super) slant: isize,
    pub(super) pitch: isize,
}

/// Each character of a row that is no space, after its position.
pub(super) fn marks(row: &str) -> impl Iterator<Item = (isize, &str)> + Clone {
    let marks = (0..).zip(row.char_indices()).filter(|(_, (_, c))| !is_blank(*c));
    marks.map(|(position, (at, c))| (position, &row[at..at + c.len_utf8()]))
}

fn positions(row: &str) -> impl Iterator<Item = isize> + Clone {
    marks(row).map(|mark| mark.0)
}

fn indent(row: &str) -> &str {
    &row[..row.len() - row.trim_start_matches(is_blank).len()]
}

pub(super) fn has_gap(row: &str) -> bool {
    trim(row).contains(is_blank)
}

fn has_neighbours(row: &str) -> bool {
    positions(row).zip(positions(row).skip(1)).any(|(left, right)| left + 1 == right)
}

/// The first three point down.
pub(super) const ARROWS: [char; 6] = ['v', '▽', '▼', '^', '△', '▲'];

pub(super) fn has_arrow(grid: Grid, text: &str) -> bool {
    grid == Grid::Triangle && text.contains(ARROWS)
}

impl Drawing<'_> {
    pub(super) fn any(&self, test: impl Fn(&str) -> bool) -> bool {
        self.rows.iter().any(|row| test(row))
    }

    /// The spacing of squares, or `None` if spaces are ignored; and whether another reading is as
    /// likely. `is_solid` says that the drawing is a shape in which no character stands for a gap.
    pub(super) fn upright(&self, is_solid: bool) -> (Option<Spacing>, bool) {
        if !self.any(|row| row.contains(is_blank)) {
            return (None, false);
        }
        let (first, below) = (self.rows[0], &self.rows[1..]);
        let (width, top_indent) = (marks(first).count(), indent(first));
        let even = !self.any(|row| marks(row).count() != width);
        let (shifted, gapped) = (self.any(|row| indent(row) != top_indent), self.any(has_gap));
        if self.is_inline {
            return (None, is_solid && (shifted || gapped));
        }
        let holed = self.any(|row| has_gap(row) && has_neighbours(row));
        if even && !shifted {
            let aligned = !self.any(|row| positions(row).ne(positions(first)));
            if aligned || !(holed || is_solid && self.any(|row| trim(row).contains("  "))) {
                return (None, holed || (is_solid && gapped && below.is_empty()));
            }
        }
        let hanging = below.first().map(|row| indent(row)).filter(|next| next.len() > 1);
        let hanging = hanging.is_some_and(|next| below.iter().all(|row| indent(row) == next));
        let origin = self.rows.iter().filter_map(|row| positions(row).next()).min().unwrap_or(0);
        // A tab has no known width.
        let tabbed = self.any(|row| {
            let mut text = row.trim_end_matches(is_blank).chars();
            let shared = text.by_ref().take(origin as usize).zip(top_indent.chars());
            shared.filter(|&(own, other)| (own == '\t') != (other == '\t')).count() > 0
                || text.any(|c| c == '\t')
        });
        if even && self.hangs && hanging {
            return (None, holed);
        } else if tabbed {
            return (None, is_solid || holed || !even);
        }
        let spaced = gapped && !self.any(|row| positions(row).any(|at| (at - origin) % 2 == 1));
        // Rows of one width may be indented by a slip, unless they make a staircase.
        let has_step = self.rows.windows(2).any(|pair| indent(pair[0]) == indent(pair[1]));
        let may_have_slipped =
            even && shifted && !is_solid && (has_step || self.any(|row| row.contains('#')));
        let spacing = Spacing { origin, slant: 0, pitch: 1 + isize::from(spaced) };
        ((shifted || gapped).then_some(spacing), may_have_slipped)
    }

    /// The spacing of a picture of hexagons or triangles. Rows in a list or between `/` marks that
    /// have neither spaces nor arrows are no such picture: they give the cells by row and column.
    pub(super) fn slanted(&self, grid: Grid) -> Result<Option<Spacing>> {
        let Some(&top) = self.rows.first().filter(|_| grid != Grid::Square) else {
            return Ok(None);
        };
        let tabs = |row: &str| indent(row).matches('\t').count();
        let (top_indent, top_tabs) = (indent(top), tabs(top));
        let shows_place =
            |row: &str| has_gap(row) || indent(row) != top_indent || has_arrow(grid, row);
        let has_tab = |row: &&&str| tabs(row) != top_tabs || trim(row).contains('\t');
        if !self.is_lined && !self.any(shows_place) {
            return Ok(None);
        } else if self.is_lined && self.hangs {
            refuse!(
                at = top,
                "begin this drawing on the line after its quotes, to line up its rows"
            );
        } else if let Some(&row) = self.rows.iter().find(has_tab) {
            refuse!(at = row, "a tab has no known width; line up the cells with spaces");
        }
        let (slant, pitch) = match grid {
            Grid::Triangle if self.any(has_gap) && !self.any(has_neighbours) => (2, 2),
            Grid::Triangle => (1, 1),
            _ => (1, 2),
        };
        // Each mark, with its position once the rows are pushed back under one another.
        let all = self.rows.iter().zip(0..).flat_map(|(row, above): (_, isize)| {
            marks(row).map(move |(position, mark)| (position - slant * above, mark))
        });
        let Some((first, _)) = all.clone().next() else { return Ok(None) };
        if let Some((_, mark)) = all.clone().find(|mark| (mark.0 - first) % pitch != 0) {
            refuse!(at = mark, "{}", if grid == Grid::Hex { OFF_HEX } else { OFF_SPACED });
        }
        let least = all.clone().map(|mark| mark.0).fold(first, isize::min);
        let mut arrows = all.filter(|mark| has_arrow(grid, mark.1)).map(|(position, mark)| {
            (mark.contains(&ARROWS[..3]) != ((position - least) / pitch % 2 == 0), mark)
        });
        // Column 0 points down, so it may lie left of the picture.
        let is_shifted = arrows.next().is_some_and(|arrow| arrow.0);
        if let Some((_, mark)) = arrows.find(|arrow| arrow.0 != is_shifted) {
            refuse!(at = mark, "{OFF_TRIANGLE}");
        }
        Ok(Some(Spacing { origin: least - pitch * isize::from(is_shifted), slant, pitch }))
    }

    /// Whether the rows are spaced out, with each cell between two of the row above.
    pub(super) fn looks_hexagonal(&self) -> bool {
        !self.is_inline && !self.hangs && self.any(has_gap) && self.slanted(Grid::Hex).is_ok()
    }
}

const OFF_HEX: &str = "this cell is off the lattice of hexagons; put a space between cells, and \
                       stand each one between the two above it";
const OFF_SPACED: &str = "this cell is off the lattice of triangles; stand each one straight below \
                          another";
const OFF_TRIANGLE: &str = "this triangle is off the lattice: `^` and `v` take turns along each \
                            row and down each column";
