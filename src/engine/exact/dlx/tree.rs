//! A node of the search tree of any cover: which options are open, and how many each item has.
//!
//! A way down names the same solutions under any weights.

use crate::bound::Weights;
use crate::cover::{Cover, Item, Tint};

/// On large boards only this many cells are compared, from the first unsettled one.
const HORIZON: usize = 2048;

/// An item, and which of its alternatives is made.
pub(crate) type Step = (u32, u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Branch {
    DeadEnd,
    /// No option is open, and every item has its uses.
    Solution,
    /// Take or refuse `option`, one of `among` alternatives for `item`.
    On {
        item: usize,
        option: u32,
        among: u32,
    },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    closed: usize,
    chosen: usize,
    first_cell: usize,
    waste: i64,
}

#[derive(Clone)]
pub(crate) struct Tree<'a> {
    pub(super) cover: &'a Cover,
    weights: Weights,
    /// Only solutions worth this much are looked for. It may be raised.
    pub(super) target: i64,
    palettes: Vec<Vec<Tint>>,
    pub(super) is_open: Vec<bool>,
    /// The open options of each item.
    degrees: Vec<u32>,
    uses: Vec<u32>,
    closed: Vec<u32>,
    pub(crate) chosen: Vec<u32>,
    /// Earlier cells have no open option and no unmet need.
    first_cell: usize,
    waste: i64,
    /// Whether all cells are compared, as their order may say nothing of what is near.
    pub(super) is_far_sighted: bool,
    /// Passes through its loops, since whoever pays for them last did.
    pub(super) steps: usize,
}

impl<'a> Tree<'a> {
    pub(crate) fn new(cover: &'a Cover, weights: &Weights, target: i64) -> Self {
        Self {
            cover,
            weights: weights.clone(),
            target,
            palettes: cover.palettes(),
            is_open: vec![true; cover.option_count()],
            degrees: cover.users().iter().map(|users| users.len() as u32).collect(),
            uses: vec![0; cover.items.len()],
            closed: Vec::new(),
            chosen: Vec::new(),
            first_cell: 0,
            waste: 0,
            is_far_sighted: false,
            steps: 0,
        }
    }

    fn need(&self, item: usize) -> u32 {
        self.cover.items[item].min.saturating_sub(self.uses[item])
    }

    /// Where to go on.
    pub(super) fn branch(&mut self) -> Branch {
        let (Cover { cells, items, .. }, budget) = (self.cover, self.weights.budget(self.target));
        self.steps += 32 + items.len() - cells;
        if self.waste > budget || (*cells..items.len()).any(|t| self.uses[t] > items[t].max) {
            return Branch::DeadEnd;
        }
        while self.first_cell < *cells
            && self.degrees[self.first_cell] + self.need(self.first_cell) == 0
        {
            self.first_cell += 1;
        }
        let (rest, horizon) = (self.first_cell..*cells, self.first_cell + HORIZON);
        let is_forced = |&cell: &usize| self.need(cell) >= self.degrees[cell].max(1);
        let near = match self.is_far_sighted {
            true => rest.clone().find(is_forced).map_or(rest, |cell| cell..cell + 1),
            false => rest.start..rest.end.min(horizon),
        };
        self.steps += near.end - self.first_cell;
        let needy = near.chain(*cells..items.len()).filter(|&item| self.need(item) > 0);
        let leeway = |item: usize| i64::from(self.degrees[item]) - i64::from(self.need(item));
        let (item, among) = match needy.min_by_key(|&item| leeway(item)) {
            Some(item) if leeway(item) < 0 => return Branch::DeadEnd,
            Some(item) => (item, leeway(item) as u32 + 1),
            None if self.first_cell == *cells => return Branch::Solution,
            None => (self.first_cell, self.degrees[self.first_cell] + 1),
        };
        self.steps += self.cover.users()[item].len();
        let open = self.cover.users()[item].iter().filter(|&&option| self.is_open[option as usize]);
        let lightest = open.min_by_key(|&&option| self.weights.excess()[option as usize]);
        lightest.map_or(Branch::DeadEnd, |&option| Branch::On { item, option, among })
    }

    /// The item to branch on and its number of alternatives, unless this is a leaf.
    pub(crate) fn fork(&mut self) -> Option<(u32, u32)> {
        let Branch::On { item, among, .. } = self.branch() else { return None };
        Some((item as u32, among))
    }

    pub(crate) fn is_alive(&mut self) -> bool {
        self.branch() != Branch::DeadEnd
    }

    pub(crate) fn is_alive_after(&mut self, step: Step) -> bool {
        let mark = self.mark();
        self.step(step);
        let is_alive = self.is_alive();
        self.undo(mark);
        is_alive
    }

    pub(crate) fn go_to(&mut self, path: &[Step]) {
        self.undo(Mark::default());
        path.iter().for_each(|&step| self.step(step));
    }

    /// Refuses the item's options before the alternative, and takes the next if there is one.
    pub(crate) fn step(&mut self, (item, mut index): Step) {
        for &option in &self.cover.users()[item] {
            if self.is_open[option as usize] {
                let Some(later) = index.checked_sub(1) else { return self.take(option) };
                self.refuse(option);
                index = later;
            }
        }
    }

    /// Refuses the open options of `item` and returns them, the lightest first. Each can still be
    /// taken next.
    pub(super) fn close(&mut self, item: usize) -> Vec<u32> {
        let before = self.closed.len();
        self.cover.users()[item].iter().for_each(|&option| self.refuse(option));
        let mut options = self.closed[before..].to_vec();
        options.sort_by_key(|&option| self.weights.excess()[option as usize]);
        options
    }

    /// How many items still need a use.
    pub(crate) fn needy(&self) -> usize {
        (self.first_cell..self.uses.len()).filter(|&item| self.need(item) > 0).count()
    }

    /// What is left of an item's range.
    pub(crate) fn range(&self, item: u32) -> Item {
        let item = item as usize;
        Item { min: self.need(item), max: self.cover.items[item].max - self.uses[item] }
    }

    pub(crate) fn take(&mut self, option: u32) {
        let cover = self.cover;
        self.chosen.push(option);
        self.waste += self.weights.excess()[option as usize];
        for item in cover.options[option].iter().map(|&item| item as usize) {
            self.waste -= self.idle_weight(item);
            self.uses[item] += 1;
        }
        for item in cover.options[option].iter().map(|&item| item as usize) {
            if self.uses[item] >= cover.items[item].max && self.degrees[item] > 0 {
                self.steps += cover.users()[item].len() / 2;
                cover.users()[item].iter().for_each(|&rival| self.refuse(rival));
            }
        }
        for own in cover.tints_of(option) {
            let palette = self.palettes.partition_point(|tints| tints[0].palette < own.palette);
            self.steps += self.palettes[palette].len();
            for index in 0..self.palettes[palette].len() {
                let other = self.palettes[palette][index];
                if other.colour != own.colour {
                    self.refuse(other.option);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn refuse(&mut self, option: u32) {
        if !std::mem::take(&mut self.is_open[option as usize]) {
            return;
        }
        self.closed.push(option);
        self.steps = self.steps.wrapping_add(2 * self.cover.options[option].len());
        for item in self.cover.options[option].iter().map(|&item| item as usize) {
            self.degrees[item] -= 1;
            self.waste += self.idle_weight(item);
        }
    }

    /// The waste of a cell that is unused and has no open option.
    #[inline(always)]
    fn idle_weight(&self, item: usize) -> i64 {
        let is_idle = self.degrees[item] == 0 && self.uses[item] == 0 && item < self.cover.cells;
        if is_idle { self.weights.items()[item].max(0) } else { 0 }
    }

    pub(super) fn mark(&self) -> Mark {
        let Self { first_cell, waste, .. } = *self;
        Mark { closed: self.closed.len(), chosen: self.chosen.len(), first_cell, waste }
    }

    pub(super) fn undo(&mut self, mark: Mark) {
        for option in self.closed.drain(mark.closed..) {
            self.is_open[option as usize] = true;
            self.cover.options[option].iter().for_each(|&item| self.degrees[item as usize] += 1);
        }
        for option in self.chosen.drain(mark.chosen..) {
            self.cover.options[option].iter().for_each(|&item| self.uses[item as usize] -= 1);
        }
        (self.first_cell, self.waste) = (mark.first_cell, mark.waste);
    }

    pub(super) fn open(&self) -> usize {
        self.is_open.len() - self.closed.len()
    }

    /// The open options, or `None` if some item can no longer get its uses.
    pub(crate) fn open_options(&self) -> Option<Vec<u32>> {
        let is_short = |item| self.degrees[item] < self.need(item);
        let open = self.cover.all_options().filter(|&option| self.is_open[option as usize]);
        (!(self.first_cell..self.uses.len()).any(is_short)).then(|| open.collect())
    }
}
