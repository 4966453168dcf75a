//! Pieces that are lettered on a board, and which pieces they are.
//!
//! A letter that the user gave to a piece as its name can only be that piece. Any other letter is
//! matched by its shape.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::drawing::{BOARD, DIGITS, LEFT_OPEN, advice};
use super::picture::Picture;
use super::quota::Quota;
use super::source::quote;
use crate::checker::geometry::{contacts, forms_on};
use crate::puzzle::{Cell, Grid, Moves, Piece, Placement, Puzzle};
use crate::support::Result;

pub(super) struct Matcher<'a> {
    pub(super) puzzle: &'a Puzzle,
    /// The piece that a letter has to be, where there is one.
    pub(super) bound: HashMap<String, usize>,
    pub(super) quota: &'a Quota,
    pub(super) picture: &'a Picture<'a, 'a>,
    /// Whether a letter that could be several pieces is the first of them.
    pub(super) guesses: bool,
}

/// The pieces by [`Matcher::kind`].
type Kinds = HashMap<(usize, Option<Vec<Cell>>), Vec<usize>>;

/// Larger shapes are few, and are sorted by their size alone.
const MAX_SORTED_CELLS: usize = 1000;

/// Cells of one letter that are one piece.
struct Group<'a> {
    letter: &'a str,
    /// In reading order.
    cells: Vec<Cell>,
    /// The pieces that have its shape.
    fitting: Vec<usize>,
}

impl Matcher<'_> {
    pub(super) fn placements(self, marks: &[(Cell, String)]) -> Result<Vec<Placement>> {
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
        let (mut groups, mut kinds) = (Vec::new(), Kinds::new());
        if letters.keys().any(|&letter| !self.bound.contains_key(letter)) {
            for (index, piece) in self.puzzle.pieces().iter().enumerate() {
                self.quota.check()?;
                kinds.entry(self.kind(piece.shape.cells())).or_default().push(index);
            }
        }
        for (letter, cells) in letters {
            groups.extend(self.groups(letter, cells, &kinds)?);
        }
        // A group with a choice must not take the copy that another one needs.
        groups.sort_by_cached_key(|it| (self.hinted(it).is_empty(), it.fitting.len(), it.cells[0]));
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
    fn groups<'a>(&self, letter: &'a str, all: Vec<Cell>, kinds: &Kinds) -> Result<Vec<Group<'a>>> {
        let (mut left, mut groups) = (BTreeSet::from_iter(all.iter().copied()), Vec::new());
        while let Some(first) = left.pop_first() {
            self.quota.check()?;
            let (mut cells, mut next) = (vec![first], 0);
            while let Some(&cell) = cells.get(next) {
                let stacked = [-1, 1].map(|step| Cell { layer: cell.layer + step, ..cell });
                let beside = self.puzzle.grid().neighbours(cell).chain(stacked);
                cells.extend(beside.filter_map(|cell| left.take(&self.puzzle.wrapped(cell))));
                next += 1;
            }
            cells.sort_unstable();
            let group = self.group(letter, cells, kinds);
            if group.fitting.is_empty() {
                let whole = self.group(letter, all, kinds);
                return match whole.fitting.is_empty() {
                    true => Err(self.picture.fault(first, self.misfit(group))),
                    false => Ok(vec![whole]),
                };
            }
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

    fn group<'a>(&self, letter: &'a str, cells: Vec<Cell>, kinds: &Kinds) -> Group<'a> {
        let mut fitting = match self.candidates(letter) {
            few if few.len() < 2 => few.collect(),
            _ => kinds.get(&self.kind(&cells)).cloned().unwrap_or_default(),
        };
        fitting.retain(|&at| fits(self.puzzle, at, &cells));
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

    /// The fitting pieces that the letter points to: by their name, or else by their initial.
    fn hinted(&self, Group { letter, fitting, .. }: &Group) -> Vec<usize> {
        let name = |piece: usize| self.puzzle.pieces()[piece].name.as_str();
        let initial = |c: char| c.to_lowercase().eq(letter.to_lowercase().chars());
        match fitting.iter().find(|&&piece| name(piece) == *letter) {
            Some(&piece) => vec![piece],
            None => fitting.iter().copied().filter(|&it| name(it).starts_with(initial)).collect(),
        }
    }

    fn place(&self, group: Group, used: &mut [u32]) -> Result<Placement> {
        let (pieces, mut hinted) = (self.puzzle.pieces(), self.hinted(&group));
        hinted.truncate(if self.guesses { 1 } else { usize::MAX });
        let Group { letter, cells, fitting } = group;
        let strays = |piece: usize| cells.iter().copied().find(|&c| !pieces[piece].may_cover(c));
        let is_free = |&piece: &usize| {
            pieces[piece].copies.max.is_none_or(|max| used[piece] < max) && strays(piece).is_none()
        };
        let choice = if hinted.iter().any(is_free) { &hinted } else { &fitting };
        let mut free = choice.iter().copied().filter(is_free);
        let Some(piece) = free.next() else {
            let piece = *hinted.first().unwrap_or(&fitting[0]);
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
        if let Some(other) = free.next().filter(|_| !self.guesses) {
            let [one, other] = [piece, other].map(|piece| pieces[piece].name.escape_debug());
            let cause = format!(
                "`{letter}` here could be piece `{one}` or `{other}`; letter it by its name, or \
                 add a line such as `{letter} = {one}` below the drawing"
            );
            return Err(self.picture.fault(cells[0], cause));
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
            (None, _) if matches!(letter, "0" | "1") => DIGITS.into(),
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

/// Names the first two placed pieces that touch where they may not.
pub(super) fn touching_fault(puzzle: &Puzzle) -> Option<String> {
    let (apart, mut holders) = (puzzle.apart()?, HashMap::new());
    let (first, second) = puzzle.placed().iter().find_map(|own| {
        let mut places = own.cells.iter().flat_map(|&cell| contacts(puzzle, cell));
        places.find_map(|place| {
            Some((*holders.entry(place).or_insert(own), own))
                .filter(|it| it.0.cells[0] != own.cells[0])
        })
    })?;
    let [first, second] = [first, second]
        .map(|it| format!("`{}`, placed at {}", puzzle.pieces()[it.piece].name, it.cells[0]));
    Some(format!("pieces {first}, and {second}, touch, which `apart = {apart}` forbids"))
}
