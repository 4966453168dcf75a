//! The choices of one layer: take one of its options, or none.
//!
//! They are worked out once for all its frontiers, so that a choice is a few word operations.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::trail::NONE;
use super::{Charge, Sweep, Window, allowance};
use crate::engine::exact::bits::{both, combined};
use crate::support::{Result, Watch};

/// A cell with more options is turned into bits once for the layer, and not for each of them.
const CROWD: usize = 1024;

/// All that the future of a partial packing depends on.
pub(super) struct State<B> {
    /// Bit 0 is the layer's first option.
    pub(super) blocked: B,
    pub(super) tallies: u64,
    pub(super) waste: i64,
}

/// A charge that a choice makes due if some of `hit` is still open and none of `rest` is.
struct Risk<B> {
    hit: B,
    rest: B,
    waste: i64,
    opens: u32,
}

pub(super) struct Choice<'a, B> {
    /// Or [`NONE`].
    pub(super) option: u32,
    blocks: B,
    tallies: &'a [u32],
    excess: i64,
    risks: Range<usize>,
}

pub(super) struct Choices<'a, B> {
    pub(super) sweep: Sweep<'a>,
    /// A power of two. Wide frontiers are slow, so the clock is read more often.
    check_stride: usize,
    /// The option at bit 0.
    start: usize,
    /// The charges that lie within the window, each with its options there.
    in_window: Vec<(B, Charge<'a>)>,
    next_charge: usize,
    pub(super) choices: Vec<Choice<'a, B>>,
    risks: Vec<Risk<B>>,
}

impl<'a, B: Window> Choices<'a, B> {
    pub(super) fn new(sweep: Sweep<'a>) -> Self {
        let check_stride = sweep.words().next_power_of_two().min(64).pow(2);
        let (in_window, choices, risks) = Default::default();
        Self { sweep, check_stride, start: 0, in_window, next_charge: 0, choices, risks }
    }

    /// Looks at the watch for some of the frontiers, which are numbered.
    #[inline(always)]
    pub(super) fn check_at(&self, frontier: usize, watch: &Watch) -> Result<()> {
        watch.check_at((frontier % 4096 + 1) * self.check_stride - 1)
    }

    #[inline(always)]
    fn bits(&self, mut bits: B, options: &[u32]) -> B {
        let ahead = options.iter().rev().map_while(|&o| (o as usize).checked_sub(self.start));
        ahead.for_each(|bit| bits.set(bit));
        bits
    }

    /// Prepares the layer that starts at option `start`, which must lie past the last one, for
    /// frontiers that block these options. Returns about the nanoseconds that it took.
    #[inline(always)]
    pub(super) fn prepare<'b>(
        &mut self,
        start: usize,
        frontiers: impl Iterator<Item = &'b [u64]>,
        watch: &Watch,
    ) -> Result<usize> {
        let Sweep { cover, excess, ref charges, ref layer_of, reach, .. } = self.sweep;
        let (words, mut nanos) = (self.sweep.words(), 0);
        // The options that some frontier blocks, and those that all do.
        let [zero, mut ever, mut always] = [(); 3].map(|()| B::zero(words));
        always.as_mut().fill(u64::MAX);
        for blocked in frontiers {
            ever.combine(blocked, |a, b| a | b);
            always.combine(blocked, |a, b| a & b);
        }
        let passed = start - std::mem::replace(&mut self.start, start);
        self.in_window.retain(|(_, charge)| charge.options.last() >= Some(&(start as u32)));
        for (options, _) in &mut self.in_window {
            options.advance(passed);
        }
        while let Some(&charge) = charges.get(self.next_charge)
            && charge.options.last().is_none_or(|&last| (last as usize) < start + reach)
        {
            self.in_window.push((self.bits(zero.clone(), charge.options), charge));
            self.next_charge += 1;
        }

        self.choices.clear();
        self.risks.clear();
        let count = layer_of[start..].iter().take_while(|&&first| first as usize == start).count();
        let (mut layer, mut crowds) = (zero.clone(), FxHashMap::default());
        (0..count).for_each(|bit| layer.set(bit));
        for bit in (0..count).filter(|&bit| !always.has(bit)).map(Some).chain([None]) {
            let option = bit.map_or(NONE, |bit| (start + bit) as u32);
            if !self.sweep.is_slim() {
                watch.check()?;
                allowance::afford((count + 2 * self.risks.len()) * 8 * words, watch)?;
            }
            let (cells, tallies) = bit.map(|_| cover.split(option)).unwrap_or_default();
            let tallies = if self.sweep.tallies.is_empty() { &[] } else { tallies };
            let mut blocks = layer.clone();
            for &cell in cells {
                let users = &cover.users()[cell];
                if users.len() < CROWD {
                    blocks = self.bits(blocks, users);
                } else {
                    let all = crowds.entry(cell).or_insert_with(|| self.bits(zero.clone(), users));
                    blocks.combine((*all).as_ref(), |a, b| a | b);
                }
                nanos += users.len();
            }
            let first_risk = self.risks.len();
            nanos += 20 + self.in_window.len() * (2 + words / 4);
            let closable = combined(&blocks, &ever, |a, b| a | b);
            let newly = combined(&blocks, &always, |a, b| a & !b);
            for (options, charge) in &self.in_window {
                let is_used = bit.is_some_and(|bit| options.has(bit));
                if options.is_within(&closable) && options.meets(&newly) && !is_used {
                    self.risks.push(Risk {
                        hit: both(options, &blocks),
                        rest: combined(options, &blocks, |a, b| a & !b),
                        waste: charge.waste,
                        opens: charge.opens,
                    });
                }
            }
            let (excess, risks) =
                (bit.map_or(0, |bit| excess[start + bit]), first_risk..self.risks.len());
            self.choices.push(Choice { option, blocks, tallies, excess, risks });
        }
        Ok(nanos)
    }

    /// About what it takes to follow a choice that is open, and to keep its frontier.
    pub(super) fn nanos_per_choice(&self) -> usize {
        let words = self.sweep.words();
        let boxing = if self.sweep.is_slim() { 0 } else { 60 + words };
        40 + 4 * words + boxing + self.risks.len() / self.choices.len() * (2 + words / 2)
    }

    /// The state after `choice`, and the first option of its layer, unless it breaks a limit.
    /// Charges that open before the option `born` are waived.
    #[inline(always)]
    pub(super) fn follow(
        &self,
        parent: &State<B>,
        choice: &Choice<B>,
        born: u32,
        budget: i64,
    ) -> Option<(State<B>, usize)> {
        let mut waste = parent.waste + choice.excess;
        let is_blocked =
            choice.option != NONE && parent.blocked.has(choice.option as usize - self.start);
        if is_blocked || waste > budget {
            return None;
        }
        let tallies = self.sweep.tallies.add(parent.tallies, choice.tallies)?;
        for risk in &self.risks[choice.risks.clone()] {
            let is_due = risk.rest.is_within(&parent.blocked)
                & !risk.hit.is_within(&parent.blocked)
                & (risk.opens >= born);
            waste = waste.saturating_add(risk.waste & -i64::from(is_due));
        }
        if waste > budget {
            return None;
        }
        let mut blocked = combined(&parent.blocked, &choice.blocks, |a, b| a | b);
        let layer_of = &self.sweep.layer_of;
        let next =
            layer_of.get(self.start + blocked.first_gap()).map_or(layer_of.len(), |&o| o as usize);
        blocked.advance(next - self.start);
        Some((State { blocked, tallies, waste }, next))
    }
}
