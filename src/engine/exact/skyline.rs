//! A complete search for tilings by rectangles, whose state is one height for each column.
//!
//! The corner cell of a valley can only be the corner of a rectangle, so it branches on the narrowest
//! valley. A node costs the board's width, however large the pieces are. The sites only number the
//! cells: it checks that each option really is a rectangle of them.

use std::cmp::Reverse;

use crate::cover::{Item, Scan};
use crate::engine::schedule::{Job, Turn, promise_of};
use crate::engine::{Method, Proof, Task};
use crate::support::{Result, Work};

const MAX_SITES: usize = 1 << 16;
/// Where all pieces are smaller, the general searches are as quick.
const LEAST_LARGEST: usize = 6;
/// It has its full share if some seconds are left.
const SOON: f64 = 1e8;

#[derive(Clone, Copy)]
struct Tile {
    option: u32,
    width: usize,
    height: usize,
    kind: usize,
    /// What it falls short of the best rate by, and its excess under the ledger's weights.
    losses: [i64; 2],
}

/// The options of one tally, or of none, at their most accommodating.
#[derive(Clone, Copy)]
struct Kind {
    left: usize,
    /// How many of those may stay unused.
    spare: usize,
    narrowest: usize,
    lowest: usize,
    widest: usize,
    largest: usize,
}

/// A valley, and the tiles of its corner that are still to be tried.
struct Frame {
    column: usize,
    row: usize,
    room: usize,
    next: usize,
    placed: Option<Tile>,
}

pub(crate) struct Skyline<'a> {
    task: Task<'a>,
    /// For each site, the tiles whose first corner it is, the largest first.
    tiles: Vec<Vec<Tile>>,
    /// For each site and one row more, the first row from there on that has a cell, and that has none.
    runs: Vec<[usize; 2]>,
    /// One for each tally, and a last one for the options without any.
    kinds: Vec<Kind>,
    /// The first row of each column that is still to be covered.
    tops: Vec<usize>,
    frames: Vec<Frame>,
    /// What the cells are worth at the best rate, and the least that a tile falls short of that.
    rate: (i64, i64),
    /// What may still be lost of each.
    budgets: [i64; 2],
    target: i64,
    /// How far below the bound a pass aims.
    stride: i64,
    /// Of the earlier passes, and of this one.
    work: [Work; 2],
}

impl<'a> Skyline<'a> {
    pub(crate) fn new(task: Task<'a>) -> Option<Self> {
        let (cover, extent) = (task.cover, task.cover.extent());
        let [down, across, flat] = Scan::narrow(extent).axes;
        let (rows, columns) = (extent[down], extent[across]);
        let suits = extent[flat] == 1
            && rows * columns <= MAX_SITES
            && cover.tints.is_empty()
            && cover.items[..cover.cells].iter().all(|cell| cell.min == 1);
        let places = suits.then(|| cover.places())?;
        let place = |&cell: &u32| (places[cell as usize][down], places[cell as usize][across]);
        let mut is_cell = vec![false; rows * columns];
        for (row, column) in (0..cover.cells as u32).map(|cell| place(&cell)) {
            (!std::mem::replace(&mut is_cell[row * columns + column], true)).then_some(())?;
        }
        let mut runs = vec![[rows; 2]; (rows + 1) * columns];
        for site in (0..rows * columns).rev() {
            runs[site] = runs[site + columns];
            runs[site][usize::from(!is_cell[site])] = site / columns;
        }

        let (value, size) = cover.best_rate();
        let kind = |&Item { min, max }: &Item| {
            let (left, spare) = (max as usize, (max - min) as usize);
            Kind { left, spare, narrowest: usize::MAX, lowest: usize::MAX, widest: 0, largest: 0 }
        };
        let unlimited = Item { min: 0, max: cover.cells as u32 };
        let mut kinds =
            Vec::from_iter(cover.items[cover.cells..].iter().chain([&unlimited]).map(kind));
        let rate = (value + size - 1) / size;
        let mut tiles = vec![Vec::new(); rows * columns];
        for option in cover.all_options() {
            task.watch.check_at(option as usize).ok()?;
            let (cells, tallies) = cover.split(option);
            let (first, last) = (cells.iter().map(place).min()?, cells.iter().map(place).max()?);
            let (height, width) = (last.0 + 1 - first.0, (last.1 + 1).checked_sub(first.1)?);
            let is_inside = |cell: &u32| (first.1..=last.1).contains(&place(cell).1);
            (tallies.len() < 2 && cells.len() == width * height && cells.iter().all(is_inside))
                .then_some(())?;
            let kind =
                tallies.first().map_or(kinds.len() - 1, |&tally| tally as usize - cover.cells);
            let own = &mut kinds[kind];
            (own.narrowest, own.widest) = (own.narrowest.min(width), own.widest.max(width));
            (own.lowest, own.largest) = (own.lowest.min(height), own.largest.max(cells.len()));
            let losses = [rate * cells.len() as i64 - cover.value_of(&[option]), 0];
            tiles[first.0 * columns + first.1].push(Tile { option, width, height, kind, losses });
        }
        kinds.iter().find(|kind| kind.largest >= LEAST_LARGEST)?;
        tiles.iter_mut().for_each(|own| own.sort_by_key(|it| Reverse(it.width * it.height)));
        let least_loss = tiles.iter().flatten().map(|tile| tile.losses[0]).min()?;
        let rate = (rate * cover.cells as i64, least_loss);
        let tops = runs[..columns].iter().map(|run| run[0]).collect();
        let (frames, budgets, target, stride, work) = Default::default();
        Some(Self { task, tiles, runs, kinds, tops, frames, rate, budgets, target, stride, work })
    }

    fn start_pass(&mut self, (lowest, highest): (i64, i64)) {
        while let Some(frame) = self.frames.pop() {
            frame.placed.iter().for_each(|tile| self.lift(frame.column, frame.row, tile));
        }
        // Small values come in crowds, so a pass that was cheap is followed by a bolder one.
        if self.work[1] < self.work[0] {
            self.stride = 2 * self.stride + self.task.ledger.step();
        }
        self.work = [self.work[0] + self.work[1], Work(0)];
        self.target = lowest.max(highest - self.stride);
        let weights = self.task.ledger.weights();
        for tile in self.tiles.iter_mut().flatten() {
            tile.losses[1] = weights.excess()[tile.option as usize];
        }
        self.budgets = [self.rate.0 - self.target, weights.budget(self.target)];
        self.descend();
    }

    fn lay(&mut self, column: usize, row: usize, tile: &Tile) {
        let below = &self.runs[(row + tile.height) * self.tops.len() + column..][..tile.width];
        self.tops[column..].iter_mut().zip(below).for_each(|(top, run)| *top = run[0]);
        self.kinds[tile.kind].left -= 1;
        self.budgets = [0, 1].map(|at| self.budgets[at] - tile.losses[at]);
    }

    fn lift(&mut self, column: usize, row: usize, tile: &Tile) {
        self.tops[column..][..tile.width].fill(row);
        self.kinds[tile.kind].left += 1;
        self.budgets = [0, 1].map(|at| self.budgets[at] + tile.losses[at]);
    }

    /// Opens the narrowest valley, unless the tiling is whole or plainly cannot be finished.
    fn descend(&mut self) {
        let (tops, rows) = (&self.tops, self.tiles.len() / self.tops.len());
        let (mut valley, mut start, mut corners) = (None::<(usize, usize, usize)>, 0, 0);
        for level in tops.chunk_by(usize::eq) {
            let (row, end) = (level[0], start + level.len());
            let left = if start == 0 { rows } else { tops[start - 1] };
            let wall = left.min(tops.get(end).copied().unwrap_or(rows));
            corners += i64::from(left > row);
            if wall > row && valley.is_none_or(|(_, room, _)| level.len() < room) {
                valley = Some((start, level.len(), wall));
            }
            start = end;
        }
        let Some((column, room, wall)) = valley else { return self.enter_tiling() };
        // No tile has two corners of one hand.
        if corners * self.rate.1 <= self.budgets[0] && self.has_enough(column, room, wall) {
            self.frames.push(Frame { column, row: tops[column], room, next: 0, placed: None });
        }
    }

    /// Whether the narrow tiles can fill the valley, and the low ones the columns that soon end.
    fn has_enough(&self, column: usize, room: usize, wall: usize) -> bool {
        const SHORT: usize = 8;
        let columns = self.tops.len();
        let run =
            |column: usize| self.runs[self.tops[column] * columns + column][1] - self.tops[column];
        let depth = wall - self.tops[column];
        let (mut narrow, mut low) = (0, [0_i64; SHORT]);
        for kind in self.kinds.iter().filter(|kind| kind.left > 0) {
            if kind.narrowest <= room {
                narrow += kind.left * kind.largest.min(kind.widest.min(room) * depth);
            }
            if kind.lowest < SHORT {
                low[kind.lowest] += (kind.left * kind.largest) as i64;
            }
        }
        if narrow < (column..column + room).map(|column| run(column).min(depth)).sum() {
            return false;
        }
        for run in (0..columns).map(run).filter(|&run| run < SHORT) {
            low[run] -= run as i64;
        }
        low.iter().try_fold(0, |sum, more| Some(sum + more).filter(|&sum| sum >= 0)).is_some()
    }

    fn enter_tiling(&mut self) {
        let Task { cover, ledger, .. } = self.task;
        let chosen = Vec::from_iter(self.frames.iter().filter_map(|it| Some(it.placed?.option)));
        if self.kinds.iter().all(|kind| kind.left <= kind.spare) {
            ledger.offer(cover, chosen, Method::Skyline.name());
        }
    }

    /// Tries the next tile of the last valley, or leaves that.
    fn advance(&mut self) {
        let Some(mut frame) = self.frames.pop() else { return };
        frame.placed.iter().for_each(|tile| self.lift(frame.column, frame.row, tile));
        let fits = |tile: &Tile| {
            tile.width <= frame.room
                && self.kinds[tile.kind].left > 0
                && tile.losses[0] <= self.budgets[0]
                && tile.losses[1] <= self.budgets[1]
        };
        let rest = &self.tiles[frame.row * self.tops.len() + frame.column][frame.next..];
        if let Some(skipped) = rest.iter().position(fits) {
            let tile = rest[skipped];
            (frame.next, frame.placed) = (frame.next + skipped + 1, Some(tile));
            self.lay(frame.column, frame.row, &tile);
            self.frames.push(frame);
            self.descend();
        }
    }
}

impl Job for Skyline<'_> {
    fn step(&mut self, turn: &Turn) -> Result<Option<Work>> {
        let ledger = self.task.ledger;
        let Some(open @ (lowest, highest)) = ledger.open() else { return Ok(None) };
        let mut steps = 0;
        if self.frames.is_empty() || self.target > highest {
            self.start_pass(open);
            steps += self.task.cover.option_count();
        } else if self.target < lowest {
            let rise = lowest - std::mem::replace(&mut self.target, lowest);
            self.budgets[0] -= rise;
        }
        let most = turn.work.min(Work(20_000));
        while !self.frames.is_empty() && Work::steps(steps) < most {
            self.advance();
            steps += 10 + 3 * (self.tops.len() + self.kinds.len()) / 4;
        }
        if self.frames.is_empty() {
            ledger.tighten(ledger.range().0.max(self.target - 1), Proof::Search);
        }
        self.work[1] += Work::steps(steps);
        Ok(Some(Work::steps(steps)))
    }

    fn promise(&self) -> f64 {
        let (mut done, mut size) = (0.0, 1.0);
        for frame in &self.frames {
            size /= self.tiles[frame.row * self.tops.len() + frame.column].len().max(1) as f64;
            done += size * frame.next.saturating_sub(1) as f64;
        }
        // Without a bound to prune by, the first branches are by far the largest.
        let has_forecast = self.rate.0 > 0 && !self.frames.is_empty();
        if has_forecast { promise_of(self.work[1], 1.0 - done, SOON).min(1.0) } else { 1.0 }
    }
}
