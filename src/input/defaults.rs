//! What a puzzle means where neither its file nor its caller says. No other place has such a default.

use super::sets::Set;
use crate::puzzle::{Copies, Goal, Moves};

/// Where a puzzle's pieces are stated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// Without a file, for a caller whose usual goal this is.
    Caller(Goal),
    /// In a file of the current version, or of none.
    File,
    /// In a file that says `version = 1` or `2`, and so keeps the defaults and readings of its time.
    OldFile,
}

/// What file and caller say between them.
pub(super) struct Said {
    pub(super) origin: Origin,
    pub(super) goal: Option<Goal>,
    pub(super) moves: Option<Moves>,
    pub(super) copies: Option<Copies>,
    pub(super) set: Option<Set>,
    /// How many pieces are listed beside the set.
    pub(super) listed: usize,
    pub(super) is_solid: bool,
    pub(super) has_costs: bool,
}

pub(super) struct Settled {
    pub(super) goal: Goal,
    pub(super) moves: Moves,
    pub(super) set_copies: Copies,
    pub(super) listed_copies: Copies,
    /// Whether `moves` flips for the set's sake alone, so that listed pieces keep their side.
    pub(super) only_set_flips: bool,
}

impl Said {
    pub(super) fn settle(self) -> Settled {
        let goal = self.goal.unwrap_or(match self.origin {
            _ if self.has_costs => Goal::Cost,
            Origin::Caller(usual) if self.set.is_none() => usual,
            _ => Goal::Tile,
        });
        // On a solid board a flat piece turns over anyway.
        let only_set_flips = self.moves.is_none()
            && self.origin != Origin::OldFile
            && self.set.is_some_and(Set::is_free)
            && !self.is_solid;
        let moves = self.moves.unwrap_or(if only_set_flips { Moves::Flip } else { Moves::Rotate });
        // Under any other goal the question is which of them fit.
        let one = if goal == Goal::Tile { Copies::exactly(1) } else { Copies::at_most(1) };
        let is_lone = self.set.is_none() && self.listed == 1;
        let listed = match self.origin {
            Origin::Caller(_) => Copies::ANY,
            Origin::File if is_lone || goal.minimises() => Copies::ANY,
            Origin::File | Origin::OldFile => one,
        };
        let [set_copies, listed_copies] = [one, listed].map(|usual| self.copies.unwrap_or(usual));
        Settled { goal, moves, set_copies, listed_copies, only_set_flips }
    }
}
