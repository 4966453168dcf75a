//! Packs an open box by tiling a small brick and laying that brick again and again.
//!
//! Strips come within a few pieces of such a tiling, but seldom close the last seams.

use crate::bound::Weights;
use crate::cover::Cutter;
use crate::engine::Task;
use crate::engine::exact::dlx::Search;
use crate::engine::heuristic::greedy::greedy;
use crate::engine::schedule::{Job, Turn};
use crate::support::{Error, Result, Work};

const MAX_BRICK_CELLS: usize = 240;
const MAX_BRICK_SIDE: usize = 30;
/// The search for one brick's tiling ends after this much work.
const WORK_PER_BRICK: Work = Work(60_000);

type Sides = [usize; 3];

pub(crate) struct Bricks<'a> {
    task: Task<'a>,
    extent: Sides,
    places: Vec<Sides>,
    /// In the order of [`sites`].
    cell_at: Vec<u32>,
    /// The last leaves least of the box uncovered.
    untried: Vec<Sides>,
    cutter: Cutter<'a>,
    /// Only options with this value and size, or the same ratio, waste nothing.
    best_rate: (i64, i64),
}

impl<'a> Bricks<'a> {
    /// `None` unless the cells fill a box, and no piece is limited.
    pub(crate) fn new(task: Task<'a>) -> Option<Self> {
        let (cover, extent) = (task.cover, task.cover.extent());
        if cover.sites.is_empty()
            || volume(extent) != cover.items.len()
            || cover.cells != cover.items.len()
        {
            return None;
        }
        let mut cell_at: Vec<u32> = (0..cover.cells as u32).collect();
        cell_at.sort_unstable_by_key(|&cell| cover.sites[cell as usize]);
        let all =
            sites(extent.map(|side| side.min(MAX_BRICK_SIDE))).map(|last| last.map(|at| at + 1));
        let mut untried: Vec<Sides> =
            all.filter(|&brick| volume(brick) <= MAX_BRICK_CELLS.min(cover.cells / 2)).collect();
        let covered =
            |brick: Sides| volume([0, 1, 2].map(|at| extent[at] - extent[at] % brick[at]));
        untried.sort_by_key(|&brick| (covered(brick), std::cmp::Reverse(volume(brick))));
        let (cutter, best_rate) = (Cutter::new(cover, task.watch), cover.best_rate());
        Some(Self { task, extent, places: cover.places(), cell_at, untried, cutter, best_rate })
    }

    fn cell(&self, [layer, row, column]: Sides) -> u32 {
        self.cell_at[(layer * self.extent[1] + row) * self.extent[2] + column]
    }

    /// Options that tile the brick in the box's corner, and the work that the search took.
    fn tile(&mut self, brick: Sides) -> Result<(Option<Vec<u32>>, Work)> {
        let Task { cover, watch, .. } = self.task;
        let cells: Vec<u32> = sites(brick).map(|site| self.cell(site)).collect();
        let is_inside =
            |&cell: &u32| self.places[cell as usize].iter().zip(brick).all(|(&at, end)| at < end);
        let suits = |&option: &u32| {
            let (value, size) = cover.rate(option);
            value * self.best_rate.1 == size * self.best_rate.0
                && cover.options[option].iter().all(is_inside)
        };
        let anchored = |&cell: &u32| {
            let users = cover.users()[cell].iter().copied();
            users.filter(move |&option| cover.options[option][0] == cell)
        };
        let options: Vec<u32> = cells.iter().flat_map(anchored).filter(suits).collect();
        let sizes = options.iter().map(|&option| cover.options[option].len());
        if !cells.len().is_multiple_of(sizes.fold(0, num_integer::gcd)) {
            return Ok((None, Work(cells.len() as u64)));
        }
        let mut part = self.cutter.cut(options, cells, |_| None)?;
        part.cover.items.iter_mut().for_each(|item| item.min = 1);
        part.cover.values.fill(0);

        let (weights, brief) = (Weights::area(&part.cover), watch.with_budget(WORK_PER_BRICK));
        let mut tiling = None;
        let ended = Search::new(&part.cover, &weights, 0, &brief)?.run(&brief, &mut |chosen| {
            tiling = Some(part.lift(chosen).collect());
            Err(Error::Stopped)
        });
        let work = if ended.is_ok() { Work(1000) } else { WORK_PER_BRICK };
        watch.check().map(|()| (tiling, work))
    }

    /// The most valuable option on the cells of `option`, moved by `shift`.
    fn moved(&self, option: u32, shift: Sides) -> Option<u32> {
        let cover = self.task.cover;
        let image =
            |&cell: &u32| self.cell([0, 1, 2].map(|at| self.places[cell as usize][at] + shift[at]));
        let mut cells: Vec<u32> = cover.options[option].iter().map(image).collect();
        cells.sort_unstable();
        let alike = cover.users()[cells[0]].iter().filter(|&&other| cover.options[other] == cells);
        alike.copied().max_by_key(|&other| cover.values[other as usize])
    }
}

impl Job for Bricks<'_> {
    fn step(&mut self, _: &Turn) -> Result<Option<Work>> {
        let Task { cover, ledger, .. } = self.task;
        let Some(brick) = self.untried.pop() else { return Ok(None) };
        let (tiling, work) = self.tile(brick)?;
        let Some(tiling) = tiling else { return Ok(Some(work)) };
        let (this, tiling) = (&*self, &tiling);
        let laid = sites([0, 1, 2].map(|axis| self.extent[axis] / brick[axis])).flat_map(|place| {
            let shift = [0, 1, 2].map(|axis| place[axis] * brick[axis]);
            tiling.iter().filter_map(move |&option| this.moved(option, shift))
        });
        if let Some(packing) = greedy(cover, laid.chain(cover.all_options())) {
            ledger.offer(cover, packing, "bricks");
        }
        Ok(None)
    }
}

fn volume(sides: Sides) -> usize {
    sides.iter().product()
}

/// The sites of a box, in reading order.
fn sites([layers, rows, columns]: Sides) -> impl Iterator<Item = Sides> {
    (0..layers * rows * columns)
        .map(move |index| [index / columns / rows, index / columns % rows, index % columns])
}
