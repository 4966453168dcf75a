//! The solutions that a symmetry leaves in place, as a cover of their own.

use crate::cover::Cover;

/// Such a solution takes each cycle of the permutation `images` whole or not at all, so each of
/// the [`cycles`] becomes one option.
pub(crate) fn orbits(cover: &Cover, images: &[u32]) -> Cover {
    let (cells, tallies) = cover.items.split_at(cover.cells);
    let mut fixed = Cover::new(cells.to_vec(), tallies.to_vec());
    fixed.sites = cover.sites.clone();
    for cycle in cycles(cover, images) {
        fixed.add_option(items_of(cover, &cycle), cover.value_of(&cycle) as u32);
    }
    fixed
}

/// The cycles of `images` whose options fit together.
pub(crate) fn cycles(cover: &Cover, images: &[u32]) -> impl Iterator<Item = Vec<u32>> {
    (0..cover.option_count() as u32).filter_map(|first| {
        let next = |&option: &u32| Some(images[option as usize]).filter(|&image| image != first);
        let cycle: Vec<u32> = std::iter::successors(Some(first), next).collect();
        // The lowest option has the lowest anchor, so the cycles are in order too.
        if cycle.iter().any(|&option| option < first) {
            return None;
        }
        let fits = |run: &[u32]| run.len() <= cover.items[run[0] as usize].max as usize;
        items_of(cover, &cycle).chunk_by(u32::eq).all(fits).then_some(cycle)
    })
}

fn items_of(cover: &Cover, cycle: &[u32]) -> Vec<u32> {
    let mut items: Vec<u32> =
        cycle.iter().flat_map(|&option| &cover.options[option]).copied().collect();
    items.sort_unstable();
    items
}
