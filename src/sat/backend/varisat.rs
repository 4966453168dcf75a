//! The one place that runs varisat.
//!
//! varisat has no time limit, but it gives up when writing its proof fails. So the proof goes to
//! a sink that fails on demand, and the bytes written measure its work the same on every machine.

use std::io::{self, Write};

use varisat::{ExtendFormula, ProofFormat};

use super::{Solver, load};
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
}

impl<'a> Varisat<'a> {
    /// A solver that stops with `watch`.
    pub fn new(watch: &Watch) -> Self {
        Self::writing(io::sink(), ProofFormat::Varisat, watch)
    }

    fn writing(out: impl Write + 'a, format: ProofFormat, watch: &Watch) -> Self {
        let mut solver = varisat::Solver::new();
        solver.write_proof(Brake { out, watch: watch.clone() }, format);
        Self { solver, buffer: Vec::new() }
    }

    fn convert(&mut self, lits: &[Lit]) -> Result<()> {
        if let Some(lit) = lits.iter().find(|lit| lit.variable() >= Lit::MAX_VARIABLES) {
            return Err(Error::TooLarge(format!("literal {lit} is past varisat's last variable")));
        }
        self.buffer.clear();
        self.buffer.extend(
            lits.iter().map(|lit| varisat::Lit::from_index(lit.variable(), lit.is_positive())),
        );
        Ok(())
    }

    /// Whether `cnf` is unsatisfiable, with a DRAT proof of that written to `proof`.
    ///
    /// varisat's DRAT output is only sound for a fresh solver without assumptions.
    pub(crate) fn refute(
        cnf: &Cnf,
        proof: &mut dyn Write,
        watch: &Watch,
    ) -> io::Result<Result<bool>> {
        let mut own = Varisat::writing(proof, ProofFormat::Drat, watch);
        if let Err(stopped) = load(&mut own, cnf, 0, watch) {
            return Ok(Err(stopped));
        }
        let solver = &mut own.solver;
        match solver.solve().and_then(|satisfiable| solver.close_proof().map(|()| !satisfiable)) {
            Ok(refuted) => Ok(Ok(refuted)),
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
        let is_satisfiable = self.solver.solve().map_err(|_| Error::Stopped)?;
        let model = || self.solver.model().into_iter().flatten();
        Ok(is_satisfiable
            .then(|| model().map(|lit| Lit::new(lit.index(), lit.is_positive())).collect()))
    }
}

struct Brake<W> {
    out: W,
    watch: Watch,
}

impl<W: Write> Write for Brake<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Not `Interrupted`: writers retry on that.
        self.watch.check().map_err(io::Error::other)?;
        self.watch.spend(Work(bytes.len() as u64));
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
