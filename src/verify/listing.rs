//! Every placement of a problem, found by the verifier's own geometry, in independent regions.
//!
//! Certificates refer to regions, items and placements by their position here. So the order is
//! part of the certificate format and must never change within a version.

use std::collections::{BTreeMap, HashMap};

use super::geometry::{forms, groups};
use crate::error::Result;
use crate::limits::Watch;
use crate::puzzle::{Cell, Goal, HoleFilling, Matrix, Moves, Problem, Puzzle};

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
    pub(crate) worth: u32,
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
        Problem::Holes(filling) => list_holes(filling),
        Problem::Matrix(matrix) => list_matrix(matrix, watch)?,
    };
    let is_tiling = problem.goal() == Goal::Tile;
    let demand = |item: &Item| if is_tiling && item.is_cell() { item.min } else { 0 };
    if is_tiling {
        for placement in &mut whole.placements {
            placement.worth =
                placement.items.iter().map(|&item| demand(&whole.items[item as usize])).sum();
        }
    }
    let mut regions = split(whole, watch)?;
    for region in &mut regions {
        region.floor = region.items.iter().map(|item| i64::from(demand(item))).sum();
    }
    Ok(regions)
}

fn list_board(puzzle: &Puzzle, watch: &Watch) -> Result<Region> {
    let board = puzzle.board();
    let mut all = Region::default();
    let mut item_at = vec![None; board.cell_count()];
    for (index, cell) in board.cells().enumerate().filter(|&(_, cell)| board.is_open(cell)) {
        item_at[index] = Some(all.items.len() as u32);
        all.items.push(Item {
            subject: Subject::Cell(cell),
            min: puzzle.must_cover(cell).into(),
            max: 1,
        });
    }
    let open = all.items.len();
    for (index, piece) in puzzle.pieces().iter().enumerate() {
        let room = (open / piece.shape.cells().len()) as u32;
        let (min, max) = (piece.copies.min, piece.copies.max.unwrap_or(room).min(room));
        let copies = (min > 0 || max < room).then_some(all.items.len() as u32);
        all.items.extend(copies.map(|_| Item {
            subject: Subject::Copies(index),
            min,
            max: max.max(min),
        }));
        for form in
            forms(piece.shape.cells(), puzzle.moves(), board.is_solid()).iter().filter(|_| max > 0)
        {
            watch.check()?;
            for (step, at) in board.open_cells().enumerate() {
                watch.check_at(step)?;
                let moved =
                    |c: &Cell| Cell::new(at.layer + c.layer, at.row + c.row, at.column + c.column);
                // Backwards, as the last cell is the likeliest to leave the board.
                let cells = form.iter().rev().map(|cell| item_at[board.index(moved(cell))?]);
                if let Some(items) = cells.chain(copies.map(Some)).collect() {
                    let worth = puzzle.worth(piece);
                    all.placements.push(Listed {
                        items,
                        piece: index as u32,
                        worth,
                        ..Listed::default()
                    });
                }
            }
        }
    }
    Ok(all)
}

fn list_holes(filling: &HoleFilling) -> Region {
    let holes = groups(filling.board());
    let hole = |cells: &Vec<Cell>| Item { subject: Subject::Cell(cells[0]), min: 0, max: 1 };
    let mut all = Region { items: holes.iter().map(hole).collect(), ..Region::default() };
    let mut shapes = HashMap::new();
    for (index, piece) in groups(filling.table()).iter().enumerate() {
        let (copies, _) = *shapes.entry(forms(piece, Moves::Rotate, false)).or_insert_with(|| {
            all.items.push(Item { subject: Subject::Copies(index), min: 0, max: 0 });
            (all.items.len() as u32 - 1, index as u32)
        });
        all.items[copies as usize].max += 1;
    }
    for (cells, hole) in holes.iter().zip(0..) {
        if let Some(&(copies, piece)) = shapes.get(&forms(cells, Moves::Rotate, false)) {
            let worth = cells.len() as u32;
            all.placements.push(Listed {
                items: [hole, copies].into(),
                piece,
                worth,
                ..Listed::default()
            });
        }
    }
    all
}

fn list_matrix(matrix: &Matrix, watch: &Watch) -> Result<Region> {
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
        all.placements.push(Listed { items: items.into(), piece: index as u32, worth: 0, colours });
    }
    Ok(all)
}

/// Floods out from each item that is used or required, in order.
fn split(whole: Region, watch: &Watch) -> Result<Vec<Region>> {
    let Region { items, mut placements, .. } = whole;
    let touched = |placement: &Listed| -> Vec<u32> {
        placement
            .items
            .iter()
            .copied()
            .chain(placement.colours.iter().map(|&(item, _)| item))
            .collect()
    };
    let mut users = vec![Vec::new(); items.len()];
    for (placement, index) in placements.iter().zip(0_u32..) {
        watch.check_at(index as usize)?;
        touched(placement).into_iter().for_each(|item| users[item as usize].push(index));
    }
    let mut is_reached = vec![false; items.len()];
    let mut position = vec![0; items.len()];
    let mut regions = Vec::new();
    for start in 0..items.len() {
        if is_reached[start] || users[start].is_empty() && items[start].min == 0 {
            continue;
        }
        is_reached[start] = true;
        let (mut members, mut region) = (vec![start as u32], Region::default());
        let mut next = 0;
        while let Some(&item) = members.get(next) {
            for &user in &users[item as usize] {
                watch.check_at(user as usize)?;
                let placement = std::mem::take(&mut placements[user as usize]);
                let is_new =
                    |&other: &u32| !std::mem::replace(&mut is_reached[other as usize], true);
                members.extend(touched(&placement).into_iter().filter(is_new));
                region.placements.extend((!placement.items.is_empty()).then_some(placement));
            }
            next += 1;
        }
        sort_along_narrow_side(&mut members, &items);
        for (&item, at) in members.iter().zip(0..) {
            position[item as usize] = at;
            region.items.push(items[item as usize]);
        }
        for placement in &mut region.placements {
            placement.items.iter_mut().for_each(|item| *item = position[*item as usize]);
            placement.items.sort_unstable();
        }
        watch.check()?;
        region.placements.sort_unstable_by(|a, b| (&a.items, a.piece).cmp(&(&b.items, b.piece)));
        regions.push(region);
    }
    Ok(regions)
}

/// Cells are compared on their longest axis first, which keeps a counter's neighbours close.
fn sort_along_narrow_side(members: &mut [u32], items: &[Item]) {
    let cell = |&member: &u32| match items[member as usize].subject {
        Subject::Cell(cell) => Some(cell.axes()),
        _ => None,
    };
    let mut by_length = BTreeMap::new();
    for axis in 0..3 {
        let along = || members.iter().filter_map(cell).map(|axes| axes[axis]);
        by_length.insert((along().min().unwrap_or(0) - along().max().unwrap_or(0), axis), axis);
    }
    let axes: Vec<usize> = by_length.into_values().collect();
    members.sort_by_cached_key(|member| match cell(member) {
        Some(at) => Subject::Cell(Cell::new(at[axes[0]], at[axes[1]], at[axes[2]])),
        None => items[*member as usize].subject,
    });
}
