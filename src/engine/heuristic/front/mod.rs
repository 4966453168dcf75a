//! A beam search for one tiling by limited pieces, which fills the cells in a fixed order.
//!
//! Among partial tilings of equal area it goes on with those that have the smoothest front and
//! have used the most awkward pieces, so that easy pieces are left for an easy end. After a pass
//! that fails, the pieces that were left over count as more awkward, and the beam widens. It
//! proves nothing.

mod plan;

use self::plan::{MAX_POCKET, Plan, WINDOW_BYTES};
use crate::cover::{Cover, Item};
use crate::engine::exact::learner::Outcome;
use crate::support::{Result, Watch, Work};

/// The steps that each area gets in the first pass, and at most.
const FIRST_WIDTH: usize = 10_000;
const MAX_WIDTH: usize = 100_000_000;
/// The edges by which a piece gets more awkward when it is left over.
const LEARNING_RATE: f32 = 0.5;
/// Costs are in such parts of an edge.
const COST_PER_EDGE: f32 = 64.0;

/// A partial tiling, as one more option on an earlier one.
#[derive(Clone, Copy)]
struct Move {
    cost: i32,
    key: u64,
    parent: u32,
    option: u32,
}

/// The partial tilings of one area.
#[derive(Clone, Default)]
struct Layer {
    waiting: Vec<Move>,
    /// For each that was kept: its parent and last option, its filled cells, and each kind's
    /// copies left. The last two are dropped once no move builds on them.
    trail: Vec<(u32, u32)>,
    boards: Vec<u8>,
    stocks: Vec<u16>,
}

#[derive(Default)]
pub(crate) struct Front {
    plan: Plan,
    layers: Vec<Layer>,
    /// The next layer to work on.
    area: usize,
    largest: usize,
    width: usize,
    is_narrowed: bool,
    /// The share of each kind that was left in the last layer that was not almost empty.
    left_over: Vec<f32>,
    board: Vec<u8>,
    stock: Vec<u16>,
    /// The flood that last reached each cell.
    flooded: Vec<u64>,
    floods: u64,
    steps: usize,
}

fn is_open(board: &[u8], cell: u32) -> bool {
    board[cell as usize / 8] >> (cell % 8) & 1 == 0
}

impl Front {
    /// Every cell of `cover` is required and has a site, and its last tally counts gaps.
    pub(crate) fn new(cover: &Cover, watch: &Watch) -> Result<Self> {
        let sizes = cover.all_options().map(|option| cover.cells_of(option).len());
        Ok(Self {
            plan: Plan::new(cover, watch)?,
            largest: sizes.max().unwrap_or(1),
            width: FIRST_WIDTH,
            board: vec![0; cover.cells / 8 + WINDOW_BYTES],
            flooded: vec![0; cover.cells],
            steps: 4 * cover.options.size(),
            ..Self::default()
        })
    }

    /// Goes on for about `work`, and tells how much it took. A tiling that it finds may miss the
    /// minimum of a tally.
    pub(crate) fn run(
        &mut self,
        cover: &Cover,
        work: Work,
        watch: &Watch,
    ) -> Result<(Outcome, Work)> {
        let outcome = loop {
            if Work::steps(self.steps) >= work {
                break Outcome::Paused;
            } else if self.area == 0 {
                self.start(cover);
            } else if self.area < cover.cells {
                self.advance(cover, watch)?;
            } else if let Some(last) = self.layers[self.area].waiting.pop() {
                self.steps += cover.options.size().min(cover.items.len()) * 4;
                break Outcome::Found(self.trace(cover, last));
            } else if self.is_narrowed && self.width < MAX_WIDTH {
                self.learn();
            } else {
                break Outcome::Exhausted;
            }
        };
        Ok((outcome, Work::steps(std::mem::take(&mut self.steps) + 1)))
    }

    fn start(&mut self, cover: &Cover) {
        self.layers = vec![Layer::default(); cover.cells + 1];
        self.board.fill(0);
        let copies = cover.items[cover.cells..].iter().map(|item| item.max as usize);
        self.stock = copies.chain([cover.cells]).map(|max| max.min(cover.cells) as u16).collect();
        self.is_narrowed = false;
        self.keep(cover, Move { cost: 0, key: 0, parent: 0, option: 0 });
        self.area = 1;
    }

    fn learn(&mut self) {
        for (awkwardness, left) in self.plan.awkwardness.iter_mut().zip(&self.left_over) {
            *awkwardness += LEARNING_RATE * left;
        }
        (self.area, self.width) = (0, self.width + self.width / 2);
    }

    /// Keeps the best moves that reach the next area, as many as the width pays for.
    fn advance(&mut self, cover: &Cover, watch: &Watch) -> Result<()> {
        let mut moves = std::mem::take(&mut self.layers[self.area].waiting);
        let _claim = watch.claim(2 * size_of_val(&moves[..]), "the front")?;
        moves.sort_unstable_by_key(|it| (it.cost, it.key));
        moves.dedup_by_key(|it| it.key);
        self.steps += 20;
        let (enough, bytes, kinds) = (self.steps + self.width, self.board.len(), self.stock.len());
        for (index, &next) in moves.iter().enumerate() {
            if index % 256 == 0 {
                watch.check()?;
            }
            if self.steps > enough {
                self.is_narrowed = true;
                break;
            }
            let (cells, tallies) = cover.split(next.option);
            let (from, parent) = (&self.layers[self.area - cells.len()], next.parent as usize);
            self.board.copy_from_slice(&from.boards[parent * bytes..][..bytes]);
            self.stock.copy_from_slice(&from.stocks[parent * kinds..][..kinds]);
            cells.iter().for_each(|&cell| self.board[cell as usize / 8] |= 1 << (cell % 8));
            tallies.iter().for_each(|&tally| self.stock[tally as usize - cover.cells] -= 1);
            self.steps += 20 + 4 * cells.len();
            if !self.leaves_pocket(cells) {
                self.keep(cover, next);
            }
        }
        let stocks = &self.layers[self.area].stocks;
        if stocks.len() >= 8 * kinds {
            let best = || stocks.chunks(kinds).take(64);
            let share = |(kind, item): (usize, &Item)| {
                let left: f32 = best().map(|stock| f32::from(stock[kind])).sum();
                left / best().len() as f32 / item.max.max(1) as f32
            };
            self.left_over = cover.items[cover.cells..].iter().enumerate().map(share).collect();
        }
        if let Some(old) = self.area.checked_sub(self.largest) {
            (self.layers[old].boards, self.layers[old].stocks) = (Vec::new(), Vec::new());
        }
        self.area += 1;
        Ok(())
    }

    /// Whether `cells` cut off small regions that need more gaps than are left.
    fn leaves_pocket(&mut self, cells: &[u32]) -> bool {
        let Self { plan, board, flooded, .. } = self;
        let (earlier, mut gaps) = (self.floods, 0);
        let mut pocket = [0; MAX_POCKET];
        'floods: for &start in cells.iter().flat_map(|&cell| &plan.neighbours[cell]) {
            if !is_open(board, start) || flooded[start as usize] > earlier {
                continue;
            }
            self.floods += 1;
            (pocket[0], flooded[start as usize]) = (start, self.floods);
            let (mut done, mut size) = (0, 1);
            while done < size {
                self.steps += 5;
                for &cell in &plan.neighbours[pocket[done]] {
                    if !is_open(board, cell) || flooded[cell as usize] == self.floods {
                        continue;
                    } else if size == MAX_POCKET || flooded[cell as usize] > earlier {
                        continue 'floods;
                    }
                    (pocket[size], flooded[cell as usize]) = (cell, self.floods);
                    size += 1;
                }
                done += 1;
            }
            gaps += plan.leftovers[size];
        }
        gaps > self.stock[self.stock.len() - 2].into()
    }

    /// Offers each way to fill the first open cell of `self.board`, which `last` has led to.
    fn keep(&mut self, cover: &Cover, last: Move) {
        let Self { plan, board, stock, layers, area, .. } = self;
        let skipped = plan.order[..=*area].iter().position(|&cell| is_open(board, cell));
        let (rank, parent) = (skipped.unwrap_or(*area), layers[*area].trail.len() as u32);
        let mut has_moves = false;
        self.steps += rank / 4 + plan.groups[rank].len() / 2;
        for (kind, stamps) in plan.groups[rank].iter().filter(|it| stock[it.0 as usize] > 0) {
            self.steps += 2 + stamps.len();
            for stamp in &plan.stamps[stamps.start as usize..stamps.end as usize] {
                let (words, _) = board[stamp.byte.into()..][..WINDOW_BYTES].as_chunks();
                let overlap = |word: usize| u64::from_le_bytes(words[word]) & stamp.window[word];
                if overlap(0) | overlap(1) != 0 {
                    continue;
                }
                let (cells, tallies) = cover.split(stamp.option);
                let is_in_stock =
                    |run: &[u32]| usize::from(stock[run[0] as usize - cover.cells]) >= run.len();
                if stamp.has_more
                    && !(cells.iter().all(|&cell| is_open(board, cell))
                        && tallies.chunk_by(u32::eq).all(is_in_stock))
                {
                    continue;
                }
                // The fewer edges between open cells it takes, the shorter the front.
                let beside = cells.iter().flat_map(|&cell| &plan.neighbours[cell]);
                let edges = beside.filter(|&&cell| is_open(board, cell)).count() as f32
                    - f32::from(stamp.joints);
                let cost = COST_PER_EDGE * (edges - plan.awkwardness[*kind as usize]);
                let keys = cover.options[stamp.option].iter().map(|&it| plan.keys[it as usize]);
                layers[*area + cells.len()].waiting.push(Move {
                    cost: last.cost.saturating_add(cost as i32),
                    key: keys.fold(last.key, u64::wrapping_add),
                    parent,
                    option: stamp.option,
                });
                self.steps += 15 + 2 * cells.len();
                has_moves = true;
            }
        }
        if has_moves {
            let layer = &mut layers[*area];
            layer.trail.push((last.parent, last.option));
            layer.boards.extend_from_slice(board);
            layer.stocks.extend_from_slice(stock);
        }
    }

    fn trace(&self, cover: &Cover, last: Move) -> Vec<u32> {
        let (mut area, mut step, mut chosen) =
            (cover.cells, (last.parent, last.option), Vec::new());
        while area > 0 {
            chosen.push(step.1);
            area -= cover.cells_of(step.1).len();
            step = self.layers[area].trail[step.0 as usize];
        }
        chosen
    }
}
