//! The plain search: some open placement is either taken or dropped, until the waste is too much or
//! an item can no longer be used often enough. Which placement it picks affects only its speed.

use itertools::izip;

use super::weighting::{Set, Terms};
use crate::support::{Result, Work};

/// Which placements are still open, and how many of them each set has.
pub(crate) struct Open<'a> {
    pub(crate) sets: &'a [Set],
    /// The sets that each placement is in.
    pub(crate) sets_of: Vec<Vec<u32>>,
    pub(crate) is_open: Vec<bool>,
    counts: Vec<u32>,
    /// The closed placements, and the sets that have lost their last, in the order of closing.
    closed: Vec<u32>,
    pub(crate) dead: Vec<u32>,
}

/// A moment to go back to: how many placements were closed, and how many sets dead.
pub(crate) type Mark = (usize, usize);

impl<'a> Open<'a> {
    pub(crate) fn new(sets: &'a [Set], placements: usize) -> Self {
        let (mut sets_of, is_open) = (vec![Vec::new(); placements], vec![true; placements]);
        for (set, index) in sets.iter().zip(0..) {
            set.members.iter().for_each(|&member| sets_of[member as usize].push(index));
        }
        let counts = sets.iter().map(|set| set.members.len() as u32).collect();
        Self { sets, sets_of, is_open, counts, closed: Vec::new(), dead: Vec::new() }
    }

    pub(crate) fn close(&mut self, placements: &[u32]) {
        for &placement in placements {
            if std::mem::take(&mut self.is_open[placement as usize]) {
                self.closed.push(placement);
                for &set in &self.sets_of[placement as usize] {
                    self.counts[set as usize] -= 1;
                    if self.counts[set as usize] == 0 {
                        self.dead.push(set);
                    }
                }
            }
        }
    }

    /// Closes the placement, and the members of those of its sets that it `fills`.
    pub(crate) fn take(&mut self, placement: u32, mut fills: impl FnMut(usize) -> bool) {
        self.close(&[placement]);
        for at in 0..self.sets_of[placement as usize].len() {
            let set = self.sets_of[placement as usize][at] as usize;
            if fills(set) {
                self.close(&self.sets[set].members);
            }
        }
    }

    pub(crate) fn mark(&self) -> Mark {
        (self.closed.len(), self.dead.len())
    }

    pub(crate) fn reopen(&mut self, (closed, dead): Mark) {
        for placement in self.closed.drain(closed..) {
            self.is_open[placement as usize] = true;
            self.sets_of[placement as usize].iter().for_each(|&set| self.counts[set as usize] += 1);
        }
        self.dead.truncate(dead);
    }

    /// What is left of `budget` beside the waste of the sets, given their `uses`. It is exact once
    /// nothing is open, and `None` if it is negative or a set cannot be used often enough.
    fn spare(&self, uses: &[u32], mut budget: i128) -> Option<i128> {
        for (&Set { min, max, weight, .. }, &used, &open) in izip!(self.sets, uses, &self.counts) {
            if used + open < min {
                return None;
            }
            let off =
                if weight > 0 { max.saturating_sub(used + open) } else { used.saturating_sub(min) };
            if off > 0 {
                budget -= i128::from(weight).abs() * i128::from(off);
            }
        }
        (budget >= 0).then_some(budget)
    }

    /// An open placement of the item that leaves the fewest ways to go on, or else of the first that
    /// has any. `uses` has only the items.
    fn pick(&self, uses: &[u32], spare: i128) -> Option<u32> {
        let items = izip!(self.sets, uses, &self.counts).filter(|&(.., &open)| open > 0);
        let ways = |&(set, &used, &open): &(&Set, &u32, &u32)| match set.min.saturating_sub(used) {
            0 if i128::from(set.weight) > spare => open.saturating_sub(set.max - used),
            0 => u32::MAX,
            needed => open - needed,
        };
        let (set, ..) = items.min_by_key(ways)?;
        set.members.iter().copied().find(|&member| self.is_open[member as usize])
    }
}

/// Whether there is no solution worth `target`. Wherever the search turns back, `dead_end` sees the
/// placements that it has taken.
pub(crate) fn search(
    Terms { region, balance, sets, watch }: &Terms,
    target: i64,
    mut dead_end: impl FnMut(&[(u32, Mark)]) -> Result<()>,
) -> Result<bool> {
    let (mut open, palettes) = (Open::new(sets, region.placements.len()), region.palettes());
    sets.iter().filter(|set| set.max == 0).for_each(|set| open.close(&set.members));
    let (mut uses, mut budget) = (vec![0; sets.len()], balance.budget(target));
    let (mut path, mut unpaid) = (Vec::new(), 0);
    loop {
        unpaid += sets.len() + 100;
        if unpaid > 1 << 14 {
            watch.spend(Work::steps(4 * std::mem::take(&mut unpaid)));
            watch.check()?;
        }
        if let Some(spare) = open.spare(&uses, budget) {
            let Some(next) = open.pick(&uses[..region.items.len()], spare) else {
                return Ok(false);
            };
            path.push((next, open.mark()));
            budget -= balance.excess[next as usize];
            open.take(next, |set| {
                uses[set] += 1;
                uses[set] == sets[set].max
            });
            for (item, own) in &region.placements[next as usize].colours {
                let others = palettes[item].iter().filter(|&(colour, _)| colour != own);
                others.for_each(|(_, rivals)| open.close(rivals));
            }
        } else {
            dead_end(&path)?;
            let Some((last, mark)) = path.pop() else { return Ok(true) };
            unpaid += 8 * (open.closed.len() - mark.0);
            budget += balance.excess[last as usize];
            open.sets_of[last as usize].iter().for_each(|&set| uses[set as usize] -= 1);
            open.reopen(mark);
            open.close(&[last]);
        }
    }
}
