//! Cubes: cases of a region, each a list of placements that are made or not made.
//!
//! They speak of placements alone, which mean the same in every formula of the region. So each may
//! be refuted in a formula of its own: a solution lies in some cube, and is worth less than the
//! target there.

use std::io::BufRead;

use super::clauses::Lit;
use super::reading::{each_line, read_clause};
use crate::support::Result;

pub(crate) type Cube = Vec<Lit>;

/// The cube's line in its file, as in iCNF.
pub(crate) fn line(cube: &[Lit]) -> String {
    format!("a {}0", String::from_iter(cube.iter().map(|lit| format!("{lit} "))))
}

/// Every line is a cube, since a proof is known by the number of its line.
pub(crate) fn read(file: impl BufRead, placements: usize) -> Result<Vec<Cube>> {
    let mut cubes = Vec::new();
    each_line(file, |line| {
        let mut words = line.split_ascii_whitespace();
        ensure!(words.next() == Some("a"), "a cube starts with `a`");
        read_clause(words, placements).map(|cube| cubes.push(cube))
    })?;
    Ok(cubes)
}

/// Confirms that every choice of placements lies in one of `cubes`, which have to be the leaves of a
/// tree of decisions. Two that differ only in the sign of their last literal stand for the cube
/// without it, and sorting puts such twins side by side. The empty cube has to remain.
pub(crate) fn check_all_cases(mut cubes: Vec<&[Lit]>) -> Result<()> {
    cubes.sort_unstable();
    let mut single: Vec<&[Lit]> = Vec::new();
    for mut cube in cubes {
        while let [stem @ .., last] = cube
            && single.last().is_some_and(|twin| twin.split_last() == Some((&!*last, stem)))
        {
            single.pop();
            cube = stem;
        }
        single.push(cube);
    }
    match single.iter().max_by_key(|cube| cube.len()) {
        Some([]) => Ok(()),
        Some([stem @ .., last]) => Err(rejected!(
            "the cubes do not add up to all cases: `{}` is left over, with no `{}`",
            line(&[stem, &[*last]].concat()),
            line(&[stem, &[!*last]].concat())
        )),
        None => Err(rejected!("there is no cube")),
    }
}
