//! The CPLEX LP format.

use std::io::{self, Write};

use super::format::{Asks, Body, Content, Format};
use super::header::Header;
use super::linear::{Linear, Relation};

pub(super) const FORMAT: Format = Format {
    extension: "lp",
    content: Content::Options,
    asks: Asks::Best,
    projects: false,
    build: |source| Ok(Box::new(Lp(source.linear()?))),
    read: None,
};

/// CPLEX reads lines of 560 characters, and its older versions of 510.
const MAX_COMMENT_BYTES: usize = 500;
/// Some readers limit the length of a line.
const TERMS_PER_LINE: usize = 10;

struct Lp(Linear);

impl Body for Lp {
    fn variables(&self) -> usize {
        self.0.variables
    }

    /// The legend follows `End`, where CBC stops reading: a long run of comments overflows its stack.
    fn write(&self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        let Self(linear) = self;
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
        header.write_legend("\\", MAX_COMMENT_BYTES, out)
    }
}

fn write_terms(terms: &[(i64, u32)], out: &mut dyn Write) -> io::Result<()> {
    for (index, &(factor, variable)) in terms.iter().enumerate() {
        let gap = if index > 0 && index % TERMS_PER_LINE == 0 { "\n  " } else { " " };
        let sign = if factor < 0 { '-' } else { '+' };
        write!(out, "{gap}{sign} {} x{}", factor.abs(), variable + 1)?;
    }
    Ok(())
}
