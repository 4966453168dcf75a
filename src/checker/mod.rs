//! Checks of answers and proofs against the problem as it was stated.
//!
//! All that a proof trusts is here, and it imports only `puzzle` and `support`: the geometry, the
//! clauses and the counter are its own. Only this module makes a [`Verified`], and renderers accept
//! nothing less.

/// An [`Error::Rejected`] with a formatted cause.
macro_rules! rejected {
    ($($cause:tt)+) => { $crate::support::Error::Rejected(format!($($cause)+)) };
}

/// Returns that error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($cause:tt)+) => {
        let true = ($condition) else { return Err($crate::checker::rejected!($($cause)+)) };
    };
}
pub(crate) use {ensure, rejected};

mod answers;
pub(crate) mod certificates;
pub(crate) mod geometry;
pub(crate) mod proofs;
pub(crate) mod regions;

use std::borrow::Cow;

use self::answers::Rules;
use crate::puzzle::{Constraint, Placement, Problem};
use crate::support::{Error, Result};

/// An answer that obeys every rule of its problem. That says nothing about being the best.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified {
    placements: Vec<Placement>,
    /// The names of the pieces in use, run together.
    names: String,
    /// Those pieces in ascending order, each with the end of its name.
    name_ends: Vec<(usize, usize)>,
    value: u64,
}

impl Verified {
    /// The pieces, ordered by their first cell, each with its cells in reading order.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// Each placement with the name of its piece. Options without one, and the pieces of a table,
    /// go by their number, counted from 1.
    pub fn named(&self) -> impl Iterator<Item = (&str, &Placement)> {
        self.placements.iter().map(|placement| {
            let at = self.name_ends.partition_point(|&(piece, _)| piece < placement.piece);
            let start = at.checked_sub(1).map_or(0, |before| self.name_ends[before].1);
            (&self.names[start..self.name_ends[at].1], placement)
        })
    }

    /// The pieces, cells, values or costs that the goal counts. A tiling counts its pieces. Less is
    /// better if the goal [minimises](crate::Goal::minimises).
    pub fn value(&self) -> u64 {
        self.value
    }

    /// The answer, unless it breaks one of a user's `constraints`, whose cells are in reading order.
    /// `is_filling` says that the cells alone tell a placement.
    pub(crate) fn obeying(self, constraints: &[Constraint], is_filling: bool) -> Result<Self> {
        let piece = |placement: &Placement| if is_filling { 0 } else { placement.piece };
        let is_made = |wanted: &Placement| {
            let key = (&wanted.cells, piece(wanted));
            self.placements.binary_search_by_key(&key, |made| (&made.cells, piece(made))).is_ok()
        };
        let is_broken = |constraint: &Constraint| match constraint {
            Constraint::Range { among, min, max } => !(*min as usize..=*max as usize)
                .contains(&among.iter().filter(|&placement| is_made(placement)).count()),
            Constraint::Clause(choices) => choices.iter().all(|(it, made)| is_made(it) != *made),
        };
        let broken = constraints.iter().position(is_broken);
        broken.map_or(Ok(self), |constraint| Err(Error::Violated { constraint }))
    }
}

/// Checks a claimed answer. The error is [`Error::Rejected`], with the first broken rule.
pub fn verify_answer(problem: &Problem, placements: Vec<Placement>) -> Result<Verified> {
    Verifier::new(problem).verify(placements)
}

/// Checks many answers to one problem without repeating the preparation.
pub(crate) struct Verifier<'a> {
    problem: &'a Problem,
    rules: Rules<'a>,
}

impl<'a> Verifier<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        Self { problem, rules: answers::rules(problem) }
    }

    pub(crate) fn verify(&self, mut placements: Vec<Placement>) -> Result<Verified> {
        placements.iter_mut().for_each(|placement| placement.cells.sort_unstable());
        placements.sort_unstable_by(|a, b| (&a.cells, a.piece).cmp(&(&b.cells, b.piece)));
        let value = (self.rules)(&mut placements).map_err(within("the answer is illegal"))?;
        let mut name_ends = Vec::from_iter(placements.iter().map(|it| (it.piece, 0)));
        name_ends.sort_unstable();
        name_ends.dedup();
        name_ends.shrink_to_fit();
        let mut names = String::with_capacity(4 * name_ends.len());
        for (piece, end) in &mut name_ends {
            names += &name_of(self.problem, *piece);
            *end = names.len();
        }
        Ok(Verified { placements, names, name_ends, value })
    }
}

/// The name of a piece that the problem has. A table's pieces go by their number.
fn name_of(problem: &Problem, piece: usize) -> Cow<'_, str> {
    match problem {
        Problem::Board(puzzle) => (&puzzle.pieces()[piece].name).into(),
        Problem::Matrix(matrix) => matrix.option_label(piece),
        Problem::Holes(_) => piece.saturating_add(1).to_string().into(),
    }
}

/// Puts `place` in front of a rejection. Other errors keep their kind.
fn within(place: impl std::fmt::Display) -> impl FnOnce(Error) -> Error {
    move |error| if let Error::Rejected(_) = error { error.within(place) } else { error }
}
