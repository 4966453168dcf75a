//! The checker's DRAT check, on a formula that the checker did not build.

use std::path::Path;

use crate::sat::Cnf;
use crate::support::{Error, Result, Watch};

/// [`Error::Rejected`] unless the file at `proof` refutes `cnf`.
pub(super) fn check(_cnf: &Cnf, _proof: &Path, _watch: &Watch) -> Result<()> {
    Err(Error::Unsupported("the checker takes only a certificate's own formula".into()))
}
