//! Finds cliques: sets of options that overlap pairwise, of which a solution holds at most one.
//!
//! Awkward shapes overlap pairwise without sharing one cell, which the plain relaxation misses.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::cover::Lists;
use crate::support::{Result, Watch};

/// Options with a smaller share are left out of the search for a heavy clique.
const MIN_SHARE: f32 = 0.005;
/// The branches that one search may take.
const SEARCH_STEPS: u32 = 100;
/// The shares are rough, so a clique has to exceed 1 by a margin.
const MIN_LOAD: f32 = 1.02;
/// An option that is in this many new cliques starts no further search.
const CLIQUES_PER_OPTION: u32 = 2;

pub(super) struct Separator<'a> {
    graph: &'a Lists,
    shares: &'a [f32],
    /// Among options without a share, a higher drive is closer to getting one.
    drives: &'a [f32],
    /// The graph among the options that have a share.
    support: Lists,
    /// Each option's bit in the present neighbourhood, or 0.
    bit_of: Vec<u64>,
    beside: Vec<u32>,
}

impl<'a> Separator<'a> {
    pub(super) fn new(graph: &'a Lists, shares: &'a [f32], drives: &'a [f32]) -> Self {
        let mut support = Lists::default();
        let has_share = |option: &u32| shares[*option as usize] > MIN_SHARE;
        for (neighbours, option) in graph.iter().zip(0..) {
            let neighbours = if has_share(&option) { neighbours } else { &[] };
            support.push(neighbours.iter().copied().filter(has_share));
        }
        let (bit_of, beside) = (vec![0; shares.len()], vec![u32::MAX; shares.len()]);
        Self { graph, shares, drives, support, bit_of, beside }
    }

    /// Appends maximal cliques whose shares add up to more than 1, and returns the steps taken.
    pub(super) fn extend(mut self, cliques: &mut Lists, watch: &Watch) -> Result<usize> {
        let mut work = self.graph.size();
        let mut known: FxHashSet<u64> = cliques.iter().map(|c| FxBuildHasher.hash_one(c)).collect();
        let mut served = vec![0_u32; self.shares.len()];
        for seed in 0..self.shares.len() {
            watch.check_at(16 * seed + 15)?;
            if served[seed] >= CLIQUES_PER_OPTION
                || !(4.0 * MIN_SHARE..0.99).contains(&self.shares[seed])
            {
                continue;
            }
            work += self.support[seed].len().pow(2);
            let Some(core) = self.heavy_clique(seed as u32) else { continue };
            core.iter().for_each(|&option| served[option as usize] += 1);
            let members = self.maximal(core);
            work += members.len() * self.graph[seed].len();
            if known.insert(FxBuildHasher.hash_one(&members[..])) {
                cliques.push(members);
            }
        }
        Ok(work)
    }

    fn heavy_clique(&mut self, seed: u32) -> Option<Vec<u32>> {
        let share = |option: u32| self.shares[option as usize];
        let mut near: Vec<u32> =
            self.support[seed].iter().copied().filter(|&o| o != seed).collect();
        near.sort_unstable_by(|&a, &b| share(b).total_cmp(&share(a)).then(a.cmp(&b)));
        near.truncate(64);
        let (shares, adjacent) = ([0.0; 64], [0; 64]);
        let mut search = Search { shares, adjacent, best: (0, MIN_LOAD), steps: SEARCH_STEPS };
        for (index, &option) in near.iter().enumerate() {
            self.bit_of[option as usize] = 1 << index;
            search.shares[index] = share(option);
        }
        let bits =
            |options: &[u32]| options.iter().fold(0, |all, &o| all | self.bit_of[o as usize]);
        for (index, &option) in near.iter().enumerate() {
            search.adjacent[index] = bits(&self.support[option]);
        }
        search.grow(0, share(seed), bits(&near));
        near.iter().for_each(|&option| self.bit_of[option as usize] = 0);
        let chosen = near.iter().enumerate().filter(|(index, _)| search.best.0 >> index & 1 == 1);
        (search.best.0 != 0).then(|| chosen.map(|(_, &option)| option).chain([seed]).collect())
    }

    /// A member joins only while it is a neighbour of all before it, which makes a clique.
    fn maximal(&mut self, mut core: Vec<u32>) -> Vec<u32> {
        let mut members = Vec::new();
        let mut candidates = self.graph[core[0]].to_vec();
        let drive = |option: &u32| self.drives[*option as usize];
        let best =
            |options: &[u32]| options.iter().copied().max_by(|a, b| drive(a).total_cmp(&drive(b)));
        while let Some(next) = core.pop().or_else(|| best(&candidates)) {
            if !candidates.contains(&next) {
                continue;
            }
            members.push(next);
            self.graph[next].iter().for_each(|&other| self.beside[other as usize] = next);
            candidates.retain(|&other| other != next && self.beside[other as usize] == next);
        }
        members.sort_unstable();
        members
    }
}

/// Branch and bound for the heaviest clique among 64 options, heaviest first.
struct Search {
    shares: [f32; 64],
    adjacent: [u64; 64],
    /// With its load.
    best: (u64, f32),
    steps: u32,
}

impl Search {
    fn grow(&mut self, clique: u64, load: f32, mut candidates: u64) {
        if load > self.best.1 {
            self.best = (clique, load);
        }
        let (mut reachable, mut rest) = (load, candidates);
        while rest != 0 {
            reachable += self.shares[rest.trailing_zeros() as usize];
            rest &= rest - 1;
        }
        while candidates != 0 && reachable > self.best.1 && self.steps > 0 {
            self.steps -= 1;
            let next = candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            let (share, beside) = (self.shares[next], self.adjacent[next]);
            self.grow(clique | 1 << next, load + share, candidates & beside);
            reachable -= share;
        }
    }
}
