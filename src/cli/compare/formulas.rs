//! Formula files among the inputs of `compare`. Their content decides, whatever their names.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use polycover::compare::Instance;
use polycover::sat::Cnf;
use polycover::{Error, Result};

use crate::cli::claims::shown;
use crate::cli::{packed, within};

/// How far into a file its problem line is looked for.
const MAX_PREAMBLE: u64 = 1 << 30;

pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(packed::unpack(File::open(path)?)?.0)
}

pub fn read(path: &Path) -> Result<Cnf> {
    let source = open(path).map_err(|error| Error::io(path, error))?;
    Cnf::read(BufReader::new(source)).map_err(|error| match error {
        Error::Io { source, .. } => Error::io(path, source),
        _ => within(shown(path), error),
    })
}

/// An instance for each file, or `None` if they are not formulas.
pub fn instances(files: &[PathBuf]) -> Result<Option<Vec<Instance>>> {
    let (formulas, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| is_formula(file));
    match (formulas.first(), others.first()) {
        (None, _) => return Ok(None),
        (Some(formula), Some(other)) => {
            other.metadata().map_err(|error| Error::io(other, error))?;
            let (formula, other) = (shown(formula), shown(other));
            return Err(Error::Invalid(format!(
                "{formula} is a formula and {other} is not; compare on each kind by itself"
            )));
        }
        _ => {}
    }
    let instance =
        |file: &PathBuf| Ok(Instance::formula(file.display().to_string(), file, &read(file)?));
    files.iter().map(instance).collect::<Result<_>>().map(Some)
}

/// Other kinds of formula count too, so that they are refused for what they are.
fn is_formula(path: &Path) -> bool {
    // A pipe can be read only once.
    let Some(Ok(source)) = path.is_file().then(|| open(path)) else { return false };
    let lines = BufReader::new(source.take(MAX_PREAMBLE)).split(b'\n').map_while(Result::ok);
    let mut lines = lines.map(|line| String::from_utf8_lossy(&line).replace('\u{feff}', ""));
    let first = lines.find(|line| line.trim_start().starts_with(|c| c != 'c')).unwrap_or_default();
    let words: Vec<_> = first.split_whitespace().take(3).collect();
    let is_number = |word: &str| word.parse::<i64>().is_ok();
    matches!(words[..], ["p", "cnf" | "wcnf", count] | ["*", "#variable=", count] if is_number(count))
        || path.extension().is_some_and(|name| name == "cnf" || name == "wcnf")
}
