//! The table of methods. It feeds the switches, the help, the trace and the random tests.

use super::Proof;
use crate::support::named_enum;

named_enum! {
    /// A way to solve or count, which takes turns with the others that suit a problem.
    /// [`Settings::with_method`](crate::Settings::with_method) switches one off.
    Method, "method" {
        /// varisat on the formula.
        Sat = "sat",
        /// Depth-first search that branches on the item with the fewest options.
        Dlx = "dlx",
        /// A sweep over the board that merges equal frontiers.
        Frontier = "frontier",
        /// A rough linear relaxation with cliques, for any size, and its rounding.
        Relaxation = "relaxation",
        /// Branch and bound on the exact relaxation, for up to 2,047 items.
        Branch = "branch",
        /// The items' equations modulo small primes.
        Residues = "residues",
        /// A search for tilings by rectangles that fills the narrowest valley first.
        Skyline = "skyline",
        /// Boxes in a box, placed only at sums of their sides.
        Positions = "positions",
        /// A search for one solution that learns where to branch.
        Learner = "learner",
        /// That search among the tilings that a symmetry keeps.
        Symmetric = "symmetric",
        /// A beam that fills the board from one side with limited pieces.
        Front = "front",
        /// Repacking a large board strip by strip.
        Strips = "strips",
        /// Strips that cover ever more of the required cells.
        Filler = "filler",
        /// Tiling a small box and repeating it.
        Bricks = "bricks",
        /// Bounds from sweeps over bands of a wide board.
        Windows = "windows",
        /// A count that fills a narrow board cell by cell from tables.
        Ordered = "ordered",
        /// A count that remembers subproblems, in the order of a tree decomposition.
        Memo = "memo",
        /// A count in a table over the subsets of a narrow front, or of few items.
        Subsets = "subsets",
        /// The domino tilings of a flat board as a determinant.
        Determinant = "determinant",
    }
}

impl Method {
    pub(super) fn gives(self, proof: Proof) -> bool {
        match proof {
            Proof::Lp | Proof::Cliques => self == Self::Relaxation,
            Proof::Unsat => self == Self::Sat,
            Proof::Search => matches!(self, Self::Dlx | Self::Learner | Self::Skyline),
            proof => proof.name() == self.name(),
        }
    }
}
