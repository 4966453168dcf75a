//! A backtracker with geometry of its own, to check what the tests read and generate.

use std::collections::BTreeSet;

use polycover::{Cell, Goal, Moves, Puzzle, Shape, Spot};

/// The images of a shape under the signed permutations of the axes that `moves` allows.
pub fn turned(shape: &Shape, moves: Moves, solid: bool) -> BTreeSet<Vec<Cell>> {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
    let mut images = BTreeSet::new();
    for (rank, order) in orders.into_iter().enumerate() {
        for signs in 0..8_usize {
            let mirrors = (rank + signs.count_ones() as usize) % 2 == 1;
            let stays_flat = order[0] == 0 && signs % 2 == 0;
            let allowed = match moves {
                Moves::Fixed => rank + signs == 0,
                _ => (solid || stays_flat) && (moves == Moves::Flip || !mirrors),
            };
            let image = shape.cells().iter().map(|cell| {
                let axes = [cell.layer, cell.row, cell.column];
                let at = |axis: usize| axes[order[axis]] * [1, -1][signs >> axis & 1];
                Cell::new(at(0), at(1), at(2))
            });
            if allowed {
                images.insert(Shape::new(image).unwrap().cells().to_vec());
            }
        }
    }
    images
}

/// Visits the legal arrangements on a board of up to 128 cells.
#[derive(Default)]
pub struct Search {
    pub arrangements: u64,
    pub nodes: u64,
    limit: u64,
    /// By their first cell: a piece and the cells that it covers.
    placements: Vec<Vec<(usize, u128)>>,
    may_stay_empty: u128,
    used: Vec<u32>,
}

impl Search {
    /// Stops after `limit` arrangements.
    pub fn run(puzzle: &Puzzle, limit: u64) -> Self {
        let board = puzzle.board();
        let cells: Vec<Cell> = board.open_cells().collect();
        let mut search = Self { limit, used: vec![0; puzzle.pieces().len()], ..Self::default() };
        let kinds = puzzle.pieces().iter();
        let forms: Vec<_> =
            kinds.map(|p| turned(&p.shape, puzzle.moves(), board.is_solid())).collect();
        for (index, &anchor) in cells.iter().enumerate() {
            let optional = match board.spot(anchor) {
                Spot::Free => puzzle.goal() != Goal::Tile,
                spot => spot == Spot::Optional,
            };
            search.may_stay_empty |= u128::from(optional) << index;
            let mask = |form: &Vec<Cell>| {
                let bits = form.iter().map(|cell| {
                    let at = Cell::new(
                        anchor.layer + cell.layer - form[0].layer,
                        anchor.row + cell.row - form[0].row,
                        anchor.column + cell.column - form[0].column,
                    );
                    cells.binary_search(&at).ok().map(|bit| 1_u128 << bit)
                });
                bits.sum::<Option<u128>>()
            };
            let of_piece =
                |piece: usize| forms[piece].iter().filter_map(mask).map(move |m| (piece, m));
            search.placements.push((0..forms.len()).flat_map(of_piece).collect());
        }
        search.visit(puzzle, 0);
        search
    }

    fn visit(&mut self, puzzle: &Puzzle, decided: u128) {
        if self.arrangements == self.limit {
            return;
        }
        self.nodes += 1;
        let (cell, pieces) = (decided.trailing_ones() as usize, puzzle.pieces());
        if cell == self.placements.len() {
            let enough = pieces.iter().zip(&self.used).all(|(p, &used)| used >= p.copies.min);
            self.arrangements += u64::from(enough);
            return;
        }
        for index in 0..self.placements[cell].len() {
            let (piece, mask) = self.placements[cell][index];
            if mask & decided == 0 && Some(self.used[piece]) != pieces[piece].copies.max {
                self.used[piece] += 1;
                self.visit(puzzle, decided | mask);
                self.used[piece] -= 1;
            }
        }
        if self.may_stay_empty >> cell & 1 == 1 {
            self.visit(puzzle, decided | 1 << cell);
        }
    }
}
