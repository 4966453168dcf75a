//! A matrix as a cover.
//!
//! Items used at most once become cells, in the file's order. Items with a multiplicity become
//! tallies, and secondary items that are ever coloured become palettes.

use super::Reduction;
use crate::cover::{Cover, Item, Tint};
use crate::puzzle::{Entry, Matrix};
use crate::support::{Result, Watch};

#[derive(Clone, Copy)]
enum Role {
    Cell(u32),
    Tally(u32),
    Palette,
}

pub(super) fn reduce(matrix: &Matrix, watch: &Watch) -> Result<Reduction> {
    let (options, uses) = (matrix.options.len(), matrix.options.size());
    let _claim =
        watch.claim(3 * Cover::bytes_for(matrix.items.len(), options, uses), "the options")?;
    let worths = matrix.worths()?;
    let mut roles = vec![None; matrix.items.len()];
    let mut degrees = vec![0; matrix.items.len()];
    for entry in matrix.options.iter().flatten() {
        degrees[entry.item as usize] += 1;
        if entry.colour.is_some() {
            roles[entry.item as usize] = Some(Role::Palette);
        }
    }
    let (mut cells, mut tallies) = (Vec::new(), Vec::new());
    let mut roles_found = Vec::new();
    for ((item, role), degree) in matrix.items.iter().zip(roles).zip(degrees) {
        let (min, max) = item.uses.clone().map_or((0, 1), |range| range.into_inner());
        roles_found.push(role.unwrap_or_else(|| {
            if max == 1 {
                cells.push(Item { min, max });
                Role::Cell(cells.len() as u32 - 1)
            } else {
                // A minimum past the number of options is as hopeless as one just above it.
                let min = min.min(degree + 1);
                tallies.push(Item { min, max: max.min(degree).max(min) });
                Role::Tally(tallies.len() as u32 - 1)
            }
        }));
    }
    let role = |entry: &Entry| roles_found[entry.item as usize];

    let mut anchored = Vec::new();
    for (index, option) in matrix.options.iter().enumerate() {
        watch.check_at(index)?;
        let forbids = |entry| matches!(role(entry), Role::Tally(t) if tallies[t as usize].max == 0);
        if option.iter().any(forbids) || worths[index].is_none() {
            continue;
        }
        let cell = |entry| if let Role::Cell(cell) = role(entry) { Some(cell) } else { None };
        // An option without a cell gets one of its own to anchor it.
        let anchor = option.iter().filter_map(cell).min().unwrap_or_else(|| {
            cells.push(Item::cell(false));
            cells.len() as u32 - 1
        });
        anchored.push((anchor, index as u32));
    }
    anchored.sort_unstable();

    let mut cover = Cover::new(cells, tallies);
    for (option, &(anchor, origin)) in anchored.iter().enumerate() {
        watch.check_at(option)?;
        let mut items = vec![anchor];
        for entry in &matrix.options[origin as usize] {
            match role(entry) {
                Role::Cell(cell) => items.extend((cell != anchor).then_some(cell)),
                Role::Tally(tally) => items.push(cover.cells as u32 + tally),
                Role::Palette => {
                    // A use without a colour agrees with no other use.
                    let colour = entry.colour.unwrap_or(matrix.colours.len() as u32 + origin);
                    cover.tints.push(Tint { option: option as u32, palette: entry.item, colour });
                }
            }
        }
        cover.add_option(items, worths[origin as usize].unwrap_or(0));
    }
    cover.tints.sort_unstable();
    let origins = anchored.into_iter().map(|(_, origin)| origin).collect();
    Ok(Reduction { cover, origins, ..Reduction::default() })
}
