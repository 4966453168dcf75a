//! A window of bits. Short windows are arrays, so that their loops unroll; long ones are boxed.

pub(super) trait Bits: Clone + Eq + Send + Sync + AsRef<[u64]> + AsMut<[u64]> {
    fn zero(words: usize) -> Self;

    #[inline(always)]
    fn has(&self, bit: usize) -> bool {
        self.as_ref()[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    fn set(&mut self, bit: usize) {
        self.as_mut()[bit / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    fn combined(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let mut result = self.clone();
        for (word, &other) in result.as_mut().iter_mut().zip(other.as_ref()) {
            *word = combine(*word, other);
        }
        result
    }

    #[inline(always)]
    fn is_within(&self, other: &Self) -> bool {
        self.as_ref().iter().zip(other.as_ref()).fold(0, |stray, (a, b)| stray | a & !b) == 0
    }

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        self.as_ref().iter().zip(other.as_ref()).fold(0, |shared, (a, b)| shared | a & b) != 0
    }

    /// The lowest bit that is not set. Bits past the window count as not set.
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
    fn hash(&self, seed: u64) -> u64 {
        hash(self.as_ref(), seed)
    }
}

#[inline(always)]
pub(super) fn hash(words: &[u64], seed: u64) -> u64 {
    words.iter().fold(seed, |hash, &word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    })
}

impl<const WORDS: usize> Bits for [u64; WORDS] {
    #[inline(always)]
    fn zero(_: usize) -> Self {
        [0; WORDS]
    }
}

impl Bits for Box<[u64]> {
    fn zero(words: usize) -> Self {
        vec![0; words].into()
    }
}
