//! Every placement of a problem, found by the verifier's own geometry, in independent regions.
//!
//! Certificates refer to regions, items and placements by their position here. So the order is
//! part of the certificate format and must never change within a version.

use std::collections::HashMap;

use super::board::list_board;
use super::split::split;
use crate::checker::geometry::{forms, groups};
use crate::puzzle::{Cell, Goal, HoleFilling, Matrix, Moves, Problem};
use crate::support::{Result, Watch};

/// What an item stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    /// A cell of the board, or the hole that starts there.
    Cell(Cell),
    /// A side or corner that no two pieces may share: the last cell that meets others there, and the
    /// number of the place on its rim.
    Contact(Cell, u8),
    /// A matrix's item that is used at most once.
    Single(usize),
    /// A matrix's option that has no such item, and is itself chosen at most once.
    Option(usize),
    /// The copies of a piece, the table's pieces shaped like this one, or a matrix's item with a
    /// multiplicity.
    Copies(usize),
}

impl Subject {
    /// The cell of the board at which it lies.
    pub(crate) fn site(self) -> Option<Cell> {
        match self {
            Self::Cell(cell) | Self::Contact(cell, _) => Some(cell),
            _ => None,
        }
    }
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
    /// Its worth, which under a goal that minimises is not what it adds to the value.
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

/// The list, and the atlas and weights that go with it.
pub(super) fn check_memory(
    items: usize,
    placements: usize,
    uses: usize,
    watch: &Watch,
) -> Result<()> {
    watch
        .claim(250 * items + 250 * placements + 24 * uses, "the checker's list of placements")
        .map(drop)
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
    for (index, (option, worth)) in matrix.options.iter().zip(matrix.worths()?).enumerate() {
        watch.check_at(index)?;
        let Some(value) = worth else { continue };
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
        all.placements.push(Listed { items: items.into(), piece: index as u32, value, colours });
    }
    Ok(all)
}
