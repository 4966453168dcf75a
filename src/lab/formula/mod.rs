//! A formula file from any source, and a solver's run on it. Its model and its value are checked in
//! exact arithmetic, after the solver has ended.

mod kind;
mod optimiser;

pub(super) use kind::{comment_marks, kind_of};

use std::path::Path;
use std::time::Duration;

use bigdecimal::BigDecimal;

use super::files;
use super::trial::{Reply, Trial};
use crate::sat::Cnf;
use crate::sat::backend::SolverStats;
pub(super) use crate::sat::formats::tools::Allowance;
use crate::sat::formats::{Constraints, Objective, Target};
use crate::support::child::{Ended, Terms, Usage};
use crate::support::{Result, text};

pub(super) struct Formula {
    pub(super) format: Target,
    /// As a solver gets it: without a byte-order mark or SATLIB's ending, which solvers refuse.
    pub(super) text: String,
    pub(super) body: Body,
}

pub(super) enum Body {
    Clauses(Cnf),
    /// Of a WCNF, OPB or LP file.
    Constraints(Box<Constraints>),
}

pub(super) struct Attempt {
    pub(super) reply: Reply,
    pub(super) offer: Offer,
    pub(super) effort: SolverStats,
    pub(super) exit: Ended,
}

/// What an optimiser adds to its reply.
#[derive(Default)]
pub(super) struct Offer {
    /// Of its model, in the file's own objective.
    pub(super) value: Option<BigDecimal>,
    /// When it first told that value.
    pub(super) time: Option<Duration>,
    /// Whether it says that its model is the best, or that there is none.
    pub(super) is_final: bool,
    /// Whether it would say so too where a gap or a limit cut its search short.
    pub(super) is_doubted: bool,
}

impl Formula {
    pub(super) fn read(path: &Path, format: Target) -> Result<Self> {
        let bytes = files::read(path, u64::MAX)?;
        Self::parse(&bytes, format).map_err(|error| error.within(path.display()))
    }

    pub(super) fn parse(bytes: &[u8], format: Target) -> Result<Self> {
        let mut text = text::decode_text(bytes)?;
        let lines = text.split_inclusive('\n').take_while(|line| line.trim() != "%");
        text.truncate(lines.map(str::len).sum());
        let body = match format {
            Target::Dimacs => Body::Clauses(Cnf::read(text.as_bytes())?),
            _ => Body::Constraints(Constraints::read(&text, format, None)?.into()),
        };
        Ok(Self { format, text, body })
    }

    pub(super) fn cnf(&self) -> Option<&Cnf> {
        if let Body::Clauses(cnf) = &self.body { Some(cnf) } else { None }
    }

    /// Its variables, and its clauses or constraints.
    pub(super) fn size(&self) -> (usize, usize) {
        match &self.body {
            Body::Clauses(cnf) => (cnf.variable_count(), cnf.clause_count()),
            Body::Constraints(found) => (found.variables, found.count),
        }
    }

    pub(super) fn objective(&self) -> Option<&Objective> {
        if let Body::Constraints(found) = &self.body { found.objective.as_ref() } else { None }
    }

    pub(super) fn put(
        &self,
        solver: &[String],
        allowance: Allowance,
        terms: Terms,
        must_end: impl Fn(Usage) -> bool,
    ) -> Result<Attempt> {
        match &self.body {
            Body::Constraints(found) => self.optimise(found, solver, allowance, terms, must_end),
            Body::Clauses(cnf) => {
                let trial = Trial::new(|out| out.write_all(self.text.as_bytes()))?;
                let (reply, effort, exit) = trial.run(solver, cnf, None, terms, must_end)?;
                Ok(Attempt { reply, offer: Offer::default(), effort, exit })
            }
        }
    }
}
