//! Knuth's exact-cover format. Its solutions and the problem's correspond one to one.
//!
//! Knuth's programs drop an option that has no primary item. So a cell that may stay empty is
//! secondary only while every option has some other primary item. Otherwise it is primary, with
//! an option of its own that leaves it empty.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::Target;
use crate::cover::Cover;
use crate::input;
use crate::puzzle::{Goal, Matrix, Problem};
use crate::reduce::{Reduction, names};
use crate::support::{Error, Result, Watch};

/// Knuth's programs take no longer names.
const MAX_NAME_BYTES: usize = 8;

/// Whether the file has costs, as for Knuth's DLX5. It then asks for the least, and has every solution.
pub(super) fn holds_costs(target: Target, problem: &Problem) -> bool {
    target == Target::Dlx
        && matches!((problem, problem.goal()), (_, Goal::Cost) | (Problem::Matrix(_), Goal::Fewest))
}

pub(super) fn text(
    problem: &Problem,
    whole: &Reduction,
    at_least: u64,
    watch: &Watch,
) -> Result<String> {
    let _claim = watch.claim(12 * whole.cover.bytes(), "the DLX text")?;
    let mut matrix = match problem {
        Problem::Matrix(matrix) if matrix.has_values() => {
            return Err(cannot("add up the values of options"));
        }
        _ if at_least > 0 && holds_costs(Target::Dlx, problem) => {
            return Err(cannot("bound a sum of costs"));
        }
        Problem::Matrix(matrix) if matrix.goal() == Goal::Fewest => {
            let mut priced = matrix.clone().with_goal(Goal::Tile)?;
            (0..matrix.option_count()).try_for_each(|option| priced.set_cost(option, 1))?;
            priced
        }
        Problem::Matrix(matrix) => matrix.clone(),
        _ => matrix(problem, whole, at_least, watch)?,
    };
    Ok(shorten_names(&mut matrix, watch)? + &input::write_as(&[matrix.into()], input::Format::Dlx)?)
}

fn cannot(what: &str) -> Error {
    Error::Unsupported(format!("DLX cannot {what}; dimacs, wcnf, opb and lp can"))
}

/// A long name gives way to its start and a serial number, so the matrix is then fit only for writing.
/// Returns the comments that say so.
fn shorten_names(matrix: &mut Matrix, watch: &Watch) -> Result<String> {
    let taken: HashSet<String> = matrix.items.iter().map(|item| item.name.clone()).collect();
    let (mut renamed, mut serial) = (String::new(), 0_usize);
    for item in matrix.items.iter_mut().filter(|item| item.name.len() > MAX_NAME_BYTES) {
        let short = loop {
            watch.check_at(serial)?;
            serial += 1;
            let end = format!("_{serial:x}");
            let start = item.name.chars().filter(char::is_ascii_alphanumeric);
            let short = String::from_iter(start.take(MAX_NAME_BYTES.saturating_sub(end.len())));
            if let Some(free) = Some(short + &end).filter(|short| !taken.contains(short)) {
                break free;
            }
        };
        renamed += &format!("| renamed {short} {}\n", serde_json::json!(item.name));
        item.name = short;
    }
    watch.check().map(|()| renamed)
}

/// How many pieces a solution worth `at_least` has, unless any number will do.
fn pieces(problem: &Problem, cover: &Cover, at_least: u64) -> Result<Option<RangeInclusive<u32>>> {
    let (value, options) =
        (cover.values.first().copied().unwrap_or(1), cover.option_count() as u32);
    let needed = match (problem.goal(), problem.worth_for(at_least)) {
        _ if at_least == 0 => return Ok(None),
        (Goal::Fewest, Some(most)) => return Ok(Some(0..=most.min(options.into()) as u32)),
        (Goal::Fewest, None) => u64::MAX,
        _ if cover.values.iter().any(|&other| other != value) => {
            return Err(cannot("add up pieces of different worth"));
        }
        _ if value == 0 => u64::MAX,
        _ => at_least.div_ceil(value.into()),
    };
    let needed = needed.min(u64::from(options) + 1) as u32;
    Ok(Some(needed..=options.max(needed)))
}

fn matrix(problem: &Problem, whole: &Reduction, at_least: u64, watch: &Watch) -> Result<Matrix> {
    let (cover, options) = (&whole.cover, whole.cover.option_count());
    let pieces = pieces(problem, cover, at_least)?;

    let names = names::of_items(problem, whole, |name| {
        !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !["pieces", "nothing"].contains(&name)
    });
    let is_demanding =
        |item: u32| cover.items[item as usize].min > 0 || cover.items[item as usize].max > 1;
    let needs_fillers = pieces.is_none()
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
    if let Some(range) = pieces.clone() {
        matrix.add_primary("pieces", range)?;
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
        let names = items.iter().map(|&item| names[item as usize].as_str());
        let names = names.chain(pieces.as_ref().map(|_| "pieces"));
        let added = matrix.add_option(names.map(|name| (name, None)))?;
        if problem.goal() == Goal::Cost {
            matrix.set_cost(added, problem.value_of(&whole.placement(option as u32)) as u32)?;
        }
    }
    for (item, name) in items().filter(|&(item, _)| is_filled(item)) {
        watch.check_at(item as usize)?;
        matrix.add_option([(name.as_str(), None)])?;
    }
    Ok(matrix)
}
