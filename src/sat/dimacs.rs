//! Reads DIMACS CNF. The problem line must be true, or a file that was cut short would pass for an
//! easier formula.

use std::io::{BufRead, Read};

use super::{Cnf, Lit, MAX_CLAUSES, no_literal};
use crate::support::{Error, InputError, Result};

const MAX_LINE_BYTES: u64 = 1 << 28;
const NO_HEADER: &str = "expected the problem line `p cnf VARIABLES CLAUSES`";

impl Cnf {
    /// Reads DIMACS text. A clause may span lines, and a line of `%` ends the text, as in SATLIB.
    ///
    /// The clauses pass through [`Cnf::add`], which sorts them and drops those that are always true.
    ///
    /// ```
    /// use polycover::sat::Cnf;
    ///
    /// let cnf = Cnf::read(&b"c two clauses\np cnf 3 2\n1 -2 0 2\n3 0\n"[..])?;
    /// assert_eq!((cnf.variable_count(), cnf.clause_count()), (3, 2));
    /// assert_eq!(Cnf::read(&b"p cnf 1 1\n2 0\n"[..]).unwrap_err().line(), Some(2));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn read(source: impl BufRead) -> Result<Self> {
        Self::read_with(source, Reader::default())
    }

    /// The same, but the clauses stay just as they are written.
    pub(crate) fn read_verbatim(source: impl BufRead) -> Result<Self> {
        Self::read_with(source, Reader { is_verbatim: true, ..Reader::default() })
    }

    fn read_with(mut source: impl BufRead, mut reader: Reader) -> Result<Self> {
        let (mut line, mut number) = (Vec::new(), 0);
        let outcome = loop {
            line.clear();
            let length = source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            let length = length.map_err(|error| Error::io("the formula", error))? as u64;
            let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if length == 0 || text == b"%" {
                break reader.finish();
            }
            number += 1;
            if length == MAX_LINE_BYTES {
                break Err("the line is too long".into());
            } else if !matches!(text.first(), None | Some(b'c'))
                && let Err(why) = reader.take(&String::from_utf8_lossy(text))
            {
                break Err(why);
            }
        };
        outcome.map_err(|why| InputError::at_line(number.max(1), why).into())
    }
}

#[derive(Default)]
struct Reader {
    cnf: Cnf,
    is_verbatim: bool,
    promised: Option<u64>,
    found: u64,
    open_clause: Vec<Lit>,
}

impl Reader {
    fn take(&mut self, line: &str) -> Result<(), String> {
        let Some(promised) = self.promised else { return self.take_header(line) };
        let variables = self.cnf.variable_count();
        for word in line.split_ascii_whitespace() {
            if self.found == promised {
                return Err(format!("more clauses than the {promised} of the problem line"));
            }
            let number = word.parse::<i64>().ok();
            if number == Some(0) {
                let add = if self.is_verbatim { Cnf::add_verbatim } else { Cnf::add };
                add(&mut self.cnf, self.open_clause.drain(..));
                self.found += 1;
            } else {
                let lit = number.and_then(Lit::from_dimacs).filter(|l| l.variable() < variables);
                self.open_clause.push(lit.ok_or_else(|| no_literal(word, variables))?);
            }
        }
        Ok(())
    }

    fn take_header(&mut self, line: &str) -> Result<(), String> {
        let words: Vec<_> = line.split_ascii_whitespace().take(5).collect();
        let ["p", "cnf", variables, clauses] = words[..] else { return Err(NO_HEADER.into()) };
        let (Ok(variables), Ok(clauses)) = (variables.parse(), clauses.parse()) else {
            return Err(NO_HEADER.into());
        };
        if variables > Lit::MAX_VARIABLES || clauses > MAX_CLAUSES {
            let most = Lit::MAX_VARIABLES;
            return Err(format!("past the limit of {most} variables and {MAX_CLAUSES} clauses"));
        }
        (self.cnf, self.promised) = (Cnf::with_variables(variables), Some(clauses));
        Ok(())
    }

    fn finish(self) -> Result<Cnf, String> {
        match self.promised {
            None => Err(NO_HEADER.into()),
            Some(_) if !self.open_clause.is_empty() => Err("the last clause lacks its 0".into()),
            Some(promised) if promised != self.found => {
                Err(format!("the text ends after {} of {promised} clauses", self.found))
            }
            Some(_) => Ok(self.cnf),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn untidy_text_is_read_and_false_text_is_refused_at_its_line() {
        let untidy = "\u{feff}c x\r\n\r\np  cnf 4 3\r\n 2\t-1 0 3\nc y\n-3 0\n0\n%\n0\n";
        let mut written = Vec::new();
        Cnf::read(untidy.as_bytes()).unwrap().write(&mut written).unwrap();
        assert_eq!(written, b"p cnf 4 2\n-1 2 0\n0\n");
        for (text, fault) in [
            ("", "line 1: expected the problem line"),
            ("c\n1 2 0\n", "line 2: expected the problem line"),
            ("p cnf 9999999999 1\n", "line 1: past the limit"),
            ("p cnf 2 1\n1 x 0\n", "line 2: `x` is no literal"),
            ("p cnf 2 1\n1 0\n2 0\n", "line 3: more clauses than the 1"),
            ("p cnf 2 2\n1 0\n", "line 2: the text ends after 1 of 2"),
            ("p cnf 2 1\n1 2\n", "line 2: the last clause lacks"),
        ] {
            let refusal = Cnf::read(text.as_bytes()).unwrap_err().to_string();
            assert!(refusal.starts_with(fault), "{refusal}");
        }
    }
}
