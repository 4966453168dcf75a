//! Splits a listing into regions, and puts each in the order that the certificate format fixes.

use std::cmp::Ordering;

use super::{Item, Region, Subject};
use crate::puzzle::Cell;
use crate::support::{Result, Watch};

/// So many entries are sorted in a few milliseconds.
const SHORT_SORT: usize = 1 << 17;

/// Regions come in the order of their first item that is used or required.
pub(super) fn split(whole: Region, watch: &Watch) -> Result<Vec<Region>> {
    let Region { items, placements, .. } = whole;
    // Each item leads down to the first item of its region.
    let mut leaders: Vec<u32> = (0..items.len() as u32).collect();
    let mut is_used = vec![false; items.len()];
    for (step, placement) in placements.iter().enumerate() {
        watch.check_at(step)?;
        for &item in placement.items.iter().chain(placement.colours.iter().map(|(item, _)| item)) {
            is_used[item as usize] = true;
            let [a, b] = [placement.items[0], item].map(|item| first_of(&mut leaders, item));
            leaders[a.max(b) as usize] = a.min(b);
        }
    }
    let (mut members, mut region_of) = (Vec::new(), vec![0_u32; items.len()]);
    for index in (0..items.len()).filter(|&index| is_used[index] || items[index].min > 0) {
        watch.check_at(index)?;
        let first = first_of(&mut leaders, index as u32) as usize;
        region_of[index] = if first == index { members.len() as u32 } else { region_of[first] };
        members.extend((first == index).then(Vec::new));
        members[region_of[index] as usize].push(index as u32);
    }

    let (mut position, mut regions) = (leaders, Vec::with_capacity(members.len()));
    for (mut members, number) in members.into_iter().zip(1..) {
        sort_along_narrow_side(&mut members, &items, watch)?;
        members.iter().zip(0..).for_each(|(&item, at)| position[item as usize] = at);
        let items = members.iter().map(|&item| items[item as usize]).collect();
        regions.push(Region { number, items, ..Region::default() });
    }
    for (step, mut placement) in placements.into_iter().enumerate() {
        watch.check_at(step)?;
        let region = &mut regions[region_of[placement.items[0] as usize] as usize];
        placement.items.iter_mut().for_each(|item| *item = position[*item as usize]);
        placement.items.sort_unstable();
        region.placements.push(placement);
    }
    for Region { placements, .. } in &mut regions {
        sort(placements, |a, b| (&a.items, a.piece).cmp(&(&b.items, b.piece)), watch)?;
    }
    Ok(regions)
}

fn first_of(leaders: &mut [u32], mut item: u32) -> u32 {
    while leaders[item as usize] != item {
        leaders[item as usize] = leaders[leaders[item as usize] as usize];
        item = leaders[item as usize];
    }
    item
}

/// Cells are compared on their longest axis first, which keeps a counter's neighbours close.
fn sort_along_narrow_side(members: &mut [u32], items: &[Item], watch: &Watch) -> Result<()> {
    let cell = |&member: &u32| items[member as usize].site();
    let mut axes = [0, 1, 2].map(|axis| {
        let along = || members.iter().filter_map(cell).map(|axes| axes[axis]);
        (along().min().unwrap_or(0) - along().max().unwrap_or(0), axis)
    });
    axes.sort_unstable();
    // A contact follows its cell.
    let key = |member: &u32| {
        let own = items[*member as usize].subject;
        let turned = |at: [i32; 3]| Subject::Cell(Cell::from_axes(axes.map(|(_, axis)| at[axis])));
        (cell(member).map_or(own, turned), own)
    };
    sort(members, |a, b| key(a).cmp(&key(b)), watch)
}

/// A sort that can be stopped: a long list is cut at its median first.
fn sort<T>(list: &mut [T], order: impl Fn(&T, &T) -> Ordering, watch: &Watch) -> Result<()> {
    let mut waiting = vec![list];
    while let Some(part) = waiting.pop() {
        watch.check()?;
        if part.len() <= SHORT_SORT {
            part.sort_unstable_by(&order);
        } else if !part.is_sorted_by(|a, b| order(a, b).is_le()) {
            let (low, _, high) = part.select_nth_unstable_by(part.len() / 2, &order);
            waiting.extend([low, high]);
        }
    }
    Ok(())
}
