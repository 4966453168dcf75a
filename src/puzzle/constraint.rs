//! A user's own rule on placements, beside those of the problem.

use super::Placement;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Constraint<P = Placement> {
    /// From `min` to `max` of these different placements are made.
    Range { among: Vec<P>, min: u32, max: u32 },
    /// Some placement is made where its flag is set, or is not made where it is not.
    Clause(Vec<(P, bool)>),
}
