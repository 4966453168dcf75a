//! Counting and listing, set against each other and against counts made by hand.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use polycover::check::random_settings;
use polycover::generate::small_problem;
use polycover::{
    AtMostOne, Cell, Counter, Distinct, Engine, Error, Goal, Limits, Method, Moves, Over, Problem,
    Settings, Status, Verified,
};

use crate::{count, engine, has_colours, puzzle, read, solve, text};

const COUNTING: [Engine; 5] =
    [Engine::Auto, Engine::Sat, Engine::Frontier, Engine::Dlx, Engine::Backtrack];

fn list(problem: &Problem, distinct: Distinct, settings: &Settings) -> Vec<Verified> {
    let mut found = Vec::new();
    let keep = |answer| {
        found.push(answer);
        ControlFlow::Continue(())
    };
    let listing = polycover::list(problem, distinct, settings, &Limits::default(), keep).unwrap();
    assert_eq!((listing.shown, listing.was_stopped), (found.len() as u64, false));
    found
}

#[test]
fn every_engine_counts_what_is_listed() {
    let mut with_solutions = 0;
    for (seed, problem) in (0..500).map(|seed| (seed, small_problem(seed))) {
        let is_board = matches!(problem, Problem::Board(_));
        for distinct in
            [Distinct::All, Distinct::UpToSymmetry].into_iter().take(1 + is_board as usize)
        {
            let listed = list(&problem, distinct, &engine(Engine::Dlx));
            let different: BTreeSet<_> = listed.iter().map(Verified::placements).collect();
            assert_eq!(different.len(), listed.len());
            with_solutions += usize::from(listed.len() > 1);
            for chosen in COUNTING.into_iter().filter(|&e| e != Engine::Sat || listed.len() < 200) {
                let settings = random_settings(seed).with_engine(chosen);
                match polycover::count(&problem, distinct, &settings, &Limits::default()) {
                    Err(Error::Unsupported(_)) => {
                        let is_beyond_reference =
                            distinct != Distinct::All || matches!(problem, Problem::Holes(_));
                        assert!(
                            chosen == Engine::Frontier && has_colours(&problem)
                                || chosen == Engine::Backtrack && is_beyond_reference
                        )
                    }
                    counted => assert_eq!(
                        counted.unwrap().to_u64(),
                        Some(listed.len() as u64),
                        "{distinct:?} {settings:?}\n{}",
                        text(&problem)
                    ),
                }
            }
        }
    }
    assert!(with_solutions > 100);
}

/// The classes are formed here from the full list, by turning each solution.
#[test]
fn unique_counts_the_classes_when_some_solutions_are_symmetric() {
    for (side, piece, goal) in
        [(4, "I2", Goal::Tile), (6, "I3", Goal::Tile), (5, "T4", Goal::Pack), (4, "L3", Goal::Pack)]
    {
        let problem = puzzle(&format!("{side}x{side}"), piece, Moves::Flip, goal);
        let image = |answer: &Verified, turn: u8| -> BTreeSet<BTreeSet<(i32, i32)>> {
            let moved = |cell: &Cell| {
                let flip = |at: i32, bit: u8| if turn & bit == 0 { at } else { side - 1 - at };
                let (row, column) = (flip(cell.row, 1), flip(cell.column, 2));
                if turn & 4 == 0 { (row, column) } else { (column, row) }
            };
            answer
                .placements()
                .iter()
                .map(|piece| piece.cells.iter().map(moved).collect())
                .collect()
        };
        let all = list(&problem, Distinct::All, &engine(Engine::Backtrack));
        let classes: BTreeSet<_> =
            all.iter().map(|a| (0..8).map(|turn| image(a, turn)).min()).collect();
        assert!(classes.len() * 8 > all.len());
        for chosen in &COUNTING[..4] {
            assert_eq!(
                count(&problem, Distinct::UpToSymmetry, &engine(*chosen)),
                classes.len().to_string()
            );
        }
    }
}

/// A shape without symmetry has a form for each element of the group. It fills its own 2x3x4 box,
/// so each form has (5 - 2)(5 - 3)(5 - 4) places in a cube of side 4.
#[test]
fn every_geometry_finds_all_orientations() {
    let solid = "###./#.../....|#.../..../...#";
    let flat = "###/#..";
    for (board, shape, moves, places) in [
        ("4x4x4", solid, "fixed", 6),
        ("4x4x4", solid, "rotate", 24 * 6),
        ("4x4x4", solid, "flip", 48 * 6),
        ("3x3", flat, "fixed", 2),
        ("3x3", flat, "rotate", 4 * 2),
        ("3x3", flat, "flip", 8 * 2),
    ] {
        let problem = read(&format!(
            r#"{{"board": "{board}", "pieces": ["{shape}"], "copies": "..1", "moves": "{moves}", "goal": "pack"}}"#
        ));
        for chosen in [Engine::Dlx, Engine::Backtrack] {
            assert_eq!(list(&problem, Distinct::All, &engine(chosen)).len(), places, "{moves}");
        }
    }
}

#[test]
fn dominoes_on_4x4_count_36_under_every_encoding() {
    for goal in [Goal::Tile, Goal::Pack] {
        let problem = puzzle("4x4", "I2", Moves::Rotate, goal);
        for mut settings in [Settings::plain(), engine(Engine::Sat)] {
            for &how in AtMostOne::ALL {
                for (&counter, &over) in
                    Counter::ALL.iter().flat_map(|c| Over::ALL.iter().map(move |o| (c, o)))
                {
                    (settings.at_most_one, settings.counter, settings.over) = (how, counter, over);
                    assert_eq!(count(&problem, Distinct::All, &settings), "36", "{settings}");
                }
            }
        }
    }
}

#[test]
fn optional_cells_allow_an_inexact_fit() {
    let problem = read(r#"{"board": "?????/?????", "pieces": ["T4", "Z4"]}"#);
    for chosen in COUNTING {
        assert_eq!(solve(&problem, &engine(chosen)).value(), Some(2));
    }
}

#[test]
fn a_p_pentomino_fits_whichever_corner_is_missing() {
    for board in ["#../...", "..#/...", ".../#..", ".../..#"] {
        let problem =
            read(&format!(r#"{{"board": "{board}", "pieces": ["P5"], "moves": "flip"}}"#));
        for chosen in COUNTING {
            assert_eq!(count(&problem, Distinct::All, &engine(chosen)), "1");
        }
    }
}

#[test]
fn no_tiling_comes_with_its_reason() {
    let mut kinds = Vec::new();
    let reasons = [
        r#"{"board": "5x8", "pieces": [{"shape": "T4", "copies": 11}]}"#,
        r#"{"board": ".#../##../...#", "pieces": ["I2"], "copies": "any"}"#,
        r#"{"board": "...#.....", "pieces": ["I2"], "copies": "any"}"#,
        r#"{"board": "4x5", "set": "tetrominoes", "moves": "flip"}"#,
        r#"{"board": "10x10", "pieces": ["I4"], "copies": "any"}"#,
    ]
    .map(|text| {
        let solution = solve(&read(text), &Settings::default());
        assert_eq!(solution.status, Status::Infeasible);
        let reason = solution.reason.unwrap();
        kinds.push(reason.kind.name());
        format!("{text}\n  {reason}\n")
    });
    assert_eq!(kinds, ["area", "unreachable", "region", "colouring", "colouring"]);
    assert!(reasons[0].contains("44") && reasons[0].contains("40"));
    let snapshots = concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots");
    insta::with_settings!({snapshot_path => snapshots, omit_expression => true}, {
        insta::assert_snapshot!("reasons", reasons.concat());
    });
}

#[test]
fn a_listing_ends_when_the_visitor_breaks() {
    let problem = puzzle("20x20", "I2", Moves::Rotate, Goal::Tile);
    let (settings, limits) = (Settings::default(), Limits::default());
    let first = |_| ControlFlow::Break(());
    let listing = polycover::list(&problem, Distinct::All, &settings, &limits, first).unwrap();
    assert_eq!((listing.shown, listing.was_stopped), (1, false));
}

/// The diagonal pair fits once. The domino is worth nothing, and fits in two ways beside it or stays out.
#[test]
fn cells_that_only_worthless_pieces_reach() {
    let problem = read(
        r##"{"goal": "value", "moves": "fixed", "board": ".##.../#.####", "copies": "any",
            "pieces": [{"shape": "#./.#"}, {"shape": "I2", "value": 0}]}"##,
    );
    for &chosen in Engine::ALL {
        for settings in [engine(chosen), Settings::plain().with_engine(chosen)] {
            assert_eq!(count(&problem, Distinct::All, &settings), "3", "{chosen}");
        }
    }
}

/// The 36 domino tilings of a 4x4 board fall into 9 classes. `L4` has no mirror image here.
#[test]
fn a_piece_without_copies_breaks_no_symmetry() {
    let problem = read(
        r#"{"board": "4x4", "pieces": [{"shape": "I2", "copies": 8}, {"shape": "L4", "copies": 0}]}"#,
    );
    assert_eq!(count(&problem, Distinct::UpToSymmetry, &Settings::default()), "9");
}

/// OEIS A004003, and Putter's count of the pentomino tilings of 4x15.
#[test]
fn any_number_of_threads_counts_the_same() {
    let dominoes = puzzle("6x6", "I2", Moves::Rotate, Goal::Tile);
    let pentominoes = read(r#"{"board": "4x15", "set": "pentominoes", "moves": "flip"}"#);
    for (problem, expected) in [(dominoes, 6728), (pentominoes, 4 * 368)] {
        for threads in [1, 2, 3, 7] {
            let limits = Limits::default().threads(threads);
            let count = polycover::count(&problem, Distinct::All, &engine(Engine::Dlx), &limits);
            assert_eq!(count.unwrap().to_u64(), Some(expected), "{threads} threads");
        }
    }
}

fn dlx(items: impl Iterator<Item = String>, options: impl Iterator<Item = String>) -> Problem {
    read(&format!(
        "| made here\n{}\n{}\n",
        items.collect::<Vec<_>>().join(" "),
        options.collect::<Vec<_>>().join("\n")
    ))
}

/// Too many for the first sweep: 10 has 9!! perfect matchings, and 16 has 15!!.
#[test]
fn the_kernels_count_perfect_matchings() {
    for (points, expected) in [(10, "945"), (16, "2027025")] {
        let pairs = (0..points).flat_map(|a| (0..a).map(move |b| format!("v{a} v{b}")));
        let problem = dlx((0..points).map(|point| format!("v{point}")), pairs);
        for chosen in [Engine::Auto, Engine::Dlx] {
            assert_eq!(count(&problem, Distinct::All, &engine(chosen)), expected);
        }
    }
}

/// A path has 3 * 2^(n - 1) proper colourings. No sweep takes colours, and no search could visit them.
#[test]
fn remembered_subproblems_count_the_colourings_of_a_path() {
    let edges = 60;
    let items = (0..edges)
        .map(|edge| format!("e{edge}"))
        .chain(["|".into()])
        .chain((0..=edges).map(|end| format!("v{end}")));
    let options = (0..edges).flat_map(|edge| {
        ["ab", "ac", "ba", "bc", "ca", "cb"]
            .map(|ends| format!("e{edge} v{edge}:{} v{}:{}", &ends[..1], edge + 1, &ends[1..]))
    });
    assert_eq!(
        count(&dlx(items, options), Distinct::All, &engine(Engine::Auto)),
        (3_u64 << edges).to_string()
    );
}

/// Larger than the small problems, so that the kernels renumber and the rivals get their turns.
#[test]
fn the_default_and_the_search_count_larger_matrices_as_the_reference_does() {
    let mut solvable = 0;
    for seed in 0..120 {
        let mut random = oorandom::Rand32::new(seed);
        let (primary, has_colours, has_ranges) =
            (random.rand_range(9..15), seed % 3 == 1, seed % 4 == 2);
        let range =
            |item: u32| if has_ranges && item < 2 { ["2|", "0:2|"][item as usize] } else { "" };
        let items =
            (0..primary).map(|item| format!("{}p{item}", range(item))).chain(["| s0 s1 s2".into()]);
        let option = |_| {
            let used: BTreeSet<u32> =
                (0..random.rand_range(3..6)).map(|_| random.rand_range(0..primary)).collect();
            let mut words: Vec<String> = used.iter().map(|item| format!("p{item}")).collect();
            let (secondary, colour) =
                (random.rand_range(0..6), [":a", ":b", ""][random.rand_range(0..3) as usize]);
            words.extend(
                (secondary < 3)
                    .then(|| format!("s{secondary}{}", if has_colours { colour } else { "" })),
            );
            words.join(" ")
        };
        let problem = dlx(items, (0..[40, 90, 200][seed as usize / 40]).map(option));
        let expected = count(&problem, Distinct::All, &engine(Engine::Backtrack));
        solvable += usize::from(expected != "0");
        for chosen in [Engine::Auto, Engine::Dlx] {
            assert_eq!(
                count(&problem, Distinct::All, &engine(chosen)),
                expected,
                "{}",
                text(&problem)
            );
        }
    }
    assert!(solvable > 80);
}

/// No piece is used once, so the orbits are those of a cell's placements.
#[test]
fn symmetries_without_a_single_piece_change_no_count() {
    for (size, piece) in [
        ("6x6", "L3"),
        ("5x6", "I2"),
        ("8x8", "T4"),
        ("3x3x3", "L3"),
        ("2x3x4", "L4"),
        ("2x2x4", "I2"),
        ("3x3x3", "I3"),
    ] {
        let problem = puzzle(size, piece, Moves::Flip, Goal::Tile);
        let expected = count(&problem, Distinct::All, &engine(Engine::Backtrack));
        assert_eq!(
            count(&problem, Distinct::All, &engine(Engine::Dlx)),
            expected,
            "{piece} in {size}"
        );
    }
}

/// Boards like these are searched cell by cell. Not all pieces fit, and some are required.
#[test]
fn narrow_boards_with_distinct_pieces_count_as_the_reference_does() {
    let mut solvable = 0;
    for seed in 0..6 {
        let mut random = oorandom::Rand32::new(seed);
        let (rows, columns) = [(4, 8), (3, 10), (5, 6)][seed as usize % 3];
        let mut board = vec![vec!["."; columns]; rows];
        for row in [0, rows - 1].into_iter().take(rows * columns % 5) {
            board[row][random.rand_range(0..columns as u32) as usize] = "#";
        }
        let board: Vec<String> = board.iter().map(|row| row.concat()).collect();
        let piece = |name| {
            let least = usize::from(random.rand_range(0..8) == 0);
            format!(r#"{{"shape": "{name}5", "copies": "{least}..1"}}"#)
        };
        let pieces: Vec<String> = "FILNPTUVWXYZ".chars().map(piece).collect();
        let problem = read(&format!(
            r#"{{"board": "{}", "pieces": [{}], "moves": "flip"}}"#,
            board.join("/"),
            pieces.join(", ")
        ));
        let expected = count(&problem, Distinct::All, &engine(Engine::Backtrack));
        solvable += usize::from(expected != "0");
        for chosen in [Engine::Auto, Engine::Dlx] {
            assert_eq!(count(&problem, Distinct::All, &engine(chosen)), expected, "seed {seed}");
        }
    }
    assert!(solvable >= 4);
}

/// The sweep is wider than its first try, so it wins over several turns.
#[test]
fn a_sweep_that_is_paused_loses_nothing() {
    let problem =
        read(r#"{"board": "6x10", "set": "tetrominoes", "copies": "any", "moves": "flip"}"#);
    let expected = count(&problem, Distinct::All, &engine(Engine::Frontier));
    for threads in [1, 3] {
        let settings = Settings::default().with_method(Method::Subsets, false);
        let limits = Limits::default().threads(threads);
        let count = polycover::count(&problem, Distinct::All, &settings, &limits).unwrap();
        assert_eq!((&count.to_string(), count.engine), (&expected, "frontier"));
    }
}

/// 2,339 tilings up to symmetry are published.
#[test]
fn packings_that_fill_the_board_are_counted_as_its_tilings() {
    let full = read("board = '6x10'\nset = 'pentominoes'\ngoal = 'pack'");
    let counted = polycover::count(&full, Distinct::All, &engine(Engine::Dlx), &Limits::default());
    let counted = counted.unwrap();
    assert_eq!((counted.to_u64(), counted.value), (Some(4 * 2339), Some(12)));
    assert_eq!(counted.engine, Method::Ordered.name(), "it counts only tilings");

    let spare = read("board = '3x5'\nset = 'pentominoes'\ngoal = 'pack'");
    let [ours, theirs] =
        [Engine::Auto, Engine::Backtrack].map(|it| count(&spare, Distinct::All, &engine(it)));
    assert_eq!(ours, theirs);
}
