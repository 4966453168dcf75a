//! A basis with its inverse in full. That suits up to some thousand rows, and needs no factors.
//!
//! Variable `options + i` is the slack of row `i`, whose column is the unit vector.

use itertools::Itertools;
use multiversion::multiversion;

use crate::cover::Lists;
use crate::support::Watch;

/// What is smaller counts as 0, which keeps sparse inverses sparse.
const NOISE: f64 = 1e-11;
pub(super) const LEAST_PIVOT: f64 = 1e-7;
/// The entries of the inverse that are updated in a nanosecond.
const ENTRIES_PER_NANO: usize = 3;

#[derive(Clone)]
pub(super) struct Basis<'a> {
    options: &'a Lists,
    /// The basic variable of each row.
    pub(super) heads: Vec<u32>,
    /// Column by column.
    inverse: Vec<f64>,
    /// The squared length of each of its rows, for the steepest edge.
    pub(super) norms: Vec<f64>,
    /// Since it was last made afresh.
    pub(super) updates: usize,
    /// About what the simplex method has taken.
    pub(super) nanos: usize,
}

impl<'a> Basis<'a> {
    pub(super) fn of_slacks(options: &'a Lists, rows: usize, nanos: usize) -> Self {
        let mut inverse = vec![0.0; rows * rows];
        inverse.iter_mut().step_by(rows + 1).for_each(|entry| *entry = 1.0);
        let heads = (options.len() as u32..).take(rows).collect();
        Self { options, heads, inverse, norms: vec![1.0; rows], updates: 0, nanos }
    }

    /// Returns the nanoseconds that it took.
    pub(super) fn copy_from(&mut self, other: &Self) -> usize {
        self.heads.copy_from_slice(&other.heads);
        self.inverse.copy_from_slice(&other.inverse);
        self.norms.copy_from_slice(&other.norms);
        self.updates = other.updates;
        self.inverse.len() / ENTRIES_PER_NANO
    }

    fn columns(&self) -> impl Iterator<Item = &[f64]> {
        self.inverse.chunks_exact(self.heads.len())
    }

    pub(super) fn row(&self, row: usize) -> Vec<f64> {
        self.columns().map(|column| cleaned(column[row])).collect()
    }

    /// The inverse times a vector, which is given by its entries.
    pub(super) fn times(&mut self, entries: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
        let rows = self.heads.len();
        let mut product = vec![0.0; rows];
        for (row, factor) in entries.filter(|&(_, factor)| factor != 0.0) {
            add(&mut product, factor, &self.inverse[row * rows..][..rows]);
            self.nanos += 10 + rows / ENTRIES_PER_NANO;
        }
        product.into_iter().map(cleaned).collect()
    }

    pub(super) fn column(&mut self, variable: u32) -> Vec<f64> {
        let options = self.options;
        match (variable as usize).checked_sub(options.len()) {
            Some(row) => self.times([(row, 1.0)].into_iter()),
            None => self.times(options[variable].iter().map(|&row| (row as usize, 1.0))),
        }
    }

    /// The weights on the rows under which each basic variable weighs its cost.
    pub(super) fn duals(&mut self, costs: &[f64]) -> Vec<f64> {
        let costs: Vec<f64> = self.heads.iter().map(|&head| costs[head as usize]).collect();
        self.nanos += self.inverse.len() / ENTRIES_PER_NANO;
        self.columns().map(|column| dot(column, &costs)).collect()
    }

    /// Lets `variable` take over `row`. `along` is that [row](Self::row), and `down` the variable's
    /// [column](Self::column).
    pub(super) fn pivot(&mut self, (row, along): (usize, &[f64]), variable: u32, down: &[f64]) {
        let (rows, pivot) = (self.heads.len(), down[row]);
        let touched: Vec<usize> = (0..rows).filter(|&at| down[at] != 0.0).collect();
        let is_sparse = 8 * touched.len() < rows;
        // The product of each row with the pivot's, before the update.
        let mut products = vec![0.0; rows];
        for (column, &entry) in self.inverse.chunks_exact_mut(rows).zip(along) {
            let factor = entry / pivot;
            if entry != 0.0 && is_sparse {
                for &at in &touched {
                    products[at] += entry * column[at];
                    column[at] -= factor * down[at];
                }
                self.nanos += 10 + 3 * touched.len();
            } else if entry != 0.0 {
                eliminate(column, (factor, down), (entry, &mut products));
                self.nanos += 10 + rows / ENTRIES_PER_NANO;
            }
            column[row] = factor;
        }
        let norm = dot(along, along);
        for &at in &touched {
            let ratio = down[at] / pivot;
            let updated = self.norms[at] + ratio * (ratio * norm - 2.0 * products[at]);
            self.norms[at] = updated.max(1e-4);
        }
        (self.heads[row], self.norms[row]) = (variable, norm / (pivot * pivot));
        self.updates += 1;
        self.nanos += 200 + 12 * rows;
    }

    /// Brings in the variables of `wanted`, as far as they are independent and there is time. Those
    /// that are there already stay, unless the inverse `is_worn`.
    pub(super) fn become_like(&mut self, wanted: &[u32], is_worn: bool, watch: &Watch) {
        if is_worn {
            *self = Self::of_slacks(self.options, wanted.len(), self.nanos);
        }
        let [wanted, present] =
            [wanted, &self.heads].map(|it| it.iter().copied().sorted_unstable().collect_vec());
        let mut spare =
            self.heads.iter().positions(|head| wanted.binary_search(head).is_err()).collect_vec();
        let missing = wanted.iter().rev().filter(|it| present.binary_search(it).is_err());
        for &variable in missing.take_while(|_| !watch.stopped()) {
            let down = self.column(variable);
            let size = |at: &usize| down[spare[*at]].abs();
            let best = (0..spare.len()).max_by(|a, b| size(a).total_cmp(&size(b)));
            if let Some(at) = best.filter(|at| size(at) > LEAST_PIVOT) {
                let row = spare.swap_remove(at);
                self.pivot((row, &self.row(row)), variable, &down);
            }
        }
    }
}

fn cleaned(entry: f64) -> f64 {
    if entry.abs() > NOISE { entry } else { 0.0 }
}

// These round alike with and without AVX2, so a run repeats on every machine.
#[multiversion(targets("x86_64+avx2"))]
fn add(sum: &mut [f64], factor: f64, other: &[f64]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
}

#[multiversion(targets("x86_64+avx2"))]
fn eliminate(column: &mut [f64], down: (f64, &[f64]), products: (f64, &mut [f64])) {
    for ((entry, step), product) in column.iter_mut().zip(down.1).zip(products.1) {
        *product += products.0 * *entry;
        *entry -= down.0 * step;
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..16 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}
