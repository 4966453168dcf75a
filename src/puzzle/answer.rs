//! The pieces of an answer, what else may be asked of one, and how much of a question it settles.

use super::Cell;
use crate::support::named_enum;

/// One piece of a claimed answer. It proves nothing until the verifier has seen it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Placement {
    /// The index of the piece in its puzzle, or of the option in its matrix. In hole filling the
    /// cells say it all, and the verifier fills in a piece of the table, in reading order.
    pub piece: usize,
    /// The covered cells. An option of a matrix has none.
    pub cells: Vec<Cell>,
}

impl Placement {
    /// Claims that `piece` lies on `cells`.
    pub fn new(piece: usize, cells: Vec<Cell>) -> Self {
        Self { piece, cells }
    }
}

/// A user's own rule on placements, beside those of the problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Constraint<P = Placement> {
    /// From `min` to `max` of these different placements are made.
    Range { among: Vec<P>, min: u32, max: u32 },
    /// Some placement is made where its flag is set, or is not made where it is not.
    Clause(Vec<(P, bool)>),
}

named_enum! {
    /// A kind of map of the board, as it is drawn, onto itself. A solution has the symmetry if some
    /// map of that kind takes the cells of each piece to those of a piece, whatever their names.
    Symmetry, "symmetry" {
        /// A turn by 180 degrees; on a solid board, about any axis.
        HalfTurn = "half-turn",
        /// A turn by 90 degrees, likewise.
        QuarterTurn = "quarter-turn",
        /// A reflection in any line or plane, the diagonal ones included.
        Mirror = "mirror",
    }
}

named_enum! {
    /// How far a run got.
    Status, "status" {
        /// The packing is the best, or a tiling was found.
        Optimal = "optimal",
        /// There is a packing, but a better one is not ruled out.
        Feasible = "feasible",
        /// There is no solution.
        Infeasible = "infeasible",
        /// There is neither a solution nor a proof that none exists.
        Unknown = "unknown",
    }
}

impl Status {
    /// Whether the question is answered.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Optimal | Self::Infeasible)
    }
}
