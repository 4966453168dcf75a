//! The sweep's main loop.

use std::collections::VecDeque;

use multiversion::multiversion;

use super::allowance::{Allowance, STEP_BYTES};
use super::bits::Bits;
use super::choices::Choices;
use super::layer::{Frontier, merge, narrow};
use super::record::Record;
use super::tallies::Tallies;
use super::trail::NONE;
use super::{Outcome, Request, Sweep};
use crate::support::{Result, Watch, Work};

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub(super) fn run<B: Bits, R: Record>(
    sweep: &Sweep<'_>,
    record: &mut R,
    counters: &Tallies,
    request: Request<'_>,
    watch: &Watch,
) -> Result<Outcome<R::Ways>> {
    let end = sweep.cover.option_count();
    let budget = sweep.weights.budget(request.target);
    let dead = sweep.charges.iter().take_while(|charge| charge.options.is_empty());
    let root = Frontier {
        blocked: B::zero(sweep.words()),
        tallies: 0,
        waste: dead.fold(0_i64, |sum, charge| sum.saturating_add(charge.waste)),
        ways: R::root(),
        hash: 0,
        is_guide: request.guide.is_some(),
    };
    // A frontier waits at its first open option's layer. Index 0 is the present layer.
    let mut layers = VecDeque::new();
    layers.resize_with(64 * root.blocked.as_ref().len() + 1, Vec::new);
    layers[0].extend((root.waste <= budget).then_some(root));

    let mut choices = Choices::<B>::new(sweep);
    let (mut slots, mut spare) = (Vec::new(), Vec::new());
    let mut guide = request.guide.unwrap_or(&[]).iter().copied().peekable();
    let mut outcome = Outcome { best: None, bound: i64::MAX, work: Work(0), reached: 0.0 };
    let mut least_dropped = i64::MAX;
    let boxed_words = if size_of::<B>() < 8 * sweep.words() { sweep.words() + 2 } else { 0 };
    let frontier_bytes = size_of::<Frontier<B, R::Ways>>() + 8 * boxed_words;
    let (mut allowance, mut unasked_bytes) = (Allowance::default(), 0);
    for start in 0..end {
        layers.push_back(Vec::new());
        let Some(mut layer) = layers.pop_front().filter(|layer| !layer.is_empty()) else {
            continue;
        };
        merge::<B, R>(&mut layer, &mut slots, request.seed);
        if layer.len() > request.width {
            if request.only_complete {
                return Ok(Outcome { reached: start as f64 / end as f64, ..outcome });
            }
            least_dropped = least_dropped.min(narrow(&mut layer, request.width));
        }
        if layer.capacity() > 1 << 16 {
            layer.shrink_to_fit();
        }
        choices.prepare(start, &layer);
        let guided =
            guide.next_if(|&o| sweep.layer_of[o as usize] as usize == start).unwrap_or(NONE);

        let present = layer.len();
        for mut parent in layer.drain(..) {
            if unasked_bytes > STEP_BYTES {
                unasked_bytes = 0;
                let each = frontier_bytes + R::bytes_of(&parent.ways);
                let sizes = || layers.iter().map(Vec::len).chain([present]);
                let all = sizes().sum::<usize>() * each + record.bytes() + 8 * slots.capacity();
                allowance.resize(
                    all,
                    (sizes().max().unwrap_or(0) * each).max(record.bytes()),
                    watch,
                )?;
            }
            outcome.work.0 += 1;
            watch
                .check_at(outcome.work.0 as usize * sweep.check_stride + sweep.check_stride - 1)?;
            record.keep(&mut parent.ways);
            for choice in &choices.choices {
                let mut waste = parent.waste + choice.excess;
                let is_blocked =
                    choice.option != NONE && parent.blocked.has(choice.option as usize - start);
                if is_blocked || waste > budget {
                    continue;
                }
                let Some(tallies) = counters.add(parent.tallies, choice.tallies) else {
                    continue;
                };
                for risk in &choices.risks[choice.risks.clone()] {
                    let is_due =
                        risk.rest.is_within(&parent.blocked) & !risk.hit.is_within(&parent.blocked);
                    waste = waste.saturating_add(risk.waste & -i64::from(is_due));
                }
                if waste > budget {
                    continue;
                }
                let mut blocked = parent.blocked.combined(&choice.blocks, |a, b| a | b);
                let next =
                    sweep.layer_of.get(start + blocked.first_gap()).map_or(end, |&o| o as usize);
                blocked.advance(next - start);
                let waiting = &mut layers[next - start - 1];
                if waiting.capacity() == 0 {
                    *waiting = spare.pop().unwrap_or_default();
                }
                unasked_bytes += frontier_bytes;
                waiting.push(Frontier {
                    hash: blocked.hash(request.seed ^ tallies) as u32,
                    blocked,
                    tallies,
                    waste,
                    ways: R::then(&parent.ways, choice.option),
                    is_guide: parent.is_guide && choice.option == guided,
                });
            }
        }
        if layer.capacity() * frontier_bytes <= 1 << 21 {
            spare.push(layer);
        }
        record.tidy(layers.iter_mut().flatten().map(|frontier| &mut frontier.ways));
    }

    // With their tallies settled, all finished frontiers are equal, and one more merge picks.
    let mut finished = layers.pop_front().unwrap_or_default();
    finished.retain_mut(|last| {
        let tallies = std::mem::take(&mut last.tallies);
        last.waste += idle_weight(sweep, tallies);
        last.hash = 0;
        sweep.tallies.are_met(tallies) && last.waste <= budget
    });
    merge::<B, R>(&mut finished, &mut slots, request.seed);
    let least_waste = finished.first().map_or(i64::MAX, |last| last.waste).min(least_dropped);
    let reachable =
        sweep.weights.total().saturating_sub(least_waste).div_euclid(sweep.weights.scale());
    let best = finished.pop().map(|last| last.ways);
    Ok(Outcome { best, bound: reachable.max(request.target - 1), reached: 1.0, ..outcome })
}

/// The waste of the tallies, which is known only at the end.
fn idle_weight(sweep: &Sweep, word: u64) -> i64 {
    let weights = &sweep.weights.items()[sweep.cover.cells..];
    let idle = sweep.tallies.read(word).zip(weights).map(|((item, used), &weight)| {
        weight * (i64::from(if weight > 0 { item.max } else { item.min }) - i64::from(used))
    });
    idle.sum()
}
