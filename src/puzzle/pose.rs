//! How a placed piece was turned and moved. It serves output and the check of input; no answer or
//! proof rests on it.

use itertools::Itertools;

use super::{Cell, Grid, Moves, Placement, Puzzle, Shape};

type Matrix = [[i32; 3]; 3];

const IDENTITY: Matrix = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
/// What brings each of a cube's six faces to the front.
const TILTS: [Matrix; 6] = [
    IDENTITY,
    [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
    [[-1, 0, 0], [0, -1, 0], [0, 0, 1]],
    [[0, 1, 0], [-1, 0, 0], [0, 0, 1]],
    [[0, 0, -1], [0, 1, 0], [1, 0, 0]],
    [[0, 0, 1], [0, 1, 0], [-1, 0, 0]],
];

/// The way from a piece as drawn to its place. Of several, it is the one of least `orientation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pose {
    /// The number of the turn, with 0 for none. On a flat board the clockwise steps of 90 or 60
    /// degrees come first, and then the same after left and right were swapped. A solid board has
    /// 24 of each.
    pub orientation: usize,
    /// Whether it is a mirror image.
    pub is_mirrored: bool,
    /// The turn. It acts on the layers, rows and columns from the centre of one cell to another's.
    pub matrix: [[i32; 3]; 3],
    /// Where the first cell of the shape, in reading order, comes to lie.
    pub origin: Cell,
}

impl Puzzle {
    /// How a piece comes to lie on the cells of `placement`, or `None` if its moves do not allow it.
    ///
    /// ```
    /// use polycover::{Cell, Placement, Puzzle, input};
    ///
    /// let puzzle = Puzzle::new(input::board("3x3")?, input::pieces(&["##".into()])?)?;
    /// let upright = Placement::new(0, vec![Cell::flat(1, 2), Cell::flat(2, 2)]);
    /// let pose = puzzle.pose(&upright).unwrap();
    /// assert_eq!((pose.orientation, pose.origin), (1, Cell::flat(1, 2)));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn pose(&self, placement: &Placement) -> Option<Pose> {
        let piece = self.pieces.get(placement.piece)?;
        self.pose_by(self.moves_of(piece), &piece.shape, &placement.cells)
    }

    /// The same for any shape and moves.
    pub(crate) fn pose_by(&self, moves: Moves, shape: &Shape, cells: &[Cell]) -> Option<Pose> {
        let is_inside = |&cell: &Cell| self.board.index(cell).is_some();
        if cells.len() != shape.cells().len() || !cells.iter().all(is_inside) {
            return None;
        }
        // Cells that repeat are fewer than the shape's now, so no form lands on them.
        let cells = cells.iter().copied().sorted().dedup().collect_vec();
        let lattice = self.grid.lattice();
        let rotations = lattice.spins * if self.board.is_solid() { TILTS.len() } else { 1 };
        let turns = match moves {
            Moves::Fixed => 1,
            Moves::Rotate => rotations,
            Moves::Flip => 2 * rotations,
        };
        (0..turns).find_map(|orientation| {
            let (is_mirrored, rest) = (orientation >= rotations, orientation % rotations);
            let start = if is_mirrored { flat(lattice.mirror) } else { IDENTITY };
            let spun = (0..rest % lattice.spins).fold(start, |m, _| times(flat(lattice.spin), m));
            let matrix = times(TILTS[rest / lattice.spins], spun);
            let turned = shape.cells().iter().map(|&cell| self.grid.turned(cell, matrix));
            let origin = self.landing(&turned.collect::<Vec<_>>(), &cells)?;
            Some(Pose { orientation, is_mirrored, matrix, origin })
        })
    }

    /// Where the first of `form` lies when a shift lays it on the sorted `cells`.
    fn landing(&self, form: &[Cell], cells: &[Cell]) -> Option<Cell> {
        let (least, lattice) = (*form.iter().min()?, self.grid.lattice());
        let targets = if self.wrap.is_some() { cells } else { &cells[..1] };
        targets.iter().filter(|&&to| lattice.kind(to) == lattice.kind(least)).find_map(|to| {
            let moved = |cell: &Cell| {
                let along = |axis: usize| cell.axes()[axis] - least.axes()[axis] + to.axes()[axis];
                self.wrapped(Cell::from_axes([0, 1, 2].map(along)))
            };
            form.iter().try_for_each(|cell| cells.binary_search(&moved(cell)).ok().map(drop))?;
            form.iter().map(moved).sorted().eq(cells.iter().copied()).then(|| moved(&form[0]))
        })
    }
}

impl Grid {
    /// `cell` after the least clockwise turn of the plane: by 90 degrees for squares, or else 60.
    pub(crate) fn spun(self, cell: Cell) -> Cell {
        self.turned(cell, flat(self.lattice().spin))
    }

    /// `cell` after left and right are swapped.
    pub(crate) fn mirrored(self, cell: Cell) -> Cell {
        self.turned(cell, flat(self.lattice().mirror))
    }

    fn turned(self, cell: Cell, matrix: Matrix) -> Cell {
        let lattice = self.lattice();
        let (scale, [down, along]) = (lattice.scale, lattice.centres[lattice.kind(cell)]);
        let unit = cell.column.div_euclid(lattice.kinds());
        let point = [scale * cell.layer, scale * cell.row + down, scale * unit + along];
        let point = matrix.map(|row| (0..3).map(|axis| row[axis] * point[axis]).sum::<i32>());
        let rest = [point[1], point[2]].map(|at| at.rem_euclid(scale));
        let kind = lattice.centres.iter().take_while(|&&centre| centre != rest).count() as i32;
        let [layer, row, unit] = point.map(|at| at.div_euclid(scale));
        Cell::new(layer, row, unit * lattice.kinds() + kind)
    }
}

fn flat([a, b]: [[i32; 2]; 2]) -> Matrix {
    [[1, 0, 0], [0, a[0], a[1]], [0, b[0], b[1]]]
}

fn times(a: Matrix, b: Matrix) -> Matrix {
    a.map(|row| [0, 1, 2].map(|column| (0..3).map(|at| row[at] * b[at][column]).sum()))
}
