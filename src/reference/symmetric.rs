//! Whether an answer has a symmetry, by maps that are spelt out here and shared with no engine.

use std::collections::{HashMap, HashSet};

use crate::puzzle::{Cell, Grid, Placement, Puzzle, Symmetry};

type Map = Box<dyn Fn(Cell) -> Cell>;
/// A map of space that treats the first axis apart from the other two.
type Step = fn([i32; 3]) -> [i32; 3];

/// Where each open cell goes, for each map of one kind that takes the board to itself.
pub(crate) struct Maps(Vec<HashMap<Cell, Cell>>);

impl Maps {
    pub(crate) fn new(puzzle: &Puzzle, symmetry: Symmetry) -> Self {
        let (grid, open) = (puzzle.grid(), Vec::from_iter(puzzle.board().open_cells()));
        let maps = if puzzle.board().is_solid() { solid(symmetry) } else { flat(grid, symmetry) };
        let laid = |map: &Map| {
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
        Self(maps.iter().filter_map(laid).collect())
    }

    pub(crate) fn keep(&self, answer: &[Placement]) -> bool {
        let outlines = |image: &dyn Fn(&Cell) -> Option<Cell>| -> HashSet<_> {
            let outline = |piece: &Placement| {
                let mut cells: Vec<_> = piece.cells.iter().map(image).collect();
                cells.sort_unstable();
                cells
            };
            answer.iter().map(outline).collect()
        };
        let own = outlines(&|&cell| Some(cell));
        self.0.iter().any(|map| outlines(&|cell| map.get(cell).copied()) == own)
    }
}

fn flat(grid: Grid, symmetry: Symmetry) -> Vec<Map> {
    let spun = move |cell, times: usize| (0..times).fold(cell, |cell, _| grid.spun(cell));
    let spins = grid.lattice().spins;
    match symmetry {
        Symmetry::HalfTurn => vec![Box::new(move |cell| spun(cell, spins / 2))],
        Symmetry::QuarterTurn if spins == 4 => vec![Box::new(move |cell| spun(cell, 1))],
        Symmetry::QuarterTurn => Vec::new(),
        Symmetry::Mirror => (0..spins)
            .map(|times| Box::new(move |cell| spun(grid.mirrored(cell), times)) as Map)
            .collect(),
    }
}

fn solid(symmetry: Symmetry) -> Vec<Map> {
    let moves: &[Step] = match symmetry {
        Symmetry::HalfTurn => {
            &[|[a, b, c]| [a, -b, -c], |[a, b, c]| [-a, c, b], |[a, b, c]| [-a, -c, -b]]
        }
        Symmetry::QuarterTurn => &[|[a, b, c]| [a, c, -b]],
        Symmetry::Mirror => {
            &[|[a, b, c]| [-a, b, c], |[a, b, c]| [a, c, b], |[a, b, c]| [a, -c, -b]]
        }
    };
    let about = |axis: usize, step: Step| -> Map {
        Box::new(move |cell: Cell| {
            let mut axes = cell.axes();
            axes.rotate_left(axis);
            axes = step(axes);
            axes.rotate_right(axis);
            Cell::from_axes(axes)
        })
    };
    (0..3).flat_map(|axis| moves.iter().map(move |&step| about(axis, step))).collect()
}
