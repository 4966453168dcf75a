//! A name for each item of a reduction. No two are the same.

use std::collections::HashSet;

use super::Reduction;
use crate::puzzle::{Matrix, Problem};

/// A piece's tally has the piece's name, if that is free and `suits` the format.
pub(crate) fn of_items(
    problem: &Problem,
    whole: &Reduction,
    suits: fn(&str) -> bool,
) -> Vec<String> {
    if let Problem::Matrix(matrix) = problem {
        return of_matrix(matrix, whole);
    }
    let cover = &whole.cover;
    let is_solid = problem.board().is_some_and(|board| board.is_solid());
    let cell = |item: usize| match cover.sites.get(item) {
        Some(_) if item >= whole.open => format!("contact{}", item - whole.open + 1),
        Some([layer, row, column]) if is_solid => format!("l{layer}r{row}c{column}"),
        Some([_, row, column]) => format!("r{row}c{column}"),
        None => format!("hole{}", item + 1),
    };
    let mut names: Vec<String> = (0..cover.cells).map(cell).collect();
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    for tally in cover.cells..cover.items.len() {
        let own = match (problem, cover.users()[tally].first()) {
            (Problem::Board(puzzle), Some(&option)) => {
                Some(&puzzle.pieces()[whole.placement(option).piece].name)
            }
            _ => None,
        };
        let is_free = |own: &&String| !own.starts_with("kind_") && taken.insert(own.to_string());
        let own = own.filter(|own| suits(own)).filter(is_free).cloned();
        names.push(own.unwrap_or_else(|| format!("kind_{}", tally - cover.cells + 1)));
    }
    names
}

/// The reduction has the cells in the file's order, then one for each option that had none, then
/// the tallies. An item that is ever coloured is neither.
fn of_matrix(matrix: &Matrix, whole: &Reduction) -> Vec<String> {
    let entries = matrix.options.iter().flatten();
    let coloured: HashSet<u32> = entries.filter_map(|it| it.colour.map(|_| it.item)).collect();
    let (mut names, mut tallies) = (Vec::new(), Vec::new());
    for (item, _) in matrix.items.iter().zip(0..).filter(|(_, at)| !coloured.contains(at)) {
        let is_cell = item.uses.as_ref().is_none_or(|uses| *uses.end() == 1);
        if is_cell { &mut names } else { &mut tallies }.push(item.name.clone());
    }
    for cell in names.len()..whole.cover.cells {
        names.push(of_option(matrix, whole.placement(whole.cover.users()[cell][0]).piece));
    }
    names.extend(tallies);
    names
}

/// For what belongs to one option of a matrix. The space keeps it apart from the matrix's names.
pub(crate) fn of_option(matrix: &Matrix, index: usize) -> String {
    format!("option {}", matrix.option_number(index))
}
