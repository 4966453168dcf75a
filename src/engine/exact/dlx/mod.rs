//! Depth-first exact-cover search that branches on the item with the fewest options.
//!
//! The top of the tree runs on counters and an undo trail, which handle any cover. Once few
//! options are left and no value matters, it goes on in bit sets.

mod bits;
mod dense;
mod estimate;
mod general;
mod incidence;
mod memo;
mod ordered;
mod plain;
mod sparse;
mod tree;

pub(crate) use estimate::{Estimate, estimate};
pub(crate) use memo::Memo;
pub(crate) use tree::{Step, Tree};

use std::sync::atomic::{AtomicUsize, Ordering};

use self::dense::{Dense, WORK_PER_DENSE_NODE, Walk, dense_limit};
use self::ordered::Ordered;
use self::sparse::{Branch, Mark, Sparse};
use crate::bound::Weights;
use crate::cover::Cover;
use crate::engine::census::{Census, Counted, Cursor, Visit};
use crate::engine::classes::Classes;
use crate::engine::plan::{USUAL_PARTS, count_in_parts};
use crate::engine::relax::Relaxer;
use crate::engine::{Driver, Engine, Proof, Shortcut, Task};
use crate::support::{Error, Result, Watch, Work};

/// The relaxation's work before the search starts.
const LP_WORK: Work = Work::steps(50_000_000);
/// What the search does from one look at the watch to the next.
const WORK_PER_CHECK: Work = Work(1000);
const NODES_PER_CHECK: usize = 64;
/// Each thread gets about this many subtrees, so that they end together.
const SUBTREES_PER_THREAD: usize = 128;
/// Every thread walks the top of the tree, so that must stay small however many there are.
const MAX_SUBTREES: usize = 1024;
/// About a second. A search with more for each thread goes by parts, which show its progress.
const LONG_WORK: f64 = 5e6;
/// A search with less is over before another could be set up.
const SHORT_WORK: f64 = 5e3;

/// Is shown each solution, and answers with the least value that is still wanted.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(&[u32]) -> Result<i64>;

pub(crate) struct Dlx;

impl Driver for Dlx {
    fn admit(&self, cover: &Cover) -> Result<()> {
        Engine::Dlx.refuse_clauses(cover)
    }

    fn count(&self, census: Census) -> Result<Counted> {
        let classes = Classes::new(census)?;
        count(&classes, Forecast::new(&classes)?)
    }

    fn each(&self, census: Census, visit: Visit) -> Result<()> {
        each_below(census, &[], None, visit)
    }

    fn optimise(&self, task: Task) -> Result<()> {
        // The search does not track cliques, so their weight would be lost to its budget.
        let settings = &task.settings.clone().with(Shortcut::Cliques, false);
        let mut relaxer = Relaxer::new(Task { settings, ..task });
        while relaxer.can_go_on(LP_WORK) {
            relaxer.round()?;
        }
        improve(task)
    }
}

/// Which search suits some classes, and about its work on one thread.
#[derive(Clone, Copy)]
pub(crate) struct Forecast {
    pub(crate) work: f64,
    is_ordered: bool,
}

impl Forecast {
    pub(crate) fn new(classes: &Classes) -> Result<Self> {
        let work = match classes.work() {
            Err(Error::Stopped) => 0.0,
            other => other?,
        };
        let Census { cover, target, watch, .. } = classes.whole();
        // That estimate runs lower than the ordered search's. And the latter has no parts, so it
        // takes only what needs none.
        let most = (2.0 * work).min(LONG_WORK * watch.threads as f64);
        let add = |sum: f64, (census, _): (Census, _)| {
            Some(sum + Ordered::new(census.cover)?.work()).filter(|&sum| sum < most)
        };
        // Unlimited pieces make a deep tree, which its estimate would take for far too small.
        let is_limited = |option: u32| !cover.split(option).1.is_empty();
        let is_worth_a_look =
            target == 0 && work > SHORT_WORK && (0..cover.option_count() as u32).all(is_limited);
        let ordered = is_worth_a_look.then(|| classes.censuses().try_fold(0.0, add)).flatten();
        Ok(Self { work: ordered.unwrap_or(work), is_ordered: ordered.is_some() })
    }
}

pub(crate) fn count(classes: &Classes, forecast: Forecast) -> Result<Counted> {
    let threads = classes.whole().watch.threads;
    if forecast.is_ordered {
        return classes.count(Engine::Dlx, |census| {
            let search = Ordered::new(census.cover).expect("it was forecast").search(threads);
            (threads, move |census: Census, visit: Visit| search.each(census.watch, visit))
        });
    } else if forecast.work > LONG_WORK * threads as f64 {
        match count_in_parts(classes, USUAL_PARTS.max(SUBTREES_PER_THREAD * threads)) {
            Err(Error::Stopped | Error::TooLarge(_)) => {}
            other => return other,
        }
    }
    classes.count(Engine::Dlx, |census| {
        let (threads, sharing) = (census.watch.threads, Sharing::new(census.watch.threads));
        (threads, move |census: Census, visit: Visit| {
            each_below(census, &[], sharing.as_ref(), visit)
        })
    })
}

/// Whether no item is used twice, and every option has a required one.
fn is_exact(cover: &Cover) -> bool {
    let is_required = |&item: &u32| cover.items[item as usize].min == 1;
    cover.items.iter().all(|item| item.max == 1)
        && cover.options.iter().all(|items| items.iter().any(is_required))
}

/// Shows the solutions in the subtree that `path` leads to.
pub(crate) fn each_below(
    census: Census,
    path: &[Step],
    sharing: Option<&Sharing>,
    visit: Visit,
) -> Result<()> {
    let Census { cover, weights, target, watch, .. } = census;
    search_below(cover, weights, path, target, sharing, watch)?(&mut |chosen| {
        visit(chosen).map(|()| target)
    })
}

pub(crate) fn cursor(census: Census<'_>) -> Result<Cursor<'_>> {
    let Census { cover, weights, target, watch, .. } = census;
    let mut search = search_below(cover, weights, &[], target, None, watch)?;
    Ok(Box::new(move |visit| search(&mut |chosen| visit(chosen).map(|()| target))))
}

/// Spends the work since the last call.
fn check(watch: &Watch) -> Result<()> {
    watch.spend(WORK_PER_CHECK);
    watch.check()
}

/// Searches for anything better than the ledger's best.
pub(crate) fn improve(task: Task) -> Result<()> {
    let Task { cover, ledger, watch, .. } = task;
    let Some((lowest, _)) = ledger.open() else { return Ok(()) };
    let mut wanted = lowest;
    search(cover, &ledger.weights(), lowest, None, watch, &mut |chosen| {
        ledger.offer(cover, chosen.to_vec(), "dlx");
        wanted = cover.value_of(chosen) + ledger.step();
        watch.check().map(|()| wanted)
    })?;
    ledger.tighten(wanted - 1, Proof::Search);
    Ok(())
}

/// Lets several threads walk one tree. All walk its top, and each subtree below goes to one.
pub(crate) struct Sharing {
    next: AtomicUsize,
    /// A subtree is handed out once it is about this fraction of the tree.
    grain: f64,
}

impl Sharing {
    pub(crate) fn new(threads: usize) -> Option<Self> {
        let grain = 1.0 / (SUBTREES_PER_THREAD * threads).min(MAX_SUBTREES) as f64;
        (threads > 1).then(|| Self { next: AtomicUsize::new(0), grain })
    }
}

/// A choice to come back to: `option` was taken, and is refused next.
struct Frame {
    option: u32,
    mark: Mark,
    /// The fraction of the tree that refusing leads to, or `None` within an own subtree.
    rest: Option<f64>,
    /// Whether the options before it were shown already, if they are a solution.
    is_shown: bool,
}

/// Shows `visit` every solution that is worth `target`, once each.
pub(crate) fn search(
    cover: &Cover,
    weights: &Weights,
    target: i64,
    sharing: Option<&Sharing>,
    watch: &Watch,
    visit: Visitor,
) -> Result<()> {
    search_below(cover, weights, &[], target, sharing, watch)?(visit)
}

/// If the visitor fails, the next call goes on after that solution.
fn search_below<'a>(
    cover: &'a Cover,
    weights: &'a Weights,
    path: &[Step],
    mut target: i64,
    sharing: Option<&'a Sharing>,
    watch: &'a Watch,
) -> Result<impl FnMut(Visitor) -> Result<()> + use<'a>> {
    drop(watch.claim(2 * cover.bytes(), "the search")?);
    let mut state = Sparse::new(cover, weights);
    path.iter().for_each(|&(item, index)| state.choose(item as usize, index as usize));
    let mut dense = Dense::new(cover, watch);
    let mut frames: Vec<Frame> = Vec::new();
    let claim = move || sharing.map_or(0, |sharing| sharing.next.fetch_add(1, Ordering::Relaxed));
    let (mut subtrees_seen, mut own_subtree) = (0, claim());
    let mut fraction = sharing.map(|_| 1.0);
    let mut is_shown = false;
    Ok(move |visit: Visitor| {
        for step in 0_usize.. {
            if (step + 1) % NODES_PER_CHECK == 0 {
                check(watch)?;
            }
            let mut branch = state.branch(weights.budget(target));
            let is_small =
                fraction.zip(sharing).is_some_and(|(part, sharing)| part < sharing.grain);
            if is_small || fraction.is_some() && branch == Branch::Solution {
                if subtrees_seen == own_subtree {
                    (fraction, own_subtree) = (None, claim());
                } else {
                    branch = Branch::DeadEnd;
                }
                subtrees_seen += 1;
            }
            let shown = std::mem::take(&mut is_shown).then(|| state.chosen().len());
            match branch {
                Branch::On { .. } if fraction.is_none() && state.open() <= dense.limit => {
                    let ended = dense.search(&state, &mut |chosen| {
                        if Some(chosen.len()) == shown { Ok(()) } else { visit(chosen).map(drop) }
                    });
                    // A kernel cannot wait, so what it leaves undone becomes choices to come back to.
                    while let Some((tried, option)) = dense.way_back.pop() {
                        tried.into_iter().for_each(|option| state.refuse(option));
                        frames.push(Frame {
                            option,
                            mark: state.mark(),
                            rest: None,
                            is_shown: true,
                        });
                        state.take(option);
                    }
                    ended.inspect_err(|_| is_shown = true)?;
                }
                Branch::On { option, among, .. } => {
                    let taken = fraction.map(|fraction| fraction / f64::from(among));
                    let rest =
                        fraction.zip(taken).map(|(all, taken)| (all - taken).max(taken / 2.0));
                    frames.push(Frame { option, mark: state.mark(), rest, is_shown: false });
                    state.take(option);
                    fraction = taken;
                    continue;
                }
                Branch::Solution if shown.is_none() && cover.value_of(state.chosen()) >= target => {
                    target = visit(state.chosen()).inspect_err(|_| is_shown = true)?;
                }
                _ => {}
            }
            let Some(frame) = frames.pop() else { break };
            state.undo(frame.mark);
            state.refuse(frame.option);
            (fraction, is_shown) = (frame.rest, frame.is_shown);
        }
        Ok(())
    })
}
