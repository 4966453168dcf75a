//! Bounds for boards that are too wide to sweep whole: the least waste of each band, added up.
//!
//! Each pass sweeps the board in bands of one breadth. The bands get broader while the sweeps prove
//! about all that there is to prove, and otherwise the sweeps get wider.

mod ahead;
mod cut;

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

pub(super) use self::ahead::windows_ahead;
use self::cut::{Effort, Lines, Swept};
use crate::cover::{Cover, Scan};
use crate::engine::evidence::Evidence;
use crate::engine::schedule::{Job, Turn};
use crate::engine::{Shortcut, Task};
use crate::support::{Result, Work, parallel};

const FIRST_WIDTH: usize = 200;
const GROWTH: usize = 3;

pub(crate) struct Windows<'a> {
    task: Task<'a>,
    span: usize,
    /// With the weights of the present pass.
    lines: Option<Lines<'a>>,
    bands: usize,
    width: usize,
    /// The present pass so far.
    swept: Vec<Swept>,
    /// The bands that prove most together under these weights.
    best: Vec<Swept>,
}

/// The longest side of most options, if the cover lies in a plane and has values to bound.
fn usual_span(cover: &Cover) -> Option<usize> {
    let sides = cover.extent().iter().filter(|&&side| side > 1).count();
    let spans = (sides == 2 && cover.has_values()).then(|| cover.spans())?;
    spans.get(spans.len() * 2 / 3).copied()
}

/// One of so many `bands` across `count` lines.
fn band(index: usize, bands: usize, count: usize) -> Range<usize> {
    count * index / bands..count * (index + 1) / bands
}

impl<'a> Windows<'a> {
    /// `None` unless the cover is flat, and broad enough for two bands.
    pub(crate) fn new(task: Task<'a>) -> Option<Self> {
        let span = usual_span(task.cover).filter(|_| task.settings.uses(Shortcut::Lp))?;
        let extent = task.cover.extent();
        let (bands, width) = (extent[Scan::narrow(extent).axes[1]] / (2 * span), FIRST_WIDTH);
        let (lines, swept, best) = Default::default();
        (bands > 1).then_some(Self { task, span, lines, bands, width, swept, best })
    }

    /// Of the known bands, those that share no line and waste most, and how much that is.
    fn best_bands(&self) -> (i64, Vec<Swept>) {
        let mut known: Vec<&Swept> = self.best.iter().chain(&self.swept).collect();
        known.sort_by_key(|swept| swept.band.end);
        // The same for the first so many of them.
        let mut most = vec![(0, Vec::new())];
        for (index, &swept) in known.iter().enumerate() {
            let before = known.partition_point(|other| other.band.end <= swept.band.start);
            let (waste, others) = &most[before];
            let with =
                (swept.window.waste.saturating_add(*waste), [&[swept], &others[..]].concat());
            most.push(if with.0 > most[index].0 { with } else { most[index].clone() });
        }
        let (waste, best) = most.swap_remove(known.len());
        (waste, best.into_iter().cloned().collect())
    }

    /// Whether another pass can prove more.
    fn plan_next_pass(&mut self) -> bool {
        let swept = std::mem::take(&mut self.swept);
        let is_tight = 2 * swept.iter().filter(|swept| swept.is_tight).count() > swept.len();
        if is_tight && self.bands > 1 {
            self.bands -= (self.bands / 6).max(1);
        } else {
            self.width = self.width.saturating_mul(GROWTH);
        }
        if is_tight { swept.len() > 1 } else { swept.iter().any(|swept| !swept.is_capped) }
    }
}

impl Job for Windows<'_> {
    fn is_wide(&self) -> bool {
        true
    }

    fn step(&mut self, turn: &Turn) -> Result<Option<Work>> {
        let (Task { cover, ledger, watch, .. }, threads) = (self.task, turn.threads);
        let Some((lowest, _)) = ledger.open() else { return Ok(None) };
        let (latest, extent) = (ledger.weights(), cover.extent());
        let is_stale = |lines: &Lines| !Arc::ptr_eq(&lines.weights, &latest);
        if self.lines.take_if(|lines| self.swept.is_empty() && is_stale(lines)).is_some() {
            self.best.clear();
        }
        let scan = Scan::narrow(extent);
        let lines = self.lines.get_or_insert_with(|| Lines::new(cover, latest, scan));
        let weights = Arc::clone(&lines.weights);
        let enough = weights.budget(lowest).max(0) + 1;
        let effort = Effort { width: self.width, stage: 2 * self.span, enough, owns: &|_| true };
        let (done, bands, count) = (self.swept.len(), self.bands, extent[scan.axes[1]]);
        let sweep = |(): &mut (), at| lines.sweep(band(done + at, bands, count), effort, watch);
        // Two bands for each thread even out their sizes.
        let batch = (2 * threads - 1).next_multiple_of(threads).min(bands - done);
        let (swept, mut errors): (Vec<_>, Vec<_>) =
            parallel::map(batch, threads, || (), sweep).into_iter().partition_result();
        let work = swept.iter().fold(Work(cover.cells as u64 / 4), |work, it| work + it.work);
        self.swept.extend(swept);
        let (waste, best) = self.best_bands();
        self.best = best;
        ledger.prove(weights.bound_after(waste), || {
            let windows = self.best.iter().map(|swept| swept.window.clone()).collect();
            Evidence::Windows { weights, windows }
        });
        errors.pop().map_or(Ok(()), Err)?;
        Ok((self.swept.len() < bands || self.plan_next_pass()).then_some(work))
    }
}

#[cfg(test)]
mod tests;
