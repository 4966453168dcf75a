//! The arguments that the checker replays with its plain sweep: over a whole region, or over windows.
//!
//! A window counts the weight of its `cells` and `cliques`, and a placement's excess in proportion
//! to its cells there, rounded down. Every solution wastes at least `waste`, counted so. A stage's
//! fresh state starts with the ceiling as its waste, blocks nothing, and owes no weight that the
//! dropped states could have paid.

use serde::{Deserialize, Serialize};

use super::course::{Course, Terms};
use super::replay::Replay;
use super::weighting::Weighting;
use crate::checker::regions::listing::Region;
use crate::support::{Error, Result, Watch, parallel};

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
pub(crate) fn sweep(
    region: &Region,
    weighting: &Weighting,
    (order, ahead): (&[u32], &[Ahead]),
    target: i64,
    watch: &Watch,
) -> Result<bool> {
    let terms = &Terms::new(region, weighting, watch)?;
    let too_much = terms.too_much(target)?;
    let cells: Vec<u32> = (0..region.items.len() as u32).filter(|&it| terms.is_cell(it)).collect();
    let cliques = Vec::from_iter(0..weighting.cliques.len() as u32);
    if order.len() != cells.len() {
        let counts = format!("{} of the {} cells", order.len(), cells.len());
        return Err(Error::Rejected(format!("the sweep scans {counts}")));
    }
    let course = Course::new(terms, [&cells, &cliques, order], watch)?;
    let mut replay = Replay::new(terms, &course, order.len(), true);
    for Ahead { from, windows } in ahead {
        let sure = least_waste(terms, windows, watch)?;
        // A placement's share lies with its cells, which open no later than its anchor.
        let own_cells = windows.iter().flat_map(|window| &window.cells);
        let own_cliques = windows.iter().flat_map(|window| &window.cliques);
        let mut charges = (own_cells.filter_map(|cell| cells.binary_search(cell).ok()))
            .chain(own_cliques.map(|&clique| cells.len() + clique as usize));
        if charges.any(|charge| course.groups[charge].opens < *from as usize) {
            let fault = format!("the first {from} cells can reach a window that is to lie ahead");
            return Err(Error::Rejected(fault));
        }
        replay.advance(*from as usize, too_much - sure, watch)?;
    }
    replay.advance(order.len(), too_much, watch)?;
    Ok(replay.least_waste().is_none_or(|waste| waste >= too_much))
}

/// The most that a solution can be worth, given what it wastes on `windows`.
pub(crate) fn windows(
    region: &Region,
    weighting: &Weighting,
    windows: &[Window],
    watch: &Watch,
) -> Result<i128> {
    let terms = Terms::new(region, weighting, watch)?;
    let left = terms.balance.total - i128::from(least_waste(&terms, windows, watch)?);
    let step = terms.balance.step;
    Ok(left.div_euclid(i128::from(weighting.scale) * step) * step)
}

/// Windows share no cell and no clique, so their wastes add up.
fn least_waste(terms: &Terms, windows: &[Window], watch: &Watch) -> Result<i64> {
    let lists: [fn(&Window) -> &[u32]; 2] = [|window| &window.cells, |window| &window.cliques];
    for list in lists {
        let mut all: Vec<u32> = windows.iter().flat_map(list).copied().collect();
        all.sort_unstable();
        if all.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::Rejected("two windows share a cell or a clique".into()));
        }
    }
    let check = |(): &mut (), index: usize| match windows[index].holds(terms, watch)? {
        true => Ok(windows[index].waste.max(0)),
        false => {
            Err(Error::Rejected(format!("window {} can waste less than it claims", index + 1)))
        }
    };
    let wastes = parallel::map(windows.len(), watch.threads, || (), check);
    wastes.into_iter().try_fold(0, |sum: i64, waste| Ok(sum.saturating_add(waste?)))
}

impl Ahead {
    /// What its windows claim together.
    pub(crate) fn waste(&self) -> i64 {
        self.windows.iter().fold(0, |sum, window| sum.saturating_add(window.waste))
    }
}

impl Window {
    fn holds(&self, terms: &Terms, watch: &Watch) -> Result<bool> {
        watch.check()?;
        let course = Course::new(terms, [&self.cells, &self.cliques, &self.order], watch)?;
        let mut replay = Replay::new(terms, &course, self.order.len(), false);
        for &Stage { end, ceiling } in &self.stages {
            watch.check()?;
            replay.advance(end as usize, ceiling.min(self.waste), watch)?;
            if ceiling < self.waste {
                replay.start_afresh(ceiling);
            }
        }
        replay.advance(self.order.len(), self.waste, watch)?;
        Ok(replay.least_waste().is_none())
    }
}

#[cfg(test)]
mod tests;
