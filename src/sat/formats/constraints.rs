//! The constraints of a formula file, in exact numbers. An export may have more than were written.
//!
//! A file with fewer than its header or its own count promises is cut off. One with more, or with
//! more variables, is extended.

use bigdecimal::{BigDecimal, Signed};

use super::linear::Relation;
use super::{Names, Shape, Target, clauses, lp, minizinc, opb};
use crate::sat::backend::complete_model;
use crate::sat::{Cnf, Lit};
use crate::support::{Error, InputError, Result, Watch};

/// A number's digits and its exponent stay below this, so that no sum takes long.
const MAX_DIGITS: usize = 2000;

/// A sum of weighted products of literals.
pub(crate) type Terms = Vec<(BigDecimal, Vec<Lit>)>;

pub(super) struct Row {
    pub(super) terms: Terms,
    pub(super) relation: Relation,
    pub(super) bound: BigDecimal,
    pub(super) line: usize,
}

/// A soft clause is its weight times the product of its negated literals.
#[derive(Default)]
pub(crate) struct Objective {
    pub(crate) maximises: bool,
    pub(crate) terms: Terms,
}

#[derive(Default)]
pub(crate) struct Constraints {
    pub(crate) target: Target,
    pub(crate) variables: usize,
    /// Clauses of every kind, cubes and rows, as the file counts them.
    pub(crate) count: usize,
    pub(super) promised: Option<u64>,
    /// An export's is known from its problem, and left out.
    pub(crate) objective: Option<Objective>,
    /// Whether it is read as anyone's file, and not as an export.
    pub(super) is_foreign: bool,
    pub(crate) is_extended: bool,
    pub(super) columns: Vec<u32>,
    pub(super) names: Option<Names>,
    pub(crate) cnf: Cnf,
    pub(super) rows: Vec<Row>,
}

impl Constraints {
    /// Those of a file from any source, or of an export that was `written` with so many variables
    /// and constraints.
    pub(crate) fn read(
        text: &str,
        target: Target,
        written: Option<(usize, Option<u64>)>,
    ) -> Result<Self> {
        let (is_foreign, (variables, count)) = (written.is_none(), written.unwrap_or_default());
        let objective = (is_foreign && target.has_soft_clauses()).then(Objective::default);
        let mut found = Self { target, variables, objective, is_foreign, ..Self::default() };
        match target {
            // A solver's answer is then about a formula that polycover never saw.
            Target::Json | Target::Dlx => found.is_extended = true,
            Target::Opb => opb::read(text, &mut found)?,
            Target::Lp => lp::read(text, &mut found)?,
            Target::Minizinc => minizinc::read(text, &mut found)?,
            _ => clauses::read(text, &mut found)?,
        }
        for (stated, has) in count.into_iter().chain(found.promised).map(|it| (it, found.count)) {
            if (has as u64) < stated {
                return Err(cut_off(&format!("it has {has} of {stated} clauses or constraints")));
            }
            found.is_extended |= has as u64 > stated;
        }
        found.is_extended |= found.variables > variables;
        found.cnf.variables = found.variables;
        Ok(found)
    }

    pub(crate) fn of_clauses(cnf: Cnf) -> Self {
        let (target, variables, count) = (Target::Dimacs, cnf.variables, cnf.clause_count());
        Self { target, variables, count, cnf, ..Self::default() }
    }

    pub(crate) fn shape(&self) -> Shape<'_> {
        let Self { target, variables, columns, names, .. } = self;
        Shape { target: *target, variables: *variables, columns, names: names.as_ref() }
    }

    /// Takes the counts that the file's format states.
    pub(super) fn promise(&mut self, variables: Option<u64>, count: Option<u64>) -> Result<()> {
        let (variables, most) = (variables.unwrap_or(0), Lit::MAX_VARIABLES);
        if variables > most as u64 {
            return Err(InputError::whole(format!("it has over {most} variables")).into());
        }
        (self.variables, self.promised) = (self.variables.max(variables as usize), count);
        Ok(())
    }

    /// Every literal passes through here, so that its variable is counted.
    pub(super) fn note(&mut self, lit: Lit) -> Lit {
        self.variables = self.variables.max(lit.variable() + 1);
        lit
    }

    pub(super) fn set_objective(&mut self, objective: Objective) -> Result<(), String> {
        let earlier = self.is_foreign.then(|| self.objective.replace(objective)).flatten();
        earlier.map_or(Ok(()), |_| Err("this is a second objective".into()))
    }

    pub(super) fn add_row(&mut self, row: Row) {
        self.count += 1;
        self.rows.push(row);
    }

    /// The value of a solver's model under the objective, or why it is no model. An LP file's
    /// `integers` stand in for `values`.
    pub(crate) fn assess(
        &self,
        values: &[Option<bool>],
        integers: Option<&[i64]>,
        watch: &Watch,
    ) -> Result<Result<Option<BigDecimal>, String>> {
        Ok(complete_model(&self.cnf, &[], values, watch)?.and_then(|model| {
            // Only a lone positive literal can be other than 0 or 1.
            let of = |lit: &Lit| match integers {
                Some(integers) if lit.is_positive() => integers[lit.variable()],
                _ => lit.holds_in(&model).into(),
            };
            let sum = |terms: &Terms| -> BigDecimal {
                let times =
                    terms.iter().map(|(factor, lits)| (factor, lits.iter().map(of).product()));
                let times = times.filter(|&(_, times): &(_, i64)| times != 0);
                times.map(|(factor, times)| factor * BigDecimal::from(times)).sum()
            };
            match self.rows.iter().find(|row| !row.relation.holds(&sum(&row.terms), &row.bound)) {
                Some(row) => Err(format!("it breaks the constraint in line {}", row.line)),
                None => Ok(self.objective.as_ref().map(|it| sum(&it.terms))),
            }
        }))
    }

    /// Why `values` is no model, if it is none. A variable that is left out is false, unless a row
    /// or a clause forces it.
    pub(crate) fn fault(
        &self,
        mut values: Vec<Option<bool>>,
        watch: &Watch,
    ) -> Result<Option<String>> {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, row) in self.rows.iter().enumerate() {
                watch.check_at(index)?;
                for &is_upper in row.relation.sides() {
                    has_changed |= row.propagate(is_upper, &mut values);
                }
            }
        }
        Ok(self.assess(&values, None, watch)?.err())
    }
}

impl Row {
    /// Sets the open variables without which one side of it cannot hold. Returns whether there are any.
    fn propagate(&self, is_upper: bool, values: &mut [Option<bool>]) -> bool {
        let holds = |lit: &Lit| values[lit.variable()] == Some(lit.is_positive());
        let helps = |factor: &BigDecimal| factor.is_positive() != is_upper;
        let at_best = self.terms.iter().filter(|(factor, product)| match helps(factor) {
            true => !product.iter().any(|&lit| holds(&!lit)),
            false => product.iter().all(holds),
        });
        let excess = at_best.map(|(factor, _)| factor).sum::<BigDecimal>() - &self.bound;
        let (slack, mut has_changed) = (if is_upper { -excess } else { excess }, false);
        for (factor, product) in &self.terms {
            if let [lit] = product[..]
                && values[lit.variable()].is_none()
                && factor.abs() > slack
            {
                values[lit.variable()] = Some(lit.is_positive() == helps(factor));
                has_changed = true;
            }
        }
        has_changed
    }
}

/// A number such as `-12`, `0.5` or `1e3`.
pub(crate) fn decimal(word: &str) -> Option<BigDecimal> {
    let is_plain =
        word.len() < MAX_DIGITS && word.bytes().all(|it| b"0123456789+-.eE".contains(&it));
    let number: BigDecimal = is_plain.then(|| word.parse().ok())??;
    (number.fractional_digit_count().unsigned_abs() < MAX_DIGITS as u64).then_some(number)
}

pub(super) fn cut_off(sign: &str) -> Error {
    InputError::whole(format!("it is cut off: {sign}")).into()
}
