//! Turns and reflections, as matrices that act on the centres of cells.

use itertools::Itertools;

use crate::puzzle::{Cell, Grid, Moves, Pair, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    grid: Grid,
    matrix: [[i32; 3]; 3],
}

impl Turn {
    /// The turns that `moves` allows. The first is the identity.
    pub(super) fn all(grid: Grid, moves: Moves, solid: bool) -> Vec<Self> {
        let mirrors = moves == Moves::Flip;
        let mut turns = match grid {
            Grid::Square => Self::of_cube(mirrors, solid),
            _ => Self::of_plane(grid, mirrors),
        };
        if moves == Moves::Fixed {
            turns.truncate(1);
        }
        turns
    }

    /// The signed permutations of the axes.
    fn of_cube(with_mirrors: bool, solid: bool) -> Vec<Self> {
        const EVEN: [[usize; 3]; 3] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]];
        const ODD: [[usize; 3]; 3] = [[0, 2, 1], [1, 0, 2], [2, 1, 0]];
        let mut turns = Vec::new();
        for (orders, parity) in [(EVEN, 1), (ODD, -1)] {
            for (axes, bits) in orders.into_iter().flat_map(|axes| (0..8).map(move |b| (axes, b))) {
                let signs = [2, 1, 0].map(|bit| if bits >> bit & 1 == 1 { -1 } else { 1 });
                let mirrors = parity * signs.iter().product::<i32>() < 0;
                let stays_flat = axes[0] == 0 && signs[0] == 1;
                if (solid || stays_flat) && (with_mirrors || !mirrors) {
                    let row = |to: usize| [0, 1, 2].map(|at| signs[to] * i32::from(at == axes[to]));
                    turns.push(Self { grid: Grid::Square, matrix: [0, 1, 2].map(row) });
                }
            }
        }
        turns
    }

    /// The powers of the grid's spin, after the identity and after its mirror.
    fn of_plane(grid: Grid, with_mirrors: bool) -> Vec<Self> {
        let lattice = grid.lattice();
        let spun = |[a, b]: &[Pair; 2]| {
            Some(lattice.spin.map(|[of_a, of_b]| [0, 1].map(|at| of_a * a[at] + of_b * b[at])))
        };
        let starts =
            [[[1, 0], [0, 1]], lattice.mirror].into_iter().take(1 + usize::from(with_mirrors));
        starts
            .flat_map(|start| std::iter::successors(Some(start), spun).take(lattice.spins))
            .map(|[a, b]| Self { grid, matrix: [[1, 0, 0], [0, a[0], a[1]], [0, b[0], b[1]]] })
            .collect()
    }

    /// The determinant and the trace tell.
    pub(super) fn kind(self) -> Option<Symmetry> {
        let [a, b, c] = self.matrix;
        let term = |i: usize, j: usize, k: usize| a[i] * (b[j] * c[k] - b[k] * c[j]);
        match (term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1), a[0] + b[1] + c[2]) {
            (1, -1) => Some(Symmetry::HalfTurn),
            (1, 1) => Some(Symmetry::QuarterTurn),
            (-1, 1) => Some(Symmetry::Mirror),
            _ => None,
        }
    }

    pub(super) fn apply(self, cell: Cell) -> Cell {
        let times =
            |[a, b, c]: [i32; 3]| self.matrix.map(|row| row[0] * a + row[1] * b + row[2] * c);
        let lattice = self.grid.lattice();
        if lattice.centres == [[0, 0]] {
            return Cell::from_axes(times(cell.axes()));
        }
        let [_, down, along] = times(centre(self.grid, cell));
        let in_unit = [down, along].map(|at| at.rem_euclid(lattice.scale));
        let kind = lattice.centres.iter().position(|&own| own == in_unit);
        let kind = kind.expect("a turn of a grid takes centres to centres") as i32;
        let [row, unit] = [down, along].map(|at| at.div_euclid(lattice.scale));
        Cell::flat(row, unit * lattice.kinds() + kind)
    }

    /// The turned cells in reading order, shifted so that the first lies in the unit at the origin.
    pub(super) fn offsets(self, cells: &[Cell]) -> Vec<Cell> {
        let mut turned: Vec<Cell> = cells.iter().map(|&cell| self.apply(cell)).collect();
        turned.sort_unstable();
        let mut unit = turned[0];
        unit.column -= self.grid.lattice().kind(unit) as i32;
        turned.into_iter().map(|cell| minus(cell, unit)).collect()
    }
}

/// As a point of the grid's table.
pub(super) fn centre(grid: Grid, cell: Cell) -> [i32; 3] {
    let lattice = grid.lattice();
    let [down, along] = lattice.centres[lattice.kind(cell)];
    let unit = [cell.layer, cell.row, cell.column.div_euclid(lattice.kinds())];
    [0, 1, 2].map(|axis| lattice.scale * unit[axis] + [0, down, along][axis])
}

/// The distinct orientations of a shape, sorted, each as its [`Turn::offsets`].
pub(super) fn orientations(cells: &[Cell], turns: &[Turn]) -> Vec<Vec<Cell>> {
    turns.iter().map(|turn| turn.offsets(cells)).sorted_unstable().dedup().collect()
}

pub(super) fn plus(a: Cell, b: Cell) -> Cell {
    Cell::new(a.layer + b.layer, a.row + b.row, a.column + b.column)
}

pub(super) fn minus(a: Cell, b: Cell) -> Cell {
    Cell::new(a.layer - b.layer, a.row - b.row, a.column - b.column)
}
