//! From a file or from keys alone to numbered and labelled cases.

use itertools::{Itertools, chain};

use super::fault::refuse;
use super::quota::{Quota, cells_of};
use super::{Format, Overrides, schema};
use crate::puzzle::{Cell, Piece, Problem};
use crate::support::{Error, Limits, Result, Watch};

/// A few characters of a range can ask for any amount of memory, so it is counted as it comes.
const MAX_FAMILY_MIB: usize = 256;
/// The memory limit is asked about after each such amount.
const STEP: usize = 1 << 20;

/// A problem, and what tells it from the others of its input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// Counted from 1.
    pub number: usize,
    /// What is asked.
    pub problem: Problem,
    /// The N, the names left open, or the title.
    pub label: Option<String>,
    /// The N of a board such as `4xN`.
    pub size: Option<u64>,
    /// Whether it is a row of a family, which only its label tells from the others.
    pub in_family: bool,
}

impl Case {
    /// A case without a label.
    pub fn new(number: usize, problem: Problem) -> Self {
        Self { number, problem, label: None, size: None, in_family: false }
    }

    /// Puts the case's number in front of an error's message.
    pub fn blame(&self, error: Error) -> Error {
        error.within(format_args!("case {}", self.number))
    }

    fn label(&mut self, has_siblings: bool) {
        let (Problem::Board(puzzle), size) = (&self.problem, self.size) else { return };
        let open = puzzle.left_open().map(|(name, _)| name.to_string());
        let words = chain(size.map(|n| n.to_string()), open).join(" ");
        self.in_family = size.is_some() || has_siblings && !words.is_empty();
        // A term of a sequence begins with its N.
        let title = puzzle.title().filter(|title| size.is_none() && !title.trim().is_empty());
        let parts = chain(title, (!words.is_empty()).then_some(&*words));
        self.label = parts.map(String::from).reduce(|title, words| format!("{title}: {words}"));
    }
}

/// What a file and [`Overrides`] state between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stated {
    /// The format of the file, if there is one.
    pub format: Option<Format>,
    /// The chosen cases, of which there is at least one.
    pub cases: Vec<Case>,
    /// What was skipped or assumed, for the user to see.
    pub warnings: Vec<String>,
}

impl Overrides {
    /// The cases of `file` under these keys, or without a file those of the keys alone.
    pub fn cases(&self, file: Option<&[u8]>, limits: &Limits) -> Result<Stated> {
        let has_pieces = self.set.is_some() || !self.pieces.is_empty();
        match (file, &self.board) {
            (Some(_), Some(_)) => refuse!("give a file or `board = ...`, not both"),
            (Some(_), None) if has_pieces => refuse!("a file states its own pieces"),
            (None, None) => refuse!("give a file or `board = ...`"),
            (None, _) if !has_pieces => {
                refuse!("`board = ...` needs `pieces = ...` or `set = ...`")
            }
            _ => {}
        }
        let sizes = self.sizes.iter().flat_map(|it| &it.values).copied().map(Some);
        let (watch, mut keys) = (limits.start(), Self { sizes: None, ..self.clone() });
        let (mut stated, mut count, mut bytes) = (Stated::default(), 0, 0);
        let is_wanted = |number| self.case.is_none_or(|only| only == number);
        for size in sizes.pad_using(1, |_| None) {
            keys.size = size;
            let problems = match file {
                None if is_wanted(count + 1) => {
                    schema::read_keys(&keys, &mut Quota::new(watch.clone()))?
                }
                None => {
                    count += 1;
                    continue;
                }
                Some(file) => {
                    let input = super::read_file(file, &keys, watch.clone())?;
                    if input.format == Format::Burrtools {
                        // Its reader gives only the wanted case.
                        count = self.case.map_or(0, |only| only - 1);
                    }
                    (stated.format, stated.warnings) = (Some(input.format), input.warnings);
                    input.cases
                }
            };
            for problem in problems {
                count += 1;
                if is_wanted(count) {
                    size.map(|n| charge(&mut bytes, &problem, n, &watch)).transpose()?;
                    stated.cases.push(Case { size, ..Case::new(count, problem) });
                }
            }
        }
        if let Some(case) = self.case.filter(|_| stated.cases.is_empty()) {
            refuse!("there is no case {case}; the input has {count}");
        }
        stated.cases.iter_mut().for_each(|case| case.label(count > 1));
        Ok(stated)
    }
}

/// Adds the member `n` of a family to the `bytes` of those before it.
fn charge(bytes: &mut usize, problem: &Problem, n: u64, watch: &Watch) -> Result<()> {
    let (Problem::Board(puzzle), before) = (problem, *bytes) else { return Ok(()) };
    let piece = |it: &Piece| size_of::<Piece>() + it.name.len() + cells_of(it) * size_of::<Cell>();
    *bytes += size_of::<Case>() + puzzle.board().cell_count();
    *bytes += puzzle.pieces().iter().map(piece).sum::<usize>();
    if *bytes > MAX_FAMILY_MIB << 20 {
        let cause = format!("the boards up to N = {n} are past the limit of {MAX_FAMILY_MIB} MiB");
        return Err(Error::TooLarge(format!("`size = ...`: {cause}; give the range in parts")));
    } else if *bytes / STEP > before / STEP {
        drop(watch.claim(STEP + *bytes - before, &format!("making the boards past N = {n}"))?);
        watch.check()?;
    }
    Ok(())
}
