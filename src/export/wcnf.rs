//! Weighted CNF for MaxSAT, in both dialects.

use std::io::{self, Write};

use super::clauses::{self, Dialect};
use super::constraints::{Constraints, cut_off};
use super::format::{Asks, Body, Content, Format, Source};
use super::header::Header;
use crate::sat::formats::Notes;
use crate::sat::formats::wcnf::Weighted;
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

struct Wcnf(Weighted, Notes);

fn build(source: &Source, is_counted: bool) -> Result<Box<dyn Body>> {
    let (cnf, mut notes) = source.clauses()?;
    let weighted = Weighted::new(cnf, &source.part.cover.values, is_counted);
    if source.request.explain && !weighted.soft.is_empty() {
        let soft = "soft clauses: a placement that is not made costs its value";
        notes.add(weighted.hard.clause_count(), soft.into());
    }
    Ok(Box::new(Wcnf(weighted, notes)))
}

impl Body for Wcnf {
    fn variables(&self) -> usize {
        self.0.hard.variable_count()
    }

    fn write(&self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        header.write("c", self.0.clause_count(), out)?;
        writeln!(out, "{OBJECTIVE}{} minus the cost", self.0.total())?;
        self.0.write(&self.1, out)
    }

    fn shuffle(&mut self, seed: u64, watch: &Watch) -> Result<Vec<u32>> {
        self.0.shuffle(seed, watch)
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
