//! The parts of a problem, spelt as a puzzle file spells them.

use serde::{Deserialize, Serialize};

use super::through;
use crate::puzzle::{Board, Cell, Copies, Grid, Moves, Piece, Placement, Shape, Spot};
use crate::support::{Result, refuse};

through!(Cell, Vec<i32>, |&cell| Cells::new(&[cell], false).0.remove(0), |numbers| {
    Ok(Cells(vec![numbers]).build()?[0])
});

/// Cells that are all written with a layer, or all without.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Cells(Vec<Vec<i32>>);

impl Cells {
    pub(crate) fn new(cells: &[Cell], layered: bool) -> Self {
        let is_flat = !layered && cells.iter().all(|cell| cell.layer == 0);
        Self(cells.iter().map(|cell| cell.axes()[usize::from(is_flat)..].to_vec()).collect())
    }

    pub(super) fn build(self) -> Result<Vec<Cell>> {
        let cell = |numbers: &Vec<i32>| match Cell::from_coordinates(numbers) {
            Some(cell) if numbers.len() == self.0[0].len() => Ok(cell),
            _ => refuse!("cells are all [row, column] or all [layer, row, column]"),
        };
        self.0.iter().map(cell).collect()
    }
}

fn shape(grid: Grid, cells: Cells) -> Result<Shape> {
    let cells = cells.build()?;
    match Shape::on(grid, cells.iter().copied())? {
        shape if shape.cells().len() == cells.len() => Ok(shape),
        _ => refuse!("a shape has a cell twice"),
    }
}

/// Outside a puzzle, a shape names its grid if it would otherwise be read a column further left.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a list of cells such as [[0, 0], [0, 1]]")]
enum ShapeForm {
    Plain(Cells),
    On { grid: Grid, cells: Cells },
}

through!(
    Shape,
    ShapeForm,
    |shape| match Cells::new(shape.cells(), false) {
        cells if shape.cells().iter().any(|cell| cell.column == 0) => ShapeForm::Plain(cells),
        cells => ShapeForm::On { grid: Grid::Triangle, cells },
    },
    |form| match form {
        ShapeForm::Plain(cells) => shape(Grid::Square, cells),
        ShapeForm::On { grid, cells } => shape(grid, cells),
    }
);

/// Other keys are let pass, so that the pieces of a stored answer are placements too.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "a placement")]
struct PlacementForm {
    piece: usize,
    cells: Cells,
}

through!(
    Placement,
    PlacementForm,
    |made| PlacementForm { piece: made.piece, cells: Cells::new(&made.cells, false) },
    |form| Ok(Placement::new(form.piece, form.cells.build()?))
);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = r#"expected copies such as 2, "1..3", "2.." or "any""#)]
enum CopiesForm {
    Exactly(u32),
    Range(String),
}

through!(
    Copies,
    CopiesForm,
    |copies| match copies.max == Some(copies.min) {
        true => CopiesForm::Exactly(copies.min),
        false => CopiesForm::Range(copies.to_string()),
    },
    |form| match form {
        CopiesForm::Exactly(count) => Ok(Copies::exactly(count)),
        CopiesForm::Range(text) => match text.parse()? {
            Copies { min, max: Some(max) } if max < min =>
                refuse!("expected copies, found {text:?}"),
            copies => Ok(copies),
        },
    }
);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a piece")]
pub(super) struct PieceForm<S> {
    name: String,
    cells: S,
    copies: Copies,
    value: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Moves>,
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<Cells>,
}

impl<S> PieceForm<S> {
    pub(super) fn new(piece: &Piece, cells: S, layered: bool) -> Self {
        let Piece { name, copies, value, moves, colour, within, .. } = piece.clone();
        let within = within.map(|region| Cells::new(&region, layered));
        let cost = Some(piece.cost).filter(|&cost| cost != 1);
        Self { name, cells, copies, value: Some(value), cost, moves, colour, within }
    }

    fn build(self, shape: impl FnOnce(S) -> Result<Shape>) -> Result<Piece> {
        let Self { name, cells, copies, value, cost, moves, colour, within } = self;
        let (value, within) = (value.unwrap_or(1), within.map(Cells::build).transpose()?);
        let (shape, cost) = (shape(cells)?, cost.unwrap_or(1));
        let piece = Piece { name, shape, copies, value, cost, moves, colour, within };
        // A solid board takes any shape.
        piece.validate(&Board::cuboid(1, 1, 1)?).map(|()| piece)
    }
}

impl PieceForm<Cells> {
    pub(super) fn on(self, grid: Grid) -> Result<Piece> {
        self.build(|cells| shape(grid, cells))
    }
}

through!(
    Piece,
    PieceForm<Shape>,
    |piece| PieceForm::new(piece, piece.shape.clone(), false),
    |form| form.build(Ok)
);

pub(super) type Rows = Vec<String>;

/// A flat board has rows, and a solid one layers.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a board")]
pub(super) struct BoardForm {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rows: Option<Rows>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) layers: Option<Vec<Rows>>,
}

impl BoardForm {
    pub(super) fn new(board: &Board) -> Self {
        match board.is_solid() {
            true => Self { rows: None, layers: Some(board.drawn()) },
            false => Self { rows: board.drawn().pop(), layers: None },
        }
    }

    pub(super) fn build(self) -> Result<Board> {
        let (layers, solid) = match (self.rows, self.layers) {
            (Some(rows), None) => (vec![rows], false),
            (None, Some(layers)) => (layers, true),
            _ => refuse!("a board needs either rows or layers"),
        };
        let rows = layers.iter().flatten().map(|row| row.chars());
        let height = layers.first().map_or(0, Vec::len);
        let width = rows.clone().next().map_or(0, Iterator::count);
        if layers.iter().any(|layer| layer.len() != height) {
            refuse!("the layers of a board differ in height");
        } else if rows.clone().any(|row| row.count() != width) {
            refuse!("the rows of a board differ in width");
        }
        let mut board = Board::from_spots([layers.len(), height, width], solid, [])?;
        for (cell, it) in board.cells().zip(rows.flatten()) {
            let Some(spot) = Spot::drawn_as(it) else { refuse!("stray {it:?} at cell {cell}") };
            board.set(cell, spot)?;
        }
        Ok(board)
    }
}

through!(Board, BoardForm, BoardForm::new, BoardForm::build);
