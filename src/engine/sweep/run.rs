//! The sweep's main loop.

use std::collections::VecDeque;

use multiversion::multiversion;

use super::bits::Bits;
use super::layer::{Frontier, merge, narrow};
use super::moves::Moves;
use super::trail::{NONE, Trail};
use super::{Outcome, Request, Sweep};
use crate::error::Result;
use crate::limits::Watch;

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn run<B: Bits>(sweep: &Sweep<'_>, request: Request<'_>, watch: &Watch) -> Result<Outcome> {
    let (weights, end) = (sweep.weights, sweep.cover.option_count());
    let budget = weights.budget(request.target);
    let dead = sweep.charges.iter().take_while(|charge| charge.options.is_empty());
    let root = Frontier {
        blocked: B::zero(sweep.words()),
        tallies: 0,
        waste: dead.fold(0_i64, |sum, charge| sum.saturating_add(charge.waste)),
        trail: NONE,
        option: NONE,
        hash: 0,
        is_guide: request.guide.is_some(),
    };
    // A frontier waits at its first open option's layer. Index 0 is the present layer.
    let mut layers: VecDeque<Vec<Frontier<B>>> = (0..=64 * root.blocked.as_ref().len()).map(|_| Vec::new()).collect();
    layers[0].extend((root.waste <= budget).then_some(root));

    let (mut moves, mut trail) = (Moves::<B>::new(sweep), Trail::new());
    let (mut slots, mut spare) = (Vec::new(), Vec::new());
    let mut guide = request.guide.unwrap_or(&[]).iter().copied().peekable();
    let (mut work, mut widest, mut least_dropped) = (0, 0, i64::MAX);
    for start in 0..end {
        layers.push_back(Vec::new());
        let Some(mut layer) = layers.pop_front().filter(|layer| !layer.is_empty()) else { continue };
        merge(&mut layer, &mut slots, request.seed);
        widest = widest.max(layer.len());
        if layer.len() > request.width {
            if request.only_complete {
                return Ok(Outcome { best: None, bound: i64::MAX, work, widest });
            }
            least_dropped = least_dropped.min(narrow(&mut layer, request.width));
        }
        moves.prepare(start, &layer);
        let guided = guide.next_if(|&o| sweep.layer_of[o as usize] as usize == start).unwrap_or(NONE);

        for parent in layer.drain(..) {
            work += 1;
            watch.check_at(work)?;
            let steps = trail.extend(parent.trail, parent.option);
            for choice in &moves.moves {
                let mut waste = parent.waste + choice.excess;
                if waste > budget || choice.option != NONE && parent.blocked.has(choice.option as usize - start) {
                    continue;
                }
                let Some(tallies) = sweep.tallies.add(parent.tallies, choice.tallies) else { continue };
                for risk in &moves.risks[choice.risks.clone()] {
                    let is_due = risk.rest.is_within(&parent.blocked) & !risk.hit.is_within(&parent.blocked);
                    waste = waste.wrapping_add(risk.waste & -i64::from(is_due));
                }
                if waste > budget {
                    continue;
                }
                let mut blocked = parent.blocked.combined(&choice.blocks, |a, b| a | b);
                let next = sweep.layer_of.get(start + blocked.first_gap()).map_or(end, |&o| o as usize);
                blocked.advance(next - start);
                let waiting = &mut layers[next - start - 1];
                if waiting.capacity() == 0 {
                    *waiting = spare.pop().unwrap_or_default();
                }
                waiting.push(Frontier {
                    hash: blocked.hash(request.seed ^ tallies) as u32,
                    blocked,
                    tallies,
                    waste,
                    trail: steps,
                    option: choice.option,
                    is_guide: parent.is_guide && choice.option == guided,
                });
            }
        }
        if layer.capacity() <= 1 << 16 {
            spare.push(layer);
        }
        if trail.is_cluttered() {
            trail.tidy(layers.iter_mut().flatten().map(|frontier| &mut frontier.trail).collect());
        }
    }

    let finished = layers[0].iter().filter(|frontier| sweep.tallies.are_met(frontier.tallies));
    let best = finished.map(|last| (last.waste + idle_weight(sweep, last.tallies), last));
    let best = best.min_by_key(|&(waste, last)| (waste, [u64::from(last.trail)].hash(request.seed)));
    let least_waste = best.map_or(i64::MAX, |(waste, _)| waste).min(least_dropped);
    let reachable = weights.total().saturating_sub(least_waste).div_euclid(weights.scale());
    let best = best.map(|(_, last)| {
        let step = trail.extend(last.trail, last.option);
        trail.options(step)
    });
    Ok(Outcome { best, bound: reachable.max(request.target - 1), work, widest })
}

/// The waste of the tallies, which is known only at the end.
fn idle_weight(sweep: &Sweep, word: u64) -> i64 {
    let weights = &sweep.weights.items()[sweep.cover.cells..];
    let idle = sweep.tallies.read(word).zip(weights).map(|((item, used), &weight)| {
        weight * (i64::from(if weight > 0 { item.max } else { item.min }) - i64::from(used))
    });
    idle.sum()
}
