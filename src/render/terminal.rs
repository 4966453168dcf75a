//! Boards as grids of characters, laid out as a puzzle's file has them. Colour adds nothing that
//! the characters do not say, and every line of a legend that has any holds ` = `.

use itertools::Itertools;

use super::colour::Colour;
use super::letters::listed;
use super::scene::Scene;
use super::typeset::{Word, grid};
use super::{escape, marks, option_lines, weighed};
use crate::checker::Verified;
use crate::puzzle::{Board, Cell, Grid, Problem, Puzzle, Shape, Spot};

/// The most rows of a shape in a legend.
const MAX_SWATCH: usize = 6;

/// Draws an answer for a terminal, with ANSI background colours if `colour` is set.
///
/// Blocked cells are `#`, which colour hides where they lie outside the board. Empty
/// cells are `.` and those left open `*`. Pieces that touch get different
/// letters, which a legend explains if there are several kinds. A matrix lists its chosen options.
/// Every line ends with a newline. [`full_text`] says more.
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
    draw(problem, answer, colour, false)
}

/// [`text`] with all that it takes to build the answer: the title, the table of a hole filling, and
/// the board as it was posed if that has placed pieces, required or named cells. In colour, its
/// legend also shows small shapes.
pub fn full_text(problem: &Problem, answer: &Verified, colour: bool) -> String {
    draw(problem, answer, colour, true)
}

/// Draws integer cell weights as an aligned grid. A cell that is not listed weighs 0.
pub fn weights_text_on(on: Grid, board: &Board, weights: &[(Cell, i64)]) -> String {
    let (weight, width, _) = weighed(board, weights);
    // Digits without a space between them would read as one number.
    let width = width.max(if on == Grid::Triangle { 2 } else { 1 });
    grid(&Scene::bare(on, board), width, false, |cell| {
        (if board.is_open(cell) { weight(cell).to_string() } else { "#".into() }, None)
    })
}

fn draw(problem: &Problem, answer: &Verified, colour: bool, is_full: bool) -> String {
    match problem {
        Problem::Board(puzzle) => packing(puzzle, answer, colour, is_full),
        Problem::Holes(holes) => {
            let [board, table] = Scene::filled(holes, answer);
            let mut out = pieces(&board, colour);
            let spare = table.marks.iter().filter(|it| it.is_spare).map(|it| it.letter.clone());
            if is_full {
                out += &format!("table:\n{}", pieces(&table, colour));
                if let spare @ [_, ..] = &spare.collect_vec()[..] {
                    explain(&mut out, &listed(spare), "not used");
                }
            }
            out
        }
        Problem::Matrix(matrix) => option_lines(matrix, answer).map(|line| line + "\n").collect(),
    }
}

fn packing(puzzle: &Puzzle, answer: &Verified, colour: bool, is_full: bool) -> String {
    let scene = marks::packed(puzzle, answer, false);
    let mut out = pieces(&scene, colour);
    // The letters of a lone kind stand for no name, and scripts read such drawings whole.
    for (&number, kind) in scene.kinds.iter().filter(|_| puzzle.pieces().len() > 1) {
        if kind.letters != [kind.name] {
            explain(&mut out, &listed(&kind.letters), kind.name);
            if colour && is_full && scene.grid == Grid::Square {
                let piece = puzzle.pieces().get(number).zip(kind.colour);
                out.extend(piece.and_then(|(piece, colour)| swatch(&piece.shape, colour)));
            }
        }
    }
    if !scene.left_open.is_empty() {
        explain(&mut out, "*", &format!("left open: {}", scene.left_open.values().format(", ")));
    }
    if let Some((seam, arrows)) = scene.seam() {
        explain(&mut out, "~", &format!("{seam}; a piece crosses at {arrows}"));
    }
    if is_full {
        if scene.grid == Grid::Triangle {
            explain(&mut out, "v^", "how the triangles of each row point, from its start");
        }
        puzzle.title().into_iter().for_each(|title| explain(&mut out, "title", title));
        out += &posed(&scene, colour);
    }
    out
}

fn pieces(scene: &Scene, colour: bool) -> String {
    grid(scene, width(scene), colour, |cell| match (scene.mark(cell), scene.crosser(cell)) {
        (Some(mark), _) => (&*mark.letter, (!mark.is_spare).then_some(mark.shade)),
        (_, Some(piece)) => {
            let is_right = cell.column as usize == scene.board.extent()[2];
            let arrow = if cell.column < 0 { "<" } else { ["|", ">"][usize::from(is_right)] };
            (arrow, Some(scene.marks[piece].shade))
        }
        _ => empty(scene, cell),
    })
}

/// The board before the answer, if it says more than the answer's drawing.
fn posed(scene: &Scene, colour: bool) -> String {
    let has_placed = scene.marks.iter().any(|mark| mark.is_placed);
    let has_required = scene.required().next().is_some();
    // Where every cell has a name, as on a calendar, a mark on each would tell nothing.
    let named = scene.named().count();
    let has_named = named > 0 && scene.board.open_cells().nth(named).is_some();
    if !(has_placed || has_required || has_named) {
        return String::new();
    }
    let mut out = String::from("as posed:\n");
    out += &grid(scene, width(scene), colour, |cell| {
        match (scene.mark(cell).filter(|mark| mark.is_placed), scene.board.spot(cell)) {
            (Some(mark), _) => (&*mark.letter, Some(mark.shade)),
            (_, Spot::Required) => ("!", None),
            (_, Spot::Free | Spot::Optional) if has_named && scene.names.contains_key(&cell) => {
                ("+", None)
            }
            (_, Spot::Optional) => ("?", None),
            _ => empty(scene, cell),
        }
    });
    if has_placed {
        explain(&mut out, "letters", "pieces already placed");
    }
    if has_required {
        explain(&mut out, "!", "must be covered");
    }
    if has_named {
        let places = scene.named().map(|(cell, name)| format!("{name} {cell}"));
        explain(&mut out, "+", &format!("named: {}", places.format(", ")));
    }
    out
}

fn width(scene: &Scene) -> usize {
    scene.marks.iter().map(|mark| mark.letter.len()).max().unwrap_or(1)
}

/// What stands for a cell without a piece, on the board or beside a joined side.
fn empty(scene: &Scene, cell: Cell) -> Word<&'static str> {
    match scene.grid {
        _ if !scene.holds(cell) => ("~", None),
        _ if scene.is_wall(cell) => ("#", (!scene.shows(cell)).then_some(Colour::HIDDEN)),
        _ if !scene.board.is_open(cell) => ("*", None),
        Grid::Triangle => (["v", "^"][cell.column as usize % 2], None),
        _ => (".", None),
    }
}

/// A small flat shape in coloured spaces, so that a copied drawing still reads as a board.
fn swatch(shape: &Shape, colour: Colour) -> Option<String> {
    let [layers, rows, columns] = shape.extent();
    let painted = format!("\x1b[{}m  \x1b[0m", colour.ansi());
    let line = |row: &String| {
        format!(".{row}").replace('.', "  ").trim_end().replace('#', &painted) + "\n"
    };
    let fits = layers == 1 && rows <= MAX_SWATCH && columns <= 4 * MAX_SWATCH;
    fits.then(|| shape.drawn()[0].iter().map(line).collect())
}

fn explain(out: &mut String, signs: &str, meaning: &str) {
    *out += &format!("{signs} = {}\n", escape::visible(meaning));
}
