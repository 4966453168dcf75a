//! The choices of one layer: take one of its options, or none.
//!
//! They are worked out once for all its frontiers, so that a choice is a few word operations.

use std::ops::Range;

use super::Sweep;
use super::bits::Bits;
use super::layer::Frontier;
use super::trail::NONE;

/// A charge that a choice makes due if some of `hit` is still open and none of `rest` is.
pub(super) struct Risk<B> {
    pub(super) hit: B,
    pub(super) rest: B,
    pub(super) waste: i64,
}

pub(super) struct Choice<'a, B> {
    /// Or [`NONE`].
    pub(super) option: u32,
    pub(super) blocks: B,
    pub(super) tallies: &'a [u32],
    pub(super) excess: i64,
    pub(super) risks: Range<usize>,
}

pub(super) struct Choices<'a, B> {
    sweep: &'a Sweep<'a>,
    /// The option at bit 0.
    start: usize,
    /// The charges that lie within the window, each with its options there.
    in_window: Vec<(B, i64)>,
    next_charge: usize,
    pub(super) choices: Vec<Choice<'a, B>>,
    pub(super) risks: Vec<Risk<B>>,
}

impl<'a, B: Bits> Choices<'a, B> {
    pub(super) fn new(sweep: &'a Sweep<'a>) -> Self {
        Self { sweep, start: 0, in_window: vec![], next_charge: 0, choices: vec![], risks: vec![] }
    }

    #[inline(always)]
    fn bits(&self, mut bits: B, options: &[u32]) -> B {
        let ahead = options.iter().rev().map_while(|&o| (o as usize).checked_sub(self.start));
        ahead.for_each(|bit| bits.set(bit));
        bits
    }

    /// Prepares the layer that starts at option `start`, which must lie past the last one.
    #[inline(always)]
    pub(super) fn prepare<W>(&mut self, start: usize, layer: &[Frontier<B, W>]) {
        let Sweep { cover, weights, charges, layer_of, reach, .. } = self.sweep;
        let zero = B::zero(self.sweep.words());
        let passed = start - std::mem::replace(&mut self.start, start);
        self.in_window.retain_mut(|(options, _)| {
            options.advance(passed);
            *options != zero
        });
        while let Some(charge) = charges.get(self.next_charge)
            && charge.options.last().is_none_or(|&last| (last as usize) < start + reach)
        {
            self.in_window.push((self.bits(zero.clone(), charge.options), charge.waste));
            self.next_charge += 1;
        }

        let (mut ever, mut always) = (zero.clone(), layer[0].blocked.clone());
        for frontier in layer {
            ever = ever.combined(&frontier.blocked, |a, b| a | b);
            always = always.combined(&frontier.blocked, |a, b| a & b);
        }
        self.choices.clear();
        self.risks.clear();
        let count = layer_of[start..].iter().take_while(|&&first| first as usize == start).count();
        for bit in (0..count).filter(|&bit| !always.has(bit)).map(Some).chain([None]) {
            let option = bit.map_or(NONE, |bit| (start + bit) as u32);
            let (mut blocks, mut tallies, mut excess) = (zero.clone(), &[][..], 0);
            (0..count).for_each(|bit| blocks.set(bit));
            if option != NONE {
                let cells;
                (cells, tallies) = cover.split(option);
                blocks =
                    cells.iter().fold(blocks, |bits, &cell| self.bits(bits, &cover.users()[cell]));
                excess = weights.excess()[option as usize];
            }
            let first_risk = self.risks.len();
            let closable = blocks.combined(&ever, |a, b| a | b);
            let newly = blocks.combined(&always, |a, b| a & !b);
            for (options, waste) in &self.in_window {
                let is_used = bit.is_some_and(|bit| options.has(bit));
                if options.is_within(&closable) && options.meets(&newly) && !is_used {
                    self.risks.push(Risk {
                        hit: options.combined(&blocks, |a, b| a & b),
                        rest: options.combined(&blocks, |a, b| a & !b),
                        waste: *waste,
                    });
                }
            }
            let risks = first_risk..self.risks.len();
            self.choices.push(Choice { option, blocks, tallies, excess, risks });
        }
    }
}
