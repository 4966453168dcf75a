//! Where the problems come from: a file, standard input, or `--board` with pieces.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

pub use polycover::input::Case;
use polycover::input::{self, Format, Overrides, Sizes};
use polycover::{Apart, Copies, Error, Goal, Grid, Moves, Result, Wrap};

use super::claims::{Claim, shown};
use super::{choice, memory, output, packed, paths, reading};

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
    /// How many of each piece: 3, a range such as 1..3 or ..2, or any
    #[arg(long, value_name = "N")]
    pub copies: Option<Copies>,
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
    /// How pieces may be turned [default: rotate, but flip for a set of free shapes]
    #[arg(long, value_parser = choice!(Moves), ignore_case = true)]
    pub moves: Option<Moves>,
    /// The most pieces, a tiling, the most cells, the most value, or a tiling with the fewest
    /// pieces or the least cost [default: pack, but tile for count, list and --set; cost with costs]
    #[arg(long, value_parser = choice!(Goal), ignore_case = true)]
    pub goal: Option<Goal>,
}

impl Source {
    /// The chosen cases. `usual_goal` holds where neither the flags nor the format name one.
    pub fn cases(&self, usual_goal: Goal) -> Result<Vec<Case>> {
        Ok(self.read(usual_goal)?.1)
    }

    /// The same, with the format of the file if there is one.
    pub fn read(&self, usual_goal: Goal) -> Result<(Option<Format>, Vec<Case>)> {
        let mut keys = self.details.keys();
        keys.usual_goal = Some(usual_goal);
        self.state(keys)
    }

    /// The same, under `keys` that were made from its flags.
    pub fn state(&self, mut keys: Overrides) -> Result<(Option<Format>, Vec<Case>)> {
        let stated = match (&keys.board, &self.file) {
            (Some(_), Some(_)) => Err(Error::Invalid("give a file or --board, not both".into())),
            (Some(_), None) => keys.cases(None, &reading::limits()),
            (None, file) => {
                let (name, bytes) = read_bytes(file.as_deref(), input::MAX_BYTES)?;
                let started = std::time::Instant::now();
                keys.format = keys.format.or_else(|| input::format_by_name(name.as_ref(), &bytes));
                let stated = keys.cases(Some(&bytes), &reading::limits());
                if stated.as_ref().is_ok_and(|stated| stated.cases.len() == 1) {
                    reading::charge(started.elapsed());
                }
                for warning in stated.iter().flat_map(|stated| &stated.warnings) {
                    output::note(format_args!("warning: {name}: {warning}"));
                }
                stated.map_err(|error| error.within(&name))
            }
        }?;
        paths::survey_certificates(&stated.cases)?;
        Ok((stated.format, stated.cases))
    }
}

impl Details {
    /// The flags that say the same again, without the case.
    pub fn words(&self) -> Vec<String> {
        fn spelt<T: ToString>(flag: &str, values: impl IntoIterator<Item = T>) -> Vec<String> {
            values.into_iter().map(|value| format!("--{flag}={}", value.to_string())).collect()
        }
        [
            spelt("format", self.format),
            spelt("board", &self.board),
            spelt("for", &self.sizes),
            spelt("set", &self.set),
            spelt("grid", self.grid),
            spelt("wrap", self.wrap),
            spelt("apart", self.apart),
            spelt("moves", self.moves),
            spelt("goal", self.goal),
            spelt("copies", self.copies),
            spelt("piece", &self.piece),
            spelt("omit", &self.omit),
            spelt("leave", &self.leave),
        ]
        .concat()
    }

    /// Each flag is the key of its name.
    pub fn keys(&self) -> Overrides {
        let (mut keys, all) = (Overrides::default(), self.clone());
        (keys.format, keys.case, keys.board, keys.sizes) =
            (all.format, all.case, all.board, all.sizes);
        (keys.pieces, keys.set, keys.copies) = (all.piece, all.set, all.copies);
        (keys.omit, keys.leave, keys.goal) = (all.omit, all.leave, all.goal);
        (keys.grid, keys.wrap, keys.apart, keys.moves) = (all.grid, all.wrap, all.apart, all.moves);
        keys
    }
}

/// The name to show and the unpacked stream of a file, or of standard input for `-` and `None`.
/// A file that is known to be past the `limit` is refused unread.
pub fn open(path: Option<&Path>, limit: usize) -> Result<(String, Box<dyn Read>)> {
    let path = path.filter(|path| *path != Path::new("-"));
    let name = path.map_or("standard input".into(), shown);
    let failed = |error| Error::io(&name, error);
    let reader: Box<dyn Read> = match path {
        Some(path) => {
            Claim::Input(path.into()).stake()?;
            let file = File::open(path).map_err(failed)?;
            if file.metadata().map_err(failed)?.len() > limit as u64 {
                return Err(too_large(&name, limit));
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
    Ok((name, reader))
}

fn too_large(name: &str, limit: usize) -> Error {
    Error::TooLarge(format!("{name} is past the limit of {} MiB", limit >> 20))
}

/// The same, read whole.
pub fn read_bytes(path: Option<&Path>, limit: usize) -> Result<(String, Vec<u8>)> {
    let (name, reader) = open(path, limit)?;
    let failed = |error| Error::io(&name, error);
    let mut bytes = Vec::new();
    // Where memory runs out, this fails and does not abort.
    let mut reader = reader.take(limit as u64 + 1);
    while reader.by_ref().take(STEP as u64).read_to_end(&mut bytes).map_err(failed)? == STEP {
        memory::check(STEP, &format!("reading more of {name}"))?;
    }
    if bytes.len() > limit { Err(too_large(&name, limit)) } else { Ok((name, bytes)) }
}
