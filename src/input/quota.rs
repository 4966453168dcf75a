//! What a file has used of the limits so far, and its warnings.
//!
//! The limits are per file, since a few bytes such as `4000x4000` can ask for much memory.

use super::source::{Source, quote};
use crate::puzzle::{Board, Piece, Puzzle};
use crate::support::{Error, Result, Watch};

pub(crate) const MAX_CASES: usize = 100_000;
pub(crate) const MAX_BOARD_CELLS: usize = 2 * Board::MAX_CELLS;
pub(super) const MAX_PIECE_CELLS: usize = 2_000_000;
pub(super) const MAX_NESTING: usize = 16;
pub(super) const MAX_NAMES: usize = 10_000;
const MAX_PIECES: usize = 500_000;
const MAX_WARNINGS: usize = 10;

pub(super) struct Quota {
    watch: Watch,
    cases: usize,
    board_cells: usize,
    pieces: usize,
    piece_cells: usize,
    warnings: Vec<String>,
    unshown_warnings: usize,
    /// The highest cost of an option, and where it stands in the text.
    pub(super) dearest: Option<(u32, usize)>,
}

impl Quota {
    pub(super) fn new(watch: Watch) -> Self {
        let (cases, board_cells, pieces, piece_cells, warnings, unshown_warnings) =
            Default::default();
        Self {
            watch,
            cases,
            board_cells,
            pieces,
            piece_cells,
            warnings,
            unshown_warnings,
            dearest: None,
        }
    }

    pub(super) fn check_memory(&self, bytes: usize) -> Result<()> {
        self.watch.claim(bytes, "reading it").map(drop)
    }

    pub(super) fn check(&self) -> Result<()> {
        self.watch.check()
    }

    /// Looks at the limits now and then in a long file.
    pub(super) fn check_at(&self, line: usize) -> Result<()> {
        self.watch.check_at(line)
    }

    pub(super) fn why_stopped(&self) -> Error {
        match self.watch.ran_short() {
            true => Error::TooLarge("reading it would pass the memory limit".into()),
            false => Error::Stopped,
        }
    }

    pub(super) fn add_case(&mut self) -> Result<()> {
        self.watch.check_at(64 * self.cases + 63)?;
        self.cases += 1;
        within("cases in a file", self.cases, MAX_CASES)
    }

    /// To be called before the board is allocated.
    pub(super) fn add_board(&mut self, extent: [usize; 3]) -> Result<()> {
        let cells = Board::count_cells("board", extent)?;
        self.board_cells += cells;
        within("board cells in a file", self.board_cells, MAX_BOARD_CELLS)?;
        self.check_memory(2 * cells)
    }

    pub(super) fn add_piece(&mut self, piece: &Piece) -> Result<()> {
        self.watch.check_at(self.pieces)?;
        self.pieces += 1;
        within("pieces in a file", self.pieces, MAX_PIECES)?;
        self.add_cells(piece.shape.cells().len() + piece.within.as_ref().map_or(0, Vec::len))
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
        self.piece_cells += cells;
        within("piece cells in a file", self.piece_cells, MAX_PIECE_CELLS)
    }

    /// The message is made only if it will be shown, as finding its line takes a scan.
    pub(super) fn warn(&mut self, message: impl FnOnce() -> String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(message());
        } else {
            self.unshown_warnings += 1;
        }
    }

    pub(super) fn skip_title(&mut self, source: Source, line: &str) {
        self.warn(|| format!("line {}: skipped {} as a title", source.line(line), quote(line)));
    }

    pub(super) fn has_warnings(&self) -> bool {
        !self.warnings.is_empty()
    }

    pub(super) fn into_warnings(mut self) -> Vec<String> {
        if self.unshown_warnings > 0 {
            self.warnings.push(format!("and {} more warnings", self.unshown_warnings));
        }
        self.warnings
    }
}

pub(super) fn within(what: &str, count: usize, limit: usize) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::TooLarge(format!("past the limit of {limit} {what}")))
}
