//! From a problem to a cover, and the way back from options to pieces.

mod board;
mod components;
mod constrain;
mod contacts;
mod dominance;
mod fold;
mod gaps;
mod holes;
pub(crate) mod legend;
mod matrix;
mod motions;
pub(crate) mod names;
mod obstruction;
mod orbits;
mod orient;
mod positions;
mod reason;
mod shortcuts;
mod symmetry;

pub(crate) use board::Form;
pub(crate) use fold::Folded;
pub(crate) use gaps::{Gapped, as_tiling};
pub(crate) use motions::Motion;
pub(crate) use obstruction::{imperfection, obstruction};
pub(crate) use orbits::{cycles, orbits};
pub use reason::{Reason, ReasonKind};
pub use shortcuts::Shortcut;
pub(crate) use shortcuts::Shortcuts;
pub(crate) use symmetry::images;

use std::ops::Range;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::cover::{BYTES_PER_PART, Cover, Cutter, Part, Scan};
use crate::puzzle::{Cell, Moves, Placement, Problem};
use crate::support::{Error, Result, Watch};

/// Symmetries only pay on problems far smaller than this.
const MAX_OPTIONS_FOR_SYMMETRIES: usize = 20_000;

/// The whole problem as a cover: every open cell, and every placement exactly once.
#[derive(Default)]
pub(crate) struct Reduction {
    pub(crate) cover: Cover,
    /// So many of the cover's first cells are those of a puzzle's board, in reading order. The rest
    /// are the places where pieces could touch.
    open: usize,
    /// For each option, its piece on a board or its index in a matrix.
    origins: Vec<u32>,
    /// In hole filling, the board cells that each cell of the cover stands for.
    holes: Vec<Vec<Cell>>,
    /// The board cells of each option, if the cover has only [some points](Self::at_sums) of the board.
    boxes: Option<Vec<[Range<usize>; 3]>>,
    /// The tally that no option may use, which stands for all that the user forbade.
    forbidden: Option<u32>,
    /// In a matrix, the option of each origin.
    options_by_origin: OnceLock<FxHashMap<u32, u32>>,
}

/// Independent covers whose optima add up.
pub(crate) struct Parts {
    /// Smallest first.
    pub(crate) open: Vec<Part>,
    /// Options that share nothing with any other, and that every best solution holds.
    pub(crate) settled: Vec<u32>,
}

impl Reduction {
    pub(crate) fn new(problem: &Problem, watch: &Watch) -> Result<Self> {
        match problem {
            Problem::Board(puzzle) => board::reduce(puzzle, watch),
            Problem::Holes(filling) => holes::reduce(filling, watch),
            Problem::Matrix(matrix) => matrix::reduce(matrix, watch),
        }
    }

    pub(crate) fn placement(&self, option: u32) -> Placement {
        if self.cover.sites.is_empty() && self.holes.is_empty() && self.boxes.is_none() {
            return Placement::new(self.origins[option as usize] as usize, Vec::new());
        }
        let site = |&item: &u32| Cell::from_axes(self.cover.sites[item as usize]);
        let cells = match (self.holes.get(self.cover.options[option][0] as usize), &self.boxes) {
            (Some(hole), _) => hole.clone(),
            (_, Some(boxes)) => positions::within(boxes[option as usize].clone())
                .map(|point| Cell::from_axes(point.map(|at| at as i32)))
                .collect(),
            _ => self.board_cells_of(option).iter().map(site).collect(),
        };
        Placement::new(self.origins[option as usize] as usize, cells)
    }

    /// The way back from [`Self::placement`]. In hole filling the cells alone tell a placement.
    pub(crate) fn option_of(&self, placement: &Placement) -> Option<u32> {
        let cells = placement.cells.iter().copied().sorted_unstable().collect_vec();
        let is_same = |&option: &u32| {
            let own = self.placement(option);
            own.cells == cells && (own.piece == placement.piece || !self.holes.is_empty())
        };
        let Some(&first) = cells.first() else {
            let options = || self.origins.iter().copied().zip(0..).collect();
            let origin = u32::try_from(placement.piece).ok()?;
            return self
                .options_by_origin
                .get_or_init(options)
                .get(&origin)
                .copied()
                .filter(is_same);
        };
        let hole = self.holes.binary_search_by_key(&first, |hole| hole[0]).ok();
        let item = hole.map(|hole| hole as u32).or(self.item_at(first))?;
        self.cover.users()[item].iter().copied().find(is_same)
    }

    /// Of an answer, in its order.
    pub(crate) fn options_of(&self, answer: &[Placement]) -> Result<Vec<u32>> {
        let options = answer.iter().map(|placement| self.option_of(placement));
        let unknown = || Error::Rejected("an answer has a placement that the engines lack".into());
        options.collect::<Option<_>>().ok_or_else(unknown)
    }

    /// Whether its cells are only some points of the board, of which reasons and symmetries know nothing.
    pub(crate) fn is_coarse(&self) -> bool {
        self.boxes.is_some()
    }

    /// Where the open cells of a puzzle's board lie, sorted. Their places here are their items.
    pub(crate) fn board_sites(&self) -> &[[i32; 3]] {
        &self.cover.sites[..self.open]
    }

    fn board_cells_of(&self, option: u32) -> &[u32] {
        let items = &self.cover.options[option];
        &items[..items.partition_point(|&item| (item as usize) < self.open)]
    }

    pub(crate) fn placements(&self, options: impl IntoIterator<Item = u32>) -> Vec<Placement> {
        options.into_iter().map(|option| self.placement(option)).collect()
    }

    /// Lets the parts that are cut from now on carry the board's symmetries.
    pub(crate) fn note_symmetries(&mut self, problem: &Problem, watch: &Watch) -> Result<()> {
        if let Problem::Board(puzzle) = problem
            && !self.is_coarse()
            && self.cover.option_count() * puzzle.shifts() <= MAX_OPTIONS_FOR_SYMMETRIES
        {
            self.cover.symmetries = self.symmetry_group(Moves::Flip, puzzle, watch)?.split_off(1);
        }
        Ok(())
    }

    /// One cover with the same optimum, after the presolve steps in `steps`.
    pub(crate) fn whole(&self, steps: impl Into<Shortcuts>, watch: &Watch) -> Result<Part> {
        let steps = steps.into();
        let cover = &self.cover;
        drop(watch.claim(2 * cover.bytes(), "the regions")?);
        let options = self.useful_options(steps, watch)?;
        let keeps =
            |item: &u32| cover.items[*item as usize].min > 0 || !steps.uses(Shortcut::DeadCells);
        let also = (0..cover.items.len() as u32).filter(keeps);
        Cutter::new(cover, watch).cut(options, also, scan(steps))
    }

    pub(crate) fn parts(&self, steps: Shortcuts, watch: &Watch) -> Result<Parts> {
        let cover = &self.cover;
        drop(watch.claim(2 * cover.bytes(), "the regions")?);
        // Clauses tie regions together, and forbidding may leave a required cell in none.
        let is_constrained = !cover.clauses.is_empty() || self.forbidden.is_some();
        if !steps.uses(Shortcut::Components) || is_constrained || cover.is_starved() {
            return Ok(Parts { open: vec![self.whole(steps, watch)?], settled: Vec::new() });
        }
        let groups = components::group(cover, &self.useful_options(steps, watch)?, watch)?;
        let is_wanted = |option: u32| {
            let is_needed = |&item: &u32| cover.items[item as usize].min > 0;
            cover.values[option as usize] > 0 || cover.options[option].iter().any(is_needed)
        };
        let (mut open, mut settled) = (Vec::new(), Vec::new());
        for (group, index) in groups.iter().zip(0_u32..) {
            // One part always stays, so that every result comes from an engine.
            let is_last_chance = open.is_empty() && index as usize + 1 == groups.len();
            match *group {
                [only] if is_wanted(only) && !is_last_chance => settled.push(only),
                _ => open.push(index),
            }
        }
        open.sort_by_key(|&index| groups[index].len());
        drop(watch.claim(BYTES_PER_PART * open.len(), &format!("{} regions", open.len()))?);
        let mut cutter = Cutter::new(cover, watch);
        let cut = |index: u32| {
            watch.check().and_then(|()| cutter.cut(groups[index].to_vec(), [], scan(steps)))
        };
        Ok(Parts { open: open.into_iter().map(cut).collect::<Result<_>>()?, settled })
    }

    fn useful_options(&self, steps: Shortcuts, watch: &Watch) -> Result<Vec<u32>> {
        let mut options = match steps.uses(Shortcut::Dominance) {
            true => dominance::undominated(&self.cover, watch)?,
            false => self.cover.all_options().collect(),
        };
        if let Some(forbidden) = self.forbidden {
            options.retain(|&option| !self.cover.options[option].contains(&forbidden));
        }
        Ok(options)
    }
}

fn scan(steps: Shortcuts) -> impl Fn([usize; 3]) -> Option<Scan> {
    move |extent| steps.uses(Shortcut::NarrowScan).then(|| Scan::narrow(extent))
}
