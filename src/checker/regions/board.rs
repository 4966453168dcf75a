//! Every placement of a board puzzle that an answer can hold, or where the goal minimises, a best one.
//!
//! A placed piece's cells are required, and no placement that overlaps or touches it is listed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{Item, Listed, Region, Subject, check_memory};
use crate::checker::geometry::{contacts, forms_of, joined, laid};
use crate::puzzle::{Cell, Puzzle};
use crate::support::{Error, Result, Watch};

/// The most cells that all placements together may cover, obstacles not counted, as in solving.
const MAX_PLACEMENT_CELLS: u64 = 200_000_000;

/// For each piece, the forms that fit within the board's sides, unless their placements are too many.
fn fitting_forms(puzzle: &Puzzle, open: usize, watch: &Watch) -> Result<Vec<Vec<Vec<Cell>>>> {
    let board = puzzle.board();
    let places = |form: &[Cell]| {
        let along = |axis: usize| {
            let steps = || form.iter().map(|cell| cell.axes()[axis]);
            let span = steps().fold(0, i32::max).abs_diff(steps().fold(0, i32::min));
            board.extent()[axis].saturating_sub(if joined(puzzle)[axis] {
                0
            } else {
                span as usize
            })
        };
        (along(0) * along(1) * along(2)).min(open) as u64
    };
    // Pieces that may not touch use several items for each cell.
    let factor = if puzzle.apart().is_some() { 4 } else { 1 };
    let (mut fitting, mut cells, mut placements) = (Vec::new(), 0, 0);
    for piece in puzzle.pieces() {
        watch.check()?;
        let (size, mut own) = (piece.shape.cells().len(), Vec::new());
        if size <= open && piece.copies.max != Some(0) {
            own.extend(forms_of(puzzle, piece));
        }
        own.retain(|form| places(form) > 0);
        cells += own.iter().map(|form| places(form) * (factor * size) as u64).sum::<u64>();
        placements += own.iter().map(|form| places(form) as usize).sum::<usize>();
        if cells > MAX_PLACEMENT_CELLS {
            return Err(Error::TooLarge(format!(
                "the placements would cover more than {MAX_PLACEMENT_CELLS} cells in all, \
                 which is the limit for a certified bound"
            )));
        }
        fitting.push(own);
    }
    check_memory(factor * open, placements, cells as usize, watch)?;
    Ok(fitting)
}

/// The [`Subject::Contact`]s of each open cell, where pieces may not touch.
pub(super) type Contacts = FxHashMap<Cell, Vec<Subject>>;

pub(super) fn contacts_by_cell(puzzle: &Puzzle, watch: &Watch) -> Result<Contacts> {
    let mut meetings: FxHashMap<[i32; 3], (Subject, Vec<Cell>)> = FxHashMap::default();
    let cells = puzzle.board().open_cells().take_while(|_| puzzle.apart().is_some());
    for (step, cell) in cells.enumerate() {
        watch.check_at(step)?;
        for (place, number) in contacts(puzzle, cell).into_iter().zip(0..) {
            let meeting = meetings.entry(place).or_insert((Subject::Cell(cell), Vec::new()));
            meeting.0 = Subject::Contact(cell, number);
            meeting.1.push(cell);
        }
    }
    let mut by_cell = Contacts::default();
    for (subject, cells) in meetings.into_values().filter(|(_, cells)| cells.len() > 1) {
        cells.into_iter().for_each(|cell| by_cell.entry(cell).or_default().push(subject));
    }
    Ok(by_cell)
}

pub(super) fn list_board(puzzle: &Puzzle, watch: &Watch) -> Result<Region> {
    let rate = puzzle.rate()?;
    let board = puzzle.board();
    let open = board.open_cells().count();
    let fitting = fitting_forms(puzzle, open, watch)?;
    let mut all = Region::default();
    let mut item_at = vec![None; board.cell_count()];
    for (index, cell) in board.cells().enumerate().filter(|&(_, cell)| board.is_open(cell)) {
        watch.check_at(all.items.len())?;
        item_at[index] = Some(all.items.len() as u32);
        all.items.push(Item {
            subject: Subject::Cell(cell),
            min: puzzle.must_cover(cell).into(),
            max: 1,
        });
    }
    let contacts = contacts_by_cell(puzzle, watch)?;
    let mut places: Vec<Subject> = contacts.values().flatten().copied().collect();
    places.sort_unstable();
    places.dedup();
    all.items.extend(places.iter().map(|&subject| Item { subject, min: 0, max: 1 }));
    let items_of = |cells: &[Cell]| {
        let rims = cells.iter().filter_map(|cell| contacts.get(cell)).flatten();
        let rims = rims.filter_map(|place| Some((open + places.binary_search(place).ok()?) as u32));
        let own = cells.iter().filter_map(|&cell| item_at[board.index(cell)?]);
        let mut items = Vec::with_capacity(cells.len() + 1);
        items.extend(own.chain(rims));
        items.sort_unstable();
        items.dedup();
        items
    };
    let taken: FxHashSet<u32> = puzzle.placed().iter().flat_map(|it| items_of(&it.cells)).collect();

    let mut cells = Vec::new();
    for (index, piece) in puzzle.pieces().iter().enumerate() {
        let room = (open / piece.shape.cells().len()) as u32;
        let (min, max) = (piece.copies.min, piece.copies.max.unwrap_or(room).min(room));
        let copies = (min > 0 || max < room).then_some(all.items.len() as u32);
        all.items.extend(copies.map(|_| Item {
            subject: Subject::Copies(index),
            min,
            max: max.max(min),
        }));
        let (is_spare, mut seen) = (puzzle.has_spare_copies(index), FxHashSet::default());
        for form in &fitting[index] {
            watch.check()?;
            for (step, start) in board.open_cells().enumerate() {
                if step % (4096 / form.len() + 1) == 0 {
                    watch.check()?;
                }
                let Some(laid) = laid(puzzle, form, start) else { continue };
                cells.clear();
                // Backwards, as the last cell is the likeliest to leave the board.
                cells.extend(laid.rev().take_while(|&it| board.is_open(it) && piece.may_cover(it)));
                cells.sort_unstable();
                cells.dedup();
                if cells.len() < form.len()
                    || puzzle.wrap().is_some() && !seen.insert(cells.clone())
                {
                    continue;
                }
                let mut items = items_of(&cells);
                let is_free = is_spare && !items.iter().any(|item| taken.contains(item));
                let worth = puzzle.worth_of(rate, piece, cells.iter().copied());
                if let Some(value) = worth.filter(|_| is_free || puzzle.is_placed(index, &cells)) {
                    items.extend(copies);
                    let (items, piece) = (items.into(), index as u32);
                    all.placements.push(Listed { items, piece, value, ..Listed::default() });
                }
            }
        }
    }
    Ok(all)
}
