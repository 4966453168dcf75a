//! A colouring argument, checked in integers.
//!
//! Items and cliques get weights so that each placement weighs at least `scale` times its worth.
//! No solution can then be worth more than all the weight there is, divided by `scale`.
//! Each sum has under 2^31 terms of 64 by 32 bits, so 128 bits hold it whatever a manifest says.

use num_integer::Integer;
use serde::{Deserialize, Serialize};

use crate::checker::regions::listing::{Region, Subject};
use crate::support::{Error, Result, Watch};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Weighting {
    pub(crate) scale: i64,
    /// One for each item of the region. Only an item with a minimum gains from a negative one.
    pub(crate) weights: Vec<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) cliques: Vec<Clique>,
}

/// Placements that overlap pairwise, so that a solution has at most one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clique {
    pub(crate) weight: i64,
    /// Ascending, counted from 0.
    pub(crate) placements: Vec<u32>,
}

/// What a valid weighting comes to.
pub(crate) struct Balance {
    pub(crate) total: i128,
    /// How much more each placement weighs than it must.
    pub(crate) excess: Vec<i128>,
    /// No solution is worth more. It is a multiple of `step`, as every solution's worth is.
    pub(crate) bound: i128,
    pub(crate) step: i128,
}

impl Weighting {
    pub(crate) fn check(&self, region: &Region, watch: &Watch) -> Result<Balance> {
        watch.check()?;
        let refuse = |fault: String| Err(Error::Rejected(fault));
        if self.scale <= 0 {
            return refuse(format!("the scale {} is not positive", self.scale));
        }
        if self.weights.len() != region.items.len() {
            return refuse(format!(
                "there are {} weights for {} items",
                self.weights.len(),
                region.items.len()
            ));
        }
        let mut total = 0;
        for (&weight, item) in self.weights.iter().zip(&region.items) {
            total += i128::from(weight) * i128::from(if weight > 0 { item.max } else { item.min });
        }
        let weight_of = |items: &[u32]| {
            items.iter().map(|&i| i128::from(self.weights[i as usize])).sum::<i128>()
        };
        let mut excess = Vec::with_capacity(region.placements.len());
        for (step, placement) in region.placements.iter().enumerate() {
            watch.check_at(step)?;
            let needed = i128::from(self.scale) * i128::from(placement.value);
            excess.push(weight_of(&placement.items) - needed);
        }
        for (clique, number) in self.cliques.iter().zip(1_usize..) {
            if let Some(fault) = clique.fault(region, watch)? {
                return refuse(format!("clique {number} {fault}"));
            }
            total += i128::from(clique.weight);
            clique
                .placements
                .iter()
                .for_each(|&member| excess[member as usize] += i128::from(clique.weight));
        }
        if let Some(light) = excess.iter().position(|&excess| excess < 0) {
            let needed = i128::from(self.scale) * i128::from(region.placements[light].value);
            let (name, weight) = (describe(region, light), needed + excess[light]);
            return refuse(format!("{name} weighs {weight}, less than the {needed} that it must"));
        }
        let step = i128::from(value_step(region));
        let bound = total.div_euclid(i128::from(self.scale) * step) * step;
        Ok(Balance { total, excess, bound, step })
    }
}

impl Clique {
    fn fault(&self, region: &Region, watch: &Watch) -> Result<Option<String>> {
        if self.weight < 0 {
            return Ok(Some("has a negative weight".into()));
        }
        let is_known =
            self.placements.last().is_none_or(|&last| (last as usize) < region.placements.len());
        if !is_known || !self.placements.is_sorted_by(|a, b| a < b) {
            return Ok(Some("does not list placements of its region in ascending order".into()));
        }
        let items = |member: u32| &region.placements[member as usize].items;
        for (index, &a) in self.placements.iter().enumerate() {
            if index % 16 == 1 {
                watch.check()?;
            }
            let is_shared = |item: &u32, b: u32| {
                region.items[*item as usize].max == 1 && items(b).binary_search(item).is_ok()
            };
            let apart = self.placements[..index]
                .iter()
                .find(|&&b| !items(a).iter().any(|item| is_shared(item, b)));
            if let Some(&b) = apart {
                let [a, b] = [a, b].map(|member| describe(region, member as usize));
                return Ok(Some(format!("is none: {b} and {a} do not overlap")));
            }
        }
        Ok(None)
    }
}

/// Every solution's worth in the region is a multiple of this positive number.
pub(crate) fn value_step(region: &Region) -> i64 {
    region.placements.iter().fold(0, |step: u32, listed| step.gcd(&listed.value)).max(1).into()
}

pub(crate) fn describe(region: &Region, placement: usize) -> String {
    let listed = &region.placements[placement];
    let cells = listed.items.iter().filter_map(|&item| match region.items[item as usize].subject {
        Subject::Cell(cell) => Some(cell.to_string()),
        _ => None,
    });
    match cells.collect::<Vec<_>>().join(" ") {
        cells if cells.is_empty() => format!("option {}", listed.piece + 1),
        cells => format!("piece {} on {cells}", listed.piece + 1),
    }
}
