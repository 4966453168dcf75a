//! The classic backtracker: at the first undecided cell try each form, then try leaving it empty.

use super::forms::{forms, shifted};
use super::{Next, Steps, Visitor};
use crate::puzzle::{Cell, Placement, Puzzle};
use crate::support::Result;

/// The worth and size of the piece that is worth most per cell.
pub(super) fn best_rate(puzzle: &Puzzle) -> (u64, u64) {
    let rate = |piece| (u64::from(puzzle.value_of(piece)), piece.shape.cells().len() as u64);
    let rates = puzzle.pieces().iter().map(rate);
    rates.max_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1))).unwrap_or((0, 1))
}

struct State<'a> {
    puzzle: &'a Puzzle,
    /// The open cells in reading order.
    cells: Vec<Cell>,
    /// A piece and its offsets. One more choice, past the end, leaves the cell empty.
    choices: Vec<(usize, Vec<Cell>)>,
    undecided: Vec<bool>,
    undecided_count: u64,
    copies: Vec<u32>,
    value: u64,
}

pub(super) fn search(
    puzzle: &Puzzle,
    mut floor: u64,
    mut steps: Steps,
    visit: Visitor,
) -> Result<()> {
    let mut state = State::new(puzzle);
    let (worth, size) = best_rate(puzzle);
    // Each entry is a position in `cells` and the choice made there. Boards can be too deep
    // for recursion.
    let mut path: Vec<(usize, usize)> = Vec::new();
    let (mut position, mut first_choice) = (0, 0);
    loop {
        steps.spend()?;
        while state.cells.get(position).is_some_and(|&cell| !state.is_undecided(cell)) {
            position += 1;
        }
        let can_reach_floor = state.value * size + state.undecided_count * worth >= floor * size;
        if can_reach_floor && position < state.cells.len() {
            let mut choices = first_choice..=state.choices.len();
            if let Some(choice) = choices.find(|&choice| state.allows(position, choice)) {
                state.mark(position, choice, true);
                path.push((position, choice));
                first_choice = 0;
                continue;
            }
        } else if can_reach_floor && state.has_enough_copies() {
            match visit(state.placements(&path), state.value) {
                Next::AtLeast(value) => floor = value,
                Next::Stop => return Ok(()),
            }
        }
        let Some((last, choice)) = path.pop() else { return Ok(()) };
        state.mark(last, choice, false);
        (position, first_choice) = (last, choice + 1);
    }
}

impl<'a> State<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let board = puzzle.board();
        let mut choices = Vec::new();
        for (index, piece) in puzzle.pieces().iter().enumerate() {
            let forms = forms(piece.shape.cells(), puzzle.moves(), board.is_solid());
            choices.extend(forms.into_iter().map(|form| (index, form)));
        }
        let cells: Vec<Cell> = board.open_cells().collect();
        Self {
            puzzle,
            choices,
            undecided: board.cells().map(|cell| board.is_open(cell)).collect(),
            undecided_count: cells.len() as u64,
            cells,
            copies: vec![0; puzzle.pieces().len()],
            value: 0,
        }
    }

    fn is_undecided(&self, cell: Cell) -> bool {
        self.puzzle.board().index(cell).is_some_and(|index| self.undecided[index])
    }

    fn allows(&self, position: usize, choice: usize) -> bool {
        let cell = self.cells[position];
        let Some((piece, offsets)) = self.choices.get(choice) else {
            return !self.puzzle.must_cover(cell);
        };
        self.puzzle.pieces()[*piece].copies.max != Some(self.copies[*piece])
            && offsets.iter().all(|&offset| self.is_undecided(shifted(cell, offset)))
    }

    /// Makes a choice, or takes it back.
    fn mark(&mut self, position: usize, choice: usize, made: bool) {
        let sign: i64 = if made { 1 } else { -1 };
        let mut offsets = &[Cell::flat(0, 0)][..];
        if let Some((piece, form)) = self.choices.get(choice) {
            let worth = i64::from(self.puzzle.value_of(&self.puzzle.pieces()[*piece]));
            self.copies[*piece] = self.copies[*piece].wrapping_add_signed(sign as i32);
            self.value = self.value.wrapping_add_signed(sign * worth);
            offsets = form;
        }
        let cells = offsets.iter().map(|&offset| shifted(self.cells[position], offset));
        for index in cells.filter_map(|cell| self.puzzle.board().index(cell)) {
            self.undecided[index] = !made;
            self.undecided_count = self.undecided_count.wrapping_add_signed(-sign);
        }
    }

    fn has_enough_copies(&self) -> bool {
        self.puzzle.pieces().iter().zip(&self.copies).all(|(piece, &used)| used >= piece.copies.min)
    }

    fn placements(&self, path: &[(usize, usize)]) -> Vec<Placement> {
        let placement = |&(position, choice): &(usize, usize)| {
            let (piece, offsets) = self.choices.get(choice)?;
            let cells = offsets.iter().map(|&offset| shifted(self.cells[position], offset));
            Some(Placement::new(*piece, cells.collect()))
        };
        path.iter().filter_map(placement).collect()
    }
}
