//! Incremental CNF: the clauses, then cubes that exclude each other and together miss nothing.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::header::Header;
use crate::cover::Cover;
use crate::sat::{Cnf, Lit, write_clause};
use crate::support::{Result, Watch};

const MAX_CUBES: usize = 1 << 20;

/// Splits on the first undecided cell: each option that covers it, or none of them.
pub(super) fn cubes(cover: &Cover, wanted: usize, watch: &Watch) -> Result<Vec<Vec<Lit>>> {
    let anchored = cover.anchored();
    let overlap =
        |a: u32, b: u32| cover.cells_of(a).iter().any(|cell| cover.cells_of(b).contains(cell));
    let mut growing = VecDeque::from([(0, Vec::<Lit>::new())]);
    let mut finished = Vec::new();
    while growing.len() + finished.len() < wanted.min(MAX_CUBES)
        && let Some((first_cell, cube)) = growing.pop_front()
    {
        watch.check()?;
        let taken = || cube.iter().filter(|lit| lit.is_positive()).map(|lit| lit.variable() as u32);
        let fits = |&option: &u32| taken().all(|other| !overlap(option, other));
        let split = (first_cell..cover.cells)
            .map(|cell| {
                (cell, anchored[cell].clone().filter(fits).map(Lit::positive).collect::<Vec<_>>())
            })
            .find(|(_, options)| !options.is_empty());
        let Some((cell, options)) = split else {
            finished.push(cube);
            continue;
        };
        growing.extend(options.iter().map(|&option| (cell + 1, [&cube[..], &[option]].concat())));
        growing.push_back((
            cell + 1,
            cube.iter().copied().chain(options.iter().map(|&lit| !lit)).collect(),
        ));
    }
    finished.extend(growing.into_iter().map(|(_, cube)| cube));
    Ok(finished)
}

pub(super) fn write(
    header: &Header,
    cnf: &Cnf,
    cubes: &[Vec<Lit>],
    out: &mut dyn Write,
) -> io::Result<()> {
    header.write("c", out)?;
    writeln!(out, "p inccnf")?;
    cnf.clauses().try_for_each(|clause| write_clause("", clause, out))?;
    cubes.iter().try_for_each(|cube| write_clause("a ", cube, out))
}
