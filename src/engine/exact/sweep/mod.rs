//! One sweep over the anchors in scan order, keeping the frontiers that waste least.
//!
//! A frontier is the set of options ahead that are blocked. Partial packings with the same
//! frontier have the same futures, so only the best is kept. A cell or clique is charged as waste
//! as soon as its last option is blocked, which is often rows before the scan gets there.
//!
//! A sweep that never exceeds its width is a complete search. Otherwise it is a beam search, and
//! the least waste that it dropped still bounds what it could have missed.

pub(crate) mod allowance;
mod choices;
mod count;
mod layers;
mod paths;
mod relaxed;
mod run;
mod table;
mod tallies;
mod trail;
mod waiting;

use self::choices::State;
pub(crate) use self::paths::Paths;
pub(crate) use self::relaxed::{Floor, first_rivals, opening};
pub(crate) use self::run::{Outcome, Request};
use self::tallies::Tallies;
use super::bits::Bits;
use crate::bound::Weights;
use crate::cover::Cover;
use crate::support::{Result, Watch};

/// The frontiers that wait in later layers, per frontier of the width.
const WAITING_PER_KEPT: usize = 6;

/// The options ahead as bits. Short windows are arrays, so that their loops unroll.
trait Window: Bits + Clone + Eq + std::hash::Hash + Send + Sync + 'static {
    fn zero(words: usize) -> Self;
}

impl<const WORDS: usize> Window for [u64; WORDS] {
    #[inline(always)]
    fn zero(_: usize) -> Self {
        [0; WORDS]
    }
}

impl Window for Box<[u64]> {
    fn zero(words: usize) -> Self {
        vec![0; words].into()
    }
}

/// The instance of a function over a [`Window`] that suits so many words.
macro_rules! sized {
    ($function:ident, $words:expr) => {
        match $words {
            0..=1 => $function::<[u64; 1]>,
            2 => $function::<[u64; 2]>,
            3..=4 => $function::<[u64; 4]>,
            5..=8 => $function::<[u64; 8]>,
            9..=16 => $function::<[u64; 16]>,
            _ => $function::<Box<[u64]>>,
        }
    };
}
use sized;

/// A set of options that costs `waste` when all of them are blocked.
#[derive(Clone, Copy)]
struct Charge<'a> {
    options: &'a [u32],
    waste: i64,
    /// No choice before this option can settle it. Only a relaxed sweep works that out.
    opens: u32,
}

pub(crate) struct Sweep<'a> {
    cover: &'a Cover,
    weights: &'a Weights,
    excess: &'a [i64],
    tallies: Tallies,
    /// By last option.
    charges: Vec<Charge<'a>>,
    /// For each option, the first one with the same anchor.
    layer_of: Vec<u32>,
    /// How far ahead of a layer's first option a frontier can reach.
    reach: usize,
}

impl<'a> Sweep<'a> {
    pub(crate) const MAX_OPTIONS: usize = 60_000;
    const MAX_WORDS: usize = 16;

    /// Refuses a cover that no sweep can express.
    pub(crate) fn supports(cover: &Cover) -> Result<()> {
        Tallies::new(cover).map(drop)
    }

    pub(crate) fn new(cover: &'a Cover, weights: &'a Weights) -> Result<Self> {
        let charges = weights.charges(cover, weights.total().max(0) + 1);
        let sweep = Self::charging(cover, weights, weights.excess(), charges);
        Ok(Self { tallies: Tallies::new(cover)?, ..sweep })
    }

    /// A sweep that tracks no tallies.
    fn charging(
        cover: &'a Cover,
        weights: &'a Weights,
        excess: &'a [i64],
        charges: impl Iterator<Item = (&'a [u32], i64)>,
    ) -> Self {
        let mut layer_of = vec![0; cover.option_count()];
        for layer in cover.anchored() {
            layer_of[layer.start as usize..layer.end as usize].fill(layer.start);
        }
        let span = |options: &[u32]| Some(options.last()? + 1 - layer_of[options[0] as usize]);
        let reach = cover.users().iter().take(cover.cells).filter_map(span).max().unwrap_or(1);
        let mut charges: Vec<Charge> = (charges.filter(|&(_, waste)| waste > 0))
            .map(|(options, waste)| Charge { options, waste, opens: 0 })
            .collect();
        charges.sort_by_key(|charge| charge.options.last());
        let (reach, tallies) = (reach as usize, Tallies::default());
        Self { cover, weights, excess, tallies, charges, layer_of, reach }
    }

    /// Whether a sweep over the whole cover has any hope.
    pub(crate) fn is_narrow(cover: &Cover, weights: &Weights) -> bool {
        cover.option_count() <= Self::MAX_OPTIONS
            && Sweep::new(cover, weights).is_ok_and(|sweep| sweep.is_slim())
    }

    /// Whether its frontiers are arrays, which are far quicker than the longer ones.
    pub(crate) fn is_slim(&self) -> bool {
        self.words() <= Self::MAX_WORDS
    }

    pub(crate) fn words(&self) -> usize {
        self.reach.div_ceil(64)
    }

    /// The greatest width that is likely to stay within the memory for sweeps.
    pub(crate) fn max_width(&self, watch: &Watch) -> usize {
        allowance::limit(watch) / WAITING_PER_KEPT / (8 * self.words().next_power_of_two() + 40)
    }

    /// The first option of each layer, the last one first.
    fn starts(&self) -> Vec<usize> {
        (0..self.layer_of.len()).rev().filter(|&at| self.layer_of[at] as usize == at).collect()
    }

    /// Before any choice, all that no option reaches is waste.
    fn root<B: Window>(&self) -> State<B> {
        let dead = self.charges.iter().take_while(|charge| charge.options.is_empty());
        let waste = dead.fold(0_i64, |sum, charge| sum.saturating_add(charge.waste));
        State { blocked: B::zero(self.words()), tallies: 0, waste }
    }

    /// With the waste of the tallies, which is known only at the end. `None` if one is not met.
    fn final_waste<B>(&self, last: &State<B>) -> Option<i64> {
        let weights = &self.weights.items()[self.cover.cells..];
        let mut tallies = self.tallies.read(last.tallies).zip(weights);
        tallies.try_fold(last.waste, |waste, ((item, used), &weight)| {
            let idle = i64::from(if weight > 0 { item.max } else { item.min }) - i64::from(used);
            (used >= item.min).then(|| waste.saturating_add(weight * idle))
        })
    }
}
