//! `--at-least` and `--at-most`, of which a goal takes only one.

use polycover::Goal;

/// The one that goes with `goal`.
pub fn flag(goal: Goal) -> &'static str {
    if goal.minimises() { "--at-most" } else { "--at-least" }
}
