//! Boards, shapes and regions in the values of a puzzle file: drawings, rows of 0 and 1, and
//! coordinates.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::drawing::{DIGITS, Drawing, Drawn, Reading};
use super::fault::{Result, refuse};
use super::quota::Quota;
use super::text::trim;
use super::tree::{Node, Value};
use crate::puzzle::{Board, Cell, Grid, Shape};

const COORDINATES: &str = "cells that are all [row, column] or all [layer, row, column]";

/// What a list of lists of numbers stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Notation {
    Cells,
    /// Rows of 0 and 1.
    Rows,
    /// As cells, they would not begin at 0.
    LikelyRows,
    Either,
}

impl Notation {
    /// `None` for any other value. `solid` says that cells may have three coordinates.
    pub(super) fn of(node: &Node, solid: bool) -> Option<Self> {
        let rows: Vec<Vec<i32>> = node.as_list()?.iter().map(numbers).collect::<Option<_>>()?;
        let (axes, has) = (rows.first()?.len(), |row: &[i32]| rows.iter().any(|own| own == row));
        let is_even = rows.iter().all(|row| row.len() == axes);
        let are_points = matches!(axes, 2 | 3) && is_even && rows.iter().all_unique();
        // Nobody pads a shape of two columns with a row of zeros, unless to make it square.
        let has_origin = has(&[0, 0]) && !(rows.len() == 2 && has(&[1, 1]));
        Some(if rows.iter().flatten().any(|number| !matches!(number, 0 | 1)) {
            if matches!(axes, 2 | 3) { Self::Cells } else { Self::Rows }
        } else if !are_points || axes == 3 && !solid {
            Self::Rows
        } else if has_origin || rows.len() == 8 {
            Self::Cells
        } else if (0..axes).all(|axis| rows.iter().any(|row| row[axis] == 0)) {
            Self::Either
        } else {
            Self::LikelyRows
        })
    }
}

/// How many lists `node` begins with, and the first value that is none.
fn innermost<'a>(node: &'a Node) -> (usize, &'a Node<'a>) {
    let inner = node.as_list().and_then(<[_]>::first).map(innermost);
    inner.map_or((0, node), |(depth, value)| (depth + 1, value))
}

fn layers<'a>(node: &'a Node, is_layered: bool) -> &'a [Node<'a>] {
    if is_layered { node.one_or_many() } else { std::slice::from_ref(node) }
}

/// A text or a list of rows; or if it `is_layered`, a list of such.
pub(super) fn drawing<'a>(node: &'a Node, is_layered: bool) -> Result<Drawing<'a>> {
    let mut drawing = Drawing::default();
    for layer in layers(node, is_layered) {
        let added = if let Some(rows) = layer.as_list() {
            let rows = rows.iter().map(|row| row.text("a row in quotes"));
            drawing.add_layer(rows.collect::<Result<Vec<_>>>()?)
        } else {
            let opening = layer.raw.trim_start_matches(['"', '\'']).split_once('\n');
            drawing.hangs |= drawing.rows.is_empty()
                && layer.raw.starts_with(['"', '\''])
                && opening.is_some_and(|(line, _)| !trim(line).is_empty());
            drawing.add_text(layer.text("a drawing in quotes, or a list of rows")?)
        };
        added.map_err(|fault| fault.at(layer.raw))?;
    }
    Ok(drawing)
}

/// A [`drawing`], whose rows may also be lists of cells.
pub(super) fn shape(node: &Node, is_layered: bool, reading: Reading) -> Result<Shape> {
    let depth = innermost(node).0;
    let is_layered = is_layered || depth > 2;
    if depth < 2 + usize::from(is_layered) {
        return drawing(node, is_layered)?.shape(reading);
    }
    let character = |cell: &Node| match &cell.value {
        Value::Integer(digit @ (0 | 1)) => Ok(['0', '1'][*digit as usize]),
        Value::Text(text) if text.chars().count() < 2 => {
            Ok(trim(text).chars().next().unwrap_or('.'))
        }
        _ => Err(cell.expected("0 or 1")),
    };
    let spell = |row: &Node| match row.as_list() {
        Some(cells) => cells.iter().map(character).collect(),
        None => Err(row.expected("a row such as [1, 0]")),
    };
    let spelt =
        layers(node, is_layered).iter().map(|it| it.one_or_many().iter().map(spell).collect());
    let (spelt, mut drawing) = (spelt.collect::<Result<Vec<Vec<String>>>>()?, Drawing::default());
    spelt.iter().try_for_each(|rows| drawing.add_layer(rows.iter().map(String::as_str)))?;
    drawing.shape(reading)
}

/// Cells of `board`: their coordinates, or the board drawn again with them marked.
pub(super) fn region(node: &Node, board: &Board, reading: Reading) -> Result<Vec<Cell>> {
    let (depth, first) = innermost(node);
    if depth > 2 || first.as_text().is_none() {
        return coordinates(node);
    }
    let (extent, cells) = drawing(node, depth == 2 || board.extent()[0] > 1)?.marked(reading)?;
    if extent != board.extent() {
        refuse!("draw a region as large as the board, with `#` on it and `.` elsewhere");
    }
    Ok(cells)
}

/// A list of `[row, column]` or of `[layer, row, column]`.
pub(super) fn coordinates(node: &Node) -> Result<Vec<Cell>> {
    let (mut cells, mut axes) = (BTreeSet::new(), None);
    for entry in node.one_or_many() {
        let all = numbers(entry).filter(|all| *axes.get_or_insert(all.len()) == all.len());
        let cell = all.and_then(|all| Cell::from_coordinates(&all));
        let cell = cell.ok_or_else(|| entry.expected(COORDINATES))?;
        if !cells.insert(cell) {
            refuse!(at = entry.raw, "cell {cell} is given twice; rows of 0 and 1 go under `shape`");
        }
    }
    Ok(cells.into_iter().collect())
}

/// A board of just the listed cells. Unless it `is_sure` that they are cells, a list with only 0 and
/// 1 in it has to be a whole square or cube.
pub(super) fn listed_board<'a>(node: &Node, is_sure: bool, quota: &mut Quota) -> Result<Drawn<'a>> {
    let entries = node.one_or_many();
    let axes = entries.first().map_or(0, |entry| entry.one_or_many().len());
    let is_bit = |node: &Node| matches!(number(node), Some(0 | 1));
    let are_bits = innermost(node).0 > 2 || entries.iter().flat_map(Node::one_or_many).all(is_bit);
    let is_whole = Notation::of(node, true) == Some(Notation::Cells) && entries.len() == 1 << axes;
    if !is_sure && are_bits && !is_whole {
        refuse!(at = node.raw, "{DIGITS}, or give a list of cells under the key `cells`");
    }
    let cells = coordinates(node)?;
    if let Some(cell) = cells.iter().find(|cell| cell.axes().iter().any(|&at| at < 0)) {
        refuse!("cell {cell} is outside the board, whose cells count from 0");
    }
    let side = |axis: usize| cells.iter().map(|cell| cell.axes()[axis] as usize + 1).max();
    let extent = [0, 1, 2].map(|axis| side(axis).unwrap_or(0));
    let marks = cells.iter().map(|&cell| (cell, "."));
    let is_shifted = [1, 2].iter().any(|&axis| cells.iter().all(|cell| cell.axes()[axis] > 0));
    let wrap_fault = is_shifted.then_some("a board that wraps must begin at row 0 and column 0");
    Ok(Drawn { wrap_fault, ..Drawn::new(extent, axes == 3, Grid::Square, marks, quota)? })
}

/// Whether a list begins with a list of numbers, however deep.
pub(super) fn is_numeric(node: &Node) -> bool {
    let Some(head) = node.as_list().and_then(<[_]>::first) else { return false };
    head.as_list().is_some_and(|inner| inner.iter().any(|it| number(it).is_some()))
        || is_numeric(head)
}

fn number(node: &Node) -> Option<i32> {
    match &node.value {
        Value::Integer(number) => i32::try_from(*number).ok(),
        // A longer text may be a row, such as "011".
        Value::Text(text) if text.len() == 1 => text.parse().ok(),
        _ => None,
    }
}

pub(super) fn numbers(node: &Node) -> Option<Vec<i32>> {
    node.as_list()?.iter().map(number).collect()
}
