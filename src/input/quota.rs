//! What a file has used of the limits so far, and its warnings.
//!
//! The limits are per file, since a few bytes such as `4000x4000` can ask for much memory.

use super::fault::Place;
use super::text::quote;
use crate::puzzle::{Board, Piece, Puzzle};
use crate::support::{Error, Result, Watch};

pub(crate) const MAX_CASES: usize = 100_000;
pub(crate) const MAX_BOARD_CELLS: usize = 2 * Board::MAX_CELLS;
pub(super) const MAX_PIECE_CELLS: usize = 2_000_000;
pub(super) const MAX_NESTING: usize = 16;
const MAX_PIECES: usize = 500_000;
const MAX_WARNINGS: usize = 10;

pub(super) struct Quota {
    pub(super) watch: Watch,
    used: Used,
    warnings: Vec<(Place, String)>,
    /// The highest cost of an option.
    pub(super) dearest: Option<(u32, Place)>,
}

#[derive(Default)]
struct Used {
    cases: usize,
    board_cells: usize,
    pieces: usize,
    piece_cells: usize,
    warnings: usize,
}

impl Quota {
    pub(super) fn new(watch: Watch) -> Self {
        Self { watch, used: Used::default(), warnings: Vec::new(), dearest: None }
    }

    pub(super) fn check_memory(&self, bytes: usize) -> Result<()> {
        self.watch.claim(bytes, "reading it").map(drop)
    }

    pub(super) fn add_case(&mut self) -> Result<()> {
        self.watch.check_at(64 * self.used.cases + 63)?;
        self.used.cases += 1;
        within("cases in a file", self.used.cases, MAX_CASES)
    }

    /// To be called before the board is allocated.
    pub(super) fn add_board(&mut self, extent: [usize; 3]) -> Result<()> {
        let cells = Board::count_cells("board", extent)?;
        self.used.board_cells += cells;
        within("board cells in a file", self.used.board_cells, MAX_BOARD_CELLS)?;
        self.check_memory(2 * cells)
    }

    pub(super) fn add_piece(&mut self, piece: &Piece) -> Result<()> {
        self.watch.check_at(self.used.pieces)?;
        self.used.pieces += 1;
        within("pieces in a file", self.used.pieces, MAX_PIECES)?;
        self.add_cells(cells_of(piece))
    }

    /// For a further case that is made from `puzzle`.
    pub(super) fn add_copy(&mut self, puzzle: &Puzzle) -> Result<()> {
        self.add_case()?;
        self.add_board(puzzle.board().extent())?;
        puzzle.pieces().iter().try_for_each(|piece| self.add_piece(piece))?;
        let placed = puzzle.placed().iter().map(|placement| placement.cells.len());
        self.add_cells(puzzle.names().len() + placed.sum::<usize>())
    }

    /// For cells that are named, lettered or in a region, which count as those of pieces.
    pub(super) fn add_cells(&mut self, cells: usize) -> Result<()> {
        self.used.piece_cells += cells;
        within("piece cells in a file", self.used.piece_cells, MAX_PIECE_CELLS)
    }

    /// The message is made only if it will be shown. It gets the line of `part`, if that is in the file.
    pub(super) fn warn(&mut self, part: &str, message: impl FnOnce() -> String) {
        self.used.warnings += 1;
        if self.used.warnings <= MAX_WARNINGS {
            self.warnings.push((part.into(), message()));
        }
    }

    pub(super) fn skip_title(&mut self, line: &str) {
        self.warn(line, || format!("skipped {} as a title", quote(line)));
    }

    pub(super) fn has_warnings(&self) -> bool {
        self.used.warnings > 0
    }

    pub(super) fn into_warnings(self, file: &str) -> Vec<String> {
        let shown = self.warnings.into_iter().map(|(place, message)| match place.line(file) {
            Some(line) => format!("line {line}: {message}"),
            None => message,
        });
        let more = self.used.warnings.saturating_sub(MAX_WARNINGS);
        shown.chain((more > 0).then(|| format!("and {more} more warnings"))).collect()
    }
}

/// Those of its shape and of its region.
pub(super) fn cells_of(piece: &Piece) -> usize {
    piece.shape.cells().len() + piece.within.as_ref().map_or(0, Vec::len)
}

pub(super) fn within(what: &str, count: usize, limit: usize) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::TooLarge(format!("past the limit of {limit} {what}")))
}
