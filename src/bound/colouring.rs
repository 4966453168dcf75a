//! Weights on a single colour of a periodic colouring.
//!
//! The relaxation can reach these too, but on a wide board it takes far too long: what a missing
//! corner does to the colours has to travel from cell to cell.

use super::Weights;
use crate::cover::{Cover, Stripes};
use crate::support::{Result, Watch};

const MOST_COLOURS: usize = 16;

/// The best such weights, if they prove more than `rival`.
pub(crate) fn best_colouring(
    cover: &Cover,
    rival: &Weights,
    watch: &Watch,
) -> Result<Option<Weights>> {
    if cover.sites.is_empty() || rival.total() <= 0 {
        return Ok(None);
    }
    let scale = Weights::scale_for(cover);
    let largest = cover.options.iter().map(<[u32]>::len).max().unwrap_or(0);
    let (mut least_total, mut best) = (rival.total(), None);
    for stripes in Stripes::all(largest.min(MOST_COLOURS), cover.extent()[0] > 1) {
        watch.check()?;
        let colours: Vec<usize> = cover.sites.iter().map(|&site| stripes.colour(site)).collect();
        let mut counts = vec![0; stripes.colours];
        colours.iter().for_each(|&colour| counts[colour] += 1);
        for (colour, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let is_dark = |cell: u32| colours[cell as usize] == colour;
            if let Some(weight) = least_weight(cover, scale, is_dark, (least_total - 1) / count) {
                least_total = weight * count;
                best = Some(colours.iter().map(|&own| weight * i64::from(own == colour)).collect());
            }
        }
    }
    Ok(best.map(|mut items: Vec<i64>| {
        items.resize(cover.items.len(), 0);
        Weights::of_items(cover, items)
    }))
}

/// The weight of a dark cell that makes every option heavy enough, unless it is above `most`.
fn least_weight(
    cover: &Cover,
    scale: i64,
    is_dark: impl Fn(u32) -> bool,
    most: i64,
) -> Option<i64> {
    let mut valued = (0..).zip(&cover.values).filter(|&(_, &value)| value > 0);
    valued.try_fold(0, |weight: i64, (option, &value)| {
        let dark = cover.cells_of(option).iter().filter(|&&cell| is_dark(cell)).count() as i64;
        let needed = (i64::from(value) * scale + dark - 1).checked_div(dark)?;
        (needed <= most).then_some(weight.max(needed))
    })
}
