//! A refutation: the helper variables are defined, the counters' clauses derived, and then the
//! DRAT proof's steps follow by propagation.
//!
//! Only the clauses that start a waste counter need the region to reach the target. So a variable
//! says that it does, and each step holds on that condition. The model's own constraints stand in
//! for the clauses over placements, and the definitions for those that say "none of these".

use std::collections::BTreeMap;
use std::io::BufRead;

use rustc_hash::FxHashMap;

use super::derivation::{Condition, Derivation, Id, Sum, clause};
use super::model::Model;
use super::tally::Tally;
use crate::checker::proofs::clauses::{Clauses, Lit};
use crate::checker::proofs::formula::{Budget, Encoding, Formula};
use crate::checker::proofs::judge::Rule;
use crate::checker::proofs::legend::{Among, Counted, Counter, Helper};
use crate::checker::proofs::refutation::{Event, follow_refutation};
use crate::checker::proofs::weighting::Terms;
use crate::support::{Error, Result};

/// Derives that the region is worth less than `target`.
pub(super) fn derive(
    model: &Model,
    formula: &Formula,
    drat: impl BufRead,
    proof: &mut Derivation,
) -> Result<Id> {
    let Encoding { cnf, helpers, .. } = &Encoding::new(model.region, formula, proof.watch)?;
    let reaches = proof.define(&model.worth(), formula.target.into());
    let names = (0..model.region.placements.len() as u32).map(|at| model.lit(at)).collect();
    let (budgets, (used, palettes)) = (&formula.budgets, Default::default());
    let mut translation = Translation { model, cnf, budgets, reaches, names, used, palettes };
    for (index, helper) in helpers.iter().enumerate() {
        proof.check()?;
        match helper {
            Helper::Counter(counter) => translation.count(counter, proof)?,
            Helper::Unused(among, placements) => {
                let next = helpers.get(index + 1);
                let is_last = !matches!(next, Some(Helper::Unused(same, _)) if same == among);
                translation.define(*among, placements, is_last, proof)?;
            }
        }
    }
    translation.follow(drat, proof)?;
    Ok(proof.rule_out(reaches, Sum::of(reaches.fails)))
}

struct Translation<'a> {
    model: &'a Model<'a>,
    cnf: &'a Clauses,
    budgets: &'a [Budget],
    reaches: Condition,
    /// The proof's literal for each variable of the formula so far.
    names: Vec<Lit>,
    /// That an item's or a clique's placements add up to at most "it is used", or that an item has
    /// at most one colour.
    used: FxHashMap<Among, Id>,
    /// The colours of the item at hand: "it is used", and its placements.
    palettes: Vec<(Lit, Vec<Lit>)>,
}

impl Translation<'_> {
    fn name(&self, lit: Lit) -> Lit {
        let name = self.names[lit.variable()];
        if lit.is_positive() { name } else { !name }
    }

    /// `is_last` tells an item's last colour.
    fn define(
        &mut self,
        among: Among,
        placements: &[u32],
        is_last: bool,
        proof: &mut Derivation,
    ) -> Result<()> {
        let lits = self.model.lits(placements);
        let any = proof.any_of(&lits);
        self.names.push(!any.lit);
        let at_most_one = match among {
            Among::Item(item) => self.model.row(item, true)?.unwrap_or(proof.nothing),
            Among::Clique { .. } => self.model.clique(placements, proof)?,
            Among::Colour(_) => {
                self.palettes.push((any.lit, lits));
                if is_last {
                    let (colours, cases): (Vec<_>, Vec<_>) = self.palettes.drain(..).unzip();
                    self.used.insert(among, proof.clique(&colours, |at| cases[at].clone()));
                }
                return Ok(());
            }
        };
        self.used.insert(among, proof.at_most_any(&lits, any, at_most_one));
        Ok(())
    }

    /// Defines a counter's variables from the last group to the first, and derives its clauses.
    fn count(&mut self, counter: &Counter, proof: &mut Derivation) -> Result<()> {
        let first = self.names.len();
        let own = |clause: &[Lit], is_positive: bool| {
            let mut own = clause.iter().filter(|lit| lit.variable() >= first);
            own.find(|lit| lit.is_positive() == is_positive).map(|lit| lit.variable() - first)
        };
        // Both come in the order of their groups.
        let mut variables = counter.rooms.iter().enumerate().rev().peekable();
        let clauses = counter.clauses.clone().rev().map(|at| self.cnf.clause(at));
        let mut clauses = clauses.filter_map(|it| Some((own(it, false)?, it))).peekable();

        self.names.resize(first + counter.rooms.len(), self.reaches.lit);
        let mut conditions = vec![self.reaches; counter.rooms.len()];
        let (mut tally, mut later) = (Tally::new(-1, proof), Vec::new());
        for group in (0..=counter.groups.len()).rev() {
            proof.check()?;
            let terms = counter.groups.get(group).into_iter().flatten();
            tally.grow(terms.map(|&(lit, weight)| (weight.into(), self.name(lit))), proof);
            let mut defined = Vec::new();
            while let Some((at, &(_, room))) = variables.next_if(|(_, room)| room.0 == group) {
                conditions[at] = tally.meets(-room, proof);
                self.names[first + at] = conditions[at].lit;
                defined.extend([conditions[at].holds, conditions[at].fails]);
            }
            let mut links = BTreeMap::new();
            while let Some((here, lits)) = clauses.next_if(|&(at, _)| counter.rooms[at].0 == group)
            {
                let reason = own(lits, true).map_or(conditions[here].holds, |next| {
                    let link = || tally.link(conditions[here], conditions[next], proof);
                    *links.entry((here, next)).or_insert_with(link)
                });
                proof.propagate_on(&clause(lits.iter().map(|&lit| self.name(lit))), reason);
            }
            let spent = std::mem::replace(&mut later, defined);
            proof.delete(spent.into_iter().chain(links.into_values()));
        }

        let start = conditions[0];
        let unmet = proof.sum(tally.unmet(start));
        let overrun = self.limit(counter.counted, unmet, proof)?;
        let overrun = proof.sum(overrun);
        proof.propagate_on(&clause([start.lit, !self.reaches.lit]), overrun);
        proof.delete(later.into_iter().chain([unmet, overrun]));
        Ok(())
    }

    /// `unmet`, which says that the count is past its limit, and the constraints that contradict it.
    fn limit(&self, counted: Counted, unmet: Id, proof: &mut Derivation) -> Result<Sum> {
        let budget = match counted {
            Counted::Uses(item) => return Ok(Sum::of(unmet).plus(self.model.row(item, true)?)),
            Counted::Misses(item) => return Ok(Sum::of(unmet).plus(self.model.row(item, false)?)),
            Counted::Colours(it) => return Ok(Sum::of(unmet).plus([self.used[&Among::Colour(it)]])),
            Counted::Waste(budget) => budget,
        };
        let (Budget { unit, weighting }, mut sum) = (&self.budgets[budget], Sum::of(proof.nothing));
        sum.add((*unit).into(), unmet);
        sum.add(weighting.scale.into(), self.reaches.holds);
        let Terms { region, sets, .. } = weighting.terms(self.model.region, proof.watch)?;
        for (at, set) in sets.iter().enumerate().filter(|(_, set)| set.weight != 0) {
            let clique = || Among::Clique { budget, clique: at - region.items.len() };
            let row = match self.used.get(&set.item.map_or_else(clique, Among::Item)) {
                Some(&used) if set.weight > 0 => Some(used),
                _ => self.model.limit(set, set.weight > 0, proof)?,
            };
            row.into_iter().for_each(|row| sum.add(i128::from(set.weight).abs(), row));
        }
        Ok(sum)
    }

    /// Writes the steps that the checker takes from the DRAT proof.
    fn follow(&mut self, drat: impl BufRead, proof: &mut Derivation) -> Result<()> {
        // By the checker's numbers, the constraints that may be deleted.
        let (mut derived, mut deleted) = (FxHashMap::default(), Vec::new());
        let (cnf, watch) = (self.cnf, proof.watch);
        let mut listener = |id, event: Event| {
            match event {
                Event::Reason => drop(derived.remove(&id)),
                Event::Deleted => deleted.extend(derived.remove(&id)),
                Event::Derived(lits, rule) => {
                    proof.check()?;
                    proof.delete(deleted.drain(..));
                    derived.insert(id, self.step(lits, rule, proof)?);
                }
            }
            Ok(())
        };
        follow_refutation(cnf, drat, watch, &mut listener).map(drop)
    }

    fn step(&mut self, lits: &[Lit], rule: Rule, proof: &mut Derivation) -> Result<Id> {
        while lits.iter().any(|lit| lit.variable() >= self.names.len()) {
            self.names.push(proof.fresh());
        }
        let step = clause(lits.iter().map(|&lit| self.name(lit)).chain([!self.reaches.lit]));
        match rule {
            Rule::Propagation => Ok(proof.propagate(&step)),
            Rule::Rat(pivot) if pivot.variable() >= self.cnf.variable_count() => {
                Ok(proof.introduce(&step, self.name(pivot)))
            }
            // Setting such a variable could break its definition, or change the objective.
            Rule::Rat(_) => Err(Error::TooLarge(
                "the solver's proof has a RAT step on a variable of the formula".into(),
            )),
        }
    }
}
