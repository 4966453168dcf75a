//! The formula that a certificate refutes: a region's rules, and a counter for each weighting.
//!
//! Every solution worth the target satisfies it, so a refutation rules them all out. The checker
//! builds it again and compares, so these clauses are part of the certificate format.

use serde::{Deserialize, Serialize};

use super::clauses::{Clauses, Lit};
use super::counter::{Group, limit};
use super::legend::{Among, Counted, Counter, Helper};
use super::weighting::Weighting;
use crate::checker::regions::Region;
use crate::support::{Error, Result, Watch};

const LONGEST_PAIRWISE: usize = 48;
const MAX_CLAUSES: u64 = 30_000_000;

/// All that the clauses for "a solution is worth `target` or more" are built from.
#[derive(Serialize, Deserialize)]
pub(crate) struct Formula {
    pub(crate) target: i64,
    pub(crate) budgets: Vec<Budget>,
}

/// A weighting's waste is counted in whole `unit`s, each term rounded down.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Budget {
    pub(crate) unit: i64,
    pub(crate) weighting: Weighting,
}

/// The clauses of a [`Formula`]. Variable `i` says that placement `i` is made.
pub(crate) struct Encoding<'a> {
    pub(crate) cnf: Clauses,
    pub(crate) helpers: Vec<Helper>,
    pub(super) region: &'a Region,
    pub(super) target: i64,
    watch: &'a Watch,
}

/// At most how many different sums the terms make. Far-apart weights leave most numbers out.
fn sums(groups: &[Group]) -> u64 {
    let mut weights: Vec<u64> = groups.iter().flatten().map(|&(_, weight)| weight).collect();
    weights.sort_unstable();
    weights.chunk_by(u64::eq).map(|alike| alike.len() as u64 + 1).fold(1, u64::saturating_mul)
}

impl<'a> Encoding<'a> {
    pub(crate) fn new(region: &'a Region, formula: &Formula, watch: &'a Watch) -> Result<Self> {
        drop(watch.claim(200 * (region.items.len() + region.placements.len()), "the formula")?);
        let (cnf, users) = (Clauses::with_variables(region.placements.len()), region.users(watch)?);
        let mut new = Self { cnf, helpers: Vec::new(), region, target: formula.target, watch };
        for (index, (item, users)) in region.items.iter().zip(&users).enumerate() {
            let made = || users.iter().copied().map(Lit::positive);
            new.at_most(Counted::Uses(index), made().collect(), item.max.into())?;
            if item.min == 1 && !users.is_empty() {
                new.cnf.add(made());
            } else if item.min > 0 {
                let most = users.len() as i128 - i128::from(item.min);
                new.at_most(Counted::Misses(index), made().map(|lit| !lit).collect(), most)?;
            }
        }
        for (item, colours) in region.palettes() {
            let used = colours.values().map(|it| !new.none_of(Among::Colour(item), it)).collect();
            new.at_most(Counted::Colours(item), used, 1)?;
        }
        let mut holes = vec![None; region.items.len()];
        for budget in formula.budgets.iter().enumerate() {
            new.spend(budget, &users, &mut holes)?;
        }
        Ok(new)
    }

    fn none_of(&mut self, among: Among, placements: &[u32]) -> Lit {
        let (none, made) = (self.cnf.fresh(), placements.iter().copied().map(Lit::positive));
        self.helpers.push(Helper::Unused(among, placements.to_vec()));
        self.cnf.add(made.clone().chain([none]));
        made.for_each(|lit| self.cnf.add([!none, !lit]));
        none
    }

    fn at_most(&mut self, counted: Counted, lits: Vec<Lit>, most: i128) -> Result<()> {
        if most != 1 || lits.len() > LONGEST_PAIRWISE {
            return self.sum_at_most(counted, lits.iter().map(|&it| vec![(it, 1)]).collect(), most);
        }
        self.reserve(lits.len().pow(2) as u64 / 2)?;
        for (index, &a) in lits.iter().enumerate() {
            lits[..index].iter().for_each(|&b| self.cnf.add([!a, !b]));
        }
        Ok(())
    }

    fn sum_at_most(&mut self, counted: Counted, groups: Vec<Group>, most: i128) -> Result<()> {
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
            self.helpers.push(Helper::Counter(Counter { counted, groups, rooms, clauses }));
        }
        Ok(())
    }

    fn reserve(&self, more: u64) -> Result<()> {
        self.watch.check()?;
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
        (budget, Budget { unit, weighting }): (usize, &Budget),
        users: &[Vec<u32>],
        holes: &mut [Option<Lit>],
    ) -> Result<()> {
        let (region, unit) = (self.region, i128::from(*unit));
        let balance = weighting.check(region, self.watch)?;
        ensure!(unit > 0, "the unit {unit} is not positive");
        let most = balance.budget(self.target).div_euclid(unit);
        let units = |waste: i128| (waste / unit).min(most + 1).clamp(0, u32::MAX.into()) as u64;

        // A cell is empty or is the first of at most one placement, so these exclude each other.
        let mut at_cell: Vec<Vec<Group>> = vec![vec![Vec::new()]; region.items.len()];
        let first_cell = |placement: u32| region.placements[placement as usize].items[0] as usize;
        for (&excess, placement) in balance.excess.iter().zip(0..) {
            self.watch.check_at(placement as usize)?;
            at_cell[first_cell(placement)][0].push((Lit::positive(placement), units(excess)));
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
            let unused = self.none_of(Among::Clique { budget, clique: index }, &clique.placements);
            at_cell[first_cell(last)].push(vec![(unused, units(clique.weight.into()))]);
        }
        let mut groups: Vec<Group> = at_cell.into_iter().flatten().collect();
        groups.iter_mut().for_each(|group| group.retain(|&(_, weight)| weight > 0));
        groups.retain(|group| !group.is_empty());
        self.sum_at_most(Counted::Waste(budget), groups, most)
    }
}
