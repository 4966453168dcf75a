//! Engines maximise *worth*. It is the value under every goal but those that minimise.
//!
//! There a placement earns a *rate* for each cell that must be covered, and an option for each item
//! with an exact number of uses. Its worth is that, less its cost. All solutions earn the same, so
//! a solution's worth and its cost add up to a constant. The cost of a piece whose number of copies
//! is fixed goes into that constant, and not into its worth.

use super::{Cell, Goal, Matrix, MatrixItem, Piece, Placement, Problem, Puzzle, Spot};
use crate::support::{Error, Result};

/// Sums of worths up to this can be scaled within 64 bits.
const MAX_TOTAL: u64 = 1 << 46;
/// The most placements that a symmetry joins into one, unless the board wraps.
const MAX_ORBIT: u64 = 48;

const TOO_DEAR: &str = "the costs are too large to be added up exactly in a problem of this size; \
                        state them in a larger unit";

impl Piece {
    fn has_fixed_number(&self) -> bool {
        self.copies.max == Some(self.copies.min)
    }
}

impl Puzzle {
    /// `None` for a placement that no best answer holds, since it only adds to the cost.
    pub(crate) fn worth_of(
        &self,
        rate: u64,
        piece: &Piece,
        cells: impl Iterator<Item = Cell>,
    ) -> Option<u32> {
        if !self.goal.minimises() {
            return Some(self.value_of(piece));
        }
        let needed = cells.filter(|&cell| self.must_cover(cell)).count() as u64;
        let worth = (rate * needed).checked_sub(self.charge(piece))?;
        Some(worth.try_into().expect("the rate was checked"))
    }

    fn charge(&self, piece: &Piece) -> u64 {
        if piece.has_fixed_number() { 0 } else { self.value_of(piece).into() }
    }

    fn required_cells(&self) -> u64 {
        self.board.cells().filter(|&cell| self.must_cover(cell)).count() as u64
    }

    fn optional_cells(&self) -> usize {
        self.board.cells().filter(|&cell| self.board.spot(cell) == Spot::Optional).count()
    }

    /// Enough for a placement that covers a required cell, and else as many optional ones as it can.
    fn least_rate(&self) -> u64 {
        let spare = self.optional_cells();
        let needed = |piece: &Piece| piece.shape.cells().len().saturating_sub(spare).max(1) as u64;
        self.pieces.iter().map(|it| self.charge(it).div_ceil(needed(it))).fold(1, u64::max)
    }

    /// The sum of a tiling's worth and its value, under a goal that minimises.
    pub(crate) fn worth_and_value(&self) -> u64 {
        let fixed = self.pieces.iter().filter(|piece| piece.has_fixed_number());
        let fixed = fixed.map(|it| u64::from(it.copies.min) * u64::from(self.value_of(it)));
        fixed.fold(self.least_rate() * self.required_cells(), u64::saturating_add)
    }

    /// The rate for [`Self::worth_of`]. Refuses a puzzle whose best answer might need a placement
    /// that has no worth, or one that is too large.
    pub(crate) fn rate(&self) -> Result<u64> {
        if !self.goal.minimises() {
            return Ok(0);
        }
        let (rate, required) = (self.least_rate(), self.required_cells());
        let largest = self.pieces.iter().map(|it| it.shape.cells().len() as u64).fold(0, u64::max);
        let joined = if self.wrap.is_some() { required } else { required.min(MAX_ORBIT * largest) };
        if rate * joined > u32::MAX.into() || rate * self.board.cell_count() as u64 > MAX_TOTAL {
            return Err(Error::TooLarge(TOO_DEAR.into()));
        }
        let spare = self.optional_cells();
        let is_in_doubt = |piece: &&Piece| {
            piece.copies.min > 0 && self.charge(piece) > 0 && piece.shape.cells().len() <= spare
        };
        self.pieces.iter().find(is_in_doubt).map_or(Ok(rate), |piece| {
            Err(Error::Unsupported(format!(
                "with `goal = {}` on a board with optional cells, piece `{}` needs an exact \
                 number of copies, or a range that starts at 0",
                self.goal, piece.name
            )))
        })
    }
}

impl MatrixItem {
    fn least_uses(&self) -> u32 {
        self.uses.as_ref().map_or(0, |uses| *uses.start())
    }

    fn has_fixed_uses(&self) -> bool {
        self.uses.as_ref().is_some_and(|uses| uses.start() == uses.end())
    }
}

impl Matrix {
    fn items_of(&self, option: usize) -> impl Iterator<Item = &MatrixItem> {
        self.options[option].iter().map(|entry| &self.items[entry.item as usize])
    }

    /// For each option, how often it earns the rate, and its cost.
    fn terms(&self) -> impl Iterator<Item = (u64, u64)> {
        (0..self.option_count()).map(|option| {
            let needed = self.items_of(option).filter(|item| item.has_fixed_uses()).count();
            (needed as u64, self.value_of(option).into())
        })
    }

    fn least_rate(&self) -> u64 {
        let earning = self.terms().filter(|&(needed, _)| needed > 0);
        earning.map(|(needed, cost)| cost.div_ceil(needed)).fold(1, u64::max)
    }

    /// It saturates only if an item needs more uses than there are options.
    fn worth_and_value(&self) -> u64 {
        let fixed = self.items.iter().filter(|item| item.has_fixed_uses());
        self.least_rate().saturating_mul(fixed.map(|item| u64::from(item.least_uses())).sum())
    }

    /// The worth of each option, or `None` if no best answer holds it. Refuses what
    /// [`Puzzle::rate`] does.
    pub(crate) fn worths(&self) -> Result<Vec<Option<u32>>> {
        if !self.goal().minimises() {
            return Ok((0..self.option_count()).map(|it| self.value(it).or(Some(0))).collect());
        }
        let (rate, mut total) = (self.least_rate(), 0);
        let worth = |(option, (needed, cost)): (usize, (u64, u64))| {
            let Some(worth) = (rate * needed).checked_sub(cost) else {
                let Some(item) = self.items_of(option).find(|item| item.least_uses() > 0) else {
                    return Ok(None);
                };
                let (goal, number, name) = (self.goal(), self.option_number(option), &item.name);
                return Err(Error::Unsupported(format!(
                    "with `goal = {goal}`, option {number} needs an item with an exact number of \
                     uses, since `{name}` may call for it"
                )));
            };
            total += worth;
            let worth = worth.try_into().ok().filter(|_| total <= MAX_TOTAL);
            worth.map(Some).ok_or_else(|| Error::TooLarge(TOO_DEAR.into()))
        };
        self.terms().enumerate().map(worth).collect()
    }
}

impl Problem {
    /// Refuses a problem that has no worths.
    pub(crate) fn check_worths(&self) -> Result<()> {
        match self {
            Self::Board(puzzle) => puzzle.rate().map(drop),
            Self::Matrix(matrix) => matrix.worths().map(drop),
            Self::Holes(_) => Ok(()),
        }
    }

    /// Whether the engines may leave out a placement that some answer, though no best one, holds.
    pub(crate) fn has_needless_placements(&self) -> bool {
        match self {
            _ if !self.goal().minimises() => false,
            Self::Board(puzzle) => puzzle.optional_cells() > 0,
            Self::Matrix(matrix) => matrix.worths().is_ok_and(|worths| worths.contains(&None)),
            Self::Holes(_) => false,
        }
    }

    /// Under a goal that minimises, what the worth and the value of any solution add up to.
    pub(crate) fn worth_and_value(&self) -> Option<u64> {
        match self {
            _ if !self.goal().minimises() => None,
            Self::Board(puzzle) => Some(puzzle.worth_and_value()),
            Self::Matrix(matrix) => Some(matrix.worth_and_value()),
            Self::Holes(_) => None,
        }
    }

    /// That sum as a key and a sentence, for a file that maximises worth.
    pub(crate) fn worth_comment(&self) -> Option<(&'static str, String)> {
        let (key, subject) = match (self, self.goal()) {
            (_, Goal::Cost) => ("cost", "a solution costs"),
            (Self::Matrix(_), _) => ("options", "a solution has"),
            _ => ("pieces", "a tiling has"),
        };
        Some((key, format!("{subject} {} minus its value in this file", self.worth_and_value()?)))
    }

    /// The worth of a legal answer.
    pub(crate) fn worth_of(&self, answer: &[Placement]) -> u64 {
        self.worth_for(answer.iter().map(|placement| self.value_of(placement)).sum()).unwrap_or(0)
    }

    /// The value of an answer of this worth. A bound on the one becomes a bound on the other.
    pub(crate) fn value_for(&self, worth: u64) -> u64 {
        self.worth_for(worth).unwrap_or(0)
    }

    /// The worth of an answer of this value. `None` if every worth is more.
    pub(crate) fn worth_for(&self, value: u64) -> Option<u64> {
        self.worth_and_value().map_or(Some(value), |sum| sum.checked_sub(value))
    }
}
