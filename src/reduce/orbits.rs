//! The solutions that a symmetry leaves in place, as a cover of their own.

use crate::cover::Cover;

/// Such a solution takes each cycle of the permutation `images` whole or not at all, so each of
/// the [`cycles`] becomes one option.
pub(crate) fn orbits(cover: &Cover, images: &[u32]) -> Cover {
    let mut fixed = cover.without_options();
    for (cycle, items) in cycles(cover, images) {
        fixed.add_option(items, cover.value_of(&cycle) as u32);
    }
    fixed
}

/// The cycles of `images` whose options fit together, each with its items.
pub(crate) fn cycles(cover: &Cover, images: &[u32]) -> impl Iterator<Item = (Vec<u32>, Vec<u32>)> {
    cover.all_options().filter_map(|first| {
        let next = |&option: &u32| Some(images[option as usize]).filter(|&image| image != first);
        let cycle: Vec<u32> = std::iter::successors(Some(first), next).collect();
        // The lowest option has the lowest anchor, so the cycles are in order too.
        let items =
            cycle.iter().all(|&option| option >= first).then(|| cover.fitting_items(&cycle));
        Some((cycle, items??))
    })
}
