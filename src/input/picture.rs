//! The drawing of a puzzle's board, with the labels of any pieces on it.

use super::drawing::{fill_board, spot};
use super::quota::Quota;
use super::sketch::{Flaw, Part, Reading, Sketch, is_letter};
use super::source::{Source, offset_in};
use super::tree::{Node, Value};
use super::{figures, printed};
use crate::puzzle::{Board, Cell, Grid};
use crate::support::{Error, Result};

pub(super) struct Picture<'n, 'a> {
    source: Source<'a>,
    reading: Reading,
    pub(super) node: &'n Node<'a>,
    /// Whether `node` is a list of layers.
    layered: bool,
    /// Its text without what printing put around the cells.
    cleaned: Option<String>,
}

/// A board with what its drawing shows besides.
pub(super) struct Drawn {
    pub(super) board: Board,
    /// Those of placed pieces, in reading order.
    pub(super) labels: Vec<(Cell, String)>,
    /// Whether every cell of the board's extent is there.
    pub(super) is_whole: bool,
}

impl<'n, 'a> Picture<'n, 'a> {
    pub(super) fn new(
        source: Source<'a>,
        reading: Reading,
        node: &'n Node<'a>,
        layered: bool,
    ) -> Self {
        let mut picture = Self { source, reading, node, layered, cleaned: None };
        picture.cleaned = picture.text().and_then(printed::cleaned);
        picture
    }

    /// The text of a board that is one string.
    pub(super) fn text(&self) -> Option<&'n str> {
        match &self.node.value {
            Value::Text(text) if !self.layered => Some(text),
            _ => None,
        }
    }

    pub(super) fn read(&self, quota: &mut Quota) -> Result<Drawn> {
        if let Some(rows) = self.wide_rows() {
            let extent = [1, rows.len(), rows[0].len()];
            quota.add_board(extent)?;
            let initial = |word: &str| word.chars().next().unwrap_or_default();
            let spots = rows.iter().flatten().map(|word| spot(initial(word)));
            let board = fill_board(extent, false, spots)?;
            let words = board.cells().zip(rows.iter().flatten());
            let labelled = words.filter(|(_, word)| is_letter(initial(word)));
            let labels: Vec<_> = labelled.map(|(cell, &word)| (cell, word.into())).collect();
            quota.add_cells(labels.len())?;
            return Ok(Drawn { board, labels, is_whole: true });
        }
        let (parts, is_solid) = self.parts()?;
        let sketch = Sketch::new(&parts, false, self.reading).map_err(|flaw| self.flawed(flaw))?;
        quota.add_board(sketch.extent)?;
        quota.add_cells(sketch.letters().count())?;
        let board = sketch.board(is_solid || sketch.extent[0] > 1)?;
        let labels = sketch.letters().map(|(cell, letter)| (cell, letter.into())).collect();
        Ok(Drawn { board, labels, is_whole: sketch.is_whole })
    }

    /// The error at `cell` of a picture that has been read.
    pub(super) fn fault(&self, cell: Cell, cause: String) -> Error {
        let parts = self.parts().unwrap_or_default().0;
        let at = match self.wide_rows() {
            Some(rows) => Some(rows[cell.row as usize][cell.column as usize]),
            None => Sketch::new(&parts, false, self.reading)
                .ok()
                .and_then(|sketch| Some(sketch.cells().find(|mark| mark.0 == cell)?.2)),
        };
        self.flawed(Flaw { part: 0, at, cause })
    }

    fn wide_rows(&self) -> Option<Vec<Vec<&str>>> {
        let text =
            self.cleaned.as_deref().or(self.text()).filter(|_| self.reading.grid == Grid::Square);
        text.and_then(printed::wide_rows)
    }

    fn layers(&self) -> &'n [Node<'a>] {
        if self.layered { self.node.one_or_many() } else { std::slice::from_ref(self.node) }
    }

    /// With whether the board is said to be solid.
    fn parts(&self) -> Result<(Vec<Part<'_>>, bool)> {
        match &self.cleaned {
            Some(text) => Ok(printed::parts(text)),
            None => Ok((figures::parts(self.source, self.layers())?, self.layered)),
        }
    }

    fn flawed(&self, Flaw { part, at, cause }: Flaw) -> Error {
        let at = match self.cleaned.as_deref().zip(self.text()) {
            Some((cleaned, text)) => at.and_then(|at| text.get(offset_in(cleaned, at)..)),
            None => at,
        };
        figures::flawed(self.source, self.layers(), Flaw { part, at, cause })
    }
}
