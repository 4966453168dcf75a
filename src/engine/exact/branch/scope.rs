//! What is left of a cover in one node, and what weights prove about it, in integers.
//!
//! The checker's tree deduces at least as much from the same steps.

use crate::bound::simplex::Scope;
use crate::checker::proofs::tree::{Scaled, Split};
use crate::cover::{Cover, Item, Tint};

/// Rounding to this scale costs a small fraction of a value.
const FINEST_SCALE: f64 = (1 << 20) as f64;
/// An option has some thousand items at most, so its weight fits 64 bits.
const MAX_WEIGHT: f64 = (1_u64 << 44) as f64;

/// Integer weights near `duals`. A ray has no scale of its own.
pub(super) fn rounded(duals: &[f64], is_ray: bool) -> Scaled {
    let room = MAX_WEIGHT / duals.iter().fold(1e-9, |most, dual| dual.abs().max(most));
    let factor = if is_ray { room / 16.0 } else { room.clamp(1.0, FINEST_SCALE).floor() };
    let exact = |dual: &f64| (dual * factor).clamp(-MAX_WEIGHT, MAX_WEIGHT).round() as i64;
    Scaled {
        scale: if is_ray { 0 } else { factor as u32 },
        weights: duals.iter().map(exact).collect(),
    }
}

impl Scope {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.open[..]) + size_of_val(&self.taken[..]) + size_of_val(&self.ranges[..])
    }

    /// The first case of `split`, or the second.
    pub(super) fn case(&self, cover: &Cover, split: Split, is_first: bool) -> Self {
        let mut case = self.clone();
        match split {
            Split::Placement(option) if is_first => case.take(cover, &[option]),
            Split::Placement(option) => case.open.retain(|&other| other != option),
            Split::Uses(item, uses) if is_first => case.ranges[item as usize].min = uses + 1,
            Split::Uses(item, uses) => {
                case.ranges[item as usize].max = uses;
                case.take(cover, &[]);
            }
            Split::Pair(a, b) => {
                let mut shared = vec![0_u8; cover.option_count()];
                let users = [a, b].into_iter().flat_map(|cell| &cover.users()[cell]);
                users.for_each(|&option| shared[option as usize] += 1);
                case.open.retain(|&option| shared[option as usize] != if is_first { 1 } else { 2 });
                let range = &mut case.ranges[a as usize];
                range.min = range.min.max(is_first.into()).min(range.max);
            }
        }
        case
    }

    /// Takes `options`, and drops those that no room is left for.
    pub(super) fn take(&mut self, cover: &Cover, options: &[u32]) {
        self.taken.extend(options);
        let uses = cover.uses(&self.taken);
        let is_full =
            Vec::from_iter(uses.iter().zip(&self.ranges).map(|(&uses, it)| uses >= it.max));
        let tints = Vec::from_iter(options.iter().flat_map(|&option| cover.tints_of(option)));
        let clashes = |own: &Tint| {
            tints.iter().any(|it| own.palette == it.palette && own.colour != it.colour)
        };
        self.open.retain(|&option| {
            !cover.options[option].iter().any(|&item| is_full[item as usize])
                && (tints.is_empty() || !cover.tints_of(option).iter().any(clashes))
        });
    }

    /// Where nothing is open, the weights that show exactly what the taken options come to.
    pub(super) fn final_weights(&self, cover: &Cover) -> Scaled {
        let off = |(uses, it): (u32, &Item)| i64::from(uses > it.max) - i64::from(uses < it.min);
        let weights =
            Vec::from_iter(cover.uses(&self.taken).into_iter().zip(&self.ranges).map(off));
        Scaled { scale: weights.iter().all(|&weight| weight == 0).into(), weights }
    }

    /// Drops what `scaled` shows to be in no solution worth `target`. Returns the bound that it
    /// gives, or `None` if that is below the target.
    pub(super) fn narrow(&mut self, cover: &Cover, scaled: &Scaled, target: i64) -> Option<i64> {
        let (scale, weights) = (i64::from(scaled.scale), &scaled.weights);
        let gain = |&option: &u32| {
            let weight: i64 = cover.options[option].iter().map(|&it| weights[it as usize]).sum();
            scale * i64::from(cover.values[option as usize]) - weight
        };
        let gains = Vec::from_iter(self.open.iter().map(gain));
        let chosen = gains.iter().map(|&gain| gain.max(0)).chain(self.taken.iter().map(gain));
        let lent = |(&weight, it): (&i64, &Item)| {
            i128::from(weight) * i128::from(if weight > 0 { it.max } else { it.min })
        };
        let total: i128 =
            weights.iter().zip(&self.ranges).map(lent).chain(chosen.map(i128::from)).sum();
        let spare = total - i128::from(scale) * i128::from(target);
        if spare < 0 {
            return None;
        }
        let mut gains = gains.into_iter();
        self.open.retain(|_| gains.next().is_some_and(|gain| spare + i128::from(gain) >= 0));
        for (&weight, range) in weights.iter().zip(&mut self.ranges) {
            if i128::from(weight.abs()) * i128::from(range.max - range.min) > spare {
                let leeway = (spare / i128::from(weight.abs())) as u32;
                if weight > 0 {
                    range.min = range.max - leeway
                } else {
                    range.max = range.min + leeway
                }
            }
        }
        let bound = total.checked_div_euclid(scale.into()).and_then(|it| it.try_into().ok());
        Some(bound.unwrap_or(i64::MAX))
    }
}
