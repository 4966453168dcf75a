//! Shapes and regions in the values of a puzzle file: drawings, rows of 0 and 1, and coordinates.

use std::collections::{BTreeSet, HashSet};

use super::drawing::{DIGITS, fill_board};
use super::reader::Reader;
use super::sketch::{Flaw, Part, Sketch};
use super::source::{Source, trim};
use super::tree::{Node, Value};
use crate::puzzle::{Board, Cell, Shape, Spot};
use crate::support::{Error, Result};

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
        let Value::List(rows) = &node.value else { return None };
        let rows: Vec<Vec<i32>> = rows.iter().map(numbers).collect::<Option<_>>()?;
        let (axes, has) = (rows.first()?.len(), |row: &[i32]| rows.iter().any(|own| own == row));
        let are_points = matches!(axes, 2 | 3)
            && rows.iter().all(|row| row.len() == axes)
            && rows.iter().collect::<HashSet<_>>().len() == rows.len();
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

impl Reader<'_, '_> {
    /// Cells of `board`: their coordinates, or the board drawn again with them marked.
    pub(super) fn region(&mut self, node: &Node, board: &Board) -> Result<Vec<Cell>> {
        let is_text = |node: &Node| matches!(node.value, Value::Text(_));
        let head = first(node).map(|head| first(head).unwrap_or(head));
        if !is_text(node) && !head.is_some_and(is_text) {
            return self.coordinates(node);
        }
        let layered =
            first(node).and_then(first).is_some() || (board.is_solid() && board.extent()[0] > 1);
        let layers = if layered { node.one_or_many() } else { std::slice::from_ref(node) };
        let parts = parts(self.source, layers)?;
        let sketch = self.sketch(layers, &parts)?;
        if sketch.extent != board.extent() {
            let cause = "draw a region as large as the board, with `#` on it and `.` elsewhere";
            return Err(self.source.line_fault(node.raw, cause));
        }
        self.quota.add_cells(sketch.marked().count())?;
        Ok(sketch.marked().collect())
    }

    /// A drawing is a text or a list of rows, which may be lists of cells. If it is `layered`,
    /// `node` is a list of such.
    pub(super) fn shape(&self, node: &Node, layered: bool) -> Result<Shape> {
        let layered = layered || first(node).and_then(first).and_then(first).is_some();
        let layers = if layered { node.one_or_many() } else { std::slice::from_ref(node) };
        if layers.first().and_then(first).and_then(first).is_none() {
            let parts = parts(self.source, layers)?;
            return self.sketch(layers, &parts)?.shape();
        }
        let spell = |layer: &Node| layer.one_or_many().iter().map(|row| self.spell(row)).collect();
        let spelt: Vec<Vec<String>> = layers.iter().map(spell).collect::<Result<_>>()?;
        let parts = spelt.iter().map(|rows| Part::Rows(rows.iter().map(String::as_str).collect()));
        self.sketch(layers, &parts.collect::<Vec<_>>())?.shape()
    }

    /// A list of `[row, column]` or of `[layer, row, column]`.
    pub(super) fn coordinates(&self, node: &Node) -> Result<Vec<Cell>> {
        let (mut cells, mut axes) = (BTreeSet::new(), None);
        for entry in node.one_or_many() {
            let cell = cell(self.source, entry, &mut axes)?;
            if !cells.insert(cell) {
                let cause = format!(
                    "cell {cell} is given twice; a drawing in numbers has only 0 and 1, and goes under `shape`"
                );
                return Err(self.source.fault(entry.raw, cause));
            }
        }
        Ok(cells.into_iter().collect())
    }

    /// A row that is a list of cells, as a text.
    fn spell(&self, row: &Node) -> Result<String> {
        let Value::List(cells) = &row.value else {
            return Err(row.expected(self.source, "a row such as [1, 0]"));
        };
        let character = |cell: &Node| match &cell.value {
            Value::Integer(0) => Ok('0'),
            Value::Integer(1) => Ok('1'),
            Value::Text(text) if text.chars().count() < 2 => {
                Ok(trim(text).chars().next().unwrap_or('.'))
            }
            _ => Err(cell.expected(self.source, "0 or 1")),
        };
        cells.iter().map(character).collect()
    }

    /// Whether a shape is given by coordinates. `usual` is how the puzzle's other shapes are.
    pub(super) fn lists_cells(
        &self,
        node: &Node,
        solid: bool,
        usual: Option<Notation>,
    ) -> Result<bool> {
        match (Notation::of(node, solid), usual) {
            (Some(Notation::Either), None) => Err(self.source.fault(
                node.raw,
                "this shape could be cells or rows of 0 and 1; give cells under the key `cells`, \
                 or rows as text such as \"01/11\"",
            )),
            (Some(Notation::Either | Notation::LikelyRows), _) => {
                Ok(usual == Some(Notation::Cells))
            }
            (own, _) => Ok(own == Some(Notation::Cells)),
        }
    }

    /// A board of just the listed cells. Unless it `is_sure` that they are cells, a list with only
    /// 0 and 1 in it has to be a whole square or cube.
    pub(super) fn board_of_cells(&mut self, node: &Node, is_sure: bool) -> Result<Board> {
        let entries = node.one_or_many();
        let axes = entries.first().map_or(0, |entry| entry.one_or_many().len());
        let is_bit = |node: &Node| matches!(number(node), Some(0 | 1));
        let is_cells = Notation::of(node, true) == Some(Notation::Cells)
            && (entries.len() == 1 << axes
                || !entries.iter().flat_map(Node::one_or_many).all(is_bit));
        let is_table =
            first(node).is_some_and(|row| first(row).is_some_and(|it| first(it).is_none()));
        let has_stray = is_table && entries.iter().any(|entry| numbers(entry).is_none());
        if !is_sure && !is_cells && !has_stray {
            let cause = format!("{DIGITS}, or give a list of cells under the key `cells`");
            return Err(self.source.fault(node.raw, cause));
        }
        let cells = self.coordinates(node)?;
        if let Some(cell) = cells.iter().find(|cell| cell.axes().iter().any(|&at| at < 0)) {
            let cause = format!("cell {cell} is outside the board, whose cells count from 0");
            return Err(self.source.line_fault(node.raw, cause));
        }
        let side = |axis: usize| cells.iter().map(|cell| cell.axes()[axis] as usize + 1).max();
        let extent = [0, 1, 2].map(|axis| side(axis).unwrap_or(0));
        self.quota.add_board(extent)?;
        let mut board = fill_board(extent, axes == 3, std::iter::repeat(Spot::Blocked))?;
        cells.into_iter().try_for_each(|cell| board.set(cell, Spot::Free))?;
        Ok(board)
    }

    fn sketch<'p>(&self, layers: &[Node], parts: &'p [Part<'p>]) -> Result<Sketch<'p>> {
        Sketch::new(parts, true, self.reading()).map_err(|flaw| flawed(self.source, layers, flaw))
    }
}

/// Whether a list begins with a list of numbers, however deep.
pub(super) fn is_numeric(node: &Node) -> bool {
    let Some(head @ Node { value: Value::List(inner), .. }) = first(node) else { return false };
    inner.iter().any(|it| number(it).is_some()) || is_numeric(head)
}

fn number(node: &Node) -> Option<i32> {
    match &node.value {
        Value::Integer(number) => i32::try_from(*number).ok(),
        // A longer text may be a row, such as "011".
        Value::Text(text) if text.len() == 1 => text.parse().ok(),
        _ => None,
    }
}

fn numbers(node: &Node) -> Option<Vec<i32>> {
    let Value::List(all) = &node.value else { return None };
    all.iter().map(number).collect()
}

/// One cell, with as many coordinates as any earlier one had.
pub(super) fn cell(source: Source, node: &Node, axes: &mut Option<usize>) -> Result<Cell> {
    let numbers = numbers(node).filter(|all| *axes.get_or_insert(all.len()) == all.len());
    numbers.and_then(|all| Cell::from_coordinates(&all)).ok_or_else(|| {
        node.expected(source, "cells that are all [row, column] or all [layer, row, column]")
    })
}

pub(super) fn parts<'n>(source: Source, layers: &'n [Node]) -> Result<Vec<Part<'n>>> {
    layers.iter().map(|layer| part(source, layer)).collect()
}

fn part<'n>(source: Source, layer: &'n Node) -> Result<Part<'n>> {
    if let Value::List(rows) = &layer.value {
        let rows = rows.iter().map(|row| row.text(source, "a row in quotes"));
        return rows.collect::<Result<_>>().map(Part::Rows);
    }
    let text = layer.text(source, "a drawing in quotes, or a list of rows")?;
    let opening = layer.raw.trim_start_matches(['"', '\'']).split_once('\n');
    Ok(Part::Text { text, hangs: opening.is_some_and(|(line, _)| !trim(line).is_empty()) })
}

pub(super) fn flawed(source: Source, layers: &[Node], flaw: Flaw) -> Error {
    let mut texts = layers.iter().flat_map(Node::one_or_many);
    let place = flaw.at.and_then(|at| texts.find_map(|node| node.place(at)));
    source.fault(place.unwrap_or(layers.get(flaw.part).unwrap_or(&layers[0]).raw), flaw.cause)
}

fn first<'n, 'a>(node: &'n Node<'a>) -> Option<&'n Node<'a>> {
    match &node.value {
        Value::List(nodes) => nodes.first(),
        _ => None,
    }
}
