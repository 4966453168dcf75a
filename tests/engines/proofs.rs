//! Bounds against their certificates.

use polycover::check::random_problem;
use polycover::{Engine, Goal, Limits, Moves, Settings, Status, certificate};

use crate::{engine, has_colours, puzzle, solve, text};

#[test]
fn whatever_a_sweep_or_a_search_proves_is_certified() {
    let mut replayed = [0, 0];
    for seed in 0..500 {
        let (problem, folder) = (random_problem(seed), tempfile::tempdir().unwrap());
        let truth = solve(&problem, &engine(Engine::Backtrack));
        for (index, own) in [Engine::Frontier, Engine::Dlx].into_iter().enumerate() {
            if own == Engine::Frontier && has_colours(&problem) {
                continue;
            }
            let (folder, limits) = (&folder.path().join(own.name()), &Limits::default());
            let certified =
                certificate::certify(&problem, 1, folder, &engine(own), limits).unwrap();
            let audit = certificate::verify(&problem, 1, folder, limits).unwrap();
            let shown = format!("seed {seed}, {own}\n{}", text(&problem));
            assert_eq!((certified.shortfall, audit.status), (None, truth.status), "{shown}");
            assert!(problem.goal() == Goal::Tile || audit.value == truth.value(), "{shown}");
            let kind = ["a sweep in", "a search in"][index];
            replayed[index] += audit.checked.iter().filter(|it| it.starts_with(kind)).count();
        }
    }
    assert!(replayed.iter().all(|&count| count > 5), "{replayed:?}");
}

#[test]
fn the_checker_confirms_small_results_unless_cross_checks_are_off() {
    for seed in 0..300 {
        let problem = random_problem(seed);
        let solution = solve(&problem, &Settings::default());
        let has_bound = problem.goal() != Goal::Tile || solution.status == Status::Infeasible;
        assert_eq!(solution.bound_confirmed, has_bound, "seed {seed}\n{}", text(&problem));
    }
    let tees = puzzle("10x10", "T4", Moves::Rotate, Goal::Pack);
    assert!(solve(&tees, &Settings::default()).bound_confirmed);
    assert!(!solve(&tees, &engine(Engine::Auto)).bound_confirmed);
}
