//! The engines by name, and what each must be able to do. A new one is a file and an entry here.

use super::Task;
use super::auto::Auto;
use super::census::{Census, Counted, Visit};
use super::exact::{dlx::Dlx, frontier::Frontier, sat::Sat};
use crate::cover::Cover;
use crate::support::{Error, Result, named_enum};

named_enum! {
    /// The method of search.
    Engine, "engine" {
        /// varisat first; the others join when it does not finish soon.
        Auto = "auto",
        /// varisat, or the outside solver in [`Settings::solver`].
        Sat = "sat",
        /// A sweep over the board that merges equal frontiers.
        Frontier = "frontier",
        /// Depth-first exact-cover search.
        Dlx = "dlx",
        /// The plain reference, which shares no geometry with the others.
        Backtrack = "backtrack",
    }
}

impl Engine {
    /// `None` for the reference, which works on problems and not on covers.
    pub(crate) fn method(self) -> Option<&'static dyn Method> {
        match self {
            Self::Auto => Some(&Auto),
            Self::Sat => Some(&Sat),
            Self::Frontier => Some(&Frontier),
            Self::Dlx => Some(&Dlx),
            Self::Backtrack => None,
        }
    }

    pub(super) fn refuse_clauses(self, cover: &Cover) -> Result<()> {
        let refusal = Error::Unhonoured {
            engine: self.name(),
            what: "added clauses",
            able: "auto, sat and backtrack",
        };
        if cover.clauses.is_empty() { Ok(()) } else { Err(refusal) }
    }
}

pub(crate) trait Method: Sync {
    /// Refuses a cover that it cannot express, and says which engines can.
    fn admit(&self, cover: &Cover) -> Result<()>;

    /// Enters packings and bounds in the ledger until it closes, or the watch stops.
    fn optimise(&self, task: Task) -> Result<()>;

    /// The number of solutions that reach the target.
    fn count(&self, census: Census) -> Result<Counted>;

    /// Shows those solutions, in the same order on every run.
    fn each(&self, census: Census, visit: Visit) -> Result<()>;
}
