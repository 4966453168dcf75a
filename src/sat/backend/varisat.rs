//! The one place that runs varisat.
//!
//! varisat has no time limit, but it gives up when writing its proof fails. So the proof goes to
//! a sink that fails on demand, and the bytes written measure its work the same on every machine.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use varisat::{ExtendFormula, ProofFormat};

use super::conflicts::Conflicts;
use super::{Solver, SolverStats, load};
use crate::sat::{Cnf, Lit};
use crate::support::{Error, Result, Watch, Work};

/// The built-in solver.
///
/// ```
/// use polycover::Limits;
/// use polycover::sat::{Lit, Solver, Varisat};
///
/// let (mut solver, lit) = (Varisat::new(&Limits::default().start()), Lit::new(0, true));
/// solver.add_clause(&[lit])?;
/// assert_eq!(solver.solve(&[])?, Some(vec![lit]));
/// assert_eq!(solver.solve(&[!lit])?, None);
/// # Ok::<(), polycover::Error>(())
/// ```
pub struct Varisat<'a> {
    solver: varisat::Solver<'a>,
    buffer: Vec<varisat::Lit>,
    conflicts: Rc<RefCell<Conflicts>>,
    last_call: SolverStats,
}

impl<'a> Varisat<'a> {
    /// A solver that stops with `watch`.
    pub fn new(watch: &Watch) -> Self {
        Self::writing(|_| Ok(()), ProofFormat::Varisat, watch)
    }

    pub(super) fn paying(pay: &'a dyn Fn(Work) -> Result<()>, watch: &Watch) -> Self {
        let meter = |bytes: &[u8]| pay(Work(bytes.len() as u64)).map_err(io::Error::other);
        Self::writing(meter, ProofFormat::Varisat, watch)
    }

    fn writing(
        out: impl FnMut(&[u8]) -> io::Result<()> + 'a,
        format: ProofFormat,
        watch: &Watch,
    ) -> Self {
        let mut solver = varisat::Solver::new();
        let conflicts = Rc::default();
        let counter = (format == ProofFormat::Varisat).then(|| Rc::clone(&conflicts));
        solver.write_proof(Brake { out, watch: watch.clone(), counter }, format);
        Self { solver, buffer: Vec::new(), conflicts, last_call: SolverStats::default() }
    }

    /// The model, if the last call found one.
    fn model(&self) -> Option<Vec<Lit>> {
        let lits = self.solver.model()?.into_iter();
        Some(lits.map(|lit| Lit::new(lit.index(), lit.is_positive())).collect())
    }

    fn convert(&mut self, lits: &[Lit]) -> Result<()> {
        if let Some(lit) = lits.iter().find(|lit| lit.variable() >= Lit::MAX_VARIABLES) {
            return Err(Error::TooLarge(format!("literal {lit} is past varisat's last variable")));
        }
        self.buffer.clear();
        let foreign = |lit: &Lit| varisat::Lit::from_index(lit.variable(), lit.is_positive());
        self.buffer.extend(lits.iter().map(foreign));
        Ok(())
    }

    /// The true literals of a model, or `None` with a DRAT proof written to `proof`, unflushed.
    ///
    /// varisat's DRAT output is only sound for a fresh solver without assumptions.
    pub(crate) fn refute(
        cnf: &Cnf,
        proof: &mut dyn Write,
        watch: &Watch,
    ) -> io::Result<Result<Option<Vec<Lit>>>> {
        let mut own = Varisat::writing(|bytes| proof.write_all(bytes), ProofFormat::Drat, watch);
        if let Err(stopped) = load(&mut own, cnf, 0, watch) {
            return Ok(Err(stopped));
        }
        match own.solver.solve().and_then(|_| own.solver.close_proof()) {
            Ok(()) => Ok(Ok(own.model())),
            Err(varisat::solver::SolverError::ProofIoError { cause }) if !watch.stopped() => {
                Err(cause)
            }
            Err(_) => Ok(Err(Error::Stopped)),
        }
    }
}

impl Solver for Varisat<'_> {
    fn add_clause(&mut self, clause: &[Lit]) -> Result<()> {
        self.convert(clause).map(|()| self.solver.add_clause(&self.buffer))
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<Lit>>> {
        self.convert(assumptions)?;
        self.solver.assume(&self.buffer);
        let is_satisfiable = self.solver.solve();
        self.last_call.conflicts = Some(self.conflicts.borrow_mut().take());
        is_satisfiable.map(|_| self.model()).map_err(|_| Error::Stopped)
    }

    fn last_call(&self) -> SolverStats {
        self.last_call
    }
}

struct Brake<W> {
    out: W,
    watch: Watch,
    counter: Option<Rc<RefCell<Conflicts>>>,
}

impl<W: FnMut(&[u8]) -> io::Result<()>> Write for Brake<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(counter) = &self.counter {
            counter.borrow_mut().feed(bytes);
        }
        if let Err(stop) = self.watch.check() {
            // The same bytes are offered again when varisat drops its buffer.
            self.counter = None;
            // Not `Interrupted`: writers retry on that.
            return Err(io::Error::other(stop));
        }
        self.watch.spend(Work(bytes.len() as u64));
        (self.out)(bytes).map(|()| bytes.len()).inspect_err(|_| self.counter = None)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::{Limits, Random};

    /// A DRAT proof of the same run is text, in which a shortened clause is one that is followed by
    /// the deletion of a clause that holds it.
    #[test]
    fn conflicts_agree_with_the_lemmas_of_a_drat_proof() {
        let watch = Limits::default().start();
        for seed in 0..6 {
            let (mut random, mut cnf) = (Random::new(seed), Cnf::default());
            for _ in 0..600 {
                cnf.add([(); 3].map(|()| Lit::new(random.below(110), random.chance(0.5))));
            }
            let mut proof = Vec::new();
            assert_eq!(Varisat::refute(&cnf, &mut proof, &watch).unwrap().unwrap(), None);
            let proof = String::from_utf8(proof).unwrap();
            let lines: Vec<Vec<&str>> = proof.lines().map(|l| l.split(' ').collect()).collect();
            let is_shortened = |at: usize| {
                let holds_it = |next: &Vec<&str>| lines[at].iter().all(|lit| next.contains(lit));
                lines.get(at + 1).is_some_and(|next| next[0] == "d" && holds_it(next))
            };
            let lemmas = (0..lines.len()).filter(|&at| lines[at][0] != "d" && !is_shortened(at));
            let (units, longer): (Vec<_>, Vec<_>) = lemmas.partition(|&at| lines[at].len() <= 2);

            let mut solver = Varisat::new(&watch);
            solver.add_cnf(&cnf).unwrap();
            assert_eq!(solver.solve(&[]).unwrap(), None);
            let conflicts = solver.last_call().conflicts.unwrap() as usize;
            // Units are also written when they are only propagated.
            let range = longer.len() + 1..=longer.len() + units.len();
            assert!(longer.len() > 100 && range.contains(&conflicts), "{conflicts}, {range:?}");
            assert_eq!(solver.solve(&[]).unwrap(), None);
            assert_eq!(solver.last_call().conflicts, Some(0));
        }
    }
}
