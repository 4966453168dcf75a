//! What each group of clauses or rows is for. Items, cells and options are those of the cover.

use crate::cover::Tint;
use crate::sat::Cnf;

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

/// Moves `marks` from the clauses of `all` to `kept`, which has the first of each in the same order.
pub(super) fn follow(marks: &mut [Mark], all: &Cnf, kept: &Cnf) {
    let (mut all, mut kept) = (all.clauses(), kept.clauses().peekable());
    let (mut old, mut new) = (0, 0);
    for mark in marks {
        for clause in all.by_ref().take(mark.clause - old) {
            new += usize::from(kept.next_if_eq(&clause).is_some());
        }
        (old, mark.clause) = (mark.clause, new);
    }
}
