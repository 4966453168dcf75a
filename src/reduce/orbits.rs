//! The solutions that a symmetry leaves in place, as a cover of their own.

use crate::cover::Cover;

/// Such a solution takes each cycle of the permutation `images` whole or not at all, so a cycle
/// that fits together becomes one option.
pub(crate) fn orbits(cover: &Cover, images: &[u32]) -> Cover {
    let (cells, tallies) = cover.items.split_at(cover.cells);
    let mut fixed = Cover::new(cells.to_vec(), tallies.to_vec());
    fixed.sites = cover.sites.clone();
    for first in 0..cover.option_count() as u32 {
        let next = |&option: &u32| Some(images[option as usize]).filter(|&image| image != first);
        let cycle: Vec<u32> = std::iter::successors(Some(first), next).collect();
        // The lowest option has the lowest anchor, so the new options are in order too.
        if cycle.iter().any(|&option| option < first) {
            continue;
        }
        let mut items: Vec<u32> =
            cycle.iter().flat_map(|&option| &cover.options[option]).copied().collect();
        items.sort_unstable();
        if items.chunk_by(u32::eq).all(|run| run.len() <= cover.items[run[0] as usize].max as usize)
        {
            fixed.add_option(items, cover.value_of(&cycle) as u32);
        }
    }
    fixed
}
