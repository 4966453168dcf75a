//! From a problem to a cover, and the way back from options to pieces.

mod board;
mod components;
mod dominance;
mod holes;
mod likeness;
mod matrix;
mod obstruction;
mod orbits;
mod orient;
mod symmetry;

pub(crate) use obstruction::obstruction;
pub(crate) use orbits::orbits;

use crate::cover::{Cover, Cutter, Part, Scan};
use crate::error::Result;
use crate::limits::Watch;
use crate::puzzle::{Cell, Placement, Problem};
use crate::settings::{Settings, Shortcut};

/// Symmetries only pay on problems far smaller than this.
const MAX_OPTIONS_FOR_SYMMETRIES: usize = 20_000;

/// The whole problem as a cover: every open cell, and every placement exactly once.
pub(crate) struct Reduction {
    pub(crate) cover: Cover,
    /// For each option, its piece on a board or its index in a matrix.
    origins: Vec<u32>,
    /// In hole filling, the board cells that each cell of the cover stands for.
    holes: Vec<Vec<Cell>>,
}

impl Reduction {
    pub(crate) fn new(problem: &Problem, watch: &Watch) -> Result<Self> {
        match problem {
            Problem::Board(puzzle) => board::reduce(puzzle, watch),
            Problem::Holes(filling) => holes::reduce(filling, watch),
            Problem::Matrix(matrix) => Ok(matrix::reduce(matrix)),
        }
    }

    pub(crate) fn placement(&self, option: u32) -> Placement {
        let items = self.cover.cells_of(option);
        let site = |&item: &u32| self.cover.sites.get(item as usize).copied().map(Cell::from_axes);
        let cells = match self.holes.get(items[0] as usize) {
            Some(hole) => hole.clone(),
            None => items.iter().filter_map(site).collect(),
        };
        Placement::new(self.origins[option as usize] as usize, cells)
    }

    pub(crate) fn placements(&self, options: impl IntoIterator<Item = u32>) -> Vec<Placement> {
        options.into_iter().map(|option| self.placement(option)).collect()
    }

    /// Lets the parts that are cut from now on carry the board's symmetries.
    pub(crate) fn note_symmetries(&mut self, problem: &Problem, watch: &Watch) -> Result<()> {
        if let Problem::Board(puzzle) = problem
            && self.cover.option_count() <= MAX_OPTIONS_FOR_SYMMETRIES
        {
            self.cover.symmetries = self.symmetry_group(puzzle, watch)?.split_off(1);
        }
        Ok(())
    }

    /// One cover with the same optimum, after the presolve steps in `settings`.
    pub(crate) fn whole(&self, settings: &Settings, watch: &Watch) -> Result<Part> {
        let options = self.useful_options(settings, watch)?;
        let cover = &self.cover;
        let keeps =
            |item: &u32| cover.items[*item as usize].min > 0 || !settings.uses(Shortcut::DeadCells);
        let also = (0..cover.items.len() as u32).filter(keeps);
        Ok(Cutter::new(cover).cut(options, also, scan(settings)))
    }

    /// Independent covers whose optima add up, smallest first.
    pub(crate) fn parts(&self, settings: &Settings, watch: &Watch) -> Result<Vec<Part>> {
        if !settings.uses(Shortcut::Components) || self.cover.is_starved() {
            return Ok(vec![self.whole(settings, watch)?]);
        }
        let mut groups = components::group(&self.cover, self.useful_options(settings, watch)?);
        groups.sort_by_key(Vec::len);
        let mut cutter = Cutter::new(&self.cover);
        let cut = |options| watch.check().map(|()| cutter.cut(options, [], scan(settings)));
        groups.into_iter().map(cut).collect()
    }

    fn useful_options(&self, settings: &Settings, watch: &Watch) -> Result<Vec<u32>> {
        if settings.uses(Shortcut::Dominance) {
            dominance::undominated(&self.cover, watch)
        } else {
            Ok((0..self.cover.option_count() as u32).collect())
        }
    }
}

fn scan(settings: &Settings) -> impl Fn([usize; 3]) -> Option<Scan> {
    |extent| settings.uses(Shortcut::NarrowScan).then(|| Scan::narrow(extent))
}
