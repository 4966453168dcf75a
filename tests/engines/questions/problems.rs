//! Seeded problems that often have symmetric solutions.

use oorandom::Rand32;
use polycover::check::random_problem;
use polycover::{
    Apart, Cell, Copies, Engine, Goal, Grid, Moves, Piece, Problem, Puzzle, Shape, Spot, Wrap,
    input,
};

use crate::engine;

/// A small board that has symmetries, on any grid and under any rule.
pub fn regular_problem(seed: u64) -> Problem {
    fn pick<T: Copy>(random: &mut Rand32, among: &[T]) -> T {
        among[random.rand_range(0..among.len() as u32) as usize]
    }
    let random = &mut Rand32::new(seed);
    let grid = pick(random, &[Grid::Square, Grid::Square, Grid::Square, Grid::Hex, Grid::Triangle]);
    let mut board = match grid {
        Grid::Square => {
            let sizes = ["3x3", "3x3", "3x4", "4x4", "2x5", "1x6", "2x2", "2x2x2", "2x2x3"];
            input::board(pick(random, &sizes))
        }
        Grid::Hex => grid.parallelogram(3, pick(random, &[2, 3, 4])),
        _ => grid.parallelogram(2, pick(random, &[2, 3])),
    }
    .unwrap();
    let least = if seed % 4 < 2 { Goal::Fewest } else { Goal::Cost };
    let goal = pick(random, &[Goal::Tile, Goal::Tile, Goal::Pack, Goal::Value, least]);
    let spot = pick(random, &[Spot::Free, Spot::Free, Spot::Required, Spot::Optional]);
    board.set(Cell::flat(0, 0), if goal.minimises() { Spot::Free } else { spot }).unwrap();
    let shapes: &[&[[i32; 2]]] = &[
        &[[0, 0], [0, 1]],
        &[[0, 0], [0, 1]],
        &[[0, 0], [0, 1], [1, 0]],
        &[[0, 0], [0, 1], [0, 2]],
        &[[0, 0], [0, 1], [0, 2], [1, 0]],
        &[[0, 0]],
    ];
    let piece = |index| {
        let cells = pick(random, shapes);
        let shape = Shape::on(grid, cells.iter().map(|&[row, at]| Cell::flat(row, at))).unwrap();
        let ranges = [Copies::at_most(1), Copies::at_most(3), Copies { min: 2, max: Some(4) }];
        let is_free = index == 0 && cells.len() > 1 && pick(random, &[true, true, false]);
        let copies = if is_free { Copies::ANY } else { pick(random, &ranges) };
        Piece::new(format!("p{index}"), shape)
            .with_copies(copies)
            .with_value(pick(random, &[0, 2, 3]))
            .with_cost((seed as u32 + 3 * index as u32) % 7)
    };
    let pieces = (0..1 + seed % 2).map(piece).collect();
    let wrap = pick(random, &[None, None, None, None, Some(Wrap::Columns), Some(Wrap::Both)]);
    let apart = pick(random, &[None, None, Some(Apart::Edges), Some(Apart::Corners)]);
    let wrap = wrap.filter(|_| board.open_cells().count() < 12);
    let puzzle = (Puzzle::new(board, pieces).unwrap().with_grid(grid).unwrap().with_wrap(wrap))
        .unwrap()
        .with_apart(apart.filter(|_| !goal.needs_tiling()))
        .with_moves(pick(random, &[Moves::Fixed, Moves::Rotate, Moves::Rotate, Moves::Flip]))
        .with_goal(goal);
    let solution = crate::solve(&puzzle.clone().into(), &engine(Engine::Backtrack)).packing;
    let first = solution.and_then(|it| it.placements().first().cloned());
    puzzle
        .with_placed(first.into_iter().filter(|_| seed.is_multiple_of(5)).collect())
        .unwrap()
        .into()
}

pub fn problems(count: u64) -> impl Iterator<Item = Problem> {
    let all = (0..count).flat_map(|seed| [regular_problem(seed), random_problem(seed)]);
    // The reference lists no fillings.
    all.filter(|problem| !matches!(problem, Problem::Holes(_)))
}
