//! Prints the library's notes on right answers that could mislead.

use polycover::input::{self, Format};
use polycover::{Count, Solution, Status, Verified};

use super::source::{Case, Details};
use super::{advice, output};

/// What the notes need to know of an answer.
#[derive(Clone, Copy)]
pub enum Outcome<'a> {
    Impossible(#[expect(dead_code)] Option<&'a str>),
    Best(&'a Verified),
    Counted,
    Partial,
}

impl<'a> Outcome<'a> {
    pub fn of_solution(solution: &'a Solution) -> Self {
        match (solution.status, &solution.packing) {
            (Status::Infeasible, _) => Self::Impossible(None),
            (Status::Optimal, Some(packing)) => Self::Best(packing),
            _ => Self::Partial,
        }
    }

    pub fn of_count(count: &'a Count) -> Self {
        Self::of_census(count.is_complete, count.to_u64() == Some(0), None)
    }

    pub fn of_census(is_complete: bool, is_empty: bool, reason: Option<&'a str>) -> Self {
        match (is_complete, is_empty) {
            (false, _) => Self::Partial,
            (true, true) => Self::Impossible(reason),
            (true, false) => Self::Counted,
        }
    }
}

pub struct Notes(input::Notes);

impl Notes {
    pub fn new(details: &Details, format: Option<Format>) -> Self {
        Self(input::Notes::new(&details.keys(), format))
    }

    /// To be called once the answer to `case` is printed.
    pub fn after(&mut self, case: &Case, outcome: Outcome) {
        let outcome = match outcome {
            Outcome::Impossible(_) => input::Outcome::Impossible,
            Outcome::Best(packing) => input::Outcome::Best(packing),
            Outcome::Counted => input::Outcome::Counted,
            Outcome::Partial => input::Outcome::Partial,
        };
        if let Some(note) = self.0.after(&case.problem, outcome) {
            let note = advice::in_flags(&note.to_string());
            output::note(format_args!("note: case {}: {note}", case.number));
        }
    }
}

/// For `solve`, whose number looks like the judge's answer and is not.
pub fn judge_wants_a_count(details: &Details, format: Option<Format>) {
    if format == Some(Format::Boardcover) && details.goal.is_none() {
        output::note(
            "note: `solve` prints the number of pieces in one tiling; the BOARDCOVER judge wants \
             the number of tilings, which `polycover count` prints",
        );
    }
}
