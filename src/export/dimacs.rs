//! DIMACS CNF.

use std::io::{self, Write};

use super::header::Header;
use crate::sat::{Cnf, Lit, write_clause};

/// How a file names the variables whose assignments a model counter is to count. CryptoMiniSat,
/// Ganak and ApproxMC refuse a file that has both forms.
#[derive(Clone, Copy)]
pub(super) enum Projection {
    /// The Model Counting Competition's `c p show`.
    Show,
    /// The older `c ind`.
    Ind,
}

pub(super) fn write(
    header: &Header,
    cnf: &Cnf,
    projection: Option<Projection>,
    out: &mut dyn Write,
) -> io::Result<()> {
    header.write("c", out)?;
    if let Some(projection) = projection {
        let prefix = match projection {
            Projection::Show => "c t pmc\nc p show ",
            Projection::Ind => "c ind ",
        };
        let shown: Vec<Lit> = (0..header.options.len() as u32).map(Lit::positive).collect();
        write_clause(prefix, &shown, out)?;
    }
    cnf.write_dimacs(&[], out)
}
