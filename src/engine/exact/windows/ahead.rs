//! What the last rows of a board are sure to waste, so that a sweep can give up on a frontier early.
//!
//! Those rows are swept from the far end, where the rim leaves few frontiers.

use super::cut::{Effort, Lines, clique_lines};
use super::{suits, usual_span};
use crate::bound::Weights;
use crate::checker::proofs::sweep::{Ahead, Window};
use crate::cover::{Cover, Scan};
use crate::engine::exact::sweep::{first_rivals, opening};
use crate::support::{Result, Watch, Work};

/// The rows are swept whole, and in up to this many bands.
const MAX_BANDS: usize = 3;

/// Stretches at the end of the cover's `scan`, longest and most wasteful first, and the work done.
pub(crate) fn windows_ahead(
    (cover, weights): (&Cover, &Weights),
    scan: Scan,
    width: usize,
    target: i64,
    watch: &Watch,
) -> Result<(Vec<Ahead>, Work)> {
    let (mut found, mut work) = (Vec::new(), Work(0));
    let Some(span) = suits(cover).then(|| usual_span(cover)).flatten() else {
        return Ok((found, work));
    };
    let [rows, count, _] = scan.axes.map(|axis| cover.extent()[axis]);
    let (rivals, anchored) = (first_rivals(cover), cover.anchored());
    let middles = clique_lines(cover, weights, scan.axes[1]);
    let backwards = Scan { reversed: [!scan.reversed[0], false, false], ..scan };
    let effort = Effort { width, stage: 2 * span, enough: weights.budget(target).max(0) + 1 };
    let row = |site: &[i32; 3]| site[scan.axes[0]].abs_diff(cover.sites[0][scan.axes[0]]) as usize;

    let (mut length, mut most) = (span + 2, 0);
    let mut choices = 1..=(count / (2 * span)).clamp(1, MAX_BANDS);
    while length + 1 < rows {
        let from = cover.sites.iter().take_while(|site| row(site) < rows - length).count();
        let Some(first) = anchored.get(from).filter(|_| from > 0) else { break };
        let is_late = |options: &[u32]| opening(options, &rivals) >= first.start.max(1);
        let lines = Lines::new((cover, weights, &middles), backwards, is_late);
        let mut tries = Vec::new();
        for bands in choices.clone() {
            let mut windows: Vec<Window> = Vec::new();
            for index in 0..bands {
                let swept = lines.sweep(
                    count * index / bands..count * (index + 1) / bands,
                    effort,
                    watch,
                )?;
                work += swept.work;
                windows.push(swept.window);
            }
            let ahead = Ahead { from: from as u32, windows };
            tries.push((ahead.waste(), bands, ahead));
        }
        let Some((waste, bands, ahead)) =
            tries.into_iter().max_by_key(|&(waste, bands, _)| (waste, !bands))
        else {
            break;
        };
        // A longer stretch needs no fewer bands.
        choices = bands..=*choices.end();
        if waste > most {
            found.insert(0, ahead);
            most = waste;
        }
        length += (length / 4).max(2);
    }
    Ok((found, work))
}
