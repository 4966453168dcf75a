//! Every placement of a problem, found by the verifier's own geometry, in independent regions.
//!
//! Certificates refer to regions, items and placements by their position here. So the order is
//! part of the certificate format and must never change within a version.

use std::collections::HashMap;

use super::split::split;
use crate::checker::geometry::{forms, groups};
use crate::puzzle::{Cell, Goal, HoleFilling, Matrix, Moves, Problem, Puzzle};
use crate::support::{Error, Result, Watch};

/// The most cells that all placements together may cover, obstacles not counted, as in solving.
const MAX_PLACEMENT_CELLS: u64 = 200_000_000;

/// What an item stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    /// A cell of the board, or the hole that starts there.
    Cell(Cell),
    /// A matrix's item that is used at most once.
    Single(usize),
    /// A matrix's option that has no such item, and is itself chosen at most once.
    Option(usize),
    /// The copies of a piece, the table's pieces shaped like this one, or a matrix's item with a
    /// multiplicity.
    Copies(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub(crate) subject: Subject,
    pub(crate) min: u32,
    pub(crate) max: u32,
}

impl Item {
    /// Whether two placements that use it overlap. These items come first.
    pub(crate) fn is_cell(&self) -> bool {
        !matches!(self.subject, Subject::Copies(_))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Listed {
    /// Ascending. The first is a cell.
    pub(crate) items: Box<[u32]>,
    /// The piece, the first piece of that shape on the table, or the matrix's option.
    pub(crate) piece: u32,
    pub(crate) value: u32,
    /// A matrix's coloured items, each with its colour.
    pub(crate) colours: Box<[(u32, u32)]>,
}

/// Placements that share nothing with any others.
#[derive(Debug, Default)]
pub(crate) struct Region {
    pub(crate) items: Vec<Item>,
    /// Sorted by their items.
    pub(crate) placements: Vec<Listed>,
    /// Every solution is worth at least this much here.
    pub(crate) floor: i64,
}

/// When any solution will do, a placement is worth the required cells that it covers. Then all
/// solutions are worth the floor, and a lower bound than that rules them out.
pub(crate) fn regions(problem: &Problem, watch: &Watch) -> Result<Vec<Region>> {
    let mut whole = match problem {
        Problem::Board(puzzle) => list_board(puzzle, watch)?,
        Problem::Holes(filling) => list_holes(filling, watch)?,
        Problem::Matrix(matrix) => list_matrix(matrix, watch)?,
    };
    let is_tiling = problem.goal() == Goal::Tile;
    let demand = |item: &Item| if is_tiling && item.is_cell() { item.min } else { 0 };
    if is_tiling {
        for (step, placement) in whole.placements.iter_mut().enumerate() {
            watch.check_at(step)?;
            placement.value =
                placement.items.iter().map(|&item| demand(&whole.items[item as usize])).sum();
        }
    }
    let mut regions = split(whole, watch)?;
    for region in &mut regions {
        region.floor = region.items.iter().map(|item| i64::from(demand(item))).sum();
    }
    Ok(regions)
}

/// For each piece, the forms that fit within the board's sides, unless their placements are too many.
fn fitting_forms(puzzle: &Puzzle, open: usize, watch: &Watch) -> Result<Vec<Vec<Vec<Cell>>>> {
    let board = puzzle.board();
    let places = |form: &[Cell]| {
        let along = |axis: usize| {
            let steps = || form.iter().map(|cell| cell.axes()[axis]);
            let span = steps().fold(0, i32::max).abs_diff(steps().fold(0, i32::min));
            board.extent()[axis].saturating_sub(span as usize)
        };
        (along(0) * along(1) * along(2)).min(open) as u64
    };
    let (mut fitting, mut cells, mut placements) = (Vec::new(), 0, 0);
    for piece in puzzle.pieces() {
        watch.check()?;
        let (size, mut own) = (piece.shape.cells().len(), Vec::new());
        if size <= open && piece.copies.max != Some(0) {
            own.extend(forms(piece.shape.cells(), puzzle.moves(), board.is_solid()));
        }
        own.retain(|form| places(form) > 0);
        cells += own.iter().map(|form| places(form) * size as u64).sum::<u64>();
        placements += own.iter().map(|form| places(form) as usize).sum::<usize>();
        if cells > MAX_PLACEMENT_CELLS {
            return Err(Error::TooLarge(format!(
                "the placements would cover more than {MAX_PLACEMENT_CELLS} cells in all, \
                 which is the limit for a certified bound"
            )));
        }
        fitting.push(own);
    }
    check_memory(open, placements, cells as usize, watch)?;
    Ok(fitting)
}

/// The list, and the atlas and weights that go with it.
fn check_memory(items: usize, placements: usize, uses: usize, watch: &Watch) -> Result<()> {
    watch
        .claim(250 * items + 250 * placements + 24 * uses, "the checker's list of placements")
        .map(drop)
}

fn list_board(puzzle: &Puzzle, watch: &Watch) -> Result<Region> {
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
    for (index, piece) in puzzle.pieces().iter().enumerate() {
        let room = (open / piece.shape.cells().len()) as u32;
        let (min, max) = (piece.copies.min, piece.copies.max.unwrap_or(room).min(room));
        let copies = (min > 0 || max < room).then_some(all.items.len() as u32);
        all.items.extend(copies.map(|_| Item {
            subject: Subject::Copies(index),
            min,
            max: max.max(min),
        }));
        for form in &fitting[index] {
            watch.check()?;
            for (step, at) in board.open_cells().enumerate() {
                if step % (4096 / form.len() + 1) == 0 {
                    watch.check()?;
                }
                let moved =
                    |c: &Cell| Cell::new(at.layer + c.layer, at.row + c.row, at.column + c.column);
                // Backwards, as the last cell is the likeliest to leave the board.
                let cells = form.iter().rev().map(|cell| item_at[board.index(moved(cell))?]);
                if let Some(items) = cells.chain(copies.map(Some)).collect() {
                    let value = puzzle.value_of(piece);
                    all.placements.push(Listed {
                        items,
                        piece: index as u32,
                        value,
                        ..Listed::default()
                    });
                }
            }
        }
    }
    Ok(all)
}

fn list_holes(filling: &HoleFilling, watch: &Watch) -> Result<Region> {
    let cells = filling.board().open_cells().count() + filling.table().open_cells().count();
    check_memory(cells, 0, cells, watch)?;
    let holes = groups(filling.board());
    let hole = |cells: &Vec<Cell>| Item { subject: Subject::Cell(cells[0]), min: 0, max: 1 };
    let mut all = Region { items: holes.iter().map(hole).collect(), ..Region::default() };
    let mut shapes = HashMap::new();
    for (index, piece) in groups(filling.table()).iter().enumerate() {
        watch.check_at(index)?;
        let (copies, _) = *shapes.entry(forms(piece, Moves::Rotate, false)).or_insert_with(|| {
            all.items.push(Item { subject: Subject::Copies(index), min: 0, max: 0 });
            (all.items.len() as u32 - 1, index as u32)
        });
        all.items[copies as usize].max += 1;
    }
    for (cells, hole) in holes.iter().zip(0..) {
        watch.check_at(hole as usize)?;
        if let Some(&(copies, piece)) = shapes.get(&forms(cells, Moves::Rotate, false)) {
            let value = cells.len() as u32;
            all.placements.push(Listed {
                items: [hole, copies].into(),
                piece,
                value,
                ..Listed::default()
            });
        }
    }
    Ok(all)
}

fn list_matrix(matrix: &Matrix, watch: &Watch) -> Result<Region> {
    check_memory(matrix.items.len(), matrix.options.len(), matrix.options.size(), watch)?;
    let (mut is_coloured, mut degrees) =
        (vec![false; matrix.items.len()], vec![0; matrix.items.len()]);
    for entry in matrix.options.iter().flatten() {
        is_coloured[entry.item as usize] |= entry.colour.is_some();
        degrees[entry.item as usize] += 1;
    }
    let mut all = Region::default();
    for ((index, item), degree) in matrix.items.iter().enumerate().zip(degrees) {
        let (min, max) = item.uses.clone().map_or((0, 1), |range| range.into_inner());
        all.items.push(if max == 1 {
            Item { subject: Subject::Single(index), min, max }
        } else {
            let min = min.min(degree + 1);
            Item { subject: Subject::Copies(index), min, max: max.min(degree).max(min) }
        });
    }
    for (index, option) in matrix.options.iter().enumerate() {
        watch.check_at(index)?;
        let (coloured, plain): (Vec<_>, Vec<_>) =
            option.iter().partition(|entry| is_coloured[entry.item as usize]);
        let mut items: Vec<u32> =
            plain.iter().map(|entry: &&crate::puzzle::Entry| entry.item).collect();
        if items.iter().any(|&item| all.items[item as usize].max == 0) {
            continue;
        }
        if !items.iter().any(|&item| all.items[item as usize].is_cell()) {
            items.push(all.items.len() as u32);
            all.items.push(Item { subject: Subject::Option(index), min: 0, max: 1 });
        }
        // A use without a colour gets one that nothing else has.
        let own_colour = (matrix.colours.len() + index) as u32;
        let colours =
            coloured.iter().map(|entry| (entry.item, entry.colour.unwrap_or(own_colour))).collect();
        let value = matrix.value(index).unwrap_or(0);
        all.placements.push(Listed { items: items.into(), piece: index as u32, value, colours });
    }
    Ok(all)
}
