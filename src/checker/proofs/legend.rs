//! What the variables of a region's formula mean. No clause depends on it.

use std::ops::Range;

use super::clauses::{Clauses, Lit};
use super::counter::Group;
use super::weighting::describe;
use crate::checker::regions::listing::Region;

/// Variables past the placements', in the order of their numbers.
pub(crate) enum Helper {
    /// True just when none of these placements is made.
    Unused {
        among: Among,
        placements: Vec<Lit>,
    },
    Counter(Counter),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Among {
    Item(usize),
    Clique {
        budget: usize,
        clique: usize,
    },
    /// The placements that give this item of a matrix one and the same colour.
    Colour(u32),
}

/// What a counter keeps within its limit.
#[derive(Clone, Copy)]
pub(crate) enum Counted {
    Uses(usize),
    /// The placements that could use an item, and are not made.
    Misses(usize),
    Colours(u32),
    Waste(usize),
}

pub(crate) struct Counter {
    pub(crate) counted: Counted,
    pub(crate) groups: Vec<Group>,
    /// For each variable: it says that this group and the later ones weigh at most that much.
    pub(crate) rooms: Vec<(usize, i128)>,
    /// The last of them asserts the first variable.
    pub(crate) clauses: Range<usize>,
}

/// The comments of the formula's file: what it says, and then a line for each variable.
pub(crate) fn comments<'a>(
    region: &'a Region,
    number: usize,
    target: i64,
    cnf: &'a Clauses,
) -> impl Iterator<Item = String> {
    let placements = (0..region.placements.len()).map(|at| format!("is {}", describe(region, at)));
    let meanings = placements.chain(cnf.helpers.iter().flat_map(Helper::meanings));
    let title = format!("polycover certificate: nothing in region {number} is worth {target}");
    let lines = meanings.zip(1_usize..).map(|(meaning, at)| format!("variable {at} {meaning}"));
    [title].into_iter().chain(lines)
}

impl Helper {
    fn meanings(&self) -> Vec<String> {
        match self {
            Self::Unused { among, placements } => {
                let what = match among {
                    Among::Item(item) => format!("item {} is not used", item + 1),
                    Among::Clique { budget, clique } => {
                        format!("clique {} of budget {} is not used", clique + 1, budget + 1)
                    }
                    Among::Colour(item) => format!("the matrix's item {} lacks a colour", item + 1),
                };
                let numbers = placements.iter().map(|lit| format!(" {}", lit.variable() + 1));
                vec![format!("says that {what}: none of{}", String::from_iter(numbers))]
            }
            Self::Counter(Counter { counted, groups, rooms, .. }) => {
                let what = match counted {
                    Counted::Uses(item) => format!("the uses of item {}", item + 1),
                    Counted::Misses(item) => format!("the unmade placements of item {}", item + 1),
                    Counted::Colours(item) => {
                        format!("the colours of the matrix's item {}", item + 1)
                    }
                    Counted::Waste(budget) => {
                        format!("the units of waste in budget {}", budget + 1)
                    }
                };
                let steps = groups.len();
                let meaning = |&(group, room): &(usize, i128)| {
                    format!("says that {what} grow by at most {room} after step {group} of {steps}")
                };
                rooms.iter().map(meaning).collect()
            }
        }
    }
}
