//! Hexagons and triangles, drawn the way they look: each row stands half a cell further right.
//!
//! Rows in a list or between `/` marks that have neither spaces nor arrows are no such picture.
//! They give the cells by row and column, as on squares.

use super::layout::{Layout, Row};
use super::source::trim;
use crate::puzzle::Grid;

/// A fault at a slice of a row.
type Slip<'a> = (&'a str, &'static str);

/// Whether `character` is a triangle that points down, if it is one at all.
pub(super) fn points_down(character: char) -> Option<bool> {
    match character {
        'v' | '▽' | '▼' => Some(true),
        '^' | '△' | '▲' => Some(false),
        _ => None,
    }
}

pub(super) fn is_arrow(grid: Grid, character: char) -> bool {
    grid == Grid::Triangle && points_down(character).is_some()
}

/// The layout of a picture, or `None` for plain rows. `is_lined` says that the rows are the lines
/// of one text.
pub(super) fn layout<'a>(
    rows: impl Iterator<Item = Row<'a>> + Clone,
    grid: Grid,
    is_lined: bool,
) -> Result<Option<Layout>, Slip<'a>> {
    let Some(top) = rows.clone().next().filter(|_| grid != Grid::Square) else { return Ok(None) };
    let indent = top.indent();
    let shows_place = |row: Row| {
        row.has_gap() || row.indent() != indent || row.text.contains(|c| is_arrow(grid, c))
    };
    if !is_lined && !rows.clone().any(shows_place) {
        return Ok(None);
    } else if is_lined && top.hangs {
        return Err((
            top.text,
            "begin this drawing on the line after its quotes, so that its rows line up",
        ));
    }
    let tabs = |row: Row| row.indent().matches('\t').count();
    let top_tabs = tabs(top);
    if let Some(row) =
        rows.clone().find(|&row| tabs(row) != top_tabs || trim(row.text).contains('\t'))
    {
        return Err((row.text, "a tab has no known width; line up the cells with spaces"));
    }
    let is_spaced = rows.clone().any(Row::has_gap) && !rows.clone().any(Row::has_neighbours);
    let (slant, pitch) = match grid {
        Grid::Triangle if is_spaced => (2, 2),
        Grid::Triangle => (1, 1),
        _ => (1, 2),
    };
    // Each mark, with its position once the rows are pushed back under one another.
    let marks = rows.zip(0..).flat_map(move |(row, index): (Row<'a>, isize)| {
        row.marks()
            .map(move |(at, offset, c)| (at as isize - slant * index, &row.text[offset..], c))
    });
    let Some((first, ..)) = marks.clone().next() else { return Ok(None) };
    if let Some((_, at, _)) = marks.clone().find(|mark| (mark.0 - first) % pitch != 0) {
        return Err((at, if grid == Grid::Hex { OFF_HEX } else { OFF_SPACED }));
    }
    let least = marks.clone().map(|mark| mark.0).min().unwrap_or(first);
    let mut arrows = marks.filter(|mark| is_arrow(grid, mark.2)).map(|(position, at, c)| {
        let is_even = (position - least) / pitch % 2 == 0;
        (points_down(c) != Some(is_even), at)
    });
    // Column 0 points down, so it may lie left of the picture.
    let is_shifted = arrows.next().is_some_and(|arrow| arrow.0);
    if let Some((_, at)) = arrows.find(|arrow| arrow.0 != is_shifted) {
        return Err((at, OFF_TRIANGLE));
    }
    let origin = least - pitch * isize::from(is_shifted);
    Ok(Some(Layout::Slanted { origin, slant, pitch }))
}

/// Whether the rows are spaced out, with each cell between two of the row above.
pub(super) fn looks_hexagonal<'a>(rows: impl Iterator<Item = Row<'a>> + Clone) -> bool {
    rows.clone().all(|row| row.own_line && !row.hangs)
        && rows.clone().any(Row::has_gap)
        && layout(rows, Grid::Hex, false).is_ok()
}

pub(super) const NO_GRID: &str = "this is drawn like hexagons; say `grid = \"hex\"`, or `grid = \"square\"` if its spaces are gaps";
const OFF_HEX: &str = "this cell is off the lattice of hexagons; put a space between cells, and \
                       stand each one between the two above it";
const OFF_SPACED: &str = "this cell is off the lattice of triangles; stand each one straight below \
                          another";
const OFF_TRIANGLE: &str = "this triangle is off the lattice: `^` and `v` take turns along each \
                            row and down each column";
pub(super) const NO_ARROW: &str = "draw a triangle as `^` or `v`, to show which way they point";
