//! Lets rustsat's encodings write into a [`Cnf`].

use rustsat::OutOfMemory;
use rustsat::encodings::CollectClauses;
use rustsat::instances::{BasicVarManager, ManageVars};
use rustsat::types::{self, Clause, Var};

use super::{Cnf, Lit};
use crate::support::{Error, Result, Watch};

pub(super) fn to_rustsat(lit: Lit) -> types::Lit {
    types::Lit::new(lit.variable() as u32, !lit.is_positive())
}

pub(super) fn from_rustsat(lit: types::Lit) -> Lit {
    Lit::new(lit.vidx(), lit.is_pos())
}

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
            self.cnf.add(clause.iter().copied().map(from_rustsat));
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
