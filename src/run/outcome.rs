//! What the [notes](crate::input::Notes) on a problem need to know of each kind of result.

use super::{Certainty, Count, Hint, Listing, Solution};
use crate::input::Outcome;
use crate::puzzle::Status;

impl<'a> From<&'a Solution> for Outcome<'a> {
    fn from(solution: &'a Solution) -> Self {
        match (solution.status, &solution.packing) {
            (Status::Infeasible, _) => Self::Impossible,
            (Status::Optimal, Some(packing)) => Self::Best(packing),
            _ => Self::Partial,
        }
    }
}

impl From<&Count> for Outcome<'_> {
    fn from(count: &Count) -> Self {
        of_census(count.is_complete, count.to_u64() == Some(0))
    }
}

impl From<&Listing> for Outcome<'_> {
    fn from(listing: &Listing) -> Self {
        of_census(listing.is_complete, listing.shown == 0)
    }
}

/// As with a count, more moves could make more solutions, and so another forced piece.
impl From<&Hint> for Outcome<'_> {
    fn from(hint: &Hint) -> Self {
        let is_empty = hint.certainty == Certainty::Infeasible;
        of_census(is_empty || hint.certainty == Certainty::Forced, is_empty)
    }
}

fn of_census(is_complete: bool, is_empty: bool) -> Outcome<'static> {
    match (is_complete, is_empty) {
        (false, _) => Outcome::Partial,
        (true, true) => Outcome::Impossible,
        (true, false) => Outcome::Counted,
    }
}
