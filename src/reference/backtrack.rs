//! The classic backtracker: at the first undecided cell try each form, then try leaving it empty.

use super::forms::{forms, shifted, touching};
use super::{Next, Steps, Visitor};
use crate::puzzle::{Cell, Goal, Placement, Puzzle};
use crate::support::Result;

/// The most that a solution can be worth, from what a part of it has and leaves.
pub(super) enum Ceiling {
    /// The value and size of the piece that is worth most per cell.
    Rate(u64, u64),
    /// For the fewest pieces: what their number and the worth add up to, and the largest size.
    Count(u64, u64),
}

impl Ceiling {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let rate = |piece| (u64::from(puzzle.value_of(piece)), piece.shape.cells().len() as u64);
        let rates = puzzle.pieces().iter().map(rate);
        if puzzle.goal() == Goal::Fewest {
            return Self::Count(puzzle.worth_and_pieces(), rates.map(|it| it.1).max().unwrap_or(1));
        }
        let (value, size) = rates.max_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1))).unwrap_or((0, 1));
        Self::Rate(value, size)
    }

    /// With `undecided` cells left, of which `needed` must be covered.
    pub(super) fn at(&self, value: u64, undecided: u64, needed: u64) -> Option<u64> {
        match *self {
            Self::Rate(worth, size) => Some(value + undecided * worth / size),
            Self::Count(sum, largest) => sum.checked_sub(value + needed.div_ceil(largest)),
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    piece: usize,
    /// The kind of cell that the offsets start from.
    kind: usize,
    offsets: Vec<Cell>,
}

struct State<'a> {
    puzzle: &'a Puzzle,
    /// The open cells in reading order.
    cells: Vec<Cell>,
    /// One more choice, past the end, leaves the cell empty.
    choices: Vec<Choice>,
    /// For each kind of cell, the ways to those that it may not touch.
    touching: Vec<Vec<Cell>>,
    undecided: Vec<bool>,
    covered: Vec<bool>,
    undecided_count: u64,
    needed_count: u64,
    /// Placed pieces count from the start.
    copies: Vec<u32>,
    value: u64,
}

pub(super) fn search(
    puzzle: &Puzzle,
    mut floor: u64,
    mut steps: Steps,
    visit: Visitor,
) -> Result<()> {
    puzzle.check_worths()?;
    let (mut state, ceiling) = (State::new(puzzle), Ceiling::new(puzzle));
    // Each entry is a position in `cells` and the choice made there. Boards can be too deep
    // for recursion.
    let mut path: Vec<(usize, usize)> = Vec::new();
    let (mut position, mut first_choice) = (0, 0);
    loop {
        steps.spend()?;
        while state.cells.get(position).is_some_and(|&cell| !state.is_undecided(cell)) {
            position += 1;
        }
        let most = ceiling.at(state.value, state.undecided_count, state.needed_count);
        let can_reach_floor = most >= Some(floor);
        if can_reach_floor && position < state.cells.len() {
            let mut choices = first_choice..=state.choices.len();
            if let Some(choice) = choices.find(|&choice| state.allows(position, choice)) {
                state.mark(position, choice, true);
                path.push((position, choice));
                first_choice = 0;
                continue;
            }
        } else if can_reach_floor && state.has_enough_copies() {
            match visit(state.placements(&path), most.unwrap_or(0)) {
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
        let (board, lattice) = (puzzle.board(), puzzle.grid().lattice());
        let (mut choices, mut copies) = (Vec::new(), vec![0; puzzle.pieces().len()]);
        for (piece, own) in puzzle.pieces().iter().enumerate() {
            let moves = puzzle.moves_of(own);
            for form in forms(own.shape.cells(), puzzle.grid(), moves, board.is_solid()) {
                // Round a wrap, any of its cells may be the first undecided one.
                for start in &form[..if puzzle.wrap().is_some() { form.len() } else { 1 }] {
                    let back = Cell::new(-start.layer, -start.row, -start.column);
                    let mut offsets: Vec<Cell> =
                        form.iter().map(|&it| puzzle.wrapped(shifted(it, back))).collect();
                    offsets.sort_unstable();
                    if offsets.windows(2).all(|pair| pair[0] != pair[1]) {
                        choices.push(Choice { piece, kind: lattice.kind(*start), offsets });
                    }
                }
            }
        }
        choices.sort_unstable();
        choices.dedup();
        puzzle.placed().iter().for_each(|placed| copies[placed.piece] += 1);
        let cells: Vec<Cell> = board.open_cells().collect();
        Self {
            puzzle,
            choices,
            touching: (0..lattice.kinds()).map(|kind| touching(puzzle, kind)).collect(),
            undecided: board.cells().map(|cell| board.is_open(cell)).collect(),
            covered: vec![false; board.cell_count()],
            undecided_count: cells.len() as u64,
            needed_count: cells.iter().filter(|&&cell| puzzle.must_cover(cell)).count() as u64,
            cells,
            copies,
            value: 0,
        }
    }

    fn is_undecided(&self, cell: Cell) -> bool {
        self.puzzle.board().index(cell).is_some_and(|index| self.undecided[index])
    }

    fn is_covered(&self, cell: Cell) -> bool {
        self.puzzle.board().index(cell).is_some_and(|index| self.covered[index])
    }

    fn allows(&self, position: usize, choice: usize) -> bool {
        let (puzzle, start) = (self.puzzle, self.cells[position]);
        let Some(Choice { piece: index, kind, offsets }) = self.choices.get(choice) else {
            return !puzzle.must_cover(start);
        };
        let (piece, lattice) = (&puzzle.pieces()[*index], puzzle.grid().lattice());
        let cells = || laid(puzzle, start, offsets);
        if *kind != lattice.kind(start) || !cells().all(|cell| self.is_undecided(cell)) {
            return false;
        }
        let is_available = match puzzle.is_taken(start) {
            true => {
                puzzle.is_placed(*index, &self.placement(position, &self.choices[choice]).cells)
            }
            false => {
                piece.copies.max != Some(self.copies[*index])
                    && !cells().any(|it| puzzle.is_taken(it))
            }
        };
        let touches = |cell| {
            laid(puzzle, cell, &self.touching[lattice.kind(cell)]).any(|it| self.is_covered(it))
        };
        is_available
            && cells().all(|cell| piece.may_cover(cell) && !touches(cell))
            && puzzle.worth_of(piece, cells()).is_some()
    }

    /// Makes a choice, or takes it back.
    fn mark(&mut self, position: usize, choice: usize, made: bool) {
        let (puzzle, start, sign) = (self.puzzle, self.cells[position], if made { 1 } else { -1 });
        let (mut offsets, mut covers) = (&[Cell::flat(0, 0)][..], false);
        if let Some(&Choice { piece, offsets: ref form, .. }) = self.choices.get(choice) {
            let value = i64::from(puzzle.value_of(&puzzle.pieces()[piece]));
            if !puzzle.is_taken(start) {
                self.copies[piece] = self.copies[piece].wrapping_add_signed(sign as i32);
            }
            self.value = self.value.wrapping_add_signed(sign * value);
            (offsets, covers) = (form, made);
        }
        for cell in laid(puzzle, start, offsets) {
            let Some(index) = puzzle.board().index(cell) else { continue };
            (self.undecided[index], self.covered[index]) = (!made, covers);
            self.undecided_count = self.undecided_count.wrapping_add_signed(-sign);
            let needed = i64::from(puzzle.must_cover(cell));
            self.needed_count = self.needed_count.wrapping_add_signed(-sign * needed);
        }
    }

    fn has_enough_copies(&self) -> bool {
        self.puzzle.pieces().iter().zip(&self.copies).all(|(piece, &used)| used >= piece.copies.min)
    }

    fn placement(&self, position: usize, choice: &Choice) -> Placement {
        let mut cells: Vec<Cell> =
            laid(self.puzzle, self.cells[position], &choice.offsets).collect();
        cells.sort_unstable();
        Placement::new(choice.piece, cells)
    }

    fn placements(&self, path: &[(usize, usize)]) -> Vec<Placement> {
        let made =
            |&(at, choice): &(usize, usize)| Some(self.placement(at, self.choices.get(choice)?));
        path.iter().filter_map(made).collect()
    }
}

fn laid(puzzle: &Puzzle, start: Cell, offsets: &[Cell]) -> impl Iterator<Item = Cell> {
    offsets.iter().map(move |&offset| puzzle.wrapped(shifted(start, offset)))
}
