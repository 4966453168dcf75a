//! Where the problems come from: a file, standard input, or `--board` with pieces.

mod sizes;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use polycover::input::{self, Format, Overrides};
use polycover::{Error, Goal, Moves, Problem, Puzzle, Result};

use self::sizes::Sizes;
use super::claims::{Claim, shown};
use super::{choice, memory, output, packed, paths, within};

/// The memory limit is asked about after each such stretch of a file.
const STEP: usize = 4 << 20;

#[derive(clap::Args, Clone, Default)]
pub struct Source {
    /// The input; `-` or nothing reads standard input
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub details: Details,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Problem")]
pub struct Details {
    /// The file's format, if it is not to be recognised from its content
    #[arg(long, value_parser = choice!(Format), ignore_case = true, conflicts_with = "board")]
    pub format: Option<Format>,
    /// Take only this case, counted from 1
    #[arg(long, value_name = "N")]
    pub case: Option<usize>,
    /// In place of a file: an open board, such as 6x10 or 3x4x5
    #[arg(long, value_name = "SIZE")]
    pub board: Option<String>,
    /// A case for each N of a board such as 4xN or 2Nx(N+1): 1..200, 2..20:2 or 3,5,8
    #[arg(long = "for", value_name = "RANGE")]
    pub sizes: Option<Sizes>,
    /// Any number of copies of a shape: a name such as T4, a size such as 2x3, or a drawing such as
    /// '###/.#.', 'XXX/.X' or '111/010'
    #[arg(long, value_name = "SHAPE", requires = "board")]
    pub piece: Vec<String>,
    /// One of each piece of a set: tetrominoes, one-sided-tetrominoes, pentominoes or soma
    #[arg(long, value_name = "NAME", requires = "board")]
    pub set: Option<String>,
    /// How pieces may be turned [default: rotate]
    #[arg(long, value_parser = choice!(Moves), ignore_case = true)]
    pub moves: Option<Moves>,
    /// The most pieces, a tiling, the most cells or the most value [default: pack, but tile for
    /// count, list and --set]
    #[arg(long, value_parser = choice!(Goal), ignore_case = true)]
    pub goal: Option<Goal>,
}

#[derive(Clone)]
pub struct Case {
    /// Counted from 1.
    pub number: usize,
    pub problem: Problem,
    /// The N, the names left open, or the title.
    pub label: Option<String>,
    /// The N of a board such as `4xN`.
    pub size: Option<u64>,
    /// Whether it is a row of a family, which only its label tells from the others.
    pub in_family: bool,
}

impl Case {
    pub fn new(number: usize, problem: Problem) -> Self {
        Self { number, problem, label: None, size: None, in_family: false }
    }

    pub fn blame(&self, error: Error) -> Error {
        within(format_args!("case {}", self.number), error)
    }
}

impl Source {
    /// The chosen cases. `usual_goal` holds where neither the flags nor the format name one.
    pub fn cases(&self, usual_goal: Goal) -> Result<Vec<Case>> {
        Ok(self.read(usual_goal)?.1)
    }

    /// The same, with the format of the file if there is one.
    pub fn read(&self, usual_goal: Goal) -> Result<(Option<Format>, Vec<Case>)> {
        let details = &self.details;
        let (format, problems) = match (&details.board, &self.file) {
            (Some(_), Some(_)) => {
                return Err(Error::Invalid("give a file or --board, not both".into()));
            }
            (Some(size), None) => {
                let mut problems = Vec::new();
                for n in details.values() {
                    problems.push(details.puzzle(size, n, usual_goal)?.into());
                }
                (None, problems)
            }
            (None, file) => {
                let (name, bytes) = read_bytes(file.as_deref(), input::MAX_BYTES)?;
                let read = input::read_within(&bytes, details.format, &memory::for_reading())
                    .map_err(|e| within(&name, e))?;
                for warning in &read.warnings {
                    output::note(format_args!("warning: {name}: {warning}"));
                }
                (Some(read.format), read.cases)
            }
        };
        let goal = details.goal.or((format == Some(Format::Boardcover2)).then_some(usual_goal));
        let count = problems.len();
        if let Some(case) = details.case.filter(|case| !(1..=count).contains(case)) {
            return Err(Error::Invalid(format!("there is no case {case}; the input has {count}")));
        }
        let chosen =
            (1..).zip(problems).filter(|(n, _)| details.case.is_none_or(|case| case == *n));
        let sizes = details.values();
        let case = |(number, problem): (usize, _)| {
            let size = sizes.get(number - 1).copied().flatten();
            let (label, in_family) = (size.map(|n| n.to_string()), size.is_some());
            Ok(Case {
                label,
                size,
                in_family,
                ..Case::new(number, details.adjusted(problem, goal)?)
            })
        };
        let cases = chosen.map(case).collect::<Result<Vec<_>>>()?;
        paths::survey_certificates(&cases)?;
        Ok((format, cases))
    }
}

impl Details {
    /// The flags that say the same again, without the case.
    pub fn words(&self) -> Vec<String> {
        let named = [
            ("format", self.format.map(Format::name)),
            ("board", self.board.as_deref()),
            ("for", self.sizes.as_ref().map(|sizes| &*sizes.text)),
            ("set", self.set.as_deref()),
            ("moves", self.moves.map(Moves::name)),
            ("goal", self.goal.map(Goal::name)),
        ];
        let given =
            named.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)));
        given.chain(self.piece.iter().map(|shape| format!("--piece={shape}"))).collect()
    }

    fn values(&self) -> Vec<Option<u64>> {
        self.sizes.as_ref().map_or(vec![None], |all| all.values.iter().copied().map(Some).collect())
    }

    fn puzzle(&self, size: &str, n: Option<u64>, usual_goal: Goal) -> Result<Puzzle> {
        let mut overrides = Overrides::default();
        overrides.size = n;
        let board = overrides.board(size).map_err(|error| within("--board", error))?;
        let mut pieces = match &self.set {
            Some(name) => input::set(name).map_err(|error| within("--set", error))?,
            None if self.piece.is_empty() => {
                return Err(Error::Invalid("--board needs --piece or --set".into()));
            }
            None => Vec::new(),
        };
        // Under any other goal the question is how many of the set fit.
        if self.goal.is_some_and(|goal| goal != Goal::Tile) {
            pieces.iter_mut().for_each(|piece| piece.copies.min = 0);
        }
        pieces.extend(input::pieces(&self.piece).map_err(|error| within("--piece", error))?);
        let goal = if self.set.is_some() { Goal::Tile } else { usual_goal };
        Ok(Puzzle::new(board, pieces)?.with_goal(goal))
    }

    fn adjusted(&self, problem: Problem, goal: Option<Goal>) -> Result<Problem> {
        match problem {
            Problem::Board(puzzle) => {
                let moves = self.moves.unwrap_or(puzzle.moves());
                let goal = goal.unwrap_or(puzzle.goal());
                Ok(puzzle.with_moves(moves).with_goal(goal).into())
            }
            other if self.moves.is_none() && goal.is_none_or(|goal| goal == other.goal()) => {
                Ok(other)
            }
            _ => Err(Error::Invalid(
                "--moves and --goal are for boards; hole filling and DLX files fix their own"
                    .into(),
            )),
        }
    }
}

/// The name to show and the unpacked content of a file, or of standard input for `-` and `None`.
pub fn read_bytes(path: Option<&Path>, limit: usize) -> Result<(String, Vec<u8>)> {
    let path = path.filter(|path| *path != Path::new("-"));
    let name = path.map_or("standard input".into(), shown);
    let too_large = || Error::TooLarge(format!("{name} is past the limit of {} MiB", limit >> 20));
    let failed = |error| Error::io(&name, error);
    let reader: Box<dyn Read> = match path {
        Some(path) => {
            Claim::Input(path.into()).stake()?;
            let file = File::open(path).map_err(failed)?;
            if file.metadata().map_err(failed)?.len() > limit as u64 {
                return Err(too_large());
            }
            Box::new(file)
        }
        None => {
            Claim::StandardInput.stake()?;
            if io::stdin().is_terminal() {
                output::note("reading standard input; end it with Ctrl-D, or see --help");
            }
            Box::new(io::stdin())
        }
    };
    let (reader, _) = packed::unpack(reader).map_err(failed)?;
    let mut bytes = Vec::new();
    // Where memory runs out, this fails and does not abort.
    let mut reader = reader.take(limit as u64 + 1);
    while reader.by_ref().take(STEP as u64).read_to_end(&mut bytes).map_err(failed)? == STEP {
        memory::check(STEP, &format!("reading more of {name}"))?;
    }
    if bytes.len() > limit { Err(too_large()) } else { Ok((name, bytes)) }
}
