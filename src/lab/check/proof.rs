//! The checker's DRAT check, on a formula that the checker did not build.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use crate::checker::proofs::clauses::{Clauses, Lit};
use crate::checker::proofs::refutation::check_refutation;
use crate::sat::Cnf;
use crate::support::{Error, Result, Watch};

/// [`Error::Rejected`] unless the file at `proof` refutes `cnf`.
pub(super) fn check(cnf: &Cnf, proof: &Path, watch: &Watch) -> Result<()> {
    let file = File::open(proof).map_err(|_| Error::Rejected("it wrote no proof".into()))?;
    let mut clauses = Clauses::with_variables(cnf.variable_count());
    for clause in cnf.clauses() {
        clauses.add(clause.iter().map(|lit| Lit::new(lit.variable(), lit.is_positive())));
    }
    check_refutation(&clauses, BufReader::new(file), watch).map(drop)
}
