//! DIMACS CNF.

use std::io::{self, Write};

use super::header::Header;
use crate::cnf::{Cnf, Lit, write_clause};

pub(super) fn write(header: &Header, cnf: &Cnf, out: &mut dyn Write) -> io::Result<()> {
    header.write("c", out)?;
    // Model counters count the assignments of these variables, which are the solutions. `p show`
    // is the Model Counting Competition's form, and `ind` the older one.
    if header.keeps_all {
        let shown: Vec<Lit> = (0..header.placements.len() as u32).map(Lit::positive).collect();
        writeln!(out, "c t pmc")?;
        for prefix in ["c p show ", "c ind "] {
            write_clause(prefix, &shown, out)?;
        }
    }
    cnf.write_dimacs(&[], out)
}
