//! Turns what the engines found into arguments in the checker's own terms.
//!
//! The engines number placements their way and may drop some. So their weights serve only as a
//! start, and every argument is worked out on the checker's list.

mod confirm;
pub(crate) mod weights;

use std::sync::Arc;

pub(crate) use self::confirm::confirm;
use self::weights::{as_cover, as_weighting};
use crate::bound::Weights;
use crate::checker::Verified;
use crate::checker::certificates::manifest::Argument;
use crate::checker::proofs::search::search;
use crate::checker::proofs::sweep::{Ahead, Window};
use crate::checker::proofs::weighting::Weighting;
use crate::checker::regions::{Atlas, Region};
use crate::cover::Part;
use crate::engine::{self, Evidence, Method};
use crate::reduce::Reduction;
use crate::support::{Result, Watch};

/// The weights that the engines found for each part of a packing.
pub(crate) struct Weighed {
    pub(crate) whole: Reduction,
    pub(crate) parts: Vec<(Part, Arc<Weights>)>,
}

/// For each region, the bound that leaves no room above the packing, or that rules out every one.
pub(crate) fn goals(atlas: &Atlas, packing: Option<&Verified>, watch: &Watch) -> Result<Vec<i64>> {
    let regions = atlas.regions.iter();
    let Some(packing) = packing else { return Ok(regions.map(|it| it.floor - 1).collect()) };
    Ok(regions.zip(atlas.shares(packing, watch)?).filter_map(|(it, own)| it.worth(&own)).collect())
}

/// How far an attempt to bring a region's bound down got.
pub(crate) enum Attempt {
    /// No solution is worth more than this, which may still be above the goal.
    Proved(i64, Argument),
    /// There is a solution above the goal.
    Beaten,
    Failed,
}

/// The least worth above `bound`.
pub(crate) fn above(region: &Region, bound: i64) -> i64 {
    let step = region.step();
    if bound < 0 { 0 } else { (bound / step + 1) * step }
}

/// The argument of a sweep, windows, a tree or residues, or for `Dlx` of the checker's own search.
/// A stop is no error here, since it may leave a weaker bound.
pub(crate) fn by_method(
    method: Method,
    region: &Region,
    weights: &Weights,
    goal: i64,
    watch: &Watch,
) -> Result<Attempt> {
    if method == Method::Dlx {
        let (target, weighting) = (above(region, goal), as_weighting(weights));
        return Ok(match search(&weighting.terms(region, watch)?, target, |_| Ok(()))? {
            true => Attempt::Proved(goal, Argument::Search { target, weighting }),
            false => Attempt::Beaten,
        });
    }
    let cover = as_cover(region, true, watch)?;
    // Residues speak of no worth, so they can only rule out every solution.
    let aim = if method == Method::Residues { -1 } else { goal };
    let standing = engine::bring_down(method, &cover, weights.clone(), aim, watch)?;
    if standing.value() > goal {
        return Ok(Attempt::Beaten);
    }
    let target = above(region, standing.bound);
    let argument = match standing.evidence.as_deref() {
        Some(Evidence::Windows { weights, windows }) => {
            Argument::Windows { windows: windows.clone(), weighting: as_weighting(weights) }
        }
        Some(Evidence::Sweep { weights, ahead, numbering }) => {
            let (mut weighting, mut ahead) = (as_weighting(weights), ahead.clone());
            let mut order = Vec::from_iter(0..cover.cells as u32);
            if let Some([items, options]) = numbering {
                order = items[..cover.cells].to_vec();
                renumber(&mut weighting, &mut ahead, items, options);
            }
            Argument::Sweep { target, order, ahead, weighting }
        }
        Some(Evidence::Tree(Some(steps))) => Argument::Tree { target, steps: steps.clone() },
        Some(Evidence::Residues { modulus, weights }) => {
            Argument::Residues { modulus: *modulus, weights: weights.clone() }
        }
        // The root of a tree may be enough.
        None if standing.weights.bound() < above(region, goal) => {
            Argument::Weights(as_weighting(&standing.weights))
        }
        _ => return Ok(Attempt::Failed),
    };
    Ok(Attempt::Proved(standing.bound, argument))
}

/// From the numbers of a reordered cover to the region's own.
fn renumber(weighting: &mut Weighting, ahead: &mut [Ahead], items: &[u32], options: &[u32]) {
    let rename = |list: &mut Vec<u32>, names: &[u32]| {
        list.iter_mut().for_each(|member| *member = names[*member as usize]);
    };
    for (&item, weight) in items.iter().zip(weighting.weights.clone()) {
        weighting.weights[item as usize] = weight;
    }
    for clique in &mut weighting.cliques {
        rename(&mut clique.placements, options);
        clique.placements.sort_unstable();
    }
    for Window { cells, order, .. } in ahead.iter_mut().flat_map(|rest| &mut rest.windows) {
        rename(order, items);
        rename(cells, items);
        cells.sort_unstable();
    }
}
