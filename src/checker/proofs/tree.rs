//! A proof by cases, with integer weights in each.
//!
//! In any case, `scale * worth` is the weight of all uses plus what each chosen placement gains over
//! its weight. The case's limits bound both. Sums have under 2^31 terms of 64 by 32 bits.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::checker::regions::{Listed, Region};
use crate::support::{Result, Watch};

/// Two cases that leave no solution out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Split {
    /// It is made; it is not.
    Placement(u32),
    /// The item is used more often than this; at most so often.
    Uses(u32, u32),
    /// One placement covers both of these cells; none does.
    Pair(u32, u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scaled {
    /// With 0, the weights speak of no worth, and can only show that there is no solution.
    pub(crate) scale: u32,
    pub(crate) weights: Vec<i64>,
}

/// A tree is its steps in preorder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Step {
    /// Rules out whatever alone would bring the bound below the target. The case goes on.
    Narrow(Scaled),
    Split(Split),
    /// The bound is below the target, which ends the case.
    Close(Scaled),
}

#[derive(Clone)]
struct Case {
    may: Vec<bool>,
    must: Vec<bool>,
    /// The least and the most uses of each item.
    limits: Vec<[i128; 2]>,
    is_closed: bool,
}

/// Succeeds if `steps` show that no solution is worth `target`.
pub(crate) fn tree(region: &Region, steps: &[Step], target: i64, watch: &Watch) -> Result<()> {
    let count = region.placements.len();
    let limits = region.items.iter().map(|item| [item.min.into(), item.max.into()]).collect();
    let mut cases =
        vec![Case { may: vec![true; count], must: vec![false; count], limits, is_closed: false }];
    for (step, number) in steps.iter().zip(1_usize..) {
        watch.check()?;
        let mut case = cases.pop().ok_or_else(|| rejected!("the tree goes on past its end"))?;
        match step {
            Step::Narrow(scaled) | Step::Close(scaled) => case.narrow(region, scaled, target)?,
            Step::Split(split) => cases.push(case.split_off(region, *split)?),
        }
        let goes_on = !matches!(step, Step::Close(_));
        let is_valid = goes_on || case.is_closed;
        ensure!(is_valid, "step {number} of the tree does not rule out the worth {target}");
        cases.extend(goes_on.then_some(case));
    }
    ensure!(cases.is_empty(), "the tree leaves a case out");
    Ok(())
}

impl Case {
    /// Becomes the first case, and returns the second.
    fn split_off(&mut self, region: &Region, split: Split) -> Result<Self> {
        let mut second = self.clone();
        let most = |item: u32| region.items.get(item as usize).map(|item| item.max);
        match split {
            Split::Placement(at) if (at as usize) < self.may.len() => {
                (self.must[at as usize], second.may[at as usize]) = (true, false);
            }
            Split::Uses(item, uses) if most(item).is_some() => {
                self.limit(item as usize, [i128::from(uses) + 1, i128::MAX]);
                second.limit(item as usize, [0, uses.into()]);
            }
            Split::Pair(a, b) if most(a) == Some(1) && most(b) == Some(1) => {
                self.limit(a as usize, [1, 1]);
                for (at, placement) in region.placements.iter().enumerate() {
                    let [has_a, has_b] = [a, b].map(|cell| placement.items.contains(&cell));
                    self.may[at] &= has_a == has_b;
                    second.may[at] &= !(has_a && has_b);
                }
            }
            _ => return Err(rejected!("the tree splits on no placement, item or pair of cells")),
        }
        Ok(second)
    }

    fn limit(&mut self, item: usize, [least, most]: [i128; 2]) {
        let limits = &mut self.limits[item];
        *limits = [limits[0].max(least), limits[1].min(most)];
    }

    /// Rules out the placements that those which must be made leave no room for.
    fn drop_blocked(&mut self, region: &Region) {
        let (mut uses, mut colours) = (vec![0; self.limits.len()], FxHashMap::default());
        for (placement, _) in region.placements.iter().zip(&self.must).filter(|it| *it.1) {
            placement.items.iter().for_each(|&item| uses[item as usize] += 1);
            colours.extend(placement.colours.iter().copied());
        }
        let has_room = |&item: &u32| uses[item as usize] < self.limits[item as usize][1];
        let agrees = |(item, own): &(u32, u32)| colours.get(item).is_none_or(|it| it == own);
        for (at, Listed { items, colours, .. }) in region.placements.iter().enumerate() {
            let fits = || items.iter().all(has_room) && colours.iter().all(agrees);
            self.may[at] = self.may[at] && (self.must[at] || fits());
        }
    }

    fn narrow(&mut self, region: &Region, scaled: &Scaled, target: i64) -> Result<()> {
        let is_whole = scaled.weights.len() == self.limits.len();
        ensure!(is_whole, "a step of the tree does not have one weight for each item");
        self.drop_blocked(region);
        let scale = i128::from(scaled.scale);
        let weight = |item: usize| i128::from(scaled.weights[item]);
        let mut spare = -scale * i128::from(target);
        for (item, [least, most]) in self.limits.iter().enumerate() {
            spare += weight(item) * if weight(item) > 0 { most } else { least };
        }
        let mut gains = vec![0; self.may.len()];
        for (at, placement) in region.placements.iter().enumerate() {
            if self.may[at] || self.must[at] {
                let own: i128 = placement.items.iter().map(|&item| weight(item as usize)).sum();
                gains[at] = scale * i128::from(placement.value) - own;
                let counts = if gains[at] > 0 { self.may[at] } else { self.must[at] };
                spare += gains[at] * i128::from(counts);
            }
        }
        self.is_closed |= spare < 0;
        if self.is_closed {
            return Ok(());
        }
        for (at, gain) in gains.into_iter().enumerate() {
            self.may[at] &= self.must[at] || spare + gain >= 0;
        }
        for item in (0..self.limits.len()).filter(|&item| weight(item) != 0) {
            let ([least, most], leeway) = (self.limits[item], spare / weight(item).abs());
            let end =
                if weight(item) > 0 { [most - leeway, most] } else { [least, least + leeway] };
            self.limit(item, end);
        }
        Ok(())
    }
}
