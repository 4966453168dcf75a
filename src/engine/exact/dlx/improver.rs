//! The search as a method of solving: it looks for anything better than the ledger's best.

use std::sync::Arc;

use super::Search;
use crate::bound::Weights;
use crate::engine::schedule::{Job, Turn, promise_of};
use crate::engine::{Proof, Task};
use crate::support::{Result, Work, finished};

/// It has its plain share if about a second is left.
const SOON: f64 = 5e6;
const MOST_PROMISE: f64 = 8.0;

pub(crate) struct Improver<'a> {
    task: Task<'a>,
    /// With the weights that it prunes by.
    search: Option<(Search<'a>, Arc<Weights>)>,
    /// The work of the present search, and of those that were given up.
    spent: Work,
    wasted: Work,
    promise: f64,
    is_far_sighted: bool,
}

impl<'a> Improver<'a> {
    pub(crate) fn new(task: Task<'a>) -> Self {
        let (spent, wasted) = (Work(0), Work(0));
        Self { task, search: None, spent, wasted, promise: 1.0, is_far_sighted: false }
    }

    /// One that sees every forced option of a large cover, at a higher cost for each node.
    pub(crate) fn far_sighted(task: Task<'a>) -> Self {
        Self { is_far_sighted: true, ..Self::new(task) }
    }
}

impl Job for Improver<'_> {
    fn step(&mut self, turn: &Turn) -> Result<Option<Work>> {
        let Task { cover, ledger, watch, .. } = self.task;
        let Some((lowest, _)) = ledger.open() else { return Ok(None) };
        // Better weights are worth a new start, unless the end is near or such starts would add up.
        let weights = ledger.weights();
        let may_restart = self.promise < 1.0 && self.spent > self.wasted;
        if self.search.take_if(|(_, old)| may_restart && !Arc::ptr_eq(old, &weights)).is_some() {
            self.wasted += std::mem::take(&mut self.spent);
        }
        let (search, _) = match &mut self.search {
            Some(known) => known,
            empty => empty.insert((Search::new(cover, &weights, lowest, watch)?, weights)),
        };
        search.tree.is_far_sighted = self.is_far_sighted;
        search.tree.target = search.tree.target.max(lowest);
        // A kernel that is stopped must be set up again, so stops get rarer.
        let (ended, work) = watch.metered(turn.work.max(Work(self.spent.0 / 16)), |brief| {
            search.show(brief, &mut |chosen| {
                ledger.offer(cover, chosen.to_vec(), "dlx");
                watch.check().map(|()| cover.value_of(chosen) + ledger.step())
            })
        });
        self.spent += work;
        if finished(ended)? {
            ledger.tighten(search.tree.target - 1, Proof::Search);
            return Ok(None);
        }
        self.promise = promise_of(self.spent, search.left(), SOON).min(MOST_PROMISE);
        Ok(Some(work))
    }

    fn promise(&self) -> f64 {
        self.promise
    }
}
