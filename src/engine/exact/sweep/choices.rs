//! The choices of one layer: take one of its options, or none.
//!
//! They are worked out once for all its frontiers, so that a choice is a few word operations.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::allowance;
use super::bits::Bits;
use super::tallies::Tallies;
use super::trail::NONE;
use super::{Charge, Sweep};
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
    sweep: &'a Sweep<'a>,
    /// The option at bit 0.
    start: usize,
    /// The charges that lie within the window, each with its options there.
    in_window: Vec<(B, &'a Charge<'a>)>,
    next_charge: usize,
    pub(super) choices: Vec<Choice<'a, B>>,
    risks: Vec<Risk<B>>,
    /// About what preparing the layers has taken.
    pub(super) nanos: usize,
}

impl<'a, B: Bits> Choices<'a, B> {
    pub(super) fn new(sweep: &'a Sweep<'a>) -> Self {
        Self {
            sweep,
            start: 0,
            in_window: vec![],
            next_charge: 0,
            choices: vec![],
            risks: vec![],
            nanos: 0,
        }
    }

    #[inline(always)]
    fn bits(&self, mut bits: B, options: &[u32]) -> B {
        let ahead = options.iter().rev().map_while(|&o| (o as usize).checked_sub(self.start));
        ahead.for_each(|bit| bits.set(bit));
        bits
    }

    /// Prepares the layer that starts at option `start`, which must lie past the last one. Some of
    /// its frontiers block the options in `ever`, and all of them those in `always`.
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        start: usize,
        (ever, always): (B, B),
        watch: &Watch,
    ) -> Result<()> {
        let Sweep { cover, charges, layer_of, reach, .. } = self.sweep;
        let zero = B::zero(self.sweep.words());
        let passed = start - std::mem::replace(&mut self.start, start);
        self.in_window.retain(|(_, charge)| charge.options.last() >= Some(&(start as u32)));
        for (options, _) in &mut self.in_window {
            options.advance(passed);
        }
        while let Some(charge) = charges.get(self.next_charge)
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
            let (mut blocks, mut tallies, mut excess) = (layer.clone(), &[][..], 0);
            if self.sweep.words() > Sweep::MAX_WORDS {
                watch.check()?;
                if (count + 2 * self.risks.len()) * 8 * self.sweep.words() > allowance::limit(watch)
                {
                    return Err(allowance::outgrown(watch));
                }
            }
            if option != NONE {
                let cells;
                (cells, tallies) = cover.split(option);
                for &cell in cells {
                    let users = &cover.users()[cell];
                    blocks = if users.len() < CROWD {
                        self.bits(blocks, users)
                    } else {
                        let all =
                            crowds.entry(cell).or_insert_with(|| self.bits(zero.clone(), users));
                        blocks.combined(all, |a, b| a | b)
                    };
                }
                excess = self.sweep.excess[option as usize];
                self.nanos += cells.iter().map(|&cell| cover.users()[cell].len()).sum::<usize>();
            }
            let first_risk = self.risks.len();
            self.nanos += 20 + self.in_window.len() * (2 + self.sweep.words() / 4);
            let closable = blocks.combined(&ever, |a, b| a | b);
            let newly = blocks.combined(&always, |a, b| a & !b);
            for (options, charge) in &self.in_window {
                let is_used = bit.is_some_and(|bit| options.has(bit));
                if options.is_within(&closable) && options.meets(&newly) && !is_used {
                    self.risks.push(Risk {
                        hit: options.combined(&blocks, |a, b| a & b),
                        rest: options.combined(&blocks, |a, b| a & !b),
                        waste: charge.waste,
                        opens: charge.opens,
                    });
                }
            }
            let risks = first_risk..self.risks.len();
            self.choices.push(Choice { option, blocks, tallies, excess, risks });
        }
        Ok(())
    }

    /// About what it takes to follow a choice that is open, and to keep its frontier.
    pub(super) fn nanos_per_choice(&self) -> usize {
        let words = self.sweep.words();
        let boxing = if words > Sweep::MAX_WORDS { 60 + words } else { 0 };
        40 + 4 * words + boxing + self.risks.len() / self.choices.len() * (2 + words / 2)
    }

    /// The state after `choice`, and the first option of its layer, unless it breaks a limit.
    #[inline(always)]
    pub(super) fn follow(
        &self,
        parent: &State<B>,
        choice: &Choice<B>,
        counters: &Tallies,
        budget: i64,
    ) -> Option<(State<B>, usize)> {
        self.step(parent, choice, Some(counters), 0, budget)
    }

    /// The same without the charges that open before the option `born`, and perhaps without tallies.
    #[inline(always)]
    pub(super) fn step(
        &self,
        parent: &State<B>,
        choice: &Choice<B>,
        counters: Option<&Tallies>,
        born: u32,
        budget: i64,
    ) -> Option<(State<B>, usize)> {
        let mut waste = parent.waste + choice.excess;
        let is_blocked =
            choice.option != NONE && parent.blocked.has(choice.option as usize - self.start);
        if is_blocked || waste > budget {
            return None;
        }
        let tallies = match counters {
            Some(counters) if !choice.tallies.is_empty() => {
                counters.add(parent.tallies, choice.tallies)?
            }
            _ => parent.tallies,
        };
        for risk in &self.risks[choice.risks.clone()] {
            let is_due = risk.rest.is_within(&parent.blocked)
                & !risk.hit.is_within(&parent.blocked)
                & (risk.opens >= born);
            waste = waste.saturating_add(risk.waste & -i64::from(is_due));
        }
        if waste > budget {
            return None;
        }
        let mut blocked = parent.blocked.combined(&choice.blocks, |a, b| a | b);
        let layer_of = &self.sweep.layer_of;
        let next =
            layer_of.get(self.start + blocked.first_gap()).map_or(layer_of.len(), |&o| o as usize);
        blocked.advance(next - self.start);
        Some((State { blocked, tallies, waste }, next))
    }
}
