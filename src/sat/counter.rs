//! Counters, which bound a weighted sum of literals: the traits, and our own behind them.

use rustsat::encodings::card::{self, Totalizer};
use rustsat::encodings::pb::{self, BinaryAdder};

use super::interop::collect;
use super::modulo::Modulo;
use super::network::Network;
use super::{Cnf, Lit, Sequential, Side};
use crate::support::{Error, Result, Watch, named_enum};

/// Weighted literals of which other clauses let at most one be true.
pub(crate) type Group = Vec<(Lit, u64)>;

/// The automatic choice takes a counter that propagates well only up to this size.
const COMFORTABLE_CLAUSES: u64 = 600_000;
/// Weights of this mean come from widely spread values. Those of plain packings are far lighter.
const HEAVY_WEIGHT: u64 = 256;

/// A sum of literals with positive weights, to be bounded from above. No variable stands twice.
#[derive(Clone, Debug)]
pub struct Sum {
    /// For [`Side::AtLeast`], it is the false ones among these that are summed.
    pub(super) groups: Vec<Group>,
    pub(super) side: Side,
    pub(super) total: u64,
}

impl Sum {
    /// Each literal with its weight, in scan order.
    pub fn terms(&self) -> impl Iterator<Item = (Lit, u64)> + '_ {
        self.as_given()
            .map(|(lit, weight)| (if self.side == Side::AtMost { lit } else { !lit }, weight))
    }

    /// The sum of all weights.
    pub fn total(&self) -> u64 {
        self.total
    }

    fn as_given(&self) -> impl Iterator<Item = (Lit, u64)> + '_ {
        self.groups.iter().flatten().copied()
    }
}

/// A way to bound the value and the copies of a piece. Test it with
/// [`truth_tables::check_counter`](super::truth_tables::check_counter).
pub trait CounterEncoding: Send + Sync {
    /// Its name in messages.
    fn name(&self) -> &str;

    /// A counter of `sum` that has added no clause yet.
    fn circuit(&self, sum: &Sum) -> Box<dyn Circuit>;

    /// About how many clauses it takes to bound `sum` so, so that a formula which is too
    /// large is refused before it is built.
    fn clauses(&self, sum: &Sum, _bound: u64) -> u64 {
        sum.terms().count() as u64
    }
}

/// The counter of one sum. It may keep what it built for one bound to use for the next.
pub trait Circuit {
    /// Adds clauses, and returns a literal that can be true exactly when the sum is at most
    /// `bound`, which is below its total. The clauses alone must rule nothing out. `None` says that
    /// the bound always holds.
    fn at_most(&mut self, bound: u64, cnf: &mut Cnf, watch: &Watch) -> Result<Option<Lit>>;
}

named_enum! {
    /// The clauses that bound a sum.
    Counter, "counter" {
        /// One of the others that stays small.
        Auto = "auto",
        /// Sinz, CP 2005; with weights, Hölldobler, Manthey and Steinke, KI 2012.
        Sequential = "sequential",
        /// Bailleux and Boufkhad, CP 2003.
        Totalizer = "totalizer",
        /// Warners, Information Processing Letters 1998.
        Adder = "adder",
        /// A cardinality network: Asín, Nieuwenhuis, Oliveras and Rodríguez-Carbonell, SAT 2009.
        /// With weights, after Eén and Sörensson 2006, and Paxian, Reimer and Becker 2018.
        Network = "network",
        /// The modulo totalizer: Ogawa, Liu, Hasegawa, Koshimura and Fujita, ICTAI 2013.
        /// With weights, after Zha, Koshimura and Fujita 2019.
        Modulo = "modulo",
    }
}

impl Counter {
    fn resolved(self, sum: &Sum, bound: u64) -> Self {
        let is_comfortable = |counter: &Self| counter.clauses(sum, bound) <= COMFORTABLE_CLAUSES;
        match self {
            // The others grow with the weights themselves, and this one with their digits.
            Self::Auto if sum.total / HEAVY_WEIGHT >= sum.terms().count() as u64 => {
                Some(Self::Network).filter(is_comfortable).unwrap_or(Self::Modulo)
            }
            Self::Auto => [Self::Sequential, Self::Totalizer]
                .into_iter()
                .find(is_comfortable)
                .unwrap_or(Self::Adder),
            chosen => chosen,
        }
    }
}

impl CounterEncoding for Counter {
    fn name(&self) -> &str {
        Self::name(*self)
    }

    fn circuit(&self, sum: &Sum) -> Box<dyn Circuit> {
        let Sum { side, total, .. } = *sum;
        let foreign = sum.as_given().map(|(lit, weight)| (lit.into(), weight as usize));
        match self {
            Self::Auto => Box::new(Automatic { sum: sum.clone(), built: None }),
            Self::Sequential if side == Side::AtMost => {
                Box::new(Sequential::new(sum.groups.clone()))
            }
            Self::Sequential => {
                Box::new(Sequential::new(sum.terms().map(|term| vec![term]).collect()))
            }
            Self::Totalizer => {
                let unary = foreign.flat_map(|(lit, weight)| std::iter::repeat_n(lit, weight));
                Box::new(TwoSided::<Totalizer> { counter: unary.collect(), side, total })
            }
            Self::Adder => {
                Box::new(TwoSided::<BinaryAdder> { counter: foreign.collect(), side, total })
            }
            Self::Network => Box::new(Network::new(sum)),
            Self::Modulo => Box::new(Modulo::new(sum)),
        }
    }

    fn clauses(&self, sum: &Sum, bound: u64) -> u64 {
        let band = bound.min(sum.total - bound) + 1;
        match self {
            Self::Auto => self.resolved(sum, bound).clauses(sum, bound),
            Self::Sequential => {
                ((sum.terms().count() + sum.groups.len()) as u64).saturating_mul(band)
            }
            Self::Totalizer => sum.total.saturating_mul(band + u64::from(band.ilog2()) + 1),
            // rustsat's adder also keeps a table with an entry for each bound.
            Self::Adder => {
                let bits: u64 = sum.terms().map(|(_, weight)| u64::from(weight.count_ones())).sum();
                14 * bits + if sum.side == Side::AtMost { bound } else { sum.total - bound } / 8
            }
            Self::Network => Network::clauses(sum, band),
            Self::Modulo => Modulo::clauses(sum),
        }
    }
}

/// Changes to another counter when the bound moves far enough.
struct Automatic {
    sum: Sum,
    built: Option<(Counter, Box<dyn Circuit>)>,
}

impl Circuit for Automatic {
    fn at_most(&mut self, bound: u64, cnf: &mut Cnf, watch: &Watch) -> Result<Option<Lit>> {
        let counter = Counter::Auto.resolved(&self.sum, bound);
        self.built.take_if(|(built, _)| *built != counter);
        let (_, circuit) = self.built.get_or_insert_with(|| (counter, counter.circuit(&self.sum)));
        circuit.at_most(bound, cnf, watch)
    }
}

/// One of rustsat's counters, which bound a sum from below without negating it.
struct TwoSided<C> {
    counter: C,
    side: Side,
    total: u64,
}

/// rustsat's unary and weighted counters have the same methods in different traits.
macro_rules! two_sided {
    ($counter:ty, $traits:ident) => {
        impl Circuit for TwoSided<$counter> {
            fn at_most(&mut self, bound: u64, cnf: &mut Cnf, watch: &Watch) -> Result<Option<Lit>> {
                use $traits::{
                    BoundLower, BoundLowerIncremental, BoundUpper, BoundUpperIncremental,
                };
                let (most, least) = (bound as usize, (self.total - bound) as usize);
                let (counter, side) = (&mut self.counter, self.side);
                collect(cnf, watch, |clauses, variables| match side {
                    Side::AtMost => counter.encode_ub_change(most..=most, clauses, variables),
                    Side::AtLeast => counter.encode_lb_change(least..=least, clauses, variables),
                })?;
                let lits = match side {
                    Side::AtMost => counter.enforce_ub(most).ok(),
                    Side::AtLeast => counter.enforce_lb(least).ok(),
                };
                match lits.as_deref() {
                    Some(&[lit]) => Ok(Some(lit.into())),
                    _ => Err(Error::Rejected("the counter gave no literal for its bound".into())),
                }
            }
        }
    };
}
two_sided!(Totalizer, card);
two_sided!(BinaryAdder, pb);
