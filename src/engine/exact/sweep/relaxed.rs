//! A sweep of bounded width that still proves how much every packing wastes.
//!
//! It runs in stages. All frontiers that a stage drops waste at least its *ceiling*, and one fresh
//! frontier stands in for them from the stage's end on: it starts with that waste, blocks nothing,
//! and owes no charge that could have been settled before. So unlike a beam's, its bound keeps
//! growing with the length of the sweep.

use multiversion::multiversion;

use super::choices::{Choices, State};
use super::layers::{Frontier, Layers, narrow};
use super::trail::Step;
use super::{Sweep, Window, sized};
use crate::bound::Weights;
use crate::checker::proofs::sweep::Stage;
use crate::cover::Cover;
use crate::support::{Result, Watch, Work};

/// Preparing a layer costs about as much as this many frontiers.
const LAYER_WORK: Work = Work(32);

pub(crate) struct Floor {
    /// No packing wastes less.
    pub(crate) waste: i64,
    pub(crate) stages: Vec<Stage>,
    /// How often the way that wastes least starts afresh. Without that, no width proves more.
    pub(crate) restarts: u32,
    pub(crate) work: Work,
}

impl<'a> Sweep<'a> {
    /// A sweep for [`Self::floor`], which ignores tallies and colours. It pays the `excess` of each
    /// chosen option, and the waste of each of `charges` of which none is chosen.
    pub(crate) fn relaxed(
        cover: &'a Cover,
        weights: &'a Weights,
        excess: &'a [i64],
        charges: impl Iterator<Item = (&'a [u32], i64)>,
    ) -> Self {
        let mut sweep = Self::charging(cover, weights, excess, charges);
        let first_rivals = first_rivals(cover);
        for charge in &mut sweep.charges {
            charge.opens = opening(charge.options, &first_rivals);
        }
        sweep
    }

    /// The least waste that `width` frontiers can prove, up to `enough`. Stages end after the
    /// given numbers of cells, in ascending order.
    pub(crate) fn floor(
        self,
        ends: &[u32],
        width: usize,
        enough: i64,
        watch: &Watch,
    ) -> Result<Floor> {
        sized!(floor, self.words())(self, ends, width, enough, watch)
    }

    /// The option from which on a frontier that is born at `born` owes what all others owe.
    fn expiry(&self, born: usize) -> usize {
        let waived = self.charges.iter().rev().find(|charge| (charge.opens as usize) < born);
        waived.and_then(|charge| charge.options.last()).map_or(0, |&last| last as usize + 1)
    }
}

/// For each option, the first one that overlaps it.
pub(crate) fn first_rivals(cover: &Cover) -> Vec<u32> {
    let first_rival = |option: u32| {
        let rivals = cover.cells_of(option).iter().map(|&cell| cover.users()[cell][0]);
        rivals.min().unwrap_or(option)
    };
    cover.all_options().map(first_rival).collect()
}

/// No choice before this option can block or use all of `options`.
pub(crate) fn opening(options: &[u32], first_rivals: &[u32]) -> u32 {
    options.iter().map(|&option| first_rivals[option as usize]).max().unwrap_or(0)
}

/// In place of tallies, a frontier holds where it was born and, above that, its expiry. In place of
/// its last option it holds its restarts.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn floor<B: Window>(
    sweep: Sweep<'_>,
    ends: &[u32],
    width: usize,
    enough: i64,
    watch: &Watch,
) -> Result<Floor> {
    let fresh = |state, option| Frontier::new(state, Step { option, ..Step::ROOT }, false, 0);
    let (cover, anchored) = (sweep.cover, sweep.cover.anchored());
    let (mut layers, mut layer) = (Layers::new(&sweep, watch), Vec::new());
    layers.push(1, fresh(sweep.root::<B>(), 0));
    let mut choices = Choices::new(sweep);
    let mut floor = Floor { waste: enough, stages: Vec::new(), restarts: 0, work: Work(0) };
    let (mut first, mut restarts) = (0, 0);
    for &cells in ends.iter().chain([&(cover.cells as u32)]) {
        let end = anchored.get(cells as usize).map_or(cover.option_count(), |at| at.start as usize);
        let mut ceiling = enough;
        for start in std::mem::replace(&mut first, end)..end {
            layers.advance(&mut layer);
            layer.retain(|frontier| frontier.state.waste < ceiling);
            layers.merge(&mut layer, 0);
            if layer.len() > width {
                ceiling = narrow(&mut layer, width);
                restarts = layer.last().map_or(0, |worst| worst.last.option);
                layer.retain(|frontier| frontier.state.waste < ceiling);
            }
            if layer.is_empty() {
                continue;
            }
            choices.prepare(start, layer.iter().map(|it| it.state.blocked.as_ref()), watch)?;
            let present = layer.len();
            floor.work += LAYER_WORK + Work(present as u64);
            for (index, Frontier { state: parent, last, .. }) in layer.drain(..).enumerate() {
                choices.check_at(index, watch)?;
                layers.ask(present, 0)?;
                let (born, expiry) = (parent.tallies as u32, parent.tallies >> 32);
                for choice in &choices.choices {
                    if let Some((child, next)) = choices.follow(&parent, choice, born, ceiling - 1)
                    {
                        let tallies = if (next as u64) < expiry { parent.tallies } else { 0 };
                        let child = Frontier::new(State { tallies, ..child }, last, false, 0);
                        layers.push(next - start, child);
                    }
                }
            }
            watch.check()?;
        }
        if ceiling < enough {
            layers.waiting.iter_mut().for_each(|layer| layer.retain(|it| it.state.waste < ceiling));
            let tallies = (choices.sweep.expiry(end) as u64) << 32 | end as u64;
            let state = State { tallies, waste: ceiling, ..choices.sweep.root() };
            layers.push(1, fresh(state, restarts + 1));
        }
        floor.stages.push(Stage { end: cells, ceiling });
    }
    let best = layers.waiting[0].iter().min_by_key(|last| last.state.waste);
    if let Some(best) = best.filter(|best| best.state.waste < enough) {
        (floor.waste, floor.restarts) = (best.state.waste, best.last.option);
    }
    Ok(floor)
}
