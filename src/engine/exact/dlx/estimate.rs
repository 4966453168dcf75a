//! Knuth's estimate of a search tree (Mathematics of Computation 29, 1975): walk down at random,
//! and let each node stand for all those that it was chosen from.

use super::sparse::{Branch, Sparse};
use super::{WORK_PER_DENSE_NODE, dense_limit};
use crate::engine::Census;
use crate::support::{Random, Result, Work};

/// Means over random walks. They guide choices, and prove nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Estimate {
    pub(crate) solutions: f64,
    /// What the whole search would take on one thread, in units of [`Work`].
    pub(crate) work: f64,
    /// What the walks took.
    pub(crate) spent: Work,
    pub(crate) walks: u64,
}

/// Walks until `is_enough` holds for the estimate so far.
pub(crate) fn estimate(
    census: Census,
    seed: u64,
    is_enough: impl Fn(&Estimate) -> bool,
) -> Result<Estimate> {
    let Census { cover, weights, target, watch, .. } = census;
    drop(watch.claim(2 * cover.bytes(), "the search")?);
    let (mut state, mut random, mut mean) =
        (Sparse::new(cover, weights), Random::new(seed), Estimate::default());
    let (root, dense_limit) = (state.mark(), dense_limit(cover));
    while mean.walks == 0 || !is_enough(&mean) {
        // Capped, so that no sum of them is infinite.
        let (mut peers, mut work, mut steps) = (1.0_f64, 0.0, 0);
        let is_solution = loop {
            watch.check_at(64 * steps + 63)?;
            let (open, branch) = (state.open(), state.branch(weights.budget(target)));
            let Branch::On { item, among, .. } = branch else {
                break branch == Branch::Solution && cover.value_of(state.chosen()) >= target;
            };
            peers = (peers * f64::from(among)).min(1e290);
            state.choose(item, random.below(among as usize));
            let changes = (open - state.open()) * cover.options.size() / cover.option_count();
            let cost = Work::steps(2 * changes + cover.items.len().min(2048));
            mean.spent += cost;
            work += peers * if open <= dense_limit { WORK_PER_DENSE_NODE } else { cost.0 as f64 };
            steps += 1;
        };
        watch.check()?;
        state.undo(root);
        mean.walks += 1;
        mean.spent += Work(1);
        mean.work += (work - mean.work) / mean.walks as f64;
        mean.solutions +=
            (if is_solution { peers } else { 0.0 } - mean.solutions) / mean.walks as f64;
    }
    Ok(mean)
}
