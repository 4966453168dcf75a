//! Every placement that an answer can hold, or where the goal minimises, a best one. They are found
//! by the verifier's own geometry.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Item, Listed, Region, Subject};
use crate::checker::geometry::{contacts, forms, forms_of, groups, joined, laid};
use crate::puzzle::{Cell, Entry, HoleFilling, Matrix, Moves, Problem, Puzzle};
use crate::support::{Error, Result, Watch};

/// The most cells that all placements together may cover, obstacles not counted, as in solving.
const MAX_PLACEMENT_CELLS: u64 = 200_000_000;

#[derive(Default)]
pub(super) struct Listing {
    pub(super) whole: Region,
    /// The [`Subject::Contact`]s of each open cell, where pieces may not touch.
    contacts: FxHashMap<Cell, Vec<Subject>>,
    /// In hole filling, each hole by its first cell.
    pub(super) holes: FxHashMap<Cell, Vec<Cell>>,
}

impl Listing {
    pub(super) fn new(problem: &Problem, watch: &Watch) -> Result<Self> {
        let mut listing = Self::default();
        match problem {
            Problem::Board(puzzle) => listing.list_board(puzzle, watch)?,
            Problem::Holes(filling) => listing.list_holes(filling, watch)?,
            Problem::Matrix(matrix) => listing.whole.list_matrix(matrix, watch)?,
        }
        Ok(listing)
    }

    /// The contacts of these cells, some of them twice.
    pub(super) fn rims(&self, cells: &[Cell]) -> impl Iterator<Item = Subject> {
        cells.iter().filter_map(|cell| self.contacts.get(cell)).flatten().copied()
    }

    fn find_contacts(&mut self, puzzle: &Puzzle, watch: &Watch) -> Result<()> {
        let mut meetings: FxHashMap<[i32; 3], Vec<(Cell, u8)>> = FxHashMap::default();
        let cells = puzzle.board().open_cells().take_while(|_| puzzle.apart().is_some());
        for (step, cell) in cells.enumerate() {
            watch.check_at(step)?;
            for (place, number) in contacts(puzzle, cell).into_iter().zip(0..) {
                meetings.entry(place).or_default().push((cell, number));
            }
        }
        for meeting in meetings.into_values().filter(|meeting| meeting.len() > 1) {
            let (last, number) = meeting[meeting.len() - 1];
            for (cell, _) in meeting {
                self.contacts.entry(cell).or_default().push(Subject::Contact(last, number));
            }
        }
        Ok(())
    }

    /// A placed piece's cells are required, and no placement that overlaps or touches it is listed.
    fn list_board(&mut self, puzzle: &Puzzle, watch: &Watch) -> Result<()> {
        let (rate, board) = (puzzle.rate()?, puzzle.board());
        let open = board.open_cells().count();
        let fitting = fitting_forms(puzzle, open, watch)?;
        let (mut all, mut item_at) = (Region::default(), vec![None; board.cell_count()]);
        for (index, cell) in board.cells().enumerate().filter(|&(_, cell)| board.is_open(cell)) {
            watch.check_at(all.items.len())?;
            item_at[index] = Some(all.add(Subject::Cell(cell), puzzle.must_cover(cell).into(), 1));
        }
        self.find_contacts(puzzle, watch)?;
        let places = self.contacts.values().flatten().sorted_unstable().dedup();
        let places: FxHashMap<_, _> = places.map(|&place| (place, all.add(place, 0, 1))).collect();
        let items_of = |cells: &[Cell]| {
            let own = cells.iter().filter_map(|&cell| item_at[board.index(cell)?]);
            let mut items = Vec::with_capacity(cells.len() + 1);
            items.extend(own.chain(self.rims(cells).map(|place| places[&place])));
            items.sort_unstable();
            items.dedup();
            items
        };
        let taken = FxHashSet::from_iter(puzzle.placed().iter().flat_map(|it| items_of(&it.cells)));

        let mut cells = Vec::new();
        for (index, piece) in puzzle.pieces().iter().enumerate() {
            let size = piece.shape.cells().len();
            let (min, room) = (piece.copies.min, (open / size) as u32);
            let max = piece.copies.max.unwrap_or(room).min(room);
            let copies =
                (min > 0 || max < room).then(|| all.add(Subject::Copies(index), min, max.max(min)));
            let (is_spare, mut seen) = (puzzle.has_spare_copies(index), FxHashSet::default());
            for form in &fitting[index] {
                for (step, start) in board.open_cells().enumerate() {
                    if step % (4096 / size + 1) == 0 {
                        watch.check()?;
                    }
                    let Some(laid) = laid(puzzle, form, start) else { continue };
                    cells.clear();
                    // Backwards, as the last cell is the likeliest to leave the board.
                    cells
                        .extend(laid.rev().take_while(|&c| board.is_open(c) && piece.may_cover(c)));
                    cells.sort_unstable();
                    cells.dedup();
                    if cells.len() < size || puzzle.wrap().is_some() && !seen.insert(cells.clone())
                    {
                        continue;
                    }
                    let mut items = items_of(&cells);
                    let is_free = is_spare && !items.iter().any(|item| taken.contains(item));
                    if let Some(value) = puzzle.worth_of(rate, piece, cells.iter().copied())
                        && (is_free || puzzle.is_placed(index, &cells))
                    {
                        items.extend(copies);
                        all.place(items, index, value, Vec::new());
                    }
                }
            }
        }
        self.whole = all;
        Ok(())
    }

    fn list_holes(&mut self, filling: &HoleFilling, watch: &Watch) -> Result<()> {
        let cells = filling.board().open_cells().count() + filling.table().open_cells().count();
        check_memory(cells, 0, cells, watch)?;
        let (all, holes, mut shapes) = (&mut self.whole, groups(filling.board()), HashMap::new());
        let items = holes.iter().map(|hole| all.add(Subject::Cell(hole[0]), 0, 1)).collect_vec();
        for (index, piece) in groups(filling.table()).iter().enumerate() {
            watch.check_at(index)?;
            let first = || (all.add(Subject::Copies(index), 0, 0), index);
            let (copies, _) =
                shapes.entry(forms(piece, Moves::Rotate, false)).or_insert_with(first);
            all.items[*copies as usize].max += 1;
        }
        for (hole, item) in holes.into_iter().zip(items) {
            watch.check_at(item as usize)?;
            if let Some(&(copies, piece)) = shapes.get(&forms(&hole, Moves::Rotate, false)) {
                all.place(vec![item, copies], piece, hole.len() as u32, Vec::new());
                self.holes.insert(hole[0], hole);
            }
        }
        Ok(())
    }
}

impl Region {
    /// Returns the new item's index.
    fn add(&mut self, subject: Subject, min: u32, max: u32) -> u32 {
        self.items.push(Item { subject, min, max });
        self.items.len() as u32 - 1
    }

    fn place(&mut self, items: Vec<u32>, piece: usize, value: u32, colours: Vec<(u32, u32)>) {
        let (items, piece, colours) = (items.into(), piece as u32, colours.into());
        self.placements.push(Listed { items, piece, value, colours });
    }

    fn list_matrix(&mut self, matrix: &Matrix, watch: &Watch) -> Result<()> {
        let count = matrix.items.len();
        check_memory(count, matrix.options.len(), matrix.options.size(), watch)?;
        let (mut is_coloured, mut degrees) = (vec![false; count], vec![0; count]);
        for entry in matrix.options.iter().flatten() {
            is_coloured[entry.item as usize] |= entry.colour.is_some();
            degrees[entry.item as usize] += 1;
        }
        for ((index, item), degree) in matrix.items.iter().enumerate().zip(degrees) {
            let (min, max) = item.uses.clone().map_or((0, 1), |range| range.into_inner());
            let least = min.min(degree + 1);
            match max {
                1 => self.add(Subject::Single(index), min, 1),
                _ => self.add(Subject::Copies(index), least, max.min(degree).max(least)),
            };
        }
        for (index, (option, worth)) in matrix.options.iter().zip(matrix.worths()?).enumerate() {
            watch.check_at(index)?;
            let (coloured, plain): (Vec<&Entry>, Vec<_>) =
                option.iter().partition(|entry| is_coloured[entry.item as usize]);
            let mut items = plain.iter().map(|entry| entry.item).collect_vec();
            let own = || items.iter().map(|&item| self.items[item as usize]);
            let Some(value) = worth.filter(|_| own().all(|item| item.max > 0)) else { continue };
            if !own().any(|item| item.is_cell()) {
                items.push(self.add(Subject::Option(index), 0, 1));
            }
            // A use without a colour gets one that nothing else has.
            let unique = (matrix.colours.len() + index) as u32;
            let colours = coloured.iter().map(|entry| (entry.item, entry.colour.unwrap_or(unique)));
            self.place(items, index, value, colours.collect());
        }
        Ok(())
    }
}

/// For the list, and the atlas and weights that go with it.
fn check_memory(items: usize, placements: usize, uses: usize, watch: &Watch) -> Result<()> {
    let bytes = 250 * (items + placements) + 24 * uses;
    watch.claim(bytes, "the checker's list of placements").map(drop)
}

/// For each piece, the forms that fit within the board's sides, unless their placements are too many.
fn fitting_forms(puzzle: &Puzzle, open: usize, watch: &Watch) -> Result<Vec<Vec<Vec<Cell>>>> {
    let places = |form: &Vec<Cell>| {
        let along = |axis: usize| {
            let steps = || form.iter().map(|cell| cell.axes()[axis]);
            let span = steps().fold(0, i32::max).abs_diff(steps().fold(0, i32::min)) as usize;
            puzzle.board().extent()[axis].saturating_sub(if joined(puzzle)[axis] {
                0
            } else {
                span
            })
        };
        (along(0) * along(1) * along(2)).min(open) as u64
    };
    // Pieces that may not touch use several items for each cell.
    let factor = if puzzle.apart().is_some() { 4 } else { 1 };
    let (mut fitting, mut cells, mut placements) = (Vec::new(), 0, 0);
    for piece in puzzle.pieces() {
        watch.check()?;
        let size = piece.shape.cells().len();
        let all = (size <= open && piece.copies.max != Some(0)).then(|| forms_of(puzzle, piece));
        let own = all.into_iter().flatten().filter(|form| places(form) > 0).collect_vec();
        let count: u64 = own.iter().map(places).sum();
        (placements, cells) = (placements + count, cells + count * (factor * size) as u64);
        if cells > MAX_PLACEMENT_CELLS {
            return Err(Error::TooLarge(format!(
                "the placements would cover more than {MAX_PLACEMENT_CELLS} cells in all, \
                 which is the limit for a certified bound"
            )));
        }
        fitting.push(own);
    }
    check_memory(factor * open, placements as usize, cells as usize, watch).map(|()| fitting)
}
