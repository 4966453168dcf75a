//! The CPLEX LP format.

use std::io::{self, Write};

use super::header::Header;
use super::linear::{Linear, Relation};

/// Some readers limit the length of a line.
const TERMS_PER_LINE: usize = 10;

/// The legend follows `End`, where CBC stops reading: a long run of comments overflows its stack.
pub(super) fn write(header: &Header, linear: &Linear, out: &mut dyn Write) -> io::Result<()> {
    header.write_summary("\\", out)?;
    write!(out, "Maximize\n value:")?;
    write_terms(linear.objective.as_deref().unwrap_or(&[(0, 0)]), out)?;
    writeln!(out, "\nSubject To")?;
    for (row, number) in linear.rows.iter().zip(1..) {
        write!(out, " row{number}:")?;
        write_terms(&row.terms, out)?;
        let relation = match row.relation {
            Relation::AtMost => "<=",
            Relation::Exactly => "=",
            Relation::AtLeast => ">=",
        };
        writeln!(out, " {relation} {}", row.bound)?;
    }
    write!(out, "Binary")?;
    for variable in 0..linear.variables {
        let gap = if variable % TERMS_PER_LINE == 0 { "\n " } else { " " };
        write!(out, "{gap}x{}", variable + 1)?;
    }
    writeln!(out, "\nEnd")?;
    header.write_legend("\\", out)
}

fn write_terms(terms: &[(i64, u32)], out: &mut dyn Write) -> io::Result<()> {
    for (index, &(factor, variable)) in terms.iter().enumerate() {
        let gap = if index > 0 && index % TERMS_PER_LINE == 0 { "\n  " } else { " " };
        let sign = if factor < 0 { '-' } else { '+' };
        write!(out, "{gap}{sign} {} x{}", factor.abs(), variable + 1)?;
    }
    Ok(())
}
