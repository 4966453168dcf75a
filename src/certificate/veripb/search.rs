//! A search: at each dead end, a clause says that the placements taken on the way cannot all be
//! made if the region is to reach the target. It follows by propagation from the earlier clauses,
//! the rules, and one constraint that keeps the waste within its budget.

use super::derivation::{Derivation, Id, Sum, at_least, clause};
use super::model::{Model, mismatch};
use crate::checker::proofs::search::search;
use crate::checker::proofs::weighting::{Set, Terms};
use crate::support::{Error, Result};

/// Each takes VeriPB one step of propagation.
const MAX_DEAD_ENDS: usize = 200_000;

/// Derives that the region is worth less than `target`.
pub(super) fn derive(
    model: &Model,
    terms: &Terms,
    target: i64,
    proof: &mut Derivation,
) -> Result<Id> {
    let reaches = proof.define(&model.worth(), target.into());
    let mut budget = Sum::of(proof.nothing);
    budget.add(terms.balance.scale, reaches.holds);
    for set in terms.sets.iter().filter(|set| set.weight != 0) {
        let Some(row) = model.limit(set, set.weight > 0, proof)? else { continue };
        budget.add(i128::from(set.weight).abs(), attainable(model, set, row, proof)?);
    }
    proof.sum(budget);

    // The clauses that no shorter one has replaced, each with its number of placements.
    let (mut learnt, mut count) = (Vec::<(usize, Id)>::new(), 0);
    let is_refuted = search(terms, target, |taken| {
        count += 1;
        if count > MAX_DEAD_ENDS {
            return Err(Error::TooLarge(format!("a search has over {MAX_DEAD_ENDS} dead ends")));
        }
        let made = taken.iter().map(|&(placement, _)| model.lit(placement)).chain([reaches.lit]);
        let id = proof.propagate(&clause(made.map(|lit| !lit)));
        let kept = learnt.partition_point(|&(length, _)| length <= taken.len());
        proof.delete(learnt.drain(kept..).map(|(_, id)| id));
        learnt.push((taken.len(), id));
        proof.check()
    })?;
    is_refuted.then(|| proof.rule_out(reaches, Sum::of(reaches.fails))).ok_or_else(mismatch)
}

/// Tightens `row`, the limit at which the set's weight counts, to one that moves as its members are
/// decided. Each number of uses, or of misses, gets a variable that is false unless it is reached.
fn attainable(model: &Model, set: &Set, mut row: Id, proof: &mut Derivation) -> Result<Id> {
    let (mut lits, mut range) = (model.lits(&set.members), [set.min, set.max].map(i128::from));
    if set.weight < 0 {
        lits.iter_mut().for_each(|lit| *lit = !*lit);
        range = [range[1], range[0]].map(|uses| (lits.len() as i128 - uses).max(0));
    }
    let mut spare = Vec::from_iter(lits.iter().map(|&lit| (-1, lit)));
    for count in (range[0] + 1..=range[1]).rev() {
        proof.check()?;
        let reached = proof.fresh();
        let terms = lits.iter().map(|&lit| (1, lit)).chain([(count, !reached)]);
        proof.introduce(&at_least(terms, count), !reached);
        spare.push((1, reached));
        row = proof.introduce(&at_least(spare.iter().copied(), 1 - count), reached);
    }
    Ok(row)
}
