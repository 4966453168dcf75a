//! Reads DIMACS clauses, and the steps of DRAT and LRAT proofs in text or binary.

use std::io::{self, BufRead, Read};

use rustc_hash::FxHashMap;

use super::clauses::Lit;
use crate::checker::within;
use crate::support::{Error, Result, Watch};

/// Gives `read` each line. A fault gets the line's number.
pub(crate) fn each_line(
    file: impl BufRead,
    mut read: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    for (line, number) in file.lines().zip(1_u64..) {
        let done = line.map_err(unreadable).and_then(|line| read(&line));
        done.map_err(within(format_args!("line {number}")))?;
    }
    Ok(())
}

/// Reads numbers up to a final 0. Each must name one of the first `variables` variables.
pub(super) fn read_clause<'a>(
    words: impl Iterator<Item = &'a str>,
    variables: usize,
) -> Result<Vec<Lit>> {
    let mut numbers = words.map(number).collect::<Result<Vec<_>>>()?;
    ensure!(numbers.pop() == Some(0), "the clause is cut off before its final 0");
    let lit = |number: i64| {
        let name = number.unsigned_abs();
        ensure!((1..=variables as u64).contains(&name), "`{number}` is no literal of this formula");
        Ok(Lit::new(name as usize - 1, number > 0))
    };
    numbers.into_iter().map(lit).collect()
}

fn number(word: &str) -> Result<i64> {
    word.parse().ok().filter(|&number| number != 0 || word == "0").ok_or_else(|| {
        let shown: String = word.chars().take(20).flat_map(char::escape_debug).collect();
        rejected!("`{shown}` is no literal of this formula")
    })
}

fn unreadable(error: io::Error) -> Error {
    rejected!("{error}")
}

/// A step of DRAT is `literals 0` or `d literals 0`. One of LRAT is `ID literals 0 hints 0`, or
/// `ID d hints 0` for the clauses that it deletes.
#[derive(Default)]
pub(super) struct Step {
    pub(super) is_deletion: bool,
    pub(super) id: i64,
    /// Sorted, and with no literal twice.
    pub(super) clause: Vec<Lit>,
    /// The literal that is written first.
    pub(super) pivot: Option<Lit>,
    pub(super) hints: Vec<i64>,
    /// Variables past the formula's are numbered anew as they appear, so a large number costs nothing.
    given: usize,
    fresh: FxHashMap<u64, usize>,
}

impl Step {
    pub(super) fn with_variables(given: usize) -> Self {
        Self { given, ..Self::default() }
    }

    /// Those of the formula and of the steps so far.
    pub(super) fn variables(&self) -> usize {
        self.given + self.fresh.len()
    }

    /// None of the `numbers` is 0.
    pub(super) fn set_clause(&mut self, numbers: &[i64]) -> Result<()> {
        self.clause.clear();
        for &number in numbers {
            let (written, next) = (number.unsigned_abs() - 1, self.variables());
            let variable = match usize::try_from(written) {
                Ok(variable) if variable < self.given => variable,
                _ if next < Lit::MAX_VARIABLES => *self.fresh.entry(written).or_insert(next),
                _ => return Err(rejected!("there are too many variables")),
            };
            self.clause.push(Lit::new(variable, number > 0));
        }
        self.pivot = self.clause.first().copied();
        self.clause.sort_unstable();
        self.clause.dedup();
        Ok(())
    }

    /// Gives `take` each step of `proof`, until it has a contradiction. Returns their number.
    pub(super) fn follow(
        mut self,
        mut proof: impl BufRead,
        is_lrat: bool,
        watch: &Watch,
        mut take: impl FnMut(&Self) -> Result<bool>,
    ) -> Result<u64> {
        let name = if is_lrat { "the LRAT proof" } else { "the refutation" };
        let start = proof.fill_buf().map_err(|error| Error::io(name, error))?;
        // The first step's final 0 may lie past the buffer.
        let is_long_step = matches!(start, [b'a' | b'd', ..]) && !start.is_ascii();
        let is_binary = start.contains(&0) || is_long_step && !start.starts_with(b"d ");
        let (mut bytes, mut numbers, mut steps) = (Vec::new(), Vec::new(), 0);
        for turn in 1_u64.. {
            if turn % 64 == 0 {
                watch.check()?;
            }
            // No step is longer, so a file without separators cannot fill the memory.
            let longest = if is_lrat { 1 << 28 } else { 24 * self.variables() as u64 + (1 << 20) };
            let (mut rest, end) = (proof.by_ref().take(longest), if is_binary { 0 } else { b'\n' });
            let blame = |error| within(format_args!("step {} of {name}", steps + 1))(error);
            let mut read = |bytes: &mut _| rest.read_until(end, bytes).map_err(unreadable);
            bytes.clear();
            numbers.clear();
            if read(&mut bytes).map_err(blame)? == 0 {
                break;
            } else if is_binary && is_lrat && bytes[0] == b'a' {
                read(&mut bytes).map_err(blame)?;
            }
            let parse = if is_binary { binary_step } else { text_step };
            let Some(is_deletion) = parse(&bytes, is_lrat, &mut numbers).map_err(blame)? else {
                continue;
            };
            self.set(is_deletion, &numbers, is_lrat).map_err(blame)?;
            if take(&self).map_err(blame)? {
                return Ok(steps + 1);
            }
            steps += 1;
        }
        Err(rejected!("{name} ends before it reaches a contradiction"))
    }

    fn set(&mut self, is_deletion: bool, numbers: &[i64], is_lrat: bool) -> Result<()> {
        let mut lists = numbers.split(|&number| number == 0);
        let (id, clause, hints) = match [(); 4].map(|()| lists.next()) {
            [Some(clause), Some([]), None, _] if !is_lrat => (0, clause, &[][..]),
            [Some(ids), Some([]), None, _] if is_deletion => (0, &[][..], ids),
            [Some([id, clause @ ..]), Some(hints), Some([]), None] if is_lrat && !is_deletion => {
                (*id, clause, hints)
            }
            _ => return Err(damaged()),
        };
        (self.is_deletion, self.id) = (is_deletion, id);
        hints.clone_into(&mut self.hints);
        self.set_clause(clause)
    }
}

fn damaged() -> Error {
    rejected!("it is cut off or damaged")
}

/// Reads the `numbers`, and says whether they are a deletion's. `None` for a comment.
fn text_step(bytes: &[u8], is_lrat: bool, numbers: &mut Vec<i64>) -> Result<Option<bool>> {
    let line = String::from_utf8_lossy(bytes);
    let mut words = line.split_ascii_whitespace().peekable();
    if words.peek().is_none_or(|&word| word == "c") {
        return Ok(None);
    }
    let id = words.next_if(|_| is_lrat).map(number).transpose()?;
    let is_deletion = words.next_if_eq(&"d").is_some();
    numbers.extend(id.filter(|_| !is_deletion));
    words.try_for_each(|word| number(word).map(|it| numbers.push(it))).map(|()| Some(is_deletion))
}

/// Likewise of a letter, and then each number doubled and with its sign added, seven bits to a byte.
fn binary_step(bytes: &[u8], is_lrat: bool, numbers: &mut Vec<i64>) -> Result<Option<bool>> {
    let [letter @ (b'a' | b'd'), rest @ ..] = bytes else { return Err(damaged()) };
    for digits in rest.split_inclusive(|&byte| byte < 128) {
        let is_whole = matches!(digits, [0] | [2..128] | [_, .., 1..128]);
        if !is_whole || digits.len() > if is_lrat { 9 } else { 5 } {
            return Err(damaged());
        }
        let code = digits.iter().rev().fold(0, |code, byte| code << 7 | i64::from(byte & 127));
        numbers.push(if code & 1 == 1 { -(code >> 1) } else { code >> 1 });
    }
    Ok(Some(*letter == b'd'))
}
