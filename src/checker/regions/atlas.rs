//! The verifier's regions, and the way from a placement to its number there and back.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::listing::Listing;
use super::split::split;
use super::{Item, Region, Subject};
use crate::checker::Verified;
use crate::puzzle::{Goal, Placement, Problem};
use crate::support::{Result, Watch};

pub(crate) struct Atlas<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) regions: Vec<Region>,
    /// A region and an item of it; for [`Subject::Option`], that option's placement instead.
    places: FxHashMap<Subject, (u32, u32)>,
    /// Its items and placements have gone to the regions.
    listing: Listing,
}

impl<'a> Atlas<'a> {
    /// When any solution will do, a placement is worth the required cells that it covers. Then all
    /// solutions are worth the floor, and a lower bound than that rules them out.
    pub(crate) fn new(problem: &'a Problem, watch: &Watch) -> Result<Self> {
        let mut listing = Listing::new(problem, watch)?;
        let mut regions = split(std::mem::take(&mut listing.whole), watch)?;
        let mut places = FxHashMap::default();
        places.reserve(regions.iter().map(|region| region.items.len()).sum());
        for (Region { items, placements, floor, labels, .. }, index) in regions.iter_mut().zip(0..)
        {
            for (item, at) in items.iter().zip(0..) {
                watch.check_at(places.len())?;
                places.insert(item.subject, (index, at));
            }
            let is_tiling = problem.goal() == Goal::Tile;
            let demand = |item: &Item| if is_tiling && item.is_cell() { item.min } else { 0 };
            *floor = items.iter().map(|item| i64::from(demand(item))).sum();
            for (listed, at) in placements.iter_mut().zip(0..) {
                watch.check_at(at as usize)?;
                if is_tiling {
                    listed.value = listed.items.iter().map(|&it| demand(&items[it as usize])).sum();
                }
                if let Problem::Matrix(matrix) = problem {
                    let option = listed.piece as usize;
                    places.insert(Subject::Option(option), (index, at));
                    if matrix.option_name(option).is_some()
                        || matrix.option_number(option) > option + 1
                    {
                        labels.insert(listed.piece, matrix.option_label(option).into());
                    }
                }
            }
        }
        Ok(Self { problem, regions, places, listing })
    }

    /// A region by its number.
    pub(crate) fn region(&self, number: usize) -> Option<&Region> {
        self.regions.get(number.checked_sub(1)?)
    }

    pub(crate) fn item(&self, subject: Subject) -> Option<(usize, u32)> {
        self.places.get(&subject).map(|&(region, item)| (region as usize, item))
    }

    /// The region and index of a placement whose cells are in reading order.
    pub(crate) fn locate(&self, Placement { piece, cells }: &Placement) -> Option<(usize, u32)> {
        let Some(&first) = cells.first() else { return self.item(Subject::Option(*piece)) };
        let (region, hole) = self.item(Subject::Cell(first))?;
        let listed = &self.regions[region].placements;
        let found = if matches!(self.problem, Problem::Holes(_)) {
            listed.binary_search_by_key(&hole, |listed| listed.items[0])
        } else {
            let subjects =
                cells.iter().map(|&it| Subject::Cell(it)).chain(self.listing.rims(cells));
            let places = subjects.map(|subject| self.item(subject));
            let places = places.chain(self.item(Subject::Copies(*piece)).map(Some));
            let mut items: Vec<u32> = places.map(|place| Some(place?.1)).collect::<Option<_>>()?;
            items.sort_unstable();
            items.dedup();
            listed.binary_search_by_key(&(&items[..], *piece as u32), |it| (&it.items, it.piece))
        };
        Some((region, found.ok()? as u32))
    }

    /// The placement that has this index in `region`, with its cells in reading order.
    pub(crate) fn placement(&self, region: &Region, index: usize) -> Placement {
        let cells = region.cells(index).sorted_unstable().collect_vec();
        let hole = cells.first().and_then(|first| self.listing.holes.get(first));
        Placement::new(region.placements[index].piece as usize, hole.cloned().unwrap_or(cells))
    }

    /// The placements that `packing` has in each region. Where the goal minimises, a packing that is
    /// not the best may have one that is not listed.
    pub(crate) fn shares(&self, packing: &Verified, watch: &Watch) -> Result<Vec<Vec<usize>>> {
        let mut shares = vec![Vec::new(); self.regions.len()];
        let lost = || rejected!("the verifier's list lacks a placement of the answer");
        for (step, placement) in packing.placements().iter().enumerate() {
            watch.check_at(step)?;
            let (region, index) = self.locate(placement).ok_or_else(lost)?;
            shares[region].push(index as usize);
        }
        Ok(shares)
    }
}
