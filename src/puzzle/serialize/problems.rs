//! Whole problems. Their keys tell the kinds apart, as a tag would keep a puzzle from being an
//! input file. So a [`Problem`] is written just as what it holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::parts::{BoardForm, Cells, PieceForm, Rows};
use super::through;
use crate::puzzle::{
    Apart, Cell, FILE_VERSION, Goal, Grid, HoleFilling, Matrix, Moves, Piece, Placement, Problem,
    Puzzle, Wrap,
};
use crate::support::{Result, refuse};

/// It comes first, since a newer version explains any key that is unknown here.
#[derive(Default)]
struct Version(u32);

through!(Version, u32, |version| version.0, |version| match version {
    1..=FILE_VERSION => Ok(Version(version)),
    _ => refuse!("this is version {version}; polycover reads 1 to {FILE_VERSION}"),
});

/// Defines a form whose keys may each be absent.
macro_rules! form {
    ($($key:ident: $type:ty,)+) => {
        #[derive(Default, Serialize, Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a problem")]
        struct Form {
            version: Version,
            $(#[serde(skip_serializing_if = "Option::is_none")] $key: Option<$type>,)+
        }

        impl Form {
            fn first_key(&self) -> Option<&'static str> {
                None$(.or(self.$key.as_ref().map(|_| stringify!($key))))+
            }
        }
    };
}

form! {
    title: String,
    goal: Goal,
    moves: Moves,
    grid: Grid,
    wrap: Wrap,
    apart: Apart,
    board: Rows,
    layers: Vec<Rows>,
    pieces: Vec<PieceForm<Cells>>,
    placed: Vec<PlacedForm>,
    names: BTreeMap<String, Cell>,
    leave: Vec<String>,
    holes: Rows,
    table: Rows,
    items: Vec<ItemForm>,
    options: Vec<OptionForm>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a placed piece")]
struct PlacedForm {
    piece: String,
    cells: Cells,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an item")]
struct ItemForm {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    uses: Option<[u32; 2]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    secondary: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an option")]
struct OptionForm {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Only where it does not follow from the option before.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<u32>,
    items: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u32>,
}

through!(Puzzle, Form, Form::of_puzzle, |form| form.whole("a puzzle", Form::puzzle));
through!(HoleFilling, Form, Form::of_holes, |form| form.whole("hole filling", Form::holes));
through!(Matrix, Form, Form::of_matrix, |form| form.whole("a matrix", Form::matrix));
through!(
    Problem,
    Form,
    |problem| match problem {
        Problem::Board(puzzle) => Form::of_puzzle(puzzle),
        Problem::Holes(filling) => Form::of_holes(filling),
        Problem::Matrix(matrix) => Form::of_matrix(matrix),
    },
    |form| if form.items.is_some() || form.options.is_some() {
        form.whole("a matrix", Form::matrix).map(Problem::from)
    } else if form.holes.is_some() || form.table.is_some() {
        form.whole("hole filling", Form::holes).map(Problem::from)
    } else {
        form.whole("a puzzle", Form::puzzle).map(Problem::from)
    }
);

impl Form {
    fn of_puzzle(puzzle: &Puzzle) -> Self {
        let BoardForm { rows: board, layers } = BoardForm::new(puzzle.board());
        let (pieces, layered) = (puzzle.pieces(), puzzle.board().is_solid());
        let piece = |it: &Piece| PieceForm::new(it, Cells::new(it.shape.cells(), false), layered);
        let placed = puzzle.placed().iter().map(|it| PlacedForm {
            piece: pieces[it.piece].name.clone(),
            cells: Cells::new(&it.cells, layered),
        });
        let names = puzzle.names().map(|(name, cell)| (name.into(), cell));
        let leave = puzzle.left_open().map(|(name, _)| name.into());
        Self {
            version: Version(FILE_VERSION),
            title: puzzle.title().map(Into::into),
            goal: Some(puzzle.goal()),
            moves: Some(puzzle.moves()),
            grid: Some(puzzle.grid()).filter(|&grid| grid != Grid::Square),
            wrap: puzzle.wrap(),
            apart: puzzle.apart(),
            board,
            layers,
            pieces: Some(pieces.iter().map(piece).collect()),
            placed: unless_empty(placed),
            names: unless_empty(names),
            leave: unless_empty(leave),
            ..Self::default()
        }
    }

    fn of_holes(filling: &HoleFilling) -> Self {
        let [holes, table] = [filling.board(), filling.table()].map(|it| BoardForm::new(it).rows);
        Self { version: Version(1), holes, table, ..Self::default() }
    }

    fn of_matrix(matrix: &Matrix) -> Self {
        let items = matrix.items.iter().map(|item| ItemForm {
            name: item.name.clone(),
            uses: item.uses.clone().map(|uses| uses.into_inner().into()),
            secondary: item.uses.is_none(),
        });
        let expected = |at: usize| at.checked_sub(1).map_or(1, |it| matrix.option_number(it) + 1);
        let options = (0..matrix.option_count()).map(|at| OptionForm {
            name: matrix.option_name(at).map(Into::into),
            number: Some(matrix.option_number(at))
                .filter(|&it| it != expected(at))
                .and_then(|it| it.try_into().ok()),
            items: matrix.option_words(at),
            value: matrix.value(at),
            cost: matrix.cost(at),
        });
        let goal = Some(matrix.goal()).filter(|goal| goal.minimises());
        let is_first = matrix.labels == Default::default() && goal.is_none();
        Self {
            version: Version(if is_first { 1 } else { 3 }),
            goal,
            items: Some(items.collect()),
            options: Some(options.collect()),
            ..Self::default()
        }
    }

    /// What `take` builds, if it leaves no key over.
    fn whole<T>(mut self, kind: &str, take: fn(&mut Self) -> Result<T>) -> Result<T> {
        let built = take(&mut self)?;
        match self.first_key() {
            Some(key) => refuse!("{kind} has no `{key}`"),
            None => Ok(built),
        }
    }

    fn puzzle(&mut self) -> Result<Puzzle> {
        let grid = self.grid.take().unwrap_or(Grid::Square);
        let pieces = need(&mut self.pieces, "pieces")?.into_iter().map(|piece| piece.on(grid));
        let pieces: Vec<Piece> = pieces.collect::<Result<_>>()?;
        let board = BoardForm { rows: self.board.take(), layers: self.layers.take() }.build()?;
        let indices: BTreeMap<&str, usize> = pieces.iter().map(|it| &*it.name).zip(0..).collect();
        let placed = self.placed.take().into_iter().flatten().map(|PlacedForm { piece, cells }| {
            let Some(&index) = indices.get(&*piece) else { refuse!("no piece is named `{piece}`") };
            Ok(Placement::new(index, cells.build()?))
        });
        let placed = placed.collect::<Result<_>>()?;
        let puzzle = Puzzle::new(board, pieces)?
            .with_goal(need(&mut self.goal, "goal")?)
            .with_moves(need(&mut self.moves, "moves")?)
            .with_apart(self.apart.take())
            .with_grid(grid)?
            .with_wrap(self.wrap.take())?
            .with_names(self.names.take().unwrap_or_default())?
            .leaving_open(&self.leave.take().unwrap_or_default())?
            .with_placed(placed)?;
        Ok(Puzzle { title: self.title.take(), ..puzzle })
    }

    fn holes(&mut self) -> Result<HoleFilling> {
        let flat = |rows, key| BoardForm { rows: Some(need(rows, key)?), layers: None }.build();
        HoleFilling::new(flat(&mut self.holes, "holes")?, flat(&mut self.table, "table")?)
    }

    fn matrix(&mut self) -> Result<Matrix> {
        let mut matrix = Matrix::new();
        for ItemForm { name, uses, secondary } in need(&mut self.items, "items")? {
            if uses.is_some() == secondary {
                refuse!("item {name:?} needs either `uses` or `secondary`");
            }
            matrix.add_item(&name, uses.map(|[min, max]| min..=max))?;
        }
        for (index, option) in need(&mut self.options, "options")?.into_iter().enumerate() {
            let (number, name) = (option.number.unwrap_or(0), option.name.unwrap_or_default());
            let uses = matrix.indexed(option.items.iter().map(|word| Matrix::split_word(word)));
            let added = uses.and_then(|uses| matrix.add_row(number as usize, &name, uses));
            added.map_err(|error| error.within(format_args!("option {}", index + 1)))?;
            option.value.map(|value| matrix.set_value(index, value)).transpose()?;
            option.cost.map(|cost| matrix.set_cost(index, cost)).transpose()?;
        }
        let goal = self.goal.take().unwrap_or(matrix.goal());
        matrix.with_goal(goal)
    }
}

fn need<T>(field: &mut Option<T>, key: &str) -> Result<T> {
    field.take().map_or_else(|| refuse!("`{key}` is missing"), Ok)
}

fn unless_empty<T, C: FromIterator<T>>(things: impl ExactSizeIterator<Item = T>) -> Option<C> {
    (things.len() > 0).then(|| things.collect())
}
