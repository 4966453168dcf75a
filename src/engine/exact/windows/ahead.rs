//! What the last rows of a board are sure to waste, so that a sweep can give up on a frontier early.
//!
//! Those rows are swept from the far end, where the rim leaves few frontiers.

use std::sync::Arc;

use super::cut::{Effort, Lines};
use super::{band, usual_span};
use crate::bound::Weights;
use crate::checker::proofs::sweep::Ahead;
use crate::cover::{Cover, Scan};
use crate::engine::exact::sweep::{first_rivals, opening};
use crate::support::{Result, Watch, Work};

/// The rows are swept whole, and in up to this many bands.
const MAX_BANDS: usize = 3;

/// Stretches at the end of the cover's `scan`, longest and most wasteful first, and the work done.
pub(crate) fn windows_ahead(
    (cover, weights): (&Cover, &Arc<Weights>),
    scan: Scan,
    width: usize,
    target: i64,
    watch: &Watch,
) -> Result<(Vec<Ahead>, Work)> {
    let (mut found, mut work) = (Vec::<Ahead>::new(), Work(0));
    let Some(span) = usual_span(cover) else { return Ok((found, work)) };
    let [rows, count, _] = scan.axes.map(|axis| cover.extent()[axis]);
    let (rivals, anchored) = (first_rivals(cover), cover.anchored());
    let backwards = Scan { reversed: [!scan.reversed[0], false, false], ..scan };
    let lines = Lines::new(cover, Arc::clone(weights), backwards);
    let row = |site: &[i32; 3]| site[scan.axes[0]].abs_diff(cover.sites[0][scan.axes[0]]) as usize;

    let (mut length, mut choices) = (span + 2, 1..=(count / (2 * span)).clamp(1, MAX_BANDS));
    while length + 1 < rows {
        let from = cover.sites.iter().take_while(|site| row(site) < rows - length).count();
        let Some(first) = anchored.get(from).filter(|_| from > 0) else { break };
        let owns = &|options: &[u32]| opening(options, &rivals) >= first.start.max(1);
        let effort =
            Effort { width, stage: 2 * span, enough: weights.budget(target).max(0) + 1, owns };
        let mut best = Ahead { from: from as u32, windows: Vec::new() };
        for bands in choices.clone() {
            let mut ahead = Ahead { windows: Vec::new(), ..best };
            for index in 0..bands {
                let swept = lines.sweep(band(index, bands, count), effort, watch)?;
                work += swept.work;
                ahead.windows.push(swept.window);
            }
            // A longer stretch needs no fewer bands.
            if ahead.waste() > best.waste() {
                (best, choices) = (ahead, bands..=*choices.end());
            }
        }
        if best.waste() > found.first().map_or(0, Ahead::waste) {
            found.insert(0, best);
        }
        length += (length / 4).max(2);
    }
    Ok((found, work))
}
