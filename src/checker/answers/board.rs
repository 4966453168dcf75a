//! The rules of a board puzzle.

use std::collections::{BTreeSet, HashMap};

use crate::checker::geometry::{at_origin, contacts, forms_of, laid};
use crate::puzzle::{Cell, Piece, Placement, Puzzle};

pub(crate) struct Rules<'a> {
    pub(crate) puzzle: &'a Puzzle,
    forms: Vec<BTreeSet<Vec<Cell>>>,
}

impl<'a> Rules<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, forms: puzzle.pieces().iter().map(|it| forms_of(puzzle, it)).collect() }
    }

    /// Whether the sorted `cells`, which lie on the board, are a form of the piece.
    fn is_form(&self, piece: usize, cells: &[Cell]) -> bool {
        if self.puzzle.wrap().is_none() {
            return self.forms[piece].contains(&at_origin(self.puzzle.grid(), cells));
        }
        let lies_on = |form: &Vec<Cell>, start: Cell| {
            let inside = |cell| cells.binary_search(&cell).ok();
            let hit = laid(self.puzzle, form, start).and_then(|laid| laid.map(inside).collect());
            hit.is_some_and(|hit: BTreeSet<usize>| hit.len() == cells.len())
        };
        let mut forms = self.forms[piece].iter().filter(|form| form.len() == cells.len());
        forms.any(|form| cells.iter().any(|&start| lies_on(form, start)))
    }

    /// The placed pieces are all there, and no pieces touch that may not.
    fn check_company(&self, placements: &[Placement]) -> Result<(), String> {
        for placed in self.puzzle.placed() {
            let found = placements.binary_search_by(|it| it.cells.cmp(&placed.cells));
            if !found.is_ok_and(|at| placements[at].piece == placed.piece) {
                let (name, first) = (&self.puzzle.pieces()[placed.piece].name, placed.cells[0]);
                return Err(format!("piece `{name}` was placed at {first}, but is not there"));
            }
        }
        let mut holders = HashMap::new();
        for (index, placement) in
            placements.iter().enumerate().take_while(|_| self.puzzle.apart().is_some())
        {
            for &cell in &placement.cells {
                for place in contacts(self.puzzle, cell) {
                    let (holder, other) = *holders.entry(place).or_insert((index, cell));
                    if holder != index {
                        return Err(format!("pieces touch at cells {other} and {cell}"));
                    }
                }
            }
        }
        Ok(())
    }

    /// The answer's value, or the first rule that it breaks.
    pub(crate) fn check(&self, placements: &[Placement]) -> Result<u64, String> {
        let (board, pieces) = (self.puzzle.board(), self.puzzle.pieces());
        let mut covered = vec![false; board.cell_count()];
        let mut copies = vec![0_u32; pieces.len()];
        let mut value = 0;
        for Placement { piece: index, cells } in placements {
            let piece = pieces.get(*index).ok_or_else(|| format!("there is no piece {index}"))?;
            for &cell in cells {
                let Some(at) = board.index(cell).filter(|_| board.is_open(cell)) else {
                    return Err(format!("cell {cell} is blocked or outside the board"));
                };
                if std::mem::replace(&mut covered[at], true) {
                    return Err(format!("cell {cell} is covered twice"));
                }
                if !piece.may_cover(cell) {
                    return Err(format!(
                        "cell {cell} is outside the region of piece `{}`",
                        piece.name
                    ));
                }
            }
            if !self.is_form(*index, cells) {
                let listed: Vec<String> = cells.iter().map(Cell::to_string).collect();
                let (listed, name) = (listed.join(", "), &piece.name);
                return Err(format!("cells [{listed}] are no allowed form of piece `{name}`"));
            }
            copies[*index] += 1;
            value += u64::from(self.puzzle.value_of(piece));
        }
        self.check_company(placements)?;
        for (Piece { name, copies, .. }, used) in pieces.iter().zip(copies) {
            if used < copies.min || copies.max.is_some_and(|max| used > max) {
                return Err(format!("piece `{name}` is used {used} times, outside its range"));
            }
        }
        match board.cells().zip(covered).find(|&(cell, done)| !done && self.puzzle.must_cover(cell))
        {
            Some((cell, _)) => Err(format!("cell {cell} must be covered but is empty")),
            None => Ok(value),
        }
    }
}
