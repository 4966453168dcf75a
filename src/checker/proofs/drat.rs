//! Reads the steps of a DRAT proof, in text or binary.
//!
//! Variables past the formula's are numbered anew as they appear, so a large number costs nothing.

use std::io::{BufRead, Read};

use rustc_hash::FxHashMap;

use super::clauses::Lit;
use super::dimacs::read_clause;

pub(super) enum Step {
    Add,
    Delete,
    Comment,
}

pub(super) struct Reader<R> {
    proof: R,
    is_binary: bool,
    buffer: Vec<u8>,
    names: Names,
}

impl<R: BufRead> Reader<R> {
    pub(super) fn new(mut proof: R, variables: usize) -> std::io::Result<Self> {
        let start = proof.fill_buf()?;
        // The first step's final 0 may lie past the buffer.
        let is_long_step = matches!(start, [b'a' | b'd', ..]) && !start.is_ascii();
        let is_binary = start.contains(&0) || is_long_step && !start.starts_with(b"d ");
        let names = Names { given: variables, fresh: FxHashMap::default() };
        Ok(Self { proof, is_binary, buffer: Vec::new(), names })
    }

    /// Those of the formula and of the steps so far.
    pub(super) fn variables(&self) -> usize {
        self.names.given + self.names.fresh.len()
    }

    /// Reads a step into `clause`.
    pub(super) fn next(&mut self, clause: &mut Vec<Lit>) -> Result<Option<Step>, String> {
        self.buffer.clear();
        clause.clear();
        // No clause is longer, so a file without separators cannot fill the memory.
        let longest = 24 * self.variables() as u64 + (1 << 20);
        let (mut step, end) =
            (self.proof.by_ref().take(longest), if self.is_binary { 0 } else { b'\n' });
        match step.read_until(end, &mut self.buffer).map_err(|error| error.to_string())? {
            0 => Ok(None),
            _ if self.is_binary => {
                self.binary_step(clause).map(Some).ok_or_else(|| "it is cut off or damaged".into())
            }
            _ => self.text_step(clause).map(Some),
        }
    }

    fn text_step(&mut self, clause: &mut Vec<Lit>) -> Result<Step, String> {
        let line = String::from_utf8_lossy(&self.buffer);
        let mut words = line.split_ascii_whitespace().peekable();
        if words.peek().is_none_or(|&word| word == "c") {
            return Ok(Step::Comment);
        }
        let step = words.next_if_eq(&"d").map_or(Step::Add, |_| Step::Delete);
        read_clause(words, |number| self.names.lit(number), clause).map(|()| step)
    }

    /// A letter, then each literal as twice its number plus its sign, seven bits to a byte.
    fn binary_step(&mut self, clause: &mut Vec<Lit>) -> Option<Step> {
        let [letter @ (b'a' | b'd'), bytes @ .., 0] = &self.buffer[..] else { return None };
        for number in bytes.split_inclusive(|&byte| byte < 128) {
            let is_whole = number.len() <= 5 && *number.last()? < 128;
            let digits = is_whole.then_some(number)?.iter().rev();
            let code = digits.fold(0, |code, byte| code << 7 | i64::from(byte & 127));
            clause.push(self.names.lit(if code & 1 == 1 { -(code >> 1) } else { code >> 1 })?);
        }
        Some(if *letter == b'd' { Step::Delete } else { Step::Add })
    }
}

struct Names {
    given: usize,
    fresh: FxHashMap<u64, usize>,
}

impl Names {
    fn lit(&mut self, number: i64) -> Option<Lit> {
        let (written, next) =
            (number.unsigned_abs().checked_sub(1)?, self.given + self.fresh.len());
        let variable = match usize::try_from(written) {
            Ok(variable) if variable < self.given => variable,
            _ if next >= Lit::MAX_VARIABLES => return None,
            _ => *self.fresh.entry(written).or_insert(next),
        };
        Some(Lit::new(variable, number > 0))
    }
}
