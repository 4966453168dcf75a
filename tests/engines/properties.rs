//! Seeded problems, on which every engine, encoding and bound must match the reference.

use std::sync::{Arc, Mutex};

use polycover::check::{random_problem, random_settings};
use polycover::generate::{Family, Recipe, generate};
use polycover::{
    AtMostOne, Counter, CrossCheck, Engine, Error, Goal, Limits, Moves, Over, Problem, Progress,
    Proof, Search, Settings, Shortcut, Status, certificate,
};

use crate::{engine, has_colours, puzzle, read, solve, text};

/// Any tiling is as good as another, whatever its number of pieces.
fn outcome(problem: &Problem, settings: &Settings) -> Option<(Status, Option<u64>)> {
    match polycover::solve(problem, settings, &Limits::default()) {
        Err(Error::Unsupported(_))
            if settings.engine == Engine::Frontier && has_colours(problem) =>
        {
            None
        }
        solved => {
            let solution =
                solved.unwrap_or_else(|e| panic!("{e}\n{settings:?}\n{}", text(problem)));
            Some((solution.status, solution.value().filter(|_| problem.goal() != Goal::Tile)))
        }
    }
}

fn assert_all_match(seeds: std::ops::Range<u64>, all_settings: impl Fn(u64) -> Vec<Settings>) {
    for seed in seeds {
        let problem = random_problem(seed);
        let truth = outcome(&problem, &engine(Engine::Backtrack)).unwrap();
        assert!(truth.0.is_final());
        for mut settings in all_settings(seed) {
            settings.cross_check = false;
            if let Some(found) = outcome(&problem, &settings) {
                assert_eq!(found, truth, "seed {seed}, {settings:?}\n{}", text(&problem));
            }
        }
    }
}

#[test]
fn sat_matches_the_reference_with_each_shortcut_on_and_off() {
    assert_all_match(0..120, |_| {
        let each =
            |&step| [Settings::plain().with(step, true), engine(Engine::Sat).with(step, false)];
        Shortcut::ALL
            .iter()
            .flat_map(each)
            .chain([Settings::plain(), engine(Engine::Sat)])
            .collect()
    });
}

#[test]
fn every_encoding_and_search_matches_the_reference() {
    assert_all_match(1000..1060, |_| {
        let mut all = Vec::new();
        let mut vary = |change: &dyn Fn(&mut Settings)| {
            all.push(Settings::plain());
            change(all.last_mut().unwrap());
        };
        for &how in AtMostOne::ALL {
            vary(&|settings| settings.at_most_one = how);
        }
        for (&counter, &over) in
            Counter::ALL.iter().flat_map(|c| Over::ALL.iter().map(move |o| (c, o)))
        {
            vary(&|settings| (settings.counter, settings.over) = (counter, over));
        }
        for (&search, incremental) in Search::ALL.iter().flat_map(|s| [(s, true), (s, false)]) {
            vary(&|settings| (settings.search, settings.incremental) = (search, incremental));
        }
        all
    });
}

#[test]
fn every_engine_matches_the_reference_under_random_settings() {
    assert_all_match(2000..2600, |seed| {
        let engines = [Engine::Auto, Engine::Sat, Engine::Frontier, Engine::Dlx];
        engines.map(|engine| random_settings(seed).with_engine(engine)).into()
    });
}

#[test]
fn every_bound_on_the_way_holds_the_optimum() {
    let mut recipe = Recipe::default();
    (recipe.rows, recipe.columns, recipe.block_cells, recipe.density) = (7, 8, Some(5), 0.03);
    let mut proofs = Vec::new();
    for problem in generate(&recipe, 3, 60).unwrap() {
        let optimum = solve(&problem, &engine(Engine::Backtrack)).value().unwrap();
        for chosen in [Engine::Auto, Engine::Sat, Engine::Frontier, Engine::Dlx] {
            let ranges = Arc::new(Mutex::new(Vec::new()));
            let heard = Arc::clone(&ranges);
            let limits = Limits::default().threads(1).on_progress(move |progress| {
                if let Progress::Bounds { best, bound } = progress {
                    heard.lock().unwrap().push(best..=bound);
                }
            });
            let solution = polycover::solve(&problem, &engine(chosen), &limits).unwrap();
            assert_eq!(solution.upper_bound, Some(optimum));
            let ranges = ranges.lock().unwrap();
            assert!(ranges.iter().all(|range| range.contains(&optimum)), "{}", text(&problem));
            proofs.push(solution.proof);
        }
    }
    for proof in [Proof::Area, Proof::Lp, Proof::Cliques, Proof::Frontier] {
        assert!(proofs.contains(&proof), "no board needed `{proof}`");
    }
}

/// Too large for the reference, and for varisat's first share of work.
#[test]
fn planted_boards_are_packed_perfectly() {
    let mut recipe = Recipe::default();
    (recipe.family, recipe.rows, recipe.columns) = (Family::Planted, 30, 30);
    for problem in generate(&recipe, 5, 4).unwrap() {
        let packing = solve(&problem, &engine(Engine::Auto)).packing.unwrap();
        let covered: usize = packing.placements().iter().map(|piece| piece.cells.len()).sum();
        assert_eq!(covered, problem.board().unwrap().open_cells().count());
    }
}

#[test]
fn one_thread_repeats_exactly() {
    let problem = puzzle("14x14", "T4", Moves::Rotate, Goal::Pack);
    let run = || {
        let limits = Limits::default().threads(1);
        let solution = polycover::solve(&problem, &Settings::default(), &limits).unwrap();
        (solution.packing, solution.engine, solution.proof, solution.stats.sat_calls)
    };
    assert_eq!(run(), run());
}

#[test]
fn small_boards_end_in_the_opening_and_are_cross_checked() {
    let mut recipe = Recipe::default();
    (recipe.rows, recipe.columns) = (6, 7);
    for problem in generate(&recipe, 11, 30).unwrap() {
        let (auto, sat) =
            (solve(&problem, &Settings::default()), solve(&problem, &engine(Engine::Sat)));
        assert!(["greedy", "relaxation", "sat"].contains(&auto.engine), "{}", auto.engine);
        assert_eq!((auto.value(), auto.cross_check), (sat.value(), CrossCheck::Agreed));
    }
}

#[test]
fn every_problem_gets_a_certificate_of_the_reference_s_answer() {
    for seed in 3000..3300 {
        let (folder, limits) = (tempfile::tempdir().unwrap(), Limits::default());
        let problem = random_problem(seed);
        let certified =
            certificate::certify(&problem, 1, folder.path(), &engine(Engine::Auto), &limits);
        assert_eq!(certified.unwrap().shortfall, None, "{}", text(&problem));
        let audit = certificate::verify(&problem, 1, folder.path(), &limits).unwrap();
        let proved = (audit.status, audit.value.filter(|_| problem.goal() != Goal::Tile));
        assert_eq!(
            Some(proved),
            outcome(&problem, &engine(Engine::Backtrack)),
            "{}",
            text(&problem)
        );
    }
}

#[test]
fn strips_and_bricks_find_the_packings_that_sat_cannot() {
    let finder = |problem: &Problem| {
        let solution =
            polycover::solve(problem, &engine(Engine::Auto), &Limits::default().threads(1))
                .unwrap();
        assert_eq!(solution.status, Status::Optimal);
        (solution.engine, solution.value().unwrap())
    };
    // Two 5x10 boxes of Y pentominoes tile a 10x10 square, and those tile the board.
    assert_eq!(finder(&puzzle("60x60", "Y5", Moves::Flip, Goal::Pack)), ("bricks", 720));

    // 5x9 boxes and 2x3 boxes show that L trominoes tile it. The notch keeps the bricks out.
    let notched =
        format!("{}/{}", "###".to_string() + &".".repeat(57), vec![".".repeat(60); 59].join("/"));
    let problem = read(&format!(
        r#"{{"board": "{notched}", "goal": "pack", "pieces": ["L3"], "copies": "any"}}"#
    ));
    assert_eq!(finder(&problem), ("strips", 1199));
}

/// The sweep uses pieces of one shape from the most valuable down.
#[test]
fn pieces_of_one_shape_lose_no_value_in_a_sweep() {
    for seed in 0..150_u32 {
        let piece = |index: u32| {
            let mixed = (seed * 7 + index).wrapping_mul(2_654_435_761) >> 8;
            let shape = ["I2", "L3"][mixed as usize % 2];
            let copies = ["..1", "..2", "1", "1..2", "..1"][mixed as usize / 2 % 5];
            format!(
                r#"{{"name": "p{index}", "shape": "{shape}", "copies": "{copies}", "value": {}}}"#,
                mixed / 10 % 9
            )
        };
        let pieces: Vec<String> = (0..5).map(piece).collect();
        let problem = read(&format!(
            r#"{{"board": "3x3", "goal": "value", "pieces": [{}]}}"#,
            pieces.join(",")
        ));
        let swept = outcome(&problem, &engine(Engine::Frontier).with(Shortcut::Lp, false));
        assert_eq!(swept, outcome(&problem, &engine(Engine::Backtrack)), "{}", text(&problem));
    }
}

/// A T covers three cells of one colour of a chessboard, and the other tetrominoes two of each.
#[test]
fn a_reason_against_a_tiling_bounds_the_packing() {
    let problem =
        read(r#"{"board": "4x5", "set": "tetrominoes", "moves": "flip", "goal": "pack"}"#);
    let solution = solve(&problem, &Settings::default());
    assert_eq!((solution.upper_bound, solution.proof), (Some(4), Proof::Reason));
    assert!(solution.reason.unwrap().contains("chessboard"));
}
