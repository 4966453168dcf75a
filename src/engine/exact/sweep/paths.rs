//! A sweep that keeps its steps, so that the solution of any rank is one walk through them.

use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::choices::{Choices, State};
use super::trail::NONE;
use super::{Sweep, Window, sized};
use crate::engine::census::Census;
use crate::support::{Error, Result};

const BYTES_PER_FRONTIER: usize = 40;
const BYTES_PER_STEP: usize = 8;

/// The frontiers of a whole sweep, the first one first.
#[derive(Default)]
pub(crate) struct Paths {
    /// For each frontier, its steps.
    spans: Vec<Range<u32>>,
    /// An option or [`NONE`], and the frontier that it leads to.
    steps: Vec<(u32, u32)>,
    /// The ways from each frontier to a solution.
    ways: Vec<BigUint>,
    pub(crate) bytes: usize,
}

/// From what tells frontiers apart to their waste and their number.
type Layer<B> = FxHashMap<(B, u64, i64), (i64, u32)>;

impl Paths {
    /// `None` if no sweep can express the cover, or if it would take more than `room` bytes.
    pub(crate) fn new(census: Census, room: usize) -> Result<Option<Self>> {
        let swept = Sweep::new(census.cover, census.weights)
            .and_then(|sweep| sized!(build, sweep.words())(sweep, census, room));
        match swept {
            Err(Error::Unsupported(_) | Error::TooLarge(_)) => Ok(None),
            other => other,
        }
    }

    pub(crate) fn len(&self) -> &BigUint {
        &self.ways[0]
    }

    /// The options of the solution that has `rank` others before it, which must be less than all.
    pub(crate) fn nth(&self, mut rank: BigUint) -> Vec<u32> {
        let (mut frontier, mut chosen) = (0, Vec::new());
        'frontiers: loop {
            for &(option, next) in self.steps_of(frontier).iter().rev() {
                let ways = &self.ways[next as usize];
                if rank < *ways {
                    chosen.extend((option != NONE).then_some(option));
                    frontier = next;
                    continue 'frontiers;
                }
                rank -= ways;
            }
            return chosen;
        }
    }

    fn steps_of(&self, frontier: u32) -> &[(u32, u32)] {
        let Range { start, end } = self.spans[frontier as usize];
        &self.steps[start as usize..end as usize]
    }

    /// The number of the frontier that `state` joins, unless only the best count and it is worse.
    fn join<B: Window>(
        &mut self,
        layer: &mut Layer<B>,
        State { blocked, tallies, waste }: State<B>,
        is_floor: bool,
    ) -> Option<u32> {
        let key = (blocked, tallies, if is_floor { waste } else { 0 });
        let (least, number) = layer.entry(key).or_insert((i64::MAX, 0));
        if waste < *least {
            // The frontier that it replaces gets no steps, and so leads nowhere.
            (*least, *number) = (waste, self.spans.len() as u32);
            self.spans.push(0..0);
            self.bytes += BYTES_PER_FRONTIER;
        }
        (waste == *least).then_some(*number)
    }
}

fn build<B: Window>(sweep: Sweep, census: Census, room: usize) -> Result<Option<Paths>> {
    let Census { cover, weights, target, is_floor, watch, .. } = census;
    let (budget, mut starts) = (weights.budget(target), sweep.starts());
    let (mut claimed, bytes_per_key) = (1 << 16, 16 * sweep.words() + 64);
    let (mut layers, mut expanded) = (FxHashMap::<usize, Layer<B>>::default(), Vec::new());
    let mut paths = Paths::default();
    paths.join(layers.entry(0).or_default(), sweep.root(), is_floor);
    let mut choices = Choices::new(sweep);
    while let Some(start) = starts.pop() {
        let Some(layer) = layers.remove(&start) else { continue };
        // Layers narrow towards the end, so half of the rest count.
        if (starts.len() + 1).saturating_mul(layer.len() * BYTES_PER_FRONTIER / 2) > room {
            return Ok(None);
        }
        choices.prepare(start, layer.keys().map(|key| key.0.as_ref()), watch)?;
        for ((blocked, tallies, _), (waste, number)) in layer {
            choices.check_at(expanded.len(), watch)?;
            let (parent, first) = (State { blocked, tallies, waste }, paths.steps.len());
            for choice in &choices.choices {
                if let Some((child, next)) = choices.follow(&parent, choice, 0, budget)
                    && let Some(child) =
                        paths.join(layers.entry(next).or_default(), child, is_floor)
                {
                    paths.steps.push((choice.option, child));
                    paths.bytes += BYTES_PER_STEP;
                }
            }
            paths.spans[number as usize] = first as u32..paths.steps.len() as u32;
            expanded.push(number);
            let bytes =
                paths.bytes + bytes_per_key * layers.values().map(Layer::len).sum::<usize>();
            if bytes > room {
                return Ok(None);
            } else if bytes > 2 * claimed {
                claimed = bytes;
                drop(watch.claim(2 * claimed, "the frontiers to draw from")?);
            }
        }
    }

    paths.ways = vec![BigUint::ZERO; paths.spans.len()];
    for ((blocked, tallies, _), (waste, number)) in
        layers.remove(&cover.option_count()).unwrap_or_default()
    {
        let waste = choices.sweep.final_waste(&State { blocked, tallies, waste });
        paths.ways[number as usize] = waste.is_some_and(|waste| waste <= budget).into();
    }
    for (step, &number) in expanded.iter().rev().enumerate() {
        watch.check_at(step)?;
        let onward = paths.steps_of(number).iter().map(|&(_, next)| &paths.ways[next as usize]);
        let ways: BigUint = onward.sum();
        paths.bytes += ways.bits().div_ceil(128) as usize * 16;
        if paths.bytes > room {
            return Ok(None);
        }
        paths.ways[number as usize] = ways;
    }
    Ok(Some(paths))
}
