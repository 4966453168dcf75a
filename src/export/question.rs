//! What an export asks: the best value, any solution, or whether a value can be reached.

use super::{Request, Target, dlx};
use crate::engine::Settings;
use crate::puzzle::{Goal, Problem};
use crate::run::solve_within;
use crate::support::{Error, Result, Watch, refuse};

impl Request {
    /// Whether the question depends on the optimum, so that the export solves `problem` first.
    pub fn needs_optimum(&self, problem: &Problem) -> bool {
        problem.goal() != Goal::Tile && self.at_least.is_none() && self.margin(problem).is_some()
    }

    /// By how much the value to reach is to beat the optimum.
    fn margin(&self, problem: &Problem) -> Option<u64> {
        let asks_for_best = self.target.has_objective() || dlx::holds_costs(self.target, problem);
        self.above_optimum.or((!asks_for_best).then_some(u64::from(self.target != Target::Dlx)))
    }
}

pub(super) struct Asked {
    /// The worth to reach.
    pub(super) at_least: Option<u64>,
    pub(super) words: String,
    pub(super) optimum: Option<u64>,
}

pub(super) fn question(problem: &Problem, request: &Request, watch: &Watch) -> Result<Asked> {
    let ask = |at_least, words: &str| Ok(Asked { at_least, words: words.into(), optimum: None });
    let reached = |value: u64| match problem.goal() {
        Goal::Cells => format!("at least {value} cells can be covered"),
        Goal::Value => format!("a value of at least {value} can be reached"),
        Goal::Cost => format!("a solution costs at most {value}"),
        Goal::Fewest if problem.board().is_none() => {
            format!("a solution has at most {value} options")
        }
        Goal::Fewest => format!("a tiling has at most {value} pieces"),
        _ => format!("at least {value} pieces fit"),
    };
    match (request.at_least, request.above_optimum, problem.goal()) {
        (Some(_), Some(_), _) => refuse!("give `at_least` or `above_optimum`, not both"),
        (None, None, Goal::Tile) => {
            return ask(None, "satisfiable exactly when there is a solution");
        }
        (.., Goal::Tile) => refuse!("`at_least` needs a goal to maximise, such as `goal = pack`"),
        (Some(value), ..) => {
            let worth = problem.worth_for(value).unwrap_or(0);
            return ask(Some(worth), &format!("satisfiable exactly when {}", reached(value)));
        }
        (None, ..) => {}
    }
    let Some(margin) = request.margin(problem) else {
        return ask(None, "the best assignment is the best packing");
    };
    let solution = solve_within(problem, &Settings::default().unchecked(), watch)?;
    if !solution.status.is_final() {
        return Err(Error::Stopped);
    }
    let Some(best) = solution.value() else {
        return ask(None, "unsatisfiable, which proves that there is no solution");
    };
    let worth = problem.worth_for(best).unwrap_or(0).saturating_add(margin);
    let words = match margin {
        0 => format!("the optimum is {best}, and the solutions are the packings that reach it"),
        _ => {
            let better = problem.worth_for(worth).map_or("a solution is better".into(), reached);
            format!("the optimum is {best}: this asks whether {better}, and is unsatisfiable")
        }
    };
    Ok(Asked { at_least: Some(worth), words, optimum: Some(best) })
}
