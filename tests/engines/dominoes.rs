//! The determinant for dominoes, and sweeps that are wide enough for threads.

use std::time::Duration;

use polycover::{Distinct, Engine, Goal, Limits, Moves, Problem, Shortcut};

use crate::{count, engine, puzzle, read};

fn dominoes(size: &str) -> Problem {
    puzzle(size, "I2", Moves::Rotate, Goal::Tile)
}

fn drawn(rows: &[Vec<u8>], goal: &str) -> Problem {
    let rows: Vec<_> = rows.iter().map(|row| String::from_utf8_lossy(row)).collect();
    read(&format!(r#"{{"goal": "{goal}", "board": {rows:?}, "pieces": ["I2"], "copies": "any"}}"#))
}

/// Whether the determinant gave the count, which must be that of `judge`.
fn agrees(problem: &Problem, judge: Engine, splits: bool) -> bool {
    let settings = engine(Engine::Auto).with(Shortcut::Components, splits);
    let ours = polycover::count(problem, Distinct::All, &settings, &Limits::default()).unwrap();
    let expected = count(problem, Distinct::All, &engine(judge));
    assert_eq!(ours.to_string(), expected, "{}", crate::text(problem));
    ours.engine == "determinant" && expected.len() > 1
}

/// A board that some dominoes tile, with holes of any size between them.
fn scattered(seed: u64, side: usize) -> Vec<Vec<u8>> {
    let mut random = oorandom::Rand32::new(seed);
    let mut rows = vec![vec![b'#'; side + 1]; side];
    for _ in 0..(1 + seed as usize % 4) * side * side {
        let [row, column, down] = [side, side + 1, 2].map(|n| random.rand_range(0..n as u32));
        let pair = [(row, column), (row + down, column + 1 - down)];
        let pair = pair.map(|(row, column)| (row as usize, column as usize));
        if pair.iter().all(|&(r, c)| rows.get(r).and_then(|row| row.get(c)) == Some(&b'#')) {
            pair.into_iter().for_each(|(row, column)| rows[row][column] = b'.');
        }
    }
    rows
}

#[test]
fn boards_with_holes_have_the_counts_of_the_reference_and_the_sweep() {
    let mut by_determinant = 0;
    for seed in 0..240 {
        let (side, judge) =
            if seed < 160 { (6, Engine::Backtrack) } else { (12, Engine::Frontier) };
        let goal = if seed % 5 == 0 { "pack" } else { "tile" };
        by_determinant +=
            usize::from(agrees(&drawn(&scattered(seed, side), goal), judge, seed % 3 > 0));
    }
    assert!(by_determinant > 100, "{by_determinant}");
}

#[test]
fn islands_and_bridges_keep_their_signs() {
    let island = "......../......../..####../..#..#../..#..#../..####../......../........";
    let bridged = "......../......../..#.##../..#..#../..#..#../..#.##../......../........";
    let odd_holes = "......./.#...../......./....#../.#...../...#...";
    let nested = "......./.#####./.#...#./.#.#.#./.#...#./.#####./......./......./.......";
    for board in [island, bridged, odd_holes, nested] {
        let rows: Vec<_> = board.split('/').map(|row| row.as_bytes().to_vec()).collect();
        for splits in [false, true] {
            assert!(agrees(&drawn(&rows, "tile"), Engine::Backtrack, splits), "{board}");
        }
    }
    assert!(!agrees(&dominoes("2x3x4"), Engine::Backtrack, true), "a box is not flat");
}

/// OEIS A004003.
#[test]
fn squares_have_their_published_counts() {
    for (size, expected) in [
        ("8x8", "12988816"),
        ("14x14", "112202208776036178000000"),
        ("20x20", "1269984011256235834242602753102293934298576249856"),
    ] {
        assert_eq!(count(&dominoes(size), Distinct::All, &engine(Engine::Auto)), expected);
    }
    let unique = |chosen| count(&dominoes("8x8"), Distinct::UpToSymmetry, &engine(chosen));
    assert_eq!(unique(Engine::Auto), unique(Engine::Frontier));
}

/// By Elkies, Kuperberg, Larsen and Propp, that of order n has 2^(n(n+1)/2) tilings.
#[test]
fn an_aztec_diamond_has_a_power_of_two() {
    let from_middle = |at: i32| (2 * at - 47).abs();
    let spot = |row, column| if from_middle(row) + from_middle(column) <= 48 { b'.' } else { b'#' };
    let rows: Vec<_> = (0..48).map(|r| (0..48).map(|c| spot(r, c)).collect()).collect();
    let (problem, settings) = (drawn(&rows, "tile"), engine(Engine::Auto));
    for limits in [1, 3].map(|threads| Limits::default().threads(threads)) {
        let counted = polycover::count(&problem, Distinct::All, &settings, &limits).unwrap();
        assert_eq!((counted.solutions().count_ones(), counted.solutions().bits()), (1, 301));
    }
}

#[test]
fn a_stopped_determinant_says_so() {
    let limits = Limits::default().time(Duration::from_millis(500));
    let settings = engine(Engine::Auto);
    let counted = polycover::count(&dominoes("400x400"), Distinct::All, &settings, &limits);
    assert!(!counted.unwrap().is_complete);
}

#[test]
fn a_wide_sweep_counts_the_same_on_any_number_of_threads() {
    let (problem, settings) = (dominoes("16x16"), engine(Engine::Frontier));
    for limits in [1, 2, 5].map(|threads| Limits::default().threads(threads)) {
        let counted = polycover::count(&problem, Distinct::All, &settings, &limits).unwrap();
        assert_eq!(counted.to_string(), "2444888770250892795802079170816");
    }
}
