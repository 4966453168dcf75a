//! Compares the pieces of a puzzle with each other and with their mirror images, within a fixed
//! amount of work for the whole run.

use polycover::{Cell, Goal, Grid, Moves, Piece, Puzzle, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

/// The cells of the different shapes that are turned. Shapes past these earn no note.
const MAX_CELLS: usize = 20_000;

#[derive(Default)]
pub struct Likeness {
    /// By the grid, the moves and whether the board is solid, the class of each shape seen.
    seen: FxHashMap<(Grid, Moves, bool), FxHashMap<Shape, usize>>,
    /// The number of each canonical shape.
    classes: FxHashMap<Shape, usize>,
    cells: usize,
}

impl Likeness {
    /// The same number for shapes that are one piece in `puzzle`.
    fn class(&mut self, shape: &Shape, moves: Moves, puzzle: &Puzzle) -> Option<usize> {
        let (grid, is_solid) = (puzzle.grid(), puzzle.board().is_solid());
        let seen = self.seen.entry((grid, moves, is_solid)).or_default();
        if let Some(&class) = seen.get(shape) {
            return Some(class);
        }
        self.cells = Some(self.cells + shape.cells().len()).filter(|&cells| cells <= MAX_CELLS)?;
        let next = self.classes.len();
        let least =
            if is_solid { shape.canonical(moves, true) } else { shape.canonical_on(grid, moves) };
        let class = *self.classes.entry(least).or_insert(next);
        seen.insert(shape.clone(), class);
        Some(class)
    }

    /// Two pieces that differ only in their names.
    pub fn twins<'a>(&mut self, puzzle: &'a Puzzle) -> Option<[&'a Piece; 2]> {
        let mut earlier = FxHashMap::default();
        usable(puzzle).find_map(|piece| {
            let value = (puzzle.goal() == Goal::Value).then_some(piece.value);
            let moves = puzzle.moves_of(piece);
            let class = self.class(&piece.shape, moves, puzzle)?;
            Some([
                earlier.insert((class, value, moves, &piece.within, &piece.colour), piece)?,
                piece,
            ])
        })
    }

    /// A piece whose other side would give new placements on a flat board. Whoever lists a piece
    /// together with its mirror image means the pieces to be one-sided.
    pub fn one_sided<'a>(&mut self, puzzle: &'a Puzzle) -> Option<&'a Piece> {
        let [_, rows, columns] = puzzle.board().extent();
        let (mut mirror_images, mut found) = (FxHashSet::default(), None);
        for piece in usable(puzzle).filter(|piece| piece.moves.is_none()) {
            let class = self.class(&piece.shape, puzzle.moves(), puzzle)?;
            let mirrored =
                self.class(&mirror_image(&piece.shape, puzzle.grid())?, puzzle.moves(), puzzle)?;
            let [_, height, width] = extent(&piece.shape).map(|side| side as usize);
            let is_boxed = puzzle.grid() == Grid::Square && puzzle.wrap().is_none();
            let fits = !is_boxed
                || height.max(width) <= rows.max(columns) && height.min(width) <= rows.min(columns);
            if !fits && piece.copies.min > 0 {
                return None;
            }
            if class != mirrored {
                if mirror_images.contains(&class) {
                    return None;
                }
                mirror_images.insert(mirrored);
                found = found.or(fits.then_some(piece));
            }
        }
        found
    }
}

/// Swapping the two axes is a reflection on every grid.
fn mirror_image(shape: &Shape, grid: Grid) -> Option<Shape> {
    let kinds = if grid == Grid::Triangle { 2 } else { 1 };
    let swapped =
        |cell: &Cell| Cell::flat(cell.column / kinds, cell.row * kinds + cell.column % kinds);
    Shape::on(grid, shape.cells().iter().map(swapped)).ok()
}

fn usable(puzzle: &Puzzle) -> impl Iterator<Item = &Piece> {
    puzzle.pieces().iter().filter(|piece| piece.copies.max != Some(0))
}

fn extent(shape: &Shape) -> [i32; 3] {
    shape.cells().iter().fold([0; 3], |[layers, rows, columns], cell| {
        [layers.max(cell.layer + 1), rows.max(cell.row + 1), columns.max(cell.column + 1)]
    })
}

/// The shape as `--piece` takes it.
pub fn drawn(shape: &Shape) -> String {
    let [layers, rows, columns] = extent(shape);
    let mark = |cell| if shape.cells().binary_search(&cell).is_ok() { '#' } else { '.' };
    let row = |layer, row| (0..columns).map(|at| mark(Cell::new(layer, row, at))).collect();
    let layer = |layer| (0..rows).map(|at| row(layer, at)).collect::<Vec<String>>().join("/");
    (0..layers).map(layer).collect::<Vec<_>>().join("|")
}
