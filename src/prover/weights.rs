//! Finds the plainest weights that prove a region's bound: few cliques, small numbers.

use std::sync::Arc;

use num_integer::Integer;

use super::Weighed;
use crate::bound::Weights;
use crate::checker::proofs::formula::{Budget, Formula};
use crate::checker::proofs::weighting::{Balance, Clique, Weighting};
use crate::checker::regions::{Atlas, Region, Subject};
use crate::cover::{Cover, Item, Lists, Tint};
use crate::engine::{self, Settings, Shortcut};
use crate::puzzle::Cell;
use crate::support::{Result, Watch};

/// All divide the finest scale that the relaxation works in.
const SMALL_SCALES: [i64; 19] =
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 24, 30, 60, 120, 840, 5040];
/// Past this many placements nobody reads the weights, so no time goes into their looks.
const READABLE_PLACEMENTS: usize = 20_000;
/// The steps into which a refutation's counter divides the waste budget.
const BUDGET_STEPS: i64 = 40;

/// A weight with its scale, which differs from one part of a region to the next.
#[derive(Clone, Copy)]
struct Scaled(i64, i64);

/// What the engines found for one region.
#[derive(Default)]
pub(crate) struct Hint {
    items: Vec<Scaled>,
    cliques: Lists,
    clique_weights: Vec<Scaled>,
}

impl Hint {
    /// In the cover's own scale. Rounding up makes no placement light.
    pub(super) fn weights(&self, cover: &Cover) -> Option<Weights> {
        let scale = Weights::scale_for(cover);
        let convert = |&Scaled(weight, own): &Scaled| {
            let product = i128::from(weight) * i128::from(scale);
            i64::try_from(Integer::div_ceil(&product, &own.into())).ok()
        };
        let [items, cliques] = [&self.items, &self.clique_weights]
            .map(|weights| weights.iter().map(convert).collect::<Option<_>>());
        Some(Weights::repaired(cover, scale, items?, self.cliques.clone(), cliques?))
    }
}

/// One for each region, if anything was found.
pub(crate) fn hints(atlas: &Atlas, found: Option<&Weighed>, watch: &Watch) -> Result<Vec<Hint>> {
    let Some(Weighed { whole, parts }) = found else { return Ok(Vec::new()) };
    let blank =
        |region: &Region| Hint { items: vec![Scaled(0, 1); region.items.len()], ..Hint::default() };
    let mut hints: Vec<Hint> = atlas.regions.iter().map(blank).collect();
    for (part, weights) in parts {
        watch.check()?;
        let users = part.cover.users();
        let placement = |option: u32| whole.placement(part.options[option as usize]);
        for (item, (&weight, users)) in weights.items().iter().zip(users.iter()).enumerate() {
            watch.check_at(item)?;
            let is_option = || users.first().is_some_and(|&it| placement(it).cells.is_empty());
            let subject = match part.cover.sites.get(item) {
                Some(&site) if (part.items[item] as usize) < whole.board_sites().len() => {
                    Some(Subject::Cell(Cell::from_axes(site)))
                }
                site if site.is_some() || is_option() => {
                    let places = users.iter().filter_map(|&it| atlas.locate(&placement(it)));
                    matrix_item(atlas, &hints, places, part.cover.items[item])
                }
                _ => users.first().map(|&option| Subject::Copies(placement(option).piece)),
            };
            if let Some((region, item)) = subject.and_then(|subject| atlas.item(subject)) {
                hints[region].items[item as usize] = Scaled(weight, weights.scale());
            }
        }
        let mut located = vec![None; part.options.len()];
        for (members, weight) in weights.cliques() {
            watch.check()?;
            let mut locate = |&option: &u32| {
                *located[option as usize].get_or_insert_with(|| atlas.locate(&placement(option)))
            };
            let places: Vec<(usize, u32)> = members.iter().filter_map(&mut locate).collect();
            if let Some(&(region, _)) = places.first() {
                hints[region].cliques.push_sorted(places.iter().map(|&(_, index)| index));
                hints[region].clique_weights.push(Scaled(weight, weights.scale()));
            }
        }
    }
    Ok(hints)
}

/// A matrix's item or a contact has no site of its own, so it is told by its range and the options that share it.
fn matrix_item(
    atlas: &Atlas,
    hints: &[Hint],
    mut users: impl Iterator<Item = (usize, u32)>,
    like: Item,
) -> Option<Subject> {
    let (number, first) = users.next()?;
    let Region { items, placements, .. } = &atlas.regions[number];
    let mut common = placements[first as usize].items.to_vec();
    for (_, user) in users.filter(|&(region, _)| region == number) {
        common.retain(|item| placements[user as usize].items.contains(item));
    }
    let unweighed = common.iter().filter(|&&at| hints[number].items[at as usize].0 == 0);
    let candidates = unweighed.map(|&at| items[at as usize]);
    Some(candidates.min_by_key(|item| (item.max, item.min != like.min))?.subject)
}

/// The plainest weighting that proves at most `enough`, or else the strongest that was found.
/// Beside it, the strongest before any rounding. `effort` ends the search for better weights, and
/// `watch` the whole.
pub(crate) fn search(
    region: &Region,
    enough: i64,
    hint: Option<&Hint>,
    effort: &Watch,
    watch: &Watch,
) -> Result<(Weighting, Arc<Weights>)> {
    let is_readable = region.placements.len() <= READABLE_PLACEMENTS;
    let cover = &as_cover(region, true, watch)?;
    let step = cover.value_step();
    let round_down = |value: i64| value.div_euclid(step) * step;
    let bound = |weights: &Weights| round_down(weights.bound());
    let hinted = hint.and_then(|hint| hint.weights(cover));
    watch.check()?;
    let mut best = Arc::new(Weights::area(cover));

    // Without the minimums no weight comes out negative, which reads better.
    let lenient = (!cover.demands_nothing()).then(|| as_cover(region, false, watch)).transpose()?;
    let cells_only = &Settings::default().with(Shortcut::Cliques, false);
    let plain = lenient.iter().chain([cover]).filter(|_| is_readable);
    let plain = plain.map(|cover| (cover, cells_only, None));
    // Against a tiling, weights that have settled are the familiar colourings.
    let aim = if is_readable && region.floor > 0 { -1 } else { round_down(enough) + step - 1 };
    for (cover, settings, start) in plain.chain([(cover, &Settings::default(), hinted)]) {
        if bound(&best) > enough {
            watch.check()?;
            let found = engine::weigh(cover, settings, start, aim, effort);
            let cross = |a: &Weights, b: &Weights| i128::from(a.total()) * i128::from(b.scale());
            best = std::cmp::min_by(best, found, |a, b| cross(a, b).cmp(&cross(b, a)));
        }
    }

    let enough = enough.max(bound(&best));
    let scales = SMALL_SCALES.iter().filter(|&&small| is_readable || small == 840);
    // A finer scale than the cover's own might not fit its sums.
    let scales = scales.take_while(|&&small| small <= best.scale() && !watch.stopped());
    let rounded = scales.flat_map(|&small| {
        let rough = best.rescaled(cover, small);
        [rough.clone(), rough.lowered(lenient.as_ref().unwrap_or(cover))]
    });
    let simplest = rounded.into_iter().find(|weights| bound(weights) <= enough);
    Ok((as_weighting(simplest.as_ref().unwrap_or(&best)), best))
}

/// The bound of these weights, or -1 for any that is negative.
pub(crate) fn bound(balance: &Balance) -> i64 {
    i64::try_from(balance.bound(0).max(-1)).unwrap_or(i64::MAX)
}

/// The formula to refute for `target`. It has counters for the area, which is exact, and for
/// `weighting`, which is rounded but far tighter.
pub(crate) fn formula(
    region: &Region,
    weighting: &Weighting,
    target: i64,
    watch: &Watch,
) -> Result<Formula> {
    if target <= region.floor {
        return Ok(Formula { target, budgets: Vec::new() });
    }
    let size = |items: &[u32]| {
        items.iter().filter(|&&item| region.items[item as usize].is_cell()).count() as i64
    };
    let rates =
        region.placements.iter().map(|listed| (i64::from(listed.value), size(&listed.items)));
    let (worth, scale) =
        rates.clone().max_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1))).unwrap_or((1, 1));
    let weights = region.items.iter().map(|item| if item.is_cell() { worth } else { 0 }).collect();
    let unit =
        rates.fold(worth, |unit, (own, size)| unit.gcd(&(worth * size - own * scale))).max(1);
    let area = Budget { unit, weighting: Weighting { scale, weights, cliques: Vec::new() } };

    let waste = weighting.check(region, watch)?.budget(target);
    let unit = i64::try_from(waste.max(0)).unwrap_or(i64::MAX) / BUDGET_STEPS + 1;
    Ok(Formula { target, budgets: vec![area, Budget { unit, weighting: weighting.clone() }] })
}

pub(crate) fn as_cover(region: &Region, with_minimums: bool, watch: &Watch) -> Result<Cover> {
    let items = |cells: bool| {
        let kind = region.items.iter().filter(|item| item.is_cell() == cells);
        kind.map(|item| Item { min: if with_minimums { item.min } else { 0 }, max: item.max })
            .collect()
    };
    let mut cover = Cover::new(items(true), items(false));
    cover.sites = region.items.iter().filter_map(|item| item.site()).collect();
    for (step, listed) in region.placements.iter().enumerate() {
        watch.check_at(step)?;
        cover.add_option(listed.items.iter().copied(), listed.value);
        let tint = |&(palette, colour): &(u32, u32)| Tint { option: step as u32, palette, colour };
        cover.tints.extend(listed.colours.iter().map(tint));
    }
    cover.tints.sort_unstable();
    Ok(cover)
}

pub(crate) fn as_weighting(weights: &Weights) -> Weighting {
    let clique = |(members, weight): (&[u32], i64)| Clique { weight, placements: members.to_vec() };
    let cliques = weights.cliques().map(clique).collect();
    Weighting { scale: weights.scale(), weights: weights.items().to_vec(), cliques }
}
