//! Some of a cover's options, numbered from 0, with the set of those that use each item.

use rustc_hash::FxHashMap;

use super::Tree;
use crate::cover::{Cover, Item, Lists};
use crate::engine::exact::bits::Bits;

const UNPLACED: u32 = u32::MAX;

/// One run of numbers for a cover's items, palettes and colours, so that none needs a look-up. Those
/// that some options use get places, in the order in which they come up.
#[derive(Clone)]
pub(super) struct Keys {
    /// For each option, its palettes and colours in turn.
    tints: Lists,
    places: Vec<u32>,
    placed: Vec<u32>,
}

impl Keys {
    pub(super) fn new(cover: &Cover) -> Self {
        let mut known = FxHashMap::default();
        let mut key = |name| {
            let next = (cover.items.len() + known.len()) as u32;
            *known.entry(name).or_insert(next)
        };
        let mut tints = Lists::default();
        for own in cover.all_options().map(|option| cover.tints_of(option)) {
            let names = own.iter().flat_map(|it| [None, Some(it.colour)].map(|c| (it.palette, c)));
            tints.push(names.map(&mut key));
        }
        Self { tints, places: vec![UNPLACED; cover.items.len() + known.len()], placed: Vec::new() }
    }

    fn clear(&mut self) {
        self.placed.drain(..).for_each(|key| self.places[key as usize] = UNPLACED);
    }

    #[inline]
    fn place(&mut self, key: u32) -> u32 {
        if self.places[key as usize] == UNPLACED {
            self.places[key as usize] = self.placed.len() as u32;
            self.placed.push(key);
        }
        self.places[key as usize]
    }

    /// The places of each option's items and of the required ones, if those fit the masks.
    pub(super) fn masks(&mut self, cover: &Cover, options: &[u32]) -> Option<(Vec<u128>, u128)> {
        self.clear();
        let mut bit = |&item: &u32| 1_u128.checked_shl(self.place(item));
        let mask = |&option: &u32| cover.options[option].iter().map(&mut bit).sum();
        let masks = options.iter().map(mask).collect::<Option<_>>()?;
        let min = |&item: &u32| u128::from(cover.items[item as usize].min);
        Some((masks, self.placed.iter().rfold(0, |required, item| required << 1 | min(item))))
    }
}

pub(super) struct Incidence {
    /// The cover's number of each.
    pub(super) options: Vec<u32>,
    pub(super) words: usize,
    /// What is left of each item's range. Their sets come first.
    pub(super) ranges: Vec<Item>,
    /// After the items, each palette's users, and for each of its colours those of another colour.
    sets: Vec<u64>,
    /// For each option, the places of the sets that choosing it rules out.
    pub(super) rivals: Lists,
}

impl Incidence {
    /// Of `options`, which are open in `tree`.
    pub(super) fn new(keys: &mut Keys, tree: &Tree, options: Vec<u32>) -> Self {
        let (words, mut items) = (options.len().div_ceil(64).max(1), Lists::default());
        keys.clear();
        for &option in &options {
            items.push(tree.cover.options[option].iter().map(|&item| keys.place(item)));
        }
        let ranges = Vec::from_iter(keys.placed.iter().map(|&item| tree.range(item)));
        let (mut sets, mut rivals) = (vec![0; ranges.len() * words], Lists::default());
        let (mut tints, mut palettes) = (Vec::new(), Vec::new());
        for (bit, &option) in options.iter().enumerate() {
            keys.tints[option].clone_into(&mut tints);
            tints.iter_mut().for_each(|key| *key = keys.place(*key));
            sets.resize(keys.placed.len() * words, 0);
            palettes.resize(keys.placed.len(), None);
            for &place in items[bit].iter().chain(&tints) {
                sets.set(64 * words * place as usize + bit);
            }
            let filled = items[bit].iter().copied().filter(|&it| ranges[it as usize].max == 1);
            rivals.push(filled.chain(tints.chunks_exact(2).map(|pair| {
                palettes[pair[1] as usize] = Some(pair[0] as usize);
                pair[1]
            })));
        }
        for (colour, palette) in palettes.iter().enumerate().filter_map(|(c, &p)| Some((c, p?))) {
            (0..words).for_each(|at| sets[colour * words + at] ^= sets[palette * words + at]);
        }
        Self { options, words, ranges, sets, rivals }
    }

    #[inline(always)]
    pub(super) fn set(&self, place: u32) -> &[u64] {
        &self.sets[place as usize * self.words..][..self.words]
    }

    pub(super) fn set_count(&self) -> usize {
        self.sets.len() / self.words
    }

    pub(super) fn is_required(&self, place: u32) -> bool {
        self.ranges.get(place as usize).is_some_and(|item| item.min > 0)
    }

    /// Takes from `open` what cannot go with option `bit`, but for items that have room for two.
    #[inline(always)]
    pub(super) fn rule_out(&self, bit: usize, open: &mut [u64]) {
        self.rivals[bit].iter().for_each(|&place| open.subtract(self.set(place)));
    }
}
