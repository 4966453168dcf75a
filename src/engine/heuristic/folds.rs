//! Looks for a good packing among the symmetric ones, which are far fewer. It proves nothing.

use super::greedy::greedy;
use crate::cover::Fold;
use crate::engine::auto::Auto;
use crate::engine::schedule::{Job, Turn};
use crate::engine::{Standing, Task, optimise};
use crate::support::{Result, Work};

const FIRST_WORK: Work = Work(200_000);
const GROWTH: u64 = 3;

pub(crate) struct Folds<'a> {
    task: Task<'a>,
    /// Each fold that may still beat the ledger, with how far it got and the work of its next turn.
    open: Vec<(&'a Fold, Standing, Work)>,
}

impl<'a> Folds<'a> {
    pub(crate) fn new(task: Task<'a>) -> Option<Self> {
        let start = |fold: &'a Fold| (fold, Standing::new(&fold.cover), FIRST_WORK);
        let open: Vec<_> = task.cover.folds.iter().map(start).collect();
        (!open.is_empty()).then_some(Self { task, open })
    }
}

impl Job for Folds<'_> {
    fn step(&mut self, _: &Turn) -> Result<Option<Work>> {
        let Task { cover, settings, ledger, watch } = self.task;
        let Some((lowest, _)) = ledger.open() else { return Ok(None) };
        self.open.retain(|(_, standing, _)| standing.bound >= lowest && !standing.is_closed());
        let Some((fold, standing, work)) = self.open.iter_mut().min_by_key(|it| it.2) else {
            return Ok(None);
        };
        let done = std::mem::replace(work, work.times(GROWTH));
        let mut watch = watch.with_budget(done).map_progress(|_| None);
        watch.threads = 1;
        *standing = optimise(&Auto, &fold.cover, settings, standing.clone(), &watch)?;
        if let Some(best) = &standing.best {
            // Where presolve dropped an option, one that is as good fits in its place.
            let members = best.options.iter().flat_map(|&option| &fold.members[option]).copied();
            let packing = greedy(cover, members.chain(0..cover.option_count() as u32));
            packing.into_iter().for_each(|packing| ledger.offer(cover, packing, "folds"));
        }
        // A turn that ended early lacked memory, if it did not close the fold.
        if !watch.stopped() {
            standing.bound = -1;
        }
        Ok(Some(done))
    }
}
