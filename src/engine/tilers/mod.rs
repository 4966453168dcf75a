//! The jobs that look for one tiling, or for a packing that is nearly one.

#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use super::exact::learner::{Learner, Outcome};
use super::heuristic::front::Front;
use super::heuristic::greedy::greedy;
use super::schedule::{Job, Turn, waning};
use super::{Proof, Task};
use crate::cover::Cover;
use crate::reduce::{Gapped, cycles, orbits};
use crate::support::{Result, Work};

/// Each node costs time and memory by the number of items.
const MAX_ITEMS: usize = 4096;
const MAX_USES: usize = 20_000_000;
/// What each symmetric search gets before the next.
const TURN: Work = Work(10_000);
/// A symmetric search that is not done by then may be lost under an early choice, and restarts.
const FIRST_RESTART: Work = Work(500_000);

/// Whether these jobs are worth a try. A packing of unlimited pieces has better methods.
pub(super) fn suit(cover: &Cover) -> bool {
    (1..=MAX_ITEMS).contains(&cover.cells)
        && cover.items.len() <= MAX_ITEMS
        && cover.options.size() <= MAX_USES
        && !cover.is_free_packing()
        && (!cover.sites.is_empty() || !cover.has_values())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// The learner, for the bound.
    Proof,
    /// The front, for the bound.
    Bound,
    /// The front, for the next better value, in case the bound is out of reach.
    Better,
}

enum Search {
    Learner(Box<Learner>),
    Front(Box<Front>),
    /// There is nothing more to do for this target.
    Idle,
}

/// Asks for one value at a time, with the spare cells as an item.
pub(super) struct Tiler<'a> {
    task: Task<'a>,
    aim: Aim,
    target: Option<i64>,
    gapped: Option<Gapped>,
    search: Search,
    /// For this target.
    work: Work,
}

impl<'a> Tiler<'a> {
    pub(super) fn new(task: Task<'a>, aim: Aim) -> Option<Self> {
        let Task { cover, .. } = task;
        let has_front = !cover.sites.is_empty() && cover.cells < cover.items.len();
        let applies = aim == Aim::Proof || has_front && (aim == Aim::Bound || cover.has_values());
        let (search, work) = (Search::Idle, Work(0));
        applies.then_some(Self { task, aim, target: None, gapped: None, search, work })
    }

    fn wanted(&self) -> Option<i64> {
        let (lowest, highest) = self.task.ledger.open()?;
        if self.aim == Aim::Better { (lowest < highest).then_some(lowest) } else { Some(highest) }
    }

    fn aim_at(&mut self, target: i64) -> Result<()> {
        let Task { cover, watch, .. } = self.task;
        (self.target, self.gapped, self.search) = (Some(target), None, Search::Idle);
        self.work = Work(0);
        if !cover.sites.is_empty() {
            let _claim = watch.claim(2 * cover.bytes(), "the spare cells")?;
            self.gapped = Gapped::new(cover, target);
        }
        let whole = (self.aim == Aim::Proof && !cover.has_values()).then_some(cover);
        self.search = match self.gapped.as_ref().map(|gapped| &gapped.cover).or(whole) {
            Some(asked) if self.aim == Aim::Proof => {
                Search::Learner(Learner::new(asked, watch)?.into())
            }
            Some(asked) => Search::Front(Front::new(asked, watch)?.into()),
            None => Search::Idle,
        };
        Ok(())
    }
}

impl Job for Tiler<'_> {
    fn promise(&self) -> f64 {
        match self.search {
            Search::Idle if self.target == self.wanted() => 0.0,
            Search::Front(_) => waning(self.work),
            // With values it must rule out one after another.
            Search::Learner(_) if self.task.cover.has_values() => waning(self.work),
            _ => 1.0,
        }
    }

    fn step(&mut self, turn: &Turn) -> Result<Option<Work>> {
        let Task { cover, ledger, watch, .. } = self.task;
        let Some(target) = self.wanted() else { return Ok(None) };
        if self.target != Some(target) {
            self.aim_at(target)?;
        }
        let asked = self.gapped.as_ref().map_or(cover, |gapped| &gapped.cover);
        let ((outcome, work), finder) = match &mut self.search {
            Search::Learner(learner) => (learner.run(turn.work, watch)?, "learner"),
            Search::Front(front) => (front.run(asked, turn.work, watch)?, "front"),
            Search::Idle => return Ok(Some(Work(0))),
        };
        self.work += work;
        match outcome {
            Outcome::Paused => {}
            Outcome::Found(chosen) => {
                let chosen = self.gapped.as_ref().map(|it| it.lift(&chosen)).unwrap_or(chosen);
                let legal =
                    if self.aim == Aim::Proof { Some(chosen) } else { greedy(cover, chosen) };
                legal.into_iter().for_each(|chosen| ledger.offer(cover, chosen, finder));
            }
            Outcome::Exhausted => {
                // A solution that was worth the target would have closed the ledger.
                if self.aim == Aim::Proof && ledger.open().is_some() {
                    ledger.tighten(target - 1, Proof::Search);
                }
                self.search = Search::Idle;
            }
        }
        Ok(Some(work))
    }
}

/// Looks for a tiling that a symmetry leaves in place, which is a far smaller problem.
pub(super) struct Symmetric<'a> {
    task: Task<'a>,
    untried: &'a [Vec<u32>],
    /// The sizes of the covers so far. Symmetries that are alike give equal sizes.
    sizes: Vec<(usize, usize)>,
    /// Each with the options that its own stand for. They take turns.
    searches: std::collections::VecDeque<(Learner, Vec<Vec<u32>>)>,
    /// The work since the last restart, and how much brings the next.
    spent: Work,
    patience: Work,
}

impl<'a> Symmetric<'a> {
    pub(super) fn new(task: Task<'a>) -> Option<Self> {
        let untried = &task.cover.symmetries[..];
        let (sizes, searches, spent) = Default::default();
        let suits = !untried.is_empty() && !task.cover.has_values();
        suits.then_some(Self { task, untried, sizes, searches, spent, patience: FIRST_RESTART })
    }
}

impl Job for Symmetric<'_> {
    fn promise(&self) -> f64 {
        waning(self.patience.times(4))
    }

    fn step(&mut self, _: &Turn) -> Result<Option<Work>> {
        let Task { cover, ledger, watch, .. } = self.task;
        if let Some(images) = self.untried.split_off_first() {
            let _claim = watch.claim(3 * cover.bytes(), "the symmetric tilings")?;
            let fixed = orbits(cover, images);
            let size = (fixed.option_count(), fixed.options.size());
            if !self.sizes.contains(&size) {
                self.sizes.push(size);
                let cycles = cycles(cover, images).map(|it| it.0).collect();
                self.searches.push_back((Learner::new(&folded(&fixed), watch)?, cycles));
            }
            return Ok(Some(Work::steps(8 * cover.options.size())));
        }
        let Some((mut learner, cycles)) = self.searches.pop_front() else { return Ok(None) };
        let (outcome, work) = learner.run(TURN, watch)?;
        match outcome {
            Outcome::Paused => self.searches.push_back((learner, cycles)),
            Outcome::Found(chosen) => {
                let options = chosen.iter().flat_map(|&cycle| &cycles[cycle as usize]);
                ledger.offer(cover, options.copied().collect(), "symmetric");
            }
            Outcome::Exhausted => {}
        }
        self.spent += work;
        if self.spent > self.patience {
            (self.spent, self.patience) = (Work(0), self.patience + Work(self.patience.0 / 4));
            self.searches.iter_mut().for_each(|(learner, _)| learner.restart());
        }
        Ok(Some(work))
    }
}

/// A cell and its image are covered by the same options, so one of them will do.
fn folded(fixed: &Cover) -> Cover {
    let mut seen = FxHashSet::default();
    let (mut items, mut numbers) = (Vec::new(), Vec::new());
    for (item, users) in fixed.items.iter().zip(fixed.users().iter()) {
        let is_new = seen.insert((item.min, item.max, users));
        numbers.push(is_new.then_some(items.len() as u32));
        items.extend(is_new.then_some(*item));
    }
    let tallies = items.split_off(numbers[..fixed.cells].iter().flatten().count());
    let mut cover = Cover::new(items, tallies);
    for option in fixed.options.iter() {
        cover.add_option(option.iter().filter_map(|&item| numbers[item as usize]), 0);
    }
    cover
}
