//! A sweep: from the last anchor to the first, a clause for each state says that the later
//! placements cannot do what it asks. Each follows by cases from the clauses of the next anchor.
//!
//! A *slot* is an item or a clique that is used at most once. Like the checker's sweep, this ignores
//! colours. The clauses speak of variables for "a later placement is in this slot" and "the later
//! placements meet this need". One constraint, carried along, says that their worth is within the
//! weight of the slots that they use. It rules out the moves that the sweep dropped.

mod states;

use std::collections::{BTreeMap, BTreeSet};

use self::states::{Demand, Needs, Outcome, State, replay};
use super::derivation::{Condition, Derivation, Id, Name, Sum, clause};
use super::model::{Model, mismatch};
use super::tally::Tally;
use crate::checker::proofs::clauses::Lit;
use crate::checker::proofs::search::Open;
use crate::checker::proofs::weighting::Terms;
use crate::support::Result;

/// Derives that the region is worth less than `target`. `order` lists its cells.
pub(super) fn derive(
    model: &Model,
    terms: Terms,
    order: &[u32],
    target: i64,
    proof: &mut Derivation,
) -> Result<Id> {
    let mut is_left = vec![true; model.region.placements.len()];
    let mut anchored = |&cell: &u32| {
        let users = model.users[cell as usize].iter().copied();
        Vec::from_iter(users.filter(|&user| std::mem::take(&mut is_left[user as usize])))
    };
    let anchors = Vec::from_iter(order.iter().map(&mut anchored).filter(|all| !all.is_empty()));
    let (demands, mut slots) = (Demand::all(&terms, target), terms.sets);
    slots.retain(|set| set.max == 1 && (set.item.is_some() || set.weight > 0));
    slots.retain(|slot| !slot.members.is_empty());
    // A negative weight counts only where the slot is required.
    slots.iter_mut().filter(|slot| slot.min == 0).for_each(|slot| slot.weight = slot.weight.max(0));
    let mut open = Open::new(&slots, model.region.placements.len());
    let layers = replay(model, &anchors, &demands, &mut open, proof.watch)?;

    let mut later = Vec::new();
    for slot in &slots {
        let limit = if slot.weight == 0 { None } else { model.limit(slot, true, proof)? };
        later.push(Later { limit, ..Later::default() });
    }
    let mut sweep = Sweep {
        model,
        slots: open,
        later,
        tallies: demands.iter().map(|demand| Tally::new(demand.sign, proof)).collect(),
        demands,
        balance: proof.nothing,
        conditions: BTreeMap::new(),
        spent: Vec::new(),
    };
    for (layer, (placements, states)) in anchors.iter().zip(&layers).enumerate().rev() {
        let next = layers.get(layer + 1).map_or(&[][..], Vec::as_slice);
        sweep.step_back(placements, states, next, proof)?;
    }

    let first = layers.first().ok_or_else(mismatch)?;
    let conditions = sweep.conditions_for(&first[0].needs, proof);
    for ((demand, tally), &condition) in sweep.demands.iter().zip(&sweep.tallies).zip(&conditions) {
        if let Some(item) = demand.item {
            proof.sum(tally.unmet(condition).plus(model.row(item, demand.sign < 0)?));
        }
    }
    Ok(proof.rule_out(conditions[0], sweep.tallies[0].unmet(conditions[0])))
}

/// A slot's members from the anchor at hand on.
#[derive(Default)]
struct Later {
    members: Vec<Lit>,
    /// That one of them is made.
    any: Option<Condition>,
    /// Where the slot has a weight: that at most one of all its members is made, and that these add
    /// up to at most that variable.
    limit: Option<Id>,
    at_most_any: Option<Id>,
}

struct Sweep<'a> {
    model: &'a Model<'a>,
    slots: Open<'a>,
    later: Vec<Later>,
    demands: Vec<Demand>,
    tallies: Vec<Tally>,
    /// The tallies, by their demands' weights, are within the weight of the slots in use.
    balance: Id,
    /// The variables of the anchor at hand, by demand and need.
    conditions: BTreeMap<(usize, i128), Condition>,
    /// What can be deleted once the anchor before is done.
    spent: Vec<Id>,
}

impl Sweep<'_> {
    fn conditions_for(&mut self, needs: &[i128], proof: &mut Derivation) -> Vec<Condition> {
        let condition = |(demand, &need): (usize, &i128)| {
            *self.conditions.entry((demand, need)).or_insert_with(|| {
                let new = self.tallies[demand].meets(need, proof);
                self.spent.extend([new.holds, new.fails]);
                new
            })
        };
        needs.iter().enumerate().map(condition).collect()
    }

    /// Derives the clauses of `states`, given those of `next`.
    fn step_back(
        &mut self,
        placements: &[u32],
        states: &[State],
        next: &[State],
        proof: &mut Derivation,
    ) -> Result<()> {
        let moves =
            || states.iter().flat_map(|state| state.moves.iter().map(move |own| (state, &own.1)));
        let short = moves().filter_map(|(_, outcome)| match outcome {
            Outcome::Short(needs) => Some(needs),
            _ => None,
        });
        for needs in short.collect::<BTreeSet<&Needs>>() {
            proof.check()?;
            let (conditions, mut sum) = (self.conditions_for(needs, proof), Sum::of(self.balance));
            let met = self.demands.iter().zip(conditions);
            met.for_each(|(demand, met)| sum.add(demand.weight, met.holds));
            self.spent.push(proof.sum(sum));
        }

        let (before, mut spent) =
            (std::mem::take(&mut self.conditions), std::mem::take(&mut self.spent));
        self.take_in(placements, &mut spent, proof);
        let mut links = BTreeSet::new();
        for (state, outcome) in moves() {
            let needs = match outcome {
                Outcome::Kept(at) => &next[*at].needs,
                Outcome::Short(needs) => needs,
                Outcome::Starved => continue,
            };
            links.extend(state.needs.iter().zip(needs).enumerate());
        }
        let conditions =
            Vec::from_iter(states.iter().map(|own| self.conditions_for(&own.needs, proof)));
        for (demand, (&now, &then)) in links {
            let (now, then) = (self.conditions[&(demand, now)], before[&(demand, then)]);
            spent.push(self.tallies[demand].link(now, then, proof));
        }

        // Where no earlier placement could fill a required slot, a unit clause speaks for it.
        let is_in_play = |&slot: &usize| {
            let (whole, later) = (&self.slots.sets[slot], self.later[slot].members.len());
            whole.min > 0 && (1..whole.members.len()).contains(&later)
        };
        let required = Vec::from_iter((0..self.later.len()).filter(is_in_play).map(|at| at as u32));
        let used = |slot: &u32| self.later[*slot as usize].any.map(|any| any.lit);
        for (state, conditions) in states.iter().zip(conditions) {
            proof.check()?;
            let unfilled = required.iter().filter(|slot| state.dead.binary_search(slot).is_err());
            let unmet = unfilled.filter_map(used).chain(conditions.iter().map(|met| met.lit));
            let ways_out = state.dead.iter().filter_map(used).chain(unmet.map(|lit| !lit));
            let cases = state.moves.iter().filter_map(|&(made, _)| Some(self.model.lit(made?)));
            self.spent.push(proof.by_cases(&clause(ways_out), &Vec::from_iter(cases)));
        }
        proof.delete(spent);
        Ok(())
    }

    /// Counts an anchor's placements among the later ones.
    fn take_in(&mut self, placements: &[u32], spent: &mut Vec<Id>, proof: &mut Derivation) {
        let (model, mut balance) = (self.model, Sum::of(self.balance));
        for (demand, tally) in self.demands.iter().zip(&mut self.tallies) {
            let terms = placements.iter().map(|&at| (demand.share(model, at), model.lit(at)));
            tally.grow(terms.filter(|term| term.0 > 0), proof);
            tally.restated.into_iter().for_each(|restated| balance.add(demand.weight, restated));
        }
        let mut touched: BTreeMap<usize, Vec<Lit>> = BTreeMap::new();
        for &placement in placements {
            let own = self.slots.sets_of[placement as usize].iter().map(|&slot| slot as usize);
            let lit = model.lit(placement);
            own.clone().for_each(|slot| touched.entry(slot).or_default().push(lit));
            let weight: i128 = own.map(|slot| i128::from(self.slots.sets[slot].weight)).sum();
            let taken = |own: &Demand| own.weight * own.sign * own.share(model, placement);
            let excess = weight - self.demands.iter().map(taken).sum::<i128>();
            balance.add(excess, Name(lit));
        }
        for (number, new) in touched {
            let (slot, later) = (&self.slots.sets[number], &mut self.later[number]);
            later.members.extend(&new);
            let any = proof.any_of(&later.members);
            let at_most_any = later.limit.map(|one| proof.at_most_any(&later.members, any, one));
            let old = later.any.replace(any);
            let old_at_most = std::mem::replace(&mut later.at_most_any, at_most_any);
            let weight = i128::from(slot.weight);
            let sides = match weight > 0 {
                true => [at_most_any, old.map(|old| old.holds)],
                false => [Some(any.holds), old_at_most],
            };
            sides.into_iter().flatten().for_each(|side| balance.add(weight.abs(), side));
            if slot.min > 0 {
                let ways = new.into_iter().chain(old.map(|old| old.lit)).chain([!any.lit]);
                spent.push(proof.propagate(&clause(ways)));
                if later.members.len() == slot.members.len() {
                    proof.propagate(&clause([any.lit]));
                }
            }
            spent.extend(old.iter().flat_map(|old| [old.holds, old.fails]).chain(old_at_most));
        }
        let old = std::mem::replace(&mut self.balance, proof.sum(balance));
        spent.extend((old != proof.nothing).then_some(old));
    }
}
