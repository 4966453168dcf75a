//! The maps of one kind that take the board to itself, and the groups that they make.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::images;
use super::orient::{Turn, minus, plus};
use crate::puzzle::{Board, Moves, Placement, Puzzle, Symmetry};
use crate::support::{Result, Watch};

/// Where each cell goes, by its index on the board. Blocked cells stay.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Motion(Vec<u32>);

impl Motion {
    /// Those of this kind. Of a quarter turn and its inverse, which keep the same, there is one.
    pub(crate) fn all(puzzle: &Puzzle, symmetry: Symmetry, watch: &Watch) -> Result<Vec<Self>> {
        let (board, lattice) = (puzzle.board(), puzzle.grid().lattice());
        let _claim = watch.claim(40 * board.cell_count(), "the symmetries")?;
        let laid = |turn: Turn| {
            let first = board.open_cells().next().unwrap_or_default();
            let least = board.open_cells().map(|cell| turn.apply(cell)).min().unwrap_or_default();
            (lattice.kind(first) == lattice.kind(least)).then_some(())?;
            let mut images: Vec<u32> = (0..board.cell_count() as u32).collect();
            for cell in board.open_cells() {
                let image = plus(turn.apply(cell), minus(first, least));
                images[board.index(cell)?] =
                    board.index(image).filter(|_| board.is_open(image))? as u32;
            }
            Some(Self(images))
        };
        let mut found: Vec<Self> = Vec::new();
        for turn in Turn::all(puzzle.grid(), Moves::Flip, board.is_solid()) {
            watch.check()?;
            if turn.kind() == Some(symmetry)
                && let Some(motion) = laid(turn)
                && !found.iter().any(|old| *old == motion || old.after(&motion).is_identity())
            {
                found.push(motion);
            }
        }
        Ok(found)
    }

    fn after(&self, other: &Self) -> Self {
        Self(other.0.iter().map(|&index| self.0[index as usize]).collect())
    }

    fn is_identity(&self) -> bool {
        self.0.iter().copied().eq(0..self.0.len() as u32)
    }

    /// The sorted image of cells that are given by their indices.
    pub(super) fn image(&self, place: &[u32]) -> Vec<u32> {
        images(place, &self.0)
    }

    /// Whether it takes the cells of each piece to those of a piece.
    pub(crate) fn keeps(&self, board: &Board, answer: &[Placement]) -> bool {
        let places: BTreeSet<_> = answer.iter().map(|piece| place_of(board, piece)).collect();
        places.iter().all(|place| places.contains(&self.image(place)))
    }

    /// Inclusion and exclusion: the solutions that any of `motions` keeps are the sum of those that
    /// all of a set keep, times its factor. Sets that make the same group are one. Without any
    /// motion, the one term is the empty set.
    pub(crate) fn sieve(motions: &[Self], watch: &Watch) -> Result<Vec<(Vec<Self>, i64)>> {
        let mut factors =
            BTreeMap::from_iter(motions.is_empty().then_some((Vec::<usize>::new(), 1)));
        for new in 0..motions.len() {
            let earlier = factors.clone().into_iter().chain([(Vec::new(), -1)]);
            for (set, factor) in earlier {
                let given: Vec<_> = set.iter().chain([&new]).map(|&at| &motions[at]).collect();
                let group = group_of(&given, watch)?;
                let members = (0..motions.len()).filter(|&at| group.contains(&motions[at]));
                *factors.entry(members.collect()).or_default() -= factor;
            }
        }
        let mut terms: Vec<_> = factors.into_iter().filter(|&(_, factor)| factor != 0).collect();
        terms.sort_by_key(|(set, _)| set.len());
        let of_set = |set: Vec<usize>| set.iter().map(|&at| motions[at].clone()).collect();
        Ok(terms.into_iter().map(|(set, factor)| (of_set(set), factor)).collect())
    }
}

/// The sorted indices of a placement's cells.
pub(super) fn place_of(board: &Board, placement: &Placement) -> Vec<u32> {
    let indices = placement.cells.iter().filter_map(|&cell| board.index(cell));
    indices.map(|index| index as u32).sorted_unstable().collect()
}

fn group_of(generators: &[&Motion], watch: &Watch) -> Result<BTreeSet<Motion>> {
    let (mut group, mut waiting) = (BTreeSet::new(), vec![generators[0].clone()]);
    while let Some(member) = waiting.pop() {
        watch.check()?;
        if !group.contains(&member) {
            waiting.extend(generators.iter().map(|&generator| generator.after(&member)));
            group.insert(member);
        }
    }
    Ok(group)
}
