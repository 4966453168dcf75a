//! Depth-first exact-cover search that branches on the item with the fewest options.
//!
//! The top of the tree runs on counters and an undo trail, which handle any cover. Once few
//! options are left and no value matters, a kernel goes on in bit sets.

mod elimination;
mod general;
mod improver;
mod incidence;
mod kernels;
mod memo;
mod ordered;
mod plain;
mod search;
mod tree;
mod walks;

pub(crate) use improver::Improver;
pub(crate) use memo::Memo;
pub(crate) use ordered::Ordered;
pub(crate) use search::Search;
pub(crate) use tree::{Step, Tree};
pub(crate) use walks::{Estimate, dead_ends, estimate, lucky_solution};

use crate::cover::Cover;
use crate::engine::census::{Census, Counted, Cursor, Visit};
use crate::engine::relax::Relaxer;
use crate::engine::schedule::Entry;
use crate::engine::{Driver, Engine, Method, Shortcut, Task, counting};
use crate::support::{Result, Work};

/// The relaxation's work before the search starts.
const LP_WORK: Work = Work::steps(50_000_000);
/// What the search does from one look at the watch to the next.
const WORK_PER_CHECK: Work = Work(1000);

pub(crate) struct Dlx;

impl Driver for Dlx {
    fn admit(&self, cover: &Cover) -> Result<()> {
        Engine::Dlx.refuse_clauses(cover)
    }

    fn count(&self, census: Census) -> Result<Counted> {
        counting::count(census, &[Method::Dlx, Method::Ordered])
    }

    fn optimise(&self, task: Task) -> Result<()> {
        // The search does not track cliques, so their weight would be lost to its budget.
        let settings = &task.settings.clone().with(Shortcut::Cliques, false);
        let mut relaxer = Relaxer::new(Task { settings, ..task });
        while relaxer.can_go_on(LP_WORK) {
            relaxer.round()?;
        }
        task.run(vec![Entry::new(Method::Dlx, 1.0, || Some(Improver::new(task)))])
    }
}

/// Whether no value matters, no item is used twice, and every option has a required one.
fn is_exact(cover: &Cover) -> bool {
    let is_required = |&item: &u32| cover.items[item as usize].min == 1;
    !cover.has_values()
        && !cover.has_repeats()
        && cover.items.iter().all(|item| item.max == 1)
        && cover.options.iter().all(|items| items.iter().any(is_required))
}

/// Shows the solutions in the subtree that `path` leads to.
pub(crate) fn each_below(census: Census, path: &[Step], visit: Visit) -> Result<()> {
    let mut search = Search::start(census, Method::Dlx)?;
    search.tree.go_to(path);
    search.run(census.watch, visit)
}

pub(crate) fn cursor(census: Census<'_>) -> Result<Cursor<'_>> {
    let mut search = Search::start(census, Method::Dlx)?;
    Ok(Box::new(move |visit| search.run(census.watch, visit)))
}
