//! A first packing in one pass.

use rustc_hash::FxHashMap;

use crate::cover::Cover;

/// Takes each option of `order` that still fits. `None` if some item then falls short.
pub(crate) fn greedy(cover: &Cover, order: impl IntoIterator<Item = u32>) -> Option<Vec<u32>> {
    if !cover.clauses.is_empty() {
        return None;
    }
    let mut uses = vec![0; cover.items.len()];
    let (mut chosen, mut colours) = (Vec::new(), FxHashMap::default());
    for option in order {
        let items = &cover.options[option];
        // The orbit of a symmetry may use a tally several times.
        let fits = |run: &[u32]| {
            uses[run[0] as usize] + run.len() as u32 <= cover.items[run[0] as usize].max
        };
        let tints = cover.tints_of(option).iter().map(|tint| (tint.palette, tint.colour));
        let agrees = |(palette, own)| colours.get(&palette).is_none_or(|&colour| colour == own);
        if items.chunk_by(u32::eq).all(fits) && tints.clone().all(agrees) {
            colours.extend(tints);
            items.iter().for_each(|&item| uses[item as usize] += 1);
            chosen.push(option);
        }
    }
    cover.items.iter().zip(uses).all(|(item, used)| used >= item.min).then_some(chosen)
}

/// Rounds a relaxation: the options with the greatest shares go first.
pub(crate) fn round(cover: &Cover, shares: &[f32]) -> Option<Vec<u32>> {
    let mut order: Vec<u32> = (0..shares.len() as u32).collect();
    order.sort_by(|&a, &b| shares[b as usize].total_cmp(&shares[a as usize]));
    greedy(cover, order)
}
