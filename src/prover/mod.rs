//! Turns what the engines found into arguments in the checker's own terms.
//!
//! The engines number placements their way and may drop some. So their weights serve only as a
//! start, and every argument is worked out on the checker's list.

mod confirm;
pub(crate) mod replays;
pub(crate) mod weights;

use std::sync::Arc;

pub(crate) use self::confirm::confirm;
use crate::bound::Weights;
use crate::checker::Verified;
use crate::checker::regions::atlas::Atlas;
use crate::cover::Part;
use crate::reduce::Reduction;
use crate::support::{Error, Result, Watch};

/// The weights that the engines found for each part of a packing.
pub(crate) struct Weighed {
    pub(crate) whole: Reduction,
    pub(crate) parts: Vec<(Part, Arc<Weights>)>,
}

/// For each region, the bound that leaves no room above the packing, or that rules out every one.
pub(crate) fn goals(atlas: &Atlas, packing: Option<&Verified>, watch: &Watch) -> Result<Vec<i64>> {
    let regions = &atlas.regions;
    let Some(packing) = packing else {
        return Ok(regions.iter().map(|region| region.floor - 1).collect());
    };
    let mut reached = vec![0; regions.len()];
    let lost = || Error::Rejected("the verifier's list lacks a placement of the answer".into());
    for (step, placement) in packing.placements().iter().enumerate() {
        watch.check_at(step)?;
        let (region, index) = atlas.locate(placement).ok_or_else(lost)?;
        reached[region] += i64::from(regions[region].placements[index as usize].value);
    }
    Ok(reached)
}
