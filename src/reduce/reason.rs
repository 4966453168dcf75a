//! Why there is no solution, or no better one.

use derive_more::{Deref, Display};

use crate::support::named_enum;

named_enum! {
    /// The argument of a [`Reason`].
    ReasonKind, "kind of reason" {
        /// The pieces do not add up to the board.
        Area = "area",
        /// A piece fits nowhere, or a cell or an item has too few options.
        Unreachable = "unreachable",
        /// The pieces do not add up to a part of the board that is cut off.
        Region = "region",
        /// The pieces do not add up to the dark and the light cells.
        Colouring = "colouring",
        /// The board lacks the symmetry that was asked for.
        Symmetry = "symmetry",
    }
}

/// A proof that a person can follow. It displays, serializes and dereferences as its sentence.
#[derive(Clone, Debug, PartialEq, Eq, Deref, Display, serde::Serialize)]
#[display("{text}")]
#[serde(transparent)]
pub struct Reason {
    /// What a program can go by.
    #[serde(skip)]
    pub kind: ReasonKind,
    #[deref(forward)]
    text: String,
}

impl ReasonKind {
    pub(crate) fn saying(self, text: String) -> Reason {
        Reason { kind: self, text }
    }
}
