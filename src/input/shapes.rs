//! Boards by size, and pieces by name, by size or by drawing.

use std::collections::{HashMap, HashSet};

use super::drawing::{Drawing, GAPS, Reading, is_ink, shape_of};
use super::fault::{Fault, Result, refuse};
use super::layout::{ARROWS, marks};
use super::size;
use super::text::{choose, quote, trim};
use crate::puzzle::{Board, Grid, Piece};
use crate::support;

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
pub fn board(spec: &str) -> support::Result<Board> {
    let (extent, is_solid) = size::extent(spec, None, Grid::Square)?;
    Board::from_spots(extent, is_solid, [])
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
pub fn pieces(specs: &[String]) -> support::Result<Vec<Piece>> {
    let (mut earlier, mut pieces) = (HashMap::new(), Vec::new());
    for spec in specs {
        let blame = |fault: Fault| fault.prefixed(&format!("piece {}: ", quote(spec)));
        let piece = piece(spec, Grid::Square).map_err(blame)?;
        if let Some(twin) = earlier.insert(piece.shape.clone(), spec) {
            let [twin, spec] = [twin, spec].map(|it| quote(it));
            refuse!("pieces {twin} and {spec} are the same; one gives any number of copies");
        }
        pieces.push(piece);
    }
    letter(&mut pieces);
    Ok(pieces)
}

/// Whether `spec` is meant as a drawing, and not as a name or a size.
pub(super) fn is_drawn(spec: &str) -> bool {
    let spec = trim(spec);
    let mut inks = marks(spec).map(|mark| mark.1).filter(|mark| !mark.contains(GAPS));
    let has_one_ink = inks.next().is_none_or(|ink| is_ink(ink) && inks.all(|it| it == ink));
    // A lone letter or digit is more likely half a name than a single cell.
    let is_initial = spec.chars().count() == 1 && spec.starts_with(char::is_alphanumeric);
    let has_arrow = spec.contains(|c| c != 'v' && ARROWS.contains(&c));
    spec.contains(['#', '.', '/', '|', '\n']) || has_arrow || (has_one_ink && !is_initial)
}

/// A piece with its shape's canonical name if it was given by name, and else an empty one.
pub(super) fn piece(spec: &str, grid: Grid) -> Result<Piece> {
    if is_drawn(spec) {
        let mut drawing = Drawing::default();
        drawing.add_text(spec)?;
        Ok(Piece::new("", drawing.shape(Reading::on(grid))?))
    } else if let Ok((extent, _)) = size::extent(spec, None, grid) {
        Board::count_cells("shape", extent)?;
        Ok(Piece::new("", shape_of(grid, Board::from_spots(extent, true, [])?.cells())?))
    } else {
        named(spec, grid)
    }
}

pub(super) fn named(name: &str, grid: Grid) -> Result<Piece> {
    let names: Vec<&str> = SHAPES.iter().chain(ALIASES).map(|entry| entry.0).collect();
    let index = choose("shape", name, &names)?;
    match SHAPES.get(index) {
        // A single row is a shape on every grid.
        Some(&(name, drawn)) if grid == Grid::Square || !drawn.contains('/') => {
            Ok(Piece::new(name, piece(drawn, grid)?.shape))
        }
        Some((name, _)) => refuse!("`{name}` is made of squares; draw a shape for the {grid} grid"),
        None => named(ALIASES[index - SHAPES.len()].1, grid),
    }
}

/// Gives the pieces without a name the letters that no other has taken.
pub(super) fn letter<'a>(pieces: impl IntoIterator<Item = &'a mut Piece>) {
    let (unnamed, named): (Vec<_>, Vec<_>) = pieces.into_iter().partition(|it| it.name.is_empty());
    let taken: HashSet<&String> = named.iter().map(|piece| &piece.name).collect();
    let free = (0..).map(letter_name).filter(|name| !taken.contains(name));
    unnamed.into_iter().zip(free).for_each(|(piece, name)| piece.name = name);
}

/// `A` to `Z`, then `AA`, `AB` and so on.
pub(crate) fn letter_name(index: usize) -> String {
    let mut name = if index < 26 { String::new() } else { letter_name(index / 26 - 1) };
    name.push(char::from(b'A' + (index % 26) as u8));
    name
}
