//! What narrow sweeps claim for their windows, the checker has to find again.

use super::*;
use crate::bound::Weights;
use crate::checker::proofs::sweep::{least_waste, sweep};
use crate::checker::regions::{Atlas, Region};
use crate::engine::exact::sweep::{Request, Sweep};
use crate::engine::{Settings, weigh};
use crate::input;
use crate::prover::weights::{as_cover, as_weighting};
use crate::support::{Limits, Random, Watch};

/// The largest region of a 10x9 board with a few obstacles.
fn region(seed: u64, watch: &Watch) -> Region {
    let mut random = Random::new(seed);
    let block =
        random.pick(&["2 3\n###\n.#.", "2 3\n##.\n.##", "3 3\n#..\n###\n#.#", "2 3\n###\n#.#"]);
    let mut row =
        |_| (0..9).map(|_| if random.chance(0.05) { '#' } else { '.' }).collect::<String>() + "\n";
    let (size, drawing) = block.split_once('\n').unwrap();
    let text = format!("1\n10 9 {size}\n{}{drawing}\n", (0..10).map(&mut row).collect::<String>());
    let problem = input::read(text.as_bytes(), None).unwrap().cases.remove(0);
    let regions = Atlas::new(&problem, watch).unwrap().regions;
    regions.into_iter().max_by_key(|region| region.placements.len()).unwrap()
}

fn weights(cover: &Cover, watch: &Watch) -> Arc<Weights> {
    weigh(cover, &Settings::default(), None, -1, &watch.with_budget(Work(5_000)))
}

#[test]
fn the_checker_accepts_every_band_and_nothing_more_where_no_frontier_was_dropped() {
    let (watch, mut gains_by_restarts) = (&Limits::default().start(), 0);
    for seed in 0..12 {
        let region = &region(seed, watch);
        let cover = &as_cover(region, true, watch).unwrap();
        let (weights, scan) = (&weights(cover, watch), Scan::narrow(cover.extent()));
        let (lines, weighting) = (Lines::new(cover, weights.clone(), scan), as_weighting(weights));
        for (band, width) in [(0..7, 30), (0..7, 200), (2..5, 20), (0..4, usize::MAX)] {
            let effort = Effort { width, stage: 2, enough: weights.total(), owns: &|_| true };
            let mut window = lines.sweep(band, effort, watch).unwrap().window;
            let terms = &weighting.terms(region, watch).unwrap();
            least_waste(terms, &[window.clone()]).unwrap();
            gains_by_restarts +=
                usize::from(window.stages.iter().any(|it| it.ceiling < window.waste));
            if width == usize::MAX && window.waste < 2 * weights.scale() {
                (window.waste, window.stages) = (window.waste + 1, Vec::new());
                least_waste(terms, &[window]).unwrap_err();
            }
        }
    }
    assert!(gains_by_restarts > 3, "{gains_by_restarts}");
}

#[test]
fn a_sweep_that_knows_what_lies_ahead_finds_the_same_optimum_with_less_work() {
    let (watch, mut works) = (&Limits::default().start(), [0, 0]);
    for seed in 0..8 {
        let region = &region(seed, watch);
        let cover = &as_cover(region, true, watch).unwrap();
        let (weights, scan) = (&weights(cover, watch), Scan::narrow(cover.extent()));
        let pack = |target, ahead: &[(u32, i64)]| {
            let request = Request { target, width: usize::MAX, ahead, ..Request::default() };
            Sweep::new(cover, weights).unwrap().pack(request, watch).unwrap()
        };
        let best = (0..=weights.bound()).rev().find(|&it| pack(it, &[]).best.is_some()).unwrap();
        let (ahead, _) = windows_ahead((cover, weights), scan, 500, best, watch).unwrap();
        let sure = ahead.iter().map(|it| (cover.anchored()[it.from as usize].start, it.waste()));
        let [plain, informed] = [pack(best, &[]), pack(best, &Vec::from_iter(sure))];
        assert!(informed.best.is_some() && informed.bound == best, "{seed}");
        works = [works[0] + plain.work.0, works[1] + informed.work.0];
        let (weighting, order) = (as_weighting(weights), Vec::from_iter(0..cover.cells as u32));
        let terms = &weighting.terms(region, watch).unwrap();
        for target in [best, best + 1] {
            let is_ruled_out = sweep(terms, &order, &ahead, target).unwrap();
            assert_eq!(is_ruled_out, target > best, "{seed}");
        }
    }
    assert!(works[1] < works[0], "{works:?}");
}
