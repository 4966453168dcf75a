//! Has the checker confirm a finished result in memory, where a fixed amount of work is enough.

use super::weights::{Hint, as_cover, as_weighting, hints};
use super::{Weighed, above, goals};
use crate::checker::proofs::search::search;
use crate::checker::proofs::sweep::sweep;
use crate::checker::regions::{Atlas, Region};
use crate::checker::{Verified, ensure};
use crate::engine::{self, Settings};
use crate::puzzle::Problem;
use crate::support::{Error, Result, Watch, Work};

/// Larger problems are not listed a second time: cells times pieces, or a matrix's options.
const MAX_SIZE: usize = 5_000;
/// For better weights in each region, and then for all sweeps and searches: a twentieth of a second.
const WEIGHING: Work = Work(30_000);
const REPLAYING: Work = Work(250_000);
/// A sweep's states multiply with each limited piece.
const MAX_SWEPT_TALLIES: usize = 3;

/// Whether the checker finds that no answer is better than `packing`, or without one that there is
/// none. [`Error::Rejected`] if it finds the opposite.
pub(crate) fn confirm(
    problem: &Problem,
    packing: Option<&Verified>,
    found: Option<&Weighed>,
    watch: &Watch,
) -> Result<bool> {
    let size = match problem {
        Problem::Board(puzzle) => puzzle.board().cell_count().saturating_mul(puzzle.pieces().len()),
        Problem::Holes(filling) => filling.board().cell_count() + filling.table().cell_count(),
        Problem::Matrix(matrix) => matrix.options.len(),
    };
    let all_regions = || {
        let atlas = Atlas::new(problem, watch)?;
        let (hints, watch) = (hints(&atlas, found, watch)?, &watch.with_budget(REPLAYING));
        for (index, goal) in goals(&atlas, packing, watch)?.into_iter().enumerate() {
            let holds = is_bounded(&atlas.regions[index], goal, hints.get(index), watch)?;
            ensure!(
                holds || packing.is_none(),
                "the checker finds a better answer than the optimum"
            );
            if holds && packing.is_none() {
                return Ok(true);
            }
        }
        ensure!(packing.is_some(), "the checker finds a solution where none was to be");
        Ok(true)
    };
    match (size <= MAX_SIZE).then(all_regions) {
        None | Some(Err(Error::Stopped | Error::TooLarge(_))) => Ok(false),
        Some(verdict) => verdict,
    }
}

/// Whether no solution of the region is worth more than `goal`.
fn is_bounded(region: &Region, goal: i64, hint: Option<&Hint>, watch: &Watch) -> Result<bool> {
    let (cover, target) = (as_cover(region, true, watch)?, above(region, goal));
    let start = hint.and_then(|hint| hint.weights(&cover));
    let effort = watch.with_budget(WEIGHING);
    let weighting =
        as_weighting(&engine::weigh(&cover, &Settings::default(), start, target - 1, &effort));
    if weighting.check(region, watch)?.bound(0) <= goal.into() {
        return Ok(true);
    }
    let terms = &weighting.terms(region, watch)?;
    if !cover.sites.is_empty() && cover.items.len() - cover.cells <= MAX_SWEPT_TALLIES {
        return sweep(terms, &Vec::from_iter(0..cover.cells as u32), &[], target);
    }
    search(terms, target, |_| Ok(()))
}
