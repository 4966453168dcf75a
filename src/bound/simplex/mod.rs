//! The linear relaxation, solved to its optimum by the dual simplex method. It proves nothing.
//!
//! Each row says that an item's uses and its slack add up to 0. Every variable has two bounds, so
//! any basis is a start for any [`Scope`]. The LP crates at hand give no ray for an infeasible
//! problem, and cannot be paused by work or set back after a trial.

mod basis;
mod pricing;

pub(crate) use self::pricing::MAX_ROWS;

use self::basis::{Basis, LEAST_PIVOT};
use self::pricing::Pricing;
use super::Weights;
use crate::cover::{Cover, Item};
use crate::support::{Random, Watch, Work};

const TOLERANCE: f64 = 1e-7;
/// Values are raised at random to break ties, by at most this much of a step in any solution.
const PERTURBATION: f64 = 0.02;
/// The inverse is made afresh after this many updates for each row.
const UPDATES_PER_ROW: usize = 12;
const NO_SLOT: u32 = u32::MAX;

/// What is left of a cover. Options in neither list are ruled out.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) open: Vec<u32>,
    pub(crate) taken: Vec<u32>,
    /// On all uses of each item, those of the taken options included.
    pub(crate) ranges: Vec<Item>,
}

pub(crate) enum Progress {
    Pivoted,
    Optimal,
    /// Under these weights on the items, no choice of options weighs as little as the ranges allow.
    Infeasible(Vec<f64>),
}

/// A basic variable.
#[derive(Clone, Copy)]
struct Head {
    value: f64,
    bounds: [f64; 2],
    /// Its place among the free variables.
    slot: u32,
}

pub(crate) struct Simplex<'a> {
    cover: &'a Cover,
    watch: &'a Watch,
    pricing: Pricing,
    costs: Vec<f64>,
    basis: Basis<'a>,
    saved: Option<Basis<'a>>,
    heads: Vec<Head>,
    /// The variables that the scope leaves a choice, basic or not.
    free: Vec<u32>,
    bounds: Vec<[f64; 2]>,
    /// For each, 1 at its lower bound, -1 at its upper one, and 0 in the basis.
    sides: Vec<f64>,
    reduced_costs: Vec<f64>,
    /// Their entries in the pivot's row.
    entries: Vec<f64>,
    free_terms: usize,
    /// What the variables outside the basis add to the objective.
    outside: f64,
}

impl<'a> Simplex<'a> {
    /// The items with a fixed number of uses start from `weights`.
    pub(crate) fn new(cover: &'a Cover, weights: &Weights, watch: &'a Watch) -> Self {
        let rows = cover.items.len();
        let smallest = cover.all_options().map(|it| cover.cells_of(it).len()).min().unwrap_or(1);
        let most =
            PERTURBATION * (cover.value_step() * smallest as i64) as f64 / cover.cells as f64;
        let mut random = Random::new(1);
        let raised =
            |&value: &u32| f64::from(value) + most * (1000 + random.below(9000)) as f64 / 1e4;
        let start = |(item, &weight): (&Item, &i64)| {
            if item.min == item.max { weight as f64 / weights.scale() as f64 } else { 0.0 }
        };
        let slacks = cover.items.iter().zip(weights.items()).map(start);
        Self {
            cover,
            watch,
            pricing: Pricing::new(&cover.options, rows),
            costs: cover.values.iter().map(raised).chain(slacks).collect(),
            basis: Basis::of_slacks(&cover.options, rows, 5 * cover.options.size() + rows * rows),
            saved: None,
            heads: Vec::new(),
            free: Vec::new(),
            bounds: Vec::new(),
            sides: Vec::new(),
            reduced_costs: Vec::new(),
            entries: Vec::new(),
            free_terms: 0,
            outside: 0.0,
        }
    }

    /// All of the cover. Options of one length lie together, which spares mispredicted loops.
    pub(crate) fn whole(&self) -> Scope {
        let mut open = Vec::from_iter(self.cover.all_options());
        open.sort_by_key(|&option| self.pricing.terms(option));
        Scope { open, taken: Vec::new(), ranges: self.cover.items.clone() }
    }

    /// The work since the last call.
    pub(crate) fn take_work(&mut self) -> Work {
        // The estimates leave out allocating, and waiting for memory.
        Work::nanos(3 * std::mem::take(&mut self.basis.nanos) / 2)
    }

    pub(crate) fn basis(&self) -> &[u32] {
        &self.basis.heads
    }

    /// Goes to an earlier [basis](Self::basis). A scope must be loaded next, as after [`Self::undo`].
    pub(crate) fn go_to(&mut self, heads: &[u32]) {
        let is_worn = self.basis.updates > UPDATES_PER_ROW * heads.len();
        self.basis.become_like(heads, is_worn, self.watch);
    }

    pub(crate) fn save(&mut self) {
        let saved = self.saved.get_or_insert_with(|| self.basis.clone());
        self.basis.nanos += saved.copy_from(&self.basis);
    }

    pub(crate) fn undo(&mut self) {
        self.basis.nanos += self.saved.as_ref().map_or(0, |saved| self.basis.copy_from(saved));
    }

    /// Puts each variable outside the basis at the bound that its reduced cost favours.
    pub(crate) fn load(&mut self, scope: &Scope) {
        let (options, rows) = (self.cover.option_count(), scope.ranges.len());
        let mut row_of = vec![NO_SLOT; options + rows];
        self.basis.heads.iter().zip(0..).for_each(|(&head, row)| row_of[head as usize] = row);
        let slack = |(item, variable): (&Item, u32)| {
            (variable, [item.max, item.min].map(|it| -f64::from(it)))
        };
        let slacks = scope.ranges.iter().zip(options as u32..).map(slack);
        let open = scope.open.iter().map(|&option| (option, [0.0, 1.0]));
        let loose = slacks.clone().filter(|(_, [low, high])| low < high);
        (self.free, self.bounds) = open.chain(loose).unzip();
        self.free_terms = self.free.iter().map(|&it| self.pricing.terms(it)).sum();
        let duals = self.duals();
        self.pricing.weigh(&duals, &self.free, &mut self.reduced_costs);

        self.heads = vec![Head { value: 0.0, bounds: [0.0; 2], slot: NO_SLOT }; rows];
        let constant = |(variable, [low, _]): (u32, [f64; 2])| self.costs[variable as usize] * low;
        self.outside = -slacks.clone().map(constant).sum::<f64>();
        let mut uses = vec![0.0; rows];
        let taken = scope.taken.iter().map(|&option| (option, [1.0; 2]));
        for (variable, bounds) in taken.chain(slacks.filter(|(_, [low, high])| low >= high)) {
            match self.heads.get_mut(row_of[variable as usize] as usize) {
                Some(head) => head.bounds = bounds,
                None => self.shift(variable, bounds[0], &mut uses),
            }
        }
        self.sides.clear();
        for slot in 0..self.free.len() {
            let (variable, bounds) = (self.free[slot], self.bounds[slot]);
            let gain = self.costs[variable as usize] - self.reduced_costs[slot];
            self.reduced_costs[slot] = gain;
            if let Some(head) = self.heads.get_mut(row_of[variable as usize] as usize) {
                (head.bounds, head.slot) = (bounds, slot as u32);
                self.sides.push(0.0);
            } else {
                self.shift(variable, bounds[usize::from(gain > 0.0)], &mut uses);
                self.sides.push(if gain > 0.0 { -1.0 } else { 1.0 });
            }
        }
        self.make_up_for(&uses);
        self.basis.nanos += 500 + options / 8 + self.free_terms + 12 * self.free.len();
    }

    /// Moves a variable outside the basis, and adds what that does to the rows.
    fn shift(&mut self, variable: u32, by: f64, uses: &mut [f64]) {
        if by != 0.0 {
            self.outside += by * self.costs[variable as usize];
            match (variable as usize).checked_sub(self.cover.option_count()) {
                Some(row) => uses[row] += by,
                None => self.cover.options[variable].iter().for_each(|&it| uses[it as usize] += by),
            }
        }
    }

    fn make_up_for(&mut self, uses: &[f64]) {
        let changes = self.basis.times(uses.iter().copied().enumerate());
        self.heads.iter_mut().zip(changes).for_each(|(head, change)| head.value -= change);
    }

    /// One step for the loaded `scope`, which lowers the objective.
    pub(crate) fn pivot(&mut self, scope: &Scope) -> Progress {
        let excess = |head: &Head| (head.bounds[0] - head.value).max(head.value - head.bounds[1]);
        let broken = self.heads.iter().map(excess).enumerate().filter(|&(_, by)| by > TOLERANCE);
        let steepness = broken.map(|(row, by)| (row, by * by / self.basis.norms[row]));
        let Some((row, _)) = steepness.max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Progress::Optimal;
        };
        let head = self.heads[row];
        let sign = if head.value < head.bounds[0] { 1.0 } else { -1.0 };
        let along = self.basis.row(row);
        self.pricing.weigh(&along, &self.free, &mut self.entries);
        self.basis.nanos += 300 + self.free_terms / 2 + 4 * self.free.len();
        let Some((slot, flipped)) = self.entering(sign, excess(&head)) else {
            return Progress::Infeasible(along.into_iter().map(|entry| sign * entry).collect());
        };
        let (variable, entry) = (self.free[slot], self.entries[slot]);
        let down = self.basis.column(variable);
        if (down[row] - entry).abs() > 1e-4 * entry.abs() {
            self.basis.become_like(&self.basis.heads.clone(), true, self.watch);
            self.load(scope);
            return Progress::Pivoted;
        }

        let mut uses = vec![0.0; along.len()];
        for other in flipped {
            let [low, high] = self.bounds[other];
            self.shift(self.free[other], self.sides[other] * (high - low), &mut uses);
            self.sides[other] = -self.sides[other];
        }
        self.make_up_for(&uses);
        let ratio =
            (self.reduced_costs[slot] * self.sides[slot]).min(0.0) * self.sides[slot] / entry;
        self.reduced_costs.iter_mut().zip(&self.entries).for_each(|(own, it)| *own -= ratio * it);
        let rest = head.bounds[usize::from(sign < 0.0)];
        let start = self.bounds[slot][usize::from(self.sides[slot] < 0.0)];
        let length = (self.heads[row].value - rest) / down[row];
        self.heads.iter_mut().zip(&down).for_each(|(head, step)| head.value -= length * step);
        self.outside += self.costs[self.basis.heads[row] as usize] * rest;
        self.outside -= self.costs[variable as usize] * start;
        if let Some(side) = self.sides.get_mut(head.slot as usize) {
            *side = sign;
        }
        self.sides[slot] = 0.0;
        self.heads[row] =
            Head { value: start + length, bounds: self.bounds[slot], slot: slot as u32 };
        self.basis.pivot((row, &along), variable, &down);
        Progress::Pivoted
    }

    /// The variable that mends a row which is off by `excess`, and the cheaper ones that go to their
    /// other bound first. `None` if all together fall short.
    fn entering(&self, sign: f64, excess: f64) -> Option<(usize, Vec<usize>)> {
        let width = |slot: usize| self.bounds[slot][1] - self.bounds[slot][0];
        // No ratio matters beyond that of a variable which is enough alone.
        let (mut candidates, mut ceiling) = (Vec::new(), f64::INFINITY);
        let variables = self.entries.iter().zip(&self.sides).zip(&self.reduced_costs);
        for (slot, ((entry, side), gain)) in variables.enumerate() {
            let (help, loss) = (-sign * side * entry, -gain * side);
            if (help > LEAST_PIVOT) & (loss <= ceiling * help) {
                let ratio = loss.max(0.0) / help;
                candidates.push((ratio, help, slot));
                if help * width(slot) >= excess {
                    ceiling = ratio;
                }
            }
        }
        candidates.retain(|&(ratio, ..)| ratio <= ceiling);
        let order = |a: &(f64, f64, usize), b: &(f64, f64, usize)| {
            a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2))
        };
        let (mut left, mut passed, mut sorted) = (excess, 0, 0);
        while passed == 0 || left > TOLERANCE {
            if passed == sorted {
                let rest = &mut candidates[sorted..];
                let batch = (16 + 3 * sorted).min(rest.len());
                rest.select_nth_unstable_by(batch.checked_sub(1)?, order);
                rest[..batch].sort_unstable_by(order);
                sorted += batch;
            }
            left -= candidates[passed].1 * width(candidates[passed].2);
            passed += 1;
        }
        // A shorter step is better than a tiny pivot.
        let largest = candidates[..passed].iter().map(|it| it.1).fold(0.0, f64::max);
        let last = candidates[..passed].iter().rposition(|it| it.1 >= 0.02 * largest)?;
        Some((candidates[last].2, candidates[..last].iter().map(|it| it.2).collect()))
    }

    /// Roughly what the present weights bound the value by.
    pub(crate) fn objective(&self) -> f64 {
        let worth = |(head, &it): (&Head, &u32)| head.value * self.costs[it as usize];
        self.outside + self.heads.iter().zip(&self.basis.heads).map(worth).sum::<f64>()
    }

    pub(crate) fn duals(&mut self) -> Vec<f64> {
        self.basis.duals(&self.costs)
    }

    /// The open options that the relaxation uses, each with its share.
    pub(crate) fn shares(&self) -> Vec<(u32, f64)> {
        let basic = self.heads.iter().filter(|head| head.slot != NO_SLOT);
        let basic = basic.map(|head| (self.free[head.slot as usize], head.value));
        let whole = self.free.iter().zip(&self.sides).filter(|&(_, &side)| side < 0.0);
        let all = basic.chain(whole.map(|(&variable, _)| (variable, 1.0)));
        all.filter(|&(it, share)| (it as usize) < self.cover.option_count() && share > 1e-6)
            .collect()
    }
}
