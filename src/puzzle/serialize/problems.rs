//! Whole problems. Their keys tell the kinds apart, as a tag would keep a puzzle from being an
//! input file. So a [`Problem`] is written just as what it holds.

use serde::{Deserialize, Serialize};

use super::parts::{BoardForm, Rows};
use super::through;
use crate::puzzle::{Goal, HoleFilling, Matrix, Moves, Piece, Problem, Puzzle};
use crate::support::{Error, Result};

/// It comes first, since a newer version explains any key that is unknown here.
#[derive(Default)]
struct Version;

through!(Version, u32, |_| 1, |version| match version {
    1 => Ok(Version),
    _ => Err(Error::Invalid(format!("this is version {version}; polycover reads 1"))),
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
    goal: Goal,
    moves: Moves,
    board: Rows,
    layers: Vec<Rows>,
    pieces: Vec<Piece>,
    holes: Rows,
    table: Rows,
    items: Vec<ItemForm>,
    options: Vec<OptionForm>,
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
    items: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<u32>,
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
        let (goal, moves) = (Some(puzzle.goal()), Some(puzzle.moves()));
        Self { goal, moves, board, layers, pieces: Some(puzzle.pieces().into()), ..Self::default() }
    }

    fn of_holes(filling: &HoleFilling) -> Self {
        let [holes, table] = [filling.board(), filling.table()].map(|it| BoardForm::new(it).rows);
        Self { holes, table, ..Self::default() }
    }

    fn of_matrix(matrix: &Matrix) -> Self {
        let items = matrix.items.iter().map(|item| ItemForm {
            name: item.name.clone(),
            uses: item.uses.clone().map(|uses| uses.into_inner().into()),
            secondary: item.uses.is_none(),
        });
        let options = (0..matrix.option_count())
            .map(|at| OptionForm { items: matrix.option_words(at), value: matrix.value(at) });
        Self { items: Some(items.collect()), options: Some(options.collect()), ..Self::default() }
    }

    /// What `take` builds, if it leaves no key over.
    fn whole<T>(mut self, kind: &str, take: fn(&mut Self) -> Result<T>) -> Result<T> {
        let built = take(&mut self)?;
        match self.first_key() {
            Some(key) => Err(Error::Invalid(format!("{kind} has no `{key}`"))),
            None => Ok(built),
        }
    }

    fn puzzle(&mut self) -> Result<Puzzle> {
        let pieces = need(&mut self.pieces, "pieces")?;
        let board = BoardForm { rows: self.board.take(), layers: self.layers.take() }.build()?;
        Ok(Puzzle::new(board, pieces)?
            .with_goal(need(&mut self.goal, "goal")?)
            .with_moves(need(&mut self.moves, "moves")?))
    }

    fn holes(&mut self) -> Result<HoleFilling> {
        let flat = |rows, key| BoardForm { rows: Some(need(rows, key)?), layers: None }.build();
        HoleFilling::new(flat(&mut self.holes, "holes")?, flat(&mut self.table, "table")?)
    }

    fn matrix(&mut self) -> Result<Matrix> {
        let mut matrix = Matrix::new();
        for ItemForm { name, uses, secondary } in need(&mut self.items, "items")? {
            match (uses, secondary) {
                (Some([min, max]), false) => matrix.add_primary(&name, min..=max)?,
                (None, true) => matrix.add_secondary(&name)?,
                _ => {
                    let cause = format!("item {name:?} needs either `uses` or `secondary`");
                    return Err(Error::Invalid(cause));
                }
            }
        }
        for (index, option) in need(&mut self.options, "options")?.into_iter().enumerate() {
            let uses = option.items.iter().map(|word| Matrix::split_word(word));
            let place = |error| Error::Invalid(format!("option {}: {error}", index + 1));
            matrix.add_option(uses).map_err(place)?;
            option.value.map(|value| matrix.set_value(index, value)).transpose()?;
        }
        Ok(matrix)
    }
}

fn need<T>(field: &mut Option<T>, key: &str) -> Result<T> {
    field.take().ok_or_else(|| Error::Invalid(format!("`{key}` is missing")))
}
