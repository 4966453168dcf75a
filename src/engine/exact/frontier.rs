//! Sweeps over the whole cover, wider each time, until one is complete.
//!
//! A complete sweep under a small waste budget is cheap, so the bound comes down from above. A
//! beam looks for better packings meanwhile.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::cover::{Cover, Scan};
use crate::engine::census::{Census, Counted};
use crate::engine::exact::sweep::{Outcome, Request, Sweep};
use crate::engine::exact::windows::windows_ahead;
use crate::engine::relax::Relaxer;
use crate::engine::schedule::{Entry, Job, LEAST_PROMISE, Turn};
use crate::engine::{Driver, Engine, Evidence, Method, Task, counting};
use crate::support::{Result, Work};

const FIRST_WIDTH: usize = 64;
const GROWTH: usize = 4;
/// At these widths every scan is tried. Past them, only the one that got furthest.
const SCOUTING_WIDTHS: RangeInclusive<usize> = 4000..=20_000;

/// Past them too, a sweep first learns what the last rows waste, from sweeps this much narrower.
const AHEAD_NARROWER: usize = 16;

pub(crate) struct Frontier;

impl Driver for Frontier {
    fn admit(&self, cover: &Cover) -> Result<()> {
        Engine::Frontier.refuse_clauses(cover).and_then(|()| Sweep::supports(cover))
    }

    fn optimise(&self, task: Task) -> Result<()> {
        let sweeper = Entry::new(Method::Frontier, 1.0, || Some(Sweeper::new(task)));
        let relaxer = Entry::new(Method::Relaxation, 1.0, || Some(Relaxer::new(task)));
        // An engine that is asked for by name is never switched off.
        let settings = &task.settings.clone().with_method(Method::Frontier, true);
        Task { settings, ..task }.run(vec![sweeper, relaxer])
    }

    fn count(&self, census: Census) -> Result<Counted> {
        counting::count(census, &[Method::Frontier])
    }
}

pub(crate) struct Sweeper<'a> {
    task: Task<'a>,
    /// Each scan with how far its last sweep got. `None` is the cover's own order.
    scans: Vec<(Option<Scan>, f64)>,
    width: usize,
    /// How many values the next complete sweep tries to rule out.
    stride: i64,
    steps: usize,
    is_exhausted: bool,
    /// The part of the scan that one frontier spans, unless that is a narrow band of a board.
    window: Option<f64>,
    /// It looks for no packings, and takes no shortcut that the checker lacks.
    only_proves: bool,
}

impl<'a> Sweeper<'a> {
    pub(crate) fn new(task: Task<'a>) -> Self {
        let (scans, width) = (vec![(None, 0.0)], FIRST_WIDTH);
        let (steps, is_exhausted, window, only_proves) = Default::default();
        Self { task, scans, width, stride: 1, steps, is_exhausted, window, only_proves }
    }

    pub(crate) fn proving(task: Task<'a>) -> Self {
        Self { only_proves: true, ..Self::new(task) }
    }

    /// Runs one sweep and enters its results. The width is cut to the memory cap. Returns its work
    /// and how far it got.
    fn sweep(&mut self, scan: Option<Scan>, mut request: Request) -> Result<(Work, f64)> {
        let Task { cover, ledger, watch, .. } = self.task;
        let weights = ledger.weights();
        drop(watch.claim(3 * cover.bytes(), "the sweep")?);
        let turned = scan.map(|scan| weights.rescanned(cover, scan, watch)).transpose()?;
        let turned = turned.map(|(part, weights)| (part, Arc::new(weights)));
        let (own, weights) = turned.as_ref().map_or((cover, &weights), |(p, w)| (&p.cover, w));
        let sweep = Sweep::new(own, weights)?;
        let window = (64.0 * sweep.words() as f64 / own.option_count() as f64).min(1.0);
        self.window = (own.sites.is_empty() || !sweep.is_slim()).then_some(window);
        self.is_exhausted = request.only_complete && request.width >= sweep.max_width(watch);
        request.width = request.width.min(sweep.max_width(watch));
        let (mut ahead, mut spent) = (Vec::new(), Work(0));
        if request.only_complete && self.width > *SCOUTING_WIDTHS.end() {
            let scan = scan.unwrap_or(Scan::narrow(cover.extent()));
            let width = request.width / AHEAD_NARROWER;
            (ahead, spent) = windows_ahead((own, weights), scan, width, request.target, watch)?;
        }
        let anchored = if ahead.is_empty() { Vec::new() } else { own.anchored() };
        let sure = ahead.iter().map(|rest| (anchored[rest.from as usize].start, rest.waste()));
        let request =
            Request { ahead: &Vec::from_iter(sure), is_plain: self.only_proves, ..request };
        let Outcome { best, bound, work, reached } = sweep.pack(request, watch)?;
        if self.is_exhausted && reached < 1.0 {
            watch.note_shortage();
        }
        let part = turned.as_ref().map(|(part, _)| part);
        if let Some(best) = best {
            ledger.offer(
                cover,
                part.map(|it| it.lift(&best).collect()).unwrap_or(best),
                "frontier",
            );
        }
        ledger.prove(bound, || {
            let numbering = part.map(|it| [it.items.clone(), it.options.clone()]);
            Evidence::Sweep { weights: Arc::clone(weights), ahead, numbering }
        });
        Ok((work + spent + Work(4 * cover.option_count() as u64), reached))
    }

    fn look_for_packing(&mut self, target: i64) -> Result<Work> {
        let scan = self.scans[self.steps / 2 % self.scans.len()].0;
        // Wide beams gain little, so this one grows more slowly than the complete sweeps.
        let width = (self.width / 8).min(16 * self.width.isqrt());
        let request = Request { target, width, seed: self.steps as u64, ..Request::default() };
        Ok(self.sweep(scan, request)?.0)
    }

    fn lower_bound(&mut self, lowest: i64, highest: i64) -> Result<Work> {
        let (cover, step) = (self.task.cover, self.task.ledger.step());
        let target = lowest.max(highest.saturating_sub((self.stride - 1).saturating_mul(step)));
        let request =
            Request { target, width: self.width, only_complete: true, ..Request::default() };
        let is_scouting = SCOUTING_WIDTHS.contains(&self.width);
        if is_scouting && self.scans.len() == 1 && !cover.sites.is_empty() {
            self.scans.extend(other_scans(cover.extent()).map(|scan| (Some(scan), 0.0)));
        }
        let mut work = Work(0);
        for index in 0..if is_scouting { self.scans.len() } else { 1 } {
            let (spent, reached) = self.sweep(self.scans[index].0, request)?;
            (work, self.scans[index].1) = (work + spent, reached);
            if reached == 1.0 {
                self.scans.swap(0, index);
                // Each further whole piece multiplies the work, but small values come in crowds.
                let is_fine = cover.values.iter().any(|&it| i64::from(it) > 2 * self.stride * step);
                self.stride *= if is_fine { 2 } else { 1 };
                self.is_exhausted = false;
                return Ok(work);
            }
        }
        self.scans.sort_by(|a, b| b.1.total_cmp(&a.1));
        if self.stride > 1 {
            (self.stride, self.is_exhausted) = (self.stride / 2, false);
        }
        self.width = self.width.saturating_mul(GROWTH);
        Ok(work)
    }
}

impl Job for Sweeper<'_> {
    fn step(&mut self, _: &Turn) -> Result<Option<Work>> {
        let Some((lowest, highest)) = self.task.ledger.open().filter(|_| !self.is_exhausted) else {
            return Ok(None);
        };
        self.steps += 1;
        match self.steps % 2 {
            1 if !self.only_proves => self.look_for_packing(lowest).map(Some),
            _ => self.lower_bound(lowest, highest).map(Some),
        }
    }

    /// Frontiers multiply until the sweep has passed a whole window. One that has overflowed in the
    /// first part of that is far from its end.
    fn promise(&self) -> f64 {
        let filled =
            self.window.filter(|_| self.width > FIRST_WIDTH).map(|it| self.scans[0].1 / it);
        filled.map_or(1.0, |filled| (2.0 * filled).powi(2).clamp(LEAST_PROMISE / 2.0, 1.0))
    }
}

/// The scans from the other corners, and across too unless that is much wider.
fn other_scans(extent: [usize; 3]) -> impl Iterator<Item = Scan> {
    let [long, middle, short] = Scan::narrow(extent).axes;
    let is_squarish = 4 * extent[long] <= 5 * extent[middle];
    let orders = [[long, middle, short], [middle, long, short]].into_iter();
    let corners = |axes| {
        (0..4).map(move |bits| Scan { axes, reversed: [bits & 1 == 1, bits & 2 == 2, false] })
    };
    orders.take(1 + usize::from(is_squarish)).flat_map(corners).skip(1)
}
