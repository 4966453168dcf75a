//! The lines of a solver's models, as literals or as a bit for each variable. The last model counts.
//!
//! Lines of only 0s and 1s could be either, so they wait until their model ends. They are bits if
//! there is one for each variable, or if they make no sense as literals.

use rustc_hash::FxHashSet;

use super::Lit;
use super::output::Values;

#[derive(Default)]
pub(super) struct Assignment {
    pub(super) variables: usize,
    /// Whether a model may have more variables, which are passed over.
    pub(super) is_open: bool,
    values: Option<Values>,
    /// The model before `values`.
    earlier: Option<Values>,
    /// Whether `values` is a finished model, which the next line replaces.
    is_closed: bool,
    /// The lines that wait, and the number of their digits.
    waiting: String,
    digits: usize,
}

impl Assignment {
    pub(super) fn new(variables: usize, is_open: bool) -> Self {
        Self { variables, is_open, is_closed: true, ..Self::default() }
    }

    pub(super) fn is_absent(&self) -> bool {
        self.values.is_none() && self.digits == 0
    }

    pub(super) fn add_line(&mut self, line: &str) -> Result<(), String> {
        let is_binary = line.bytes().all(|byte| matches!(byte, b'0' | b'1' | b' ' | b'\t'));
        if !is_binary || !self.is_closed {
            return self.take_waiting_literals().and_then(|()| self.add_literals(line));
        }
        if line.is_empty() {
            self.values.get_or_insert_with(|| vec![None; self.variables]);
            return Ok(());
        }
        let digits = bits(line).count();
        if !self.is_open && self.digits == self.variables && self.digits > 0 && line == "0" {
            return self.close();
        }
        // A second string like the first, for which there is no room, is the next model.
        let is_next = digits == self.digits && 2 * digits > self.variables;
        if !self.is_open && (self.digits >= self.variables || is_next) {
            self.close()?;
        }
        self.waiting.extend([line, "\n"]);
        self.digits += digits;
        Ok(())
    }

    /// Ends the model.
    pub(super) fn close(&mut self) -> Result<(), String> {
        let (digits, variables) = (self.digits, self.variables);
        if digits == 0 || digits != variables && self.could_be_literals() {
            self.take_waiting_literals()?;
        } else if digits > variables && !self.is_open {
            return Err(format!("the model has {digits} bits for {variables} variables"));
        } else {
            // Solvers drop unused variables from the end.
            let mut values: Values = bits(&self.waiting).map(Some).collect();
            values.resize(variables, None);
            self.earlier = self.values.replace(values);
            (self.waiting, self.digits) = (String::new(), 0);
        }
        self.is_closed = true;
        Ok(())
    }

    /// The last model, and whether a final 0 ended it.
    pub(super) fn finish(mut self) -> Result<(Option<Values>, bool), String> {
        let last = self.waiting.split_whitespace().next_back();
        let is_whole = last.map_or(self.is_closed, |word| word == "0");
        self.close().map(|()| (self.values, is_whole))
    }

    /// Even if the last is unfinished or damaged.
    pub(super) fn last_two(mut self) -> Vec<Values> {
        let _ = self.close();
        self.earlier.into_iter().chain(self.values).collect()
    }

    fn could_be_literals(&self) -> bool {
        let mut words = self.waiting.split_whitespace();
        let mut seen = FxHashSet::default();
        let is_literal = |word: &str| {
            let number = word.parse().ok().filter(|&number: &usize| number <= self.variables);
            word.starts_with('1') && number.is_some_and(|number| seen.insert(number))
        };
        words.by_ref().take_while(|&word| word != "0").all(is_literal) && words.next().is_none()
    }

    fn take_waiting_literals(&mut self) -> Result<(), String> {
        self.digits = 0;
        std::mem::take(&mut self.waiting).lines().try_for_each(|line| self.add_literals(line))
    }

    fn add_literals(&mut self, line: &str) -> Result<(), String> {
        if std::mem::take(&mut self.is_closed) {
            self.earlier = self.values.take();
        }
        let model = self.values.get_or_insert_with(|| vec![None; self.variables]);
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            if word == "0" {
                self.is_closed = true;
                let more = words.next().and_then(|word| word.parse::<i64>().ok());
                return more.map_or(Ok(()), |_| Err("numbers after the model's final 0".into()));
            }
            let (sign, digits) = word.strip_prefix(['-', '~']).map_or((1, word), |rest| (-1, rest));
            let number = digits.strip_prefix('x').unwrap_or(digits).parse::<u32>().ok();
            let lit = number.and_then(|number| Lit::from_dimacs(sign * i64::from(number)));
            match lit.map(|lit| (lit, model.get_mut(lit.variable()))) {
                Some((lit, Some(value))) if *value == Some(!lit.is_positive()) => {
                    return Err(format!("variable {} is both true and false", lit.variable() + 1));
                }
                Some((lit, Some(value))) => *value = Some(lit.is_positive()),
                Some(_) if self.is_open => {}
                _ => return Err(super::no_literal(word, self.variables)),
            }
        }
        Ok(())
    }
}

fn bits(text: &str) -> impl Iterator<Item = bool> {
    text.bytes().filter(u8::is_ascii_digit).map(|digit| digit == b'1')
}
