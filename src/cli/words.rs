//! Results as the lines that people and judges read.

use itertools::Itertools;
use polycover::input::Case;
use polycover::render::visible;
use polycover::{
    Certainty, Count, Forecast, Goal, Hint, Problem, Question, Shard, Solution, Status,
};

pub const NO_MORE: &str = "that there are no more solutions is the solver's word";

/// What a caption calls the case.
pub fn title(case: &Case) -> String {
    match (&case.label, case.size) {
        (Some(label), Some(size)) if *label == size.to_string() => format!("N = {size}"),
        (Some(label), _) => visible(label),
        (None, _) => format!("Case {}", case.number),
    }
}

/// A line of plain output, under its label if it is one of a family. The rows of a range of sizes
/// make a b-file, so there one that is no proved number is a comment.
pub fn row(case: &Case, text: &str, is_term: bool) -> String {
    let comment = if case.size.is_some() && !is_term { "# " } else { "" };
    match case.label.as_ref().filter(|_| case.in_family) {
        Some(label) => format!("{comment}{} {text}\n", visible(label)),
        None => format!("{text}\n"),
    }
}

/// The value as the judges expect it, or what stands in its place.
pub fn verdict(problem: &Problem, solution: &Solution) -> String {
    let is_tiling = problem.board().is_some() && problem.goal().needs_tiling();
    match (solution.status, solution.value(), solution.bound()) {
        (Status::Optimal, Some(value), _) => value.to_string(),
        (Status::Feasible, Some(value), Some(bound)) if problem.goal().minimises() => {
            format!("{value} (at least {bound})")
        }
        (Status::Feasible, Some(value), Some(bound)) => format!("{value}..{bound}"),
        (Status::Infeasible, ..) => if is_tiling { "no tiling" } else { "no solution" }.into(),
        _ => "unknown".into(),
    }
}

/// The same as a line for a person, who could take a bare number for a count.
pub fn sentence(problem: &Problem, solution: &Solution) -> String {
    let (Some(value), Some(bound)) = (solution.value(), solution.bound()) else {
        return verdict(problem, solution) + "\n";
    };
    let so_many = |noun: &str| format!("{value} {noun}{}", if value == 1 { "" } else { "s" });
    let found = match (problem, problem.goal()) {
        (Problem::Holes(_), _) => so_many("cell") + " filled",
        (Problem::Matrix(_), Goal::Tile | Goal::Fewest) => {
            format!("a solution of {}", so_many("option"))
        }
        (_, Goal::Tile | Goal::Fewest) => format!("a tiling by {}", so_many("piece")),
        (_, Goal::Cost) => format!("a cost of {value}"),
        (_, Goal::Pack) => so_many("piece") + " placed",
        (_, Goal::Cells) => so_many("cell") + " covered",
        _ => format!("a value of {value}"),
    };
    let proved = match (problem.goal(), value == bound) {
        (Goal::Tile, _) => "; `polycover count` says how many there are",
        (Goal::Fewest, true) => ", the fewest possible",
        (Goal::Cost, true) => ", the least possible",
        (Goal::Fewest | Goal::Cost, false) => &format!(" so far; it takes at least {bound}"),
        (_, true) => ", the most possible",
        (_, false) => &format!(" so far; at most {bound} are possible"),
    };
    format!("{found}{proved}\n")
}

/// A count that is not complete is marked as a lower bound.
pub fn count(count: &Count) -> String {
    if count.is_complete { count.to_string() } else { format!(">={count}") }
}

/// How a shard ended, with any `figures`. All of them together give `whole`.
pub fn shard(shard: Shard, is_done: bool, figures: &str, whole: &str) -> String {
    match is_done {
        true => format!("shard {shard} is done{figures}; run without --shard for the {whole}"),
        false => format!("shard {shard} was stopped{figures}; run it again to go on"),
    }
}

pub fn forecast(forecast: &Forecast) -> String {
    let Forecast { solutions, solutions_error, seconds, seconds_error, samples, .. } = *forecast;
    let spread = |error: f64, value: f64| format!("+-{:.0}%", (100.0 * error / value).ceil());
    let count = match solutions {
        0.0 => "no solution was met, so their number is unknown".into(),
        ..1e4 => format!("about {solutions:.0} solutions {}", spread(solutions_error, solutions)),
        _ => format!("about {solutions:.2e} solutions {}", spread(solutions_error, solutions)),
    };
    let time = match seconds_error {
        0.0 => "an unknown time".into(),
        _ => format!("about {} {}", span(seconds), spread(seconds_error, seconds)),
    };
    format!("estimate: {count}; a search takes {time} ({samples} samples)")
}

fn span(seconds: f64) -> String {
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let (unit, size) =
        units.into_iter().find(|it| seconds >= 2.0 * it.1).unwrap_or(("seconds", 1.0));
    match seconds / size {
        number @ ..1e4 => format!("{number:.1} {unit}"),
        number => format!("{number:.1e} {unit}"),
    }
}

/// The noun for what was asked for, so that nothing is claimed of other solutions.
pub fn solution(problem: &Problem, question: &Question) -> String {
    let demands = [
        question.symmetry.map(|kind| format!(" with {kind} symmetry")),
        question.at_least.map(|value| format!(" that reaches {value}")),
        question.at_most.map(|value| match (problem, problem.goal()) {
            (_, Goal::Cost) => format!(" that costs at most {value}"),
            (Problem::Matrix(_), _) => format!(" of at most {value} options"),
            _ => format!(" in at most {value} pieces"),
        }),
    ];
    demands.into_iter().flatten().fold("solution".into(), |noun, demand| noun + &demand)
}

pub fn hint(problem: &Problem, question: &Question, hint: &Hint) -> String {
    let is_any = problem.goal() == Goal::Tile || question.at_least.or(question.at_most).is_some();
    let best = if is_any { "" } else { "best " };
    let noun = solution(problem, question);
    let piece = visible(&hint.piece().map_or(String::new(), |(name, place)| match problem {
        Problem::Matrix(matrix) => {
            format!("option {name} ({})", matrix.option_words(place.piece).join(" "))
        }
        _ => {
            let cells = place.cells.iter().filter_map(|&it| Some(problem.board()?.coordinates(it)));
            format!("`{name}` on {:?}", cells.format(" "))
        }
    }));
    match hint.certainty {
        Certainty::Forced => format!("every {best}{noun} has {piece}"),
        Certainty::Possible => format!("some {best}{noun} has {piece}; no piece is in all"),
        Certainty::Unsettled => {
            format!("some {best}{noun} has {piece}; stopped before more was known")
        }
        Certainty::Solved => format!("the board as it stands is a {best}{noun}"),
        Certainty::Infeasible => format!("no {noun}"),
        _ => "unknown".into(),
    }
}
