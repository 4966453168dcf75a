//! Which choices of a depth-first search a dead end follows from.
//!
//! A move takes an option, which opens a level, or refuses one. Its cause is a set of levels whose
//! options together rule out all that the move removed.

use std::ops::Range;

use crate::engine::exact::bits::Bits;

/// The moves on the way to a node.
#[derive(Default)]
pub(super) struct Trail {
    /// The words of its cause, and the level that it opened.
    moves: Vec<(Range<usize>, Option<usize>)>,
    /// The causes one after another, a bit for each level.
    causes: Vec<u64>,
    /// The move that opened each level.
    levels: Vec<usize>,
    /// The levels that the present dead end is blamed on.
    blamed: Vec<u64>,
}

impl Trail {
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.causes[..]) + size_of_val(&self.moves[..])
    }

    /// The number of the last move.
    pub(super) fn last(&self) -> u32 {
        self.moves.len() as u32 - 1
    }

    /// Adds a move that opens a level. It is caused by that level and those blamed.
    pub(super) fn take(&mut self) {
        let level = self.levels.len();
        self.blame_level(level);
        self.levels.push(self.moves.len());
        self.refuse();
        self.moves[self.levels[level]].1 = Some(level);
    }

    /// Adds a move that is caused by the levels blamed.
    pub(super) fn refuse(&mut self) {
        self.moves.push((self.causes.len()..self.causes.len() + self.blamed.len(), None));
        self.causes.append(&mut self.blamed);
    }

    pub(super) fn blame_level(&mut self, level: usize) {
        self.blamed.resize(self.blamed.len().max(level / 64 + 1), 0);
        self.blamed.set(level);
    }

    pub(super) fn blame_all(&mut self) {
        (0..self.levels.len()).for_each(|level| self.blame_level(level));
    }

    /// Blames the cause of a move, and returns the level that the move opened, if it did.
    pub(super) fn blame_move(&mut self, number: u32) -> Option<usize> {
        let (cause, opened) = self.moves[number as usize].clone();
        self.blamed.resize(self.blamed.len().max(cause.len()), 0);
        self.blamed.combine(&self.causes[cause], |a, b| a | b);
        opened
    }

    /// Takes the deepest level out of those blamed. `None` if there is none.
    pub(super) fn culprit(&mut self) -> Option<usize> {
        let word = self.blamed.iter().rposition(|&word| word != 0)?;
        let bit = self.blamed[word].ilog2() as usize;
        self.blamed[word] ^= 1 << bit;
        self.blamed.truncate(word + 1);
        Some(64 * word + bit)
    }

    /// Drops the move that opened `level`, and all after it.
    pub(super) fn leave(&mut self, level: usize) {
        let first = self.levels[level];
        self.causes.truncate(self.moves[first].0.start);
        self.moves.truncate(first);
        self.levels.truncate(level);
    }

    pub(super) fn forgive(&mut self) {
        self.blamed.clear();
    }
}
