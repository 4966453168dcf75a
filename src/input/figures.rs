//! Shapes and regions in the values of a puzzle file: drawings, rows of 0 and 1, and coordinates.

use std::collections::{BTreeSet, HashSet};

use super::quota::Quota;
use super::sketch::{Flaw, Part, Sketch};
use super::source::{Source, quote, trim};
use super::tree::{Node, Value};
use crate::puzzle::{Board, Cell, Grid, Shape};
use crate::support::{Error, Result};

const USE_CELLS: &str = "give coordinates under the key `cells`, in place of `shape`";

pub(super) struct Figures<'a, 'b> {
    pub(super) source: Source<'a>,
    pub(super) quota: &'b mut Quota,
    pub(super) grid: Grid,
}

impl Figures<'_, '_> {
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
        let sketch = self.sketch(node, layers, &parts, true)?;
        if sketch.extent != board.extent() {
            let cause = "draw a region as large as the board, with `#` on it and `.` elsewhere";
            return Err(self.source.line_fault(node.raw, cause));
        }
        self.quota.add_cells(sketch.marked().count())?;
        Ok(sketch.marked().collect())
    }

    /// A drawing is a text or a list of rows, which may be lists of cells. If it is `layered`,
    /// `node` is a list of such. `solid` is about the board.
    pub(super) fn shape(&mut self, node: &Node, layered: bool, solid: bool) -> Result<Shape> {
        let layered = layered || first(node).and_then(first).and_then(first).is_some();
        let layers = if layered { node.one_or_many() } else { std::slice::from_ref(node) };
        if layers.first().and_then(first).and_then(first).is_none() {
            let parts = parts(self.source, layers)?;
            return self.sketch(node, layers, &parts, true)?.shape();
        }
        let spell = |layer: &Node| layer.one_or_many().iter().map(|row| self.spell(row)).collect();
        let spelt: Vec<Vec<String>> = layers.iter().map(spell).collect::<Result<_>>()?;
        if !layered {
            self.doubt_coordinates(node, &spelt[0], solid)?;
        }
        let parts = spelt.iter().map(|rows| Part::Rows(rows.iter().map(String::as_str).collect()));
        self.sketch(node, layers, &parts.collect::<Vec<_>>(), true)?.shape()
    }

    /// A list of `[row, column]` or of `[layer, row, column]`.
    pub(super) fn coordinates(&self, node: &Node) -> Result<Vec<Cell>> {
        let (mut cells, mut axes) = (BTreeSet::new(), None);
        for entry in node.one_or_many() {
            let cell = cell(self.source, entry, &mut axes)?;
            if !cells.insert(cell) {
                let cause = format!("cell {cell} is given twice; rows of 0 and 1 go under `shape`");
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
            _ => {
                let cause = format!("expected 0 or 1, found {}; {USE_CELLS}", quote(cell.raw));
                Err(self.source.fault(cell.raw, cause))
            }
        };
        cells.iter().map(character).collect()
    }

    /// Distinct pairs or triples of 0 and 1 that touch every axis could be coordinates too.
    fn doubt_coordinates(&mut self, node: &Node, rows: &[String], solid: bool) -> Result<()> {
        let axes = rows[0].len();
        let is_point = |row: &String| row.len() == axes && row.chars().all(|c| "01".contains(c));
        let could_be = matches!(axes, 2 | 3)
            && rows.iter().all(is_point)
            && rows.iter().collect::<HashSet<_>>().len() == rows.len()
            && (0..axes).all(|axis| rows.iter().any(|row| row.as_bytes()[axis] == b'0'));
        let (source, fits_board) = (self.source, axes == 2 || solid);
        let has_origin = rows.iter().any(|row| !row.contains('1'));
        if could_be && fits_board && has_origin {
            let cause = format!("{USE_CELLS}; if these are rows of 0 and 1, drop the row of zeros");
            return Err(source.fault(node.raw, cause));
        } else if could_be && (fits_board || has_origin) {
            let line = || source.line(node.raw);
            self.quota
                .warn(|| format!("line {}: read a shape as rows of 0 and 1; {USE_CELLS}", line()));
        }
        Ok(())
    }

    fn sketch<'p>(
        &mut self,
        node: &Node,
        layers: &[Node],
        parts: &'p [Part<'p>],
        is_shape: bool,
    ) -> Result<Sketch<'p>> {
        let source = self.source;
        let sketch =
            Sketch::new(parts, is_shape, self.grid).map_err(|flaw| flawed(source, layers, flaw))?;
        if let Some(remark) = sketch.remark {
            self.quota.warn(|| format!("line {}: {remark}", source.line(node.raw)));
        }
        Ok(sketch)
    }
}

/// One cell, with as many coordinates as any earlier one had.
pub(super) fn cell(source: Source, node: &Node, axes: &mut Option<usize>) -> Result<Cell> {
    let number = |node: &Node| match node.value {
        Value::Integer(number) => i32::try_from(number).ok(),
        _ => None,
    };
    let numbers: Option<Vec<i32>> = node.one_or_many().iter().map(number).collect();
    let numbers = numbers.filter(|all| *axes.get_or_insert(all.len()) == all.len());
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
