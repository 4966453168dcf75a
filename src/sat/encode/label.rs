//! What each group of clauses or rows is for. Items, cells and options are those of the cover.

use crate::cover::Tint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    /// The uses of an item.
    AtMost(usize),
    AtLeast(usize),
    Exactly(usize),
    Added,
    /// The helper variable that the options of one colour imply, with a tint of that colour.
    Colour(Tint, u32),
    OneColour(Tint),
    Hole(usize),
    /// No option of this value is anchored at the cell.
    NoAnchor(usize, u32),
    /// No option of a clique of this size is chosen.
    NoneOfClique(usize),
    /// The bound on the value, by what it counts.
    Value(super::Over),
    Waste,
    Symmetry(usize),
    /// The unit clauses that switch the bounds on.
    Question,
    /// The variable that stands in for an empty sum.
    Zero,
}

/// Where a group starts. It reaches to the start of the next.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) label: Label,
    pub(crate) clause: usize,
    pub(crate) variable: usize,
}
