//! Whether an answer has a symmetry, by maps that are spelt out here and shared with no engine.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::puzzle::{Cell, Placement, Puzzle, Symmetry};

/// A map of space that treats the first axis apart from the other two.
type Step = fn([i32; 3]) -> [i32; 3];

/// Where each open cell goes, for each map of one kind that takes the board to itself.
pub(crate) struct Maps(Vec<HashMap<Cell, Cell>>);

impl Maps {
    pub(crate) fn new(puzzle: &Puzzle, symmetry: Symmetry) -> Self {
        let (grid, open) = (puzzle.grid(), Vec::from_iter(puzzle.board().open_cells()));
        let laid = |map: &dyn Fn(Cell) -> Cell| {
            let least = open.iter().map(|&cell| map(cell)).min().unwrap_or_default();
            let first = open.first().copied().unwrap_or_default();
            let image = |&cell: &Cell| {
                let along = |at: usize| map(cell).axes()[at] - least.axes()[at] + first.axes()[at];
                let image = Cell::from_axes([0, 1, 2].map(along));
                puzzle.board().is_open(image).then_some((cell, image))
            };
            let is_shift = grid.lattice().kind(least) == grid.lattice().kind(first);
            open.iter().map(image).collect::<Option<_>>().filter(|_| is_shift)
        };
        if puzzle.board().is_solid() {
            let maps = (0..3).cartesian_product(steps(symmetry));
            return Self(maps.filter_map(|(at, step)| laid(&|it| about(at, step, it))).collect());
        }
        let spins = grid.lattice().spins;
        let (turns, is_mirrored) = match symmetry {
            Symmetry::HalfTurn => (vec![spins / 2], false),
            Symmetry::QuarterTurn => (if spins == 4 { vec![1] } else { Vec::new() }, false),
            Symmetry::Mirror => ((0..spins).collect(), true),
        };
        let start = |cell| if is_mirrored { grid.mirrored(cell) } else { cell };
        let spun = |cell, times: usize| (0..times).fold(start(cell), |cell, _| grid.spun(cell));
        Self(turns.into_iter().filter_map(|times| laid(&|cell| spun(cell, times))).collect())
    }

    pub(crate) fn keep(&self, answer: &[Placement]) -> bool {
        let outlines = |image: &dyn Fn(&Cell) -> Option<Cell>| -> HashSet<_> {
            let outline = |it: &Placement| it.cells.iter().map(image).sorted().collect_vec();
            answer.iter().map(outline).collect()
        };
        let own = outlines(&|&cell| Some(cell));
        self.0.iter().any(|map| outlines(&|cell| map.get(cell).copied()) == own)
    }
}

fn steps(symmetry: Symmetry) -> &'static [Step] {
    match symmetry {
        Symmetry::HalfTurn => {
            &[|[a, b, c]| [a, -b, -c], |[a, b, c]| [-a, c, b], |[a, b, c]| [-a, -c, -b]]
        }
        Symmetry::QuarterTurn => &[|[a, b, c]| [a, c, -b]],
        Symmetry::Mirror => {
            &[|[a, b, c]| [-a, b, c], |[a, b, c]| [a, c, b], |[a, b, c]| [a, -c, -b]]
        }
    }
}

fn about(axis: usize, step: &Step, cell: Cell) -> Cell {
    let mut axes = cell.axes();
    axes.rotate_left(axis);
    axes = step(axes);
    axes.rotate_right(axis);
    Cell::from_axes(axes)
}
