//! A kind of piece: its shape, how many copies may be used, and what each is worth.

use std::fmt;
use std::str::FromStr;

use super::{Board, Cell, Moves, Shape};
use crate::support::{Error, Result, refuse};

/// How many copies of a piece an answer uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Copies {
    /// The fewest.
    pub min: u32,
    /// The most, or `None` for no limit.
    pub max: Option<u32>,
}

impl Copies {
    /// Any number, none included.
    pub const ANY: Self = Self { min: 0, max: None };

    pub(crate) const EXAMPLES: &str = r#"copies such as 2, "1..3", "2.." or "any""#;

    /// Exactly `count`.
    pub const fn exactly(count: u32) -> Self {
        Self { min: count, max: Some(count) }
    }

    /// From none to `count`.
    pub const fn at_most(count: u32) -> Self {
        Self { min: 0, max: Some(count) }
    }
}

impl fmt::Display for Copies {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ANY => out.write_str("any"),
            Self { min, max: None } => write!(out, "{min}.."),
            Self { min, max: Some(max) } if min == max => write!(out, "{min}"),
            Self { min, max: Some(max) } => write!(out, "{min}..{max}"),
        }
    }
}

/// Takes `3`, `any`, or a range with both ends included: `1..3`, `2..` or `..3`.
impl FromStr for Copies {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let end = |digits: &str| match digits.trim() {
            "" => Some(None),
            digits => digits.parse().ok().map(Some),
        };
        let copies = match ["..=", "..", "-"].iter().find_map(|dots| text.split_once(dots)) {
            _ if text.eq_ignore_ascii_case("any") => Some(Self::ANY),
            _ if text.starts_with('-') => None,
            Some((min, max)) => {
                end(min).zip(end(max)).map(|(min, max)| Self { min: min.unwrap_or(0), max })
            }
            None => text.parse().ok().map(Self::exactly),
        };
        copies.ok_or_else(|| Error::Invalid(format!("expected {}, found {text:?}", Self::EXAMPLES)))
    }
}

/// A kind of piece. Its copies are not told apart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// The name shown in answers.
    pub name: String,
    /// The cells as drawn.
    pub shape: Shape,
    /// How many copies an answer uses.
    pub copies: Copies,
    /// What a copy is worth under [`Goal::Value`](super::Goal::Value).
    pub value: u32,
    /// What a copy costs under [`Goal::Cost`](super::Goal::Cost).
    pub cost: u32,
    /// How it may be turned, if not as the puzzle says.
    pub moves: Option<Moves>,
    /// Its colour in pictures.
    pub colour: Option<String>,
    /// The only cells of the board that it may cover, if it is held to a region.
    pub within: Option<Vec<Cell>>,
}

impl Piece {
    /// The greatest value of a piece. It keeps every scaled bound within 64 bits.
    pub const MAX_VALUE: u32 = 1_000_000;

    /// The greatest cost of a piece or an option. A large problem may allow less.
    pub const MAX_COST: u32 = 1_000_000_000;

    /// Any number of copies, each with a value and a cost of 1.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        let (name, copies) = (name.into(), Copies::ANY);
        Self { name, shape, copies, value: 1, cost: 1, moves: None, colour: None, within: None }
    }

    /// The same piece with another copy range.
    pub fn with_copies(self, copies: Copies) -> Self {
        Self { copies, ..self }
    }

    /// The same piece with another value.
    pub fn with_value(self, value: u32) -> Self {
        Self { value, ..self }
    }

    /// The same piece with another cost.
    pub fn with_cost(self, cost: u32) -> Self {
        Self { cost, ..self }
    }

    /// The same piece with moves of its own.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves: Some(moves), ..self }
    }

    /// The same piece in a colour of its own.
    pub fn with_colour(self, colour: impl Into<String>) -> Self {
        Self { colour: Some(colour.into()), ..self }
    }

    /// The same piece, which may cover only these cells of the board.
    pub fn held_within(self, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { within: Some(cells.into_iter().collect()), ..self }
    }

    /// For a piece of a puzzle, which has sorted its region.
    pub(crate) fn may_cover(&self, cell: Cell) -> bool {
        self.within.as_ref().is_none_or(|region| region.binary_search(&cell).is_ok())
    }

    pub(crate) fn validate(&self, board: &Board) -> Result<()> {
        let Self { name, copies: Copies { min, max }, value, cost, .. } = self;
        if name.is_empty() {
            refuse!("a piece has no name");
        } else if let Some(max) = max.filter(|max| max < min) {
            refuse!("piece `{name}` needs at least {min} copies but allows at most {max}");
        } else if *min as usize > Board::MAX_CELLS {
            refuse!("piece `{name}` needs {min} copies, and no board has that many cells");
        } else if *value > Self::MAX_VALUE {
            refuse!("piece `{name}` has value {value}, past the limit of {}", Self::MAX_VALUE);
        } else if *cost > Self::MAX_COST {
            refuse!("piece `{name}` has cost {cost}, past the limit of {}", Self::MAX_COST);
        } else if !board.is_solid() && self.shape.cells().iter().any(|cell| cell.layer > 0) {
            refuse!("piece `{name}` has several layers, but the board is flat");
        }
        Ok(())
    }
}
