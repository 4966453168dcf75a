//! Weighted CNF for MaxSAT: the rules are hard, and each placement is a soft unit clause.
//!
//! A solver's cost is the sum of the values that it leaves out.

use std::io::{self, Write};

use super::Target;
use super::header::Header;
use crate::sat::{Cnf, Lit, write_clause};

pub(super) fn write(
    header: &Header,
    cnf: &Cnf,
    values: &[u32],
    out: &mut dyn Write,
) -> io::Result<()> {
    let soft = || (0..).map(Lit::positive).zip(values).filter(|&(_, &value)| value > 0);
    let total: u64 = values.iter().map(|&value| u64::from(value)).sum();
    header.write("c", out)?;
    writeln!(out, "c objective the value is {total} minus the cost")?;
    let mut hard = "h ".to_string();
    if header.target == Target::WcnfOld {
        let clauses = cnf.clause_count() + soft().count();
        writeln!(out, "p wcnf {} {clauses} {}", cnf.variable_count(), total + 1)?;
        hard = format!("{} ", total + 1);
    }
    cnf.clauses().try_for_each(|clause| write_clause(&hard, clause, out))?;
    soft().try_for_each(|(lit, value)| writeln!(out, "{value} {lit} 0"))
}
