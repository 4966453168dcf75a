//! The engines against the reference and against published numbers, through the library.

mod counting;
mod counts;
mod dominoes;
mod grids;
mod kernels;
mod methods;
mod model;
mod plans;
mod plugins;
mod proofs;
mod properties;
mod published;
mod questions;
mod rules;
mod stopping;
mod tilings;
mod verifier;

use polycover::{
    Distinct, Engine, Goal, Limits, Moves, Problem, Puzzle, Settings, Solution, input,
};

fn engine(engine: Engine) -> Settings {
    let mut settings = Settings::default().with_engine(engine);
    settings.cross_check = false;
    settings
}

fn read(text: &str) -> Problem {
    input::read(text.as_bytes(), None).unwrap().cases.remove(0)
}

fn puzzle(size: &str, piece: &str, moves: Moves, goal: Goal) -> Problem {
    let pieces = input::pieces(&[piece.into()]).unwrap();
    let puzzle = Puzzle::new(input::board(size).unwrap(), pieces).unwrap();
    puzzle.with_moves(moves).with_goal(goal).into()
}

fn solve(problem: &Problem, settings: &Settings) -> Solution {
    polycover::solve(problem, settings, &Limits::default()).unwrap()
}

fn count(problem: &Problem, distinct: Distinct, settings: &Settings) -> String {
    let count = polycover::count(problem, distinct, settings, &Limits::default()).unwrap();
    assert!(count.is_complete);
    count.to_string()
}

fn text(problem: &Problem) -> String {
    input::write(std::slice::from_ref(problem)).unwrap().1
}

/// The one thing in a small problem that the frontier engine may refuse.
fn has_colours(problem: &Problem) -> bool {
    let Problem::Matrix(matrix) = problem else { return false };
    (0..matrix.option_count())
        .flat_map(|option| matrix.option_words(option))
        .any(|word| word.contains(':'))
}
