//! Reads the CPLEX LP format as far as a solution can be checked exactly: linear rows over integers.
//!
//! An export may only gain rows of whole numbers, over binary variables named like its own.

use bigdecimal::{BigDecimal, One};

use super::words::{Section, heading, is_infinite, is_name, is_number, split};
use crate::render::escape::visible;
use crate::sat::Lit;
use crate::sat::formats::constraints::{Constraints, Objective, Row, Terms, cut_off, decimal};
use crate::sat::formats::linear::Relation;
use crate::support::{Error, InputError, Result};

/// The format takes this for infinite.
const INFINITY: i128 = 10_i128.pow(30);

struct Variable<'a> {
    name: &'a str,
    lit: Lit,
    /// Its lower and its upper limit.
    range: [BigDecimal; 2],
    /// The section that makes it an integer.
    kind: Option<Section>,
    /// Where its range was last spoken of.
    line: usize,
}

struct Reader<'a> {
    found: &'a mut Constraints,
    /// What is left of the section, with the line of each word.
    words: std::collections::VecDeque<(&'a str, usize)>,
    line: usize,
    /// In the order of their first mention.
    variables: Vec<Variable<'a>>,
    places: rustc_hash::FxHashMap<&'a str, usize>,
}

pub(crate) fn read(text: &str, found: &mut Constraints) -> Result<()> {
    let (words, line, variables, places, mut open) = Default::default();
    let mut reader = Reader { found, words, line, variables, places };
    for (line, number) in text.lines().zip(1..) {
        let mut line = line.split('\\').next().unwrap_or_default().trim();
        if let Some((section, rest)) = heading(line).filter(|it| reader.admits(it.0)) {
            Option::replace(&mut open, section).map_or(Ok(()), |ended| reader.section(ended))?;
            if section == Section::End {
                return reader.finish();
            }
            line = rest;
        }
        if open.is_none() && !line.is_empty() {
            return Err(InputError::at_line(number, "expected `Minimize` or `Maximize`").into());
        }
        reader.words.extend(split(line).map(|word| (word, number)));
    }
    Err(cut_off("it lacks the line `End`"))
}

impl<'a> Reader<'a> {
    fn admits(&self, section: Section) -> bool {
        use Section::{Binary, End, Maximum, Rows};
        self.found.is_foreign || [Maximum, Rows, Binary, End].contains(&section)
    }

    fn is_next(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.words.front().is_some_and(|word| is_wanted(word.0))
    }

    fn take(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let (word, line) = self.is_next(is_wanted).then(|| self.words.pop_front())??;
        self.line = line;
        Some(word)
    }

    fn fault(&self, why: String) -> Error {
        InputError::at_line(self.line, visible(&why)).into()
    }

    fn expected(&mut self, what: &str) -> Error {
        let found = self.take(|_| true).map(|word| format!(", not `{word:.20}`"));
        self.fault(format!("expected {what}{}", found.unwrap_or(" after this".into())))
    }

    fn section(&mut self, section: Section) -> Result<()> {
        if let Section::Maximum | Section::Minimum = section {
            let objective =
                Objective { maximises: section == Section::Maximum, terms: self.sum()? };
            if !self.words.is_empty() {
                return Err(self.expected("a linear term with its sign, or `Subject To`"));
            }
            return self.found.set_objective(objective).map_err(|why| self.fault(why));
        }
        while !self.words.is_empty() {
            match section {
                Section::Rows => {
                    let (terms, relation, bound) = (self.sum()?, self.relation()?, self.value()?);
                    self.found.add_row(Row { terms, relation, bound, line: self.line });
                }
                Section::Bounds => self.bound()?,
                Section::Binary | Section::General => {
                    let variable = self.mention()?;
                    variable.kind.take_if(|kind| *kind != Section::Binary);
                    variable.kind.get_or_insert(section);
                }
                _ => return Err(self.expected("no sets, lazy rows or semi-continuous variables")),
            }
        }
        Ok(())
    }

    /// The product of the signs that come next, if any do.
    fn sign(&mut self) -> Option<i8> {
        let signs = std::iter::from_fn(|| self.take(|word| word == "+" || word == "-"));
        signs.map(|sign| if sign == "+" { 1 } else { -1 }).reduce(|a, b| a * b)
    }

    fn number(&mut self) -> Result<Option<BigDecimal>> {
        let Some(word) = self.take(is_number) else { return Ok(None) };
        let number = decimal(word).filter(|it| self.found.is_foreign || it.is_integer());
        number.map(Some).ok_or_else(|| self.unknown(word))
    }

    fn unknown(&self, word: &str) -> Error {
        self.fault(match self.found.is_foreign {
            true => format!("`{word:.20}` is no number of a usual size"),
            false => format!(
                "`{word:.20}` is no whole number, nor a variable such as `x1`; only rows can be added"
            ),
        })
    }

    fn value(&mut self) -> Result<BigDecimal> {
        let sign = self.sign().unwrap_or(1);
        let size = self.number()?.or_else(|| self.take(is_infinite).map(|_| INFINITY.into()));
        Ok(size.ok_or_else(|| self.expected("a number"))? * BigDecimal::from(sign))
    }

    fn variable(&mut self) -> Result<&mut Variable<'a>> {
        let name =
            self.take(is_name).ok_or_else(|| self.expected("a variable, in a linear term"))?;
        let next = self.variables.len();
        let place = *self.places.entry(name).or_insert(next);
        if place == next {
            let number =
                if self.found.is_foreign { Some(next as u32) } else { super::variable(name) };
            let lit = number.and_then(|it| Lit::from_dimacs(i64::from(it) + 1));
            let lit = self.found.note(lit.ok_or_else(|| self.unknown(name))?);
            let range = [0, INFINITY].map(Into::into);
            self.variables.push(Variable { name, lit, range, kind: None, line: self.line });
        }
        Ok(&mut self.variables[place])
    }

    /// The same, where its range is spoken of.
    fn mention(&mut self) -> Result<&mut Variable<'a>> {
        let line = self.words.front().map_or(self.line, |word| word.1);
        let variable = self.variable()?;
        variable.line = line;
        Ok(variable)
    }

    /// A sum after its name, if it has one. It ends where no sign follows.
    fn sum(&mut self) -> Result<Terms> {
        if self.words.get(1).is_some_and(|word| word.0 == ":") {
            self.words.drain(..2);
        }
        let mut terms = Terms::new();
        let is_bare = self.is_next(is_number) || self.is_next(is_name);
        let mut sign = self.sign().or(is_bare.then_some(1));
        while let Some(factor) = sign.map(BigDecimal::from) {
            let size = self.number()?;
            let is_constant = size.is_some() && !self.is_next(is_name);
            let product = if is_constant { Vec::new() } else { vec![self.variable()?.lit] };
            terms.push((factor * size.unwrap_or_else(BigDecimal::one), product));
            sign = self.sign();
        }
        Ok(terms)
    }

    fn relation(&mut self) -> Result<Relation> {
        match self.take(|word| [">=", "=>", ">", "<=", "=<", "<", "="].contains(&word)) {
            Some("=") => Ok(Relation::Exactly),
            Some(word) => Ok(if word.contains('>') { Relation::AtLeast } else { Relation::AtMost }),
            None => Err(self.expected("a relation and a bound")),
        }
    }

    /// As in `0 <= x <= 5`, `x >= -inf` or `x free`.
    fn bound(&mut self) -> Result<()> {
        let mut limits = Vec::new();
        if !self.is_next(is_name) || self.is_next(is_infinite) {
            let value = self.value()?;
            limits.extend(self.relation()?.sides().iter().map(|side| (!side, value.clone())));
        }
        let place = self.mention()?.lit.variable();
        if self.take(|word| word.eq_ignore_ascii_case("free")).is_some() {
            limits.extend([(false, (-INFINITY).into()), (true, INFINITY.into())]);
        } else if limits.is_empty() || self.is_next(|word| word.starts_with(['<', '>', '='])) {
            let (relation, value) = (self.relation()?, self.value()?);
            limits.extend(relation.sides().iter().map(|&side| (side, value.clone())));
        }
        // Only a foreign file has bounds, and its variables are numbered by their places.
        for (is_upper, value) in limits {
            self.variables[place].range[usize::from(is_upper)] = value;
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        let Self { found, variables, .. } = self;
        found.columns = variables.iter().map(|it| it.lit.variable() as u32).collect();
        if !found.is_foreign {
            return Ok(());
        }
        found.names = Some(variables.iter().map(|it| it.name.into()).zip(0..).collect());
        for Variable { name, lit, range: [mut low, mut high], kind, line } in variables {
            if kind == Some(Section::Binary) {
                (low, high) = (low.max(0.into()), high.min(1.into()));
            } else if kind.is_none() && !(low == high && low.is_integer()) {
                let why =
                    "is neither `Binary` nor `General`, and only integers can be checked exactly";
                return Err(
                    InputError::at_line(line, visible(&format!("`{name:.40}` {why}"))).into()
                );
            }
            for (relation, bound) in [(Relation::AtLeast, low), (Relation::AtMost, high)] {
                found.rows.push(Row { terms: vec![(1.into(), vec![lit])], relation, bound, line });
            }
        }
        Ok(())
    }
}
