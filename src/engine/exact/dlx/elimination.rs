//! A tree decomposition of the required items, by eliminating the one that adds the fewest edges.
//!
//! Two of them are neighbours if an option has both, or options of theirs share an optional item or
//! a palette. Settling the items that go last first makes the rest fall apart soonest.

use super::incidence::Incidence;
use crate::engine::exact::bits::Bits;

/// The subproblems of a larger bag could not all be remembered.
const MAX_BAG: u32 = 40;
/// A cover whose largest bag holds more than one in so many items hardly falls apart.
const ITEMS_PER_BAG: usize = 4;

pub(super) struct Elimination {
    /// When each item goes.
    pub(super) ranks: Vec<u32>,
    /// How many subproblems there are if each item of a bag is either covered or not.
    pub(super) subproblems: f64,
}

/// `None` unless the decomposition is narrow.
pub(super) fn eliminate(incidence: &Incidence) -> Option<Elimination> {
    let count = incidence.ranges.len();
    let mut left: Vec<usize> = (0..count).filter(|&it| incidence.is_required(it as u32)).collect();
    let most = MAX_BAG.min((left.len() / ITEMS_PER_BAG) as u32);
    // Each item is its own neighbour, so that its row is its bag.
    let mut rows = vec![vec![0_u64; count.div_ceil(64)]; count];
    let join = |rows: &mut [Vec<u64>], clique: &[u64]| {
        clique.members().for_each(|item| rows[item].combine(clique, |a, b| a | b));
    };
    let mut join_all = |items: &mut dyn Iterator<Item = &u32>| {
        let mut clique = vec![0; count.div_ceil(64)];
        items.for_each(|&item| clique.set(item as usize));
        join(&mut rows, &clique);
    };
    let required =
        |bit: usize| incidence.rivals[bit].iter().filter(|&&it| incidence.is_required(it));
    (0..incidence.options.len()).for_each(|bit| join_all(&mut required(bit)));
    for place in (0..incidence.set_count() as u32).filter(|&it| !incidence.is_required(it)) {
        join_all(&mut incidence.set(place).members().filter_map(|bit| required(bit).next()));
    }

    let fill = |rows: &[Vec<u64>], item: usize| {
        let (bag, size) = (&rows[item], rows[item].size());
        let missing = bag.members().map(|other| size - bag.shared(&rows[other]));
        (if size <= most { missing.sum() } else { u32::MAX }, size)
    };
    let mut fills: Vec<(u32, u32)> = (0..count).map(|item| fill(&rows, item)).collect();
    let mut found = Elimination { ranks: vec![0; count], subproblems: 0.0 };
    for rank in 0..left.len() as u32 {
        let item = left.swap_remove((0..left.len()).min_by_key(|&at| fills[left[at]])?);
        let bag = std::mem::take(&mut rows[item]);
        if bag.size() > most {
            return None;
        }
        found.ranks[item] = rank;
        found.subproblems += (bag.size() as f64).exp2();
        join(&mut rows, &bag);
        let neighbours = || bag.members().filter(|&other| other != item);
        neighbours().for_each(|other| rows[other][item / 64] &= !(1 << (item % 64)));
        neighbours().for_each(|other| fills[other] = fill(&rows, other));
    }
    Some(found)
}
