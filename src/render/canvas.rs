//! The layers of a board in SVG, with what its puzzle marks on them.
//!
//! Within a layer the unit is a cell. Labels, grid lines and tooltips are left out where cells are
//! too small for them, which keeps big boards compact.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::colour::Colour;
use super::outline::{around, bounds, centre, circle, middle, outline, rounded, tile};
use super::scene::Scene;
use super::sheet::{Block, HATCHED, arrange};
use super::{by_layer, escape};
use crate::puzzle::{Cell, Grid};

pub(super) const CELL_PIXELS: f64 = 28.0;
/// Cells with names in them are larger.
const NAMED_PIXELS: f64 = 42.0;
/// Cells shrink, down to a pixel, so that a board's longer side stays within this.
const BOARD_PIXELS: f64 = 1400.0;
/// The smallest cell that gets details.
const DETAIL_PIXELS: f64 = 12.0;
/// Text is set at this many units to a cell, as browsers round up very small fonts.
const TEXT_UNITS: f64 = 40.0;
/// Paths are split at about this length: libxml2 gives up on big files made of long attributes.
const PATH_BYTES: usize = 4000;

const WALL: &str = "fill=\"#8c9096\"";
const BOX: &str = "fill=\"none\" stroke=\"#bbb\" stroke-width=\".03\" stroke-dasharray=\".1\"";
pub(super) const REQUIRED: &str = "fill=\"#111\" stroke=\"#fff\" stroke-width=\".03\"";
pub(super) const LEFT_OPEN: &str = "fill=\"#fff\" stroke=\"#c22\" stroke-width=\".06\"";
pub(super) const SEAM: &str = "stroke=\"#0b57d0\" stroke-width=\".09\" stroke-dasharray=\".15 .1\"";

/// The elements of one layer, from the bottom up.
#[derive(Clone, Default)]
pub(super) struct Layer {
    pub(super) shades: String,
    pieces: String,
    overlay: String,
    labels: String,
}

pub(super) struct Canvas<'a> {
    scene: &'a Scene<'a>,
    cell_pixels: f64,
    /// The width of the largest circle in a cell.
    room: f64,
    detailed: bool,
    pub(super) layers: Vec<Layer>,
}

/// The pieces of a scene on each layer of its board.
pub(super) fn pieces(scene: &Scene) -> Block {
    let pixels = if scene.names.is_empty() { CELL_PIXELS } else { NAMED_PIXELS };
    let (mut canvas, grid) = (Canvas::new(scene, pixels), scene.grid);
    let mut merged: BTreeMap<_, String> = BTreeMap::new();
    let is_open = |cells: &[Cell]| cells.iter().all(|&cell| scene.board.is_open(cell));
    for (slice, kind, mark) in scene.slices().filter(|it| is_open(it.0)) {
        // A piece that crosses a seam goes on for one pale cell beyond it.
        let beyond = slice.iter().filter(|_| scene.wraps()).flat_map(|&it| grid.neighbours(it));
        let beyond = beyond.filter(|&it| scene.crosser(it) == scene.owner(slice[0]));
        let beyond = beyond.sorted().dedup().collect_vec();
        let shape = around(grid, &slice.iter().merge(&beyond).copied().collect_vec());
        let at = slice[0].layer as usize;
        let layer = &mut canvas.layers[at];
        layer.overlay += &region(grid, &beyond, "fill=\"#fff\" fill-opacity=\".55\"");
        if mark.is_placed {
            layer.overlay += &path(&shape, HATCHED);
        }
        if canvas.detailed {
            let name =
                scene.kinds.get(&kind).map_or((kind + 1).to_string(), |it| escape::xml(it.name));
            let (letter, paint, ink) = (&mark.letter, mark.colour.paint(0.0), mark.colour.ink());
            layer.pieces += &format!("<path d=\"{shape}\" {paint}><title>{name}</title></path>\n");
            for part in if letter.is_empty() { Vec::new() } else { scene.parts(slice) } {
                canvas.label(middle(grid, &part), letter, letter.len(), ink);
            }
        } else {
            let shapes = merged.entry((at, mark.shade)).or_default();
            *shapes += &shape;
            if shapes.len() > PATH_BYTES {
                layer.pieces += &path(&std::mem::take(shapes), &mark.shade.paint(0.0));
            }
        }
    }
    for ((layer, fill), shapes) in merged {
        canvas.layers[layer].pieces += &path(&shapes, &fill.paint(0.0));
    }
    canvas.mark_cells();
    canvas.finish()
}

impl<'a> Canvas<'a> {
    /// `roomy_pixels` is the width that the labels of a cell would like.
    pub(super) fn new(scene: &'a Scene, roomy_pixels: f64) -> Self {
        let [layers, rows, columns] = scene.board.extent();
        let (side, room) = match scene.grid {
            Grid::Square => (rows.max(columns), 1.0),
            Grid::Hex => (rows.max(columns + rows / 2), 1.0),
            Grid::Triangle => (rows.max((columns + rows) / 2), 0.625),
        };
        let fitting = BOARD_PIXELS * room / side as f64 / (layers as f64).sqrt();
        let fitting = fitting.clamp(1.0, CELL_PIXELS);
        let detailed = fitting >= DETAIL_PIXELS;
        let pixels = if detailed { fitting * roomy_pixels / CELL_PIXELS } else { fitting };
        let layers = vec![Layer::default(); layers];
        Self { scene, cell_pixels: (pixels / room).floor(), room, detailed, layers }
    }

    /// Centres `text` on a cell, in a font that fits `width` characters.
    pub(super) fn label(&mut self, cell: Cell, text: &str, width: usize, ink: Colour) {
        let (size, drop) =
            if self.scene.names.contains_key(&cell) { (0.38, -0.1) } else { (0.5, 0.0) };
        self.write(cell, text, (1.4 / width as f64).min(size), drop, &format!("fill=\"{ink}\""));
    }

    fn write(&mut self, cell: Cell, text: &str, size: f64, drop: f64, paint: &str) {
        if self.detailed {
            let [x, y] = centre(self.scene.grid, cell);
            let y = y + (drop + size * 0.36) * self.room;
            let [x, y, size] = [x, y, size * self.room].map(|it| (it * TEXT_UNITS).round());
            let (size, text) = (size.max(1.0), escape::xml(text));
            self.layers[cell.layer as usize].labels +=
                &format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" {paint}>{text}</text>\n");
        }
    }

    /// Marks required and named cells, and those left open.
    fn mark_cells(&mut self) {
        let (scene, room) = (self.scene, self.room);
        let required: Vec<Cell> = scene.required().collect();
        for cells in by_layer(&required).flat_map(|cells| cells.chunks(PATH_BYTES / 80)) {
            let dots = cells.iter().map(|&cell| centre(scene.grid, cell));
            let dots = dots.map(|[x, y]| match self.detailed {
                true => circle([x + 0.28 * room, y - 0.25 * room], 0.11 * room),
                false => circle([x, y], 0.3 * room),
            });
            let dots = path(&dots.collect::<String>(), REQUIRED);
            self.layers[cells[0].layer as usize].overlay += &dots;
        }
        for (cell, name) in scene.named() {
            let (name, size) = fitted(name, 0.23);
            let ink = scene.mark(cell).map_or(Colour::BLACK, |mark| mark.colour.ink());
            let paint = format!("fill=\"{ink}\" font-style=\"italic\" opacity=\".7\"");
            self.write(cell, &name, size, 0.26, &paint);
        }
        for (&cell, name) in &scene.left_open {
            let ring = circle(centre(scene.grid, cell), 0.42 * room);
            self.layers[cell.layer as usize].overlay += &path(&ring, LEFT_OPEN);
            let (name, size) = fitted(name, 0.33);
            self.write(cell, &name, size, 0.0, "font-weight=\"bold\"");
        }
    }

    pub(super) fn finish(self) -> Block {
        if !self.scene.board.is_solid() {
            return self.layer(0);
        }
        let captioned = |at| self.layer(at).captioned(&format!("layer {at}"), 11);
        arrange(&(0..self.layers.len()).map(captioned).collect_vec(), 14)
    }

    fn layer(&self, layer: usize) -> Block {
        let (scene, grid) = (self.scene, self.scene.grid);
        let [_, rows, columns] = scene.board.extent();
        let Layer { shades, pieces, overlay, labels } = &self.layers[layer];
        let at = |at: usize| Cell::new(layer as i32, (at / columns) as i32, (at % columns) as i32);
        let cells = (0..rows * columns).map(at).filter(|&cell| scene.shows(cell));
        let is_rim = |&cell: &Cell| grid.neighbours(cell).any(|near| !scene.shows(near));
        let rim = cells.clone().filter(is_rim).collect_vec();
        let (seams, beyond) = scene.seams(&rim);
        let drawn = rim.iter().copied().chain(beyond);
        // The layers of a solid all keep its box, which shows how they lie on each other.
        let corners =
            [at(0), at(rows * columns - 1)].into_iter().filter(|_| scene.board.is_solid());
        let corners = bounds(drawn.chain(corners).flat_map(|cell| grid.outline(cell)));
        let is_whole = cells.clone().count() == rows * columns;

        let walls: Vec<Cell> = cells.clone().filter(|&cell| scene.is_wall(cell)).collect();
        let mut body = format!("{shades}{}", region(grid, &walls, WALL));
        if scene.board.is_solid() && !is_whole {
            body += &path(&format!("M0 0h{columns}v{rows}H0z"), BOX);
        }
        let stroke = rounded(self.room * if self.detailed { 0.06 } else { 0.12 });
        let frame = outline(grid, rim.iter().copied(), |cell| scene.shows(cell));
        body += &format!(
            "<g stroke=\"#222\" stroke-width=\"{stroke}\" stroke-linejoin=\"round\">\n{pieces}{}</g>\n\
             <g pointer-events=\"none\">\n",
            path(&frame, "fill=\"none\"")
        );
        if self.detailed {
            let lines: Vec<String> = if grid == Grid::Square && is_whole {
                let across = (1..rows).map(|row| format!("M0 {row}h{columns}"));
                across.chain((1..columns).map(|column| format!("M{column} 0v{rows}"))).collect()
            } else {
                cells.map(|cell| tile(grid, cell)).collect()
            };
            let paint =
                "fill=\"none\" stroke=\"#000\" stroke-opacity=\".16\" stroke-width=\".022\"";
            body.extend(lines.chunks(PATH_BYTES / 80).map(|lines| path(&lines.concat(), paint)));
        }
        body += overlay;
        for sides in seams.chunks(PATH_BYTES / 40).map(<[_]>::concat) {
            body += &(path(&sides, "stroke=\"#fff\" stroke-width=\".09\"") + &path(&sides, SEAM));
        }
        if !labels.is_empty() {
            let shrink = 1.0 / TEXT_UNITS;
            body += &format!(
                "<g transform=\"scale({shrink})\" text-anchor=\"middle\">\n{labels}</g>\n"
            );
        }
        Block::fitted(corners, self.cell_pixels, |place| format!("<g {place}>\n{body}</g>\n</g>\n"))
    }
}

/// A name that fits a cell, with a font size of at most `size`. It keeps its last character, which
/// often tells similar names apart.
fn fitted(name: &str, size: f64) -> (String, f64) {
    const ROOM: usize = 9;
    let name: String = match name.chars().nth(ROOM) {
        None => name.into(),
        Some(_) => name.chars().take(ROOM - 2).chain(['…']).chain(name.chars().last()).collect(),
    };
    let size = size.min(1.3 / escape::width(&name) as f64);
    (name, size)
}

pub(super) fn path(data: &str, paint: &str) -> String {
    if data.is_empty() { String::new() } else { format!("<path d=\"{data}\" {paint}/>\n") }
}

/// Paints `cells`, which are in reading order, without an outline.
pub(super) fn region(grid: Grid, cells: &[Cell], paint: &str) -> String {
    // A lone square takes up to 16 bytes. Crisp edges hide the seams between the paths.
    let paint = format!("{paint} shape-rendering=\"crispEdges\"");
    let cell_bytes = if grid == Grid::Square { 16 } else { 80 };
    cells.chunks(PATH_BYTES / cell_bytes).map(|cells| path(&around(grid, cells), &paint)).collect()
}
