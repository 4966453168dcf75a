//! Knuth's exact-cover format. Its solutions and the problem's correspond one to one.
//!
//! Knuth's programs drop an option that has no primary item. So a cell that may stay empty is
//! secondary only while every option has some other primary item. Otherwise it is primary, with
//! an option of its own that leaves it empty.

use std::collections::HashSet;

use crate::input::{self, Format};
use crate::puzzle::{Matrix, Problem};
use crate::reduce::Reduction;
use crate::support::{Error, Result, Watch};

pub(super) fn text(
    problem: &Problem,
    whole: &Reduction,
    at_least: Option<u64>,
    watch: &Watch,
) -> Result<String> {
    let _claim = watch.claim(12 * whole.cover.bytes(), "the DLX text")?;
    let matrix = match problem {
        Problem::Matrix(_) => problem.clone(),
        _ => matrix(problem, whole, at_least.unwrap_or(0), watch)?.into(),
    };
    watch.check()?;
    input::write_as(&[matrix], Format::Dlx)
}

fn matrix(problem: &Problem, whole: &Reduction, at_least: u64, watch: &Watch) -> Result<Matrix> {
    let cover = &whole.cover;
    let value = cover.values.first().copied().unwrap_or(1);
    if at_least > 0 && cover.values.iter().any(|&other| other != value) {
        return Err(Error::Unsupported(
            "DLX cannot add up pieces of different worth; dimacs, wcnf, opb and lp can".into(),
        ));
    }
    let options = cover.option_count() as u32;
    let needed = if value == 0 {
        at_least.saturating_mul(u64::MAX)
    } else {
        at_least.div_ceil(value.into())
    };
    let needed = needed.min(u64::from(options) + 1) as u32;

    let names = names(problem, whole);
    let is_demanding =
        |item: u32| cover.items[item as usize].min > 0 || cover.items[item as usize].max > 1;
    let needs_fillers = needed == 0
        && (options == 0 && cover.demands_nothing()
            || cover.options.iter().any(|items| !items.iter().copied().any(is_demanding)));
    let is_filled =
        |item: u32| needs_fillers && !is_demanding(item) && (item as usize) < cover.cells;
    let is_primary = |item: u32| is_demanding(item) || is_filled(item);

    let mut matrix = Matrix::new();
    let items = || (0..).zip(&names);
    for (item, name) in items().filter(|&(item, _)| is_primary(item)) {
        watch.check_at(item as usize)?;
        let range = cover.items[item as usize];
        matrix.add_primary(name, if is_filled(item) { 1..=1 } else { range.min..=range.max })?;
    }
    if needed > 0 {
        matrix.add_primary("pieces", needed..=options.max(needed))?;
    } else if !items().any(|(item, _)| is_primary(item)) {
        // The format needs a primary item even where the only solution is the empty one.
        matrix.add_primary("nothing", 1..=1)?;
        matrix.add_option([("nothing", None)])?;
    }
    for (item, name) in items().filter(|&(item, _)| !is_primary(item)) {
        watch.check_at(item as usize)?;
        matrix.add_secondary(name)?;
    }
    for (option, items) in cover.options.iter().enumerate() {
        watch.check_at(option)?;
        let names = items.iter().rev().map(|&item| names[item as usize].as_str()).rev();
        matrix
            .add_option(names.chain((needed > 0).then_some("pieces")).map(|name| (name, None)))?;
    }
    for (item, name) in items().filter(|&(item, _)| is_filled(item)) {
        watch.check_at(item as usize)?;
        matrix.add_option([(name.as_str(), None)])?;
    }
    Ok(matrix)
}

/// Knuth's programs take names of up to 8 characters, which these keep to on all but huge boards.
fn names(problem: &Problem, whole: &Reduction) -> Vec<String> {
    let cover = &whole.cover;
    let is_solid = problem.board().is_some_and(|board| board.is_solid());
    let cell = |item: usize| match cover.sites.get(item) {
        Some([layer, row, column]) if is_solid => format!("l{layer}r{row}c{column}"),
        Some([_, row, column]) => format!("r{row}c{column}"),
        None => format!("hole{}", item + 1),
    };
    let mut names: Vec<String> = (0..cover.cells).map(cell).collect();
    let mut taken: HashSet<String> =
        names.iter().cloned().chain(["pieces".into(), "nothing".into()]).collect();
    for tally in cover.cells..cover.items.len() {
        let own = match (problem, cover.users()[tally].first()) {
            (Problem::Board(puzzle), Some(&option)) => {
                &puzzle.pieces()[whole.placement(option).piece].name
            }
            _ => "",
        };
        let is_usable =
            (1..=8).contains(&own.len()) && own.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_free = is_usable && taken.insert(own.into());
        names.push(if is_free { own.into() } else { format!("kind_{}", tally - cover.cells + 1) });
    }
    names
}
