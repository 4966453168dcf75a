//! How much of a question an answer settles.

use crate::support::named_enum;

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
