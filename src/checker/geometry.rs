//! The verifier's own geometry: turn a shape until nothing new appears.

use std::collections::BTreeSet;

use crate::puzzle::{Apart, Board, Cell, Grid, Lattice, Moves, Pair, Piece, Puzzle, Wrap};

/// `cells`, which are in reading order, moved so that the first lies in the unit at the origin.
///
/// The cells must lie on a board or in a shape, so that no difference overflows.
pub(super) fn at_origin(grid: Grid, cells: &[Cell]) -> impl Iterator<Item = Cell> + Clone {
    let first = cells.first().copied().unwrap_or_default();
    let unit = first.column - grid.lattice().kind(first) as i32;
    cells.iter().map(move |c| Cell::new(c.layer - first.layer, c.row - first.row, c.column - unit))
}

/// Every form that `moves` can give to `cells` of squares or cubes, each [`at_origin`].
pub(crate) fn forms(cells: &[Cell], moves: Moves, solid: bool) -> BTreeSet<Vec<Cell>> {
    forms_on(Grid::Square, cells, moves, solid)
}

/// The same for a piece of a puzzle.
pub(crate) fn forms_of(puzzle: &Puzzle, piece: &Piece) -> BTreeSet<Vec<Cell>> {
    forms_on(puzzle.grid(), piece.shape.cells(), puzzle.moves_of(piece), puzzle.board().is_solid())
}

/// Whether a flat piece differs from its mirror image.
pub(crate) fn is_one_sided(grid: Grid, cells: &[Cell]) -> bool {
    forms_on(grid, cells, Moves::Rotate, false) != forms_on(grid, cells, Moves::Flip, false)
}

pub(crate) fn forms_on(
    grid: Grid,
    cells: &[Cell],
    moves: Moves,
    solid: bool,
) -> BTreeSet<Vec<Cell>> {
    let lattice = grid.lattice();
    let spin = |&c: &Cell| mapped(lattice, lattice.spin, c);
    let mirror = |&c: &Cell| mapped(lattice, lattice.mirror, c);
    let mut steps: Vec<&dyn Fn(&Cell) -> Cell> = Vec::new();
    if moves != Moves::Fixed {
        steps.push(&spin);
        if solid {
            steps.push(&|c| Cell::new(c.row, -c.layer, c.column));
        }
    }
    if moves == Moves::Flip {
        steps.push(&mirror);
    }
    let (mut found, mut waiting) = (BTreeSet::new(), vec![cells.to_vec()]);
    while let Some(mut form) = waiting.pop() {
        form.sort_unstable();
        let form = Vec::from_iter(at_origin(grid, &form));
        if found.insert(form.clone()) {
            waiting.extend(steps.iter().map(|step| form.iter().map(step).collect()));
        }
    }
    found
}

/// The centre of `cell`, as a point of the grid's table.
fn point(lattice: &Lattice, cell: Cell) -> [i32; 3] {
    let ([down, along], scale) = (lattice.centres[lattice.kind(cell)], lattice.scale);
    let unit = cell.column.div_euclid(lattice.kinds());
    [scale * cell.layer, scale * cell.row + down, scale * unit + along]
}

fn mapped(lattice: &Lattice, [first, second]: [Pair; 2], cell: Cell) -> Cell {
    let [_, y, x] = point(lattice, cell);
    let [y, x] = [first[0] * y + first[1] * x, second[0] * y + second[1] * x];
    let is_here =
        |inner: &Pair| (y - inner[0]) % lattice.scale == 0 && (x - inner[1]) % lattice.scale == 0;
    let kind =
        lattice.centres.iter().position(is_here).expect("a grid's matrices keep its centres");
    let [row, unit] = [y, x].map(|at| at.div_euclid(lattice.scale));
    Cell::new(cell.layer, row, lattice.kinds() * unit + kind as i32)
}

/// Whether the board's last layer, row and column lie beside its first.
pub(crate) fn joined(puzzle: &Puzzle) -> [bool; 3] {
    let is = |wrap| puzzle.wrap() == Some(wrap) || puzzle.wrap() == Some(Wrap::Both);
    [false, is(Wrap::Rows), is(Wrap::Columns)]
}

/// The cells of `form` round the wraps, with the first on `start`. `None` if that is of another kind.
pub(crate) fn laid<'a>(
    puzzle: &'a Puzzle,
    form: &'a [Cell],
    start: Cell,
) -> Option<impl DoubleEndedIterator<Item = Cell> + 'a> {
    let unit = start.column - form[0].column;
    let (joined, sides) = (joined(puzzle), puzzle.board().extent());
    let round = move |axis: usize, at: i32| {
        if joined[axis] { at.rem_euclid(sides[axis] as i32) } else { at }
    };
    let moved = move |c: &Cell| {
        Cell::new(start.layer + c.layer, round(1, start.row + c.row), round(2, unit + c.column))
    };
    (puzzle.grid().lattice().kind(start) as i32 == form[0].column).then(|| form.iter().map(moved))
}

/// The places on the rim of a cell of the board that no second piece may reach, at twice their
/// points: its corners, or the places halfway to its neighbours.
pub(crate) fn contacts(puzzle: &Puzzle, cell: Cell) -> Vec<[i32; 3]> {
    let (lattice, is_solid) = (puzzle.grid().lattice(), puzzle.board().is_solid());
    let [z, y, x] = point(lattice, cell);
    let mut places = Vec::new();
    match puzzle.contact() {
        None => {}
        Some(Apart::Corners) => {
            let half = if is_solid { lattice.scale } else { 0 };
            for &[down, along] in lattice.outlines[lattice.kind(cell)] {
                places
                    .extend([-half, half].map(|up| [2 * z + up, 2 * (y + down), 2 * (x + along)]));
            }
        }
        Some(Apart::Edges) => {
            let stacked = [-1, 1].map(|up| Cell { layer: cell.layer + up, ..cell });
            let stacked = stacked.into_iter().filter(|_| is_solid);
            let beside = puzzle.grid().neighbours(cell).chain(stacked).map(|it| point(lattice, it));
            places.extend(beside.map(|[c, b, a]| [z + c, y + b, x + a]));
        }
    }
    let [_, rows, columns] = puzzle.board().extent().map(|it| it as i32);
    let sides = [(1, rows), (2, columns / lattice.kinds())];
    for (axis, units) in sides.into_iter().filter(|&(axis, _)| joined(puzzle)[axis]) {
        places.iter_mut().for_each(|it| it[axis] = it[axis].rem_euclid(2 * lattice.scale * units));
    }
    places.sort_unstable();
    places.dedup();
    places
}

/// The connected groups of open cells of a flat grid, all in reading order.
pub(crate) fn groups(grid: &Board) -> Vec<Vec<Cell>> {
    let mut is_seen = vec![false; grid.cell_count()];
    let mut is_new = |cell: Cell| {
        let at = grid.index(cell).filter(|_| grid.is_open(cell));
        at.is_some_and(|at| !std::mem::replace(&mut is_seen[at], true))
    };
    let mut groups = Vec::new();
    for start in grid.open_cells() {
        let (mut group, mut next) = (Vec::from_iter(is_new(start).then_some(start)), 0);
        while let Some(&Cell { row, column, .. }) = group.get(next) {
            let beside =
                [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
            group.extend(beside.into_iter().map(|(r, c)| Cell::flat(r, c)).filter(|&c| is_new(c)));
            next += 1;
        }
        group.sort_unstable();
        groups.extend((next > 0).then_some(group));
    }
    groups
}
