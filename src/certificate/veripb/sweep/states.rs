//! Replays a sweep, and keeps every state and move for the proof.
//!
//! A state is what the later placements have to do: stay out of the dead slots, fill the required
//! ones that are not dead, and meet some needs. Of states that differ only in the worth that they
//! need, the one that needs least is kept.

use rustc_hash::FxHashMap;

use super::super::model::{Model, mismatch};
use super::slots::{Kind, Slots};
use crate::checker::proofs::weighting::Weighting;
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
    pub(super) fn all(model: &Model, weighting: &Weighting, target: i64) -> Vec<Self> {
        let (weight, need) = (weighting.scale.into(), target.into());
        let mut demands = vec![Self { item: None, sign: 1, weight, need }];
        for (index, item) in model.region.items.iter().enumerate() {
            for (sign, limit) in [(-1, item.max), (1, item.min)] {
                if item.max > 1 && limit > 0 && !model.users[index].is_empty() {
                    let weight = (-sign * i128::from(weighting.weights[index])).max(0);
                    let need = sign * i128::from(limit);
                    demands.push(Self { item: Some(index), sign, weight, need });
                }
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
    slots: &mut Slots,
    watch: &Watch,
) -> Result<Vec<Vec<State>>> {
    let needs = demands.iter().map(|demand| demand.need).collect();
    let mut states = vec![State { dead: [].into(), needs, moves: Vec::new() }];
    let (mut layers, mut count) = (Vec::new(), 0);
    let mut later = Vec::from_iter(slots.all.iter().map(|slot| slot.members.len()));
    for (layer, placements) in anchors.iter().enumerate() {
        let touched = placements.iter().flat_map(|&placement| &slots.of[placement as usize]);
        touched.for_each(|&slot| later[slot as usize] -= 1);
        let (mut next, mut known): (Vec<State>, FxHashMap<_, usize>) = Default::default();
        let start = slots.mark();
        for state in &mut states {
            watch.check()?;
            state.dead.iter().for_each(|&slot| slots.kill(slot));
            let (loaded, open) =
                (slots.mark(), placements.iter().filter(|&&at| slots.is_open[at as usize]));
            for made in Vec::from_iter(open.copied().map(Some).chain([None])) {
                made.into_iter().for_each(|made| slots.make(made));
                placements.iter().for_each(|&placement| slots.block(placement));
                let pairs = demands.iter().zip(&state.needs);
                let needs: Needs = pairs.map(|(own, &need)| own.after(need, model, made)).collect();
                let pairs = || demands.iter().zip(&needs);
                let is_past = |(own, &need): (&Demand, &i128)| {
                    need > 0 && (own.sign < 0 || layer + 1 == anchors.len())
                };
                let needed: i128 = pairs().map(|(own, need)| own.weight * need).sum();
                let outcome = if slots.has_starved(loaded, made) {
                    Outcome::Starved
                } else if slots.potential < needed || pairs().any(is_past) {
                    Outcome::Short(needs)
                } else {
                    let matters = |slot: &&u32| {
                        let is_clique = matches!(slots.all[**slot as usize].kind, Kind::Clique(_));
                        later[**slot as usize] > 0 && !is_clique
                    };
                    let mut dead: Box<[u32]> =
                        slots.dead[start.dead..].iter().filter(matters).copied().collect();
                    dead.sort_unstable();
                    let at =
                        *known.entry((dead.clone(), needs[1..].to_vec())).or_insert(next.len());
                    match next.get_mut(at) {
                        Some(same) => same.needs[0] = same.needs[0].min(needs[0]),
                        None => next.push(State { dead, needs, moves: Vec::new() }),
                    }
                    Outcome::Kept(at)
                };
                state.moves.push((made, outcome));
                slots.undo(loaded);
            }
            slots.undo(start);
            if count + next.len() > MAX_STATES {
                return Err(Error::TooLarge(format!("a sweep has over {MAX_STATES} states")));
            }
        }
        placements.iter().for_each(|&placement| slots.block(placement));
        count += next.len();
        layers.push(std::mem::replace(&mut states, next));
    }
    if states.is_empty() { Ok(layers) } else { Err(mismatch()) }
}
