//! The verifier's regions, and where in them a cell or a placement is found.

use rustc_hash::FxHashMap;

use super::board::{Contacts, contacts_by_cell};
use super::listing::{Region, Subject, regions};
use crate::puzzle::{Placement, Problem};
use crate::support::{Result, Watch};

pub(crate) struct Atlas<'a> {
    problem: &'a Problem,
    pub(crate) regions: Vec<Region>,
    /// A region and an item of it; for [`Subject::Option`], that option's placement instead.
    places: FxHashMap<Subject, (u32, u32)>,
    contacts: Contacts,
}

impl<'a> Atlas<'a> {
    pub(crate) fn new(problem: &'a Problem, watch: &Watch) -> Result<Self> {
        let regions = regions(problem, watch)?;
        let mut places = FxHashMap::default();
        places.reserve(regions.iter().map(|region| region.items.len()).sum());
        for (region, number) in regions.iter().zip(0..) {
            let options = (region.placements.iter())
                .take_while(|_| matches!(problem, Problem::Matrix(_)))
                .map(|listed| Subject::Option(listed.piece as usize));
            let items = region.items.iter().map(|item| item.subject);
            for (subject, at) in items.zip(0..).chain(options.zip(0..)) {
                watch.check_at(places.len())?;
                places.insert(subject, (number, at));
            }
        }
        let contacts = match problem {
            Problem::Board(puzzle) => contacts_by_cell(puzzle, watch)?,
            _ => Contacts::default(),
        };
        Ok(Self { problem, regions, places, contacts })
    }

    /// A region by its number in a manifest, which counts from 1.
    pub(crate) fn region(&self, number: usize) -> Option<&Region> {
        self.regions.get(number.checked_sub(1)?)
    }

    pub(crate) fn item(&self, subject: Subject) -> Option<(usize, usize)> {
        self.places.get(&subject).map(|&(region, item)| (region as usize, item as usize))
    }

    /// The region and index of a placement whose cells are in reading order.
    pub(crate) fn locate(&self, placement: &Placement) -> Option<(usize, u32)> {
        let Some(&first) = placement.cells.first() else {
            return self
                .item(Subject::Option(placement.piece))
                .map(|(region, at)| (region, at as u32));
        };
        let (region, hole) = self.item(Subject::Cell(first))?;
        let listed = &self.regions[region].placements;
        let found = if matches!(self.problem, Problem::Holes(_)) {
            listed.binary_search_by_key(&(hole as u32), |listed| listed.items[0])
        } else {
            let cells = placement.cells.iter().map(|&cell| self.item(Subject::Cell(cell)));
            let rims = placement.cells.iter().filter_map(|cell| self.contacts.get(cell)).flatten();
            let cells = cells.chain(rims.map(|&place| self.item(place)));
            let copies = self.item(Subject::Copies(placement.piece));
            let items = cells.chain(copies.map(Some)).map(|place| Some(place?.1 as u32));
            let mut items: Vec<u32> = items.collect::<Option<_>>()?;
            items.sort_unstable();
            items.dedup();
            let key = (&items[..], placement.piece as u32);
            listed.binary_search_by(|listed| (&*listed.items, listed.piece).cmp(&key))
        };
        Some((region, found.ok()? as u32))
    }
}
