//! Sets of bits. Short ones are arrays, whose loops unroll and use the processor's vectors.
//!
//! These are plain loops: a `fold` that is not inlined would lose its caller's instructions.

pub(super) type Set<const W: usize> = [u64; W];

pub(super) trait Bits: AsRef<[u64]> + AsMut<[u64]> {
    #[inline(always)]
    fn has(&self, bit: usize) -> bool {
        self.as_ref()[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    fn set(&mut self, bit: usize) {
        self.as_mut()[bit / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    fn combine(&mut self, other: &[u64], combine: impl Fn(u64, u64) -> u64) {
        for (word, &other) in self.as_mut().iter_mut().zip(other) {
            *word = combine(*word, other);
        }
    }

    #[inline(always)]
    fn subtract(&mut self, gone: &[u64]) {
        self.combine(gone, |a, b| a & !b);
    }

    /// Whether the combination of the sets has a member.
    #[inline(always)]
    fn has_any(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> bool {
        let mut any = 0;
        for (&a, &b) in self.as_ref().iter().zip(other.as_ref()) {
            any |= combine(a, b);
        }
        any != 0
    }

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        self.has_any(other, |a, b| a & b)
    }

    #[inline(always)]
    fn is_within(&self, other: &Self) -> bool {
        !self.has_any(other, |a, b| a & !b)
    }

    /// The size of the sets' intersection.
    #[inline(always)]
    fn shared(&self, other: &Self) -> u32 {
        let mut size = 0_u32;
        for (a, b) in self.as_ref().iter().zip(other.as_ref()) {
            size = size.wrapping_add((a & b).count_ones());
        }
        size
    }

    #[inline(always)]
    fn size(&self) -> u32 {
        self.shared(self)
    }

    /// In ascending order.
    #[inline(always)]
    fn members(&self) -> impl Iterator<Item = usize> {
        let words = self.as_ref().iter().enumerate();
        words.flat_map(|(at, &word)| ones(word).map(move |bit| 64 * at + bit))
    }

    /// The lowest bit that is not set. Bits past the end count as not set.
    #[inline(always)]
    fn first_gap(&self) -> usize {
        let words = self.as_ref();
        let open = words.iter().position(|&word| word != u64::MAX);
        open.map_or(64 * words.len(), |at| 64 * at + words[at].trailing_ones() as usize)
    }

    /// Drops the lowest `count` bits.
    #[inline(always)]
    fn advance(&mut self, mut count: usize) {
        let words = self.as_mut();
        if count >= 256 {
            let whole = (count / 64).min(words.len());
            words.rotate_left(whole);
            words.iter_mut().rev().take(whole).for_each(|word| *word = 0);
            count %= 64;
        }
        while count > 0 {
            let step = count.min(63);
            for at in 0..words.len() {
                let above = words.get(at + 1).copied().unwrap_or(0);
                words[at] = words[at] >> step | above << (64 - step);
            }
            count -= step;
        }
    }

    #[inline(always)]
    fn digest(&self, seed: u64) -> u64 {
        self.as_ref().iter().fold(seed, |hash, &word| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            (product >> 64) as u64 ^ product as u64
        })
    }
}

impl<T: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Bits for T {}

#[inline(always)]
pub(super) fn combined<B: Bits + Clone>(a: &B, b: &B, combine: impl Fn(u64, u64) -> u64) -> B {
    let mut result = a.clone();
    result.combine(b.as_ref(), combine);
    result
}

#[inline(always)]
pub(super) fn both<B: Bits + Clone>(a: &B, b: &B) -> B {
    combined(a, b, |a, b| a & b)
}

/// The set of all bits below `count`.
pub(super) fn below(count: usize) -> Vec<u64> {
    (0..count).step_by(64).map(|bit| u64::MAX >> (bit + 64).saturating_sub(count)).collect()
}

/// A bit for each word that is not empty.
#[inline(always)]
pub(super) fn occupied<const W: usize>(set: &Set<W>) -> u64 {
    let mut words = 0;
    for (word, &bits) in set.iter().enumerate() {
        words |= u64::from(bits != 0) << word;
    }
    words
}

#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Swaps the rows and columns of a square of bits, by swapping ever smaller blocks.
#[inline(always)]
pub(super) fn transpose(rows: &mut [u64; 64]) {
    #[inline(always)]
    fn swap<const SIDE: usize>(rows: &mut [u64; 64]) {
        let low = u64::MAX / ((1 << SIDE) + 1);
        for block in rows.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = block.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & low;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
        }
    }
    swap::<32>(rows);
    swap::<16>(rows);
    swap::<8>(rows);
    swap::<4>(rows);
    swap::<2>(rows);
    swap::<1>(rows);
}
