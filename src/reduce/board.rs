//! A board puzzle as a cover: an option per orientation per anchor.

use super::Reduction;
use super::orient::{Turn, orientations, plus};
use crate::cover::{Cover, Item};
use crate::puzzle::{Board, Cell, Goal, Puzzle};
use crate::support::{Error, Result, Watch};

/// The most cells that all placements together may cover, obstacles not counted.
const MAX_PLACEMENT_CELLS: u64 = 200_000_000;

/// One orientation of one piece.
struct Form {
    piece: u32,
    tally: Option<u32>,
    value: u32,
    offsets: Vec<Cell>,
    /// The anchors, per axis, at which the form stays within the board's sides.
    anchors: [std::ops::Range<i32>; 3],
}

pub(super) fn reduce(puzzle: &Puzzle, watch: &Watch) -> Result<Reduction> {
    let board = puzzle.board();
    let open = board.open_cells().count();
    let (forms, tallies) = forms_and_tallies(puzzle, open, watch)?;
    let places =
        |form: &Form| form.anchors.iter().map(|range| range.len()).product::<usize>().min(open);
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
    let cells = board.open_cells().map(|cell| Item::cell(puzzle.must_cover(cell)));
    let mut cover = Cover::new(cells.collect(), tallies);
    cover.sites = board.open_cells().map(Cell::axes).collect();

    let (mut origins, mut items) = (Vec::new(), Vec::new());
    let reach = [0, 1, 2].map(|axis| {
        let ranges = || forms.iter().map(|form| &form.anchors[axis]);
        ranges().map(|range| range.start).min().unwrap_or(0)
            ..ranges().map(|range| range.end).max().unwrap_or(0)
    });
    let anchors = board.open_cells().filter(|&anchor| lies_within(anchor, &reach));
    let tries = anchors.flat_map(|anchor| forms.iter().map(move |form| (anchor, form)));
    for (step, (anchor, form)) in tries.enumerate() {
        watch.check_at(step)?;
        if !lies_within(anchor, &form.anchors) {
            continue;
        }
        let item = |&offset: &Cell| item_at[board.index(plus(anchor, offset))?];
        items.clear();
        items.extend(form.offsets.iter().map_while(item));
        if items.len() == form.offsets.len() {
            cover.add_option(items.iter().copied().chain(form.tally), form.value);
            origins.push(form.piece);
            if origins.len().is_power_of_two() {
                drop(watch.claim(
                    Cover::bytes_for(0, origins.len(), cover.options.size()),
                    "more placements",
                )?);
            }
        }
    }
    Ok(Reduction { cover, origins, holes: Vec::new(), forbidden: None })
}

fn lies_within(cell: Cell, ranges: &[std::ops::Range<i32>; 3]) -> bool {
    ranges.iter().zip(cell.axes()).all(|(range, at)| range.contains(&at))
}

/// A piece gets a tally only when its copy range can bind.
fn forms_and_tallies(
    puzzle: &Puzzle,
    open: usize,
    watch: &Watch,
) -> Result<(Vec<Form>, Vec<Item>)> {
    let turns = Turn::all(puzzle.moves(), puzzle.board().is_solid());
    let (mut forms, mut tallies) = (Vec::new(), Vec::new());
    let mut placement_cells = 0;
    for (index, piece) in puzzle.pieces().iter().enumerate() {
        let size = piece.shape.cells().len();
        watch.check_at(index)?;
        let _claim = watch.claim(2 * size * turns.len() * size_of::<Cell>(), "turning a piece")?;
        let room = (open / size) as u32;
        let (min, max) = (piece.copies.min, piece.copies.max.unwrap_or(room).min(room));
        let tally = (min > 0 || max < room).then(|| {
            tallies.push(Item { min, max: max.max(min) });
            (open + tallies.len() - 1) as u32
        });
        if max == 0 {
            continue;
        }
        let value = if puzzle.goal() == Goal::Tile { 0 } else { puzzle.value_of(piece) };
        for offsets in orientations(piece.shape.cells(), &turns) {
            let anchors = anchor_ranges(puzzle.board(), &offsets);
            let places = anchors.iter().map(|range| range.len()).product::<usize>().min(open);
            placement_cells += (places * size) as u64;
            if placement_cells > MAX_PLACEMENT_CELLS {
                return Err(Error::TooLarge(format!(
                    "the placements would cover more than {MAX_PLACEMENT_CELLS} cells in all, \
                     which is the limit; use a smaller board, or fewer or smaller pieces"
                )));
            }
            if places > 0 {
                forms.push(Form { piece: index as u32, tally, value, offsets, anchors });
            }
        }
    }
    Ok((forms, tallies))
}

fn anchor_ranges(board: &Board, offsets: &[Cell]) -> [std::ops::Range<i32>; 3] {
    [0, 1, 2].map(|axis| {
        let along = || offsets.iter().map(|offset| offset.axes()[axis]);
        let (low, high) = (along().fold(0, i32::min), along().fold(0, i32::max));
        -low..board.extent()[axis] as i32 - high
    })
}
