//! A cover's waste, divided among bands across one axis so that none is counted twice.
//!
//! A band answers for its cells, for the cliques that lie mostly there, and for each option's
//! excess in proportion to the option's cells in it. Its window holds every option that any of
//! those depends on.

use std::ops::Range;

use crate::bound::Weights;
use crate::checker::proofs::sweep::Window;
use crate::cover::{Cover, Cutter, Lists, Part, Scan};
use crate::engine::exact::sweep::{Floor, Prices, Sweep};
use crate::support::{Result, Watch, Work};

/// The cells and cliques of a flat cover, by their line along a scan.
pub(super) struct Lines<'a> {
    cover: &'a Cover,
    weights: &'a Weights,
    scan: Scan,
    cells: Lists,
    cliques: Lists,
    all_cliques: Vec<(&'a [u32], i64)>,
}

/// How to sweep a band.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) width: usize,
    /// The rows in a stage.
    pub(super) stage: usize,
    /// More waste than this is of no use.
    pub(super) enough: i64,
}

/// What a sweep proved about a band.
#[derive(Clone)]
pub(super) struct Swept {
    pub(super) band: Range<usize>,
    pub(super) window: Window,
    /// Whether its width seldom held the sweep back, so that only a broader band proves much more.
    pub(super) is_tight: bool,
    /// Whether the memory allowed less than the width that was asked for.
    pub(super) is_capped: bool,
    pub(super) work: Work,
}

/// For each clique, the line at the middle of its options' cells.
pub(super) fn clique_lines(cover: &Cover, weights: &Weights, axis: usize) -> Vec<u32> {
    let lines = cell_lines(cover, axis);
    let middle = |(members, _): (&[u32], i64)| {
        let cells = members.iter().flat_map(|&option| cover.cells_of(option));
        let sum: u64 = cells.clone().map(|&cell| u64::from(lines[cell as usize])).sum();
        let count = cells.count() as u64;
        (sum + count / 2).checked_div(count).unwrap_or(0) as u32
    };
    weights.cliques().map(middle).collect()
}

fn cell_lines(cover: &Cover, axis: usize) -> Vec<u32> {
    let low = cover.sites.iter().map(|site| site[axis]).min().unwrap_or(0);
    cover.sites.iter().map(|site| site[axis].abs_diff(low)).collect()
}

impl<'a> Lines<'a> {
    /// Only the cells and cliques whose options `owns` accepts. `middles` are the [`clique_lines`].
    pub(super) fn new(
        (cover, weights, middles): (&'a Cover, &'a Weights, &[u32]),
        scan: Scan,
        owns: impl Fn(&[u32]) -> bool,
    ) -> Self {
        let (axis, all_cliques) = (scan.axes[1], Vec::from_iter(weights.cliques()));
        let count = cover.extent()[axis];
        let cells = cell_lines(cover, axis).into_iter().zip(0_u32..);
        let cells = Lists::grouped(cells.filter(|&(_, cell)| owns(&cover.users()[cell])), count);
        let cliques = middles.iter().copied().zip(0_u32..);
        let cliques =
            Lists::grouped(cliques.filter(|&(_, at)| owns(all_cliques[at as usize].0)), count);
        Self { cover, weights, scan, cells, cliques, all_cliques }
    }

    pub(super) fn sweep(&self, band: Range<usize>, effort: Effort, watch: &Watch) -> Result<Swept> {
        let Self { cover, weights, scan, .. } = *self;
        watch.check()?;
        let within = |lists: &Lists| {
            let mut all: Vec<u32> = band.clone().flat_map(|line| &lists[line]).copied().collect();
            all.sort_unstable();
            all
        };
        let (cells, cliques) = (within(&self.cells), within(&self.cliques));
        let of_cell = |&cell: &u32| match cover.items[cell as usize].min {
            0 => (&cover.users()[cell], weights.items()[cell as usize]),
            _ => (&cover.users()[cell], effort.enough),
        };
        let of_clique = |&clique: &u32| self.all_cliques[clique as usize];
        let charges = || cells.iter().map(of_cell).chain(cliques.iter().map(of_clique));
        let mut options: Vec<u32> = charges().flat_map(|(options, _)| options).copied().collect();
        options.sort_unstable();
        options.dedup();

        let mut cutter = Cutter::new(cover, watch);
        let part = cutter.cut(options, [], |_| Some(scan))?;
        let _claim = watch.claim(3 * part.cover.bytes(), "the windows")?;
        let mut prices = Prices::default();
        cutter.with_numbering(&part, |renamed| {
            for (options, weight) in charges() {
                prices.sets.push_sorted(options.iter().filter_map(|&option| renamed(option)));
                prices.idle.push(weight);
            }
        });
        let share = |&option: &u32| {
            let all = cover.cells_of(option);
            let own = all.iter().filter(|cell| cells.binary_search(cell).is_ok()).count();
            (i128::from(weights.excess()[option as usize]) * own as i128 / all.len() as i128) as i64
        };
        prices.excess = part.options.iter().map(share).collect();

        let ends = stage_ends(&part, scan.axes[0], effort.stage);
        let sweep = Sweep::relaxed(&part.cover, weights, &prices);
        let width = effort.width.min(sweep.max_width(watch) / watch.threads).max(1);
        let Floor { waste, mut stages, restarts, work } =
            sweep.floor(&ends, width, effort.enough, watch)?;
        let is_tight = STAGES_PER_RESTART * restarts as usize <= stages.len();
        let order = part.items[..part.cover.cells].to_vec();
        stages.iter_mut().for_each(|stage| stage.ceiling = stage.ceiling.min(waste));
        let work = work + Work(8 * part.options.len() as u64 + cover.option_count() as u64 / 64);
        let window = Window { cells, cliques, order, stages, waste };
        Ok(Swept { band, window, is_tight, is_capped: width < effort.width, work })
    }
}

/// With fewer restarts than this, a band gains little from a wider sweep.
const STAGES_PER_RESTART: usize = 8;

/// The numbers of cells after which the scan has passed another `rows` rows.
fn stage_ends(part: &Part, axis: usize, rows: usize) -> Vec<u32> {
    let sites = &part.cover.sites;
    let stage = |cell: usize| sites[cell][axis].abs_diff(sites[0][axis]) as usize / rows;
    (1..sites.len())
        .filter(|&cell| stage(cell) != stage(cell - 1))
        .map(|cell| cell as u32)
        .collect()
}
