//! The two arguments for a region's bound: weights, and the refutation of a formula.

pub(crate) mod clauses;
mod counter;
pub(super) mod dimacs;
mod drat;
pub(crate) mod formula;
mod judge;
mod propagator;
pub(crate) mod refutation;
pub(crate) mod weighting;
