//! Cuts the search for a count into independent parts.
//!
//! A plan follows from its cover and its [`Recipe`] by integer rules alone. Its subtrees are
//! disjoint and hold every solution, and they are dealt out in turn, which evens out the parts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::Method;
use super::census::{Census, Counted, Fraction};
use super::classes::Classes;
use super::exact::dlx::{Step, Tree, each_below};
use crate::bound::Weights;
use crate::support::{Cancel, Progress, Result, finished, parallel};

/// About 20 ms, beside which setting up a subtree costs little.
const WORK_PER_SUBTREE: f64 = 1e5;
/// About two seconds.
const MOST_WORK_PER_PART: f64 = 1e7;
/// Enough to share out evenly, and to show a percentage.
const USUAL_PARTS: usize = 256;
const MAX_PARTS: usize = 1 << 17;
const SUBTREES_PER_PART: usize = 16;
const MAX_SUBTREES: usize = 1 << 19;
/// Each step of a way down is made again for each subtree below it.
const MAX_STEPS: usize = 256;
const BYTES_PER_SUBTREE: usize = 200;

/// All that estimates have decided about a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    /// The item that the symmetries are used on.
    pub(crate) item: Option<usize>,
    pub(crate) subtrees: usize,
    pub(crate) parts: usize,
}

impl Recipe {
    /// Into `parts` parts, or else as many as suit the size of the search.
    pub(crate) fn choose(census: Census, parts: Option<usize>) -> Result<Self> {
        let classes = Classes::new(census)?;
        let affordable = classes.work()? / WORK_PER_SUBTREE;
        let needed = (affordable * WORK_PER_SUBTREE / MOST_WORK_PER_PART) as usize;
        let parts = parts.unwrap_or((affordable as usize).min(USUAL_PARTS).max(needed));
        let parts = parts.clamp(1, MAX_PARTS);
        let most = (SUBTREES_PER_PART * parts).min(MAX_SUBTREES);
        Ok(Self { item: classes.item, subtrees: (affordable as usize).clamp(parts, most), parts })
    }
}

pub(crate) struct Plan<'a> {
    census: Census<'a>,
    classes: Classes<'a>,
    /// The class of each, and the way down to it.
    pub(crate) subtrees: Vec<(usize, Vec<Step>)>,
    pub(crate) parts: usize,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(census: Census<'a>, recipe: Recipe) -> Result<Self> {
        let classes = Classes::on(census, recipe.item)?;
        let subtrees = subtrees(&classes, recipe.subtrees.min(MAX_SUBTREES))?;
        Ok(Self { census, classes, parts: recipe.parts.max(1).min(subtrees.len()), subtrees })
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = (Census<'_>, &[(u64, Vec<bool>)])> {
        self.classes.censuses()
    }

    /// Counts the parts in `due` on all threads, and shows `keep` each that ends. `done` parts
    /// with `sum` solutions came before.
    pub(crate) fn count(
        &self,
        due: &[usize],
        (done, sum): (usize, Fraction),
        keep: impl Fn(usize, &Fraction) -> Result<()> + Sync,
    ) -> Result<Counted> {
        let (failed, all) = (Cancel::new(), (done + due.len()) as u64);
        let watch = &self.census.watch.or_cancel(&failed);
        let so_far = AtomicU64::new(u64::try_from(sum.to_integer()).unwrap_or(u64::MAX));
        let (next, total) = (AtomicUsize::new(0), Mutex::new((done as u64, sum)));
        let count_part = |part: usize, sum: &mut Fraction| {
            for (class, path) in self.subtrees.iter().skip(part).step_by(self.parts) {
                watch.check()?;
                self.classes.tally(*class, sum, &so_far, |census, visit| {
                    each_below(Census { watch, ..census }, path, visit)
                })?;
            }
            keep(part, sum)
        };
        watch.report(Progress::Solutions(so_far.load(Ordering::Relaxed)));
        watch.report(Progress::Parts { done: done as u64, all });
        let ends = parallel::on_threads(watch.threads.min(due.len()), |_| {
            while let Some(&part) = due.get(next.fetch_add(1, Ordering::Relaxed)) {
                let mut own = Fraction::default();
                let ended = count_part(part, &mut own);
                let mut total = total.lock().expect("adding does not panic");
                total.1 += own;
                ended.inspect_err(|_| failed.cancel())?;
                total.0 += 1;
                watch.report(Progress::Parts { done: total.0, all });
            }
            Ok(())
        });
        ends.into_iter().try_for_each(|end| finished(end).map(drop))?;
        let (done, sum) = total.into_inner().expect("adding does not panic");
        let is_complete = done == self.parts as u64;
        Ok(Counted { solutions: sum.to_integer(), is_complete, method: Method::Dlx })
    }
}

/// About `wanted` subtrees. The one with the fewest alternatives above it is split first.
fn subtrees(classes: &Classes, wanted: usize) -> Result<Vec<(usize, Vec<Step>)>> {
    let censuses: Vec<Census> = (0..classes.len()).map(|class| classes.census(class)).collect();
    let Some(Census { watch, target, .. }) = censuses.first().copied() else {
        return Ok(Vec::new());
    };
    let covers: usize = censuses.iter().map(|census| census.cover.bytes()).sum();
    drop(watch.claim(2 * covers + BYTES_PER_SUBTREE * wanted, "the plan")?);
    // Better weights come from floating point, and depend on the number of threads.
    let weights: Vec<_> = censuses.iter().map(|census| Weights::area(census.cover)).collect();
    let mut trees: Vec<Tree> = (censuses.iter().zip(&weights))
        .map(|(census, weights)| Tree::new(census.cover, weights, target))
        .collect();
    let mut open: BinaryHeap<_> =
        (0..trees.len()).map(|class| Reverse((1_u64, class, Vec::new()))).collect();
    let mut found = Vec::new();
    // A tree that is mostly dead ends would otherwise be searched here.
    for _ in 0..4 * wanted {
        watch.check()?;
        let is_short = open.len() + found.len() < wanted;
        let Some(Reverse((peers, class, mut path))) = is_short.then(|| open.pop()).flatten() else {
            break;
        };
        let tree = &mut trees[class];
        tree.go_to(&path);
        let mut fork = tree.fork();
        while let Some((item, 1)) = fork.filter(|_| path.len() < MAX_STEPS) {
            watch.check()?;
            path.push((item, 0));
            tree.step((item, 0));
            fork = tree.fork();
        }
        match fork.filter(|_| path.len() < MAX_STEPS) {
            Some((item, among)) => {
                for index in 0..among {
                    watch.check()?;
                    if tree.is_alive_after((item, index)) {
                        let path = [&path[..], &[(item, index)]].concat();
                        open.push(Reverse((peers.saturating_mul(among.into()), class, path)));
                    }
                }
            }
            None if tree.is_alive() => found.push((class, path)),
            None => {}
        }
    }
    found.extend(open.into_iter().map(|Reverse((_, class, path))| (class, path)));
    found.sort_unstable();
    Ok(found)
}
