//! What the variables of a region's formula mean, and its file. Outside checkers and their users read
//! that, so it has to hold exactly the clauses that are checked here, and no comment that is not known
//! to be true. No clause depends on anything here.

use std::io::{self, BufRead, Write};
use std::ops::Range;

use derive_more::Display;
use itertools::Itertools;

use super::counter::Group;
use super::formula::Encoding;
use super::reading::{each_line, read_clause};
use crate::support::Result;

/// Variables past the placements', in the order of their numbers.
pub(crate) enum Helper {
    /// True just when none of these placements is made.
    Unused(Among, Vec<u32>),
    Counter(Counter),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Display)]
pub(crate) enum Among {
    #[display("item {} is not used", _0 + 1)]
    Item(usize),
    #[display("clique {} of budget {} is not used", clique + 1, budget + 1)]
    Clique { budget: usize, clique: usize },
    /// The placements that give this item of a matrix one and the same colour.
    #[display("the matrix's item {} lacks a colour", _0 + 1)]
    Colour(u32),
}

/// What a counter keeps within its limit.
#[derive(Clone, Copy, Display)]
pub(crate) enum Counted {
    #[display("the uses of item {}", _0 + 1)]
    Uses(usize),
    #[display("the unmade placements of item {}", _0 + 1)]
    Misses(usize),
    #[display("the colours of the matrix's item {}", _0 + 1)]
    Colours(u32),
    #[display("the units of waste in budget {}", _0 + 1)]
    Waste(usize),
}

pub(crate) struct Counter {
    pub(crate) counted: Counted,
    pub(crate) groups: Vec<Group>,
    /// For each variable: it says that this group and the later ones weigh at most that much.
    pub(crate) rooms: Vec<(usize, i128)>,
    /// The last of them asserts the first variable.
    pub(crate) clauses: Range<usize>,
}

impl Helper {
    fn meanings(&self) -> Vec<String> {
        match self {
            Self::Unused(among, placements) => {
                let numbers = placements.iter().map(|placement| format!(" {}", placement + 1));
                vec![format!("says that {among}: none of{}", numbers.format(""))]
            }
            Self::Counter(Counter { counted, groups, rooms, .. }) => {
                let (what, steps) = (format!("says that {counted} grow by at most"), groups.len());
                let meaning = |&(at, room)| format!("{what} {room} after step {at} of {steps}");
                rooms.iter().map(meaning).collect()
            }
        }
    }
}

impl Encoding<'_> {
    /// What the formula says, and then a line for each variable.
    fn comments(&self) -> impl Iterator<Item = String> {
        let (region, number, target) = (self.region, self.region.number, self.target);
        let placements =
            (0..region.placements.len()).map(|at| format!("is {}", region.describe(at)));
        let meanings = placements.chain(self.helpers.iter().flat_map(Helper::meanings));
        let title = format!("polycover certificate: nothing in region {number} is worth {target}");
        let lines = meanings.zip(1_usize..).map(|(meaning, at)| format!("variable {at} {meaning}"));
        [title].into_iter().chain(lines)
    }

    fn head(&self) -> String {
        format!("p cnf {} {}", self.cnf.variable_count(), self.cnf.clause_count())
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.comments().try_for_each(|comment| writeln!(out, "c {comment}"))?;
        writeln!(out, "{}", self.head())?;
        self.cnf.clauses().try_for_each(|clause| {
            clause
                .iter()
                .try_for_each(|lit| write!(out, "{lit} "))
                .and_then(|()| writeln!(out, "0"))
        })
    }

    /// The file may leave out any of the comments.
    pub(crate) fn compare(&self, file: impl BufRead) -> Result<()> {
        let (mut comments, mut expected) = (self.comments(), self.cnf.clauses());
        let (head, mut has_head) = (self.head(), false);
        each_line(file, |line| {
            let mut words = line.split_ascii_whitespace().peekable();
            match words.peek() {
                None => {}
                Some(&"c") => {
                    let said = words.skip(1).join(" ");
                    let is_known = said.is_empty() || comments.any(|comment| comment == said);
                    ensure!(is_known, "it holds a comment that is not the formula's");
                }
                Some(&"p") => has_head = words.eq(head.split(' ')),
                Some(_) => {
                    let clause = read_clause(words, self.cnf.variable_count())?;
                    let own =
                        expected.next().ok_or_else(|| rejected!("it holds an added clause"))?;
                    ensure!(own == clause, "it holds another clause");
                }
            }
            Ok(())
        })?;
        let missing = expected.count();
        ensure!(missing == 0, "{missing} clauses are missing");
        ensure!(has_head, "it lacks the line `{head}`");
        Ok(())
    }
}
