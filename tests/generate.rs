//! Generated problems keep their promises, and shrinking finds small ones.

#[path = "input/naive.rs"]
mod naive;

use std::collections::BTreeSet;

use naive::Search;
use polycover::generate::{Family, Recipe, generate, judge_problem, shrink, small_problem};
use polycover::input::{Format, read, write, write_as};
use polycover::{Board, Cell, Error, Goal, Moves, Problem, Puzzle, Spot};

fn recipe(family: Family, change: impl FnOnce(&mut Recipe)) -> Recipe {
    let mut recipe = Recipe::default();
    recipe.family = family;
    change(&mut recipe);
    recipe
}

fn puzzle(problem: &Problem) -> &Puzzle {
    let Problem::Board(puzzle) = problem else { panic!("not a puzzle: {problem:?}") };
    puzzle
}

fn open(board: &Board) -> usize {
    board.open_cells().count()
}

/// The sizes of the connected groups among flat cells.
fn group_sizes(cells: impl Iterator<Item = Cell>) -> Vec<usize> {
    fn flood(left: &mut BTreeSet<(i32, i32)>, (row, at): (i32, i32)) -> usize {
        let around = [(row + 1, at), (row - 1, at), (row, at + 1), (row, at - 1)];
        if left.remove(&(row, at)) {
            1 + around.map(|to| flood(left, to)).iter().sum::<usize>()
        } else {
            0
        }
    }
    let mut left: BTreeSet<_> = cells.map(|cell| (cell.row, cell.column)).collect();
    std::iter::from_fn(|| left.first().copied().map(|start| flood(&mut left, start))).collect()
}

#[track_caller]
fn assert_within_judge_limits(problem: &Problem, format: Format) {
    let text = write_as(std::slice::from_ref(problem), format).unwrap();
    let [_, rows, columns] = problem.board().unwrap().extent();
    if let Problem::Holes(filling) = problem {
        for grid in [filling.board(), filling.table()] {
            assert!((3..=50).contains(&rows) && grid.extent() == [1, rows, rows], "{text}");
            let sizes = group_sizes(grid.open_cells());
            assert!(!sizes.is_empty() && sizes.iter().all(|&size| size <= 6), "{text}");
        }
        return;
    }
    let most_side = if format == Format::Boardcover { 20 } else { 10 };
    assert!(rows.max(columns) <= most_side && open(puzzle(problem).board()) <= 50, "{text}");
    let block = group_sizes(puzzle(problem).pieces()[0].shape.cells().iter().copied());
    assert!(matches!(block[..], [3..=10]), "{text}");
}

#[test]
fn a_seed_fixes_the_cases() {
    for &family in Family::ALL {
        let cases = |seed| generate(&recipe(family, |_| {}), seed, 4).unwrap();
        assert_eq!(cases(1), cases(1));
        assert_ne!(cases(1), cases(2));
        assert_eq!(read(write(&cases(1)).unwrap().1.as_bytes(), None).unwrap().cases, cases(1));
    }
}

#[test]
fn families_block_what_they_should() {
    let boards = |family, density| {
        let cases = generate(&recipe(family, |recipe| recipe.density = density), 5, 50).unwrap();
        cases.iter().map(|case| case.board().unwrap().clone()).collect::<Vec<_>>()
    };
    let free: usize = boards(Family::Obstacles, 0.3).iter().map(open).sum();
    assert!((3350..3650).contains(&free), "{free}");
    for board in boards(Family::Mutilated, 0.25) {
        let inner = |cell: &Cell| (1..9).contains(&cell.row) && (1..9).contains(&cell.column);
        assert_eq!((open(&board), board.open_cells().filter(inner).count()), (91, 64));
    }
    let squares = boards(Family::Square, 0.3);
    assert_eq!(squares[..3].iter().map(open).collect::<Vec<_>>(), [100, 121, 144]);
}

#[test]
fn planted_boards_have_a_tiling() {
    for (&moves, pieces) in Moves::ALL.iter().zip([vec![], vec![], set("tetrominoes")]) {
        let recipe = recipe(Family::Planted, |recipe| {
            (recipe.rows, recipe.columns, recipe.goal) = (8, 7, Goal::Tile);
            (recipe.moves, recipe.pieces) = (moves, pieces);
        });
        for case in generate(&recipe, 3, 100).unwrap() {
            assert!(open(puzzle(&case).board()) > 0);
            assert_eq!(Search::run(puzzle(&case), 1).arrangements, 1);
        }
    }
}

#[test]
fn impossible_recipes_are_refused() {
    for invalid in [
        recipe(Family::Obstacles, |recipe| recipe.density = f64::NAN),
        recipe(Family::Obstacles, |recipe| recipe.block_cells = Some(0)),
        recipe(Family::Fill, |recipe| recipe.rows = 0),
        recipe(Family::Planted, |recipe| recipe.block_cells = Some(101)),
        recipe(Family::Planted, |recipe| recipe.pieces = set("soma")),
    ] {
        assert!(matches!(generate(&invalid, 0, 1), Err(Error::Invalid(_))), "{invalid:?}");
    }
    for (rows, count) in [(usize::MAX, 1), (10, usize::MAX), (1_000_000, 4)] {
        let huge = recipe(Family::Square, |recipe| recipe.rows = rows);
        assert!(matches!(generate(&huge, 0, count), Err(Error::TooLarge(_))));
    }
}

#[test]
fn small_problems_are_small_and_varied() {
    let problems: Vec<Problem> = (0..5000).map(small_problem).collect();
    let puzzles: Vec<&Puzzle> =
        problems.iter().filter(|p| matches!(p, Problem::Board(_))).map(puzzle).collect();
    let searches: Vec<Search> =
        puzzles.iter().map(|puzzle| Search::run(puzzle, u64::MAX)).collect();
    let nodes = || searches.iter().map(|search| search.nodes);
    let (mean, most) = (nodes().sum::<u64>() / searches.len() as u64, nodes().max().unwrap());
    assert!(mean < 2000 && most < 100_000, "{mean} nodes on average, {most} at most");

    let tilings = puzzles.iter().zip(&searches).filter(|(puzzle, _)| puzzle.goal() == Goal::Tile);
    let counts: Vec<u64> = tilings.map(|(_, search)| search.arrangements).collect();
    for wanted in [0..1, 1..2, 2..u64::MAX] {
        assert!(counts.iter().filter(|count| wanted.contains(count)).count() > counts.len() / 6);
    }

    let features: [fn(&Puzzle) -> bool; 7] = [
        |puzzle| puzzle.board().is_solid(),
        |puzzle| puzzle.pieces().len() == 3,
        |puzzle| puzzle.pieces().iter().any(|piece| piece.copies.min > 0),
        |puzzle| puzzle.goal() == Goal::Value && puzzle.pieces().iter().any(|p| p.value == 0),
        |puzzle| puzzle.board().cells().any(|cell| puzzle.board().spot(cell) == Spot::Optional),
        |puzzle| puzzle.board().cells().any(|cell| puzzle.board().spot(cell) == Spot::Required),
        |puzzle| {
            let cells = puzzle.pieces()[0].shape.cells().iter().copied();
            !puzzle.board().is_solid() && group_sizes(cells).len() > 1
        },
    ];
    for (index, has) in features.into_iter().enumerate() {
        assert!(puzzles.iter().filter(|puzzle| has(puzzle)).count() > 50, "feature {index}");
    }
}

#[test]
fn judge_cases_keep_the_limits_even_when_shrunk() {
    for format in [Format::Boardcover2, Format::Boardcover, Format::Fill] {
        for seed in 0..300 {
            assert_within_judge_limits(&judge_problem(seed, format).unwrap(), format);
        }
        for seed in 0..12 {
            let smallest = shrink(&judge_problem(seed, format).unwrap(), true, &mut |smaller| {
                assert_within_judge_limits(smaller, format);
                true
            });
            let side = if format == Format::Fill { 3 } else { 1 };
            assert_eq!(smallest.board().unwrap().extent(), [1, side, side]);
        }
    }
    assert!(matches!(judge_problem(0, Format::Dlx), Err(Error::Unsupported(_))));
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let shrunk = |text: &str, keep_limits, fails: &mut dyn FnMut(&Problem) -> bool| {
        let problem = read(text.as_bytes(), None).unwrap().cases.remove(0);
        assert!(fails(&problem));
        shrink(&problem, keep_limits, fails)
    };
    // Two tilings by L trominoes need six cells.
    let two = &mut |case: &Problem| Search::run(puzzle(case), 2).arrangements == 2;
    let board = shrunk(&format!("1\n6 6\n{}", "......\n".repeat(6)), true, two);
    assert_eq!((open(puzzle(&board).board()), puzzle(&board).board().cells().count()), (6, 6));

    let required = &mut |case: &Problem| {
        let board = puzzle(case).board();
        board.cells().any(|cell| board.spot(cell) == Spot::Required)
    };
    let room = shrunk(include_str!("../examples/values.toml"), false, required);
    let [piece] = puzzle(&room).pieces() else { panic!("{room:?}") };
    assert_eq!((open(puzzle(&room).board()), piece.shape.cells().len(), piece.value), (1, 1, 1));

    let coloured =
        &mut |case: &Problem| write(std::slice::from_ref(case)).unwrap().1.contains("y:b");
    let matrix = shrunk("a 2|b | x y\na x:a\nb x:c y:b\na b y\n", false, coloured);
    assert_eq!(matrix, read(b"b | y\nb y:b", None).unwrap().cases[0]);
}

fn set(name: &str) -> Vec<polycover::Piece> {
    let board = if name == "soma" || name.ends_with("cubes") { "3x3x3" } else { "3x3" };
    let text = format!("board = '{board}'\nset = '{name}'");
    match read(text.as_bytes(), None).unwrap().cases.remove(0) {
        Problem::Board(puzzle) => puzzle.pieces().to_vec(),
        other => panic!("not a puzzle: {other:?}"),
    }
}
