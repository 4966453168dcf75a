//! The constraints of an export as its file has them now, which may be more than were written.
//!
//! A file with fewer than its header or its own count promises is cut off. One with more, or with
//! more variables, is extended.

use super::stored::Stored;
use crate::sat::backend::complete_model;
use crate::sat::{Cnf, Lit};
use crate::support::{Error, InputError, Result, Watch};

/// A sum of weighted products of literals, and its least value.
pub(super) struct Row {
    pub(super) terms: Vec<(i128, Vec<Lit>)>,
    pub(super) at_least: i128,
    pub(super) line: usize,
}

#[derive(Default)]
pub(super) struct Constraints {
    pub(super) variables: usize,
    /// Clauses of every kind, cubes and rows, as the file counts them.
    pub(super) count: usize,
    pub(super) is_extended: bool,
    /// Whether a model may have variables that the file does not know.
    pub(super) is_open: bool,
    /// In an LP file, whose answer is a solution file: the variables as they first appear.
    pub(super) columns: Option<Vec<u32>>,
    promised: Option<usize>,
    keeps: bool,
    cnf: Cnf,
    rows: Vec<Row>,
}

impl Constraints {
    /// Unless it `keeps` them, the constraints are only measured.
    pub(super) fn read(text: &str, header: &Stored, keeps: bool, watch: &Watch) -> Result<Self> {
        let mut found = Self { variables: header.variables, keeps, ..Self::default() };
        (header.read)(text, &mut found, watch)?;
        let count = found.count;
        for stated in [header.constraints, found.promised].into_iter().flatten() {
            if count < stated {
                return Err(cut_off(&format!("it has {count} of {stated} clauses or constraints")));
            }
            found.is_extended |= count > stated;
        }
        found.is_extended |= found.is_open || found.variables > header.variables;
        while keeps && found.cnf.variable_count() < found.variables {
            found.cnf.fresh();
        }
        Ok(found)
    }

    /// Takes the counts that the file's format states.
    pub(super) fn promise(&mut self, variables: Option<usize>, count: Option<usize>) -> Result<()> {
        self.variables = self.variables.max(variables.unwrap_or(0));
        self.promised = count;
        if self.variables > Lit::MAX_VARIABLES {
            return Err(
                InputError::whole(format!("it has over {} variables", Lit::MAX_VARIABLES)).into()
            );
        }
        Ok(())
    }

    /// Every literal passes through here, so that its variable is counted.
    pub(super) fn note(&mut self, lit: Lit) -> Lit {
        self.variables = self.variables.max(lit.variable() + 1);
        lit
    }

    pub(super) fn add_clause(&mut self, clause: &[Lit]) {
        if self.keeps {
            self.cnf.add(clause.iter().copied());
        }
    }

    /// One constraint of the file, which is `row` times each of `signs`.
    pub(super) fn add_relation(&mut self, row: &Row, signs: &[i128]) {
        self.count += 1;
        for sign in signs.iter().filter(|_| self.keeps) {
            let terms = row.terms.iter().map(|(factor, lits)| (sign * factor, lits.clone()));
            self.rows.push(Row { terms: terms.collect(), at_least: sign * row.at_least, ..*row });
        }
    }

    /// Why `values` is no model of the clauses, if it is none.
    pub(super) fn clause_fault(
        &self,
        values: &[Option<bool>],
        watch: &Watch,
    ) -> Result<Option<String>> {
        Ok(complete_model(&self.cnf, &[], values, watch)?.err())
    }

    /// The same for the rows. A variable that is left out is false, unless a row forces it.
    pub(super) fn row_fault(
        &self,
        mut values: Vec<Option<bool>>,
        watch: &Watch,
    ) -> Result<Option<String>> {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, row) in self.rows.iter().enumerate() {
                watch.check_at(index)?;
                let slack = row.slack(&values);
                for (factor, product) in &row.terms {
                    if let [lit] = product[..]
                        && factor.abs() > slack
                        && values[lit.variable()].is_none()
                    {
                        values[lit.variable()] = Some(lit.is_positive() == (*factor > 0));
                        has_changed = true;
                    }
                }
            }
        }
        values.iter_mut().for_each(|value| *value = value.or(Some(false)));
        let broken = self.rows.iter().find(|row| row.slack(&values) < 0);
        Ok(broken.map(|row| format!("it breaks the constraint in line {}", row.line)))
    }
}

impl Row {
    /// How far the sum can still rise above its least value.
    fn slack(&self, values: &[Option<bool>]) -> i128 {
        let holds = |lit: &Lit| values[lit.variable()] == Some(lit.is_positive());
        let counts = |(factor, product): &&(i128, Vec<Lit>)| match *factor > 0 {
            true => !product.iter().any(|&lit| holds(&!lit)),
            false => product.iter().all(holds),
        };
        self.terms.iter().filter(counts).map(|(factor, _)| factor).sum::<i128>() - self.at_least
    }
}

pub(super) fn cut_off(sign: &str) -> Error {
    InputError::whole(format!("it is cut off: {sign}")).into()
}
