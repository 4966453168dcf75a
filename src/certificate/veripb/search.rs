//! A search: at each dead end, a clause says that the placements taken on the way cannot all be
//! made if the region is to reach the target. It follows by propagation from the earlier clauses,
//! the rules, and one constraint that keeps the waste within its budget.

use std::ops::RangeInclusive;

use super::derivation::{Derivation, Id, Sum, Term, at_least, clause};
use super::model::{Model, mismatch};
use crate::checker::proofs::clauses::Lit;
use crate::checker::proofs::search::search;
use crate::checker::proofs::weighting::Terms;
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
        let (all, least, most) =
            (set.members.len() as i128, i128::from(set.min), i128::from(set.max));
        let (mut lits, mut range) = (model.lits(&set.members), least..=most);
        if set.weight < 0 {
            lits.iter_mut().for_each(|lit| *lit = !*lit);
            range = (all - most).max(0)..=all - least;
        }
        budget.add(i128::from(set.weight).abs(), attainable(&lits, range, row, proof)?);
    }
    proof.sum(budget);

    // The clauses that no shorter one has replaced, each with its number of placements.
    let (mut learnt, mut count, watch) = (Vec::<(usize, Id)>::new(), 0, proof.watch);
    let is_refuted = search(terms, target, watch, |taken| {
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

/// Tightens `row`, which says that at most the range's end of `lits` are true, to a limit that falls
/// as they turn false. Each number in the range gets a variable that is false unless it is reached.
fn attainable(
    lits: &[Lit],
    range: RangeInclusive<i128>,
    mut row: Id,
    proof: &mut Derivation,
) -> Result<Id> {
    let mut spare: Vec<Term> = lits.iter().map(|&lit| (-1, lit)).collect();
    for count in (range.start() + 1..=*range.end()).rev() {
        proof.check()?;
        let reached = proof.fresh();
        let terms = lits.iter().map(|&lit| (1, lit)).chain([(count, !reached)]);
        proof.introduce(&at_least(terms, count), !reached);
        spare.push((1, reached));
        row = proof.introduce(&at_least(spare.iter().copied(), 1 - count), reached);
    }
    Ok(row)
}
