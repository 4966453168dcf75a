//! "At most one of these literals": the trait, and rustsat's encodings behind it.

use rustsat::encodings::am1::{Bimander, Bitwise, Commander, Encode, Ladder, Pairwise, TwoProduct};

use super::interop::collect;
use super::{Cnf, Lit};
use crate::support::{Result, Watch, named_enum};

/// Up to here the automatic choice is pairwise, which varisat propagates fastest.
const LONGEST_PAIRWISE: usize = 48;

/// A way to keep two pieces off one cell. Test it with
/// [`truth_tables::check_at_most_one`](super::truth_tables::check_at_most_one).
pub trait AtMostOneEncoding: Send + Sync {
    /// Its name in messages.
    fn name(&self) -> &str;

    /// Adds clauses that can be satisfied exactly when at most one of `lits` is true. Helper
    /// variables come from [`Cnf::fresh`]. Long work should look at `watch`.
    fn encode(&self, lits: &[Lit], cnf: &mut Cnf, watch: &Watch) -> Result<()>;

    /// About how many clauses it adds for `count` literals, so that a formula which is too large
    /// is refused before it is built.
    fn clauses(&self, count: usize) -> u64 {
        count as u64
    }
}

named_enum! {
    /// The clauses that keep two pieces off one cell.
    AtMostOne, "at-most-one encoding" {
        /// Pairwise for short lists, product for long ones.
        Auto = "auto",
        /// A clause per pair.
        Pairwise = "pairwise",
        /// Gent and Nightingale, ModRef 2004.
        Ladder = "ladder",
        /// Klieber and Kwon, CFV 2007.
        Commander = "commander",
        /// Prestwich, Trends in Constraint Programming 2007.
        Bitwise = "bitwise",
        /// Nguyen and Mai, SoICT 2015.
        Bimander = "bimander",
        /// Chen, ModRef 2010.
        Product = "product",
    }
}

impl AtMostOne {
    fn resolved(self, count: usize) -> Self {
        if self == Self::Auto && count > LONGEST_PAIRWISE { Self::Product } else { self }
    }
}

impl AtMostOneEncoding for AtMostOne {
    fn name(&self) -> &str {
        Self::name(*self)
    }

    fn encode(&self, lits: &[Lit], cnf: &mut Cnf, watch: &Watch) -> Result<()> {
        fn run<E>(lits: &[Lit], cnf: &mut Cnf, watch: &Watch) -> Result<()>
        where
            E: Encode + FromIterator<rustsat::types::Lit>,
        {
            let mut encoding: E = lits.iter().copied().map(Into::into).collect();
            collect(cnf, watch, |clauses, variables| encoding.encode(clauses, variables))
        }
        match self.resolved(lits.len()) {
            Self::Auto | Self::Pairwise => run::<Pairwise>(lits, cnf, watch),
            Self::Ladder => run::<Ladder>(lits, cnf, watch),
            Self::Commander => run::<Commander>(lits, cnf, watch),
            Self::Bitwise => run::<Bitwise>(lits, cnf, watch),
            Self::Bimander => run::<Bimander>(lits, cnf, watch),
            Self::Product => run::<TwoProduct>(lits, cnf, watch),
        }
    }

    fn clauses(&self, count: usize) -> u64 {
        let n = count as u64;
        let pairs = |n: u64| n * n.saturating_sub(1) / 2;
        let bits = |n: u64| u64::from(n.next_power_of_two().ilog2());
        match self.resolved(count) {
            _ if n < 2 => 0,
            Self::Auto | Self::Pairwise => pairs(n),
            Self::Ladder | Self::Product => 3 * n,
            Self::Commander => 5 * n / 2 + pairs(n.div_ceil(4)),
            Self::Bitwise => n * bits(n),
            Self::Bimander => 3 * n / 2 + n * bits(n.div_ceil(4)),
        }
    }
}
