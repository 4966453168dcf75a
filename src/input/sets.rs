//! The sets of pieces: a few are listed, and the others grown a cell at a time.
//!
//! Files name these pieces, so neither their names nor the way they lie may ever change.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use self::Alike::{Flipped, InSpace, Turned};
use self::Members::{Grown, Listed};
use super::fault::{Result, refuse};
use super::shapes::{self, SHAPES};
use super::text::choose;
use crate::checker::geometry::forms_on;
use crate::puzzle::Grid::{self, Hex, Square, Triangle};
use crate::puzzle::{Cell, Moves, Piece, Shape};

/// Which shapes count as one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alike {
    Turned,
    /// So the side that is drawn is chance.
    Flipped,
    InSpace,
}

#[derive(Clone, Copy)]
pub(super) enum Members {
    /// Each is a shape, named by its letter, or `name=shape`. All owners know them by these letters.
    Listed(&'static str),
    /// All connected shapes of so many cells. They have their usual letters, in lower case for a
    /// mirror image, or else the next free ones.
    Grown(usize),
}

const SETS: [(&str, Grid, Alike, Members); 13] = [
    ("tetrominoes", Square, Flipped, Listed("I4 O4 T4 L4 S4")),
    ("one-sided-tetrominoes", Square, Turned, Listed("I4 O4 T4 L4 J4 S4 Z4")),
    ("pentominoes", Square, Flipped, Listed("F5 I5 L5 N5 P5 T5 U5 V5 W5 X5 Y5 Z5")),
    ("one-sided-pentominoes", Square, Turned, Grown(5)),
    ("hexominoes", Square, Flipped, Grown(6)),
    ("heptominoes", Square, Flipped, Grown(7)),
    ("soma", Square, InSpace, Listed("V3 L4 T4 Z4 A=##/#.|.#/.. B=##/#.|../#. P=##/#.|#./..")),
    ("tetracubes", Square, InSpace, Grown(4)),
    ("pentacubes", Square, InSpace, Grown(5)),
    ("tetrahexes", Hex, Flipped, Grown(4)),
    ("pentahexes", Hex, Flipped, Grown(5)),
    ("hexiamonds", Triangle, Flipped, Grown(6)),
    ("heptiamonds", Triangle, Flipped, Grown(7)),
];

/// The name of each set that a puzzle may name, with its grid.
pub fn sets() -> impl Iterator<Item = (&'static str, Grid)> {
    SETS.iter().map(|set| (set.0, set.1))
}

#[derive(Clone, Copy)]
pub(super) struct Set {
    index: usize,
    pub(super) grid: Grid,
    pub(super) alike: Alike,
    pub(super) members: Members,
}

impl Set {
    /// It has to be for the `stated` grid, if there is one.
    pub(super) fn named(name: &str, stated: Option<Grid>) -> Result<Self> {
        let index = choose("set", name, &SETS.map(|set| set.0))?;
        let (_, grid, alike, members) = SETS[index];
        if stated.is_some_and(|stated| stated != grid) {
            refuse!("this set is for the {grid} grid, not for the one given");
        }
        Ok(Self { index, grid, alike, members })
    }

    pub(super) fn pieces(self) -> Result<&'static [Piece]> {
        static MADE: [OnceLock<Vec<Piece>>; SETS.len()] = [const { OnceLock::new() }; SETS.len()];
        let listed = |member: &str| {
            let (name, spec) = member.split_once('=').unwrap_or((&member[..1], member));
            Ok(Piece::new(name, shapes::piece(spec, Square)?.shape))
        };
        let pieces = match (MADE[self.index].get(), self.members) {
            (Some(pieces), _) => return Ok(pieces),
            (None, Listed(members)) => members.split(' ').map(listed).collect::<Result<_>>()?,
            (None, Grown(cells)) => self.grown(cells)?,
        };
        Ok(MADE[self.index].get_or_init(|| pieces))
    }

    /// Those with a usual letter come first, and the rest in the order of their least forms.
    fn grown(self, size: usize) -> Result<Vec<Piece>> {
        let mut forms = BTreeSet::from([vec![Cell::default()]]);
        for _ in 1..size {
            let larger = forms.iter().flat_map(|form| self.larger(form));
            forms = larger.map(|cells| self.least(&cells)).collect::<Result<_>>()?;
        }
        let mut pieces = Vec::new();
        for (name, drawn) in SHAPES.iter().filter(|_| self.grid == Square) {
            let usual = shapes::piece(drawn, Square)?.shape.cells().to_vec();
            let mirrored = usual.iter().map(|&cell| Square.mirrored(cell)).collect();
            for (name, cells) in [(name[..1].into(), usual), (name[..1].to_lowercase(), mirrored)] {
                if forms.remove(&self.least(&cells)?) {
                    pieces.push(Piece::new(name, Shape::new(cells)?));
                }
            }
        }
        for cells in forms {
            pieces.push(Piece::new("", Shape::on(self.grid, cells)?));
        }
        shapes::letter(&mut pieces);
        Ok(pieces)
    }

    /// `form` with one more cell, in every way.
    fn larger(self, form: &[Cell]) -> impl Iterator<Item = Vec<Cell>> {
        let beside = form.iter().flat_map(move |&cell| self.grid.beside(cell));
        let beside = beside.filter(move |cell| cell.layer == 0 || self.alike == InSpace);
        beside.filter(|cell| !form.contains(cell)).map(move |cell| [form, &[cell]].concat())
    }

    /// The least of the forms that count as the same shape.
    fn least(self, cells: &[Cell]) -> Result<Vec<Cell>> {
        let moves = if self.alike == Flipped { Moves::Flip } else { Moves::Rotate };
        let forms = forms_on(self.grid, cells, moves, self.alike == InSpace);
        let forms = forms.into_iter().map(|form| Ok(Shape::on(self.grid, form)?.cells().to_vec()));
        Ok(forms.collect::<Result<BTreeSet<_>>>()?.pop_first().unwrap_or_default())
    }
}
