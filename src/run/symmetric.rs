//! The motions that a symmetric solution may have, and the symmetries that make classes.

use super::Distinct;
use super::query::Query;
use crate::puzzle::{Moves, Problem};
use crate::reduce::{Motion, Reduction};
use crate::support::Result;

/// The motions of the symmetry that is asked for. There are none without one, or if the board lacks it.
pub(super) fn motions(query: Query) -> Result<Vec<Motion>> {
    match (query.problem, query.symmetry) {
        (Problem::Board(puzzle), Some(symmetry)) => Motion::all(puzzle, symmetry, query.watch),
        _ => Ok(Vec::new()),
    }
}

/// Each motion alone, or nothing to fold by if there is none.
pub(super) fn folds(motions: &[Motion]) -> impl Iterator<Item = &[Motion]> {
    motions.chunks(1).chain(motions.is_empty().then_some(motions))
}

/// The symmetries to count by, the identity left out.
pub(super) fn group(query: Query, whole: &Reduction) -> Result<Vec<Vec<u32>>> {
    let (Problem::Board(puzzle), known) = (query.problem, &whole.cover.symmetries) else {
        return Ok(Vec::new());
    };
    let moves = match query.distinct {
        Distinct::All => return Ok(Vec::new()),
        Distinct::UpToSymmetry if !known.is_empty() => return Ok(known.clone()),
        Distinct::UpToSymmetry => Moves::Flip,
        Distinct::UpToRotation => Moves::Rotate,
    };
    Ok(whole.symmetry_group(moves, puzzle, query.watch)?.split_off(1))
}
