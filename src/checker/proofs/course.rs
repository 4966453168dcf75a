//! The placements of a sweep in the order of its scan, and what each choice blocks and costs.
//!
//! A solution's waste is at least the excess of its placements, plus the weight of each *charge*, a
//! cell or clique, that it leaves unused. A course holds a share of those terms, and every placement
//! that they depend on.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::weighting::{Set, Terms};
use crate::support::Result;

/// The words of a set of positions that are not 0, each with its index.
pub(super) type Mask = Vec<(usize, u64)>;

/// Placements of which a solution holds at most one.
pub(super) struct Group {
    /// Their positions.
    pub(super) mask: Mask,
    /// The waste if it holds none. That is endless for a cell that must be covered.
    pub(super) idle: i64,
    /// No choice at an earlier anchor uses it or blocks the last of its members.
    pub(super) opens: usize,
    /// The anchor of its last member.
    pub(super) closes: usize,
}

pub(super) struct Course<'a> {
    pub(super) terms: &'a Terms<'a>,
    /// The number of anchors.
    pub(super) length: usize,
    /// The placement at each position. They are sorted by anchor: their first cell in the scan.
    pub(super) placements: Vec<u32>,
    pub(super) anchors: Vec<usize>,
    pub(super) costs: Vec<i64>,
    /// The charged cells, the charged cliques, and then the scanned cells, which cost nothing.
    pub(super) groups: Vec<Group>,
    groups_at: Vec<Vec<usize>>,
}

/// Taking one placement at an anchor, or none.
pub(super) struct Choice<'a> {
    pub(super) position: Option<usize>,
    /// Words of positions, from that of the anchor's first placement on.
    pub(super) blocks: Vec<u64>,
    /// The charges that it does not use, and of which it blocks some member.
    pub(super) risks: Vec<&'a Group>,
}

fn mask(positions: impl IntoIterator<Item = usize>) -> Mask {
    let mut mask = Mask::new();
    for position in positions {
        match mask.last_mut() {
            Some((word, bits)) if *word == position / 64 => *bits |= 1 << (position % 64),
            _ => mask.push((position / 64, 1 << (position % 64))),
        }
    }
    mask
}

/// Less waste than there is proves less, so a sum may stop at the greatest number.
pub(super) fn capped(waste: i128) -> i64 {
    waste.clamp(0, i64::MAX.into()) as i64
}

impl Terms<'_> {
    pub(super) fn is_cell(&self, item: u32) -> bool {
        self.region.items.get(item as usize).is_some_and(|item| item.is_cell() && item.max == 1)
    }
}

impl<'a> Course<'a> {
    /// Charges `cells` and `cliques`, and each placement's excess in proportion to its cells among
    /// those. Placements overlap only where they share a cell of `order`, or a charge.
    pub(super) fn new(
        terms: &'a Terms,
        cells: &[u32],
        cliques: &[u32],
        order: &[u32],
    ) -> Result<Self> {
        let Terms { region, balance, sets, watch } = terms;
        let all_cliques = &sets[region.items.len()..];
        let are_cells = cells.iter().chain(order).all(|&item| terms.is_cell(item));
        ensure!(are_cells, "a sweep names an item that is no cell");
        let are_known = cliques.iter().all(|&clique| (clique as usize) < all_cliques.len());
        ensure!(are_known, "a sweep names a clique that the weights lack");
        let ascend = [cells, cliques].iter().all(|list| list.is_sorted_by(|a, b| a < b));
        ensure!(ascend, "a window does not list its cells and cliques in ascending order");
        let set = |&cell: &u32| &sets[cell as usize];
        let clique = |&clique: &u32| &all_cliques[clique as usize];
        let charges = cells.iter().map(set).chain(cliques.iter().map(clique));
        let uses: usize = charges.clone().map(|charge| charge.members.len()).sum();
        drop(watch.claim(60 * uses + 200 * order.len(), "the sweep")?);

        let ranks: FxHashMap<u32, usize> = order.iter().copied().zip(0..).collect();
        ensure!(ranks.len() == order.len(), "a sweep scans a cell twice");
        let items = |placement: u32| region.placements[placement as usize].items.iter();
        let anchored = |at: u32| Some((*items(at).filter_map(|item| ranks.get(item)).min()?, at));
        let members = charges.clone().flat_map(|it| &it.members).copied().sorted_unstable().dedup();
        let unscanned = || rejected!("a sweep scans no cell of some placement");
        let mut sorted = members.map(anchored).collect::<Option<Vec<_>>>().ok_or_else(unscanned)?;
        sorted.sort_unstable();
        let (anchors, placements): (Vec<_>, Vec<_>) = sorted.into_iter().unzip();
        let positions: FxHashMap<u32, usize> = placements.iter().copied().zip(0..).collect();

        let idle = |set: &Set| if set.min == 0 { set.weight.max(0) } else { i64::MAX };
        let scanned = order.iter().map(|cell| (set(cell), 0));
        let (mut lists, mut groups_at) = (Vec::new(), vec![Vec::new(); placements.len()]);
        for (set, idle) in charges.map(|set| (set, idle(set))).chain(scanned) {
            watch.check_at(lists.len())?;
            let members = set.members.iter().filter_map(|member| positions.get(member).copied());
            let members = members.sorted_unstable().collect_vec();
            members.iter().for_each(|&member| groups_at[member].push(lists.len()));
            lists.push((members, idle));
        }
        let first_rival = |own: &Vec<usize>| own.iter().map(|&at| lists[at].0[0]).min();
        let first_rivals: Vec<usize> = groups_at.iter().filter_map(first_rival).collect();
        let group = |(members, idle): (Vec<usize>, i64)| Group {
            opens: members.iter().map(|&member| anchors[first_rivals[member]]).max().unwrap_or(0),
            closes: members.last().map_or(0, |&last| anchors[last]),
            mask: mask(members),
            idle,
        };
        let share = |&placement: &u32| {
            let all = items(placement).filter(|&&item| terms.is_cell(item)).count();
            let own = items(placement).filter(|item| cells.binary_search(item).is_ok()).count();
            let excess = i128::from(capped(balance.excess[placement as usize]));
            (excess * own as i128 / all as i128) as i64
        };
        let costs = placements.iter().map(share).collect();
        let groups = lists.into_iter().map(group).collect();
        Ok(Self { terms, length: order.len(), placements, anchors, costs, groups, groups_at })
    }

    /// The position of the first placement at `anchor` or past it.
    pub(super) fn start_of(&self, anchor: usize) -> usize {
        self.anchors.partition_point(|&own| own < anchor)
    }

    /// Every choice blocks the anchor's own placements. `open` are the charges that may fall due.
    pub(super) fn choices(&self, anchor: usize, open: &[usize]) -> Vec<Choice<'_>> {
        let here = self.start_of(anchor)..self.start_of(anchor + 1);
        let (base, own) = (here.start / 64, mask(here.clone()));
        let choice = |position: Option<usize>| {
            let used = position.map_or(&[][..], |position| &self.groups_at[position]);
            let masks = used.iter().flat_map(|&group| &self.groups[group].mask).chain(&own);
            let mut blocks = Vec::new();
            for &(word, bits) in masks.filter(|&&(word, _)| word >= base) {
                blocks.resize(blocks.len().max(word - base + 1), 0);
                blocks[word - base] |= bits;
            }
            let is_hit = |&(word, bits): &(usize, u64)| {
                word >= base && blocks.get(word - base).is_some_and(|own| own & bits != 0)
            };
            let unused = open.iter().filter(|at| !used.contains(at)).map(|&at| &self.groups[at]);
            let risks = unused.filter(|group| group.mask.iter().any(is_hit)).collect();
            Choice { position, blocks, risks }
        };
        here.clone().map(Some).chain([None]).map(choice).collect()
    }
}
