//! The classic backtracker: at the first undecided cell try each form, then try leaving it empty.

use super::choices::{Choice, Choices};
use super::{Search, Steps};
use crate::puzzle::Puzzle;

/// What a part of a solution has and leaves.
#[derive(Clone, Copy)]
pub(super) struct Totals {
    value: u64,
    undecided: u64,
    /// The undecided cells that must be covered.
    needed: u64,
}

impl Totals {
    pub(super) fn at_start(puzzle: &Puzzle) -> Self {
        let open = || puzzle.board().open_cells();
        let needed = open().filter(|&cell| puzzle.must_cover(cell)).count() as u64;
        Self { value: 0, undecided: open().count() as u64, needed }
    }
}

/// The most that a solution with those totals can be worth: the rest goes to the piece that is worth
/// most per cell, or costs least.
pub(super) fn ceiling(puzzle: &Puzzle) -> impl Fn(Totals) -> Option<u64> + use<> {
    let rate = |piece| (u64::from(puzzle.value_of(piece)), piece.shape.cells().len() as u64);
    let rates = puzzle.pieces().iter().map(rate);
    let per_cell = |a: &(u64, u64), b: &(u64, u64)| (a.0 * b.1).cmp(&(b.0 * a.1));
    let budget = puzzle.goal().minimises().then(|| puzzle.worth_and_value());
    let best = if budget.is_some() { rates.min_by(per_cell) } else { rates.max_by(per_cell) };
    let (each, size) = best.unwrap_or((0, 1));
    move |Totals { value, undecided, needed }| match budget {
        None => Some(value + undecided * each / size),
        Some(budget) => budget.checked_sub(value + (needed * each).div_ceil(size)),
    }
}

/// Cells are known by their positions in reading order.
struct State<'a> {
    puzzle: &'a Puzzle,
    undecided: Vec<bool>,
    covered: Vec<bool>,
    /// Placed pieces count from the start.
    copies: Vec<u32>,
}

pub(super) fn search<'a>(puzzle: &'a Puzzle, mut steps: Steps<'a>) -> Search<'a> {
    let (mut totals, mut choices) = (Totals::at_start(puzzle), Choices::new(puzzle));
    let (open, mut copies) = (totals.undecided as usize, vec![0; puzzle.pieces().len()]);
    puzzle.placed().iter().for_each(|placed| copies[placed.piece] += 1);
    let mut state =
        State { puzzle, undecided: vec![true; open], covered: vec![false; open], copies };
    // Each entry is a position, the choice made there, and the totals before it. Boards can be too
    // deep for recursion.
    let (mut path, ceiling) = (Vec::new(), ceiling(puzzle));
    let (mut position, mut first_choice, mut has_shown) = (0, 0, false);
    Box::new(move |floor| {
        loop {
            steps.spend(std::mem::take(&mut choices.looks))?;
            let is_new = !std::mem::take(&mut has_shown);
            while state.undecided.get(position) == Some(&false) {
                position += 1;
            }
            let most = ceiling(totals).filter(|&most| most >= floor);
            if most.is_some() && position < open {
                let here = choices.at(position);
                if let Some(at) = (first_choice..here.len()).find(|&at| state.allows(&here[at])) {
                    state.mark(&here[at], true);
                    path.push((position, at, totals));
                    totals.value += here[at].value;
                    totals.undecided -= here[at].cells.len() as u64;
                    totals.needed -= here[at].needed;
                    first_choice = 0;
                    continue;
                }
            } else if let Some(worth) = most.filter(|_| is_new && state.has_enough_copies()) {
                let made = path.iter().filter_map(|&(at, choice, _)| choices.placement(at, choice));
                has_shown = true;
                return Ok(Some((made.collect(), worth)));
            }
            let Some((last, choice, before)) = path.pop() else { return Ok(None) };
            state.mark(&choices.at(last)[choice], false);
            (position, first_choice, totals) = (last, choice + 1, before);
        }
    })
}

impl State<'_> {
    fn allows(&self, choice: &Choice) -> bool {
        let is_used_up = |at: usize| self.puzzle.pieces()[at].copies.max == Some(self.copies[at]);
        choice.cells.iter().all(|&cell| self.undecided[cell])
            && !choice.beside.iter().any(|&cell| self.covered[cell])
            && (choice.is_placed || !choice.piece.is_some_and(is_used_up))
    }

    /// Makes a choice, or takes it back.
    #[inline(always)]
    fn mark(&mut self, choice: &Choice, made: bool) {
        for &cell in &choice.cells {
            (self.undecided[cell], self.covered[cell]) = (!made, made && choice.piece.is_some());
        }
        if let Some(piece) = choice.piece.filter(|_| !choice.is_placed) {
            self.copies[piece] = self.copies[piece].wrapping_add_signed(if made { 1 } else { -1 });
        }
    }

    fn has_enough_copies(&self) -> bool {
        self.puzzle.pieces().iter().zip(&self.copies).all(|(piece, &used)| used >= piece.copies.min)
    }
}
