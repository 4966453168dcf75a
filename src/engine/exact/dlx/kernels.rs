//! Hands what is left of a search to the bit-set kernel that suits it.

use std::sync::Arc;

use super::incidence::{Incidence, Keys};
use super::ordered::Ordered;
use super::{Tree, WORK_PER_CHECK, general, is_exact, plain};
use crate::cover::Cover;
use crate::engine::census::Visit;
use crate::engine::exact::bits::Bits;
use crate::support::{Error, Result, Watch};

const PATIENCE: usize = 50_000;
const WORDS_PER_CHECK: usize = 200_000;
/// What trying one option costs in a kernel: in words that are read, and in units of work.
pub(super) const WORDS_PER_TRY: usize = 200;
pub(super) const WORK_PER_TRY: f64 = 0.5;

/// The way down to a node, and where solutions go.
pub(super) struct Walk<'a> {
    pub(super) chosen: Vec<u32>,
    pub(super) visit: Visit<'a>,
    /// Of the general kernel.
    pub(super) nodes: usize,
    /// Since the last look at the watch.
    words: usize,
    pub(super) gauge: &'a mut plain::Gauge,
    way_back: &'a mut Vec<(Vec<u32>, u32)>,
    watch: &'a Watch,
}

impl Walk<'_> {
    #[inline(always)]
    pub(super) fn pay(&mut self, words: usize) {
        self.words = self.words.wrapping_add(words);
    }

    /// Called before anything is done at a node, so that a stop leaves all of it undone.
    #[inline(always)]
    pub(super) fn enter(&mut self) -> Result<()> {
        while self.words >= WORDS_PER_CHECK {
            self.words -= WORDS_PER_CHECK;
            self.watch.spend(WORK_PER_CHECK);
            self.watch.check()?;
        }
        Ok(())
    }

    /// Notes a level that `error` unwinds. It tried the `choices` among `options` in order.
    #[cold]
    #[inline(never)]
    pub(super) fn leave(&mut self, error: Error, choices: &[u64], options: &[u32]) -> Error {
        let taken = self.chosen.pop().expect("each level has taken an option");
        self.way_back.push((choices.members().map(|bit| options[bit]).collect(), taken));
        error
    }
}

#[derive(Clone, Default)]
pub(super) struct Kernels {
    /// The most open options that a kernel takes, which is none if values matter.
    pub(super) limit: usize,
    /// After a failure, from there up to the root: each level's choices, and the one that it took.
    pub(super) way_back: Vec<(Vec<u32>, u32)>,
    /// If it is to do all of the search.
    pub(super) ordered: Option<Arc<Ordered>>,
    is_plain: bool,
    keys: Option<Keys>,
    words: usize,
    gauge: plain::Gauge,
    /// The options that were set up, less what the nodes below them made up for.
    overhead: usize,
}

impl Kernels {
    pub(super) fn new(cover: &Cover) -> Self {
        let is_plain = cover.tints.is_empty() && is_exact(cover);
        let is_closed = cover.items.iter().any(|item| item.max == 0);
        let limit = if is_plain && cover.items.len() <= plain::MAX_ITEMS {
            plain::MAX_OPTIONS
        } else if cover.has_values() || cover.has_repeats() || is_closed {
            0
        } else {
            general::USUAL_OPTIONS
        };
        Self { limit, is_plain, ..Self::default() }
    }

    /// What a try costs in the kernel that takes over from `tree`, if one does. The general one reads
    /// a set for each needy item, and about half of those are left where most tries are made.
    pub(super) fn work_per_try(&self, tree: &Tree) -> Option<f64> {
        let needy = (tree.open() <= self.limit).then(|| tree.needy())?;
        let is_plain = self.is_plain && needy <= plain::MAX_ITEMS;
        let words = if is_plain { 0 } else { needy * tree.open().div_ceil(64) / 2 };
        Some(WORK_PER_TRY + words as f64 * WORK_PER_CHECK.0 as f64 / WORDS_PER_CHECK as f64)
    }

    /// Completes the chosen options of `tree` in every way.
    pub(super) fn search(&mut self, tree: &mut Tree, watch: &Watch, visit: Visit) -> Result<()> {
        let Self { gauge, way_back, .. } = self;
        let (cover, chosen, words) = (tree.cover, tree.chosen.clone(), self.words);
        let walk = &mut Walk { chosen, visit, nodes: 0, words, gauge, way_back, watch };
        let ended = if let Some(ordered) = &self.ordered {
            ordered.search(walk, &tree.is_open)
        } else {
            tree.steps += cover.option_count() + 16 * tree.open();
            let Some(options) = tree.open_options() else { return Ok(()) };
            let keys = self.keys.get_or_insert_with(|| Keys::new(cover));
            match self.is_plain.then(|| keys.masks(cover, &options)).flatten() {
                Some((masks, required)) => plain::search(walk, &options, &masks, required),
                None => {
                    self.overhead += options.len();
                    general::search(walk, &Incidence::new(keys, tree, options))
                }
            }
        };
        // Where setting up costs more than searching, the general kernel starts further up the tree.
        self.overhead = self.overhead.saturating_sub(walk.nodes.saturating_mul(3));
        if self.overhead > PATIENCE && self.limit < general::MAX_OPTIONS {
            (self.limit, self.overhead) = (general::MAX_OPTIONS.min(self.limit * 5 / 2), 0);
        }
        self.words = walk.words;
        ended
    }
}
