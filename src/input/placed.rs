//! Pieces that are already placed: listed, or lettered on the board.
//!
//! A letter that the user gave to a piece as its name can only be that piece. Any other letter is
//! matched by its shape.

use std::collections::HashMap;

use itertools::Itertools;

use super::drawing::{DIGITS, LEFT_OPEN, SYMBOLS};
use super::fault::{Fault, OnLine, Result, refuse};
use super::pieces::Roster;
use super::schema::Reader;
use super::text::quote;
use super::tree::Node;
use super::{figures, printed};
use crate::checker::geometry::{contacts, forms_on};
use crate::puzzle::{Cell, Grid, Moves, Piece, Placement, Puzzle, connected};
use crate::support::Watch;

/// Larger shapes are few, and are sorted by their size alone.
const MAX_SORTED_CELLS: usize = 1000;
const CAPITAL_V: &str = "`V` could be a triangle that points down, or a placed piece; write `v` for \
                         the triangle, or another letter for the piece";

impl Reader<'_> {
    /// `puzzle` with the pieces that have `labels` on its board, and those of the key `placed`.
    pub(super) fn place(
        &mut self,
        puzzle: Puzzle,
        labels: &[(Cell, &str)],
        roster: &Roster,
    ) -> Result<Puzzle> {
        let names = roster.names.names.iter().zip(&roster.pieces);
        let known = names.filter(|(_, piece)| piece.1).map(|(name, piece)| (name.clone(), piece.0));
        let legend =
            printed::legend(self.file.get("board").and_then(Node::as_text).unwrap_or_default());
        let legend = legend.filter_map(|(label, name)| {
            Some((label, roster.pieces[roster.names.exactly(name)?].0))
        });
        let (bound, guesses) = (known.chain(legend).collect(), self.reading.guesses);
        let matcher = Matcher { puzzle: &puzzle, labels, bound, kinds: HashMap::new(), guesses };
        let mut all = matcher.placements(&self.quota.watch)?;
        for entry in self.file.list("placed") {
            let fields = entry.fields("a placed piece", &["piece", "cells"])?;
            let (_, piece) = fields.one_of(&["piece"])?;
            let index = match piece.as_text() {
                Some(name) => roster.names.find("piece", name).on(piece.raw)?,
                None => piece.number("the name of a piece")? as usize,
            };
            let cells = figures::coordinates(fields.one_of(&["cells"])?.1)?;
            self.quota.add_cells(cells.len())?;
            all.push(Placement::new(roster.pieces.get(index).map_or(index, |it| it.0), cells));
        }
        let puzzle = puzzle.with_placed(all)?;
        refuse_touching(&puzzle).map(|()| puzzle)
    }
}

struct Matcher<'a> {
    puzzle: &'a Puzzle,
    labels: &'a [(Cell, &'a str)],
    /// The piece that a label has to be: by its name, or by the legend of a printed board.
    bound: HashMap<String, usize>,
    /// The pieces by [`Self::kind`].
    kinds: HashMap<(usize, Option<Vec<Cell>>), Vec<usize>>,
    /// Whether a letter that could be several pieces is the first of them.
    guesses: bool,
}

/// Cells of one letter that are one piece.
struct Group {
    /// In reading order.
    cells: Vec<Cell>,
    /// The pieces that have its shape.
    fitting: Vec<usize>,
    /// Those of them that the letter points to: by their name, or else by their initial.
    hinted: Vec<usize>,
}

impl<'a> Matcher<'a> {
    fn placements(mut self, watch: &Watch) -> Result<Vec<Placement>> {
        let puzzle = self.puzzle;
        let mut letters = self.labels.iter().map(|&(cell, it)| (it, cell)).into_group_map();
        if letters.remove(LEFT_OPEN).is_some() && letters.is_empty() {
            refuse!(at = self.labels[0].1, "stray '{LEFT_OPEN}'; {SYMBOLS}");
        } else if let Some(cells) = letters.get("V").filter(|it| self.could_be_arrows(it)) {
            refuse!(at = self.letter(cells), "{CAPITAL_V}");
        }
        if letters.keys().any(|&letter| !self.bound.contains_key(letter)) {
            for (index, piece) in puzzle.pieces().iter().enumerate() {
                watch.check()?;
                self.kinds.entry(self.kind(piece.shape.cells())).or_default().push(index);
            }
        }
        let groups = letters.into_iter().sorted().map(|(_, cells)| self.groups(cells, watch));
        let mut groups: Vec<Group> = groups.flatten_ok().try_collect()?;
        // A group with a choice must not take the copy that another one needs.
        groups.sort_by_key(|it| (it.hinted.is_empty(), it.fitting.len(), it.cells[0]));
        let mut used = vec![0; puzzle.pieces().len()];
        groups.into_iter().map(|group| self.place(group, &mut used)).collect()
    }

    /// Where it stands on the first of `cells`.
    fn letter(&self, cells: &[Cell]) -> &'a str {
        self.labels[self.labels.partition_point(|label| label.0 < cells[0])].1
    }

    /// Whether `v` may be meant on the `cells` of `V`. No two that point down share a side.
    fn could_be_arrows(&self, cells: &[Cell]) -> bool {
        self.puzzle.grid() == Grid::Triangle
            && cells.iter().all(|cell| cell.column % 2 == 0)
            && !self.bound.contains_key("V")
            && self.puzzle.pieces().iter().all(|piece| piece.name != "V")
    }

    /// The connected groups of a letter, or all its cells if only together they are a piece.
    fn groups(&self, all: Vec<Cell>, watch: &Watch) -> Result<Vec<Group>> {
        let beside = |cell| self.puzzle.grid().beside(cell).map(|it| self.puzzle.wrapped(it));
        let mut groups = Vec::new();
        for cells in connected(&all, beside) {
            watch.check()?;
            let Some(group) = self.group(&cells) else {
                let misfit = || Fault::new(self.misfit(&cells)).at(self.letter(&cells));
                return Ok(vec![self.group(&all).ok_or_else(misfit)?]);
            };
            groups.push(group);
        }
        Ok(groups)
    }

    /// What all placements of a shape have in common. A wrap may cut them apart.
    fn kind(&self, cells: &[Cell]) -> (usize, Option<Vec<Cell>>) {
        let (grid, is_solid) = (self.puzzle.grid(), self.puzzle.board().is_solid());
        let is_sorted = self.puzzle.wrap().is_none() && cells.len() <= MAX_SORTED_CELLS;
        let forms = is_sorted.then(|| forms_on(grid, cells, Moves::Flip, is_solid));
        (cells.len(), forms.and_then(|mut forms| forms.pop_first()))
    }

    /// The pieces that may have the letter and the shape of `cells`, under the moves given for each.
    fn fitting(&self, cells: &[Cell], moves: impl Fn(&Piece) -> Moves) -> Vec<usize> {
        let (letter, pieces) = (self.letter(cells), self.puzzle.pieces());
        let mut fitting = match self.bound.get(letter) {
            Some(&piece) => vec![piece],
            // A board of 0 and 1 is a slip, whatever shapes its digits make.
            None if letter.starts_with(char::is_numeric) => Vec::new(),
            None if pieces.len() == 1 => vec![0],
            None => self.kinds.get(&self.kind(cells)).cloned().unwrap_or_default(),
        };
        let fits = |piece: &Piece| self.puzzle.pose_by(moves(piece), &piece.shape, cells).is_some();
        fitting.retain(|&at| fits(&pieces[at]));
        fitting
    }

    fn group(&self, cells: &[Cell]) -> Option<Group> {
        let (letter, name) = (self.letter(cells), |at: usize| &self.puzzle.pieces()[at].name);
        let fitting = self.fitting(cells, |piece| self.puzzle.moves_of(piece));
        let initial = |c: char| c.to_lowercase().eq(letter.to_lowercase().chars());
        let hinted = match fitting.iter().find(|&&piece| name(piece) == letter) {
            Some(&piece) => vec![piece],
            None => fitting.iter().copied().filter(|&it| name(it).starts_with(initial)).collect(),
        };
        (!fitting.is_empty()).then(|| Group { cells: cells.into(), fitting, hinted })
    }

    fn place(&self, group: Group, used: &mut [u32]) -> Result<Placement> {
        let Group { cells, fitting, mut hinted } = group;
        let (letter, pieces) = (self.letter(&cells), self.puzzle.pieces());
        hinted.truncate(if self.guesses { 1 } else { usize::MAX });
        let is_within = |piece: usize| cells.iter().all(|&cell| pieces[piece].may_cover(cell));
        let is_free = |&at: &usize| pieces[at].copies.max != Some(used[at]) && is_within(at);
        let choice = if hinted.iter().any(is_free) { &hinted } else { &fitting };
        let mut free = choice.iter().copied().filter(is_free);
        let Some(piece) = free.next() else {
            let piece = *hinted.first().unwrap_or(&fitting[0]);
            let why =
                if is_within(piece) { "of which no copy is left" } else { "outside its region" };
            refuse!(at = letter, "`{letter}` here is piece {}, {why}", quote(&pieces[piece].name))
        };
        if let Some(other) = free.next().filter(|_| !self.guesses) {
            let [one, other] = [piece, other].map(|piece| pieces[piece].name.escape_debug());
            refuse!(
                at = letter,
                "`{letter}` here could be piece `{one}` or `{other}`; letter it by its name, or \
                 add a line such as `{letter} = {one}` below the drawing"
            );
        }
        used[piece] += 1;
        Ok(Placement::new(piece, cells))
    }

    /// Why a group is no piece.
    fn misfit(&self, cells: &[Cell]) -> String {
        let letter = self.letter(cells);
        let name = |&piece: &usize| quote(&self.puzzle.pieces()[piece].name);
        let group = match cells.len() {
            1 => format!("the lone `{letter}` here"),
            count => format!("this group of {count} `{letter}`"),
        };
        for (moves, way) in [(Moves::Rotate, "turned"), (Moves::Flip, "flipped over")] {
            if let Some(name) = self.fitting(cells, |_| moves).first().map(name) {
                return format!("{group} is piece {name} {way}, which needs the moves `{moves}`");
            }
        }
        let advice = "pieces that touch need different letters";
        match self.bound.get(letter).map(name) {
            Some(name) => format!("{group} does not have the shape of piece {name}; {advice}"),
            None if matches!(letter, "0" | "1") => DIGITS.into(),
            None if letter.starts_with(char::is_numeric) => format!("stray '{letter}'; {SYMBOLS}"),
            None => format!("{group} has the shape of no piece; {advice}, and other {SYMBOLS}"),
        }
    }
}

/// Names the first two placed pieces that touch where they may not.
fn refuse_touching(puzzle: &Puzzle) -> Result<()> {
    let (Some(apart), mut holders) = (puzzle.apart(), HashMap::new()) else { return Ok(()) };
    let shown =
        |it: &Placement| format!("`{}`, placed at {}", puzzle.pieces()[it.piece].name, it.cells[0]);
    for own in puzzle.placed() {
        for place in own.cells.iter().flat_map(|&cell| contacts(puzzle, cell)) {
            let other: &Placement = holders.entry(place).or_insert(own);
            if other.cells[0] != own.cells[0] {
                let (first, second) = (shown(other), shown(own));
                refuse!("pieces {first}, and {second}, touch, which `apart = {apart}` forbids");
            }
        }
    }
    Ok(())
}
