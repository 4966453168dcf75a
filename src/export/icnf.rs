//! Incremental CNF: the clauses, then cubes that exclude each other and together miss nothing.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::clauses::{self, Dialect};
use super::format::{Asks, Body, Content, Format, Source};
use super::header::Header;
use crate::cover::Cover;
use crate::sat::formats::{self, Notes};
use crate::sat::{Cnf, Lit, write_clause};
use crate::support::{Error, Result, Watch};

pub(super) const FORMAT: Format = Format {
    extension: "icnf",
    content: Content::Clauses,
    asks: Asks::AboveOptimum(1),
    projects: false,
    build,
    read: Some(|text, found, watch| clauses::read(text, DIALECT, found, watch).map(drop)),
};

const DIALECT: Dialect = Dialect { is_counted: false, has_weights: false, has_cubes: true };
const MAX_CUBES: usize = 1 << 20;

struct Icnf {
    cnf: Cnf,
    notes: Notes,
    cubes: Vec<Vec<Lit>>,
}

fn build(source: &Source) -> Result<Box<dyn Body>> {
    let (cnf, mut notes) = source.clauses()?;
    if source.request.explain {
        notes.add(cnf.clause_count(), "cubes: the ways to cover the first cells".into());
    }
    Ok(Box::new(Icnf {
        cnf,
        notes,
        cubes: cubes(&source.part.cover, source.request.cubes, source.watch)?,
    }))
}

/// Splits on the first undecided cell: each option that covers it, or none of them.
fn cubes(cover: &Cover, wanted: usize, watch: &Watch) -> Result<Vec<Vec<Lit>>> {
    let anchored = cover.anchored();
    let overlap =
        |a: u32, b: u32| cover.cells_of(a).iter().any(|cell| cover.cells_of(b).contains(cell));
    let mut growing = VecDeque::from([(0, Vec::<Lit>::new())]);
    let mut finished = Vec::new();
    while growing.len() + finished.len() < wanted.min(MAX_CUBES)
        && let Some((first_cell, cube)) = growing.pop_front()
    {
        watch.check()?;
        let taken = || cube.iter().filter(|lit| lit.is_positive()).map(|lit| lit.variable() as u32);
        let fits = |&option: &u32| taken().all(|other| !overlap(option, other));
        let split = (first_cell..cover.cells)
            .map(|cell| {
                (cell, anchored[cell].clone().filter(fits).map(Lit::positive).collect::<Vec<_>>())
            })
            .find(|(_, options)| !options.is_empty());
        let Some((cell, options)) = split else {
            finished.push(cube);
            continue;
        };
        growing.extend(options.iter().map(|&option| (cell + 1, [&cube[..], &[option]].concat())));
        growing.push_back((
            cell + 1,
            cube.iter().copied().chain(options.iter().map(|&lit| !lit)).collect(),
        ));
    }
    finished.extend(growing.into_iter().map(|(_, cube)| cube));
    Ok(finished)
}

impl Body for Icnf {
    fn variables(&self) -> usize {
        self.cnf.variable_count()
    }

    fn write(&self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        let Self { cnf, notes, cubes } = self;
        header.write("c", cnf.clause_count() + cubes.len(), out)?;
        writeln!(out, "p inccnf")?;
        notes.write_clauses(cnf, "", out)?;
        cubes.iter().try_for_each(|cube| write_clause("a ", cube, out))
    }

    fn shuffle(&mut self, seed: u64, watch: &Watch) -> Result<Vec<u32>> {
        let numbers = formats::shuffle(&mut self.cnf, seed, watch)?;
        for lit in self.cubes.iter_mut().flatten() {
            *lit = formats::renumbered(*lit, &numbers);
        }
        Ok(numbers)
    }

    fn cnf(&self) -> Option<&Cnf> {
        Some(&self.cnf)
    }

    fn keep_share(&mut self, number: usize, count: usize) -> Result<()> {
        if !(1..=count).contains(&number) {
            return Err(Error::Invalid(format!("there is no share {number} of {count}")));
        }
        self.cubes = self.cubes.drain(..).skip(number - 1).step_by(count).collect();
        if self.cubes.is_empty() {
            // Given no cube at all, a solver would give no answer, or solve the whole formula.
            self.cubes.push(vec![self.cnf.falsehood()]);
        }
        Ok(())
    }
}
