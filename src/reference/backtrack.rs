//! The classic backtracker: at the first undecided cell try each form, then try leaving it empty.

use super::choices::{Choice, Choices};
use super::{Search, Steps};
use crate::puzzle::Puzzle;
use crate::support::Result;

/// The most that a solution can be worth, from what a part of it has and leaves.
pub(super) enum Ceiling {
    /// The value and size of the piece that is worth most per cell.
    Rate(u64, u64),
    /// What cost and worth add up to, and the cost and size of the piece that is cheapest per cell.
    Cost(u64, (u64, u64)),
}

impl Ceiling {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let rate = |piece| (u64::from(puzzle.value_of(piece)), piece.shape.cells().len() as u64);
        let rates = puzzle.pieces().iter().map(rate);
        let per_cell = |a: &(u64, u64), b: &(u64, u64)| (a.0 * b.1).cmp(&(b.0 * a.1));
        if puzzle.goal().minimises() {
            return Self::Cost(puzzle.worth_and_value(), rates.min_by(per_cell).unwrap_or((0, 1)));
        }
        let (value, size) = rates.max_by(per_cell).unwrap_or((0, 1));
        Self::Rate(value, size)
    }

    /// With `undecided` cells left, of which `needed` must be covered.
    pub(super) fn at(&self, value: u64, undecided: u64, needed: u64) -> Option<u64> {
        match *self {
            Self::Rate(worth, size) => Some(value + undecided * worth / size),
            Self::Cost(sum, (cost, size)) => {
                sum.checked_sub(value + (needed * cost).div_ceil(size))
            }
        }
    }
}

/// Cells are known by their positions in reading order.
struct State<'a> {
    puzzle: &'a Puzzle,
    undecided: Vec<bool>,
    covered: Vec<bool>,
    undecided_count: u64,
    needed_count: u64,
    /// Placed pieces count from the start.
    copies: Vec<u32>,
    value: u64,
}

pub(super) fn search<'a>(puzzle: &'a Puzzle, mut steps: Steps<'a>) -> Result<Search<'a>> {
    let (mut state, mut choices) = (State::new(puzzle), Choices::new(puzzle));
    let ceiling = Ceiling::new(puzzle);
    // Each entry is a position and the choice made there. Boards can be too deep for recursion.
    let mut path: Vec<(usize, usize)> = Vec::new();
    let (mut position, mut first_choice, mut has_shown) = (0, 0, false);
    Ok(Box::new(move |floor| {
        loop {
            steps.spend(std::mem::take(&mut choices.looks))?;
            let is_new = !std::mem::take(&mut has_shown);
            while state.undecided.get(position) == Some(&false) {
                position += 1;
            }
            let most = ceiling.at(state.value, state.undecided_count, state.needed_count);
            let can_reach_floor = most >= Some(floor);
            if can_reach_floor && position < state.undecided.len() {
                let here = choices.at(position);
                if let Some(choice) = (first_choice..here.len()).find(|&at| state.allows(&here[at]))
                {
                    state.mark(&here[choice], true);
                    path.push((position, choice));
                    first_choice = 0;
                    continue;
                }
            } else if can_reach_floor && is_new && state.has_enough_copies() {
                let made = path.iter().filter_map(|&(at, choice)| choices.placement(at, choice));
                has_shown = true;
                return Ok(Some((made.collect(), most.unwrap_or(0))));
            }
            let Some((last, choice)) = path.pop() else { return Ok(None) };
            state.mark(&choices.at(last)[choice], false);
            (position, first_choice) = (last, choice + 1);
        }
    }))
}

impl<'a> State<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let (cells, mut copies) = (|| puzzle.board().open_cells(), vec![0; puzzle.pieces().len()]);
        puzzle.placed().iter().for_each(|placed| copies[placed.piece] += 1);
        let open = cells().count();
        Self {
            puzzle,
            undecided: vec![true; open],
            covered: vec![false; open],
            undecided_count: open as u64,
            needed_count: cells().filter(|&cell| puzzle.must_cover(cell)).count() as u64,
            copies,
            value: 0,
        }
    }

    fn allows(&self, choice: &Choice) -> bool {
        let is_used_up = |at: usize| self.puzzle.pieces()[at].copies.max == Some(self.copies[at]);
        choice.cells.iter().all(|&cell| self.undecided[cell])
            && !choice.beside.iter().any(|&cell| self.covered[cell])
            && (choice.is_placed || !choice.piece.is_some_and(is_used_up))
    }

    /// Makes a choice, or takes it back.
    #[inline(always)]
    fn mark(&mut self, choice: &Choice, made: bool) {
        let change = |count: &mut u64, by: u64, is_up: bool| {
            *count = if is_up { *count + by } else { *count - by };
        };
        for &cell in &choice.cells {
            (self.undecided[cell], self.covered[cell]) = (!made, made && choice.piece.is_some());
        }
        change(&mut self.undecided_count, choice.cells.len() as u64, !made);
        change(&mut self.needed_count, choice.needed, !made);
        change(&mut self.value, choice.value, made);
        if let Some(piece) = choice.piece.filter(|_| !choice.is_placed) {
            self.copies[piece] = self.copies[piece].wrapping_add_signed(if made { 1 } else { -1 });
        }
    }

    fn has_enough_copies(&self) -> bool {
        self.puzzle.pieces().iter().zip(&self.copies).all(|(piece, &used)| used >= piece.copies.min)
    }
}
