//! A cover in one of the formats, ready to be written. Its options are the first variables, until
//! it is shuffled.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::clauses::Clauses;
use super::linear::Linear;
use super::{Target, lp, minizinc, opb};
use crate::cover::Cover;
use crate::sat::{Cnf, Shuffle};
use crate::support::{Random, Result, Watch};

pub(crate) struct Formula {
    pub(crate) target: Target,
    pub(crate) body: Body,
    pub(crate) notes: Notes,
    /// The new number of each variable, if they are shuffled.
    numbers: Option<Vec<u32>>,
}

pub(crate) enum Body {
    Clauses(Clauses),
    Rows(Linear),
    /// The number of options, in a format that only those who know their names can write.
    Options(usize),
}

impl Formula {
    /// Its models are the solutions worth `floor`. `clauses` gives them for a format that has any.
    pub(crate) fn new(
        target: Target,
        cover: &Cover,
        floor: i64,
        optimises: bool,
        clauses: impl FnOnce() -> Result<Cnf>,
        watch: &Watch,
    ) -> Result<Self> {
        let soft: &[u32] = if target.has_soft_clauses() { &cover.values } else { &[] };
        let body = match target {
            _ if target.has_clauses() => Body::Clauses(Clauses::new(clauses()?, soft)),
            Target::Json => Body::Options(cover.option_count()),
            Target::Dlx => Body::Options(0),
            _ => Body::Rows(Linear::new(cover, floor, optimises, watch)?),
        };
        Ok(Self { target, body, notes: Notes::default(), numbers: None })
    }

    /// Permutes the variables, and the clauses or rows.
    pub(crate) fn shuffle(&mut self, seed: u64, watch: &Watch) -> Result<()> {
        let (mut random, mut numbers) =
            (Random::new(seed), Vec::from_iter(0..self.size().0 as u32));
        match &mut self.body {
            Body::Clauses(clauses) => numbers = clauses.shuffle(Shuffle::new(seed), watch)?,
            Body::Rows(linear) => linear.shuffle(&mut numbers, random),
            Body::Options(_) => random.shuffle(&mut numbers),
        }
        self.numbers = Some(numbers);
        Ok(())
    }

    pub(crate) fn variable(&self, option: u32) -> u32 {
        self.numbers.as_ref().map_or(option, |numbers| numbers[option as usize])
    }

    /// Its variables, and its clauses, cubes or constraints.
    pub(crate) fn size(&self) -> (usize, usize) {
        match &self.body {
            Body::Clauses(clauses) => (clauses.hard.variable_count(), clauses.count()),
            Body::Rows(linear) if self.target == Target::Minizinc => {
                (linear.variables, minizinc::constraints(linear))
            }
            Body::Rows(linear) => (linear.variables, linear.rows.len()),
            Body::Options(count) => (*count, 0),
        }
    }

    /// For its [`Shape`](super::Shape).
    pub(crate) fn columns(&self) -> Vec<u32> {
        match &self.body {
            Body::Rows(linear) if self.target == Target::Lp => lp::columns(linear),
            _ => Vec::new(),
        }
    }

    /// `comments` are written as early as the format allows.
    pub(crate) fn write(
        &self,
        comments: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let Self { target, body, notes, numbers } = self;
        if let (Target::Opb, (variables, rows)) = (target, self.size()) {
            writeln!(out, "* #variable= {variables} #constraint= {rows}")?;
        }
        comments(out)?;
        match (body, target) {
            (Body::Clauses(clauses), _) => clauses.write(*target, notes, out),
            (Body::Rows(linear), Target::Opb) => opb::write(linear, notes, out),
            (Body::Rows(linear), Target::Lp) => lp::write(linear, notes, out),
            (Body::Rows(linear), _) => minizinc::write(linear, numbers.as_deref(), notes, out),
            (Body::Options(_), _) => Ok(()),
        }
    }
}

/// Comments, by the index of the clause or row that they stand before.
#[derive(Default)]
pub(crate) struct Notes(BTreeMap<usize, Vec<String>>);

impl Notes {
    pub(crate) fn add(&mut self, index: usize, line: String) {
        self.0.entry(index).or_default().push(line);
    }

    /// The dashes keep a note from being taken for a key of a header.
    pub(super) fn write(&self, index: usize, of: Target, out: &mut dyn Write) -> io::Result<()> {
        let mut lines = self.0.get(&index).into_iter().flatten();
        lines.try_for_each(|line| writeln!(out, "{} -- {line}", of.mark()))
    }
}
