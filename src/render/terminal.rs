//! Boards as grids of characters. Colour adds nothing that the letters do not say.

use std::collections::{BTreeMap, HashSet};

use super::marks::{Colour, Marks, has_several_kinds, letters_are_unique};
use super::{Weights, escape, option_lines};
use crate::checker::Verified;
use crate::puzzle::{Board, Cell, Problem};

/// Layers stand side by side as far as they fit in this many columns.
const LINE_WIDTH: usize = 80;
const LAYER_GAP: usize = 3;

/// Draws an answer for a terminal, with ANSI background colours if `colour` is set.
///
/// Blocked cells are `#` and empty ones `.`. Pieces that touch get different letters. A matrix
/// lists its chosen options. Every line ends with a newline.
///
/// ```
/// use polycover::{Board, Cell, Piece, Placement, Problem, Puzzle, Shape, render, verify_answer};
///
/// let cells = vec![Cell::flat(0, 0), Cell::flat(0, 1)];
/// let domino = Piece::new("domino", Shape::new(cells.clone())?);
/// let problem = Problem::from(Puzzle::new(Board::rectangle(1, 3)?, vec![domino])?);
/// let answer = verify_answer(&problem, vec![Placement::new(0, cells)])?;
/// assert_eq!(render::text(&problem, &answer, false), "A A .\n");
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn text(problem: &Problem, answer: &Verified, colour: bool) -> String {
    let board = match problem {
        Problem::Board(puzzle) => puzzle.board(),
        Problem::Holes(holes) => holes.board(),
        Problem::Matrix(matrix) => {
            return option_lines(matrix, answer).into_iter().map(|line| line + "\n").collect();
        }
    };
    let mut marks = Marks::new(board, answer);
    let mut key = String::new();
    if has_several_kinds(problem) {
        if names_serve_as_letters(answer) {
            marks.letters = answer.named().map(|(name, _)| name.into()).collect();
        } else if letters_are_unique(answer) {
            key = legend(answer, &marks.letters);
        }
    }
    let width = marks.letters.iter().map(String::len).max().unwrap_or(1);
    let drawing = grid(board, width, |cell| match marks.owner(cell) {
        Some(piece) => (marks.letters[piece].clone(), colour.then_some(marks.colours[piece])),
        None => (".".into(), None),
    });
    drawing + &key
}

/// Draws integer cell weights as an aligned grid. A cell that is not listed weighs 0.
pub fn weights_text(board: &Board, weights: &[(Cell, i64)]) -> String {
    let weights = Weights::new(board, weights);
    grid(board, weights.width(), |cell| (weights.of(cell).to_string(), None))
}

fn names_serve_as_letters(answer: &Verified) -> bool {
    let mut seen = HashSet::new();
    answer.named().all(|(name, _)| {
        matches!(name.as_bytes(), [letter] if letter.is_ascii_alphanumeric()) && seen.insert(name)
    })
}

/// A line for each kind in use: its letters, then its name.
fn legend(answer: &Verified, letters: &[String]) -> String {
    let mut kinds: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for ((name, placement), letter) in answer.named().zip(letters) {
        kinds.entry((placement.piece, name)).or_default().push(letter);
    }
    let lines = kinds.iter().map(|((_, name), letters)| {
        format!("{} = {}\n", letters.join(", "), escape::visible(name))
    });
    lines.collect()
}

/// Lays out the board, with `look` giving up to `width` characters for each open cell.
fn grid(board: &Board, width: usize, look: impl Fn(Cell) -> (String, Option<Colour>)) -> String {
    let [layers, rows, columns] = board.extent();
    let caption = |layer: usize| format!("layer {layer}");
    let row_width = columns * (width + 1);
    let pitch = row_width.max(caption(layers - 1).len() + 1) + LAYER_GAP;
    let abreast = ((LINE_WIDTH + LAYER_GAP) / pitch).max(1);
    let mut out = String::new();
    for first in (0..layers).step_by(abreast) {
        let band = first..layers.min(first + abreast);
        if first > 0 {
            out.push('\n');
        }
        if board.is_solid() {
            for caption in band.clone().map(caption) {
                out += &caption;
                pad(&mut out, pitch - caption.len());
            }
            end_line(&mut out);
        }
        for row in 0..rows {
            for layer in band.clone() {
                let mut current = None;
                for column in 0..columns {
                    let cell = Cell::new(layer as i32, row as i32, column as i32);
                    let (word, colour) =
                        if board.is_open(cell) { look(cell) } else { ("#".into(), None) };
                    change_colour(&mut out, &mut current, colour);
                    pad(&mut out, width - word.len());
                    out += &word;
                    out.push(' ');
                }
                change_colour(&mut out, &mut current, None);
                pad(&mut out, pitch - row_width);
            }
            end_line(&mut out);
        }
    }
    out
}

fn change_colour(out: &mut String, current: &mut Option<Colour>, wanted: Option<Colour>) {
    if std::mem::replace(current, wanted) != wanted {
        *out += &format!("\x1b[{}m", wanted.map_or_else(|| "0".into(), Colour::ansi));
    }
}

fn pad(out: &mut String, spaces: usize) {
    out.extend(std::iter::repeat_n(' ', spaces));
}

fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
}
