//! Boards by size, and pieces by name, by drawing or by the set.

use std::collections::{HashMap, HashSet};

use super::drawing::fill_board;
use super::size::size;
use super::sketch::{Part, Sketch, is_gap, is_mark, shape_of};
use super::source::{choose, is_blank, quote, trim};
use crate::puzzle::{Board, Copies, Piece, Shape};
use crate::support::{Error, Result};

const SHAPES: &[(&str, &str)] = &[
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

/// A member is a shape, named by its letter, or `name=shape`.
const SETS: &[(&str, &str)] = &[
    ("tetrominoes", "I4 O4 T4 L4 S4"),
    ("one-sided-tetrominoes", "I4 O4 T4 L4 J4 S4 Z4"),
    ("pentominoes", "F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5"),
    ("soma", "V3 L4 T4 Z4 A=##/#.|.#/.. B=##/#.|../#. P=##/#.|#./.."),
];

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
        let (name, shape) = shape(spec)?;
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

/// Exactly one copy of each piece of `tetrominoes`, `one-sided-tetrominoes`, `pentominoes` or
/// `soma`. The pieces are named by their usual letters.
pub fn set(name: &str) -> Result<Vec<Piece>> {
    let names: Vec<&str> = SETS.iter().map(|set| set.0).collect();
    let members = SETS[choose("set", name, &names)?].1.split(' ');
    let piece = |member: &str| {
        let (name, spec) = member.split_once('=').unwrap_or((&member[..1], member));
        Ok(Piece::new(name, shape(spec)?.1).with_copies(Copies::exactly(1)))
    };
    members.map(piece).collect()
}

/// Whether `spec` is meant as a drawing, and not as a name or a size.
pub(super) fn is_drawn(spec: &str) -> bool {
    let spec = trim(spec);
    let mut marks = spec.chars().filter(|&c| !is_blank(c) && !is_gap(c));
    let one_mark = marks.next().is_none_or(|mark| is_mark(mark) && marks.all(|c| c == mark));
    // A lone letter or digit is more likely half a name than a single cell.
    let is_initial = spec.chars().count() == 1 && spec.starts_with(char::is_alphanumeric);
    spec.contains(['#', '.', '/', '|', '\n']) || (one_mark && !is_initial)
}

/// A shape, with its canonical name if it was given by name.
pub(super) fn shape(spec: &str) -> Result<(Option<&'static str>, Shape)> {
    if is_drawn(spec) {
        let invalid = |cause| Error::Invalid(format!("piece {}: {cause}", quote(spec)));
        let parts = [Part::Text { text: spec, hangs: false }];
        return Ok((None, Sketch::new(&parts, true).map_err(|flaw| invalid(flaw.cause))?.shape()?));
    }
    match size(spec) {
        Ok((extent, _)) => {
            Board::count_cells("shape", extent)?;
            Ok((None, shape_of(fill_board(extent, true, [])?.cells())?))
        }
        Err(Error::Invalid(_)) => named(spec).map(|(name, shape)| (Some(name), shape)),
        Err(error) => Err(error),
    }
}

/// The shape called `name`, with its canonical name.
pub(super) fn named(name: &str) -> Result<(&'static str, Shape)> {
    let names: Vec<&str> = SHAPES.iter().chain(ALIASES).map(|entry| entry.0).collect();
    let index = choose("shape", name, &names)?;
    match SHAPES.get(index) {
        Some(&(name, drawn)) => Ok((name, shape(drawn)?.1)),
        None => named(ALIASES[index - SHAPES.len()].1),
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
