//! Where the problems come from: a file, standard input, or `--board` with pieces.

mod family;
mod sizes;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use polycover::input::{self, Format, Overrides};
use polycover::{Apart, Error, Goal, Grid, Moves, Problem, Puzzle, Result, Wrap};

use self::family::Family;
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
    /// One of each piece of a set: tetrominoes, pentominoes (both also one-sided-...), hexominoes,
    /// heptominoes, soma, tetracubes, pentacubes, tetrahexes, pentahexes, hexiamonds or heptiamonds
    #[arg(long, value_name = "NAME", requires = "board")]
    pub set: Option<String>,
    /// Do without these pieces, as in X,I
    #[arg(long, value_name = "NAMES")]
    pub omit: Vec<String>,
    /// Leave these named cells open, as in Mar,14; a group's name makes a case for each member
    #[arg(long, value_name = "NAMES")]
    pub leave: Vec<String>,
    /// The shape of the cells; on hex and triangle, 4x7 is a parallelogram [default: the set's,
    /// or square]
    #[arg(long, value_parser = choice!(Grid), ignore_case = true)]
    pub grid: Option<Grid>,
    /// Join the last row or column to the first: a cylinder, or with both a torus
    #[arg(long, value_parser = choice!(Wrap), ignore_case = true)]
    pub wrap: Option<Wrap>,
    /// Pieces may not share edges, or not even corners
    #[arg(long, value_parser = choice!(Apart), ignore_case = true)]
    pub apart: Option<Apart>,
    /// How pieces may be turned [default: rotate]
    #[arg(long, value_parser = choice!(Moves), ignore_case = true)]
    pub moves: Option<Moves>,
    /// The most pieces, a tiling, the most cells, the most value, or a tiling with the fewest
    /// pieces [default: pack, but tile for count, list and --set]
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

    /// `has_siblings` says that the input has other cases.
    fn labelled(number: usize, problem: Problem, size: Option<u64>, has_siblings: bool) -> Self {
        let Problem::Board(puzzle) = &problem else { return Self::new(number, problem) };
        let open = puzzle.left_open().map(|(name, _)| name.to_string());
        let words: Vec<String> = size.map(|n| n.to_string()).into_iter().chain(open).collect();
        let in_family = size.is_some() || has_siblings && !words.is_empty();
        // A row of a b-file begins with its N.
        let title = puzzle.title().filter(|title| size.is_none() && !title.trim().is_empty());
        let label = match (title, words.join(" ")) {
            (title, words) if words.is_empty() => title.map(String::from),
            (Some(title), words) => Some(format!("{title}: {words}")),
            (None, words) => Some(words),
        };
        Self { number, problem, label, size, in_family }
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
        let sizes = details.sizes.iter().flat_map(|all| all.values.iter().copied().map(Some));
        let sizes: Vec<_> = sizes.chain(details.sizes.is_none().then_some(None)).collect();
        let mut family = Family::new(details.case);
        let format = match (&details.board, &self.file) {
            (Some(_), Some(_)) => {
                return Err(Error::Invalid("give a file or --board, not both".into()));
            }
            (Some(board), None) => {
                for size in sizes {
                    family.add(size, || Ok(details.puzzle(board, size, usual_goal)?.into()))?;
                }
                None
            }
            (None, file) => details.read_file(file.as_deref(), &sizes, &mut family)?,
        };
        let goal = details.goal.or((format == Some(Format::Boardcover2)).then_some(usual_goal));
        let adjusted =
            |case: Case| Ok(Case { problem: details.adjusted(case.problem, goal)?, ..case });
        let cases = family.cases()?.into_iter().map(adjusted).collect::<Result<Vec<_>>>()?;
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
            ("grid", self.grid.map(Grid::name)),
            ("wrap", self.wrap.map(Wrap::name)),
            ("apart", self.apart.map(Apart::name)),
            ("moves", self.moves.map(Moves::name)),
            ("goal", self.goal.map(Goal::name)),
        ];
        let given =
            named.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)));
        let lists = [("piece", &self.piece), ("omit", &self.omit), ("leave", &self.leave)];
        let listed = lists
            .into_iter()
            .flat_map(|(flag, all)| all.iter().map(move |value| format!("--{flag}={value}")));
        given.chain(listed).collect()
    }

    fn overrides(&self, size: Option<u64>) -> Overrides {
        let mut all = Overrides::default();
        (all.grid, all.wrap, all.apart, all.moves) = (self.grid, self.wrap, self.apart, self.moves);
        (all.size, all.omit, all.leave) = (size, self.omit.clone(), self.leave.clone());
        all.problem = self.case;
        all
    }

    /// Reads the file once for each N.
    fn read_file(
        &self,
        file: Option<&Path>,
        sizes: &[Option<u64>],
        family: &mut Family,
    ) -> Result<Option<Format>> {
        let (name, bytes) = read_bytes(file, input::MAX_BYTES)?;
        let mut format = None;
        for &size in sizes {
            let read = input::read_with(
                &bytes,
                self.format,
                &self.overrides(size),
                &memory::for_reading(),
            )
            .map_err(|error| within(&name, error))?;
            if format.replace(read.format).is_none() {
                read.warnings
                    .iter()
                    .for_each(|it| output::note(format_args!("warning: {name}: {it}")));
            }
            if read.format == Format::Burrtools {
                family.skip_unwanted();
            }
            read.cases.into_iter().try_for_each(|problem| family.add(size, || Ok(problem)))?;
        }
        Ok(format)
    }

    fn puzzle(&self, board: &str, size: Option<u64>, usual_goal: Goal) -> Result<Puzzle> {
        let mut overrides = self.overrides(size);
        // The set comes first, as it implies the grid.
        let set = self.set.as_ref().map(|name| overrides.set(name)).transpose();
        let board = overrides.board(board).map_err(|error| within("--board", error))?;
        let mut pieces = match set.map_err(|error| within("--set", error))? {
            Some(pieces) => pieces,
            None if self.piece.is_empty() => {
                return Err(Error::Invalid("--board needs --piece or --set".into()));
            }
            None => Vec::new(),
        };
        // Under any other goal the question is how many of the set fit.
        if self.goal.is_some_and(|goal| goal != Goal::Tile) {
            pieces.iter_mut().for_each(|piece| piece.copies.min = 0);
        }
        pieces.extend(overrides.pieces(&self.piece).map_err(|error| within("--piece", error))?);
        let goal = if self.set.is_some() { Goal::Tile } else { usual_goal };
        overrides.apply(Puzzle::new(board, pieces)?.with_goal(goal))
    }

    fn adjusted(&self, problem: Problem, goal: Option<Goal>) -> Result<Problem> {
        match problem {
            Problem::Board(puzzle) => {
                let goal = goal.unwrap_or(puzzle.goal());
                Ok(puzzle.with_goal(goal).into())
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
