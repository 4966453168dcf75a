//! The main loop of a sweep that packs.

use multiversion::multiversion;

use super::choices::Choices;
use super::layers::{Frontier, Layers, narrow};
use super::trail::{NONE, Step, Trail};
use super::{Sweep, Window, sized};
use crate::support::{Result, Watch, Work};

#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    /// Only solutions worth this much are looked for.
    pub(crate) target: i64,
    /// The most frontiers kept at one anchor.
    pub(crate) width: usize,
    /// End at once rather than drop a frontier.
    pub(crate) only_complete: bool,
    /// A solution, in ascending order, whose frontiers are never dropped.
    pub(crate) guide: Option<&'a [u32]>,
    /// Breaks ties.
    pub(crate) seed: u64,
    /// Options in ascending order, each with the waste that is sure to follow from there on.
    pub(crate) ahead: &'a [(u32, i64)],
    /// Keep every order of pieces that fit the same places, as the checker does.
    pub(crate) is_plain: bool,
}

pub(crate) struct Outcome {
    /// The best that was found, if it reaches the target.
    pub(crate) best: Option<Vec<u32>>,
    /// No solution is worth more.
    pub(crate) bound: i64,
    pub(crate) work: Work,
    /// How far the sweep got, from 0 to 1.
    pub(crate) reached: f64,
}

impl Sweep<'_> {
    /// The best solution that the sweep finds. It fails as too large if it outgrows its memory.
    pub(crate) fn pack(mut self, request: Request, watch: &Watch) -> Result<Outcome> {
        // A guide need not use interchangeable pieces in their order.
        if request.guide.is_none() && !request.is_plain {
            self.tallies.put_in_order(self.cover);
        }
        sized!(run, self.words())(self, request, watch)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn run<B: Window>(sweep: Sweep<'_>, request: Request<'_>, watch: &Watch) -> Result<Outcome> {
    let Request { target, width, seed, mut ahead, .. } = request;
    let (weights, end) = (sweep.weights, sweep.cover.option_count());
    let (budget, mut layers) = (weights.budget(target), Layers::new(&sweep, watch));
    let root = Frontier::new(sweep.root::<B>(), Step::ROOT, request.guide.is_some(), seed);
    layers.waiting[0].extend((root.state.waste <= budget).then_some(root));
    let (mut choices, mut trail, mut layer) = (Choices::new(sweep), Trail::new(), Vec::new());
    let mut guide = request.guide.unwrap_or(&[]).iter().copied().peekable();
    // Where options are long or many, a frontier takes far more than its one unit of work.
    let (mut expanded, mut nanos, mut least_dropped) = (0, 0, i64::MAX);
    let work = |expanded: usize, nanos: usize| Work(expanded as u64).max(Work::nanos(nanos));
    for start in 0..end {
        layers.advance(&mut layer);
        if layer.is_empty() {
            continue;
        }
        ahead = &ahead[ahead.partition_point(|&(from, _)| from as usize <= start)..];
        let budget = budget.saturating_sub(ahead.first().map_or(0, |&(_, waste)| waste));
        layers.merge(&mut layer, seed);
        if layer.len() > width && request.only_complete {
            let (work, reached) = (work(expanded, nanos), start as f64 / end as f64);
            return Ok(Outcome { best: None, bound: i64::MAX, work, reached });
        } else if layer.len() > width {
            least_dropped = least_dropped.min(narrow(&mut layer, width));
        }
        if layer.capacity() > 1 << 16 {
            layer.shrink_to_fit();
        }
        nanos += choices.prepare(start, layer.iter().map(|it| it.state.blocked.as_ref()), watch)?;
        let is_here = |&option: &u32| choices.sweep.layer_of[option as usize] as usize == start;
        let guided = guide.next_if(is_here).unwrap_or(NONE);

        let (present, nanos_per_choice) = (layer.len(), choices.nanos_per_choice());
        nanos += 3 * present * choices.choices.len();
        for mut parent in layer.drain(..) {
            expanded += 1;
            choices.check_at(expanded, watch)?;
            layers.ask(present, trail.bytes())?;
            trail.keep(&mut parent.last);
            for choice in &choices.choices {
                if let Some((state, next)) = choices.follow(&parent.state, choice, 0, budget) {
                    let last = Step { option: choice.option, ..parent.last };
                    let is_guide = parent.is_guide && choice.option == guided;
                    layers.push(next - start, Frontier::new(state, last, is_guide, seed));
                    nanos = nanos.wrapping_add(nanos_per_choice);
                }
            }
        }
        trail.tidy(layers.waiting.iter_mut().flatten().map(|frontier| &mut frontier.last));
    }

    // With their tallies settled, all finished frontiers are equal, and one more merge picks.
    layers.advance(&mut layer);
    layer.retain_mut(|last| {
        let waste = choices.sweep.final_waste(&last.state);
        (last.state.waste, last.state.tallies, last.hash) = (waste.unwrap_or(0), 0, 0);
        waste.is_some_and(|waste| waste <= budget)
    });
    layers.merge(&mut layer, seed);
    let least_waste = layer.first().map_or(i64::MAX, |last| last.state.waste).min(least_dropped);
    let bound = weights.bound_after(least_waste).max(target - 1);
    let best = layer.pop().map(|best| trail.options(best.last));
    Ok(Outcome { best, bound, reached: 1.0, work: work(expanded, nanos) })
}
