//! MaxSAT, pseudo-Boolean and ILP solvers in the place of varisat.

use polycover::generate::judge_problem;
use polycover::input::Format;

use super::for_each;
use crate::{Desk, Run, records};

fn assert_optima(solver: &str) {
    let boards = (0..6).map(|seed| judge_problem(seed, Format::Boardcover2).unwrap());
    let mut calls = 0;
    for_each(boards.collect(), |desk, value| {
        for flags in ["--without greedy", "--shuffle 5"] {
            let out = desk.ok(&format!("solve case.txt --json --solver {solver} {flags}"));
            let record = &records(&out)[0];
            assert_eq!((record["value"].as_u64(), record["upper_bound"].as_u64()), (value, value));
            calls += record["stats"]["sat_calls"].as_u64().unwrap();
        }
    });
    assert!(calls > 0);
}

#[test]
#[ignore = "needs rc2.py"]
fn maxsat() {
    assert_optima("rc2.py --via wcnf");
}

#[test]
#[ignore = "needs clasp"]
fn pseudo_boolean() {
    assert_optima("clasp --via opb");
}

#[test]
#[ignore = "needs cbc and glpsol"]
fn integer_programs() {
    assert_optima("cbc --via lp");
    assert_optima("glpsol --via lp");
}

/// Two L trominoes fit a 3x3 board, whose area allows three. The first two placements overlap.
fn with_mock(command: &str, script: &str) -> Run {
    let desk = Desk::new();
    desk.write("mock", script);
    desk.run(&format!("{command} --board 3x3 --piece L3 --plain --solver 'sh mock' --via opb"))
}

#[test]
fn false_answers_are_refused() {
    with_mock("solve", "echo s OPTIMUM FOUND; echo v x1 x2").ends_with(1).says("false model");
    with_mock("solve", "echo s UNSATISFIABLE").ends_with(1).says("there is one worth");
    with_mock("solve", "echo v x1; exit 7").ends_with(2).says("failed");
}

#[test]
fn a_stopped_solver_keeps_its_last_whole_model() {
    let run = with_mock("solve", "echo o -1; echo v x1; echo o -2; printf 'v x1 x2'; exit 124");
    assert_eq!(run.ends_with(3).out, "1..3\n");
}

#[test]
fn counting_is_refused() {
    with_mock("count --goal pack", "echo s OPTIMUM FOUND; echo v x3 x16")
        .ends_with(2)
        .says("to count or list");
}

#[test]
fn a_trivial_region_starts_no_solver() {
    assert_eq!(Desk::new().ok("solve --board 2x2 --piece L3 --solver false --via lp"), "1\n");
}
