//! The DIMACS family: CNF, CNF with cubes, and weighted CNF in both dialects.
//!
//! Each option with a value is a soft unit clause, so a MaxSAT solver's cost is the sum of the values
//! that it leaves out.

use std::io::{self, Write};
use std::ops::Not;

use super::constraints::{Constraints, cut_off};
use super::{Notes, Target};
use crate::render::escape::visible;
use crate::sat::{Cnf, Lit, Shuffle, write_clause};
use crate::support::{InputError, Result, Watch};

const OBJECTIVE: &str = "c objective the value is ";

pub(crate) struct Clauses {
    pub(crate) hard: Cnf,
    pub(crate) soft: Vec<(Lit, u32)>,
    pub(crate) cubes: Vec<Vec<Lit>>,
}

impl Clauses {
    /// `values` are those of the first variables.
    pub(super) fn new(hard: Cnf, values: &[u32]) -> Self {
        let soft = (0..).map(Lit::positive).zip(values.iter().copied());
        Self { hard, soft: soft.filter(|&(_, value)| value > 0).collect(), cubes: Vec::new() }
    }

    /// Returns the new number of each variable.
    pub(super) fn shuffle(&mut self, mut shuffle: Shuffle, watch: &Watch) -> Result<Vec<u32>> {
        self.hard = shuffle.apply(&self.hard, 0, watch)?;
        let soft = self.soft.iter_mut().map(|(lit, _)| lit);
        soft.chain(self.cubes.iter_mut().flatten()).for_each(|lit| *lit = shuffle.image(*lit));
        self.soft.sort_unstable();
        Ok(shuffle.images)
    }

    pub(super) fn count(&self) -> usize {
        self.hard.clause_count() + self.soft.len() + self.cubes.len()
    }

    fn soft_weight(&self) -> u64 {
        self.soft.iter().map(|&(_, value)| u64::from(value)).sum()
    }

    /// The comment by which [`read`] knows whether a weighted file is whole.
    pub(crate) fn write_objective(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{OBJECTIVE}{} minus the cost", self.soft_weight())
    }

    pub(super) fn write(&self, to: Target, notes: &Notes, out: &mut dyn Write) -> io::Result<()> {
        let (variables, count, top) =
            (self.hard.variable_count(), self.count(), self.soft_weight() + 1);
        let (start, hard) = match to {
            Target::Wcnf => (String::new(), "h ".into()),
            Target::WcnfOld => (format!("p wcnf {variables} {count} {top}\n"), format!("{top} ")),
            Target::Icnf => ("p inccnf\n".into(), String::new()),
            _ => (format!("p cnf {variables} {count}\n"), String::new()),
        };
        out.write_all(start.as_bytes())?;
        for (index, clause) in self.hard.clauses().enumerate() {
            notes.write(index, to, out)?;
            write_clause(&hard, clause, out)?;
        }
        notes.write(self.hard.clause_count(), to, out)?;
        self.soft.iter().try_for_each(|(lit, value)| writeln!(out, "{value} {lit} 0"))?;
        self.cubes.iter().try_for_each(|cube| write_clause("a ", cube, out))
    }
}

enum Kind {
    Hard,
    Soft(u64),
    Cube,
}

/// Clauses may be spread over lines in any way.
pub(super) fn read(text: &str, found: &mut Constraints) -> Result<()> {
    let (target, mut top, mut soft_weight) = (found.target, None, 0);
    // The kind is `None` between clauses.
    let (mut kind, mut clause) = (None, Vec::new());
    for (line, number) in text.lines().map(str::trim_start).zip(1..) {
        let fault = |word: &str, noun: &str| {
            InputError::at_line(number, visible(&format!("`{word:.20}` is no {noun}")))
        };
        if line.starts_with('p') {
            let mut numbers = line.split_whitespace().skip(2).map(|word| word.parse::<u64>().ok());
            let [variables, clauses, most] = [(); 3].map(|()| numbers.next().flatten());
            found.promise(variables, clauses)?;
            top = most;
        }
        for word in line.split_whitespace().take_while(|_| !line.starts_with(['c', 'p'])) {
            if kind.is_none() && target == Target::Icnf && word == "a" {
                kind = Some(Kind::Cube);
            } else if kind.is_none() && target.has_soft_clauses() {
                let weight = (word != "h").then(|| word.parse::<u64>()).transpose();
                let weight = weight.map_err(|_| fault(word, "weight"))?;
                let soft = weight.filter(|&weight| top.is_none_or(|top| weight < top));
                soft_weight += u128::from(soft.unwrap_or(0));
                kind = Some(soft.map_or(Kind::Hard, Kind::Soft));
            } else if word == "0" {
                found.count += 1;
                match (kind.take(), &mut found.objective) {
                    (None | Some(Kind::Hard), _) => found.cnf.add(clause.drain(..)),
                    (Some(Kind::Soft(weight)), Some(objective)) => objective
                        .terms
                        .push((weight.into(), clause.drain(..).map(Lit::not).collect())),
                    _ => clause.clear(),
                }
            } else {
                let lit = word.parse().ok().and_then(Lit::from_dimacs);
                clause.push(found.note(lit.ok_or_else(|| fault(word, "literal"))?));
                kind.get_or_insert(Kind::Hard);
            }
        }
    }
    // The soft clauses come last, so their weight shows a cut even where nothing counts the clauses.
    let mut comments = text.lines().take_while(|_| target.has_soft_clauses());
    let stated = comments.find_map(|line| line.strip_prefix(OBJECTIVE)?.split(' ').next());
    let total = stated.and_then(|total| total.parse().ok()).unwrap_or(soft_weight);
    found.is_extended |= soft_weight > total;
    if kind.is_some() {
        Err(cut_off("its last clause lacks the final 0"))
    } else if matches!(target, Target::Dimacs | Target::WcnfOld) && found.promised.is_none() {
        Err(InputError::whole("it has no `p` line that counts its clauses").into())
    } else if soft_weight < total {
        Err(cut_off(&format!("its soft clauses weigh {soft_weight}, not {total}")))
    } else {
        Ok(())
    }
}
