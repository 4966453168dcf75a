//! The one place that runs varisat.
//!
//! varisat has no time limit, but it gives up when writing its proof fails. So the proof goes to
//! a sink that fails on demand, and the bytes written measure its work the same on every machine.

use std::io::{self, Write};

use varisat::{ExtendFormula, ProofFormat, Solver};

use super::Backend;
use crate::engine::Proof;
use crate::sat::{Cnf, Lit};
use crate::support::{Error, Result, Watch};

/// With the tables that it doubles as they fill.
const BYTES_PER_VARIABLE: usize = 300;
const BYTES_PER_CLAUSE: usize = 70;

pub(crate) struct Varisat<'a> {
    solver: Solver<'a>,
    watch: &'a Watch,
    /// How many clauses the solver has been given.
    loaded: usize,
}

impl<'a> Varisat<'a> {
    /// A solver that stops with `watch`, or after `effort` bytes of proof.
    pub(crate) fn new(watch: &'a Watch, effort: Option<u64>) -> Self {
        let mut solver = Solver::new();
        let brake = Brake { out: io::sink(), watch, bytes_left: effort.unwrap_or(u64::MAX) };
        solver.write_proof(brake, ProofFormat::Varisat);
        Self { solver, watch, loaded: 0 }
    }

    /// Whether `cnf` is unsatisfiable, with a DRAT proof of that written to `proof`.
    ///
    /// varisat's DRAT output is only sound for a fresh solver without assumptions.
    pub(crate) fn refute(
        cnf: &Cnf,
        proof: &mut dyn Write,
        watch: &Watch,
    ) -> io::Result<Result<bool>> {
        let mut solver = Solver::new();
        solver.write_proof(Brake { out: proof, watch, bytes_left: u64::MAX }, ProofFormat::Drat);
        if let Err(stopped) = load(&mut solver, cnf, 0, watch) {
            return Ok(Err(stopped));
        }
        match solver.solve().and_then(|satisfiable| solver.close_proof().map(|()| !satisfiable)) {
            Ok(refuted) => Ok(Ok(refuted)),
            Err(varisat::solver::SolverError::ProofIoError { cause }) if !watch.stopped() => {
                Err(cause)
            }
            Err(_) => Ok(Err(Error::Stopped)),
        }
    }
}

impl Backend for Varisat<'_> {
    fn solve(&mut self, cnf: &Cnf, assumptions: &[Lit]) -> Result<Option<Vec<bool>>> {
        self.watch.check()?;
        load(&mut self.solver, cnf, self.loaded, self.watch)?;
        self.loaded = cnf.clause_count();
        self.solver.assume(&assumptions.iter().copied().map(foreign).collect::<Vec<_>>());
        if !self.solver.solve().map_err(|_| Error::Stopped)? {
            return Ok(None);
        }
        // Variables in no clause are missing from the model.
        let mut model = vec![false; cnf.variable_count()];
        for lit in self.solver.model().into_iter().flatten() {
            model[lit.index()] = lit.is_positive();
        }
        Ok(Some(model))
    }

    fn proof(&self) -> Proof {
        Proof::Unsat
    }
}

fn load(solver: &mut Solver, cnf: &Cnf, first: usize, watch: &Watch) -> Result<()> {
    let (variables, clauses) = (cnf.variable_count(), cnf.clause_count());
    let bytes = (BYTES_PER_VARIABLE * variables + BYTES_PER_CLAUSE * clauses) as f64;
    let _claim = watch
        .claim((bytes * (clauses - first) as f64 / clauses.max(1) as f64) as usize, "varisat")?;
    let mut buffer = Vec::new();
    for (step, clause) in cnf.clauses_from(first).enumerate() {
        watch.check_at(step)?;
        buffer.clear();
        buffer.extend(clause.iter().copied().map(foreign));
        solver.add_clause(&buffer);
    }
    Ok(())
}

fn foreign(lit: Lit) -> varisat::Lit {
    varisat::Lit::from_index(lit.variable(), lit.is_positive())
}

struct Brake<'a, W> {
    out: W,
    watch: &'a Watch,
    bytes_left: u64,
}

impl<W: Write> Write for Brake<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes_left == 0 || self.watch.stopped() {
            // Not `Interrupted`: writers retry on that.
            return Err(io::Error::other("stopped"));
        }
        self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
