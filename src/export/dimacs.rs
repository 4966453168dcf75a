//! DIMACS CNF.

use std::io::{self, Write};

use super::clauses::{self, Dialect};
use super::format::{Asks, Body, Content, Format, Source};
use super::header::Header;
use crate::sat::formats::{self, Notes};
use crate::sat::{Cnf, Lit, write_clause};
use crate::support::{Error, Result, Watch};

pub(super) const FORMAT: Format = Format {
    extension: "cnf",
    content: Content::Clauses,
    asks: Asks::AboveOptimum(1),
    projects: true,
    build,
    read: Some(|text, found, watch| clauses::read(text, DIALECT, found, watch).map(drop)),
};

const DIALECT: Dialect = Dialect { is_counted: true, has_weights: false, has_cubes: false };

/// How a file names the variables whose assignments a model counter is to count. CryptoMiniSat,
/// Ganak and ApproxMC refuse a file that has both forms.
#[derive(Clone, Copy)]
enum Projection {
    /// The Model Counting Competition's `c p show`.
    Show,
    /// The older `c ind`.
    Ind,
}

struct Dimacs {
    cnf: Cnf,
    notes: Notes,
    projection: Option<Projection>,
}

fn build(source: &Source) -> Result<Box<dyn Body>> {
    let Source { part, whole, request, .. } = source;
    let keeps_all =
        part.options.len() == whole.cover.option_count() && part.cover.symmetries.is_empty();
    if request.ind && !keeps_all {
        return Err(Error::Unsupported(
            "`ind = true` needs a formula that keeps every solution; leave out dominance and symmetry"
                .into(),
        ));
    }
    let projection = if request.ind { Projection::Ind } else { Projection::Show };
    let (cnf, notes) = source.clauses()?;
    Ok(Box::new(Dimacs { cnf, notes, projection: keeps_all.then_some(projection) }))
}

impl Body for Dimacs {
    fn variables(&self) -> usize {
        self.cnf.variable_count()
    }

    fn write(&self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        header.write("c", self.cnf.clause_count(), out)?;
        if let Some(projection) = self.projection {
            let prefix = match projection {
                Projection::Show => "c t pmc\nc p show ",
                Projection::Ind => "c ind ",
            };
            let mut shown: Vec<Lit> = header.placement_variables().map(Lit::positive).collect();
            shown.sort_unstable();
            write_clause(prefix, &shown, out)?;
        }
        writeln!(out, "p cnf {} {}", self.cnf.variable_count(), self.cnf.clause_count())?;
        self.notes.write_clauses(&self.cnf, "", out)
    }

    fn shuffle(&mut self, seed: u64, watch: &Watch) -> Result<Vec<u32>> {
        formats::shuffle(&mut self.cnf, seed, watch)
    }

    fn cnf(&self) -> Option<&Cnf> {
        Some(&self.cnf)
    }
}
