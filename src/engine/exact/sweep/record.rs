//! What a sweep remembers about the ways to each frontier: one of them, or how many there are.

use num_bigint::BigUint;

pub(super) trait Record {
    type Ways: Clone;

    fn root() -> Self::Ways;

    /// The memory that the record itself takes.
    fn bytes(&self) -> usize {
        0
    }

    /// The memory that `ways` take beside their frontier.
    fn bytes_of(_ways: &Self::Ways) -> usize {
        0
    }

    /// Called once on a frontier that is kept, before its choices.
    fn keep(&mut self, _ways: &mut Self::Ways) {}

    /// The ways that go on with `option`, which may be [`NONE`](super::trail::NONE).
    fn then(ways: &Self::Ways, option: u32) -> Self::Ways;

    /// Joins the ways to two equal frontiers of equal waste.
    fn join(kept: &mut Self::Ways, other: Self::Ways, seed: u64);

    /// Called between layers with the ways to all waiting frontiers.
    fn tidy<'a>(&mut self, _waiting: impl Iterator<Item = &'a mut Self::Ways>)
    where
        Self::Ways: 'a,
    {
    }
}

pub(super) struct Counting;

/// Exact at any size, without an allocation while it is small.
#[derive(Clone)]
pub(super) enum Count {
    Small(u64),
    Large(Box<BigUint>),
}

impl From<Count> for BigUint {
    fn from(count: Count) -> Self {
        match count {
            Count::Small(count) => count.into(),
            Count::Large(count) => *count,
        }
    }
}

impl Record for Counting {
    type Ways = Count;

    fn root() -> Count {
        Count::Small(1)
    }

    fn bytes_of(ways: &Count) -> usize {
        match ways {
            Count::Small(_) => 0,
            Count::Large(count) => 64 + count.bits() as usize / 8,
        }
    }

    #[inline]
    fn then(ways: &Count, _: u32) -> Count {
        ways.clone()
    }

    #[inline]
    fn join(kept: &mut Count, other: Count, _: u64) {
        match (&mut *kept, other) {
            (Count::Small(a), Count::Small(b)) if a.checked_add(b).is_some() => *a += b,
            (Count::Small(a), b) => *kept = Count::Large(Box::new(BigUint::from(b) + *a)),
            (Count::Large(a), b) => **a += BigUint::from(b),
        }
    }
}
