//! Numbers from the literature, each with its source.

use polycover::{Distinct, Engine, Goal, Matrix, Moves, Problem, Settings, Status};

use crate::{count, engine, puzzle, read, solve};

fn both_counts(problem: &Problem) -> [String; 2] {
    [Distinct::All, Distinct::UpToSymmetry].map(|how| count(problem, how, &Settings::default()))
}

fn assert_maxima(piece: &str, maxima: &[u64]) {
    for (side, &maximum) in (1..).zip(maxima) {
        let problem = puzzle(&format!("{side}x{side}"), piece, Moves::Flip, Goal::Pack);
        for chosen in [Engine::Auto, Engine::Frontier, Engine::Sat]
            .into_iter()
            .take(2 + usize::from(side <= 9))
        {
            let solution = solve(&problem, &engine(chosen));
            assert_eq!((solution.status, solution.value()), (Status::Optimal, Some(maximum)));
        }
    }
}

/// OEIS A256535.
#[test]
fn most_t_tetrominoes_in_a_square() {
    assert_maxima("T4", &[0, 0, 1, 4, 5, 8, 11, 16, 19, 24, 29, 36, 41]);
}

/// OEIS A355477.
#[test]
fn most_skew_tetrominoes_in_a_square() {
    assert_maxima("S4", &[0, 0, 1, 3, 4, 8, 9, 14, 16, 23, 25, 33, 36]);
}

/// Gerard Putter's polyomino solver page, and Sage's `sage.combinat.tiling` for the 8x8 board.
#[test]
fn the_twelve_pentominoes() {
    let ring = "......../......../......../...##.../...##.../......../......../........";
    for (board, counts) in [("6x10", ["9356", "2339"]), ("3x20", ["8", "2"]), (ring, ["520", "65"])]
    {
        let text = format!(r#"{{"board": "{board}", "set": "pentominoes", "moves": "flip"}}"#);
        assert_eq!(both_counts(&read(&text)), counts);
    }
}

/// Sage's `sage.combinat.tiling`.
#[test]
fn y_pentominoes() {
    let problem = puzzle("5x10", "Y5", Moves::Flip, Goal::Tile);
    for &chosen in Engine::ALL {
        assert_eq!(count(&problem, Distinct::All, &engine(chosen)), "10");
    }
    assert_eq!(both_counts(&puzzle("15x15", "Y5", Moves::Flip, Goal::Tile)), ["1696", "212"]);
}

/// OEIS A004003 and A351322.
#[test]
fn dominoes_and_l_trominoes() {
    for (board, piece, tilings) in [
        ("4x4", "I2", "36"),
        ("8x8", "I2", "12988816"),
        ("14x14", "I2", "112202208776036178000000"),
        ("6x8", "L3", "1514"),
        ("9x9", "L3", "1193600"),
    ] {
        let problem = puzzle(board, piece, Moves::Rotate, Goal::Tile);
        assert_eq!(count(&problem, Distinct::All, &Settings::default()), tilings);
    }
}

/// Polyform Puzzler. No solution is symmetric, so each class has all 48 images.
#[test]
fn the_soma_cube() {
    assert_eq!(both_counts(&read(include_str!("../../examples/soma.toml"))), ["11520", "240"]);
}

/// OEIS A000170.
#[test]
fn eight_queens() {
    let problem = read(include_str!("../../examples/queens.dlx"));
    for &chosen in Engine::ALL {
        assert_eq!(count(&problem, Distinct::All, &engine(chosen)), "92");
    }
}

/// OEIS A014552 gives 150, without the reversals.
#[test]
fn langford_pairs_of_eight() {
    let mut matrix = Matrix::new();
    for name in (1..=8).map(|n| format!("n{n}")).chain((0..16).map(|at| format!("at{at}"))) {
        matrix.add_primary(&name, 1..=1).unwrap();
    }
    for (n, at) in (1..=8).flat_map(|n| (0..15 - n).map(move |at| (n, at))) {
        let names = [format!("n{n}"), format!("at{at}"), format!("at{}", at + n + 1)];
        matrix.add_option(names.iter().map(|name| (name.as_str(), None))).unwrap();
    }
    assert_eq!(count(&matrix.into(), Distinct::All, &Settings::default()), "300");
}

/// Each bar covers one cell of every diagonal colour, so the rarest colour is the bound.
#[test]
fn colourings_bound_wide_boards() {
    let middle = format!("{}/", ".".repeat(40)).repeat(38);
    let mutilated = format!("#{0}/{middle}{0}#", ".".repeat(39));
    let json = format!(r#"{{"board":"{mutilated}","goal":"pack","pieces":["I2"],"copies":"any"}}"#);
    let dominoes = read(&json);
    for (problem, most) in
        [(dominoes, 798), (puzzle("53x52", "I5", Moves::Rotate, Goal::Pack), 550)]
    {
        let solution = solve(&problem, &Settings::default());
        assert_eq!((solution.value(), solution.proof), (Some(most), polycover::Proof::Lp));
    }
}

/// Four T tetrominoes tile a 4x4 square, and two L trominoes a 2x3 rectangle, so tilings exist.
#[test]
fn wide_boards_are_tiled() {
    for goal in [Goal::Tile, Goal::Pack] {
        let open = puzzle("60x60", "T4", Moves::Rotate, goal);
        assert_eq!(solve(&open, &Settings::default()).value(), Some(900));
    }
    let rows = |text: String, count| vec![text; count].join("/");
    let (short, long) = ("#".repeat(30) + &".".repeat(30), ".".repeat(60));
    let board = rows(short, 30) + "/" + &rows(long, 30);
    let notched = read(&format!(r#"{{"board": "{board}", "pieces": ["L3"], "copies": "any"}}"#));
    assert_eq!(solve(&notched, &Settings::default()).value(), Some(900));
}
