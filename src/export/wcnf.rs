//! Weighted CNF for MaxSAT: the rules are hard, and each placement is a soft unit clause.
//!
//! A solver's cost is the sum of the values that it leaves out.

use std::io::{self, Write};

use super::clauses::{self, Dialect};
use super::constraints::{Constraints, cut_off};
use super::format::{Asks, Body, Content, Format, Source};
use super::header::Header;
use crate::sat::{Cnf, Lit, write_clause};
use crate::support::{Result, Watch};

pub(super) const FORMAT: Format = Format {
    extension: "wcnf",
    content: Content::Clauses,
    asks: Asks::Best,
    projects: false,
    build: |source| build(source, false),
    read: Some(|text, found, watch| read(text, false, found, watch)),
};

pub(super) const OLD_FORMAT: Format = Format {
    build: |source| build(source, true),
    read: Some(|text, found, watch| read(text, true, found, watch)),
    ..FORMAT
};

const OBJECTIVE: &str = "c objective the value is ";

struct Wcnf {
    cnf: Cnf,
    values: Vec<u32>,
    /// Whether it has a `p` line.
    is_counted: bool,
}

fn build(source: &Source, is_counted: bool) -> Result<Box<dyn Body>> {
    let values = source.part.cover.values.clone();
    Ok(Box::new(Wcnf { cnf: source.clauses()?, values, is_counted }))
}

impl Body for Wcnf {
    fn variables(&self) -> usize {
        self.cnf.variable_count()
    }

    fn write(&self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        let Self { cnf, values, .. } = self;
        let soft = || (0..).map(Lit::positive).zip(values).filter(|&(_, &value)| value > 0);
        let total: u64 = values.iter().map(|&value| u64::from(value)).sum();
        let clauses = cnf.clause_count() + soft().count();
        header.write("c", clauses, out)?;
        writeln!(out, "{OBJECTIVE}{total} minus the cost")?;
        let mut hard = "h ".to_string();
        if self.is_counted {
            writeln!(out, "p wcnf {} {clauses} {}", cnf.variable_count(), total + 1)?;
            hard = format!("{} ", total + 1);
        }
        cnf.clauses().try_for_each(|clause| write_clause(&hard, clause, out))?;
        soft().try_for_each(|(lit, value)| writeln!(out, "{value} {lit} 0"))
    }
}

/// The soft clauses come last, so their weight shows a cut even where nothing counts the clauses.
fn read(text: &str, is_counted: bool, found: &mut Constraints, watch: &Watch) -> Result<()> {
    let dialect = Dialect { is_counted, has_weights: true, has_cubes: false };
    let weight = clauses::read(text, dialect, found, watch)?;
    let stated = text.lines().find_map(|line| line.strip_prefix(OBJECTIVE)?.split(' ').next());
    let total = stated.and_then(|total| total.parse().ok()).unwrap_or(weight);
    if weight < total {
        return Err(cut_off(&format!("its soft clauses weigh {weight}, not {total}")));
    }
    found.is_extended |= weight > total;
    Ok(())
}
