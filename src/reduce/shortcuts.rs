//! The steps beyond the textbook formula, each of which can be switched off.

use crate::support::named_enum;

named_enum! {
    /// A step beyond the textbook formula.
    Shortcut, "shortcut" {
        /// Drop cells that no piece can cover.
        DeadCells = "dead-cells",
        /// Solve independent regions one by one.
        Components = "components",
        /// Order cells along the board's narrow side.
        NarrowScan = "narrow-scan",
        /// Drop a placement when another is as good and blocks nothing more.
        Dominance = "dominance",
        /// Rule out tilings by area and colouring before any search, and try colourings as weights.
        Colouring = "colouring",
        /// Start from a greedy packing.
        Greedy = "greedy",
        /// Bound the value by cell weights from the linear relaxation.
        Lp = "lp",
        /// Strengthen those weights with sets of mutually overlapping placements.
        Cliques = "cliques",
        /// Add clauses against turned and mirrored copies of a solution. Off by default: it
        /// slows varisat down on average.
        Symmetry = "symmetry",
        /// Count few solutions of each symmetric class, and weigh them.
        Classes = "classes",
    }
}

/// A set of shortcuts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shortcuts(u32);

impl Shortcuts {
    pub(crate) const ALL: Self = Self((1 << Shortcut::ALL.len()) - 1);

    pub(crate) fn with(self, shortcut: Shortcut, on: bool) -> Self {
        let bit = 1 << shortcut as u32;
        Self(if on { self.0 | bit } else { self.0 & !bit })
    }

    pub(crate) fn uses(self, shortcut: Shortcut) -> bool {
        self.0 >> shortcut as u32 & 1 == 1
    }
}
