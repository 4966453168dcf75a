//! What the backtracker could do at a cell if all later cells were undecided. Cells are known by
//! their positions among the open ones, in reading order.

use itertools::Itertools;

use super::forms::{forms, shifted, touching};
use crate::puzzle::{Cell, Placement, Puzzle, Wrap};

/// The choices that are remembered have about so many cells in all, whatever the board's size.
const REMEMBERED_CELLS: usize = 1 << 15;

#[derive(Clone, Default)]
pub(super) struct Choice {
    /// `None` leaves the one cell empty.
    pub(super) piece: Option<usize>,
    pub(super) is_placed: bool,
    pub(super) cells: Vec<usize>,
    /// The cells that no other piece may cover.
    pub(super) beside: Vec<usize>,
    pub(super) value: u64,
    /// How many of its cells must be covered.
    pub(super) needed: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Form {
    piece: usize,
    /// The kind of cell that the offsets start from.
    kind: usize,
    offsets: Vec<Cell>,
}

pub(super) struct Choices<'a> {
    puzzle: &'a Puzzle,
    cells: Vec<Cell>,
    /// By the board's index.
    positions: Vec<Option<u32>>,
    forms: Vec<Form>,
    /// For each kind of cell, the ways to those that it may not touch.
    touching: Vec<Vec<Cell>>,
    /// A position and its choices, in the slot of its last bits.
    remembered: Vec<Option<(usize, Vec<Choice>)>>,
    /// The forms that were tried since this was last cleared.
    pub(super) looks: usize,
}

impl<'a> Choices<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        let (board, lattice, mut all) = (puzzle.board(), puzzle.grid().lattice(), Vec::new());
        for (piece, own) in puzzle.pieces().iter().enumerate() {
            let moves = puzzle.moves_of(own);
            for form in forms(own.shape.cells(), puzzle.grid(), moves, board.is_solid()) {
                // Round a wrap, any of its cells may be the first undecided one.
                for start in &form[..if puzzle.wrap().is_some() { form.len() } else { 1 }] {
                    let back = Cell::new(-start.layer, -start.row, -start.column);
                    let offsets = laid(puzzle, back, &form).sorted_unstable().collect_vec();
                    if offsets.windows(2).all(|pair| pair[0] != pair[1]) {
                        all.push(Form { piece, kind: lattice.kind(*start), offsets });
                    }
                }
            }
        }
        all.sort_unstable();
        all.dedup();
        let (cells, mut numbers): (Vec<Cell>, _) = (board.open_cells().collect(), 0..);
        let size: usize = all.iter().map(|form| form.offsets.len()).sum();
        let slots = (REMEMBERED_CELLS / (size + 1)).min(cells.len()).next_power_of_two();
        let number = |cell| board.is_open(cell).then(|| numbers.next())?;
        let positions = board.cells().map(number).collect();
        let touching = (0..lattice.kinds()).map(|kind| touching(puzzle, kind)).collect();
        let (forms, remembered) = (all, vec![None; slots]);
        Self { puzzle, cells, positions, forms, touching, remembered, looks: 0 }
    }

    /// Each form that fits there, and last leaving the cell empty, if it may be.
    #[inline]
    pub(super) fn at(&mut self, position: usize) -> &[Choice] {
        let slot = position & (self.remembered.len() - 1);
        if !matches!(self.remembered[slot], Some((own, _)) if own == position) {
            self.remember(position, slot);
        }
        self.remembered[slot].as_ref().map_or(&[], |(_, choices)| choices)
    }

    pub(super) fn placement(&mut self, position: usize, choice: usize) -> Option<Placement> {
        let Choice { piece, cells, .. } = self.at(position)[choice].clone();
        Some(Placement::new(piece?, cells.into_iter().map(|at| self.cells[at]).collect()))
    }

    #[cold]
    fn remember(&mut self, position: usize, slot: usize) {
        self.looks += self.forms.len();
        let may_stay_empty = !self.puzzle.must_cover(self.cells[position]);
        let empty = may_stay_empty.then(|| Choice { cells: vec![position], ..Choice::default() });
        let fitting = self.forms.iter().filter_map(|form| self.fit(form, position));
        self.remembered[slot] = Some((position, fitting.chain(empty).collect()));
    }

    fn fit(&self, form: &Form, position: usize) -> Option<Choice> {
        let (puzzle, start) = (self.puzzle, self.cells[position]);
        let lattice = puzzle.grid().lattice();
        let (piece, cells) = (&puzzle.pieces()[form.piece], || laid(puzzle, start, &form.offsets));
        let is_allowed = |cell| self.position(cell) >= Some(position) && piece.may_cover(cell);
        if form.kind != lattice.kind(start) || !cells().all(is_allowed) {
            return None;
        }
        let cells = cells().sorted_unstable().collect_vec();
        let is_placed = puzzle.is_placed(form.piece, &cells);
        if !is_placed && cells.iter().any(|&cell| puzzle.is_taken(cell)) {
            return None;
        }
        let value = puzzle.value_of(piece).into();
        let needed = cells.iter().filter(|&&cell| puzzle.must_cover(cell)).count() as u64;
        // It could only add to the cost.
        if puzzle.goal().minimises() && value > 0 && needed == 0 && piece.copies.min == 0 {
            return None;
        }
        let beside =
            cells.iter().flat_map(|&it| laid(puzzle, it, &self.touching[lattice.kind(it)]));
        Some(Choice {
            piece: Some(form.piece),
            is_placed,
            beside: beside.filter_map(|cell| self.position(cell)).collect(),
            value,
            needed,
            cells: cells.iter().filter_map(|&cell| self.position(cell)).collect(),
        })
    }

    fn position(&self, cell: Cell) -> Option<usize> {
        self.positions[self.puzzle.board().index(cell)?].map(|position| position as usize)
    }
}

fn laid(puzzle: &Puzzle, start: Cell, offsets: &[Cell]) -> impl Iterator<Item = Cell> {
    let [_, rows, columns] = puzzle.board().extent().map(|side| side as i32);
    offsets.iter().map(move |&offset| {
        let mut cell = shifted(start, offset);
        if let Some(Wrap::Rows | Wrap::Both) = puzzle.wrap() {
            cell.row = cell.row.rem_euclid(rows);
        }
        if let Some(Wrap::Columns | Wrap::Both) = puzzle.wrap() {
            cell.column = cell.column.rem_euclid(columns);
        }
        cell
    })
}
