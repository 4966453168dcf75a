//! `problem.opb`, the model for outside checkers. No claim here rests on it, but theirs do. So it
//! has to be this problem, with no comment that is not known to be true.

mod comments;
mod rows;

use std::io::{BufRead, BufReader};
use std::path::Path;

use self::comments::Comments;
use self::rows::Rows;
use super::audit::{open, unreadable};
use crate::checker::regions::atlas::Atlas;
use crate::puzzle::Problem;
use crate::support::{Result, Watch, Watched};

pub(crate) const FILE_NAME: &str = "problem.opb";

/// Says what was checked, if the folder holds a model. `statement` is the problem's.
pub(super) fn check_model(
    problem: &Problem,
    statement: &str,
    atlas: Option<&Atlas>,
    folder: &Path,
    watch: &Watch,
) -> Result<Option<String>> {
    let path = folder.join(FILE_NAME);
    if !path.exists() {
        return Ok(None);
    }
    let atlas = match atlas {
        Some(atlas) => atlas,
        None => &Atlas::new(problem, watch)?,
    };
    let file = open(&path).map_err(|error| unreadable(&path, error))?;
    let length = file.metadata().map_or(0, |file| file.len() as usize);
    drop(watch.claim(length.saturating_mul(3), "the OPB model")?);
    match compare(problem, statement, atlas, BufReader::new(Watched::new(file, watch))) {
        Ok(()) => Ok(Some(format!("that {FILE_NAME} is this problem"))),
        Err(fault) => {
            watch.check()?;
            Err(unreadable(&path, format_args!("it is not this problem's model: {fault}")))
        }
    }
}

fn compare(
    problem: &Problem,
    statement: &str,
    atlas: &Atlas,
    file: impl BufRead,
) -> Result<(), String> {
    let mut comments = Comments::new(problem, atlas);
    let mut rows = Rows::new(atlas);
    for (line, number) in file.lines().zip(1_u64..) {
        let line = line.map_err(|error| error.to_string())?;
        match line.strip_prefix('*') {
            Some(comment) => comments.read(comment.trim()),
            None => rows.read(&line),
        }
        .map_err(|why| format!("line {number}: {why}"))?;
    }
    let variables = comments.finish(statement, rows.size())?;
    rows.finish(problem.goal(), &variables)
}
