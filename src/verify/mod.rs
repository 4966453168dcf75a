//! Checks of answers and proofs against the problem as it was stated.
//!
//! The geometry here is naive and shared with nothing else. Only this module makes a
//! [`Verified`], and renderers accept nothing less.

mod board;
pub(crate) mod formula;
pub(crate) mod geometry;
mod holes;
pub(crate) mod listing;
mod matrix;
mod propagator;
pub(crate) mod refutation;
pub(crate) mod weighting;

use crate::error::{Error, Result};
use crate::puzzle::{Placement, Problem};

/// An answer that obeys every rule of its problem. That says nothing about being the best.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified {
    placements: Vec<Placement>,
    names: Vec<String>,
    value: u64,
}

impl Verified {
    /// The pieces, ordered by their first cell, each with its cells in reading order.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// Each placement with the name of its piece. Options and the pieces of a table are named
    /// by their number, counted from 1.
    pub fn named(&self) -> impl Iterator<Item = (&str, &Placement)> {
        self.names.iter().map(String::as_str).zip(&self.placements)
    }

    /// The pieces, cells or piece values that the goal counts. A tiling counts its pieces.
    pub fn value(&self) -> u64 {
        self.value
    }
}

/// Checks a claimed answer. The error is [`Error::Rejected`], with the first broken rule.
pub fn verify_answer(problem: &Problem, placements: Vec<Placement>) -> Result<Verified> {
    Verifier::new(problem).verify(placements)
}

/// Checks many answers to one problem without repeating the preparation.
pub(crate) enum Verifier<'a> {
    Board(board::Rules<'a>),
    Holes(holes::Rules),
    Matrix(&'a crate::puzzle::Matrix),
}

impl<'a> Verifier<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        match problem {
            Problem::Board(puzzle) => Self::Board(board::Rules::new(puzzle)),
            Problem::Holes(filling) => Self::Holes(holes::Rules::new(filling)),
            Problem::Matrix(matrix) => Self::Matrix(matrix),
        }
    }

    pub(crate) fn verify(&self, mut placements: Vec<Placement>) -> Result<Verified> {
        for placement in &mut placements {
            placement.cells.sort_unstable();
        }
        placements.sort_unstable_by(|a, b| (&a.cells, a.piece).cmp(&(&b.cells, b.piece)));
        let value = match self {
            Self::Board(rules) => rules.check(&placements),
            Self::Holes(rules) => rules.check(&mut placements),
            Self::Matrix(matrix) => matrix::check(matrix, &placements),
        }
        .map_err(|fault| Error::Rejected(format!("the answer is illegal: {fault}")))?;
        let name = |placement: &Placement| match self {
            Self::Board(rules) => rules.puzzle.pieces()[placement.piece].name.clone(),
            _ => (placement.piece + 1).to_string(),
        };
        let names = placements.iter().map(name).collect();
        Ok(Verified { placements, names, value })
    }
}
