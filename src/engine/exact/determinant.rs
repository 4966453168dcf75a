//! Counts the tilings of a flat board by dominoes as a determinant (Kasteleyn).
//!
//! The matrix has a row for each black cell, a column for each white one, and 1 or -1 for each
//! domino. An upright domino is negative if an odd number of cells come before its upper cell in
//! reading order. Two tilings differ by cycles that enclose an even number of cells, and then
//! these signs give both the same sign in the determinant, whatever holes the board has.
//!
//! It is found modulo enough primes to exceed Hadamard's bound, so no step rounds.

use multiversion::multiversion;
use num_bigint::BigUint;

use crate::cover::{Cover, Scan};
use crate::engine::census::Census;
use crate::engine::counting::{Counting, Pace};
use crate::support::{Result, Watch, Work, parallel};

/// Fewer rows take less time than starting a thread.
const ROWS_FOR_THREADS: usize = 500;
/// Tenths of a bit in the length of a row with 0 to 4 entries, rounded up.
const ROW_TENTHS: [usize; 5] = [0, 0, 5, 8, 10];
const BITS_PER_PRIME: usize = 30;

/// The determinant without its sign, by the Chinese remainder theorem.
pub(crate) struct Determinant<'a> {
    watch: &'a Watch,
    matrix: Matrix,
    /// The candidates for primes, of which the highest is next.
    candidates: std::ops::Range<u32>,
    primes_left: usize,
    threads: usize,
    value: BigUint,
    modulus: BigUint,
}

impl<'a> Determinant<'a> {
    /// `None` unless the census is of such tilings and the matrix fits in memory.
    pub(crate) fn new(census: Census<'a>) -> Option<Self> {
        let Census { cover, watch, .. } = is_of_tilings(census).then_some(census)?;
        drop(watch.claim(3 * cover.bytes(), "the determinant").ok()?);
        let matrix = Matrix::new(cover)?;
        let tenths: usize = matrix.rows.iter().map(|row| ROW_TENTHS[row.len()]).sum();
        Some(Self {
            watch,
            candidates: 1 << BITS_PER_PRIME..1 << 31,
            primes_left: tenths.div_ceil(10) / BITS_PER_PRIME + 2,
            threads: if matrix.rows.len() < ROWS_FOR_THREADS { 1 } else { watch.threads },
            matrix,
            value: BigUint::ZERO,
            modulus: 1_u8.into(),
        })
    }

    fn work_per_prime(&self) -> Work {
        Work::steps((self.matrix.rows.len() + 1) * (32 + self.matrix.band / 2))
    }
}

impl Counting for Determinant<'_> {
    fn step(&mut self, work: Work) -> Result<Pace> {
        let each = self.work_per_prime();
        let Self { watch, matrix, value, modulus, .. } = self;
        if matrix.rows.len() != matrix.last_rows.len() {
            return Ok(Pace::Counted(BigUint::ZERO));
        } else if self.primes_left == 0 {
            return Ok(Pace::Counted((&*modulus - &*value).min(value.clone())));
        }
        let bytes = 40 * matrix.rows.len() + 8 * (matrix.band + 4).pow(2);
        while let Err(error) = watch.claim(self.threads * bytes, "the determinant") {
            self.threads = Some(self.threads / 2).filter(|&fewer| fewer > 0).ok_or(error)?;
        }
        let rounds = work.0.div_ceil(each.0);
        let primes = self.candidates.by_ref().rev().map(Field).filter(|field| field.is_prime());
        let fields =
            Vec::from_iter(primes.take(self.primes_left.min(rounds as usize * self.threads)));
        self.primes_left -= fields.len();
        let of =
            |_: &mut (), at: usize| watch.check().and_then(|()| residue(matrix, fields[at], watch));
        for (field, residue) in
            fields.iter().zip(parallel::map(fields.len(), self.threads, || (), of))
        {
            watch.check()?;
            let reduced = |number: &BigUint| (number % field.0).iter_u32_digits().sum::<u32>();
            let missing = field.add(residue?, field.negative(reduced(value)));
            *value += &*modulus * field.times(missing, field.inverse(reduced(modulus)));
            *modulus *= field.0;
        }
        Ok(Pace::Went(each.times(fields.len().div_ceil(self.threads) as u64)))
    }

    fn forecast(&self) -> f64 {
        self.work_per_prime().0 as f64 * self.primes_left.div_ceil(self.threads) as f64
    }
}

/// Whether the solutions are all the ways to pair off the cells by options.
fn is_of_tilings(Census { cover, target, .. }: Census) -> bool {
    let (cells, tallies) = cover.items.split_at(cover.cells);
    let (pieces, value) = (cover.cells / 2, cover.values.first().copied().unwrap_or(0));
    let worth = pieces as i64 * i64::from(value);
    let is_domino = |option: u32| {
        let (own, used) = cover.split(option);
        let uses_each_tally = used.iter().map(|&t| t as usize).eq(cover.cells..cover.items.len());
        own.len() == 2 && uses_each_tally && cover.values[option as usize] == value
    };
    let is_forced = value > 0 && target == worth && cover.cells % 2 == 0;
    cover.tints.is_empty()
        && cover.clauses.is_empty()
        && cover.sites.len() == cover.cells
        && target <= worth
        && cells.iter().all(|cell| cell.max == 1 && (cell.min == 1 || is_forced))
        && tallies.iter().all(|tally| (tally.min as usize..=tally.max as usize).contains(&pieces))
        && cover.all_options().all(is_domino)
}

struct Matrix {
    /// Each entry's column, in ascending order, and whether it is negative.
    rows: Vec<Vec<(usize, bool)>>,
    /// For each column, the last row that has an entry in it.
    last_rows: Vec<usize>,
    /// The most columns that have entries both before and after some row.
    band: usize,
}

impl Matrix {
    /// `None` unless the options are different pairs of neighbours in one plane.
    fn new(cover: &Cover) -> Option<Self> {
        let extent = cover.extent();
        let [along, across, flat] = Scan::narrow(extent).axes;
        let place = |cell: usize| [along, across].map(|axis| i64::from(cover.sites[cell][axis]));
        let mut order: Vec<usize> = (0..cover.cells).collect();
        order.sort_unstable_by_key(|&cell| place(cell));
        if extent[flat] != 1 || order.windows(2).any(|pair| place(pair[0]) == place(pair[1])) {
            return None;
        }
        let colour = |cell: usize| (place(cell).iter().sum::<i64>() & 1) as usize;
        let (mut ranks, mut lines, mut sizes) = (order.clone(), order.clone(), [0, 0]);
        for (rank, &cell) in order.iter().enumerate() {
            (ranks[cell], lines[cell]) = (rank, sizes[colour(cell)]);
            sizes[colour(cell)] += 1;
        }
        let (mut rows, mut last_rows) = (vec![Vec::new(); sizes[0]], vec![0; sizes[1]]);
        for items in cover.options.iter() {
            let mut pair = [items[0] as usize, items[1] as usize];
            pair.sort_unstable_by_key(|&cell| colour(cell));
            let [down, aside] = [0, 1].map(|axis| place(pair[0])[axis] - place(pair[1])[axis]);
            let [row, column] = pair.map(|cell| lines[cell]);
            if down.abs() + aside.abs() != 1 || rows[row].iter().any(|&(own, _)| own == column) {
                return None;
            }
            rows[row].push((column, down != 0 && ranks[pair[0]].min(ranks[pair[1]]) % 2 == 1));
            rows[row].sort_unstable();
            last_rows[column] = last_rows[column].max(row);
        }
        let (mut is_seen, mut open, mut band) = (vec![false; sizes[1]], 0, 0);
        for (index, row) in rows.iter().enumerate() {
            for &(column, _) in row {
                open += usize::from(!std::mem::replace(&mut is_seen[column], true));
                open -= usize::from(last_rows[column] == index);
            }
            band = band.max(open);
        }
        Some(Self { rows, last_rows, band })
    }
}

/// The determinant modulo a prime, by elimination row by row.
///
/// Each column in play is kept as a combination of the free ones, which have had no pivot. Most
/// rows bring in a new column, whose 1 or -1 is a pivot that changes no other combination.
#[multiversion(targets("x86_64+avx2"))]
fn residue(matrix: &Matrix, field: Field, watch: &Watch) -> Result<u32> {
    let size = matrix.rows.len();
    let mut combinations: Vec<Option<Vec<u32>>> = vec![None; size];
    let (mut free, mut in_play, mut pivots) = (Vec::new(), Vec::new(), Vec::with_capacity(size));
    let mut product = 1;
    for (index, row) in matrix.rows.iter().enumerate() {
        watch.check_at(64 * index + 63)?;
        let fresh = row.iter().copied().rfind(|&(column, _)| combinations[column].is_none());
        let mut sum = vec![0; free.len()];
        for &(column, is_negative) in row.iter().filter(|&&entry| Some(entry) != fresh) {
            let terms = combinations[column].get_or_insert_with(|| {
                in_play.push(column);
                free.push(column);
                sum.push(0);
                (1..=free.len()).map(|place| u32::from(place == free.len())).collect()
            });
            // A new pivot's combination is the rest of its row, moved to the other side.
            let is_flipped = is_negative != fresh.is_some_and(|(_, is_negative)| !is_negative);
            for (sum, &term) in sum.iter_mut().zip(&*terms) {
                *sum = field.add(*sum, if is_flipped { field.negative(term) } else { term });
            }
        }
        if let Some((column, is_negative)) = fresh {
            product = if is_negative { field.negative(product) } else { product };
            combinations[column] = Some(sum);
            in_play.push(column);
            pivots.push(column);
        } else {
            let Some(place) = sum.iter().rposition(|&term| term != 0) else { return Ok(0) };
            let pivot = sum.swap_remove(place);
            product = field.times(product, pivot);
            pivots.push(free.swap_remove(place));
            let scale = field.negative(field.inverse(pivot));
            in_play.retain(|&column| {
                let Some(terms) = &mut combinations[column] else { return false };
                terms.resize(sum.len() + 1, 0);
                let factor = field.times(terms.swap_remove(place), scale);
                field.add_multiple(terms, &sum, factor);
                true
            });
        }
        for &(column, _) in row.iter().filter(|entry| matrix.last_rows[entry.0] == index) {
            combinations[column] = None;
        }
        // The remaining rows cannot give each of these a pivot.
        if free.len() > matrix.band {
            return Ok(0);
        }
    }
    for row in 0..size {
        while pivots[row] != row {
            let column = pivots[row];
            pivots.swap(row, column);
            product = field.negative(product);
        }
    }
    Ok(product)
}

/// The integers modulo a number below 2^31.
#[derive(Clone, Copy)]
struct Field(u32);

impl Field {
    /// `number` is below twice the modulus.
    #[inline(always)]
    fn reduce(self, number: u32) -> u32 {
        number.min(number.wrapping_sub(self.0))
    }

    #[inline(always)]
    fn add(self, a: u32, b: u32) -> u32 {
        self.reduce(a.wrapping_add(b))
    }

    #[inline(always)]
    fn negative(self, a: u32) -> u32 {
        self.reduce(self.0.wrapping_sub(a))
    }

    fn times(self, a: u32, b: u32) -> u32 {
        (u64::from(a) * u64::from(b) % u64::from(self.0)) as u32
    }

    /// Shoup's multiplication: one division serves the whole row.
    #[inline(always)]
    fn add_multiple(self, sums: &mut [u32], terms: &[u32], factor: u32) {
        let ratio = ((u64::from(factor) << 32) / u64::from(self.0)) as u32;
        for (sum, &term) in sums.iter_mut().zip(terms) {
            let quotient = ((u64::from(term) * u64::from(ratio)) >> 32) as u32;
            let product = term.wrapping_mul(factor).wrapping_sub(quotient.wrapping_mul(self.0));
            *sum = self.add(*sum, self.reduce(product));
        }
    }

    fn power(self, base: u32, exponent: u32) -> u32 {
        (0..31).rev().fold(1, |power, bit| {
            let square = self.times(power, power);
            if exponent >> bit & 1 == 1 { self.times(square, base) } else { square }
        })
    }

    fn inverse(self, a: u32) -> u32 {
        self.power(a, self.0 - 2)
    }

    /// Miller and Rabin's test. No composite below 2^32 passes it to these bases (Jaeschke).
    fn is_prime(self) -> bool {
        let (last, twos) = (self.0 - 1, (self.0 - 1).trailing_zeros());
        let passes = |base| {
            let first = self.power(base, last >> twos);
            let squares = std::iter::successors(Some(first), |&a| Some(self.times(a, a)));
            first == 1 || squares.take(twos as usize).any(|square| square == last)
        };
        twos > 0 && [2, 7, 61].into_iter().all(passes)
    }
}
