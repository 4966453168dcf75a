//! Other solvers' files, each format's writer beside its reader, and the way to run such a solver.
//!
//! An export and a solver that an engine starts get the same [`Formula`].

mod clauses;
mod constraints;
mod formula;
pub(crate) mod json;
pub(crate) mod linear;
mod lp;
mod minizinc;
mod opb;
#[cfg(feature = "native")]
pub(crate) mod program;
pub(crate) mod solution;
pub(crate) mod tools;
#[cfg(feature = "native")]
pub(crate) mod trust;

pub(crate) use constraints::{Constraints, decimal};
pub(crate) use formula::{Body, Formula, Notes};

use crate::support::named_enum;

named_enum! {
    /// A format that other solvers read.
    #[derive(Default)]
    Target, "export format" {
        /// DIMACS CNF, for SAT solvers and model counters.
        #[default]
        Dimacs = "dimacs",
        /// Weighted CNF as the MaxSAT Evaluations use it since 2022.
        Wcnf = "wcnf",
        /// Weighted CNF with a `p wcnf` line.
        WcnfOld = "wcnf-old",
        /// Pseudo-Boolean constraints.
        Opb = "opb",
        /// The CPLEX LP format, for integer programming.
        Lp = "lp",
        /// CNF with cubes that split it into independent questions.
        Icnf = "icnf",
        /// Knuth's exact-cover format.
        Dlx = "dlx",
        /// The items and options as JSON, for an encoding of your own.
        Json = "json",
        /// A MiniZinc model, for constraint solvers.
        Minizinc = "minizinc",
    }
}

impl Target {
    /// The usual file name extension.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Dimacs => "cnf",
            Self::WcnfOld => "wcnf",
            Self::Minizinc => "mzn",
            _ => self.name(),
        }
    }

    /// What starts a comment.
    pub(crate) fn mark(self) -> &'static str {
        match self {
            Self::Opb => "*",
            Self::Lp => "\\",
            Self::Dlx => "|",
            Self::Minizinc => "%",
            _ => "c",
        }
    }

    pub(crate) fn has_clauses(self) -> bool {
        matches!(self, Self::Dimacs | Self::Icnf) || self.has_soft_clauses()
    }

    pub(crate) fn has_soft_clauses(self) -> bool {
        matches!(self, Self::Wcnf | Self::WcnfOld)
    }

    /// Whether it lists items and options by name, in place of clauses or rows.
    pub(crate) fn has_names(self) -> bool {
        matches!(self, Self::Dlx | Self::Json)
    }

    pub(crate) fn has_objective(self) -> bool {
        !matches!(self, Self::Dimacs | Self::Icnf | Self::Dlx)
    }
}

/// The number of each variable, in a file whose variables are not just binaries named like `x1`.
pub(crate) type Names = rustc_hash::FxHashMap<String, u32>;

/// A formula, as far as reading its solver's answer goes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape<'a> {
    pub(crate) target: Target,
    pub(crate) variables: usize,
    /// An LP file's variables in the order in which it first names them, as GLPK numbers them.
    pub(crate) columns: &'a [u32],
    pub(crate) names: Option<&'a Names>,
}
