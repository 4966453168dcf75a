//! Hexagons, triangles, cylinders and tori. The counts without a source beside them are from Knuth's
//! DLX1.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;

use polycover::{
    Board, Cell, Distinct, Engine, Goal, Grid, Limits, Model, Moves, Piece, Placement, Problem,
    Puzzle, Settings, Shape, Spot, Wrap, input, verify_answer,
};

use crate::{count, engine, read};

/// One of each piece of a set.
fn polyforms(set: &str) -> Vec<Piece> {
    let Problem::Board(puzzle) = read(&format!("board = '9x9'\nset = '{set}'")) else { panic!() };
    puzzle.pieces().to_vec()
}

fn tiling(grid: Grid, board: Board, pieces: Vec<Piece>) -> Puzzle {
    let puzzle = Puzzle::new(board, pieces).unwrap().with_grid(grid).unwrap();
    puzzle.with_moves(Moves::Flip).with_goal(Goal::Tile)
}

fn wrapped(size: &str, piece: &str, wrap: Wrap) -> Puzzle {
    let pieces = input::pieces(&[piece.into()]).unwrap();
    tiling(Grid::Square, input::board(size).unwrap(), pieces).with_wrap(wrap).unwrap()
}

/// The default engine and each of `others` must find that many.
#[track_caller]
fn assert_count(puzzle: &Puzzle, expected: &str, others: &[Engine]) {
    for &chosen in [Engine::Auto].iter().chain(others) {
        let found = count(&puzzle.clone().into(), Distinct::All, &engine(chosen));
        assert_eq!(found, expected, "{chosen}");
    }
}

fn classes(puzzle: &Puzzle) -> String {
    count(&puzzle.clone().into(), Distinct::UpToSymmetry, &Settings::default())
}

const OTHERS: [Engine; 4] = [Engine::Backtrack, Engine::Sat, Engine::Frontier, Engine::Dlx];

#[test]
fn the_seven_tetrahexes() {
    let puzzle = tiling(Grid::Hex, Grid::Hex.parallelogram(4, 7).unwrap(), polyforms("tetrahexes"));
    assert_count(&puzzle, "18", &OTHERS);
    assert_eq!(classes(&puzzle), "9");
}

#[test]
fn the_twelve_hexiamonds() {
    let grid = Grid::Triangle;
    let on = |height, width| {
        tiling(grid, grid.parallelogram(height, width).unwrap(), polyforms("hexiamonds"))
    };
    assert_count(&on(6, 6), "624", &[Engine::Backtrack]);
    assert_eq!(classes(&on(6, 6)), "156");
    assert_count(&on(12, 3), "0", &[Engine::Backtrack]);
    assert_count(&on(3, 12), "0", &[]);
}

/// MacMahon's formula gives 20 and 980, and OEIS A066931 counts their classes.
#[test]
fn lozenges_in_a_hexagon() {
    for (side, all, unlike) in [(2, "20", "6"), (3, "980", "113")] {
        let mut board = Grid::Triangle.parallelogram(2 * side, 2 * side).unwrap();
        for cell in board.cells() {
            let diagonal = (cell.row + (cell.column + 1) / 2) as usize;
            if !(side..3 * side).contains(&diagonal) {
                board.set(cell, Spot::Blocked).unwrap();
            }
        }
        let halves = [Cell::flat(0, 0), Cell::flat(0, 1)];
        let lozenge = Piece::new("A", Shape::on(Grid::Triangle, halves).unwrap());
        let puzzle = tiling(Grid::Triangle, board, vec![lozenge]);
        assert_count(&puzzle, all, &OTHERS);
        assert_eq!(classes(&puzzle), unlike);
    }
}

#[test]
fn tori_and_cylinders() {
    assert_count(&wrapped("4x4", "domino", Wrap::Both), "272", &OTHERS);
    assert_count(
        &wrapped("6x6", "domino", Wrap::Both),
        "90176",
        &[Engine::Backtrack, Engine::Frontier],
    );
    assert_count(&wrapped("4x6", "L3", Wrap::Columns), "180", &OTHERS);
    assert_count(&wrapped("6x4", "L3", Wrap::Rows), "180", &OTHERS);
}

#[test]
fn a_piece_round_a_wrap_counts_once_and_never_overlaps_itself() {
    assert_count(&wrapped("1x4", "I4", Wrap::Columns), "1", &OTHERS);
    assert_count(&wrapped("2x2", "domino", Wrap::Both), "2", &OTHERS);
    let ring: Problem = wrapped("1x3", "I4", Wrap::Both).with_goal(Goal::Pack).into();
    assert_eq!(Model::new(ring.clone(), &Limits::default()).unwrap().placements().len(), 0);
    let all = Placement::new(0, ring.board().unwrap().cells().collect());
    assert!(verify_answer(&ring, vec![all]).is_err());
}

/// The classes are found here by applying every shift, turn and reflection to every tiling.
#[test]
fn the_classes_on_a_torus_take_in_its_shifts() {
    assert_eq!(classes(&wrapped("1x6", "domino", Wrap::Columns)), "1");
    let torus = wrapped("4x4", "domino", Wrap::Both);
    let mut leaders = HashSet::new();
    let note = |tiling: polycover::Verified| {
        let image = |bits: i32| {
            let moved = |cell: &Cell| {
                let [a, b] =
                    if bits & 1 == 1 { [cell.column, cell.row] } else { [cell.row, cell.column] };
                (
                    (a * (1 - (bits & 2)) + (bits >> 3)) & 3,
                    (b * (1 - (bits >> 1 & 2)) + (bits >> 5)) & 3,
                )
            };
            let pieces = tiling.placements().iter().map(|it| it.cells.iter().map(moved).collect());
            pieces.collect::<BTreeSet<BTreeSet<_>>>()
        };
        leaders.insert((0..128).map(image).min());
        ControlFlow::Continue(())
    };
    let (problem, reference) = (torus.clone().into(), engine(Engine::Backtrack));
    polycover::list(&problem, Distinct::All, &reference, &Limits::default(), note).unwrap();
    assert_eq!(classes(&torus), leaders.len().to_string());
}

#[test]
fn neighbours_share_the_sides_of_their_outlines() {
    for &grid in Grid::ALL {
        let corners = |cell| -> Vec<_> {
            grid.outline(cell).map(|point| point.map(|at| (at * 1e6).round() as i64)).collect()
        };
        for cell in [Cell::flat(2, 4), Cell::flat(-3, -5)] {
            let own = corners(cell);
            for (side, other) in grid.neighbours(cell).enumerate() {
                let ends = [own[side], own[(side + 1) % own.len()]];
                assert!(ends.iter().all(|end| corners(other).contains(end)), "{grid} {cell}");
            }
        }
    }
}
