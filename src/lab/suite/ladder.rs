//! Generated boards whose size follows what is measured.
//!
//! To find the optimum of a board is usually far easier than to refute one more. So under a band
//! each answer has a size of its own: it grows after an easy formula and shrinks after a hard one.

use super::{Answer, Listener, Origin, Outcome, Suite};
use crate::lab::generate::{Recipe, generate};
use crate::support::Result;

/// Factors of the area. Hardness is about exponential in it, and a hard miss costs the most.
const GROWTH: f64 = 1.06;
const SHRINKING: f64 = 0.88;
/// Where a family stays easy at any size, the boards stop growing here.
const MAX_AREA: f64 = 2500.0;
/// How many boards in a row may give nothing.
const PATIENCE: usize = 200;
/// Keeps the boards of neighbouring seeds apart.
const SEED_STRIDE: u64 = 100_000;

impl Suite {
    /// Generates boards in the proportions of `recipe`, from its size on, until it has the wanted
    /// number or 200 in a row add nothing. `pieces` are the recipe's, as they were written.
    pub fn draw(
        &mut self,
        recipe: Recipe,
        pieces: &[String],
        seed: u64,
        tell: Listener,
    ) -> Result<()> {
        let is_apart = self.plan.has_band() && self.plan.has_twins();
        let (height, width) = (recipe.rows as f64, recipe.columns as f64);
        let (mut areas, mut turn) = ([height * width; 2], Answer::Unsat);
        let (mut seed, mut fruitless) = (seed.wrapping_mul(SEED_STRIDE), 0);
        while !self.is_full() && fruitless < PATIENCE {
            if is_apart && self.needs(Answer::of(turn == Answer::Unsat)) {
                turn = Answer::of(turn == Answer::Unsat);
            }
            let area = &mut areas[turn as usize];
            let rows = (*area * height / width).sqrt().round().max(1.0);
            let columns = (*area / rows).round().max(1.0) as usize;
            let recipe = Recipe { rows: rows as usize, columns, ..recipe.clone() };
            (seed, fruitless) = (seed.wrapping_add(1), fruitless + 1);
            let problem = &generate(&recipe, seed, 1)?[0];
            let origin = Origin::drawn(problem, &recipe, seed, pieces);
            self.offer(&origin, is_apart.then_some(turn), &mut |name, outcome| {
                match outcome {
                    Outcome::Begun => {}
                    Outcome::Kept(..) => fruitless = 0,
                    Outcome::TooHard(_) | Outcome::Unproved => *area *= SHRINKING,
                    _ => *area = (*area * GROWTH).min(MAX_AREA.max(*area)),
                }
                tell(name, outcome)
            })?;
        }
        Ok(())
    }
}
