//! Seeded problems and settings for testing engines against each other.

use crate::engine::{AtMostOne, Counter, Over, Search, Settings, Shortcut};
use crate::lab::generate::{Family, Recipe, generate, small_problem};
use crate::puzzle::Problem;
use crate::support::Random;

/// A problem that every engine solves in milliseconds: mostly tiny ones of every kind, and some
/// boards large enough for bounds and counters to matter.
pub fn random_problem(seed: u64) -> Problem {
    let mut random = Random::new(seed);
    let recipe = Recipe {
        family: random.pick(&[
            Family::Obstacles,
            Family::Planted,
            Family::Mutilated,
            Family::Square,
        ]),
        rows: 4 + random.below(3),
        columns: 4 + random.below(4),
        ..Recipe::default()
    };
    let larger = random.chance(0.25).then(|| generate(&recipe, random.bits(), 1).ok()?.pop());
    let mut problem = larger.flatten().unwrap_or_else(|| small_problem(random.bits()));
    if let Problem::Matrix(matrix) = &mut problem
        && random.chance(0.5)
    {
        for option in 0..matrix.option_count() {
            let value = random.pick(&[0, 1, 1, 2, 3, 5, 8, 100]);
            matrix.set_value(option, value).expect("the option and the value are valid");
        }
    }
    problem
}

/// Any encoding, any search, and each shortcut on or off.
pub fn random_settings(seed: u64) -> Settings {
    let mut random = Random::new(!seed);
    let mut settings = Settings::default();
    settings.at_most_one = random.pick(AtMostOne::ALL);
    settings.counter = random.pick(Counter::ALL);
    settings.over = random.pick(Over::ALL);
    settings.search = random.pick(Search::ALL);
    settings.incremental = random.chance(0.7);
    Shortcut::ALL.iter().fold(settings, |settings, &step| settings.with(step, random.chance(0.5)))
}
