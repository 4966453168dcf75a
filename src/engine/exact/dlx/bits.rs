//! Sets of options as arrays of words, whose loops unroll and use the processor's vectors.
//!
//! These are plain loops: a `fold` that is not inlined would lose its caller's instructions.

pub(super) type Set<const W: usize> = [u64; W];

#[inline(always)]
pub(super) fn insert(set: &mut [u64], bit: usize) {
    set[bit / 64] |= 1 << (bit % 64);
}

#[inline(always)]
pub(super) fn both<const W: usize>(a: &Set<W>, b: &Set<W>) -> Set<W> {
    let mut both = *a;
    for word in 0..W {
        both[word] &= b[word];
    }
    both
}

#[inline(always)]
pub(super) fn remove(set: &mut [u64], gone: &[u64]) {
    for (word, gone) in set.iter_mut().zip(gone) {
        *word &= !gone;
    }
}

#[inline(always)]
pub(super) fn size(set: &[u64]) -> u32 {
    shared(set, set)
}

/// The size of the sets' intersection.
#[inline(always)]
pub(super) fn shared(a: &[u64], b: &[u64]) -> u32 {
    let mut size = 0_u32;
    for (a, b) in a.iter().zip(b) {
        size = size.wrapping_add((a & b).count_ones());
    }
    size
}

#[inline(always)]
pub(super) fn meet(a: &[u64], b: &[u64]) -> bool {
    let mut any = 0;
    for (a, b) in a.iter().zip(b) {
        any |= a & b;
    }
    any != 0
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

/// The members in ascending order.
#[inline(always)]
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> + '_ {
    set.iter().enumerate().flat_map(|(at, &word)| ones(word).map(move |bit| 64 * at + bit))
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
