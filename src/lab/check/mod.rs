//! Sets engines, outside solvers and other people's programs against each other.
//!
//! ```
//! use polycover::check::{Contender, Question, Verdict, verdict};
//! use polycover::{Engine, Limits, Problem, Puzzle, Settings, input};
//!
//! let problem: Problem = Puzzle::new(input::board("5x5")?, input::pieces(&["T4".into()])?)?.into();
//! let mut entries = Vec::new();
//! for engine in [Engine::Sat, Engine::Backtrack] {
//!     let contender = Contender::new(engine.name(), Settings::default().with_engine(engine));
//!     entries.push(contender.answer(&problem, Question::Best, &Limits::default())?);
//! }
//! assert_eq!(verdict(&problem, Question::Best, &entries), Verdict::Agree);
//! # Ok::<(), polycover::Error>(())
//! ```

mod campaign;
mod contender;
#[cfg(feature = "native")]
mod program;
mod random;
#[cfg(feature = "native")]
mod testing;
mod thorough;

pub use campaign::{Campaign, Disagreement};
pub use contender::Contender;
use random::{random_case, seed_of_case};
pub use random::{random_problem, random_settings};
#[cfg(feature = "native")]
pub use {program::*, testing::*};

use std::time::Duration;

use num_bigint::BigUint;

use self::thorough::Truth;
use crate::checker::Verified;
use crate::puzzle::{Goal, Problem, Status};
use crate::run::{Count, Distinct, Solution};
use crate::support::{Limits, Result, named_enum};

/// How a claim says that there is no solution.
const NO_SOLUTION: [&str; 2] = ["no tiling", "no solution"];
const OVERRUN: &str = "it ran past the time limit";

/// What the contenders are asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// The optimum, or whether there is a tiling.
    Best,
    /// The same. A [`Row`] also holds each contender's hints and symmetric solutions against the
    /// reference, where that can list the solutions.
    Thorough,
    /// The number of solutions.
    HowMany(Distinct),
}

/// What one contender made of one problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// The result of solving.
    Solved(Box<Solution>),
    /// The result of counting.
    Counted(Count),
    /// A line from a program or a file, with nothing to back it.
    Claimed(String),
    /// It gave an illegal answer, or none where one was due.
    Wrong(String),
    /// A program ran past the time limit, which is wrong too.
    Overran,
    /// It cannot express the problem, or the problem is too large for it.
    Unable(String),
}

impl Answer {
    /// Why it is wrong whatever the truth is, if so.
    pub fn fault(&self) -> Option<&str> {
        match self {
            Self::Wrong(fault) => Some(fault),
            Self::Overran => Some(OVERRUN),
            _ => None,
        }
    }

    /// Its fault, or why there is no answer.
    pub fn note(&self) -> Option<&str> {
        if let Self::Unable(why) = self { Some(why) } else { self.fault() }
    }

    /// What backs it, if anything does.
    pub fn packing(&self) -> Option<&Verified> {
        if let Self::Solved(solution) = self { solution.packing.as_ref() } else { None }
    }

    /// The same with its author, and no time.
    pub fn by(self, label: &str) -> Entry {
        Entry { label: label.into(), answer: self, time: None }
    }
}

/// An answer with its author.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The contender's label.
    pub label: String,
    /// What it said.
    pub answer: Answer,
    /// How long it took, where that is known.
    pub time: Option<Duration>,
}

/// The answers to one case.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// Its number.
    pub case: usize,
    /// Its problem.
    pub problem: Problem,
    /// What each said.
    pub entries: Vec<Entry>,
    /// How that fits together.
    pub verdict: Verdict,
}

impl Row {
    /// Asks each contender. `outsiders` are answers from elsewhere, which come after theirs.
    pub fn new(
        case: usize,
        problem: &Problem,
        question: Question,
        contenders: &[Contender],
        outsiders: impl IntoIterator<Item = Entry>,
        limits: &Limits,
    ) -> Result<Self> {
        let is_thorough = question == Question::Thorough;
        let truths = if is_thorough { Truth::all(problem, limits) } else { Vec::new() };
        let answer = |contender: &Contender| {
            let mut entry = contender.answer(problem, question, limits)?;
            let is_final = matches!(&entry.answer, Answer::Solved(it) if it.status.is_final());
            let truths = truths.iter().filter(|_| is_final && contender.code.is_none());
            let mut faults = truths.map(|truth| truth.fault(problem, &contender.settings, limits));
            if let Some(fault) = faults.find_map(Result::transpose) {
                entry.answer = Answer::Wrong(fault?);
            }
            Ok(entry)
        };
        let entries = contenders.iter().map(answer).chain(outsiders.into_iter().map(Ok));
        let entries = entries.collect::<Result<Vec<_>>>()?;
        let verdict = verdict(problem, question, &entries);
        Ok(Self { case, problem: problem.clone(), entries, verdict })
    }
}

named_enum! {
    /// How the answers to one problem fit together. The worst is the greatest.
    #[derive(PartialOrd, Ord)]
    Verdict, "verdict" {
        /// At least two contenders took part, and all finished with the same result.
        Agree = "agree",
        /// Nothing contradicts, but someone was stopped, or stood alone.
        Inconclusive = "inconclusive",
        /// At least one answer is wrong.
        Disagree = "disagree",
    }
}

/// Each answer leaves a range open for the truth. They disagree when the ranges share nothing.
pub fn verdict(problem: &Problem, question: Question, entries: &[Entry]) -> Verdict {
    let able = entries.iter().filter(|entry| !matches!(entry.answer, Answer::Unable(_)));
    let ranges = able.map(|entry| range(problem, question, &entry.answer));
    let Some(ranges) = ranges.collect::<Option<Vec<_>>>() else { return Verdict::Disagree };
    let highest_low = ranges.iter().map(|(low, _)| low).max();
    if ranges.iter().any(|(_, high)| high.is_some() && high.as_ref() < highest_low) {
        Verdict::Disagree
    } else if ranges.len() >= 2 && ranges.iter().all(|(low, high)| Some(low) == high.as_ref()) {
        Verdict::Agree
    } else {
        Verdict::Inconclusive
    }
}

/// `None` if the answer is wrong whatever the truth is. For an optimum, 0 stands for "no
/// solution" and the ranks of the values follow.
fn range(
    problem: &Problem,
    question: Question,
    answer: &Answer,
) -> Option<(BigUint, Option<BigUint>)> {
    let rank =
        |value| rank(problem.goal(), value).map_or(BigUint::ZERO, |it| BigUint::from(it) + 1_u8);
    let exactly = |truth: BigUint| Some((truth.clone(), Some(truth)));
    match (answer, question) {
        (Answer::Solved(solution), _) => {
            let is_open = solution.status == Status::Unknown && solution.bound().is_none();
            Some((rank(solution.value()), (!is_open).then(|| rank(solution.bound()))))
        }
        (Answer::Counted(count), _) => {
            Some((count.solutions.clone(), count.is_complete.then(|| count.solutions.clone())))
        }
        (Answer::Claimed(line), Question::HowMany(_)) => exactly(line.parse().ok()?),
        (Answer::Claimed(line), _) if NO_SOLUTION.contains(&line.as_str()) => exactly(rank(None)),
        (Answer::Claimed(line), _) => {
            exactly(rank(Some(line.parse().ok().filter(|&value| is_possible(problem, value))?)))
        }
        (Answer::Wrong(_) | Answer::Overran | Answer::Unable(_), _) => None,
    }
}

/// Better values rank higher, and all tilings the same.
fn rank(goal: Goal, value: Option<u64>) -> Option<u64> {
    match goal {
        Goal::Tile => value.map(|_| 0),
        _ if goal.minimises() => value.map(|value| !value),
        _ => value,
    }
}

/// Tilings can differ in their number of pieces, but only as far as the pieces' sizes allow.
fn is_possible(problem: &Problem, pieces: u64) -> bool {
    let (Problem::Board(puzzle), Goal::Tile) = (problem, problem.goal()) else { return true };
    let areas = puzzle.pieces().iter().map(|p| pieces.saturating_mul(p.shape.cells().len() as u64));
    let open = || puzzle.board().open_cells();
    let required = open().filter(|&cell| puzzle.must_cover(cell)).count() as u64;
    areas.clone().min().unwrap_or(0) <= open().count() as u64
        && areas.max().unwrap_or(0) >= required
}
