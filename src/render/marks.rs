//! A letter and a colour for each piece of an answer.
//!
//! Pieces that touch, at a corner or between layers too, never share either. Disconnected pieces
//! can all touch one another, so neither supply has an end.

use crate::checker::Verified;
use crate::puzzle::{Board, Cell, Problem};

const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Light enough for black text: a number in the 256-colour terminal palette, and a softer RGB.
const PALETTE: [(u8, u32); 12] = [
    (75, 0x7db4e6),
    (215, 0xf7b267),
    (114, 0x8ccb8c),
    (210, 0xee8a85),
    (141, 0xb79ce0),
    (227, 0xf6e27a),
    (80, 0x6fd0c8),
    (218, 0xf5b5d8),
    (137, 0xc49c7c),
    (149, 0xc5dd6e),
    (153, 0xc4def5),
    (170, 0xd584c4),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Colour(usize);

impl Colour {
    pub(super) fn rgb(self) -> u32 {
        match PALETTE.get(self.0) {
            Some(&(_, rgb)) => rgb,
            None => {
                // An odd factor permutes the 21 bits, which become the low bits of light channels.
                let bits = (self.0 as u32).wrapping_mul(0x13_c6ef);
                0x80_8080 | (bits << 2 & 0x7f_0000) | (bits << 1 & 0x7f00) | (bits & 0x7f)
            }
        }
    }

    /// The terminal's parameters for black text on this colour.
    pub(super) fn ansi(self) -> String {
        let [_, red, green, blue] = self.rgb().to_be_bytes();
        match PALETTE.get(self.0) {
            Some((number, _)) => format!("38;5;16;48;5;{number}"),
            None => format!("38;5;16;48;2;{red};{green};{blue}"),
        }
    }
}

/// Pieces are numbered as in [`Verified::placements`].
pub(super) struct Marks<'a> {
    board: &'a Board,
    owners: Vec<Option<u32>>,
    pub(super) letters: Vec<String>,
    pub(super) colours: Vec<Colour>,
}

impl<'a> Marks<'a> {
    pub(super) fn new(board: &'a Board, answer: &Verified) -> Self {
        let mut owners = vec![None; board.cell_count()];
        for (piece, placement) in (0..).zip(answer.placements()) {
            for index in placement.cells.iter().filter_map(|&cell| board.index(cell)) {
                owners[index] = Some(piece);
            }
        }
        let mut marks = Self { board, owners, letters: Vec::new(), colours: Vec::new() };
        let (mut letters, mut colours) = (Vec::new(), Vec::new());
        for (piece, placement) in answer.placements().iter().enumerate() {
            let around = placement.cells.iter().flat_map(|&cell| touching(cell));
            let earlier: Vec<usize> =
                around.filter_map(|cell| marks.owner(cell)).filter(|&near| near < piece).collect();
            extend_apart(&mut letters, &earlier, LETTERS.len());
            extend_apart(&mut colours, &earlier, PALETTE.len());
        }
        marks.letters = letters.into_iter().map(spell).collect();
        marks.colours = colours.into_iter().map(Colour).collect();
        marks
    }

    /// The piece that covers `cell`.
    pub(super) fn owner(&self, cell: Cell) -> Option<usize> {
        self.owners[self.board.index(cell)?].map(|piece| piece as usize)
    }
}

/// Whether a drawing has to say which kind each piece is.
pub(super) fn has_several_kinds(problem: &Problem) -> bool {
    matches!(problem, Problem::Board(puzzle) if puzzle.pieces().len() > 1)
}

/// Whether every piece has a letter of its own.
pub(super) fn letters_are_unique(answer: &Verified) -> bool {
    answer.placements().len() <= LETTERS.len()
}

fn touching(Cell { layer, row, column }: Cell) -> impl Iterator<Item = Cell> {
    let around =
        (0..9).map(move |step| Cell::new(layer, row + step / 3 - 1, column + step % 3 - 1));
    around.chain([layer - 1, layer + 1].map(|layer| Cell::new(layer, row, column)))
}

/// Gives the next piece a number that none of its `neighbours` has. It takes turns through
/// `0..supply`, and goes past that only when it must.
fn extend_apart(numbers: &mut Vec<usize>, neighbours: &[usize], supply: usize) {
    let mut taken = vec![false; supply + neighbours.len()];
    for &neighbour in neighbours {
        if let Some(taken) = taken.get_mut(numbers[neighbour]) {
            *taken = true;
        }
    }
    let turn = numbers.len() % supply;
    let mut choices = (turn..supply).chain(0..turn).chain(supply..);
    numbers.extend(choices.find(|&number| !taken[number]));
}

/// `A` to `z`, then `AA` and so on.
fn spell(number: usize) -> String {
    let mut word = (number / LETTERS.len()).checked_sub(1).map_or_else(String::new, spell);
    word.push(LETTERS[number % LETTERS.len()].into());
    word
}
