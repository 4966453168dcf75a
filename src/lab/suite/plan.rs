//! What a suite is asked for.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::engine::{Settings, Shortcut};
use crate::export::{Request, Target};
use crate::sat::backend::Outside;
use crate::support::packed::Packing;
use crate::support::{Result, refuse};

/// What a [`Suite`](super::Suite) makes and keeps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// How formulas are built. By default no bound of polycover's own does the solver's work.
    pub settings: Settings,
    /// DIMACS, or in place of twins one file with an objective: WCNF, OPB or LP.
    pub format: Target,
    /// In place of twins: one formula whose projected models are the solutions, with their number.
    pub counting: bool,
    /// The program and arguments of a solver that measures every formula. Without one, varisat
    /// measures them if there is a band of `seconds` or `conflicts`.
    pub solver: Option<Vec<String>>,
    /// Keeps only the formulas that take this much processor time.
    pub seconds: Option<RangeInclusive<Duration>>,
    /// Keeps only those that take this many conflicts, which do not depend on the machine.
    pub conflicts: Option<RangeInclusive<u64>>,
    /// Keeps this many different formulas. Of twins, half are satisfiable, rounded up.
    pub wanted: Option<usize>,
    /// How the files are packed.
    pub packing: Option<Packing>,
}

impl Default for Plan {
    fn default() -> Self {
        let helps = [Shortcut::Lp, Shortcut::Cliques, Shortcut::Colouring, Shortcut::Greedy];
        let usual = Request::new(Target::Dimacs).settings;
        let settings = helps.into_iter().fold(usual, |settings, step| settings.with(step, false));
        Self {
            settings,
            format: Target::Dimacs,
            counting: false,
            solver: None,
            seconds: None,
            conflicts: None,
            wanted: None,
            packing: Some(Packing::Xz),
        }
    }
}

impl Plan {
    pub(super) fn has_twins(&self) -> bool {
        self.format == Target::Dimacs && !self.counting
    }

    pub(super) fn has_band(&self) -> bool {
        self.seconds.is_some() || self.conflicts.is_some()
    }

    pub(super) fn validate(&self) -> Result<()> {
        use Target::{Dimacs, Lp, Opb, Wcnf, WcnfOld};
        let lossy = [Shortcut::Dominance, Shortcut::Symmetry].into_iter();
        let lossy = lossy.filter(|_| self.counting).find(|&step| self.settings.uses(step));
        let format = self.format;
        let is_backwards = self.seconds.iter().any(|band| band.is_empty())
            || self.conflicts.iter().any(|band| band.is_empty());
        if let Some(step) = lossy {
            refuse!("`with = {step}` loses solutions, so the formula would have another count");
        } else if ![Dimacs, Wcnf, WcnfOld, Opb, Lp].contains(&format) {
            refuse!("a suite is in dimacs, wcnf, wcnf-old, opb or lp, and not in {format}");
        } else if format != Dimacs && self.counting {
            refuse!("model counters read dimacs, and not {format}");
        } else if format != Dimacs && self.has_band() && self.solver.is_none() {
            refuse!("varisat cannot measure {format}; name a solver that reads it");
        } else if is_backwards {
            refuse!("the range ends before it starts");
        }
        self.solver.as_deref().map_or(Ok(()), Outside::find)
    }

    pub(super) fn solver_name(&self) -> String {
        self.solver.as_ref().map_or("varisat".into(), shell_words::join)
    }
}
