//! A cardinality network: odd-even merge sort, of which only the comparators are built that an
//! asked output depends on. Each comparator has the three clauses that push truth forward.
//!
//! With weights there is a sorter for each binary digit, and every second output carries into the
//! next. A free variable at each lower digit lets a bound add a constant, which turns it into a
//! question about one output of the last sorter.

use rustc_hash::FxHashMap;

use super::{Circuit, Cnf, Lit, Sum};
use crate::support::{Result, Watch};

/// Evenly spaced outputs of a node. They are sorted, the true ones first.
#[derive(Clone, Copy, Default)]
struct Run {
    node: usize,
    start: usize,
    step: usize,
    len: usize,
}

impl Run {
    /// Every second output, from output 0 or 1 on.
    fn alternate(self, from: usize) -> Self {
        let (start, len) = (self.start + from * self.step, (self.len + 1 - from) / 2);
        Self { start, step: 2 * self.step, len, ..self }
    }
}

#[derive(Clone, Copy)]
enum Node {
    Input(Lit),
    /// A merge that no output has been asked of yet.
    Merge(Run, Run),
    /// The merges of the even and of the odd places, with a comparator between each pair.
    Interleave(Run, Run),
}

pub(super) struct Network {
    nodes: Vec<Node>,
    outputs: FxHashMap<(usize, usize), Lit>,
    /// The literals whose weights have each binary digit.
    digits: Vec<Vec<Lit>>,
    /// The free variables and the last sorter.
    built: Option<(Vec<Lit>, Run)>,
}

impl Network {
    pub(super) fn new(sum: &Sum) -> Self {
        let width = sum.terms().map(|(_, weight)| weight.ilog2() + 1).max().unwrap_or(1);
        let having = |digit| sum.terms().filter(move |(_, weight)| weight >> digit & 1 == 1);
        let digits = (0..width).map(|digit| having(digit).map(|(lit, _)| lit).collect()).collect();
        Self { nodes: Vec::new(), outputs: FxHashMap::default(), digits, built: None }
    }

    /// About how many clauses it takes when the bound is `band` away from the nearer end.
    pub(super) fn clauses(sum: &Sum, band: u64) -> u64 {
        let inputs = |(_, weight): (Lit, u64)| u64::from(weight.count_ones());
        let (inputs, terms) = (sum.terms().map(inputs).sum::<u64>(), sum.terms().count() as u64);
        let depth = u64::from(band.min(terms).max(1).ilog2()) + 1;
        inputs * (3 * depth * (depth + 1) / 4 + 2)
    }

    fn push(&mut self, node: Node, len: usize) -> Run {
        self.nodes.push(node);
        Run { node: self.nodes.len() - 1, start: 0, step: 1, len }
    }

    fn merge(&mut self, left: Run, right: Run) -> Run {
        match (left.len, right.len) {
            (0, _) => right,
            (_, 0) => left,
            _ => self.push(Node::Merge(left, right), left.len + right.len),
        }
    }

    fn sort(&mut self, lits: &[Lit]) -> Run {
        match *lits {
            [] => Run::default(),
            [lit] => self.push(Node::Input(lit), 1),
            _ => {
                let (left, right) = lits.split_at(lits.len() / 2);
                let (left, right) = (self.sort(left), self.sort(right));
                self.merge(left, right)
            }
        }
    }

    fn chain_sorters(&mut self, cnf: &mut Cnf) -> (Vec<Lit>, Run) {
        let digits = std::mem::take(&mut self.digits);
        let tares: Vec<Lit> = (1..digits.len()).map(|_| cnf.fresh()).collect();
        let mut sorted = Run::default();
        for (digit, mut lits) in digits.into_iter().enumerate() {
            lits.extend(tares.get(digit));
            let own = self.sort(&lits);
            sorted = self.merge(own, sorted.alternate(1));
        }
        (tares, sorted)
    }

    /// A literal that is forced once more than `place` of the run are true.
    fn output(&mut self, run: Run, place: usize, cnf: &mut Cnf, watch: &Watch) -> Result<Lit> {
        let place = run.start + place * run.step;
        if let Some(&lit) = self.outputs.get(&(run.node, place)) {
            return Ok(lit);
        }
        let (upper, lower, is_either) = match self.nodes[run.node] {
            Node::Input(lit) => return Ok(lit),
            Node::Merge(left, right) if left.len + right.len == 2 => {
                ((left, 0), (right, 0), place == 0)
            }
            Node::Merge(left, right) => {
                let [evens, odds] =
                    [0, 1].map(|from| self.merge(left.alternate(from), right.alternate(from)));
                self.nodes[run.node] = Node::Interleave(evens, odds);
                return self.output(Run { start: 0, step: 1, ..run }, place, cnf, watch);
            }
            Node::Interleave(evens, odds) => match place.div_ceil(2) {
                pair if pair == 0 || pair > odds.len => {
                    return self.output(evens, pair, cnf, watch);
                }
                pair if pair == evens.len => return self.output(odds, pair - 1, cnf, watch),
                pair => ((evens, pair), (odds, pair - 1), place % 2 == 1),
            },
        };
        let upper = self.output(upper.0, upper.1, cnf, watch)?;
        let lower = self.output(lower.0, lower.1, cnf, watch)?;
        let lit = cnf.fresh();
        watch.check_at(lit.variable())?;
        if is_either {
            cnf.add([!upper, lit]);
            cnf.add([!lower, lit]);
        } else {
            cnf.add([!upper, !lower, lit]);
        }
        self.outputs.insert((run.node, place), lit);
        Ok(lit)
    }
}

impl Circuit for Network {
    fn at_most(&mut self, bound: u64, cnf: &mut Cnf, watch: &Watch) -> Result<Option<Lit>> {
        let (tares, last) = self.built.take().unwrap_or_else(|| self.chain_sorters(cnf));
        self.built = Some((tares.clone(), last));
        let too_many = self.output(last, (bound >> tares.len()) as usize, cnf, watch)?;
        if tares.is_empty() {
            return Ok(Some(!too_many));
        }
        // The constant fills up the bound's lower digits, so that one more overflows them.
        let within = cnf.fresh();
        cnf.add([!within, !too_many]);
        for (digit, &tare) in tares.iter().enumerate() {
            cnf.add([!within, if bound >> digit & 1 == 0 { tare } else { !tare }]);
        }
        Ok(Some(within))
    }
}
