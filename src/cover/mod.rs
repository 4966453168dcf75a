//! The problem without geometry: items with a range of uses, and options with a value.
//!
//! The first items are *cells*, used at most once and listed in scan order. The rest are
//! *tallies*, such as the copies of a piece. Each option lists its items in ascending order and
//! starts with a cell, its *anchor*. Options are sorted by anchor. Only the orbits of a
//! symmetry use a tally more than once in one option.

mod branches;
mod conflicts;
mod legend;
mod part;
mod stripes;
mod surface;

pub(crate) use crate::support::Lists;
pub(crate) use branches::branches;
pub(crate) use conflicts::conflicts;
pub(crate) use legend::{Caption, Legend};
pub(crate) use part::{BYTES_PER_PART, Cutter, Part, Scan};
pub(crate) use stripes::Stripes;
pub(crate) use surface::Surface;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use num_integer::Integer;

/// How often the chosen options use an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub(crate) min: u32,
    pub(crate) max: u32,
}

impl Item {
    pub(crate) fn cell(required: bool) -> Self {
        Self { min: required.into(), max: 1 }
    }
}

/// An option's colour in a palette. Chosen options must agree in every palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tint {
    pub(crate) option: u32,
    pub(crate) palette: u32,
    pub(crate) colour: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cover {
    pub(crate) items: Vec<Item>,
    /// How many of the items are cells.
    pub(crate) cells: usize,
    pub(crate) options: Lists,
    /// All 0 when any solution will do.
    pub(crate) values: Vec<u32>,
    /// Sorted.
    pub(crate) tints: Vec<Tint>,
    /// In each, some option is chosen where its flag is set, or left out where it is not. Only
    /// formulas express them.
    pub(crate) clauses: Vec<Vec<(u32, bool)>>,
    /// Where each cell lies, as a hint for scans and strips. Empty if there is no such hint. Where
    /// pieces may not touch, several cells have one site.
    pub(crate) sites: Vec<[i32; 3]>,
    pub(crate) surface: Surface,
    /// Permutations of the options that map solutions to solutions of the same value.
    pub(crate) symmetries: Vec<Vec<u32>>,
    /// Only for a program that is given the cover as JSON.
    pub(crate) legend: Option<Arc<Legend>>,
    users: OnceLock<Lists>,
}

impl Cover {
    pub(crate) fn new(cells: Vec<Item>, tallies: Vec<Item>) -> Self {
        Self { cells: cells.len(), items: [cells, tallies].concat(), ..Self::default() }
    }

    /// Its items where they lie, for other options.
    pub(crate) fn without_options(&self) -> Self {
        let (items, sites) = (self.items.clone(), self.sites.clone());
        Self { items, sites, cells: self.cells, surface: self.surface, ..Self::default() }
    }

    pub(crate) fn add_option(&mut self, items: impl IntoIterator<Item = u32>, value: u32) {
        debug_assert!(self.users.get().is_none());
        self.options.push_sorted(items);
        self.values.push(value);
    }

    pub(crate) fn option_count(&self) -> usize {
        self.values.len()
    }

    /// The items that so many options use on average. The product may not fit a 32-bit `usize`.
    pub(crate) fn usual_size(&self, options: usize) -> usize {
        (options as u64 * self.options.size() as u64 / self.option_count() as u64) as usize
    }

    pub(crate) fn all_options(&self) -> Range<u32> {
        0..self.option_count() as u32
    }

    pub(crate) fn has_values(&self) -> bool {
        self.values.iter().any(|&value| value > 0)
    }

    /// Whether some option uses a tally more than once.
    pub(crate) fn has_repeats(&self) -> bool {
        self.options.iter().any(|items| !items.is_sorted_by(|a, b| a < b))
    }

    /// Whether it only packs unlimited pieces, with nothing that must be covered.
    pub(crate) fn is_free_packing(&self) -> bool {
        self.cells == self.items.len() && self.demands_nothing()
    }

    /// How often `options` use each item.
    pub(crate) fn uses(&self, options: &[u32]) -> Vec<u32> {
        let mut uses = vec![0; self.items.len()];
        options.iter().flat_map(|&it| &self.options[it]).for_each(|&it| uses[it as usize] += 1);
        uses
    }

    /// The sorted items of `options`, unless they use one more often than it allows.
    pub(crate) fn fitting_items(&self, options: &[u32]) -> Option<Vec<u32>> {
        let mut items = Vec::from_iter(options.iter().flat_map(|&it| &self.options[it]).copied());
        items.sort_unstable();
        let fits = |run: &[u32]| run.len() <= self.items[run[0] as usize].max as usize;
        items.chunk_by(u32::eq).all(fits).then_some(items)
    }

    /// The longest sides of a sample of the options, sorted. The few that cross the seam of a wrap or
    /// a symmetry reach over the whole board.
    pub(crate) fn spans(&self) -> Vec<usize> {
        let span = |option: u32| {
            let sites = self.cells_of(option).iter().map(|&cell| self.sites[cell as usize]);
            extent(sites).into_iter().fold(1, usize::max)
        };
        let sample = self.all_options().step_by(self.option_count() / 2000 * 2 + 1);
        let mut spans = Vec::from_iter(sample.map(span));
        spans.sort_unstable();
        spans
    }

    /// About the memory that it takes, without its lists of users. Other estimates are multiples.
    pub(crate) fn bytes(&self) -> usize {
        Self::bytes_for(self.items.len(), self.option_count(), self.options.size())
            + size_of_val(&self.tints[..])
    }

    /// The same for a cover that is still to be built. `uses` counts the items of all options.
    pub(crate) fn bytes_for(items: usize, options: usize, uses: usize) -> usize {
        20 * items + 12 * options + 4 * uses
    }

    /// The options of each item, in ascending order.
    pub(crate) fn users(&self) -> &Lists {
        self.users.get_or_init(|| self.options.transposed(self.items.len()))
    }

    /// An option's cells and its tallies.
    #[inline]
    pub(crate) fn split(&self, option: u32) -> (&[u32], &[u32]) {
        let items = &self.options[option];
        let tallies = items.iter().rev().take_while(|&&item| item as usize >= self.cells).count();
        items.split_at(items.len() - tallies)
    }

    pub(crate) fn cells_of(&self, option: u32) -> &[u32] {
        self.split(option).0
    }

    pub(crate) fn tints_of(&self, option: u32) -> &[Tint] {
        let start = self.tints.partition_point(|tint| tint.option < option);
        let rest = &self.tints[start..];
        &rest[..rest.iter().take_while(|tint| tint.option == option).count()]
    }

    /// The tints of each palette, sorted by colour.
    pub(crate) fn palettes(&self) -> Vec<Vec<Tint>> {
        let mut tints = self.tints.clone();
        tints.sort_unstable_by_key(|tint| (tint.palette, tint.colour, tint.option));
        tints.chunk_by(|a, b| a.palette == b.palette).map(<[Tint]>::to_vec).collect()
    }

    /// For each cell, the options that it anchors.
    pub(crate) fn anchored(&self) -> Vec<Range<u32>> {
        let mut next: u32 = 0;
        let range_of = |cell: u32| {
            let start = next;
            while (next as usize) < self.option_count() && self.options[next][0] == cell {
                next += 1;
            }
            start..next
        };
        (0..self.cells as u32).map(range_of).collect()
    }

    pub(crate) fn value_of(&self, options: &[u32]) -> i64 {
        options.iter().map(|&option| i64::from(self.values[option as usize])).sum()
    }

    /// An option's value and its number of cells.
    pub(crate) fn rate(&self, option: u32) -> (i64, i64) {
        (self.values[option as usize].into(), self.cells_of(option).len() as i64)
    }

    /// The rate of an option that is worth most per cell.
    pub(crate) fn best_rate(&self) -> (i64, i64) {
        let rates = (0..self.option_count() as u32).map(|option| self.rate(option));
        rates.max_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1))).unwrap_or((0, 1))
    }

    /// Every solution's value is a multiple of this positive number.
    pub(crate) fn value_step(&self) -> i64 {
        self.values.iter().fold(0, |step: u32, value| step.gcd(value)).max(1).into()
    }

    /// Whether choosing nothing is a solution.
    pub(crate) fn demands_nothing(&self) -> bool {
        self.clauses.is_empty() && self.items.iter().all(|item| item.min == 0)
    }

    /// Whether some item needs more uses than it has options.
    pub(crate) fn is_starved(&self) -> bool {
        let starved = |(item, users): (&Item, &[u32])| users.len() < item.min as usize;
        !self.demands_nothing() && self.items.iter().zip(self.users().iter()).any(starved)
    }

    /// Where each cell lies from the lowest corner of the box around all.
    pub(crate) fn places(&self) -> Vec<[usize; 3]> {
        let corner = [0, 1, 2].map(|axis| self.sites.iter().map(|it| it[axis]).min().unwrap_or(0));
        let place = |site: &[i32; 3]| [0, 1, 2].map(|at| site[at].abs_diff(corner[at]) as usize);
        self.sites.iter().map(place).collect()
    }

    /// The number of sites along each axis.
    pub(crate) fn extent(&self) -> [usize; 3] {
        extent(self.sites.iter().copied())
    }
}

fn extent(sites: impl Iterator<Item = [i32; 3]> + Clone) -> [usize; 3] {
    [0, 1, 2].map(|axis| {
        let along = || sites.clone().map(|site| site[axis]);
        along().max().zip(along().min()).map_or(0, |(high, low)| (high - low) as usize + 1)
    })
}
