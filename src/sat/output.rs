//! What another solver printed: SAT-competition output, the result file of MiniSat or Glucose,
//! MaxSAT output, pseudo-Boolean output, or what MiniZinc prints for our model.
//!
//! It is read as it comes, in memory that grows with the formula and not with the output.

use std::io::{self, Write};

use itertools::Itertools;

use super::assignment::Assignment;
use super::formats::{Shape, Target};
use crate::render::escape::visible;
use crate::support::{InputError, Result};

/// Of a line that holds no model, only this many bytes can matter.
const TELLING_BYTES: usize = 256;

/// The value of each variable that a model names.
pub(crate) type Values = Vec<Option<bool>>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Claim {
    Satisfiable,
    Optimal,
    Unsatisfiable,
    /// It says that it gave up.
    #[default]
    Unknown,
    /// It printed only comments, as a solver does that is ended from outside.
    Nothing,
}

impl Claim {
    /// Whether it rules out any better model.
    pub(crate) fn is_final(self) -> bool {
        matches!(self, Self::Optimal | Self::Unsatisfiable)
    }
}

/// A solver's word. Nothing in it has been checked against a formula.
#[derive(Debug, Default)]
pub(crate) struct Output {
    pub(crate) claim: Claim,
    pub(crate) values: Option<Values>,
    /// The last models of a solver that was stopped. The very last may be cut off.
    pub(crate) unsure: Vec<Values>,
    /// What an ILP solver says that its model is worth.
    pub(crate) objective: Option<f64>,
    /// Whether this solver makes the same claim where a gap or a limit cut its search short.
    pub(crate) is_loose: bool,
    /// The values in an ILP solver's file.
    pub(crate) integers: Option<Vec<i64>>,
    /// An "optimal" or "infeasible" that was dropped, as it may not be exact.
    pub(crate) doubted: Option<Claim>,
}

impl Output {
    /// Keeps the model, and nothing of what is claimed beyond it.
    pub(super) fn without_claim(self) -> Self {
        let doubted = self.doubted.or(self.claim.is_final().then_some(self.claim));
        let claim = if self.values.is_some() { Claim::Satisfiable } else { Claim::Unknown };
        Self { claim, doubted, is_loose: false, ..self }
    }

    /// What is left of it if the solver was stopped.
    pub(super) fn cut_short(mut self) -> Self {
        self.unsure.extend(self.values);
        Self { unsure: self.unsure, integers: self.integers, ..Self::default() }
    }

    /// Why the model cannot be worth `value`, if so. A solution file that is cut off shows here.
    pub(crate) fn misstates(&self, value: u64) -> Option<String> {
        let stated = self.objective.filter(|it| (it - value as f64).abs() > 0.5 + 1e-4 * it);
        stated.map(|stated| format!("it is worth {value}, and not the stated {stated}"))
    }
}

/// Takes the output in pieces of any size. Where a solver prints improving models, the last counts.
#[derive(Default)]
pub(crate) struct Reader {
    line: Vec<u8>,
    /// The lines that have ended.
    lines: usize,
    after_return: bool,
    claim: Option<Claim>,
    model: Assignment,
    /// Whether a line of bare numbers is part of a model, as in a result file.
    takes_bare_lines: bool,
    /// Other solvers may print its marks as mere rules.
    is_minizinc: bool,
    has_comments: bool,
    has_other_text: bool,
    fault: Option<InputError>,
}

impl Reader {
    pub(crate) fn new(Shape { target, variables, .. }: Shape) -> Self {
        // A program that got JSON has variables of its own.
        let model = Assignment::new(variables, target == Target::Json);
        Self { model, is_minizinc: target == Target::Minizinc, ..Self::default() }
    }

    /// A fault is kept for [`Self::finish`].
    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
            let is_second_half = self.after_return && piece == b"\n";
            self.after_return = piece.ends_with(b"\r");
            if is_second_half || self.fault.is_some() {
                continue;
            }
            let text = if self.line.is_empty() { piece.trim_ascii_start() } else { piece };
            let is_remark = self.line.len() >= TELLING_BYTES
                && !matches!(self.line[0], b'v' | b'V' | b'-' | b'0'..=b'9' | 0xEF);
            if !is_remark {
                self.line.extend_from_slice(text);
            }
            let spare = if self.model.is_open { 1 << 28 } else { 1 << 24 };
            if self.line.len() as u64 > 32 * self.model.variables as u64 + spare {
                self.fail("the line is far longer than a model of this formula".into());
            } else if self.after_return || piece.ends_with(b"\n") {
                self.end_line();
            }
        }
    }

    fn fail(&mut self, why: String) {
        self.fault.get_or_insert(InputError::at_line(self.lines + 1, why));
    }

    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.line);
        let text = String::from_utf8_lossy(&line);
        // Editors start a file with a byte-order mark, and DOS tools end it with Ctrl-Z.
        if let Err(why) = self.take(text.trim_matches(['\u{feff}', '\u{1a}']).trim()) {
            self.fail(why);
        }
        line.clear();
        (self.line, self.lines) = (line, self.lines + 1);
    }

    fn take(&mut self, line: &str) -> Result<(), String> {
        let (head, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let rest = rest.trim_start();
        match head {
            "" => {}
            _ if self.is_minizinc && line.starts_with('%') => self.has_comments = true,
            "----------" if self.is_minizinc => self.claim = Some(Claim::Satisfiable),
            "==========" if self.is_minizinc => self.claim = Some(Claim::Optimal),
            "=====UNSATISFIABLE=====" => self.claim = Some(Claim::Unsatisfiable),
            "=====UNKNOWN=====" => self.claim = Some(Claim::Unknown),
            "v" | "V" => return self.model.add_line(rest),
            "c" | "o" => {
                self.has_comments = true;
                if rest == "UNKNOWN" {
                    self.claim.get_or_insert(Claim::Unknown);
                }
            }
            "s" => {
                let unknown = || visible(&format!("unknown status `{line:.60}`"));
                self.claim = Some(status(rest).ok_or_else(unknown)?);
            }
            _ if head.parse::<i64>().is_ok() && (self.takes_bare_lines || self.is_blank()) => {
                self.takes_bare_lines = true;
                return self.model.add_line(line);
            }
            _ => {
                self.has_other_text = true;
                self.takes_bare_lines |= line == "SAT";
                self.claim = status(line).or(self.claim);
            }
        }
        if head == "o" || rest.starts_with("Answer") { self.model.close() } else { Ok(()) }
    }

    fn is_blank(&self) -> bool {
        !self.has_comments && !self.has_other_text && self.claim.is_none() && self.model.is_absent()
    }

    /// Whether it has said that there is a model, and given none.
    pub(crate) fn owes_a_model(&self) -> bool {
        matches!(self.claim, Some(Claim::Satisfiable | Claim::Optimal)) && self.model.is_absent()
    }

    /// Of a solver that was stopped, without the line that it was writing.
    pub(super) fn stop(self) -> Output {
        Output { unsure: self.model.last_two(), ..Output::default() }
    }

    pub(crate) fn finish(mut self) -> Result<Output> {
        self.end_line();
        self.fault.take().map_or(Ok(()), Err)?;
        let refuse = |why: &str| Err(InputError::whole(why).into());
        let is_empty = self.model.variables == 0;
        let (mut values, is_whole) = self.model.finish().map_err(InputError::whole)?;
        let claim = match (self.claim, values.is_some()) {
            (None, false) if self.has_comments && !self.has_other_text => Claim::Nothing,
            (None, false) => return refuse("no status line such as `s SATISFIABLE`, and no model"),
            (None, true) if self.takes_bare_lines && !is_whole => {
                return refuse("no status line, and its numbers lack the final 0 of a model");
            }
            (Some(Claim::Unsatisfiable), true) => {
                return refuse("it says unsatisfiable, but also holds a model");
            }
            (None | Some(Claim::Unknown), true) => Claim::Satisfiable,
            (Some(claim), _) => claim,
        };
        if matches!(claim, Claim::Satisfiable | Claim::Optimal) && values.is_none() {
            if !is_empty {
                return refuse(
                    "it says satisfiable, but holds no model; ask the solver to print one",
                );
            }
            values = Some(Vec::new());
        }
        Ok(Output { claim, values, ..Output::default() })
    }
}

impl Write for Reader {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.feed(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn status(words: &str) -> Option<Claim> {
    const GIVING_UP: &str = "UNKNOWN,INDET,INDETERMINATE,UNSUPPORTED,TIMEOUT,TIMELIMIT,MEMOUT,INTERRUPTED,*** INTERRUPTED ***";
    match words.to_ascii_uppercase().as_str() {
        "SAT" | "SATISFIABLE" => Some(Claim::Satisfiable),
        "OPTIMUM FOUND" | "OPTIMUM" => Some(Claim::Optimal),
        "UNSAT" | "UNSATISFIABLE" => Some(Claim::Unsatisfiable),
        other => GIVING_UP.split(',').contains(&other).then_some(Claim::Unknown),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_comments_are_not_kept_and_pieces_may_end_anywhere() {
        let mut reader = Reader::new(Shape { variables: 3, ..Shape::default() });
        reader.feed(b"c ");
        (0..1000).for_each(|_| reader.feed(&[b'x'; 1000]));
        assert!(reader.line.capacity() < 10_000);
        b"\r\ns SATISFIABLE\rv 1 -2\r\nv 3 0".chunks(1).for_each(|byte| reader.feed(byte));
        assert_eq!(reader.lines, 3);
        assert_eq!(reader.finish().unwrap().values.unwrap(), [true, false, true].map(Some));
    }
}
