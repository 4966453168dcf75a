//! The turns and reflections that map a puzzle to itself.
//!
//! One qualifies when it maps each open cell to a cell with the same demand, and each piece to a
//! piece with the same copies and worth. A reflection may so swap two mirror-image pieces.

use rustc_hash::FxHashMap;

use super::Reduction;
use super::orient::{Turn, minus, orientations, plus};
use crate::puzzle::{Cell, Goal, Moves, Puzzle};
use crate::support::{Result, Watch};

impl Reduction {
    /// A group of permutations of the options, with the identity first.
    pub(crate) fn symmetry_group(&self, puzzle: &Puzzle, watch: &Watch) -> Result<Vec<Vec<u32>>> {
        let options = 0..self.cover.option_count() as u32;
        let turns = Turn::all(Moves::Flip, puzzle.board().is_solid());
        let _claim = watch.claim((8 * turns.len() + 72) * options.len(), "the symmetries")?;
        let mut group = vec![options.clone().collect()];
        let mut index = FxHashMap::default();
        for turn in turns.into_iter().skip(1) {
            watch.check()?;
            let Some(cells) = self.cell_images(turn) else { continue };
            let Some(pieces) = piece_images(puzzle, turn) else { continue };
            if index.is_empty() {
                let key = |option| (self.origins[option as usize], self.cover.cells_of(option));
                index.reserve(options.len());
                for option in options.clone() {
                    watch.check_at(option as usize)?;
                    index.insert(key(option), option);
                }
            }
            let image = |option: u32| {
                watch.check_at(option as usize)?;
                let items = self.cover.cells_of(option).iter();
                let mut items: Vec<u32> = items.map(|&item| cells[item as usize]).collect();
                items.sort_unstable();
                Ok(index[&(pieces[self.origins[option as usize] as usize], &items[..])])
            };
            group.push(options.clone().map(image).collect::<Result<_>>()?);
        }
        Ok(group)
    }

    fn cell_images(&self, turn: Turn) -> Option<Vec<u32>> {
        let sites = &self.cover.sites;
        let turned = || sites.iter().map(|&site| turn.apply(Cell::from_axes(site)));
        let shift = minus(Cell::from_axes(*sites.first()?), turned().min()?);
        let image = |(item, cell): (usize, Cell)| {
            let image = sites.binary_search(&plus(cell, shift).axes()).ok()?;
            (self.cover.items[image] == self.cover.items[item]).then_some(image as u32)
        };
        turned().enumerate().map(image).collect()
    }
}

/// Pieces that are alike keep their order, which makes the maps compose as the turns do.
fn piece_images(puzzle: &Puzzle, turn: Turn) -> Option<Vec<u32>> {
    let allowed = Turn::all(puzzle.moves(), puzzle.board().is_solid());
    let mut alike: FxHashMap<_, Vec<u32>> = FxHashMap::default();
    for (index, piece) in
        puzzle.pieces().iter().enumerate().filter(|(_, p)| p.copies.max != Some(0))
    {
        let worth = if puzzle.goal() == Goal::Tile { 0 } else { puzzle.value_of(piece) };
        let forms = orientations(piece.shape.cells(), &allowed);
        alike.entry((forms, piece.copies, worth)).or_default().push(index as u32);
    }
    let mut images = vec![0; puzzle.pieces().len()];
    for ((forms, copies, worth), pieces) in &alike {
        let mut turned: Vec<Vec<Cell>> = forms.iter().map(|form| turn.offsets(form)).collect();
        turned.sort_unstable();
        let targets =
            alike.get(&(turned, *copies, *worth)).filter(|to| to.len() == pieces.len())?;
        for (&piece, &target) in pieces.iter().zip(targets) {
            images[piece as usize] = target;
        }
    }
    Some(images)
}
