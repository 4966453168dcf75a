//! Refutes a cover by arithmetic: the equations of its items may have no solution modulo a prime.
//!
//! It keeps a basis of the weightings under which every option so far weighs 0. If one of those gives
//! the items' fixed uses another weight, no options add up to them.

use crate::engine::schedule::{Job, Turn};
use crate::engine::{Evidence, Task};
use crate::support::{Result, Work};

const PRIMES: [u8; 4] = [2, 3, 5, 7];
/// The basis takes the square of this many bytes.
const MAX_EQUATIONS: usize = 4096;
/// The bytes that are added in a step.
const LANES: usize = 32;

pub(crate) struct Residues<'a> {
    task: Task<'a>,
    primes: &'static [u8],
    /// The items with a fixed number of uses.
    equations: Vec<u32>,
    /// For each item, its weight in each weighting of the basis. Empty for the other items.
    weights: Vec<Vec<u8>>,
    /// What the fixed uses weigh in each.
    totals: Vec<u8>,
    next_option: u32,
}

impl<'a> Residues<'a> {
    pub(crate) fn new(task: Task<'a>) -> Option<Self> {
        let items = task.cover.items.iter().zip(0..);
        let fixed = items.filter(|(item, _)| item.min == item.max && item.min > 0);
        let equations = Vec::from_iter(fixed.map(|(_, item)| item));
        let (weights, totals) = Default::default();
        let suits = (1..=MAX_EQUATIONS).contains(&equations.len());
        suits.then_some(Self { task, primes: &PRIMES, equations, weights, totals, next_option: 0 })
    }

    fn start(&mut self, prime: u8) -> Result<usize> {
        let (items, count) = (&self.task.cover.items, self.equations.len());
        let _claim = self.task.watch.claim(count * count, "the residues")?;
        self.weights = vec![Vec::new(); items.len()];
        for (index, &item) in self.equations.iter().enumerate() {
            self.weights[item as usize] = vec![0; count];
            self.weights[item as usize][index] = 1;
        }
        let total = |&item: &u32| (items[item as usize].min % u32::from(prime)) as u8;
        self.totals = self.equations.iter().map(total).collect();
        Ok(count * count / LANES)
    }

    /// Keeps the weightings under which `option` weighs 0. Returns its steps.
    fn annul(&mut self, option: u32, prime: u8) -> usize {
        let (items, mut own) = (&self.task.cover.options[option], vec![0; self.totals.len()]);
        items.iter().for_each(|&item| add(&mut own, &self.weights[item as usize], prime));
        let mut steps = (items.len() + 2) * (2 + own.len() / LANES);
        let Some(pivot) = own.iter().rposition(|&weight| weight != 0) else { return steps };
        // For each weight in the pivot's weighting, the multiple of the option's that cancels it.
        let (mut cancelling, mut multiple) = (vec![Vec::new(); prime.into()], own.clone());
        for _ in 1..prime {
            cancelling[usize::from(prime - multiple[pivot])] = multiple.clone();
            add(&mut multiple, &own, prime);
        }
        for row in self.weights.iter_mut().filter(|row| !row.is_empty()).chain([&mut self.totals]) {
            let multiple = &cancelling[usize::from(row[pivot])];
            add(row, multiple, prime);
            row.swap_remove(pivot);
            steps += 2 + multiple.len() / LANES;
        }
        steps
    }
}

fn add(sums: &mut [u8], terms: &[u8], prime: u8) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        let plain = sum.wrapping_add(*term);
        *sum = plain.min(plain.wrapping_sub(prime));
    }
}

impl Job for Residues<'_> {
    fn step(&mut self, turn: &Turn) -> Result<Option<Work>> {
        let Task { cover, ledger, .. } = self.task;
        let Some(&prime) = self.primes.first().filter(|_| ledger.range().0 < 0) else {
            return Ok(None);
        };
        let mut steps = if self.next_option == 0 { self.start(prime)? } else { 1 };
        loop {
            let Some(witness) = self.totals.iter().position(|&total| total != 0) else {
                self.next_option = 0;
                self.primes = &self.primes[1..];
                return Ok(Some(Work::steps(steps)));
            };
            if self.next_option as usize == cover.option_count() {
                let weight = |row: &Vec<u8>| row.get(witness).map_or(0, |&weight| weight.into());
                let weights = self.weights.iter().map(weight).collect();
                ledger.prove(-1, || Evidence::Residues { modulus: prime.into(), weights });
                return Ok(None);
            }
            steps += self.annul(self.next_option, prime);
            self.next_option += 1;
            if Work::steps(steps) >= turn.work.min(Work(50_000)) {
                return Ok(Some(Work::steps(steps)));
            }
        }
    }
}
