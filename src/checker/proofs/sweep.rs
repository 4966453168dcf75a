//! The arguments that the checker replays with its plain sweep: over a whole region, or over windows.
//!
//! A window counts the weight of its `cells` and `cliques`, and a placement's excess in proportion
//! to its cells there, rounded down. Every solution wastes at least `waste`, counted so. A stage's
//! fresh state starts with the ceiling as its waste, blocks nothing, and owes no weight that the
//! dropped states could have paid.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::course::Course;
use super::replay::Replay;
use super::weighting::Terms;
use crate::support::{Result, parallel};

/// Cells and cliques on which every solution wastes at least `waste`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Window {
    pub(crate) cells: Vec<u32>,
    /// Counted from 0.
    pub(crate) cliques: Vec<u32>,
    pub(crate) order: Vec<u32>,
    pub(crate) stages: Vec<Stage>,
    pub(crate) waste: i64,
}

/// Until `end` cells are scanned, states that waste `ceiling` give way to one fresh state.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stage {
    pub(crate) end: u32,
    pub(crate) ceiling: i64,
}

/// Windows that no choice at the first `from` cells of a sweep pays for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ahead {
    pub(crate) from: u32,
    pub(crate) windows: Vec<Window>,
}

/// Whether a sweep in `order` rules out every solution worth `target`. It ignores colours.
pub(crate) fn sweep(terms: &Terms, order: &[u32], ahead: &[Ahead], target: i64) -> Result<bool> {
    let too_much = i64::try_from(terms.balance.budget(target).max(-1) + 1)
        .map_err(|_| rejected!("the budget for waste does not fit in 64 bits"))?;
    let items = terms.region.items.len();
    let cells = (0..items as u32).filter(|&item| terms.is_cell(item)).collect_vec();
    let tallies = (0..items).filter(|&item| !terms.is_cell(item as u32)).collect();
    let cliques = Vec::from_iter(0..(terms.sets.len() - items) as u32);
    let (scanned, all) = (order.len(), cells.len());
    ensure!(scanned == all, "the sweep scans {scanned} of the {all} cells");
    let course = Course::new(terms, &cells, &cliques, order)?;
    let mut replay = Replay::new(&course, tallies);
    for Ahead { from, windows } in ahead {
        let sure = least_waste(terms, windows)?;
        // A placement's share lies with its cells, which open no later than its anchor.
        let own_cells = windows.iter().flat_map(|window| &window.cells);
        let own_cliques = windows.iter().flat_map(|window| &window.cliques);
        let mut charges = (own_cells.filter_map(|cell| cells.binary_search(cell).ok()))
            .chain(own_cliques.map(|&clique| cells.len() + clique as usize));
        let is_ahead = charges.all(|charge| course.groups[charge].opens >= *from as usize);
        ensure!(is_ahead, "the first {from} cells can reach a window that is to lie ahead");
        replay.advance(*from as usize, too_much - sure)?;
    }
    replay.advance(order.len(), too_much)?;
    Ok(replay.least_waste().is_none_or(|waste| waste >= too_much))
}

/// What every solution wastes on `windows`. They share no cell and no clique, so their wastes add up.
pub(crate) fn least_waste(terms: &Terms, windows: &[Window]) -> Result<i64> {
    let are_apart = windows.iter().flat_map(|window| &window.cells).all_unique()
        && windows.iter().flat_map(|window| &window.cliques).all_unique();
    ensure!(are_apart, "two windows share a cell or a clique");
    let check = |(): &mut (), at: usize| match windows[at].holds(terms)? {
        true => Ok(windows[at].waste.max(0)),
        false => Err(rejected!("window {} can waste less than it claims", at + 1)),
    };
    let wastes = parallel::map(windows.len(), terms.watch.threads, || (), check);
    wastes.into_iter().fold_ok(0, i64::saturating_add)
}

impl Ahead {
    /// What its windows claim together.
    pub(crate) fn waste(&self) -> i64 {
        self.windows.iter().fold(0, |sum, window| sum.saturating_add(window.waste))
    }
}

impl Window {
    fn holds(&self, terms: &Terms) -> Result<bool> {
        terms.watch.check()?;
        let course = Course::new(terms, &self.cells, &self.cliques, &self.order)?;
        let mut replay = Replay::new(&course, Vec::new());
        for &Stage { end, ceiling } in &self.stages {
            terms.watch.check()?;
            replay.advance(end as usize, ceiling.min(self.waste))?;
            if ceiling < self.waste {
                replay.start_afresh(ceiling);
            }
        }
        replay.advance(self.order.len(), self.waste)?;
        Ok(replay.least_waste().is_none())
    }
}

#[cfg(test)]
mod tests;
