//! Pieces that may not touch, as items: one for each side or corner at which open cells meet.
//!
//! A placement uses those of all its cells, so two that touch share an item. Each item is a largest
//! set of placements that touch at one place, which keeps the relaxation tight.

use super::orient::centre;
use crate::cover::Lists;
use crate::puzzle::{Apart, Cell, Puzzle};
use crate::support::{Result, Watch};

#[derive(Default)]
pub(super) struct Contacts {
    /// For each, the site of the last cell that meets there.
    pub(super) sites: Vec<[i32; 3]>,
    /// The items at each open cell, numbered on from the cells. Empty if pieces may touch.
    pub(super) at: Option<Lists>,
}

impl Contacts {
    pub(super) fn new(puzzle: &Puzzle, open: &[[i32; 3]], watch: &Watch) -> Result<Self> {
        let Some(apart) = puzzle.contact() else { return Ok(Self::default()) };
        let _claim = watch.claim(400 * open.len(), "the places where cells touch")?;
        let lattice = puzzle.grid().lattice();
        let [_, rows, columns] = puzzle.periods().map(|period| 2 * lattice.scale * period);
        let periods = [0, rows, columns / lattice.kinds()];
        let kinds: Vec<_> = (0..lattice.centres.len()).map(|at| rim(puzzle, apart, at)).collect();
        let mut meetings = Vec::new();
        for (item, &site) in open.iter().enumerate() {
            watch.check_at(item)?;
            let cell = Cell::from_axes(site);
            let middle = centre(puzzle.grid(), cell);
            meetings.extend(kinds[lattice.kind(cell)].iter().map(|offset| {
                let along = |axis: usize| 2 * middle[axis] + offset[axis];
                let wrapped = |axis| along(axis).checked_rem_euclid(periods[axis]);
                ([0, 1, 2].map(|axis| wrapped(axis).unwrap_or(along(axis))), item as u32)
            }));
        }
        meetings.sort_unstable();
        meetings.dedup();
        watch.check()?;
        let (mut sites, mut uses) = (Vec::new(), Vec::new());
        for meeting in meetings.chunk_by(|a, b| a.0 == b.0).filter(|cells| cells.len() > 1) {
            uses.extend(meeting.iter().map(|&(_, cell)| (cell, (open.len() + sites.len()) as u32)));
            sites.push(open[meeting[meeting.len() - 1].1 as usize]);
        }
        Ok(Self { sites, at: Some(Lists::grouped(uses.into_iter(), open.len())) })
    }

    /// Adds to the items of some cells those at which they could touch others.
    pub(super) fn extend(&self, items: &mut Vec<u32>) {
        let Some(at) = &self.at else { return };
        for index in 0..items.len() {
            items.extend_from_slice(&at[items[index]]);
        }
        items.sort_unstable();
        items.dedup();
    }
}

/// From the centre of a kind of cell to its corners, or to the middles of its sides, in half steps.
fn rim(puzzle: &Puzzle, apart: Apart, kind: usize) -> Vec<[i32; 3]> {
    let lattice = puzzle.grid().lattice();
    let (outline, solid) = (lattice.outlines[kind], puzzle.board().is_solid());
    let faces = [-lattice.scale, lattice.scale];
    match apart {
        Apart::Corners => (if solid { &faces[..] } else { &[0] })
            .iter()
            .flat_map(|&up| outline.iter().map(move |corner| [up, 2 * corner[0], 2 * corner[1]]))
            .collect(),
        Apart::Edges => (outline.iter().zip(outline.iter().cycle().skip(1)))
            .map(|(from, to)| [0, from[0] + to[0], from[1] + to[1]])
            .chain(faces.into_iter().filter(|_| solid).map(|up| [up, 0, 0]))
            .collect(),
    }
}
