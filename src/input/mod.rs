//! Reads problems from text and writes them back, a file per format.
//!
//! Readers forgive what cannot change the meaning, such as encodings, spacing and titles, and
//! refuse the rest with its line. Time and memory grow in proportion to the text.

// What callers see.
mod cases;
mod notes;
mod overrides;
mod write;

// What every reader uses, and the choice of one.
mod detect;
mod fault;
mod foreign;
mod quota;
mod text;

// Puzzle files: their values, what their keys mean, and how they are written.
mod defaults;
mod json;
mod lookup;
mod naming;
mod pieces;
mod placed;
mod puzzle_file;
mod schema;
mod sets;
mod tree;

// The boards and shapes in them.
mod drawing;
mod figures;
mod inverted;
mod layout;
mod printed;
mod shapes;
mod size;

// The judges' and BurrTools' files.
mod brackets;
mod burrtools;
mod fill;
mod judge;
mod xml;

// Matrices.
mod columns;
mod dlx;
mod dlx_head;
mod matrix;
mod named_sets;
mod options;
mod orlib;
mod rows;

#[cfg(feature = "packed")]
pub use crate::support::packed::{unpack, unpacked};
pub use crate::support::text::decode_text;
pub use cases::{Case, Stated};
pub use detect::format_by_name;
pub use notes::{Note, Notes, Outcome};
pub use overrides::Overrides;
pub use sets::sets;
pub use shapes::{board, pieces};
pub use size::Sizes;
pub use write::{write, write_as};

pub(crate) use judge::boardcover_puzzle;
pub(crate) use quota::{MAX_BOARD_CELLS, MAX_CASES};
pub(crate) use shapes::letter_name;
pub(crate) use write::first_form;

use crate::puzzle::Problem;
use crate::support::{Error, InputError, Limits, Result, Watch, named_enum};
use fault::Fault;
use quota::Quota;

/// The size of the largest file that is read.
pub const MAX_BYTES: usize = 64 << 20;

named_enum! {
    /// A kind of input file.
    Format, "format" {
        /// algospot's BOARDCOVER2: the most copies of one block.
        Boardcover2 = "boardcover2",
        /// algospot's BOARDCOVER: tilings by L trominoes.
        Boardcover = "boardcover",
        /// Hole filling: a `game_board` and a `table` of zeros and ones.
        Fill = "fill",
        /// A puzzle in TOML.
        Toml = "toml",
        /// Puzzles in JSON, with the same keys as in TOML.
        Json = "json",
        /// Knuth's exact-cover files, with colours, multiplicities and costs.
        Dlx = "dlx",
        /// Exact cover as rows of 0 and 1, with commas, semicolons, tabs, spaces or nothing between.
        Matrix = "matrix",
        /// The XML of a BurrTools puzzle on the cubic grid, once unpacked. It is not written.
        Burrtools = "burrtools",
        /// Exact cover as lines such as `name: item item`. It is not written.
        Sets = "sets",
        /// Set partitioning with costs, as in the OR-Library. It is not written.
        Orlib = "orlib",
    }
}

impl Format {
    /// The most bytes that reading a text of this length takes.
    fn memory(self, length: usize) -> usize {
        let of_matrix = 8 * length + (20 * length).min(160 << 20);
        match self {
            Self::Boardcover2 | Self::Boardcover | Self::Fill => 3 * length,
            Self::Toml => 60 * length,
            // One document at a time is a tree, and its size has a limit.
            Self::Json => 4 * length + (54 * length).min(90 << 20),
            Self::Burrtools => 4 * length + (40 * length).min(300 << 20),
            Self::Dlx | Self::Matrix | Self::Orlib => of_matrix,
            Self::Sets => 2 * of_matrix,
        }
    }
}

/// What a file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// The format that it was read as.
    pub format: Format,
    /// Its problems, of which there is at least one.
    pub cases: Vec<Problem>,
    /// What was skipped or assumed, for the user to see.
    pub warnings: Vec<String>,
}

/// Reads a file's bytes. Without a `format`, the content decides. [`Overrides::cases`] also takes
/// other keys than the file's, and limits.
///
/// The error is [`Error::Input`] or [`Error::TooLarge`].
///
/// ```
/// use polycover::input::{Format, read};
///
/// let input = read(b"1\n2 3 1 2\n..#\n...\n##\n", None)?;
/// assert_eq!((input.format, input.cases.len()), (Format::Boardcover2, 1));
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn read(bytes: &[u8], format: Option<Format>) -> Result<Input> {
    let overrides = Overrides { format, ..Overrides::default() };
    read_file(bytes, &overrides, Limits::default().start())
}

fn read_file(bytes: &[u8], keys: &Overrides, watch: Watch) -> Result<Input> {
    let mut quota = Quota::new(watch);
    quota::within("bytes in a file", bytes.len(), MAX_BYTES)?;
    foreign::refuse_binary(bytes)?;
    quota.check_memory(2 * bytes.len())?;
    let (file, guessed) = crate::support::text::decode(bytes)?;
    if let Some(encoding) = guessed {
        quota::within("bytes of decoded text", file.len(), MAX_BYTES)?;
        quota.warn("", || format!("the file is not UTF-8, and was read as {encoding}"));
    }
    match read_text(&file, keys, &mut quota).map_err(|fault| fault.located(&file)) {
        Ok((format, cases)) => Ok(Input { format, cases, warnings: quota.into_warnings(&file) }),
        Err(Error::Stopped) if quota.watch.ran_short() => {
            Err(Error::TooLarge("reading it would pass the memory limit".into()))
        }
        Err(error) => Err(error),
    }
}

fn read_text(
    file: &str,
    keys: &Overrides,
    quota: &mut Quota,
) -> fault::Result<(Format, Vec<Problem>)> {
    let text = detect::unfence(file, quota)?;
    if text::lines(text).next().is_none() {
        return Err(Error::from(InputError::whole("the input is empty")).into());
    }
    let format = keys.format.map_or_else(|| detect::format(text), Ok);
    let read = format.and_then(|format| Ok((format, read_cases(text, format, keys, quota)?)));
    let is_doubtful = match &read {
        // Numbers under a title can pass for an exact cover, so success there proves little.
        Ok((Format::Dlx | Format::Matrix | Format::Sets, _)) => {
            keys.format.is_none() && quota.has_warnings()
        }
        Ok(_) | Err(Fault { error: Error::Stopped, .. }) => return read,
        Err(_) => true,
    };
    if is_doubtful {
        foreign::refuse_by_signature(text)?;
    }
    if read.is_err() && keys.format.is_none() {
        foreign::refuse_lookalike(text)?;
    }
    read.map_err(|fault| fault.ending(text))
}

/// At least one case.
fn read_cases(
    text: &str,
    format: Format,
    keys: &Overrides,
    quota: &mut Quota,
) -> fault::Result<Vec<Problem>> {
    quota.check_memory(format.memory(text.len()))?;
    let cases = match format {
        // These read the caller's keys with their own. The other formats get them afterwards.
        Format::Toml => return schema::read_toml(text, keys, quota),
        Format::Json => return schema::read_json(text, keys, quota),
        Format::Boardcover2 | Format::Boardcover => judge::read(text, format, quota)?,
        Format::Fill => fill::read(text, quota)?,
        Format::Burrtools => burrtools::read(text, keys.case, quota)?,
        Format::Dlx => vec![dlx::read(text, keys.format.is_none(), quota)?.into()],
        Format::Matrix => vec![matrix::read(text, quota)?.into()],
        Format::Sets => vec![named_sets::read(text, quota)?.into()],
        Format::Orlib => vec![orlib::read(text, quota)?.into()],
    };
    let cases = cases.into_iter().map(|case| keys.adjust(case, format));
    let cases: Vec<Problem> = cases.collect::<Result<_>>()?;
    // Costs that are too large together are blamed on the dearest.
    match quota.dearest.map(|(_, place)| (cases[0].check_worths(), place)) {
        Some((Err(error @ Error::TooLarge(_)), place)) => Err(Fault::from(error).on(place)),
        _ => Ok(cases),
    }
}
