//! Drops options that some optimum can do without.
//!
//! If `keeper` is worth as much as `rival`, overlaps it, and overlaps nothing that `rival` does
//! not, then `keeper` can take `rival`'s place in any packing. This keeps the optimum but not
//! the number of solutions.

use std::collections::VecDeque;

use crate::cover::{Cover, conflicts};
use crate::support::{Result, Watch};

/// The search ends after this many steps, about a third of a second, with what it has dropped.
const MAX_STEPS: usize = 300_000_000;
const STEPS_PER_CHECK: usize = 1 << 20;

pub(super) fn undominated(cover: &Cover, watch: &Watch) -> Result<Vec<u32>> {
    let count = cover.option_count();
    let all = 0..count as u32;
    // A limited piece could only take its own place, which it hardly ever does.
    let is_unlimited = |option: &u32| cover.split(*option).1.is_empty();
    let can_drop = cover.demands_nothing()
        && cover.tints.is_empty()
        && all.clone().any(|option| is_unlimited(&option));
    let Some(graph) = (if can_drop { conflicts(cover, watch)? } else { None }) else {
        return Ok(all.collect());
    };
    let mut alive = vec![true; count];
    let mut queued = vec![true; count];
    let mut queue: VecDeque<u32> = all.clone().collect();
    let mut beside = vec![u32::MAX; count];
    let mut rivals = Vec::new();
    let (mut steps, mut checked) = (0, 0);
    while let Some(keeper) = queue.pop_front().filter(|_| steps < MAX_STEPS) {
        if steps - checked > STEPS_PER_CHECK {
            checked = steps;
            watch.check()?;
        }
        queued[keeper as usize] = false;
        if !alive[keeper as usize] || !is_unlimited(&keeper) {
            continue;
        }
        let neighbours = &graph[keeper];
        steps += neighbours.len();
        rivals.clear();
        rivals.extend(neighbours.iter().filter(|&&rival| {
            rival != keeper
                && alive[rival as usize]
                && cover.values[rival as usize] <= cover.values[keeper as usize]
        }));
        // Neighbours from the two ends of the list lie far apart, so they rule out the most.
        let outside_in = neighbours.iter().zip(neighbours.iter().rev()).flat_map(|(a, b)| [*a, *b]);
        for witness in outside_in.take(neighbours.len()).filter(|&other| alive[other as usize]) {
            if rivals.is_empty() {
                break;
            }
            steps += graph[witness].len();
            for &other in &graph[witness] {
                beside[other as usize] = witness;
            }
            rivals.retain(|&rival: &u32| beside[rival as usize] == witness);
        }
        for &rival in &rivals {
            alive[rival as usize] = false;
            steps += graph[rival].len();
            let waking = |&&other: &&u32| !std::mem::replace(&mut queued[other as usize], true);
            queue.extend(graph[rival].iter().filter(waking));
        }
    }
    Ok(all.filter(|&option| alive[option as usize]).collect())
}
