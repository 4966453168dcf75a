//! To and from rustsat: its literals, formulas, assignments, encodings and solvers.

use rustsat::OutOfMemory;
use rustsat::encodings::CollectClauses;
use rustsat::instances::{self, BasicVarManager, ManageVars, SatInstance};
use rustsat::solvers::{SolveIncremental, SolverResult};
use rustsat::types::{self, Clause, Var};

use super::{Assignment, Cnf, Lit, Solver};
use crate::support::{Error, Result, Watch};

impl From<Lit> for types::Lit {
    fn from(lit: Lit) -> Self {
        Self::new(lit.variable() as u32, !lit.is_positive())
    }
}

impl From<types::Lit> for Lit {
    fn from(lit: types::Lit) -> Self {
        Self::new(lit.vidx(), lit.is_pos())
    }
}

fn foreign(clause: &[Lit]) -> Clause {
    clause.iter().copied().map(types::Lit::from).collect()
}

impl From<&Cnf> for instances::Cnf {
    fn from(cnf: &Cnf) -> Self {
        cnf.clauses().map(foreign).collect()
    }
}

/// Its new variables come after all of the formula's, those in no clause too.
impl From<&Cnf> for SatInstance {
    fn from(cnf: &Cnf) -> Self {
        let mut instance =
            Self::new_with_manager(BasicVarManager::from_next_free(Var::new(cnf.variables as u32)));
        cnf.clauses().for_each(|clause| instance.add_clause(foreign(clause)));
        instance
    }
}

impl From<&instances::Cnf> for Cnf {
    fn from(foreign: &instances::Cnf) -> Self {
        let mut cnf = Self::default();
        foreign.iter().for_each(|clause| cnf.add(clause.iter().copied().map(Lit::from)));
        cnf
    }
}

impl Assignment for types::Assignment {
    fn true_variables(&self) -> Vec<usize> {
        self.iter().filter(|lit| lit.is_pos()).map(types::Lit::vidx).collect()
    }
}

/// Any of rustsat's incremental solvers as a [`Solver`]. Limits are looked at between its calls,
/// unless you attach a terminator that asks the [`Watch`].
#[derive(Debug)]
pub struct Rustsat<S> {
    solver: S,
    /// It is asked for the value of no variable that it has not seen.
    highest: Option<Var>,
}

impl<S: SolveIncremental> Rustsat<S> {
    /// Wraps a solver that holds no clause yet.
    pub fn new(solver: S) -> Self {
        Self { solver, highest: None }
    }

    fn convert(&mut self, lits: &[Lit]) -> Clause {
        let clause = foreign(lits);
        self.highest = self.highest.max(clause.iter().map(|lit| lit.var()).max());
        clause
    }
}

impl<S: SolveIncremental> Solver for Rustsat<S> {
    fn add_clause(&mut self, clause: &[Lit]) -> Result<()> {
        let clause = self.convert(clause);
        self.solver.add_clause(clause).map_err(failure)
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<Lit>>> {
        let assumptions = self.convert(assumptions);
        match self.solver.solve_assumps(assumptions.as_ref()).map_err(failure)? {
            SolverResult::Unsat => Ok(None),
            SolverResult::Interrupted => Err(Error::Stopped),
            SolverResult::Sat => {
                let model = self.highest.map(|highest| self.solver.solution(highest)).transpose();
                Ok(Some(model.map_err(failure)?.into_iter().flatten().map(Lit::from).collect()))
            }
        }
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Outside(format!("the solver failed: {cause}"))
}

/// Lets rustsat's encodings write into a [`Cnf`].
pub(super) struct Collector<'a> {
    cnf: &'a mut Cnf,
    watch: &'a Watch,
}

impl CollectClauses for Collector<'_> {
    fn n_clauses(&self) -> usize {
        self.cnf.clause_count()
    }

    fn extend_clauses<T: IntoIterator<Item = Clause>>(
        &mut self,
        all: T,
    ) -> Result<(), OutOfMemory> {
        for clause in all {
            self.cnf.add(clause.iter().copied().map(Lit::from));
            // rustsat has no other way to be interrupted.
            self.watch.check_at(self.cnf.clause_count()).map_err(|_| OutOfMemory::ExternalApi)?;
        }
        Ok(())
    }
}

pub(super) fn collect(
    cnf: &mut Cnf,
    watch: &Watch,
    encode: impl FnOnce(&mut Collector, &mut dyn ManageVars) -> Result<(), OutOfMemory>,
) -> Result<()> {
    let mut variables = BasicVarManager::from_next_free(Var::new(cnf.variables as u32));
    let outcome = encode(&mut Collector { cnf, watch }, &mut variables);
    cnf.variables = variables.n_used() as usize;
    outcome.or_else(|error| watch.check().and(Err(Error::TooLarge(error.to_string()))))
}
