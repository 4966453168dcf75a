//! One answer or one set of weights as a piece of SVG that knows its size.
//!
//! Within a layer the unit is a cell. Labels, grid lines and tooltips are left out where cells are
//! too small for them, which keeps big boards compact.

use std::collections::BTreeMap;

use super::marks::{Marks, has_several_kinds, letters_are_unique};
use super::outline::Outline;
use super::sheet::{Block, arrange};
use super::{Weights, escape, option_lines};
use crate::checker::Verified;
use crate::puzzle::{Board, Cell, Problem};

const CELL_PIXELS: f64 = 28.0;
/// Cells shrink, down to a pixel, so that a board's longer side stays within this.
const BOARD_PIXELS: f64 = 1400.0;
/// The smallest cell that gets details.
const DETAIL_PIXELS: f64 = 12.0;
/// Text is set at this many units to a cell, as browsers round up very small fonts.
const TEXT_UNITS: usize = 40;
/// Paths are split at about this length: libxml2 gives up on big files made of long attributes.
const PATH_BYTES: usize = 4000;

/// A captioned drawing, for [`svg`](super::svg) to put on a sheet.
#[derive(Clone, Debug)]
pub struct Picture(pub(super) Block);

impl Picture {
    /// The pieces of an answer, or the chosen options of a matrix. The caption may be empty.
    pub fn answer(caption: &str, problem: &Problem, answer: &Verified) -> Self {
        let block = match problem {
            Problem::Board(puzzle) => pieces(puzzle.board(), answer, has_several_kinds(problem)),
            Problem::Holes(holes) => pieces(holes.board(), answer, false),
            Problem::Matrix(matrix) => Block::lines(&option_lines(matrix, answer)),
        };
        Self(block.captioned(caption, 14))
    }

    /// Integer cell weights: blue if positive, orange if negative, and darker the larger they
    /// are. A cell that is not listed weighs 0.
    pub fn weights(caption: &str, board: &Board, weights: &[(Cell, i64)]) -> Self {
        const SHADES: f64 = 16.0;
        let weights = Weights::new(board, weights);
        let [low, high] = weights.least_and_greatest().map(|weight| (weight as f64).abs());
        let shade = |cell| {
            let weight = weights.of(cell) as f64;
            ((weight.abs() / low.max(high).max(1.0) * SHADES).ceil() * weight.signum()) as i32
        };
        let width = weights.width();
        let roomy = CELL_PIXELS.max(6.0 * width as f64 + 6.0);
        let mut canvas = Canvas::new(board, roomy);
        let mut regions: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
        for cell in board.open_cells() {
            regions.entry((cell.layer, shade(cell))).or_default().push(cell);
            canvas.label(cell, 1, &weights.of(cell).to_string(), width);
        }
        for ((layer, level), cells) in regions.into_iter().filter(|&((_, level), _)| level != 0) {
            let fill = if level > 0 { "#5b9bd5" } else { "#f0933f" };
            let opacity = f64::from(level.abs()) / SHADES;
            canvas.layers[layer as usize].shades +=
                &region(&cells, &format!("fill=\"{fill}\" fill-opacity=\"{opacity}\""));
        }
        Self(canvas.finish().captioned(caption, 14))
    }
}

fn pieces(board: &Board, answer: &Verified, show_names: bool) -> Block {
    let marks = Marks::new(board, answer);
    let mut canvas = Canvas::new(board, CELL_PIXELS);
    let mut merged: BTreeMap<_, String> = BTreeMap::new();
    for (piece, (name, placement)) in answer.named().enumerate() {
        let inside = |cell| marks.owner(cell) == Some(piece);
        let fill = marks.colours[piece].rgb();
        let mut parts = Vec::new();
        let slices = placement.cells.chunk_by(|a, b| a.layer == b.layer);
        for slice in slices.filter(|slice| board.is_open(slice[0])) {
            let layer = slice[0].layer as usize;
            let Outline { path, parts: firsts } = Outline::new(slice.iter().copied(), inside);
            parts.extend(firsts);
            if canvas.detailed {
                let name = escape::xml(name);
                canvas.layers[layer].pieces += &format!(
                    "<path d=\"{path}\" fill=\"#{fill:06x}\"><title>{name}</title></path>\n"
                );
            } else {
                let paths = merged.entry((layer, fill)).or_default();
                *paths += &path;
                if paths.len() > PATH_BYTES {
                    canvas.layers[layer].pieces += &filled(&std::mem::take(paths), fill);
                }
            }
        }
        // A letter shows which parts belong together.
        let needs_letter = (parts.len() > 1 || board.is_solid()) && letters_are_unique(answer);
        if show_names || needs_letter {
            let label = if show_names { name } else { &marks.letters[piece] };
            for first in parts {
                let row = (first.column..).map(|column| Cell { column, ..first });
                let span = row.take_while(|&cell| inside(cell)).count();
                let label = shortened(label, 5 * span);
                canvas.label(first, span, &label, escape::width(&label));
            }
        }
    }
    for ((layer, fill), path) in merged {
        canvas.layers[layer].pieces += &filled(&path, fill);
    }
    canvas.finish()
}

fn filled(path: &str, rgb: u32) -> String {
    if path.is_empty() {
        String::new()
    } else {
        format!("<path d=\"{path}\" fill=\"#{rgb:06x}\"/>\n")
    }
}

/// Paints `cells`, which are in reading order, without an outline.
fn region(cells: &[Cell], paint: &str) -> String {
    // A lone cell takes up to 16 bytes. Crisp edges hide the seams between the paths.
    let paths = cells.chunks(PATH_BYTES / 16).map(|cells| {
        let inside = |cell| cells.binary_search(&cell).is_ok();
        let path = Outline::new(cells.iter().copied(), inside).path;
        format!("<path d=\"{path}\" {paint} shape-rendering=\"crispEdges\"/>\n")
    });
    paths.collect()
}

/// Keeps the last character, which often tells similar names apart.
fn shortened(name: &str, room: usize) -> String {
    if name.chars().nth(room).is_none() {
        return name.into();
    }
    name.chars().take(room - 2).chain(['…']).chain(name.chars().next_back()).collect()
}

/// The elements of one layer, from the bottom up.
#[derive(Clone, Default)]
struct Layer {
    shades: String,
    pieces: String,
    labels: String,
}

struct Canvas<'a> {
    board: &'a Board,
    cell_pixels: f64,
    detailed: bool,
    layers: Vec<Layer>,
}

impl<'a> Canvas<'a> {
    fn new(board: &'a Board, roomy_pixels: f64) -> Self {
        let [layers, rows, columns] = board.extent();
        let side = rows.max(columns) as f64 * (layers as f64).sqrt();
        let fitting = (BOARD_PIXELS / side).clamp(1.0, CELL_PIXELS);
        let detailed = fitting >= DETAIL_PIXELS;
        let cell_pixels = if detailed { fitting * roomy_pixels / CELL_PIXELS } else { fitting };
        let layers = vec![Layer::default(); layers];
        Self { board, cell_pixels: cell_pixels.floor(), detailed, layers }
    }

    /// Centres `text` on the `span` cells from `first`, in a font that fits `width` characters.
    fn label(&mut self, first: Cell, span: usize, text: &str, width: usize) {
        if self.detailed {
            let size = (TEXT_UNITS * span * 7 / 5 / width.max(1)).clamp(1, TEXT_UNITS / 2);
            let x = first.column as usize * TEXT_UNITS + span * TEXT_UNITS / 2;
            let y = first.row as usize * TEXT_UNITS + TEXT_UNITS / 2 + size * 3 / 8;
            let text = escape::xml(text);
            self.layers[first.layer as usize].labels +=
                &format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\">{text}</text>\n");
        }
    }

    fn finish(self) -> Block {
        let mut blocks: Vec<Block> = (0..self.layers.len()).map(|at| self.layer(at)).collect();
        if !self.board.is_solid() {
            return blocks.remove(0);
        }
        let captioned = |(at, block): (usize, Block)| block.captioned(&format!("layer {at}"), 11);
        let blocks: Vec<Block> = blocks.into_iter().enumerate().map(captioned).collect();
        arrange(&blocks.iter().collect::<Vec<_>>(), 14)
    }

    fn layer(&self, layer: usize) -> Block {
        let [_, rows, columns] = self.board.extent();
        let Layer { shades, pieces, labels } = &self.layers[layer];
        let scale = self.cell_pixels;
        let mut body = format!("<g transform=\"scale({scale})\">\n{shades}");
        if self.detailed {
            let across = (1..rows).map(|row| format!("M0 {row}h{columns}"));
            let down = (1..columns).map(|column| format!("M{column} 0v{rows}"));
            let lines: String = across.chain(down).collect();
            body += &format!("<path d=\"{lines}\" stroke=\"#bbb\" stroke-width=\".025\"/>\n");
        }
        let cells = (0..rows * columns)
            .map(|at| Cell::new(layer as i32, (at / columns) as i32, (at % columns) as i32));
        let walls: Vec<Cell> = cells.filter(|&cell| !self.board.is_open(cell)).collect();
        body += &region(&walls, "fill=\"#444\"");
        let stroke = if self.detailed { ".06" } else { ".12" };
        body += &format!(
            "<g stroke=\"#222\" stroke-width=\"{stroke}\" stroke-linejoin=\"round\">\n{pieces}\
             <rect width=\"{columns}\" height=\"{rows}\" fill=\"none\"/>\n</g>\n"
        );
        if !labels.is_empty() {
            let shrink = 1.0 / TEXT_UNITS as f64;
            body += &format!(
                "<g transform=\"scale({shrink})\" text-anchor=\"middle\" pointer-events=\"none\">\n\
                 {labels}</g>\n"
            );
        }
        body += "</g>\n";
        Block { width: columns * scale as usize, height: rows * scale as usize, body }
    }
}
