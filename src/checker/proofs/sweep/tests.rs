//! The replays against a list of all packings, under weights and limits that nobody chose with care.

use super::*;
use crate::checker::proofs::search::search;
use crate::checker::proofs::weighting::{Clique, Weighting};
use crate::checker::regions::{Item, Listed, Region, Subject};
use crate::support::{Limits, Random};

const CELLS: usize = 14;

/// Placements of nearby cells, some of a limited piece. A few cells must be covered.
fn random_region(random: &mut Random) -> Region {
    let cell = |index| Item { subject: Subject::Single(index), min: 0, max: 1 };
    let mut items: Vec<Item> = (0..CELLS).map(cell).collect();
    items.iter_mut().for_each(|item| item.min = random.chance(0.08).into());
    let min = random.below(2) as u32;
    items.push(Item { subject: Subject::Copies(0), min, max: 1 + random.below(2) as u32 });
    let mut placement = |_| {
        let first = random.below(CELLS - 3) as u32;
        let mut own = vec![first];
        own.extend((first + 1..first + 4).filter(|_| random.chance(0.6)));
        own.extend(random.chance(0.2).then_some(CELLS as u32));
        Listed { items: own.into(), value: 1 + random.below(3) as u32, ..Listed::default() }
    };
    Region { items, placements: (0..18).map(&mut placement).collect(), ..Region::default() }
}

fn random_weighting(region: &Region, random: &mut Random) -> Weighting {
    let mut weight =
        |item: &Item| random.below(4) as i64 - i64::from(item.min > 0 || !item.is_cell());
    let mut weights: Vec<i64> = region.items.iter().map(&mut weight).collect();
    let overlap = |a: u32, b: u32| {
        let [a, b] = [a, b].map(|at| &region.placements[at as usize].items);
        a.iter().any(|item| b.contains(item) && region.items[*item as usize].max == 1)
    };
    let mut clique = |_| {
        let mut placements = Vec::new();
        for next in (0..18).filter(|_| random.chance(0.6)) {
            if placements.iter().all(|&member| overlap(member, next)) {
                placements.push(next);
            }
        }
        Clique { weight: 2, placements }
    };
    let cliques: Vec<Clique> = (0..4).map(&mut clique).collect();
    loop {
        let light = region.placements.iter().find(|listed| {
            listed.items.iter().map(|&item| weights[item as usize]).sum::<i64>()
                < 2 * listed.value as i64
        });
        let Some(light) = light else { return Weighting { scale: 2, weights, cliques } };
        weights[random.pick(&light.items) as usize] += 1;
    }
}

fn solutions(region: &Region) -> Vec<Vec<u32>> {
    let uses = |chosen: &[u32], item: usize| {
        let has = |at: &&u32| region.placements[**at as usize].items.contains(&(item as u32));
        chosen.iter().filter(has).count() as u32
    };
    let mut all = vec![Vec::new()];
    for (next, listed) in (0..).zip(&region.placements) {
        for index in 0..all.len() {
            let has_room =
                |&item: &u32| uses(&all[index], item as usize) < region.items[item as usize].max;
            if listed.items.iter().all(has_room) {
                all.push([&all[index][..], &[next]].concat());
            }
        }
    }
    all.retain(|chosen| region.items.iter().enumerate().all(|(at, it)| uses(chosen, at) >= it.min));
    all
}

fn best(region: &Region) -> i64 {
    let worth = |chosen: &Vec<u32>| {
        chosen.iter().map(|&at| region.placements[at as usize].value as i64).sum()
    };
    solutions(region).iter().map(worth).max().unwrap_or(-1)
}

fn random_window(cells: impl Iterator<Item = u32>, random: &mut Random) -> Window {
    let mut ends: Vec<u32> = (0..random.below(4)).map(|_| random.below(CELLS + 1) as u32).collect();
    ends.sort_unstable();
    let stages =
        ends.into_iter().map(|end| Stage { end, ceiling: random.below(9) as i64 }).collect();
    let cells = cells.filter(|_| random.chance(0.8)).collect();
    let cliques = (0..4).filter(|_| random.chance(0.5)).collect();
    Window { cells, cliques, order: (0..CELLS as u32).collect(), stages, waste: 0 }
}

/// Raises the claim for as long as the checker lets it.
fn claim_most(window: &mut Window, terms: &Terms) {
    let holds = |waste: &i64| Window { waste: *waste, ..window.clone() }.holds(terms).unwrap();
    window.waste = (0..40).take_while(holds).last().unwrap();
}

#[test]
fn a_sweep_in_any_order_and_the_search_rule_out_just_what_is_above_the_optimum() {
    let (mut random, watch) = (Random::new(1), &Limits::default().start());
    for _ in 0..300 {
        let region = &random_region(&mut random);
        let (weighting, best) = (&random_weighting(region, &mut random), best(region));
        let terms = &weighting.terms(region, watch).unwrap();
        let mut order = Vec::from_iter(0..CELLS as u32);
        random.shuffle(&mut order);
        for target in [best.max(0), best + 1] {
            let swept = sweep(terms, &order, &[], target).unwrap();
            let searched = search(terms, target, |_| Ok(())).unwrap();
            assert_eq!([swept, searched], [target > best; 2], "{region:?} {weighting:?} {order:?}");
        }
    }
}

#[test]
fn no_stages_let_a_window_claim_more_than_some_solution_wastes() {
    let (mut random, watch) = (Random::new(2), &Limits::default().start());
    let mut gains_by_restarts = 0;
    for _ in 0..400 {
        let region = &random_region(&mut random);
        let weighting = &random_weighting(region, &mut random);
        let terms = &weighting.terms(region, watch).unwrap();
        let mut window = random_window(0..CELLS as u32, &mut random);
        claim_most(&mut window, terms);
        for chosen in solutions(region) {
            let is_idle = |members: &[u32]| !members.iter().any(|member| chosen.contains(member));
            let cells =
                window.cells.iter().filter(|&&cell| is_idle(&terms.sets[cell as usize].members));
            let cliques = window.cliques.iter().map(|&at| &weighting.cliques[at as usize]);
            let share = |&at: &u32| {
                let all =
                    region.placements[at as usize].items.iter().filter(|&&it| it < CELLS as u32);
                let own = all.clone().filter(|cell| window.cells.contains(cell)).count();
                terms.balance.excess[at as usize] as i64 * own as i64 / all.count() as i64
            };
            let waste = cells.map(|&cell| weighting.weights[cell as usize].max(0)).sum::<i64>()
                + 2 * cliques.filter(|clique| is_idle(&clique.placements)).count() as i64
                + chosen.iter().map(share).sum::<i64>();
            assert!(window.waste <= waste, "{region:?} {weighting:?} {window:?} {chosen:?}");
        }
        gains_by_restarts += usize::from(window.stages.iter().any(|it| it.ceiling < window.waste));
    }
    assert!(gains_by_restarts > 50, "{gains_by_restarts}");
}

#[test]
fn windows_ahead_are_refused_or_keep_the_optimum() {
    let (mut random, watch) = (Random::new(3), &Limits::default().start());
    let mut verdicts = [0, 0];
    for _ in 0..600 {
        let region = &random_region(&mut random);
        let (weighting, best) = (&random_weighting(region, &mut random), best(region));
        let from = random.below(8) as u32;
        let mut window = random_window(from + random.below(6) as u32..CELLS as u32, &mut random);
        window.cliques.truncate(random.below(2));
        let terms = &weighting.terms(region, watch).unwrap();
        claim_most(&mut window, terms);
        let (order, ahead) = (window.order.clone(), [Ahead { from, windows: vec![window] }]);
        let verdict = sweep(terms, &order, &ahead, best.max(0));
        verdicts[usize::from(verdict.is_ok())] += 1;
        assert!(best < 0 || !matches!(verdict, Ok(true)), "{region:?} {weighting:?} {ahead:?}");
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}
