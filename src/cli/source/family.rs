//! Gathers the chosen cases. A few characters of `--for` can ask for any amount of memory, so what
//! its sizes take is counted as they come.

use polycover::{Cell, Error, Piece, Problem, Result};

use super::Case;
use crate::cli::memory;

const MAX_BYTES: usize = 256 << 20;
/// The memory limit is asked about after each such amount.
const STEP: usize = 1 << 20;

pub struct Family {
    /// The only case that is wanted.
    only: Option<usize>,
    count: usize,
    bytes: usize,
    chosen: Vec<(usize, Problem, Option<u64>)>,
}

impl Family {
    pub fn new(only: Option<usize>) -> Self {
        Self { only, count: 0, bytes: 0, chosen: Vec::new() }
    }

    /// For a reader that gives only the wanted case.
    pub fn skip_unwanted(&mut self) {
        self.count = self.only.map_or(0, |only| only.saturating_sub(1));
    }

    /// Counts a case, and builds it if it is wanted.
    pub fn add(
        &mut self,
        size: Option<u64>,
        build: impl FnOnce() -> Result<Problem>,
    ) -> Result<()> {
        self.count += 1;
        if self.only.is_some_and(|only| only != self.count) {
            return Ok(());
        }
        let problem = build()?;
        if let Some(n) = size {
            let before = self.bytes;
            self.bytes += bytes(&problem);
            if self.bytes > MAX_BYTES {
                return Err(Error::TooLarge(format!(
                    "--for: the boards up to N = {n} are past the limit of {} MiB; give the \
                     range in parts",
                    MAX_BYTES >> 20
                )));
            } else if self.bytes / STEP > before / STEP {
                memory::check(
                    STEP + self.bytes - before,
                    &format!("making the boards past N = {n}"),
                )?;
            }
        }
        self.chosen.push((self.count, problem, size));
        Ok(())
    }

    pub fn cases(self) -> Result<Vec<Case>> {
        let Self { only, count, chosen, .. } = self;
        if let Some(case) = only.filter(|_| chosen.is_empty()) {
            return Err(Error::Invalid(format!("there is no case {case}; the input has {count}")));
        }
        let case = |(number, problem, size)| Case::labelled(number, problem, size, count > 1);
        Ok(chosen.into_iter().map(case).collect())
    }
}

fn bytes(problem: &Problem) -> usize {
    let Problem::Board(puzzle) = problem else { return 0 };
    let piece = |piece: &Piece| {
        let cells = piece.shape.cells().len() + piece.within.as_ref().map_or(0, Vec::len);
        size_of::<Piece>() + piece.name.len() + cells * size_of::<Cell>()
    };
    let spots: usize = puzzle.board().extent().iter().product();
    size_of::<Case>() + spots + puzzle.pieces().iter().map(piece).sum::<usize>()
}
