//! The weight of every column under one vector, which is half of the simplex method's work.
//!
//! A run of consecutive rows, such as a line of a large piece, is a difference of two partial sums.

use crate::cover::Lists;

pub(crate) const MAX_ROWS: usize = SECTION - 1;
const SECTION: usize = 2048;
/// The vector, its partial sums, and their negatives. A power of two spares the check of each index.
const TABLE: usize = 4 * SECTION;

pub(super) struct Pricing {
    /// For each option and then each slack, the places in the table that add up to its weight.
    terms: Lists,
    table: Box<[f64; TABLE]>,
}

impl Pricing {
    pub(super) fn new(options: &Lists, rows: usize) -> Self {
        let (mut terms, section) = (Lists::default(), SECTION as u32);
        let ends = |run: &[u32]| match *run {
            [first, .., last] => [section + last + 1, 2 * section + first].into_iter().take(2),
            _ => [run[0]; 2].into_iter().take(1),
        };
        terms.extend(options.iter().map(|items| items.chunk_by(|a, b| a + 1 == *b).flat_map(ends)));
        (0..rows as u32).for_each(|row| terms.push([row]));
        Self { terms, table: Box::new([0.0; TABLE]) }
    }

    pub(super) fn terms(&self, variable: u32) -> usize {
        self.terms[variable].len()
    }

    pub(super) fn weigh(&mut self, vector: &[f64], variables: &[u32], weights: &mut Vec<f64>) {
        let (table, mut sum) = (&mut *self.table, 0.0);
        for (row, &entry) in vector.iter().enumerate() {
            sum += entry;
            (table[row], table[SECTION + row + 1], table[2 * SECTION + row + 1]) =
                (entry, sum, -sum);
        }
        let weight = |&variable: &u32| {
            self.terms[variable].iter().fold(0.0, |sum, &at| sum + table[at as usize % TABLE])
        };
        weights.clear();
        weights.extend(variables.iter().map(weight));
    }
}
