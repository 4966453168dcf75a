//! Puts a word for each cell in its place: squares in columns, hexagons half a cell further right in
//! each row, triangles a whole one and without spaces.

use super::colour::Colour;
use super::scene::Scene;
use crate::puzzle::{Cell, Grid};

/// Layers stand side by side as far as they fit in this many columns.
const LINE_WIDTH: usize = 80;
const LAYER_GAP: usize = 3;
/// The indentation of more rows than this would outgrow any screen, and then the memory.
const MAX_SLANTED_ROWS: usize = 2000;

/// ASCII text for a cell, and its colour.
pub(super) type Word<T> = (T, Option<Colour>);

/// Lays out the board, with `look` giving up to `width` characters for each of its cells, and for
/// each cell just beyond a joined side.
pub(super) fn grid<T: AsRef<str>>(
    scene: &Scene,
    width: usize,
    has_colour: bool,
    look: impl Fn(Cell) -> Word<T>,
) -> String {
    let [layers, rows, columns] = scene.board.extent();
    let [above, beside] = scene.joins().map(i32::from);
    let (step, slant) = match scene.grid {
        Grid::Square => (width + 1, 0),
        Grid::Hex => ((width + 1).next_multiple_of(2), (width + 1).div_ceil(2)),
        Grid::Triangle if width == 1 => (1, 1),
        Grid::Triangle => (width + 1, width + 1),
    };
    let slant = if rows <= MAX_SLANTED_ROWS { slant } else { 0 };
    let caption = |layer: usize| format!("layer {layer}");
    let row_width = (columns + 2 * beside as usize) * step;
    let pitch = row_width.max(caption(layers - 1).len() + 1) + LAYER_GAP;
    let abreast = ((LINE_WIDTH + LAYER_GAP) / pitch).max(1);
    let mut lines = Vec::new();
    for first in (0..layers).step_by(abreast) {
        let band = first..layers.min(first + abreast);
        if first > 0 {
            lines.push(String::new());
        }
        if scene.board.is_solid() {
            lines.push(band.clone().map(|layer| format!("{:pitch$}", caption(layer))).collect());
        }
        for row in -above..rows as i32 + above {
            let mut line = " ".repeat((row + above) as usize * slant);
            // The padding of triangles stays, as it says which way they point. No row is blank.
            let is_cropped = scene.grid == Grid::Hex
                && (0..columns as i32).any(|column| scene.shows(Cell::flat(row, column)));
            for layer in band.clone() {
                let mut current = None;
                for column in -beside..columns as i32 + beside {
                    let cell = Cell::new(layer as i32, row, column);
                    let is_corner = row as usize >= rows && column as usize >= columns;
                    let is_hidden =
                        is_corner || is_cropped && scene.holds(cell) && !scene.shows(cell);
                    let word = (!is_hidden).then(|| look(cell));
                    let (text, colour) =
                        word.as_ref().map_or(("", None), |it| (it.0.as_ref(), it.1));
                    change_colour(&mut line, &mut current, colour.filter(|_| has_colour));
                    pad(&mut line, width - text.len());
                    line += text;
                    pad(&mut line, step - width);
                }
                change_colour(&mut line, &mut current, None);
                pad(&mut line, pitch - row_width);
            }
            lines.push(line);
        }
    }
    let indent = lines.iter().map(|line| line.len() - line.trim_start().len()).min();
    let indent = indent.filter(|_| scene.grid == Grid::Hex).unwrap_or(0);
    lines.iter().flat_map(|line| [line[indent..].trim_end(), "\n"]).collect()
}

fn change_colour(out: &mut String, current: &mut Option<Colour>, wanted: Option<Colour>) {
    let before = std::mem::replace(current, wanted);
    if before != wanted {
        let reset = if before == Some(Colour::HIDDEN) && wanted.is_some() { "0;" } else { "" };
        *out += &format!("\x1b[{reset}{}m", wanted.map_or_else(|| "0".into(), Colour::ansi));
    }
}

fn pad(out: &mut String, spaces: usize) {
    out.extend(std::iter::repeat_n(' ', spaces));
}
