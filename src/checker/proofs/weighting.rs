//! Colouring arguments, checked in integers.
//!
//! Items and cliques get weights so that each placement weighs at least `scale` times its worth.
//! No solution can then be worth more than all the weight there is, divided by `scale`.
//! Each sum has under 2^31 terms of 64 by 32 bits, so 128 bits hold it whatever a manifest says.

use serde::{Deserialize, Serialize};

use crate::checker::regions::{Item, Region};
use crate::checker::within;
use crate::support::{Result, Watch};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Weighting {
    pub(crate) scale: i64,
    /// One for each item of the region. Only an item with a minimum gains from a negative one.
    pub(crate) weights: Vec<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) cliques: Vec<Clique>,
}

/// Placements that overlap pairwise, so that a solution has at most one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clique {
    pub(crate) weight: i64,
    /// Ascending, counted from 0.
    pub(crate) placements: Vec<u32>,
}

/// What a valid weighting comes to. In every solution, `scale * worth + waste = total`.
pub(crate) struct Balance {
    pub(crate) scale: i128,
    pub(crate) total: i128,
    /// How much more each placement weighs than it must.
    pub(crate) excess: Vec<i128>,
    step: i128,
}

/// An item, or a clique as an item that is used at most once.
pub(crate) struct Set {
    /// `None` for a clique.
    pub(crate) item: Option<usize>,
    pub(crate) members: Vec<u32>,
    pub(crate) min: u32,
    pub(crate) max: u32,
    pub(crate) weight: i64,
}

/// A region under a valid weighting, which a search or sweeps go on from.
pub(crate) struct Terms<'a> {
    pub(crate) region: &'a Region,
    pub(crate) balance: Balance,
    /// The items, and then the cliques.
    pub(crate) sets: Vec<Set>,
    pub(super) watch: &'a Watch,
}

impl Weighting {
    pub(crate) fn check(&self, region: &Region, watch: &Watch) -> Result<Balance> {
        watch.check()?;
        let (given, items) = (self.weights.len(), region.items.len());
        let scale = i128::from(self.scale);
        ensure!(scale > 0, "the scale {scale} is not positive");
        ensure!(given == items, "there are {given} weights for {items} items");
        let mut total = 0;
        for (&weight, item) in self.weights.iter().zip(&region.items) {
            total += i128::from(weight) * i128::from(if weight > 0 { item.max } else { item.min });
        }
        let needed = |at: usize| scale * i128::from(region.placements[at].value);
        let mut excess = Vec::with_capacity(region.placements.len());
        for (at, placement) in region.placements.iter().enumerate() {
            watch.check_at(at)?;
            let weights = placement.items.iter().map(|&it| i128::from(self.weights[it as usize]));
            excess.push(weights.sum::<i128>() - needed(at));
        }
        for (clique, number) in self.cliques.iter().zip(1_usize..) {
            clique.check(region, watch).map_err(within(format_args!("clique {number}")))?;
            let weight = i128::from(clique.weight);
            total += weight;
            clique.placements.iter().for_each(|&at| excess[at as usize] += weight);
        }
        if let Some(at) = excess.iter().position(|&excess| excess < 0) {
            let (name, needed, weight) = (region.name(at), needed(at), needed(at) + excess[at]);
            return Err(rejected!("{name} weighs {weight}, less than the {needed} that it must"));
        }
        Ok(Balance { scale, total, excess, step: region.step().into() })
    }

    pub(crate) fn terms<'a>(&self, region: &'a Region, watch: &'a Watch) -> Result<Terms<'a>> {
        let balance = self.check(region, watch)?;
        let items = region.users(watch)?.into_iter().enumerate().map(|(at, members)| {
            let Item { min, max, .. } = region.items[at];
            Set { item: Some(at), members, min, max, weight: self.weights[at] }
        });
        let cliques = self.cliques.iter().map(|clique| {
            let (members, weight) = (clique.placements.clone(), clique.weight);
            Set { item: None, members, min: 0, max: 1, weight }
        });
        Ok(Terms { region, balance, sets: items.chain(cliques).collect(), watch })
    }
}

impl Clique {
    fn check(&self, region: &Region, watch: &Watch) -> Result<()> {
        let (members, count) = (&self.placements, region.placements.len());
        ensure!(self.weight >= 0, "its weight is negative");
        let is_known = members.last().is_none_or(|&last| (last as usize) < count);
        let is_listed = is_known && members.is_sorted_by(|a, b| a < b);
        ensure!(is_listed, "it does not list placements of its region in ascending order");
        let items = |member: u32| &region.placements[member as usize].items;
        let name = |member: u32| region.name(member as usize);
        for (index, &a) in members.iter().enumerate() {
            if index % 16 == 1 {
                watch.check()?;
            }
            let cells = || items(a).iter().filter(|&&item| region.items[item as usize].max == 1);
            let is_apart = |&&b: &&u32| !cells().any(|cell| items(b).binary_search(cell).is_ok());
            if let Some(&b) = members[..index].iter().find(is_apart) {
                return Err(rejected!("{} and {} do not overlap", name(b), name(a)));
            }
        }
        Ok(())
    }
}

impl Balance {
    /// No solution that wastes this much is worth more. It is a multiple of the region's step.
    pub(crate) fn bound(&self, waste: i64) -> i128 {
        (self.total - i128::from(waste)).div_euclid(self.scale * self.step) * self.step
    }

    /// What a solution worth `target` can waste.
    pub(crate) fn budget(&self, target: i64) -> i128 {
        self.total - self.scale * i128::from(target)
    }
}

/// A parity argument, modulo `by`: every placement weighs 0, and what must be used does not.
/// Succeeds if `weights` show so that the region has no solution.
pub(crate) fn residues(region: &Region, by: u32, weights: &[u32], watch: &Watch) -> Result<()> {
    let is_whole = by > 0 && weights.len() == region.items.len();
    ensure!(is_whole, "the residues need a modulus, and one weight for each item");
    let (modulus, mut total) = (u128::from(by), 0);
    for ((item, &weight), number) in region.items.iter().zip(weights).zip(1_usize..) {
        let is_fixed = weight == 0 || item.min == item.max;
        ensure!(is_fixed, "item {number} has a residue, but no fixed number of uses");
        total += u128::from(weight) * u128::from(item.min);
    }
    for (at, placement) in region.placements.iter().enumerate() {
        watch.check_at(at)?;
        let weight: u128 = placement.items.iter().map(|&it| u128::from(weights[it as usize])).sum();
        let residue = weight % modulus;
        ensure!(residue == 0, "{} does not weigh 0 modulo {modulus}", region.name(at));
    }
    ensure!(!total.is_multiple_of(modulus), "the items weigh 0 modulo {modulus} too");
    Ok(())
}
