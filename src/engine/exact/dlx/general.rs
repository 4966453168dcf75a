//! Exact cover with colours and multiplicities, in bit sets: each option has a set of those that it
//! rules out, and each needy item a set of its open options.

use std::ops::Range;

use multiversion::multiversion;

use super::incidence::Incidence;
use super::kernels::{WORDS_PER_TRY, Walk};
use crate::engine::exact::bits::{Bits, Set, below, both};
use crate::support::Result;

/// Few enough for quick nodes, and the most that it takes.
pub(super) const USUAL_OPTIONS: usize = 1024;
pub(super) const MAX_OPTIONS: usize = 96 * 64;

/// An item that may be used more than once.
struct Tally<const W: usize> {
    options: Set<W>,
    /// The uses that it lacks. Negative once it has more than enough.
    need: i32,
    room: u32,
}

struct Search<'a, const W: usize> {
    options: &'a [u32],
    conflicts: Vec<Set<W>>,
    tallies: Vec<Tally<W>>,
    /// Level after level, the open options of each required item that is still uncovered.
    stack: Vec<Set<W>>,
}

/// Visits every way to complete the chosen options by those of `incidence`.
pub(super) fn search(walk: &mut Walk, incidence: &Incidence) -> Result<()> {
    match incidence.options.len().div_ceil(64) {
        0..=1 => search_in::<1>(walk, incidence),
        2 => search_in::<2>(walk, incidence),
        3..=4 => search_in::<4>(walk, incidence),
        5..=8 => search_in::<8>(walk, incidence),
        9..=16 => search_in::<16>(walk, incidence),
        17..=40 => search_in::<40>(walk, incidence),
        _ => search_in::<{ MAX_OPTIONS / 64 }>(walk, incidence),
    }
}

fn search_in<const W: usize>(walk: &mut Walk, incidence: &Incidence) -> Result<()> {
    let fixed =
        |set: &[u64]| -> Set<W> { std::array::from_fn(|word| set.get(word).copied().unwrap_or(0)) };
    let conflicts_of = |bit: usize| {
        let mut others = [u64::MAX; W];
        incidence.rule_out(bit, &mut others);
        others.map(|word| !word)
    };
    let (mut stack, mut tallies) = (Vec::new(), Vec::new());
    for (item, place) in incidence.ranges.iter().zip(0..) {
        let options = fixed(incidence.set(place));
        match (item.min, item.max) {
            (1, 1) => stack.push(options),
            (0, 1) => {}
            (min, room) => tallies.push(Tally { options, need: min as i32, room }),
        }
    }
    let options = &incidence.options;
    let (level, open) = (0..stack.len(), fixed(&below(options.len())));
    let fewest = stack.iter().min_by_key(|set| set.size()).copied();
    let conflicts = (0..options.len()).map(conflicts_of).collect();
    node(walk, &mut Search { options, conflicts, tallies, stack }, level, open, fewest.as_ref())
}

/// `level` is this node's part of the stack, and `fewest` the smallest set there.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn node<const W: usize>(
    walk: &mut Walk<'_>,
    search: &mut Search<'_, W>,
    level: Range<usize>,
    mut open: Set<W>,
    fewest: Option<&Set<W>>,
) -> Result<()> {
    walk.enter()?;
    walk.pay(WORDS_PER_TRY);
    walk.nodes = walk.nodes.wrapping_add(1);
    // Each try takes the first option of a set that a solution holds, so later tries leave it out.
    let mut tightest = fewest.map(|set| (*set, set.size() as i32));
    for tally in search.tallies.iter().filter(|tally| tally.need > 0) {
        let tries = tally.options.shared(&open) as i32 - tally.need + 1;
        if tries <= 0 {
            return Ok(());
        } else if tightest.is_none_or(|(_, least)| tries < least) {
            tightest = Some((both(&tally.options, &open), tries));
        }
    }
    let (choices, tries) = tightest.unwrap_or((open, i32::MAX));
    if search.stack.len() < level.end + level.len() {
        search.stack.resize(level.end + level.len(), [0; W]);
    }
    'tries: for bit in choices.members().take(tries as usize) {
        walk.pay(level.len() * W);
        let (word, flag) = (bit / 64, 1 << (bit % 64));
        open[word] &= !flag;
        let mut still = open;
        still.subtract(&search.conflicts[bit]);
        for tally in search.tallies.iter().filter(|it| it.room == 1 && it.options[word] & flag != 0)
        {
            still.subtract(&tally.options);
        }
        let (above, below) = search.stack.split_at_mut(level.end);
        // The least size and its place share a word, so that few branches depend on the data.
        let (mut left, mut least) = (0_usize, u64::MAX);
        for set in &above[level.start..] {
            let is_covered = set[word] & flag != 0;
            let set = both(set, &still);
            let rank =
                if is_covered { u64::MAX } else { u64::from(set.size()) << 32 | left as u64 };
            if rank >> 32 == 0 {
                continue 'tries;
            }
            least = least.min(rank);
            below[left] = set;
            left = left.wrapping_add(usize::from(!is_covered));
        }
        let next = below.get(least as u32 as usize).filter(|_| left > 0).copied();
        let count_use = |tallies: &mut [Tally<W>], change: i32| {
            for tally in tallies {
                let change = change * i32::from(tally.options[word] & flag != 0);
                (tally.need, tally.room) =
                    (tally.need.wrapping_sub(change), tally.room.wrapping_add_signed(-change));
            }
        };
        walk.chosen.push(search.options[bit]);
        count_use(&mut search.tallies, 1);
        node(walk, search, level.end..level.end + left, still, next.as_ref())
            .map_err(|error| walk.leave(error, &choices, search.options))?;
        count_use(&mut search.tallies, -1);
        walk.chosen.pop();
    }
    // Last, as in the search above the kernels, which goes on from a failure below.
    if tightest.is_none() { (walk.visit)(&walk.chosen) } else { Ok(()) }
}
