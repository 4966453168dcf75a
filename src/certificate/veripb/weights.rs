//! A weight argument: each constraint times its weight, each placement's excess cancelled by a
//! literal axiom, and a division by the scale.

use super::derivation::{Derivation, Id, Name, Sum};
use super::model::Model;
use crate::checker::proofs::weighting::Weighting;
use crate::support::Result;

/// Derives the bound on the region's worth.
pub(super) fn derive(model: &Model, weighting: &Weighting, proof: &mut Derivation) -> Result<Id> {
    let mut balance = weighting.check(model.region, proof.watch)?;
    let mut sum = Sum::of(proof.nothing);
    for clique in &weighting.cliques {
        sum.add(clique.weight.into(), model.clique(clique, proof)?);
    }
    for (item, &weight) in weighting.weights.iter().enumerate().filter(|&(_, &own)| own != 0) {
        proof.watch.check_at(item)?;
        let size = i128::from(weight).abs();
        match model.row(item, weight > 0)? {
            Some(row) => sum.add(size, row),
            None => model.users[item].iter().for_each(|&at| balance.excess[at as usize] += size),
        }
    }
    for (&excess, placement) in balance.excess.iter().zip(0..) {
        sum.add(excess, Name(model.lit(placement)));
    }
    Ok(proof.sum(sum.divided(i128::from(weighting.scale) * balance.step, balance.step)))
}

/// Derives a contradiction from residues: their sum, divided by `modulus`, rounds up as a lower limit
/// and down as an upper one.
pub(super) fn contradict(
    model: &Model,
    modulus: u32,
    weights: &[u32],
    proof: &mut Derivation,
) -> Result<Id> {
    let mut both = Sum::of(proof.nothing);
    for is_upper in [false, true] {
        let mut sum = Sum::of(proof.nothing);
        for (item, &weight) in weights.iter().enumerate().filter(|&(_, &own)| own != 0) {
            model.row(item, is_upper)?.into_iter().for_each(|row| sum.add(weight.into(), row));
        }
        both.add(1, proof.sum(sum.divided(modulus.into(), 1)));
    }
    Ok(proof.sum(both))
}
