//! Pieces that are lettered on a board, and which pieces they are.
//!
//! A letter that the user gave to a piece as its name can only be that piece. Any other letter is
//! matched by its shape.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::drawing::{BOARD, LEFT_OPEN, advice};
use super::picture::Picture;
use super::quota::Quota;
use super::source::quote;
use crate::puzzle::{Cell, Grid, Moves, Piece, Placement, Puzzle};
use crate::support::Result;

pub(super) struct Matcher<'a> {
    pub(super) puzzle: &'a Puzzle,
    /// The piece that a letter has to be, where there is one.
    pub(super) bound: HashMap<String, usize>,
    pub(super) quota: &'a mut Quota,
    pub(super) picture: &'a Picture<'a, 'a>,
}

/// Cells of one letter that are one piece.
struct Group<'a> {
    letter: &'a str,
    /// In reading order.
    cells: Vec<Cell>,
    /// The pieces that have its shape.
    fitting: Vec<usize>,
}

impl Matcher<'_> {
    pub(super) fn placements(mut self, marks: &[(Cell, String)]) -> Result<Vec<Placement>> {
        let mut letters = BTreeMap::<&str, Vec<Cell>>::new();
        marks.iter().for_each(|(cell, letter)| letters.entry(letter).or_default().push(*cell));
        if let Some(cells) = letters.remove(&*LEFT_OPEN.to_string()).filter(|_| letters.is_empty())
        {
            return Err(self
                .picture
                .fault(cells[0], format!("stray {LEFT_OPEN:?}; {}", advice(BOARD))));
        }
        if let Some(cells) = letters.get("V").filter(|cells| self.could_be_arrows(cells)) {
            let cause = "`V` could be a triangle that points down, or a placed piece; write `v` \
                         for the triangle, or another letter for the piece";
            return Err(self.picture.fault(cells[0], cause.into()));
        }
        let mut groups = Vec::new();
        for (letter, cells) in letters {
            groups.extend(self.groups(letter, cells)?);
        }
        // A group with a choice must not take the copy that another one needs.
        groups.sort_by_key(|it| (self.hinted(it).is_none(), it.fitting.len(), it.cells[0]));
        let mut used = vec![0; self.puzzle.pieces().len()];
        groups.into_iter().map(|group| self.place(group, &mut used)).collect()
    }

    /// Whether `v` may be meant on the `cells` of `V`. No two that point down share a side.
    fn could_be_arrows(&self, cells: &[Cell]) -> bool {
        self.puzzle.grid() == Grid::Triangle
            && cells.iter().all(|cell| cell.column % 2 == 0)
            && !self.bound.contains_key("V")
            && self.puzzle.pieces().iter().all(|piece| piece.name != "V")
    }

    /// The connected groups of a letter, or all its cells if only together they are a piece.
    fn groups<'a>(&self, letter: &'a str, all: Vec<Cell>) -> Result<Vec<Group<'a>>> {
        let (mut left, mut groups) = (BTreeSet::from_iter(all.iter().copied()), Vec::new());
        while let Some(first) = left.pop_first() {
            self.quota.check_at(64 * groups.len() + 63)?;
            let (mut cells, mut next) = (vec![first], 0);
            while let Some(&cell) = cells.get(next) {
                let stacked = [-1, 1].map(|step| Cell { layer: cell.layer + step, ..cell });
                let beside = self.puzzle.grid().neighbours(cell).chain(stacked);
                cells.extend(beside.filter_map(|cell| left.take(&self.puzzle.wrapped(cell))));
                next += 1;
            }
            cells.sort_unstable();
            let group = self.group(letter, cells);
            if group.fitting.is_empty() {
                let whole = self.group(letter, all);
                return match whole.fitting.is_empty() {
                    true => Err(self.picture.fault(first, self.misfit(group))),
                    false => Ok(vec![whole]),
                };
            }
            groups.push(group);
        }
        Ok(groups)
    }

    fn group<'a>(&self, letter: &'a str, cells: Vec<Cell>) -> Group<'a> {
        let fitting = self.candidates(letter).filter(|&at| fits(self.puzzle, at, &cells)).collect();
        Group { letter, cells, fitting }
    }

    fn candidates(&self, letter: &str) -> std::ops::Range<usize> {
        match self.bound.get(letter) {
            Some(&piece) => piece..piece + 1,
            // A board of 0 and 1 is a slip, whatever shapes its digits make.
            None if letter.starts_with(char::is_numeric) => 0..0,
            None => 0..self.puzzle.pieces().len(),
        }
    }

    /// The fitting piece that the letter points to: by its name, or else by its initial.
    fn hinted(&self, Group { letter, fitting, .. }: &Group) -> Option<usize> {
        let name = |piece: usize| self.puzzle.pieces()[piece].name.as_str();
        let named = fitting.iter().find(|&&piece| name(piece) == *letter);
        let initial = |c: char| c.to_lowercase().eq(letter.to_lowercase().chars());
        named.or_else(|| fitting.iter().find(|&&piece| name(piece).starts_with(initial))).copied()
    }

    fn place(&mut self, group: Group, used: &mut [u32]) -> Result<Placement> {
        let (pieces, hinted) = (self.puzzle.pieces(), self.hinted(&group));
        let Group { letter, cells, fitting } = group;
        let strays = |piece: usize| cells.iter().copied().find(|&c| !pieces[piece].may_cover(c));
        let is_free = |&piece: &usize| {
            pieces[piece].copies.max.is_none_or(|max| used[piece] < max) && strays(piece).is_none()
        };
        let mut free = fitting.iter().copied().filter(is_free);
        let hint = hinted.filter(is_free);
        let Some(piece) = hint.or_else(|| free.next()) else {
            let piece = hinted.unwrap_or(fitting[0]);
            let is = format!("`{letter}` here is piece {}", quote(&pieces[piece].name));
            return Err(match (strays(piece), used[piece]) {
                (Some(cell), _) => self.picture.fault(cell, format!("{is}, outside its region")),
                (_, 0) => {
                    self.picture.fault(cells[0], format!("{is}, of which no copy is allowed"))
                }
                (_, 1) => {
                    self.picture.fault(cells[0], format!("{is}, whose one copy is already placed"))
                }
                (_, all) => self
                    .picture
                    .fault(cells[0], format!("{is}, whose {all} copies are already placed")),
            });
        };
        if let Some(other) = free.next().filter(|_| hint.is_none()) {
            let [taken, other] = [piece, other].map(|piece| quote(&pieces[piece].name));
            let doubt = || format!("took `{letter}` for piece {taken}; {other} has that shape too");
            self.quota.warn(|| self.picture.fault(cells[0], doubt()).to_string());
        }
        used[piece] += 1;
        Ok(Placement::new(piece, cells))
    }

    /// Why a group is no piece.
    fn misfit(&self, Group { letter, cells, .. }: Group) -> String {
        let pieces = self.puzzle.pieces();
        let name = |piece: usize| quote(&pieces[piece].name);
        let group = match cells.len() {
            1 => format!("the lone `{letter}` here"),
            count => format!("this group of {count} `{letter}`"),
        };
        for moves in [Moves::Rotate, Moves::Flip] {
            let freed = pieces.iter().map(|piece| Piece::clone(piece).with_moves(moves));
            let Ok(freer) = self.puzzle.clone().with_pieces(freed.collect()) else { continue };
            if let Some(piece) = self.candidates(letter).find(|&at| fits(&freer, at, &cells)) {
                let way = if moves == Moves::Flip { "flipped over" } else { "turned" };
                return format!(
                    "{group} is piece {} {way}, which needs the moves `{moves}`",
                    name(piece)
                );
            }
        }
        let other = (0..pieces.len()).find(|&piece| fits(self.puzzle, piece, &cells));
        let size = |piece: usize| pieces[piece].shape.cells().len();
        match (self.bound.get(letter), other) {
            (Some(&own), Some(other)) => {
                format!("{group} has the shape of piece {}, not of {}", name(other), name(own))
            }
            (Some(&own), None) if size(own) == cells.len() => {
                format!("{group} does not have the shape of piece {}", name(own))
            }
            (Some(&own), None) => {
                let touching = "; give copies that touch different letters";
                let hint = if cells.len() % size(own) == 0 { touching } else { "" };
                format!("{group} is not piece {}, which has {} cells{hint}", name(own), size(own))
            }
            (None, _) if letter.starts_with(char::is_numeric) => {
                format!("stray '{letter}'; {}", advice(BOARD))
            }
            (None, _) => format!(
                "{group} has the shape of no piece; touching pieces need different letters, \
                 and other {}",
                advice(BOARD)
            ),
        }
    }
}

fn fits(puzzle: &Puzzle, piece: usize, cells: &[Cell]) -> bool {
    puzzle.pieces()[piece].shape.cells().len() == cells.len()
        && puzzle.pose(&Placement::new(piece, cells.into())).is_some()
}
