//! Symmetric solutions: those that any motion of one kind keeps, each counted once.

use num_bigint::{BigInt, BigUint};

use super::Count;
use super::query::Query;
use super::terms::{Counter, Terms};
use crate::puzzle::Problem;
use crate::reduce::Motion;
use crate::support::Result;

/// The motions of the symmetry that is asked for, and none if none is. Or else why no solution has it.
pub(super) fn motions(query: Query) -> Result<Result<Vec<Motion>, String>> {
    let (Problem::Board(puzzle), Some(symmetry)) = (query.problem, query.selection.symmetry) else {
        return Ok(Ok(Vec::new()));
    };
    let motions = Motion::all(puzzle, symmetry, query.watch)?;
    Ok(match motions.is_empty() {
        true => Err(format!("the board itself has no {symmetry} symmetry")),
        false => Ok(motions),
    })
}

/// Each motion alone, or nothing to fold by if there is none.
pub(super) fn folds(motions: &[Motion]) -> impl Iterator<Item = &[Motion]> {
    motions.chunks(1).chain(motions.is_empty().then_some(motions))
}

/// As [`Terms::count_into`]. Whatever one set of motions keeps is a lower bound.
pub(super) fn count_into(query: Query, count: &mut Count, counter: Counter) -> Result<BigUint> {
    let motions = match motions(query)? {
        Ok(motions) => motions,
        Err(reason) => {
            count.reason = Some(reason);
            return Ok(BigUint::ZERO);
        }
    };
    let (sieve, mut all) = (Motion::sieve(&motions, query.watch)?, Vec::new());
    for (fold, factor) in &sieve {
        match Terms::new(Query { fold, ..query })? {
            Ok(terms) => all.push((terms, *factor)),
            Err(reason) => count.reason = reason,
        }
    }
    let best = all.iter().map(|(terms, _)| terms.worth()).max();
    let mut sum = BigInt::ZERO;
    for (terms, factor) in all.iter().filter(|(terms, _)| Some(terms.worth()) == best) {
        let mut own = Count::unknown(query.settings);
        let ended = terms.count_into(&mut own, counter);
        if own.solutions >= count.solutions {
            *count = own;
        }
        sum += BigInt::from(ended?) * factor;
    }
    count.solutions = sum.into_parts().1;
    Ok(count.solutions.clone())
}
