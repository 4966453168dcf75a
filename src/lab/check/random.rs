//! Seeded problems and settings for testing engines against each other.

use super::Question;
use crate::engine::{AtMostOne, Counter, Method, Over, Search, Settings, Shortcut};
use crate::input::{self, Format};
use crate::lab::generate::{Family, Recipe, generate, judge_problem, ruled_puzzle, small_problem};
use crate::puzzle::{Board, Goal, Matrix, Moves, Problem, Puzzle};
use crate::run::Distinct;
use crate::support::{Random, Result};

/// The seed of case `number` in a run with `seed`. Runs with different seeds share no case.
pub(super) fn seed_of_case(seed: u64, number: usize) -> u64 {
    seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(number as u64)
}

/// Case `number` of a run with `seed`: within the limits of a `judge`, or else of any kind that
/// `question` can be asked about. Two in five have further rules.
pub(super) fn random_case(
    seed: u64,
    number: usize,
    judge: Option<Format>,
    question: Question,
) -> Result<Problem> {
    let mut seed = seed_of_case(seed, number);
    match judge {
        Some(format) => return judge_problem(seed, format),
        None if number % 5 >= 3 => return Ok(ruled_puzzle(seed).into()),
        None if number % 10 == 2 && question == Question::Thorough => return open_board(seed),
        None if number % 20 == 11 => return boxes(seed),
        None => {}
    }
    // Only a board has symmetries to count by.
    let needs_board = matches!(question, Question::HowMany(distinct) if distinct != Distinct::All);
    loop {
        let problem = random_problem(seed);
        if !needs_board || matches!(problem, Problem::Board(_)) {
            return Ok(problem);
        }
        seed = seed.wrapping_add(1 << 32);
    }
}

/// Random pieces are hardly ever all rectangles, which have methods of their own.
fn boxes(seed: u64) -> Result<Problem> {
    let mut random = Random::new(seed);
    let board = Board::rectangle(4 + random.below(3), 4 + random.below(3))?;
    let others = ["2x2", "2x4", "3x3", "1x4"].into_iter().filter(|_| random.chance(0.4));
    let names = Vec::from_iter(["2x3"].into_iter().chain(others).map(String::from));
    let goal = random.pick(&[Goal::Pack, Goal::Cells, Goal::Tile, Goal::Fewest]);
    Ok(Puzzle::new(board, input::pieces(&names)?)?.with_goal(goal).into())
}

/// Random boards are hardly ever symmetric.
fn open_board(seed: u64) -> Result<Problem> {
    let mut random = Random::new(seed);
    let rows = 2 + random.below(4);
    let recipe = Recipe {
        family: Family::Square,
        rows,
        columns: rows + random.below(2),
        block_cells: Some(3 + random.below(2)),
        moves: random.pick(Moves::ALL),
        goal: random.pick(&[Goal::Pack, Goal::Pack, Goal::Tile]),
        ..Recipe::default()
    };
    Ok(generate(&recipe, random.bits(), 1)?.remove(0))
}

/// A problem that every engine solves in milliseconds: mostly tiny ones of every kind, and some
/// boards large enough for bounds and counters to matter.
pub fn random_problem(seed: u64) -> Problem {
    let mut random = Random::new(seed);
    let families = [Family::Obstacles, Family::Planted, Family::Mutilated, Family::Square];
    let (family, rows, columns) =
        (random.pick(&families), 4 + random.below(3), 4 + random.below(4));
    let recipe = Recipe { family, rows, columns, ..Recipe::default() };
    let larger = random.chance(0.25).then(|| generate(&recipe, random.bits(), 1).ok()?.pop());
    let problem = larger.flatten().unwrap_or_else(|| small_problem(random.bits()));
    let Problem::Matrix(matrix) = &problem else { return problem };
    with_some_goal(matrix.clone(), &mut random).unwrap_or(problem)
}

/// It fails where an option with a cost has no exact item.
fn with_some_goal(mut matrix: Matrix, random: &mut Random) -> Result<Problem> {
    let goals =
        [Goal::Tile, Goal::Tile, Goal::Value, Goal::Value, Goal::Cost, Goal::Cost, Goal::Fewest];
    let goal = random.pick(&goals);
    for option in 0..matrix.option_count() {
        let amount = random.pick(&[0, 1, 1, 2, 3, 5, 8, 100]);
        let set = if goal == Goal::Cost { Matrix::set_cost } else { Matrix::set_value };
        set(&mut matrix, option, amount)?;
    }
    let problem = Problem::from(matrix.with_goal(goal)?);
    problem.check_worths().map(|()| problem)
}

/// Any encoding, any search, and shortcuts and methods on or off.
pub fn random_settings(seed: u64) -> Settings {
    let mut random = Random::new(!seed);
    let mut settings = Settings::default();
    settings.at_most_one = random.pick(AtMostOne::ALL);
    settings.counter = random.pick(Counter::ALL);
    settings.over = random.pick(Over::ALL);
    settings.search = random.pick(Search::ALL);
    settings.incremental = random.chance(0.7);
    for &step in Shortcut::ALL {
        settings = settings.with(step, random.chance(0.5));
    }
    // The engines of these names have no other method.
    let switched =
        Method::ALL.iter().filter(|method| !matches!(method, Method::Dlx | Method::Frontier));
    switched.fold(settings, |settings, &method| settings.with_method(method, random.chance(0.6)))
}
