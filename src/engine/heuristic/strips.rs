//! Improves a packing of any size: lifts the pieces out of each strip and packs it again.
//!
//! The strips of one pass share no cell, and pieces that cross their borders stay. So they run in
//! parallel, and a pass takes time and memory in proportion to the board's area.

use crate::bound::{Relaxation, Weights};
use crate::cover::{Cutter, Lists, Scan};
use crate::engine::exact::sweep::{Request, Sweep};
use crate::engine::heuristic::greedy::greedy;
use crate::engine::schedule::{Job, Turn};
use crate::engine::{Shortcut, Task};
use crate::support::{Random, Result, Work, parallel};

/// Longer strips are cut, so that there are enough for all threads and each ends soon.
const MAX_LENGTH: usize = 250;
/// Many passes with a small beam gain more than few with a large one, so the beam grows slowly.
const FIRST_BEAM: f64 = 12.0;
const MAX_BEAM: f64 = 2000.0;
/// Strips of varying width cut the board in ever new places.
const WIDTH_SPREAD: usize = 16;
/// The board's weights mislead near a strip's ragged borders, so the relaxation adapts them.
const LP_SWEEPS: usize = 20;
/// While the packing still improves it gets most of the work, as users want that before a bound.
const PROMISE_WHILE_GAINING: f64 = 6.0;
/// Even on a board with much to gain, this many passes in a row often gain nothing.
const PATIENCE: usize = 6;

pub(crate) struct Strips<'a> {
    task: Task<'a>,
    /// The longest side of any option but those across a seam.
    span: usize,
    /// It is never worse than it was, but moves on between packings of equal value.
    packing: Option<Vec<u32>>,
    random: Random,
    passes: usize,
    /// The pass that last found a better packing.
    last_gain: usize,
    beam: f64,
}

/// One strip's share of a pass.
#[derive(Default, Clone)]
struct Strip {
    options: Vec<u32>,
    chosen: Vec<u32>,
}

/// What all strips of a pass share: the board's weights, each option's cliques, and the direction.
type Pass<'a> = (&'a Weights, &'a Lists, Scan);

impl<'a> Strips<'a> {
    /// `None` if the cover has no geometry, or more tallies than a sweep can track.
    pub(crate) fn new(task: Task<'a>) -> Option<Self> {
        let cover = task.cover;
        if cover.sites.is_empty() || Sweep::supports(cover).is_err() {
            return None;
        }
        let spans = cover.spans();
        let usual = *spans.get(spans.len() * 3 / 4)?;
        let span = spans.into_iter().take_while(|&span| span <= 2 * usual).last()?;
        let (random, beam) = (Random::new(1), FIRST_BEAM);
        Some(Self { task, span, packing: None, random, passes: 0, last_gain: 0, beam })
    }

    /// Repacks the whole board once, and returns the work that it took.
    fn pass(&mut self, threads: usize) -> Result<Work> {
        let Task { cover, ledger, watch, .. } = self.task;
        drop(watch.claim(2 * cover.bytes(), "the strips")?);
        let own_value = self.packing.as_ref().map_or(-1, |packing| cover.value_of(packing));
        let better = ledger.best().filter(|best| best.value > own_value).map(|best| best.options);
        let start = better.or(self.packing.take()).or_else(|| greedy(cover, cover.all_options()));
        let Some(start) = start else {
            self.passes += 1;
            return Ok(Work(cover.option_count() as u64));
        };

        let (scan, strip_of) = self.layout();
        let (mut packing, strips) = self.divide(&start, strip_of);
        let weights = &*ledger.weights();
        let (cliques_of, seed) = (&weights.cliques_of_options(), self.random.bits());
        // Strips compete for limited pieces, so then they take turns.
        let threads = if cover.cells == cover.items.len() { threads } else { 1 };
        let state = || (Cutter::new(cover, watch), cover.uses(&start).split_off(cover.cells));
        let repacked = parallel::map(strips.len(), threads, state, |(cutter, uses), index| {
            let count = |uses: &mut [u32], options: &[u32], change: i32| {
                for &tally in options.iter().flat_map(|&option| cover.split(option).1) {
                    let used = &mut uses[tally as usize - cover.cells];
                    *used = used.wrapping_add_signed(change);
                }
            };
            let (strip, seed) = (&strips[index], seed.wrapping_add(index as u64));
            count(uses, &strip.chosen, -1);
            let (chosen, work) = self
                .repack(strip, (weights, cliques_of, scan), cutter, uses, seed)
                .unwrap_or_default();
            let chosen = chosen.unwrap_or_else(|| strip.chosen.clone());
            count(uses, &chosen, 1);
            (chosen, work)
        });
        let work =
            repacked.iter().fold(Work(8 * cover.option_count() as u64), |sum, it| sum + it.1);
        packing.extend(repacked.into_iter().flat_map(|(chosen, _)| chosen));

        self.passes += 1;
        self.beam = (self.beam * 1.02 + 3.0).min(MAX_BEAM);
        if cover.value_of(&packing) > cover.value_of(&start) {
            self.last_gain = self.passes;
        }
        ledger.offer(cover, packing.clone(), "strips");
        self.packing = Some(packing);
        watch.check().map(|()| work)
    }

    /// The direction of the next pass, and the number of each cell's strip.
    fn layout(&mut self) -> (Scan, Vec<u32>) {
        let (cover, extent) = (self.task.cover, self.task.cover.extent());
        let mut axes = Scan::narrow(extent).axes;
        let dimensions = extent.iter().filter(|&&side| side > 1).count().max(1);
        axes[..dimensions].rotate_left(self.passes % dimensions);
        let reversed = [(); 3].map(|()| self.random.chance(0.5));
        let mut across = || match dimensions {
            3 => self.span + 1 + self.random.below(3),
            _ => 2 * self.span + 2 + self.random.below(WIDTH_SPREAD),
        };
        let sides = [MAX_LENGTH.max(8 * self.span), across(), across()];
        let (mut strip_of, places) = (vec![0; cover.cells], cover.places());
        for (axis, side) in axes.into_iter().zip(sides).filter(|&(axis, side)| extent[axis] > side)
        {
            let shift = self.random.below(side);
            let across = (extent[axis] + shift).div_ceil(side) as u32;
            for (strip, place) in strip_of.iter_mut().zip(&places) {
                *strip = *strip * across + ((place[axis] + shift) / side) as u32;
            }
        }
        (Scan { axes, reversed }, strip_of)
    }

    /// The pieces that cross a border, and the strips.
    fn divide(&self, packing: &[u32], mut strip_of: Vec<u32>) -> (Vec<u32>, Vec<Strip>) {
        const TAKEN: u32 = u32::MAX;
        let (cover, count) =
            (self.task.cover, strip_of.iter().max().map_or(0, |&it| it as usize + 1));
        let home = |strip_of: &[u32], option: u32| {
            let mut strips = cover.cells_of(option).iter().map(|&cell| strip_of[cell as usize]);
            strips.next().filter(|&first| first != TAKEN && strips.all(|strip| strip == first))
        };
        let (mut crossing, mut strips) = (Vec::new(), vec![Strip::default(); count]);
        for &option in packing {
            match home(&strip_of, option) {
                Some(strip) => strips[strip as usize].chosen.push(option),
                None => {
                    cover.cells_of(option).iter().for_each(|&cell| strip_of[cell as usize] = TAKEN);
                    crossing.push(option);
                }
            }
        }
        for option in cover.all_options() {
            if let Some(strip) = home(&strip_of, option) {
                strips[strip as usize].options.push(option);
            }
        }
        strips.retain(|strip| !strip.options.is_empty());
        (crossing, strips)
    }

    /// A packing of the strip that is no worse than its present one, and the work that it took.
    /// `uses` counts the tallies outside it.
    fn repack(
        &self,
        strip: &Strip,
        (weights, cliques_of, scan): Pass,
        cutter: &mut Cutter,
        uses: &[u32],
        seed: u64,
    ) -> Result<(Option<Vec<u32>>, Work)> {
        let Task { cover, settings, watch, .. } = self.task;
        watch.check()?;
        let mut part = cutter.cut(strip.options.clone(), [], |_| Some(scan))?;
        for (item, &whole) in part.cover.items.iter_mut().zip(&part.items).skip(part.cover.cells) {
            let outside = uses[whole as usize - cover.cells];
            (item.min, item.max) = (item.min.saturating_sub(outside), item.max - outside);
        }
        let (mut weights, mut work) = (weights.on_part(&part, cutter, cliques_of), Work(0));
        if settings.uses(Shortcut::Lp) {
            let mut lp = Relaxation::new(&part.cover, &weights);
            lp.sweep(LP_SWEEPS, watch)?;
            (weights, work) = (lp.weights(), Work::steps(LP_SWEEPS * lp.sweep_cost()));
        }
        let mut guide: Vec<u32> = cutter
            .with_numbering(&part, |new| strip.chosen.iter().filter_map(|&it| new(it)).collect());
        guide.sort_unstable();
        let (target, width) = (part.cover.value_of(&guide), self.beam as usize);
        let request = Request { target, width, guide: Some(&guide), seed, ..Request::default() };
        let outcome = Sweep::new(&part.cover, &weights)?.pack(request, watch)?;
        Ok((outcome.best.map(|best| part.lift(&best).collect()), work + outcome.work))
    }
}

impl Job for Strips<'_> {
    fn step(&mut self, turn: &Turn) -> Result<Option<Work>> {
        self.pass(turn.threads).map(Some)
    }

    fn promise(&self) -> f64 {
        if self.passes - self.last_gain > PATIENCE { 1.0 } else { PROMISE_WHILE_GAINING }
    }

    fn is_wide(&self) -> bool {
        true
    }
}
