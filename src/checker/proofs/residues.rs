//! A parity argument, for any modulus: every placement weighs 0, and what must be used does not.

use crate::checker::proofs::weighting::describe;
use crate::checker::regions::listing::Region;
use crate::support::{Error, Result, Watch};

/// Succeeds if `weights` show that the region has no solution.
pub(crate) fn residues(
    region: &Region,
    modulus: u32,
    weights: &[u32],
    watch: &Watch,
) -> Result<()> {
    let refuse = |fault: String| Err(Error::Rejected(fault));
    if modulus == 0 || weights.len() != region.items.len() {
        return refuse("the residues need a modulus, and one weight for each item".into());
    }
    let (modulus, mut total) = (u128::from(modulus), 0);
    for ((item, &weight), number) in region.items.iter().zip(weights).zip(1_usize..) {
        if weight > 0 && item.min != item.max {
            return refuse(format!("item {number} has a residue, but no fixed number of uses"));
        }
        total += u128::from(weight) * u128::from(item.min);
    }
    for (index, placement) in region.placements.iter().enumerate() {
        watch.check_at(index)?;
        let weight: u128 = placement.items.iter().map(|&it| u128::from(weights[it as usize])).sum();
        if !weight.is_multiple_of(modulus) {
            return refuse(format!(
                "{} does not weigh 0 modulo {modulus}",
                describe(region, index)
            ));
        }
    }
    if total.is_multiple_of(modulus) {
        refuse(format!("the items weigh 0 modulo {modulus} too"))
    } else {
        Ok(())
    }
}
