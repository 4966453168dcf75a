//! Walks through a search tree, to tell its size or how hard it is for a person.

use super::kernels::Kernels;
use super::tree::{Branch, Tree};
use crate::bound::Weights;
use crate::cover::Cover;
use crate::engine::Census;
use crate::support::{Random, Result, Watch, Work};

/// A walk stops forking once it has cost this much more than all before it.
const LONG_WALK: Work = Work(10_000);
/// A few seconds.
const LUCKY_WORK: Work = Work(20_000_000);
const FIRST_RESTART: Work = Work(5000);

/// A mean over random walks. It guides choices, and proves nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Estimate {
    /// What the whole search would take on one thread, in units of [`Work`].
    pub(crate) work: f64,
    /// What the walks took.
    pub(crate) spent: Work,
    pub(crate) walks: u64,
}

#[derive(Clone, Copy)]
struct Node {
    depth: usize,
    /// The nodes that it stands for.
    peers: f64,
    /// The work of a try, once a kernel has taken over.
    in_kernel: Option<f64>,
}

/// Knuth's estimate (Mathematics of Computation 29, 1975), until `is_enough` holds for it: walk down
/// at random, and let each node stand for all those that it was chosen from.
///
/// In a deep tree nearly all such walks die early, and the estimate is far too low. So a walk forks
/// where it stands for more than is usual at its depth, and may end where it stands for less. Then
/// each depth gets about one node from each walk, as in pruned and enriched Rosenbluth sampling.
pub(crate) fn estimate(
    Census { cover, weights, target, watch, .. }: Census,
    seed: u64,
    is_enough: impl Fn(&Estimate) -> bool,
) -> Result<Estimate> {
    drop(watch.claim(2 * cover.bytes(), "the search")?);
    let (mut tree, kernels) = (Tree::new(cover, weights, target), Kernels::new(cover));
    let (mut random, mut mean) = (Random::new(seed), Estimate::default());
    // The nodes at each depth, summed over the walks.
    let (mut widths, mut untried) = (Vec::new(), Vec::new());
    while mean.walks == 0 || !is_enough(&mean) {
        mean.walks += 1;
        let mut node = Node { depth: 0, peers: 1.0, in_kernel: None };
        let (most, mut work) = (mean.spent.times(2) + LONG_WALK, 0.0);
        loop {
            watch.check()?;
            if let Some((item, among)) = tree.fork() {
                // Capped, so that no sum of them is infinite.
                let (below, among) = ((node.peers * f64::from(among)).min(1e280), among as usize);
                widths.resize(widths.len().max(node.depth + 1), 0.0);
                widths[node.depth] += below;
                let due = (below * mean.walks as f64 / widths[node.depth]).min(among as f64);
                let count = due as usize + usize::from(random.chance(due.fract()));
                let in_kernel = node.in_kernel.or_else(|| kernels.work_per_try(&tree));
                let child = Node { depth: node.depth + 1, peers: below / due, in_kernel };
                let first = random.below(among);
                let indices = (0..count).map(|nth| ((first + nth * among / count) % among) as u32);
                untried.extend(indices.map(|index| (tree.mark(), (item, index), child)));
            }
            let Some((mark, step, child)) = untried.pop() else { break };
            if mean.spent > most {
                untried.clear();
            }
            tree.undo(mark);
            let open = tree.open();
            tree.step(step);
            let changes = cover.usual_size(open - tree.open());
            let cost = Work::steps(2 * changes + cover.items.len().min(2048));
            (node, mean.spent) = (child, mean.spent + cost);
            work += node.peers * node.in_kernel.unwrap_or(cost.0 as f64);
        }
        tree.go_to(&[]);
        mean.spent += Work(1);
        mean.work += (work - mean.work) / mean.walks as f64;
    }
    watch.spend(mean.spent);
    Ok(mean)
}

/// The dead ends, up to `most`, on all the ways to the one solution that is worth `target`.
pub(crate) fn dead_ends(cover: &Cover, target: i64, most: u64, watch: &Watch) -> Result<u64> {
    let (mut tree, mut ends) = (Tree::new(cover, &Weights::area(cover), target), 0);
    let count = |_: &mut Tree, _| {
        ends += 1;
        ends <= most
    };
    by_trial(&mut tree, watch, |_| {}, count).map(|_| ends - 1)
}

/// Any solution, if trying the options in random orders soon meets one.
pub(crate) fn lucky_solution(
    cover: &Cover,
    random: &mut Random,
    watch: &Watch,
) -> Result<Option<Vec<u32>>> {
    let mut tree = Tree::new(cover, &Weights::area(cover), 0);
    let (mut spent, mut found, mut is_exhausted) = (Work(0), None, false);
    while found.is_none() && !is_exhausted && spent < LUCKY_WORK {
        // Each attempt is a quarter as long as all before it.
        let end = spent + FIRST_RESTART.max(Work(spent.0 / 4));
        let look = |tree: &mut Tree, is_solution: bool| {
            spent += Work::steps(std::mem::take(&mut tree.steps));
            found = is_solution.then(|| tree.chosen.clone());
            !is_solution && spent <= end
        };
        tree.go_to(&[]);
        is_exhausted = by_trial(&mut tree, watch, |ways| random.shuffle(ways), look)?;
    }
    Ok(found)
}

/// Trial and error as a person might go about it, by integers alone and so the same on every machine.
/// `order` may sort the ways on from a fork, of which the last is tried first. `goes_on` is shown each
/// end, and whether it is a solution. True if it has seen all.
fn by_trial(
    tree: &mut Tree,
    watch: &Watch,
    mut order: impl FnMut(&mut [u32]),
    mut goes_on: impl FnMut(&mut Tree, bool) -> bool,
) -> Result<bool> {
    let mut untried = Vec::new();
    loop {
        watch.check()?;
        match tree.branch() {
            Branch::On { item, among, .. } => {
                let mut ways = Vec::from_iter(0..among);
                order(&mut ways);
                untried.extend(ways.into_iter().map(|way| (tree.mark(), (item as u32, way))));
            }
            end if goes_on(tree, end == Branch::Solution) => {}
            _ => return Ok(false),
        }
        let Some((mark, step)) = untried.pop() else { return Ok(true) };
        tree.undo(mark);
        tree.step(step);
    }
}
