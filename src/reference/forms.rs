//! The references' own geometry: roll a die through its faces, and spin it on each.

use itertools::iproduct;

use crate::puzzle::{Apart, Cell, Grid, Lattice, Moves, Pair, Puzzle};

/// The distinct forms of a shape, sorted. Each is in reading order and starts in the first unit.
pub(super) fn forms(shape: &[Cell], grid: Grid, moves: Moves, solid: bool) -> Vec<Vec<Cell>> {
    let lattice = grid.lattice();
    let map = |cells: &[Cell], by: &dyn Fn(Cell) -> Cell| cells.iter().copied().map(by).collect();
    let spin = &|c: Cell| image(lattice, lattice.spin, c);
    let roll_forward = &|c: Cell| Cell::new(-c.row, c.layer, c.column);
    let roll_left = &|c: Cell| Cell::new(-c.column, c.row, c.layer);
    let roll_right = &|c: Cell| Cell::new(c.column, c.row, -c.layer);

    let mut found: Vec<Vec<Cell>> = vec![shape.to_vec()];
    if moves != Moves::Fixed {
        if solid {
            for face in 0..3 {
                found.push(map(&found[face], roll_forward));
            }
            found.push(map(shape, roll_left));
            found.push(map(shape, roll_right));
        }
        for index in 0..(lattice.spins - 1) * found.len() {
            found.push(map(&found[index], spin));
        }
    }
    if moves == Moves::Flip {
        for index in 0..found.len() {
            found.push(map(&found[index], &|c| image(lattice, lattice.mirror, c)));
        }
    }
    for form in &mut found {
        form.sort_unstable();
        let (first, kind) = (form[0], lattice.kind(form[0]) as i32);
        let back = Cell::new(-first.layer, -first.row, kind - first.column);
        form.iter_mut().for_each(|cell| *cell = shifted(*cell, back));
    }
    found.sort_unstable();
    found.dedup();
    found
}

fn centre(lattice: &Lattice, cell: Cell) -> Pair {
    let (kind, scale) = (lattice.kind(cell), lattice.scale);
    let [down, along] = lattice.centres[kind];
    [cell.row * scale + down, (cell.column - kind as i32) / lattice.kinds() * scale + along]
}

/// The cell whose centre is that of `cell` times `matrix`.
fn image(lattice: &Lattice, matrix: [Pair; 2], cell: Cell) -> Cell {
    let [down, along] = centre(lattice, cell);
    let point = matrix.map(|[a, b]| a * down + b * along);
    let [row, unit] = point.map(|at| at.div_euclid(lattice.scale));
    let mut in_unit =
        (0..lattice.kinds()).map(|kind| Cell::new(cell.layer, row, unit * lattice.kinds() + kind));
    in_unit.find(|&cell| centre(lattice, cell) == point).expect("each centre has its cell")
}

/// The ways from a cell of this kind to those that no other piece may cover. Two cells share a side
/// when they share two corners, or four in a solid.
pub(super) fn touching(puzzle: &Puzzle, kind: i32) -> Vec<Cell> {
    let (lattice, solid) = (puzzle.grid().lattice(), puzzle.board().is_solid());
    let corners = |cell: Cell| -> Vec<[i32; 3]> {
        let ([down, along], top) = (centre(lattice, cell), cell.layer + i32::from(solid));
        let outline = lattice.outlines[lattice.kind(cell)].iter();
        let upright = |&[a, b]: &Pair| (cell.layer..=top).map(move |at| [at, down + a, along + b]);
        outline.flat_map(upright).collect()
    };
    let enough = match puzzle.apart() {
        None => return Vec::new(),
        Some(Apart::Corners) => 1,
        Some(Apart::Edges) => 2 << usize::from(solid),
    };
    let own = corners(Cell::flat(0, kind));
    let is_touched = |&step: &Cell| {
        let other = corners(shifted(Cell::flat(0, kind), step));
        other.iter().filter(|corner| own.contains(corner)).count() >= enough
    };
    let steps = iproduct!(-1..=1, -1..=1, -3..=3).map(|(z, y, x)| Cell::new(z, y, x));
    steps.filter(is_touched).collect()
}

pub(super) fn shifted(cell: Cell, by: Cell) -> Cell {
    Cell::new(cell.layer + by.layer, cell.row + by.row, cell.column + by.column)
}
