//! The placements of a sweep in the order of its scan, and what each choice blocks and costs.
//!
//! Under a weighting, `scale * worth + waste = total` for every solution. The waste is at least the
//! excess of its placements, plus the weight of each *charge*, a cell or clique, that it leaves
//! unused. A course holds a share of those terms, and every placement that they depend on.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::weighting::{Balance, Weighting};
use crate::checker::regions::listing::Region;
use crate::support::{Error, Result, Watch};

/// The words of a set of positions that are not 0, each with its index.
pub(super) type Mask = Vec<(usize, u64)>;

/// A region under a valid weighting.
pub(super) struct Terms<'a> {
    pub(super) region: &'a Region,
    pub(super) weighting: &'a Weighting,
    pub(super) balance: Balance,
    /// The placements of each item.
    pub(super) users: Vec<Vec<u32>>,
}

/// Placements of which a solution holds at most one.
pub(super) struct Group {
    /// Their positions, in ascending order.
    members: Vec<usize>,
    pub(super) mask: Mask,
    /// The waste if it holds none. That is endless for a cell that must be covered.
    pub(super) idle: i64,
    /// No choice at an earlier anchor uses it or blocks the last of its members.
    pub(super) opens: usize,
}

pub(super) struct Course {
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

impl<'a> Terms<'a> {
    pub(super) fn new(region: &'a Region, weighting: &'a Weighting, watch: &Watch) -> Result<Self> {
        let balance = weighting.check(region, watch)?;
        let mut users = vec![Vec::new(); region.items.len()];
        for (listed, number) in region.placements.iter().zip(0..) {
            watch.check_at(number as usize)?;
            listed.items.iter().for_each(|&item| users[item as usize].push(number));
        }
        Ok(Self { region, weighting, balance, users })
    }

    /// The least waste that keeps a solution below `target`.
    pub(super) fn too_much(&self, target: i64) -> Result<i64> {
        let budget = self.balance.total - i128::from(self.weighting.scale) * i128::from(target);
        i64::try_from(budget.max(-1) + 1)
            .map_err(|_| Error::Rejected("the budget for waste does not fit in 64 bits".into()))
    }

    pub(super) fn is_cell(&self, item: u32) -> bool {
        self.region.items.get(item as usize).is_some_and(|item| item.is_cell() && item.max == 1)
    }
}

impl Course {
    /// Charges `cells` and `cliques`, and each placement's excess in proportion to its cells among
    /// those. Placements overlap only where they share a cell of `order`, or a charge.
    pub(super) fn new(
        terms: &Terms,
        [cells, cliques, order]: [&[u32]; 3],
        watch: &Watch,
    ) -> Result<Self> {
        let Terms { region, weighting, balance, users } = terms;
        let refuse = |fault: &str| Error::Rejected(fault.into());
        if !cells.iter().chain(order).all(|&item| terms.is_cell(item)) {
            return Err(refuse("a sweep names an item that is no cell"));
        } else if cliques.iter().any(|&clique| clique as usize >= weighting.cliques.len()) {
            return Err(refuse("a sweep names a clique that the weights lack"));
        } else if [cells, cliques].iter().any(|list| !list.is_sorted_by(|a, b| a < b)) {
            return Err(refuse("a window does not list its cells and cliques in ascending order"));
        }
        let of_cell = |&cell: &u32| match region.items[cell as usize].min {
            0 => (&users[cell as usize], weighting.weights[cell as usize].max(0)),
            _ => (&users[cell as usize], i64::MAX),
        };
        let cliques = cliques.iter().map(|&clique| &weighting.cliques[clique as usize]);
        let charges: Vec<(&Vec<u32>, i64)> = cells
            .iter()
            .map(of_cell)
            .chain(cliques.map(|it| (&it.placements, it.weight)))
            .collect();
        let uses = charges.iter().map(|(members, _)| members.len()).sum::<usize>();
        drop(watch.claim(60 * uses + 200 * order.len(), "the sweep")?);

        let ranks: FxHashMap<u32, usize> = order.iter().copied().zip(0..).collect();
        if ranks.len() < order.len() {
            return Err(refuse("a sweep scans a cell twice"));
        }
        let items = |placement: u32| region.placements[placement as usize].items.iter();
        let anchored = |&placement: &u32| {
            let anchor = items(placement).filter_map(|item| ranks.get(item)).min();
            Ok((
                *anchor.ok_or_else(|| refuse("a sweep scans no cell of some placement"))?,
                placement,
            ))
        };
        let mut members: Vec<u32> = charges.iter().flat_map(|charge| charge.0).copied().collect();
        members.sort_unstable();
        members.dedup();
        let mut sorted = members.iter().map(anchored).collect::<Result<Vec<_>>>()?;
        sorted.sort_unstable();
        let (anchors, placements): (Vec<usize>, Vec<u32>) = sorted.into_iter().unzip();
        let positions: FxHashMap<u32, usize> = placements.iter().copied().zip(0..).collect();

        let (mut groups, mut groups_at) = (Vec::new(), vec![Vec::new(); placements.len()]);
        for (list, idle) in charges.into_iter().chain(order.iter().map(|c| (of_cell(c).0, 0))) {
            watch.check_at(groups.len())?;
            let mut members: Vec<usize> =
                list.iter().filter_map(|placement| positions.get(placement).copied()).collect();
            members.sort_unstable();
            members.iter().for_each(|&member| groups_at[member].push(groups.len()));
            groups.push(Group { mask: mask(members.iter().copied()), members, idle, opens: 0 });
        }
        let first_rival = |own: &Vec<usize>| own.iter().map(|&at| groups[at].members[0]).min();
        let first_rivals: Vec<usize> = groups_at.iter().filter_map(first_rival).collect();
        for group in &mut groups {
            let threats = group.members.iter().map(|&member| anchors[first_rivals[member]]);
            group.opens = threats.max().unwrap_or(0);
        }
        let share = |&placement: &u32| {
            let all = items(placement).filter(|&&item| terms.is_cell(item)).count();
            let own = items(placement).filter(|item| cells.binary_search(item).is_ok()).count();
            (i128::from(capped(balance.excess[placement as usize])) * own as i128 / all as i128)
                as i64
        };
        let costs = placements.iter().map(share).collect();
        Ok(Self { placements, anchors, costs, groups, groups_at })
    }

    /// The waste of the charges that no placement can use.
    pub(super) fn dead_weight(&self) -> i64 {
        let dead = self.groups.iter().filter(|group| group.members.is_empty());
        dead.fold(0, |sum, group| sum.saturating_add(group.idle))
    }

    /// The last anchor of a charge that opens before `anchor`.
    pub(super) fn last_open_at(&self, anchor: usize) -> usize {
        let early = self.groups.iter().filter(|group| group.opens < anchor && group.idle > 0);
        early.map(|group| self.last_anchor(group)).max().unwrap_or(0)
    }

    /// The position of the first placement at `anchor` or past it.
    pub(super) fn start_of(&self, anchor: usize) -> usize {
        self.anchors.partition_point(|&own| own < anchor)
    }

    /// The charges that cost anything, by the anchor at which they open, the last first.
    pub(super) fn charges(&self) -> Vec<usize> {
        let mut all = Vec::from_iter((0..self.groups.len()).filter(|&at| self.groups[at].idle > 0));
        all.sort_unstable_by_key(|&at| Reverse(self.groups[at].opens));
        all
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
            let risks =
                open.iter().filter(|group| !used.contains(group)).map(|&at| &self.groups[at]);
            let risks = risks.filter(|group| group.mask.iter().any(is_hit)).collect();
            Choice { position, blocks, risks }
        };
        here.clone().map(Some).chain([None]).map(choice).collect()
    }

    /// The anchor of a group's last member.
    pub(super) fn last_anchor(&self, group: &Group) -> usize {
        group.members.last().map_or(0, |&last| self.anchors[last])
    }
}
