//! A board puzzle as a cover: an option per orientation per anchor.
//!
//! An option's anchor is its first cell in reading order, which round a wrap may be any of the
//! piece's cells.

use super::Reduction;
use super::contacts::Contacts;
use super::orient::{Turn, minus, orientations, plus};
use crate::cover::{Cover, Item, Surface};
use crate::puzzle::{Cell, Goal, Piece, Puzzle};
use crate::support::{Error, Result, Watch};

/// The most cells that all placements together may cover, obstacles not counted.
const MAX_PLACEMENT_CELLS: u64 = 200_000_000;

/// One orientation of one piece.
pub(crate) struct Form {
    piece: u32,
    /// Counted from the first tally.
    tally: Option<u32>,
    /// Whether more copies may join those that are placed.
    is_spare: bool,
    /// The kind of cell at the anchor, and the way from there to each cell.
    kind: usize,
    pub(crate) offsets: Vec<Cell>,
    /// The anchors, per axis, at which the form stays within the board's sides.
    anchors: [std::ops::Range<i32>; 3],
}

impl Form {
    pub(crate) fn all(puzzle: &Puzzle, watch: &Watch) -> Result<Vec<Self>> {
        Ok(forms_and_tallies(puzzle, puzzle.board().open_cells().count(), watch)?.0)
    }

    /// Its cells before any wrap, unless it would leave the board's sides.
    pub(crate) fn at(&self, anchor: Cell) -> Option<impl Iterator<Item = Cell>> {
        lies_within(anchor, &self.anchors)
            .then(|| self.offsets.iter().map(move |&it| plus(anchor, it)))
    }
}

pub(super) fn reduce(puzzle: &Puzzle, watch: &Watch) -> Result<Reduction> {
    let rate = puzzle.rate()?;
    let (board, wraps) = (puzzle.board(), puzzle.wrap().is_some());
    let open = board.open_cells().count();
    let (forms, tallies) = forms_and_tallies(puzzle, open, watch)?;
    // Round a wrap, there is a form for each cell of a piece, and one of them makes each option.
    let places = |form: &Form| {
        places(&form.anchors, open).div_ceil(if wraps { form.offsets.len() } else { 1 })
    };
    let most_options: usize = forms.iter().map(places).sum();
    let most_uses = forms.iter().map(|form| places(form) * (form.offsets.len() + 1)).sum();
    let mut bytes = 2 * Cover::bytes_for(open, most_options, most_uses);
    // Obstacles leave far fewer placements than that, so only an open board is judged beforehand.
    if open < board.cell_count() {
        bytes = Cover::bytes_for(open, 0, 0);
    }
    let _claim = watch.claim(bytes + 8 * board.cell_count(), "the placements")?;
    let mut item_at = vec![None; board.cell_count()];
    for (item, index) in board.open_cells().filter_map(|cell| board.index(cell)).enumerate() {
        watch.check_at(item)?;
        item_at[index] = Some(item as u32);
    }
    let mut sites: Vec<[i32; 3]> = board.open_cells().map(Cell::axes).collect();
    let contacts = Contacts::new(puzzle, &sites, watch)?;
    sites.extend(&contacts.sites);
    let mut cells: Vec<Item> =
        board.open_cells().map(|it| Item::cell(puzzle.must_cover(it))).collect();
    cells.resize(sites.len(), Item::cell(false));
    let mut cover = Cover::new(cells, tallies);
    cover.sites = sites;
    cover.surface = Surface { grid: puzzle.grid(), periods: puzzle.periods() };

    let placed = puzzle.placed().iter().flat_map(|placement| &placement.cells);
    let mut taken: Vec<u32> = placed.filter_map(|&cell| item_at[board.index(cell)?]).collect();
    contacts.extend(&mut taken);
    taken.sort_unstable();

    let (mut origins, mut items, lattice) = (Vec::new(), Vec::new(), puzzle.grid().lattice());
    let reach = [0, 1, 2].map(|axis| {
        let ranges = || forms.iter().map(|form| &form.anchors[axis]);
        ranges().map(|range| range.start).min().unwrap_or(0)
            ..ranges().map(|range| range.end).max().unwrap_or(0)
    });
    let anchors = board.open_cells().filter(|&anchor| lies_within(anchor, &reach));
    let tries = anchors.flat_map(|anchor| forms.iter().map(move |form| (anchor, form)));
    for (step, (anchor, form)) in tries.enumerate() {
        watch.check_at(step)?;
        if !lies_within(anchor, &form.anchors) || lattice.kind(anchor) != form.kind {
            continue;
        }
        let piece = &puzzle.pieces()[form.piece as usize];
        let item = |&offset: &Cell| {
            let cell = plus(anchor, offset);
            let cell =
                if wraps { Some(puzzle.wrapped(cell)).filter(|&it| it >= anchor)? } else { cell };
            item_at[board.index(cell)?].filter(|_| piece.may_cover(cell))
        };
        items.clear();
        items.extend(form.offsets.iter().map_while(item));
        if items.len() < form.offsets.len() {
            continue;
        } else if wraps {
            items.sort_unstable();
        }
        contacts.extend(&mut items);
        let site = |&item: &u32| Cell::from_axes(cover.sites[item as usize]);
        let cells = || items[..form.offsets.len()].iter().map(site);
        let is_free = taken.is_empty()
            || form.is_spare && items.iter().all(|item| taken.binary_search(item).is_err());
        if !is_free && !puzzle.is_placed(form.piece as usize, &cells().collect::<Vec<_>>()) {
            continue;
        }
        let worth = if puzzle.goal() == Goal::Tile {
            Some(0)
        } else {
            puzzle.worth_of(rate, piece, cells())
        };
        let Some(worth) = worth else { continue };
        let tally = form.tally.map(|tally| cover.cells as u32 + tally);
        cover.add_option(items.iter().copied().chain(tally), worth);
        origins.push(form.piece);
        if origins.len().is_power_of_two() {
            let bytes = Cover::bytes_for(0, origins.len(), cover.options.size());
            drop(watch.claim(bytes, "more placements")?);
        }
    }
    Ok(Reduction { cover, open, origins, ..Reduction::default() })
}

fn places(anchors: &[std::ops::Range<i32>; 3], open: usize) -> usize {
    anchors.iter().map(|range| range.len()).product::<usize>().min(open)
}

fn check_size(placement_cells: usize) -> Result<()> {
    if placement_cells as u64 <= MAX_PLACEMENT_CELLS {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "the placements would cover more than {MAX_PLACEMENT_CELLS} cells in all, \
         which is the limit; use a smaller board, or fewer or smaller pieces"
    )))
}

fn lies_within(cell: Cell, ranges: &[std::ops::Range<i32>; 3]) -> bool {
    ranges.iter().zip(cell.axes()).all(|(range, at)| range.contains(&at))
}

/// Adds a tally for `piece` if its range of copies can bind on `open` cells. Returns its place among
/// `tallies`, and the most copies that there is room for.
pub(super) fn tally_of(piece: &Piece, open: usize, tallies: &mut Vec<Item>) -> (Option<u32>, u32) {
    let room = (open / piece.shape.cells().len()) as u32;
    let (min, max) = (piece.copies.min, piece.copies.max.unwrap_or(room).min(room));
    let tally = (min > 0 || max < room).then_some(tallies.len() as u32);
    tallies.extend(tally.map(|_| Item { min, max: max.max(min) }));
    (tally, max)
}

fn forms_and_tallies(
    puzzle: &Puzzle,
    open: usize,
    watch: &Watch,
) -> Result<(Vec<Form>, Vec<Item>)> {
    let (mut forms, mut tallies) = (Vec::new(), Vec::new());
    let mut placement_cells = 0;
    for (index, piece) in puzzle.pieces().iter().enumerate() {
        let size = piece.shape.cells().len();
        watch.check_at(index)?;
        let turns = Turn::all(puzzle.grid(), puzzle.moves_of(piece), puzzle.board().is_solid());
        let _claim = watch.claim(2 * size * turns.len() * size_of::<Cell>(), "turning a piece")?;
        let (tally, max) = tally_of(piece, open, &mut tallies);
        if max == 0 {
            continue;
        }
        let (mut own, is_spare) = (Vec::new(), puzzle.has_spare_copies(index));
        // Pieces that may not touch use several items for each cell.
        let weight = size * if puzzle.apart().is_some() { 4 } else { 1 };
        for cells in orientations(piece.shape.cells(), &turns) {
            let places = places(&anchor_ranges(puzzle, &seen_from(cells[0], &cells)), open);
            let pivots = if puzzle.wrap().is_some() { size } else { 1 };
            placement_cells += weight * if places > 0 { places.max(pivots) } else { 0 };
            check_size(placement_cells)?;
            if places > 0 {
                drop(watch.claim(pivots * size * size_of::<Cell>(), "turning a piece")?);
                for &pivot in &cells[..pivots] {
                    watch.check_at(own.len() * 64 + 63)?;
                    own.extend(wound(puzzle, pivot, &cells));
                }
            }
        }
        own.sort_unstable();
        own.dedup();
        forms.extend(own.into_iter().map(|(kind, offsets)| {
            let anchors = anchor_ranges(puzzle, &offsets);
            Form { piece: index as u32, tally, is_spare, kind, offsets, anchors }
        }));
    }
    Ok((forms, tallies))
}

fn seen_from(pivot: Cell, cells: &[Cell]) -> Vec<Cell> {
    cells.iter().map(|&cell| minus(cell, pivot)).collect()
}

/// The kind of `pivot`, and the sorted offsets from it round the wrap. `None` if `cells` overlap
/// themselves there, or if one would always come before the pivot.
fn wound(puzzle: &Puzzle, pivot: Cell, cells: &[Cell]) -> Option<(usize, Vec<Cell>)> {
    let mut offsets = seen_from(pivot, cells);
    if puzzle.wrap().is_some() {
        offsets.iter_mut().for_each(|offset| *offset = puzzle.wrapped(*offset));
        offsets.sort_unstable();
        offsets.dedup();
    }
    let may_lead = (offsets[0].layer, offsets[0].row) >= (0, 0);
    (may_lead && offsets.len() == cells.len())
        .then(|| (puzzle.grid().lattice().kind(pivot), offsets))
}

fn anchor_ranges(puzzle: &Puzzle, offsets: &[Cell]) -> [std::ops::Range<i32>; 3] {
    [0, 1, 2].map(|axis| {
        let is_bounded = puzzle.periods()[axis] == 0;
        let along = || offsets.iter().map(|offset| offset.axes()[axis]).filter(|_| is_bounded);
        let (low, high) = (along().fold(0, i32::min), along().fold(0, i32::max));
        -low..puzzle.board().extent()[axis] as i32 - high
    })
}
