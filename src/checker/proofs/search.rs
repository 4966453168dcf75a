//! The plain search: some open placement is either taken or dropped, until the waste is too much or
//! an item can no longer be used often enough. Which placement it picks affects only its speed.

use rustc_hash::FxHashMap;

use super::course::Terms;
use super::weighting::Weighting;
use crate::checker::regions::listing::Region;
use crate::support::{Result, Watch, Work};

/// An item, or a clique as an item that is used at most once.
struct Set<'a> {
    members: &'a [u32],
    min: u32,
    max: u32,
    weight: i128,
    used: u32,
    open: u32,
}

struct Search<'a> {
    region: &'a Region,
    excess: &'a [i128],
    sets: Vec<Set<'a>>,
    sets_of: Vec<Vec<usize>>,
    /// For each coloured item, its placements with their colours.
    palettes: FxHashMap<u32, Vec<(u32, u32)>>,
    is_open: Vec<bool>,
    /// The placements that are no longer open, in the order of closing.
    closed: Vec<u32>,
    /// What may still be wasted, beside the sets' own waste.
    budget: i128,
}

enum Verdict {
    Hopeless,
    Solved,
    Branch(u32),
}

/// Whether there is no solution worth `target`.
pub(crate) fn search(
    region: &Region,
    weighting: &Weighting,
    target: i64,
    watch: &Watch,
) -> Result<bool> {
    follow_search(region, weighting, target, watch, |_| Ok(()))
}

/// The same search, which shows its path to `dead_end` wherever it turns back.
pub(crate) fn follow_search(
    region: &Region,
    weighting: &Weighting,
    target: i64,
    watch: &Watch,
    mut dead_end: impl FnMut(&[(u32, usize)]) -> Result<()>,
) -> Result<bool> {
    let terms = Terms::new(region, weighting, watch)?;
    let mut search = Search::new(&terms, target);
    // The placements taken, each with how many were closed before.
    let mut path: Vec<(u32, usize)> = Vec::new();
    let mut unpaid = 0;
    loop {
        unpaid += search.sets.len() + 100;
        if unpaid > 1 << 14 {
            watch.spend(Work::steps(4 * std::mem::take(&mut unpaid)));
            watch.check()?;
        }
        match search.judge() {
            Verdict::Solved => return Ok(false),
            Verdict::Branch(placement) => {
                path.push((placement, search.closed.len()));
                search.take(placement);
            }
            Verdict::Hopeless => {
                dead_end(&path)?;
                let Some((placement, mark)) = path.pop() else { return Ok(true) };
                unpaid += 8 * (search.closed.len() - mark);
                search.take_back(placement, mark);
                search.close(placement);
            }
        }
    }
}

impl<'a> Search<'a> {
    fn new(terms: &'a Terms, target: i64) -> Self {
        let Terms { region, weighting, balance, users } = terms;
        let set = |members: &'a [u32], min: u32, max: u32, weight: i64| Set {
            members,
            min,
            max,
            weight: weight.into(),
            used: 0,
            open: members.len() as u32,
        };
        let items = region.items.iter().zip(users).zip(&weighting.weights);
        let items = items.map(|((item, users), &weight)| set(users, item.min, item.max, weight));
        let cliques = weighting.cliques.iter().map(|it| set(&it.placements, 0, 1, it.weight));
        let sets: Vec<Set> = items.chain(cliques).collect();
        let mut sets_of = vec![Vec::new(); region.placements.len()];
        for (index, set) in sets.iter().enumerate() {
            set.members.iter().for_each(|&member| sets_of[member as usize].push(index));
        }
        let mut palettes: FxHashMap<u32, Vec<(u32, u32)>> = FxHashMap::default();
        for (listed, number) in region.placements.iter().zip(0..) {
            for &(item, colour) in &listed.colours {
                palettes.entry(item).or_default().push((number, colour));
            }
        }
        let budget = balance.total - i128::from(weighting.scale) * i128::from(target);
        let (is_open, closed) = (vec![true; sets_of.len()], Vec::new());
        let mut search = Self {
            region,
            excess: &balance.excess,
            sets,
            sets_of,
            palettes,
            is_open,
            closed,
            budget,
        };
        (0..search.sets.len()).for_each(|set| search.close_if_full(set));
        search
    }

    fn close(&mut self, placement: u32) {
        if std::mem::take(&mut self.is_open[placement as usize]) {
            self.closed.push(placement);
            self.sets_of[placement as usize].iter().for_each(|&set| self.sets[set].open -= 1);
        }
    }

    fn close_if_full(&mut self, set: usize) {
        let Set { members, used, max, .. } = self.sets[set];
        members.iter().take_while(|_| used == max).for_each(|&member| self.close(member));
    }

    fn take(&mut self, placement: u32) {
        self.close(placement);
        self.budget -= self.excess[placement as usize];
        for at in 0..self.sets_of[placement as usize].len() {
            let set = self.sets_of[placement as usize][at];
            self.sets[set].used += 1;
            self.close_if_full(set);
        }
        for (item, own) in &self.region.placements[placement as usize].colours {
            let clashing = self.palettes[item].iter().filter(|(_, colour)| colour != own);
            let rivals: Vec<u32> = clashing.map(|&(rival, _)| rival).collect();
            rivals.into_iter().for_each(|rival| self.close(rival));
        }
    }

    fn take_back(&mut self, placement: u32, mark: usize) {
        self.budget += self.excess[placement as usize];
        self.sets_of[placement as usize].iter().for_each(|&set| self.sets[set].used -= 1);
        for reopened in self.closed.drain(mark..) {
            self.is_open[reopened as usize] = true;
            self.sets_of[reopened as usize].iter().for_each(|&set| self.sets[set].open += 1);
        }
    }

    /// Once nothing is open, the waste that it adds up is exact.
    fn judge(&self) -> Verdict {
        let mut left = self.budget;
        for &Set { min, max, weight, used, open, .. } in &self.sets {
            if used + open < min {
                return Verdict::Hopeless;
            }
            let off =
                if weight > 0 { max.saturating_sub(used + open) } else { used.saturating_sub(min) };
            if off > 0 {
                left -= weight.abs() * i128::from(off);
            }
        }
        if left < 0 {
            return Verdict::Hopeless;
        }
        // The item that leaves the fewest ways to go on, or else the first that has any.
        let ways = |set: &&Set| match set.min.saturating_sub(set.used) {
            0 if set.weight > left => set.open.saturating_sub(set.max - set.used),
            0 => u32::MAX,
            needed => set.open - needed,
        };
        let items = self.sets[..self.region.items.len()].iter().filter(|set| set.open > 0);
        let members = items.min_by_key(ways).into_iter().flat_map(|set| set.members);
        let next = members.copied().find(|&member| self.is_open[member as usize]);
        next.map_or(Verdict::Solved, Verdict::Branch)
    }
}
