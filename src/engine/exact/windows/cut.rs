//! A cover's waste, divided among bands across one axis so that none is counted twice.
//!
//! A band answers for its cells, for the cliques that lie mostly there, and for each option's
//! excess in proportion to the option's cells in it. Its window holds every option that any of
//! those depends on.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::bound::Weights;
use crate::checker::proofs::sweep::Window;
use crate::cover::{Cover, Cutter, Lists, Scan};
use crate::engine::exact::sweep::{Floor, Sweep};
use crate::support::{Result, Watch, Work};

/// With fewer restarts than this, a band gains little from a wider sweep.
const STAGES_PER_RESTART: usize = 8;

/// A flat cover in lines along a scan.
pub(super) struct Lines<'a> {
    cover: &'a Cover,
    pub(super) weights: Arc<Weights>,
    scan: Scan,
    /// The line of each cell, and then that at the middle of each clique.
    lines: Vec<usize>,
}

/// How to sweep a band.
#[derive(Clone, Copy)]
pub(super) struct Effort<'a> {
    pub(super) width: usize,
    /// The rows in a stage.
    pub(super) stage: usize,
    /// More waste than this is of no use.
    pub(super) enough: i64,
    /// Whether the cell or clique with these options counts.
    pub(super) owns: &'a (dyn Fn(&[u32]) -> bool + Sync),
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

impl<'a> Lines<'a> {
    pub(super) fn new(cover: &'a Cover, weights: Arc<Weights>, scan: Scan) -> Self {
        let mut lines = cover.places().iter().map(|place| place[scan.axes[1]]).collect_vec();
        let middle = |(members, _): (&[u32], i64)| {
            let own = members.iter().flat_map(|&option| cover.cells_of(option));
            let sum: u64 = own.clone().map(|&cell| lines[cell as usize] as u64).sum();
            let count = own.count() as u64;
            (sum + count / 2).checked_div(count).unwrap_or(0) as usize
        };
        lines.extend(weights.cliques().map(middle).collect_vec());
        Self { cover, weights, scan, lines }
    }

    pub(super) fn sweep(&self, band: Range<usize>, effort: Effort, watch: &Watch) -> Result<Swept> {
        let Self { cover, ref weights, scan, .. } = *self;
        watch.check()?;
        let all = weights.charges(cover, effort.enough).zip(&self.lines).zip(0_u32..);
        let own = all.filter(|(((set, _), line), _)| band.contains(line) && (effort.owns)(set));
        let (charges, wastes, mut cells): (Vec<_>, Vec<_>, Vec<_>) =
            own.map(|(((set, waste), _), number)| (set, waste, number)).multiunzip();
        let count = cover.cells as u32;
        let cliques = cells.extract_if(.., |it| *it >= count).map(|it| it - count).collect();
        let options = charges.concat().into_iter().sorted_unstable().dedup().collect();

        let mut cutter = Cutter::new(cover, watch);
        let part = cutter.cut(options, [], |_| Some(scan))?;
        let _claim = watch.claim(3 * part.cover.bytes(), "the windows")?;
        let mut sets = Lists::default();
        cutter.with_numbering(&part, |renamed| {
            charges
                .iter()
                .for_each(|set| sets.push_sorted(set.iter().filter_map(|&it| renamed(it))));
        });
        let share = |&option: &u32| {
            let all = cover.cells_of(option);
            let own = all.iter().filter(|cell| cells.binary_search(cell).is_ok()).count();
            (i128::from(weights.excess()[option as usize]) * own as i128 / all.len() as i128) as i64
        };
        let excess = part.options.iter().map(share).collect_vec();
        let sweep = Sweep::relaxed(&part.cover, weights, &excess, sets.iter().zip(wastes));

        let row = |cell: u32| part.cover.sites[cell as usize][scan.axes[0]];
        let stage = |cell: u32| row(cell).abs_diff(row(0)) as usize / effort.stage;
        let ends = (1..part.cover.cells as u32).filter(|&it| stage(it) != stage(it - 1));
        let width = effort.width.min(sweep.max_width(watch) / watch.threads).max(1);
        let Floor { waste, mut stages, restarts, work } =
            sweep.floor(&ends.collect_vec(), width, effort.enough, watch)?;
        let is_tight = STAGES_PER_RESTART * restarts as usize <= stages.len();
        let order = part.items[..part.cover.cells].to_vec();
        stages.iter_mut().for_each(|stage| stage.ceiling = stage.ceiling.min(waste));
        let work = work + Work(8 * part.options.len() as u64 + cover.option_count() as u64 / 64);
        let window = Window { cells, cliques, order, stages, waste };
        Ok(Swept { band, window, is_tight, is_capped: width < effort.width, work })
    }
}
