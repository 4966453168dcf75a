//! One tiling with many pieces, through the default engine.

use std::ops::ControlFlow;

use polycover::{Distinct, Engine, Limits, Status};

use crate::{engine, read, solve};

/// 80 cells of pieces on 81.
const ONE_SPARE_CELL: &str = r#"{"board": "9x9", "goal": "pack", "moves": "flip", "copies": 1,
    "pieces": ["I4", "O4", "T4", "L4", "S4", "F5", "I5", "L5", "N5", "P5", "T5", "U5", "V5", "W5",
    "X5", "Y5", "Z5"]}"#;

#[test]
fn a_spare_cell_does_not_stall_the_search() {
    let solution = solve(&read(ONE_SPARE_CELL), &engine(Engine::Auto));
    assert_eq!((solution.status, solution.value()), (Status::Optimal, Some(17)));
    assert!(["front", "learner"].contains(&solution.engine), "{}", solution.engine);
}

#[test]
fn a_slow_list_starts_with_the_same_solution_on_any_number_of_threads() {
    let problem = read(ONE_SPARE_CELL);
    for distinct in [Distinct::All, Distinct::UpToSymmetry] {
        let first = |threads| {
            let (limits, mut first) = (Limits::default().threads(threads), None);
            polycover::list(&problem, distinct, &engine(Engine::Auto), &limits, |packing| {
                first = Some(packing);
                ControlFlow::Break(())
            })
            .unwrap();
            first.unwrap()
        };
        assert_eq!(first(1), first(3));
    }
}
