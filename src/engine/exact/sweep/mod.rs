//! One sweep over the anchors in scan order, keeping the frontiers that waste least.
//!
//! A frontier is the set of options ahead that are blocked. Partial packings with the same
//! frontier have the same futures, so only the best is kept. A cell or clique is charged as waste
//! as soon as its last option is blocked, which is often rows before the scan gets there.
//!
//! A sweep that never exceeds its width is a complete search. Otherwise it is a beam search, and
//! the least waste that it dropped still bounds what it could have missed.

mod allowance;
mod bits;
mod choices;
mod layer;
mod record;
mod run;
mod tallies;
mod trail;

use num_bigint::BigUint;

use self::record::{Counting, Record};
use self::run::run;
use self::tallies::Tallies;
use self::trail::Trail;
use crate::bound::Weights;
use crate::cover::Cover;
use crate::support::{Error, Result, Watch, Work};

/// The frontiers that wait in later layers, per frontier of the width.
const WAITING_PER_KEPT: usize = 6;

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// Only solutions worth this much are looked for.
    pub(crate) target: i64,
    /// The most frontiers kept at one anchor.
    pub(crate) width: usize,
    /// End at once rather than drop a frontier.
    pub(crate) only_complete: bool,
    /// A solution, in ascending order, whose frontiers are never dropped.
    pub(crate) guide: Option<&'a [u32]>,
    /// Breaks ties.
    pub(crate) seed: u64,
}

pub(crate) struct Outcome<T> {
    /// The best that was found, if it reaches the target.
    pub(crate) best: Option<T>,
    /// No solution is worth more.
    pub(crate) bound: i64,
    /// The frontiers expanded.
    pub(crate) work: Work,
    /// How far the sweep got, from 0 to 1.
    pub(crate) reached: f64,
}

/// A set of options that costs `waste` when all of them are blocked.
struct Charge<'a> {
    options: &'a [u32],
    waste: i64,
}

pub(crate) struct Sweep<'a> {
    cover: &'a Cover,
    weights: &'a Weights,
    tallies: Tallies,
    /// By last option.
    charges: Vec<Charge<'a>>,
    /// For each option, the first one with the same anchor.
    layer_of: Vec<u32>,
    /// How far ahead of a layer's first option a frontier can reach.
    reach: usize,
    /// A power of two. Wide frontiers are slow, so the clock is read more often.
    check_stride: usize,
}

impl<'a> Sweep<'a> {
    /// Refuses a cover that no sweep can express.
    pub(crate) fn supports(cover: &Cover) -> Result<()> {
        Self::tallies(cover).map(drop)
    }

    fn tallies(cover: &Cover) -> Result<Tallies> {
        let obstacle = match Tallies::new(cover) {
            _ if !cover.tints.is_empty() => "colours",
            None => "this many limited pieces",
            Some(tallies) => return Ok(tallies),
        };
        Err(Error::Unsupported(format!(
            "the frontier engine cannot track {obstacle}; sat and dlx can"
        )))
    }

    pub(crate) fn new(cover: &'a Cover, weights: &'a Weights) -> Result<Self> {
        let tallies = Self::tallies(cover)?;
        let mut layer_of = vec![0; cover.option_count()];
        for layer in cover.anchored() {
            layer_of[layer.start as usize..layer.end as usize].fill(layer.start);
        }
        let cells = cover.users().iter().zip(&cover.items).zip(weights.items()).take(cover.cells);
        let span = |options: &[u32]| Some(options.last()? + 1 - layer_of[options[0] as usize]);
        let reach = cells.clone().filter_map(|((options, _), _)| span(options)).max().unwrap_or(1);

        let forbidden = weights.total().max(0) + 1;
        let cells =
            cells.map(|((options, item), &y)| (options, if item.min > 0 { forbidden } else { y }));
        let mut charges: Vec<Charge> = (cells.chain(weights.cliques()))
            .filter(|&(_, waste)| waste > 0)
            .map(|(options, waste)| Charge { options, waste })
            .collect();
        charges.sort_by_key(|charge| charge.options.last());
        let reach = reach as usize;
        let check_stride = reach.div_ceil(64).next_power_of_two().pow(2).min(4096);
        Ok(Self { cover, weights, tallies, charges, layer_of, reach, check_stride })
    }

    pub(crate) fn words(&self) -> usize {
        self.reach.div_ceil(64)
    }

    /// The greatest width that is likely to stay within the memory for sweeps.
    pub(crate) fn max_width(&self, watch: &Watch) -> usize {
        allowance::limit(watch) / WAITING_PER_KEPT / (8 * self.words().next_power_of_two() + 40)
    }

    /// The best solution that the sweep finds. [`Error::TooLarge`] if it outgrows its memory.
    pub(crate) fn pack(&self, request: Request, watch: &Watch) -> Result<Outcome<Vec<u32>>> {
        let mut trail = Trail::new();
        // A guide need not use interchangeable pieces in their order.
        let tallies = if request.guide.is_some() {
            self.tallies.clone()
        } else {
            self.tallies.in_order(self.cover)
        };
        let Outcome { best, bound, work, reached } =
            self.run(&mut trail, &tallies, request, watch)?;
        Ok(Outcome { best: best.map(|last| trail.options(last)), bound, work, reached })
    }

    /// The number of best solutions if they reach `target`, or the work that it took to find that
    /// there are more than `width` frontiers at one anchor.
    pub(crate) fn count(
        &self,
        target: i64,
        width: usize,
        watch: &Watch,
    ) -> Result<Result<BigUint, Work>> {
        let request = Request { target, width, only_complete: true, guide: None, seed: 0 };
        let Outcome { best, reached, work, .. } =
            self.run(&mut Counting, &self.tallies, request, watch)?;
        Ok((reached == 1.0).then(|| best.map(BigUint::from).unwrap_or_default()).ok_or(work))
    }

    fn run<R: Record>(
        &self,
        record: &mut R,
        tallies: &Tallies,
        request: Request,
        watch: &Watch,
    ) -> Result<Outcome<R::Ways>> {
        let run = match self.words() {
            0..=1 => run::<[u64; 1], R>,
            2 => run::<[u64; 2], R>,
            3..=4 => run::<[u64; 4], R>,
            5..=8 => run::<[u64; 8], R>,
            9..=16 => run::<[u64; 16], R>,
            _ => run::<Box<[u64]>, R>,
        };
        run(self, record, tallies, request, watch)
    }
}
