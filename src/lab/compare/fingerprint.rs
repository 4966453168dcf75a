//! A name for a problem that depends on its content alone.
//!
//! Results files store it, so it must be the same on every machine and in every version.

use crate::lab::formula::Formula;
use crate::puzzle::{Board, Cell, Goal, Problem, Puzzle, Spot};

/// 32 hexadecimal digits for [`Instance::new`](super::Instance::new). They survive renaming or
/// reformatting a file, and change with the board, the pieces, the moves, the values, the goal or any
/// other rule.
pub fn fingerprint(problem: &Problem) -> String {
    let mut hash = Fnv::START;
    match problem {
        Problem::Board(puzzle) => {
            hash.word(&format!("board {} {}", puzzle.moves(), puzzle.goal()));
            hash.board(puzzle.board());
            for piece in puzzle.pieces() {
                let max = piece.copies.max.unwrap_or(u32::MAX);
                hash.numbers([piece.copies.min, max, piece.value]);
                hash.numbers((puzzle.goal() == Goal::Cost).then_some(piece.cost));
                hash.cells(piece.shape.cells());
            }
            if !puzzle.has_plain_rules() {
                hash.rules(puzzle);
            }
        }
        Problem::Holes(holes) => {
            hash.word("holes");
            hash.board(holes.board());
            hash.board(holes.table());
        }
        Problem::Matrix(matrix) => {
            hash.word(&format!("matrix {}", matrix.items.len()));
            for item in &matrix.items {
                // No primary item has an empty range.
                hash.numbers(item.uses.clone().map_or([1, 0], |uses| uses.into_inner().into()));
            }
            for option in matrix.options.iter() {
                hash.numbers([option.len() as u32]);
                for entry in option {
                    hash.numbers([entry.item, entry.colour.unwrap_or(u32::MAX)]);
                }
            }
            if matrix.goal() != Goal::Tile {
                hash.word(if matrix.has_values() { "values" } else { matrix.goal().name() });
                hash.numbers((0..matrix.option_count()).map(|option| matrix.value_of(option)));
            }
        }
    }
    format!("{:032x}", hash.0)
}

/// Comments do not count, nor in DIMACS spacing and the order within a clause.
pub(super) fn of_formula(formula: &Formula) -> String {
    if !formula.is_dimacs() {
        return formula.gbd_hash();
    }
    let (cnf, mut hash) = (&formula.body.cnf, Fnv::START);
    hash.word(&format!("cnf {}", cnf.variable_count()));
    for clause in cnf.clauses() {
        hash.numbers([clause.len() as u32]);
        hash.numbers(
            clause.iter().map(|it| 2 * it.variable() as u32 + u32::from(it.is_positive())),
        );
    }
    format!("{:032x}", hash.0)
}

/// 16 hexadecimal digits.
pub(super) fn of_bytes(bytes: impl IntoIterator<Item = u8>) -> String {
    let mut hash = Fnv::START;
    hash.bytes(bytes);
    format!("{:016x}", (hash.0 >> 64 ^ hash.0) as u64)
}

/// The 128-bit FNV-1a hash.
struct Fnv(u128);

impl Fnv {
    const START: Self = Self(0x6c62272e_07bb0142_62b82175_6295c58d);

    fn bytes(&mut self, bytes: impl IntoIterator<Item = u8>) {
        for byte in bytes {
            self.0 = (self.0 ^ u128::from(byte)).wrapping_mul(1 << 88 | 0x13b);
        }
    }

    fn word(&mut self, word: &str) {
        self.bytes(word.bytes().chain([0]));
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = u32>) {
        self.bytes(numbers.into_iter().flat_map(u32::to_le_bytes));
    }

    fn cells(&mut self, cells: &[Cell]) {
        self.numbers([cells.len() as u32]);
        self.numbers(cells.iter().flat_map(|cell| cell.axes()).map(i32::cast_unsigned));
    }

    fn rules(&mut self, puzzle: &Puzzle) {
        self.word(puzzle.grid().name());
        self.word(puzzle.wrap().map_or("", |wrap| wrap.name()));
        self.word(puzzle.apart().map_or("", |apart| apart.name()));
        for piece in puzzle.pieces() {
            self.word(puzzle.moves_of(piece).name());
            self.bytes([u8::from(piece.within.is_some())]);
            self.cells(piece.within.as_deref().unwrap_or_default());
        }
        for placed in puzzle.placed() {
            self.numbers([placed.piece as u32]);
            self.cells(&placed.cells);
        }
    }

    fn board(&mut self, board: &Board) {
        self.bytes([u8::from(board.is_solid())]);
        self.numbers(board.extent().map(|side| side as u32));
        self.bytes(board.cells().map(|cell| match board.spot(cell) {
            Spot::Blocked => b'#',
            Spot::Free => b'.',
            Spot::Optional => b'?',
            Spot::Required => b'!',
        }));
    }
}
