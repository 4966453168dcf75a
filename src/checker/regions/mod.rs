//! A problem's placements as the checker finds them, numbered as certificates refer to them. So the
//! order is part of the certificate format, and must never change within a version.
//!
//! Regions are in reading order of their first cell. A region's items are the cells that a placement
//! covers or that must be covered, sorted by the region's longest axis first, and then its limited
//! pieces. A hole to be filled counts as one cell. Placements are sorted by their items and
//! numbered from 0, and variable i of a formula is placement i - 1.

mod atlas;
mod listing;
mod split;

use std::collections::BTreeMap;

use itertools::Itertools;
use num_integer::Integer;

pub(crate) use self::atlas::Atlas;
use crate::puzzle::Cell;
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

    /// The place on the board at which it lies.
    pub(crate) fn site(&self) -> Option<[i32; 3]> {
        match self.subject {
            Subject::Cell(cell) | Subject::Contact(cell, _) => Some(cell.axes()),
            _ => None,
        }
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
    /// Counted from 1.
    pub(crate) number: usize,
    pub(crate) items: Vec<Item>,
    /// Sorted by their items.
    pub(crate) placements: Vec<Listed>,
    /// Every solution is worth at least this much here.
    pub(crate) floor: i64,
    /// What answers call the options of a matrix, where that is not their place in it.
    pub(super) labels: BTreeMap<u32, String>,
}

/// For each coloured item, the placements of each of its colours.
pub(crate) type Palettes = BTreeMap<u32, BTreeMap<u32, Vec<u32>>>;

impl Region {
    /// The placements of each item.
    pub(crate) fn users(&self, watch: &Watch) -> Result<Vec<Vec<u32>>> {
        let mut users = vec![Vec::new(); self.items.len()];
        for (listed, placement) in self.placements.iter().zip(0..) {
            watch.check_at(placement as usize)?;
            listed.items.iter().for_each(|&item| users[item as usize].push(placement));
        }
        Ok(users)
    }

    pub(crate) fn palettes(&self) -> Palettes {
        let mut palettes = Palettes::new();
        for (listed, placement) in self.placements.iter().zip(0..) {
            for &(item, colour) in &listed.colours {
                palettes.entry(item).or_default().entry(colour).or_default().push(placement);
            }
        }
        palettes
    }

    /// Every solution's worth is a multiple of this positive number.
    pub(crate) fn step(&self) -> i64 {
        self.placements.iter().fold(0, |step: u32, listed| step.gcd(&listed.value)).max(1).into()
    }

    /// What these placements are worth together, unless one of them is not there.
    pub(crate) fn worth(&self, placements: &[usize]) -> Option<i64> {
        placements.iter().map(|&at| Some(i64::from(self.placements.get(at)?.value))).sum()
    }

    fn cells(&self, placement: usize) -> impl Iterator<Item = Cell> {
        let items = self.placements[placement].items.iter();
        items.filter_map(|&item| match self.items[item as usize].subject {
            Subject::Cell(cell) => Some(cell),
            _ => None,
        })
    }

    /// A placement as the comments of a formula have it.
    pub(crate) fn describe(&self, placement: usize) -> String {
        let number = self.placements[placement].piece + 1;
        match self.cells(placement).join(" ") {
            cells if cells.is_empty() => format!("option {number}"),
            cells => format!("piece {number} on {cells}"),
        }
    }

    /// A placement in a message.
    pub(crate) fn name(&self, placement: usize) -> String {
        let label = self.labels.get(&self.placements[placement].piece);
        label.map_or_else(|| self.describe(placement), |label| format!("option {label}"))
    }
}
