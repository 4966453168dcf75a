//! The plain sweep. Anchor by anchor it takes one open placement or none, and for each set of
//! blocked placements it keeps the least waste. It chooses nothing: all limits are given.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::course::{Choice, Course, Mask, capped};
use super::weighting::Set;
use crate::support::{Result, Work};

/// A state's words: the anchor before which the charges that it does not owe open, the uses of each
/// limited piece, and the blocked positions from the word of its anchor's first placement on.
type States = FxHashMap<Box<[u64]>, i64>;

const BYTES_PER_STATE: usize = 100;

pub(super) struct Replay<'a> {
    course: &'a Course<'a>,
    /// The items whose uses are counted.
    tallies: Vec<usize>,
    /// States wait at the anchor of their first open placement. The last entry is the end.
    waiting: Vec<States>,
    /// For each anchor that a state was born at, the last at which that matters.
    expiries: FxHashMap<u64, usize>,
    passed: usize,
    /// The charges that have not opened yet, the last first, and those that may fall due now.
    unopened: Vec<usize>,
    open: Vec<usize>,
}

impl<'a> Replay<'a> {
    /// Pieces that are not among the `tallies` are unlimited.
    pub(super) fn new(course: &'a Course, tallies: Vec<usize>) -> Self {
        let (waiting, expiries) = (vec![States::default(); course.length + 1], Default::default());
        let (groups, open) = (&course.groups, Vec::new());
        let charges = (0..groups.len()).filter(|&at| groups[at].idle > 0);
        let unopened = charges.sorted_unstable_by_key(|&at| Reverse(groups[at].opens)).collect();
        let mut replay = Self { course, tallies, waiting, expiries, passed: 0, unopened, open };
        // No placement can use these.
        let dead = groups.iter().filter(|group| group.mask.is_empty());
        replay.start_afresh(dead.fold(0, |sum, group| sum.saturating_add(group.idle)));
        replay
    }

    /// Adds a state that stands in for all that waste at least `waste` so far. It blocks nothing, and
    /// owes no charge that they may have paid or used.
    pub(super) fn start_afresh(&mut self, waste: i64) {
        let mut state = vec![0; 1 + self.tallies.len()];
        state[0] = self.passed as u64;
        let early = self.course.groups.iter().filter(|it| it.opens < self.passed && it.idle > 0);
        self.expiries.insert(state[0], early.map(|charge| charge.closes).max().unwrap_or(0));
        keep(&mut self.waiting[self.passed], &state, waste);
    }

    /// Scans up to the anchor `end`, and drops every state that wastes `ceiling` or more.
    pub(super) fn advance(&mut self, end: usize, ceiling: i64) -> Result<()> {
        let is_ahead = (self.passed..=self.course.length).contains(&end);
        ensure!(is_ahead, "the stages of a sweep are out of order");
        let (groups, watch) = (&self.course.groups, self.course.terms.watch);
        for anchor in std::mem::replace(&mut self.passed, end)..end {
            let states = std::mem::take(&mut self.waiting[anchor]);
            if states.is_empty() {
                continue;
            }
            watch.check()?;
            while let Some(due) = self.unopened.pop_if(|at| groups[*at].opens <= anchor) {
                self.open.push(due);
            }
            self.open.retain(|&at| groups[at].closes >= anchor);
            let choices = self.course.choices(anchor, &self.open);
            let start = self.course.start_of(anchor);
            let steps = choices.len() * (4 * self.open.len() + 4 * states.len());
            watch.spend(Work(50 + 3 * states.len() as u64).max(Work::steps(steps)));
            let longest = choices.iter().map(|choice| choice.blocks.len()).fold(1, usize::max);
            let (head, base) = (1 + self.tallies.len(), start / 64);
            let (mut before, mut after) = (Vec::new(), Vec::new());
            for ((state, &waste), step) in states.iter().filter(|it| *it.1 < ceiling).zip(0..) {
                if step % 4096 == 4095 {
                    watch.check()?;
                    let bytes = BYTES_PER_STATE + 8 * state.len();
                    drop(watch.claim((states.len() + 4096 * choices.len()) * bytes, "the sweep")?);
                }
                // Padded so that every choice fits, and with the positions before `start` blocked.
                before.clear();
                before.extend(state);
                before.resize(state.len().max(head + longest), 0);
                before[head] |= (1 << (start % 64)) - 1;
                for choice in &choices {
                    let next = self.follow(&before, waste, choice, base, ceiling, &mut after);
                    next.into_iter().for_each(|waste| self.store(&mut after, base, waste));
                }
            }
        }
        let ahead = self.waiting[end..].iter_mut().filter(|states| !states.is_empty());
        ahead.for_each(|states| states.retain(|_, waste| *waste < ceiling));
        Ok(())
    }

    /// The least waste of a state that has reached the end with enough of every piece.
    pub(super) fn least_waste(&self) -> Option<i64> {
        let settled = |state: &[u64], waste: i64| {
            self.tallies.iter().zip(&state[1..]).try_fold(waste, |waste, (&item, &used)| {
                let Set { min, max, weight, .. } = self.course.terms.sets[item];
                let unused = i128::from(if weight > 0 { max } else { min }) - i128::from(used);
                let lost = capped(i128::from(weight) * unused);
                (used >= min.into()).then_some(waste.saturating_add(lost))
            })
        };
        self.waiting.last()?.iter().filter_map(|(state, &waste)| settled(state, waste)).min()
    }

    /// Writes the state that `choice` leads to, and returns its waste unless it is dropped.
    fn follow(
        &self,
        before: &[u64],
        mut waste: i64,
        choice: &Choice,
        base: usize,
        ceiling: i64,
        after: &mut Vec<u64>,
    ) -> Option<i64> {
        let head = 1 + self.tallies.len();
        if let Some(position) = choice.position {
            waste = waste.saturating_add(self.course.costs[position]);
            if before[head + position / 64 - base] >> (position % 64) & 1 == 1 || waste >= ceiling {
                return None;
            }
        }
        after.clear();
        after.extend(before);
        if let Some(position) = choice.position.filter(|_| head > 1) {
            let placement = self.course.placements[position] as usize;
            for &item in &self.course.terms.region.placements[placement].items {
                if let Ok(tally) = self.tallies.binary_search(&(item as usize)) {
                    after[1 + tally] += 1;
                    if after[1 + tally] > self.course.terms.sets[item as usize].max.into() {
                        return None;
                    }
                }
            }
        }
        after[head..].iter_mut().zip(&choice.blocks).for_each(|(word, bits)| *word |= bits);
        for charge in &choice.risks {
            if blocks_all(&after[head..], base, &charge.mask)
                && !blocks_all(&before[head..], base, &charge.mask)
                && charge.opens as u64 >= before[0]
            {
                waste = waste.saturating_add(charge.idle);
                if waste >= ceiling {
                    return None;
                }
            }
        }
        (waste < ceiling).then_some(waste)
    }

    /// Puts a state to wait at its first open placement.
    fn store(&mut self, state: &mut Vec<u64>, base: usize, waste: i64) {
        let head = 1 + self.tallies.len();
        let full = state[head..].iter().take_while(|&&word| word == u64::MAX).count();
        let ones = state.get(head + full).map_or(0, |word| word.trailing_ones() as usize);
        let open = 64 * (base + full) + ones;
        let anchors = &self.course.anchors;
        let anchor = anchors.get(open).copied().unwrap_or(self.course.length);
        let start = open - anchors[..open].iter().rev().take_while(|&&own| own == anchor).count();
        state.drain(head..head + start / 64 - base);
        while state.len() > head && state.last() == Some(&0) {
            state.pop();
        }
        if state[0] != 0 && anchor > self.expiries[&state[0]] {
            state[0] = 0;
        }
        keep(&mut self.waiting[anchor], state, waste);
    }
}

/// `blocked` starts with the word `base`, and all positions before that are blocked.
fn blocks_all(blocked: &[u64], base: usize, members: &Mask) -> bool {
    let mut ahead = members.iter().rev().take_while(|&&(word, _)| word >= base);
    ahead.all(|&(word, bits)| blocked.get(word - base).is_some_and(|own| bits & !own == 0))
}

fn keep(states: &mut States, state: &[u64], waste: i64) {
    match states.get_mut(state) {
        Some(least) => *least = waste.min(*least),
        None => drop(states.insert(state.into(), waste)),
    }
}
