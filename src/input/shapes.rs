//! Boards by size, and pieces by name, by size or by drawing.

use std::collections::{HashMap, HashSet};

use super::drawing::fill_board;
use super::size::{self, size};
use super::sketch::{Part, Reading, Sketch, is_gap, is_mark, shape_of};
use super::slant::points_down;
use super::source::{choose, is_blank, quote, trim};
use crate::puzzle::{Board, Grid, Piece, Shape};
use crate::support::{Error, Result};

pub(super) const SHAPES: &[(&str, &str)] = &[
    ("I1", "#"),
    ("I2", "##"),
    ("I3", "###"),
    ("L3", "#./##"),
    ("I4", "####"),
    ("O4", "##/##"),
    ("T4", "###/.#."),
    ("L4", "#./#./##"),
    ("J4", ".#/.#/##"),
    ("S4", ".##/##."),
    ("Z4", "##./.##"),
    ("F5", ".##/##./.#."),
    ("I5", "#####"),
    ("L5", "#./#./#./##"),
    ("N5", "##../.###"),
    ("P5", "##/##/#."),
    ("T5", "###/.#./.#."),
    ("U5", "#.#/###"),
    ("V5", "#../#../###"),
    ("W5", "#../##./.##"),
    ("X5", ".#./###/.#."),
    ("Y5", ".#../####"),
    ("Z5", "##./.#./.##"),
];

const ALIASES: &[(&str, &str)] = &[("monomino", "I1"), ("domino", "I2"), ("V3", "L3")];

/// A board of free cells from its size: `6x10` for rows and columns, `3x4x5` with layers first.
pub fn board(spec: &str) -> Result<Board> {
    let (extent, solid) = size(spec)?;
    fill_board(extent, solid, Vec::new())
}

/// Pieces in any number of copies, each from a name such as `T4`, a box size such as `1x2x2`, or
/// a drawing such as `###/.#.`, `XX/X` or `110/011`, which has `|` between layers. Pieces without
/// a name are called `A`, `B` and so on.
///
/// ```
/// let pieces = polycover::input::pieces(&["domino".into(), "###/.#.".into()])?;
/// assert_eq!([&pieces[0].name, &pieces[1].name], ["I2", "A"]);
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn pieces(specs: &[String]) -> Result<Vec<Piece>> {
    let mut names = Names::default();
    let mut earlier = HashMap::new();
    let mut pieces = Vec::new();
    for spec in specs {
        let (name, shape) = shape(spec, Grid::Square)?;
        if let Some(twin) = earlier.insert(shape.clone(), spec) {
            return Err(Error::Invalid(format!(
                "pieces {} and {} are the same; give it once, as any number of copies is allowed",
                quote(twin),
                quote(spec)
            )));
        }
        pieces.push(Piece::new(name.map_or_else(|| names.next_letter(), String::from), shape));
    }
    Ok(pieces)
}

/// Whether `spec` is meant as a drawing, and not as a name or a size.
pub(super) fn is_drawn(spec: &str) -> bool {
    let spec = trim(spec);
    let mut marks = spec.chars().filter(|&c| !is_blank(c) && !is_gap(c));
    let one_mark = marks.next().is_none_or(|mark| is_mark(mark) && marks.all(|c| c == mark));
    // A lone letter or digit is more likely half a name than a single cell.
    let is_initial = spec.chars().count() == 1 && spec.starts_with(char::is_alphanumeric);
    let has_arrow = spec.contains(|c| c != 'v' && points_down(c).is_some());
    spec.contains(['#', '.', '/', '|', '\n']) || has_arrow || (one_mark && !is_initial)
}

/// A shape, with its canonical name if it was given by name.
pub(super) fn shape(spec: &str, grid: Grid) -> Result<(Option<&'static str>, Shape)> {
    if is_drawn(spec) {
        let invalid = |cause| Error::Invalid(format!("piece {}: {cause}", quote(spec)));
        let parts = [Part::Text { text: spec, hangs: false }];
        let reading = Reading { grid, is_grid_stated: true, guesses: false };
        let sketch = Sketch::new(&parts, true, reading).map_err(|flaw| invalid(flaw.cause))?;
        return Ok((None, sketch.shape()?));
    }
    match size(spec) {
        Ok((extent, _)) => {
            let extent = size::on(grid, extent);
            Board::count_cells("shape", extent)?;
            Ok((None, shape_of(grid, fill_board(extent, true, [])?.cells())?))
        }
        Err(Error::Invalid(_)) => named(spec, grid).map(|(name, shape)| (Some(name), shape)),
        Err(error) => Err(error),
    }
}

/// The shape called `name`, with its canonical name.
pub(super) fn named(name: &str, grid: Grid) -> Result<(&'static str, Shape)> {
    let names: Vec<&str> = SHAPES.iter().chain(ALIASES).map(|entry| entry.0).collect();
    let index = choose("shape", name, &names)?;
    match SHAPES.get(index) {
        // A single row is a shape on every grid.
        Some(&(name, drawn)) if grid == Grid::Square || !drawn.contains('/') => {
            Ok((name, shape(drawn, grid)?.1))
        }
        Some((name, _)) => Err(Error::Invalid(format!(
            "`{name}` is made of squares; draw a shape for the {grid} grid"
        ))),
        None => named(ALIASES[index - SHAPES.len()].1, grid),
    }
}

/// Hands out the letters that no piece has taken.
#[derive(Default)]
pub(super) struct Names {
    pub(super) taken: HashSet<String>,
    next: usize,
}

impl Names {
    pub(super) fn next_letter(&mut self) -> String {
        loop {
            let name = letter_name(self.next);
            self.next += 1;
            if !self.taken.contains(&name) {
                return name;
            }
        }
    }
}

/// `A` to `Z`, then `AA`, `AB` and so on.
pub(crate) fn letter_name(index: usize) -> String {
    let mut name = if index < 26 { String::new() } else { letter_name(index / 26 - 1) };
    name.push(char::from(b'A' + (index % 26) as u8));
    name
}
