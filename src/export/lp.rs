//! The CPLEX LP format, and as much of it read back as a user's own rows need.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use super::constraints::{Constraints, Row, cut_off};
use super::format::{Asks, Body, Content, Format};
use super::header::Header;
use crate::render::escape::visible;
use crate::sat::Lit;
use crate::sat::formats::linear::Linear;
use crate::sat::formats::{Notes, lp};
use crate::support::{InputError, Result, Watch};

pub(super) const FORMAT: Format = Format {
    extension: "lp",
    content: Content::Options,
    asks: Asks::Best,
    projects: false,
    build: |source| source.linear().map(|(linear, notes)| Box::new(Lp(linear, notes)) as _),
    read: Some(read),
};

/// CPLEX reads lines of 560 characters, and its older versions of 510.
const MAX_COMMENT_BYTES: usize = 500;

struct Lp(Linear, Notes);

impl Body for Lp {
    fn variables(&self) -> usize {
        self.0.variables
    }

    /// The legend follows `End`, where CBC stops reading: a long run of comments overflows its stack.
    fn write(&self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        header.write_summary("\\", self.0.rows.len(), out)?;
        lp::write(&self.0, &self.1, out)?;
        header.write_legend("\\", MAX_COMMENT_BYTES, out)
    }

    fn shuffle(&mut self, seed: u64, _: &Watch) -> Result<Vec<u32>> {
        Ok(self.0.shuffle(seed))
    }
}

/// The row that is being read.
#[derive(Default)]
struct Sum {
    terms: Vec<(i128, Vec<Lit>)>,
    is_negative: bool,
    factor: Option<i128>,
    /// Once the relation is read: the signs that turn it into rows of the form "at least".
    signs: &'static [i128],
}

fn read(text: &str, found: &mut Constraints, watch: &Watch) -> Result<()> {
    let (mut columns, mut seen) = (Vec::new(), FxHashSet::default());
    let (mut sum, mut has_rows) = (Sum::default(), false);
    for (line, number) in text.lines().zip(1..) {
        watch.check_at(number)?;
        let line = line.split('\\').next().unwrap_or_default().trim();
        let fault = |why: &str| InputError::at_line(number, why);
        if ["Maximize", "Subject To", "Binary", "End"].contains(&line) {
            if has_rows && !sum.terms.is_empty() {
                return Err(fault("the row above has no relation and bound").into());
            } else if line == "End" {
                found.columns = Some(columns);
                return Ok(());
            }
            (sum, has_rows) = (Sum::default(), line == "Subject To");
            continue;
        }
        for word in words(line.split_once(':').map_or(line, |(_, unnamed)| unnamed)) {
            let sign = if sum.is_negative { -1 } else { 1 };
            match (word, word.parse::<i64>().map(i128::from)) {
                ("+", _) => {}
                ("-", _) => sum.is_negative ^= true,
                (">=" | "=>" | ">", _) => sum.signs = &[1],
                ("<=" | "=<" | "<", _) => sum.signs = &[-1],
                ("=", _) => sum.signs = &[1, -1],
                (_, Ok(factor)) if sum.signs.is_empty() => sum.factor = Some(factor),
                (_, Ok(bound)) => {
                    let Sum { terms, signs, .. } = std::mem::take(&mut sum);
                    found.add_relation(&Row { terms, at_least: sign * bound, line: number }, signs);
                }
                _ => {
                    let lit = lp::variable(word).and_then(|it| Lit::from_dimacs(i64::from(it) + 1));
                    let lit = found.note(lit.ok_or_else(|| fault(&unknown(word)))?);
                    columns.extend(seen.insert(lit).then_some(lit.variable() as u32));
                    sum.terms.push((sign * sum.factor.take().unwrap_or(1), vec![lit]));
                    sum.is_negative = false;
                }
            }
        }
    }
    Err(cut_off("it lacks the line `End`"))
}

/// Signs, relations, numbers and names, which need no spaces between them.
fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = match rest.chars().next()? {
            '+' | '-' => Some(1),
            '<' | '>' | '=' => rest.find(|c| !"<>=".contains(c)),
            '0'..='9' => rest.find(|c: char| !c.is_ascii_digit() && c != '.'),
            _ => rest.find(|c: char| c.is_whitespace() || "+-<>=".contains(c)),
        };
        let word;
        (word, rest) = rest.split_at(length.unwrap_or(rest.len()));
        Some(word)
    })
}

fn unknown(word: &str) -> String {
    let shown = format!("{word:.20}");
    let shown = visible(&shown);
    format!("`{shown}` is no whole number, nor a variable such as `x1`; only rows can be added")
}
