//! The formula that a certificate refutes: a region's rules, and a counter for each weighting.
//!
//! Every solution worth the target satisfies it, so a refutation rules them all out. The checker
//! builds it again and compares, so these clauses are part of the certificate format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::clauses::{Clauses, Lit};
use super::counter::{Group, limit};
use super::legend::{Among, Counted, Counter, Helper};
use super::weighting::Weighting;
use crate::checker::regions::listing::Region;
use crate::support::{Error, Result, Watch};

const LONGEST_PAIRWISE: usize = 48;
const MAX_CLAUSES: u64 = 30_000_000;

/// A weighting's waste is counted in whole `unit`s, each term rounded down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Budget {
    pub(crate) unit: i64,
    pub(crate) weighting: Weighting,
}

/// Variable `i` says that placement `i` is made.
pub(crate) fn formula(
    region: &Region,
    target: i64,
    budgets: &[Budget],
    watch: &Watch,
) -> Result<Clauses> {
    drop(watch.claim(200 * (region.items.len() + region.placements.len()), "the formula")?);
    let mut users = vec![Vec::new(); region.items.len()];
    let mut palettes: BTreeMap<u32, BTreeMap<u32, Vec<Lit>>> = BTreeMap::new();
    for (placement, lit) in region.placements.iter().zip((0..).map(Lit::positive)) {
        watch.check_at(lit.variable())?;
        placement.items.iter().for_each(|&item| users[item as usize].push(lit));
        for &(item, colour) in &placement.colours {
            palettes.entry(item).or_default().entry(colour).or_default().push(lit);
        }
    }
    let mut builder = Builder { cnf: Clauses::with_variables(region.placements.len()), watch };
    for (index, (item, lits)) in region.items.iter().zip(&users).enumerate() {
        builder.at_most(Counted::Uses(index), lits, item.max.into())?;
        match item.min {
            0 => {}
            1 if !lits.is_empty() => builder.cnf.add(lits.iter().copied()),
            min => {
                let unused: Vec<Lit> = lits.iter().map(|&lit| !lit).collect();
                builder.at_most(
                    Counted::Misses(index),
                    &unused,
                    lits.len() as i128 - i128::from(min),
                )?;
            }
        }
    }
    for (&item, colours) in &palettes {
        let used: Vec<Lit> =
            colours.values().map(|lits| !builder.none_of(Among::Colour(item), lits)).collect();
        builder.at_most(Counted::Colours(item), &used, 1)?;
    }
    let mut holes = vec![None; region.items.len()];
    for budget in budgets.iter().enumerate() {
        builder.spend(region, &users, &mut holes, budget, target)?;
    }
    Ok(builder.cnf)
}

/// At most how many different sums the terms make. Far-apart weights leave most numbers out.
fn sums(groups: &[Group]) -> u64 {
    let mut weights: Vec<u64> = groups.iter().flatten().map(|&(_, weight)| weight).collect();
    weights.sort_unstable();
    weights.chunk_by(u64::eq).map(|alike| alike.len() as u64 + 1).fold(1, u64::saturating_mul)
}

struct Builder<'a> {
    cnf: Clauses,
    watch: &'a Watch,
}

impl Builder<'_> {
    fn none_of(&mut self, among: Among, lits: &[Lit]) -> Lit {
        let none = self.cnf.fresh();
        self.cnf.helpers.push(Helper::Unused { among, placements: lits.to_vec() });
        self.cnf.add(lits.iter().copied().chain([none]));
        lits.iter().for_each(|&lit| self.cnf.add([!none, !lit]));
        none
    }

    fn at_most(&mut self, counted: Counted, lits: &[Lit], most: i128) -> Result<()> {
        if most != 1 || lits.len() > LONGEST_PAIRWISE {
            return self.sum_at_most(
                counted,
                lits.iter().map(|&lit| vec![(lit, 1)]).collect(),
                most,
            );
        }
        self.watch.check()?;
        self.reserve(lits.len().pow(2) as u64 / 2)?;
        for (index, &a) in lits.iter().enumerate() {
            lits[..index].iter().for_each(|&b| self.cnf.add([!a, !b]));
        }
        Ok(())
    }

    fn sum_at_most(&mut self, counted: Counted, groups: Vec<Group>, most: i128) -> Result<()> {
        self.watch.check()?;
        if most >= 0 {
            let most = u64::try_from(most).unwrap_or(u64::MAX);
            let all =
                groups.iter().flatten().fold(0_u64, |sum, &(_, weight)| sum.saturating_add(weight));
            let terms = groups.iter().map(|group| group.len() as u64 + 1).sum::<u64>();
            let band = most.min(all.saturating_sub(most)).saturating_add(1).min(sums(&groups));
            self.reserve(terms.saturating_mul(band))?;
        }
        let first = self.cnf.clause_count();
        let rooms = limit(&mut self.cnf, &groups, most, self.watch)?;
        if !rooms.is_empty() {
            let clauses = first..self.cnf.clause_count();
            self.cnf.helpers.push(Helper::Counter(Counter { counted, groups, rooms, clauses }));
        }
        Ok(())
    }

    fn reserve(&self, more: u64) -> Result<()> {
        match more.saturating_add(self.cnf.clause_count() as u64) {
            ..=MAX_CLAUSES => self.watch.claim(48 * more as usize, "the formula").map(drop),
            all => Err(Error::TooLarge(format!(
                "the formula would have about {all} clauses, past the limit of {MAX_CLAUSES}; \
                 it cannot be certified"
            ))),
        }
    }

    /// Empty cells, unused cliques and excess add up to at most the total less the target's
    /// weight. Any other waste is left out, which only lets more through.
    fn spend(
        &mut self,
        region: &Region,
        users: &[Vec<Lit>],
        holes: &mut [Option<Lit>],
        (budget, Budget { unit, weighting }): (usize, &Budget),
        target: i64,
    ) -> Result<()> {
        let balance = weighting.check(region, self.watch)?;
        if *unit <= 0 {
            return Err(Error::Rejected(format!("the unit {unit} is not positive")));
        }
        let unit = i128::from(*unit);
        let most =
            (balance.total - i128::from(weighting.scale) * i128::from(target)).div_euclid(unit);
        let units = |waste: i128| (waste / unit).min(most + 1).clamp(0, u32::MAX.into()) as u64;

        // A cell is empty or is the first of at most one placement, so these exclude each other.
        let mut at_cell: Vec<Vec<Group>> = vec![vec![Vec::new()]; region.items.len()];
        for ((placement, &excess), variable) in
            region.placements.iter().zip(&balance.excess).zip(0..)
        {
            self.watch.check_at(variable as usize)?;
            at_cell[placement.items[0] as usize][0].push((Lit::positive(variable), units(excess)));
        }
        for (index, (item, &weight)) in region.items.iter().zip(&weighting.weights).enumerate() {
            self.watch.check_at(index)?;
            if item.is_cell() && item.min == 0 && units(weight.into()) > 0 {
                let hole = *holes[index]
                    .get_or_insert_with(|| self.none_of(Among::Item(index), &users[index]));
                at_cell[index][0].push((hole, units(weight.into())));
            }
        }
        let cliques = weighting.cliques.iter().enumerate();
        for (index, clique) in cliques.filter(|(_, clique)| units(clique.weight.into()) > 0) {
            self.watch.check()?;
            let Some(&last) = clique.placements.last() else { continue };
            let lits: Vec<Lit> = clique.placements.iter().copied().map(Lit::positive).collect();
            let among = Among::Clique { budget, clique: index };
            let term = (self.none_of(among, &lits), units(clique.weight.into()));
            at_cell[region.placements[last as usize].items[0] as usize].push(vec![term]);
        }
        let mut groups: Vec<Group> = at_cell.into_iter().flatten().collect();
        groups.iter_mut().for_each(|group| group.retain(|&(_, weight)| weight > 0));
        groups.retain(|group| !group.is_empty());
        self.sum_at_most(Counted::Waste(budget), groups, most)
    }
}
