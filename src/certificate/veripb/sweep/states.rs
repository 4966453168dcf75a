//! Replays a sweep, and keeps every state and move for the proof.
//!
//! A state is what the later placements have to do: stay out of the dead slots, fill the required
//! ones that are not dead, and meet some needs. Of states that differ only in the worth that they
//! need, the one that needs least is kept.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::super::model::{Model, mismatch};
use crate::checker::proofs::search::Open;
use crate::checker::proofs::weighting::Terms;
use crate::support::{Error, Result, Watch};

/// Each takes VeriPB about five steps of propagation.
const MAX_STATES: usize = 40_000;

/// A sum over the placements that has to reach a need: the worth, or an item's uses times `sign`.
pub(super) struct Demand {
    pub(super) item: Option<usize>,
    pub(super) sign: i128,
    /// What each unit of the need takes from the weight that is left.
    pub(super) weight: i128,
    need: i128,
}

impl Demand {
    /// The worth comes first. Items that are used at most once are slots instead.
    pub(super) fn all(Terms { balance, sets, .. }: &Terms, target: i64) -> Vec<Self> {
        let mut demands =
            vec![Self { item: None, sign: 1, weight: balance.scale, need: target.into() }];
        for set in sets.iter().filter(|set| set.max > 1 && !set.members.is_empty()) {
            for (sign, limit) in [(-1, set.max), (1, set.min)].into_iter().filter(|it| it.1 > 0) {
                let weight = (-sign * i128::from(set.weight)).max(0);
                demands.push(Self { item: set.item, sign, weight, need: sign * i128::from(limit) });
            }
        }
        demands
    }

    /// What the placement adds to the sum, before the sign.
    pub(super) fn share(&self, model: &Model, placement: u32) -> i128 {
        let listed = &model.region.placements[placement as usize];
        match self.item {
            None => listed.value.into(),
            Some(item) => listed.items.contains(&(item as u32)).into(),
        }
    }

    fn after(&self, need: i128, model: &Model, made: Option<u32>) -> i128 {
        let left = need - made.map_or(0, |made| self.sign * self.share(model, made));
        if self.sign > 0 && self.item.is_some() { left.max(0) } else { left }
    }
}

pub(super) type Needs = Box<[i128]>;

pub(super) struct State {
    /// Only those that have later members, and no cliques.
    pub(super) dead: Box<[u32]>,
    pub(super) needs: Needs,
    /// The placement that is made, or none, and what comes of it.
    pub(super) moves: Vec<(Option<u32>, Outcome)>,
}

pub(super) enum Outcome {
    /// A state of the next layer.
    Kept(usize),
    /// The later placements cannot meet these needs, for lack of weight or outright.
    Short(Needs),
    /// A required slot has died.
    Starved,
}

/// The states before each anchor. `anchors` has the placements of each.
pub(super) fn replay(
    model: &Model,
    anchors: &[Vec<u32>],
    demands: &[Demand],
    open: &mut Open,
    watch: &Watch,
) -> Result<Vec<Vec<State>>> {
    let needs = demands.iter().map(|demand| demand.need).collect();
    let mut states = vec![State { dead: [].into(), needs, moves: Vec::new() }];
    let (mut layers, mut count, slots) = (Vec::new(), 0, open.sets);
    let mut later = Vec::from_iter(slots.iter().map(|slot| slot.members.len()));
    let weight = |&slot: &u32| i128::from(slots[slot as usize].weight);
    // The weight of the slots that the passed anchors have not left dead.
    let mut potential: i128 = slots.iter().map(|slot| i128::from(slot.weight)).sum();
    for (layer, placements) in anchors.iter().enumerate() {
        let touched = placements.iter().flat_map(|&placement| &open.sets_of[placement as usize]);
        touched.for_each(|&slot| later[slot as usize] -= 1);
        let matters = |&slot: &u32| later[slot as usize] > 0 && slots[slot as usize].item.is_some();
        let (mut next, mut known): (Vec<State>, FxHashMap<_, usize>) = Default::default();
        let start = open.mark();
        for state in &mut states {
            watch.check()?;
            state.dead.iter().for_each(|&slot| open.close(&slots[slot as usize].members));
            let loaded = open.mark();
            let free = placements.iter().filter(|&&at| open.is_open[at as usize]);
            for made in Vec::from_iter(free.copied().map(Some).chain([None])) {
                made.into_iter().for_each(|made| open.take(made, |_| true));
                open.close(placements);
                let filled = made.map_or(&[][..], |made| &open.sets_of[made as usize]);
                let is_starved = |it: &u32| slots[*it as usize].min > 0 && !filled.contains(it);
                let pairs = demands.iter().zip(&state.needs);
                let needs: Needs = pairs.map(|(own, &need)| own.after(need, model, made)).collect();
                let pairs = || demands.iter().zip(&needs);
                let is_past = |(own, &need): (&Demand, &i128)| {
                    need > 0 && (own.sign < 0 || layer + 1 == anchors.len())
                };
                let needed: i128 = pairs().map(|(own, need)| own.weight * need).sum();
                let dead = open.dead[start.1..].iter();
                let left = potential - dead.clone().map(weight).sum::<i128>();
                let outcome = if open.dead[loaded.1..].iter().any(is_starved) {
                    Outcome::Starved
                } else if left < needed || pairs().any(is_past) {
                    Outcome::Short(needs)
                } else {
                    let dead: Box<[u32]> = dead.copied().filter(matters).sorted().collect();
                    let at =
                        *known.entry((dead.clone(), needs[1..].to_vec())).or_insert(next.len());
                    match next.get_mut(at) {
                        Some(same) => same.needs[0] = same.needs[0].min(needs[0]),
                        None => next.push(State { dead, needs, moves: Vec::new() }),
                    }
                    Outcome::Kept(at)
                };
                state.moves.push((made, outcome));
                open.reopen(loaded);
            }
            open.reopen(start);
            if count + next.len() > MAX_STATES {
                return Err(Error::TooLarge(format!("a sweep has over {MAX_STATES} states")));
            }
        }
        open.close(placements);
        potential -= open.dead[start.1..].iter().map(weight).sum::<i128>();
        count += next.len();
        layers.push(std::mem::replace(&mut states, next));
    }
    if states.is_empty() { Ok(layers) } else { Err(mismatch()) }
}
