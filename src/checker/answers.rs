//! The rules that an answer must obey, for each kind of problem.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::replace;

use itertools::Itertools;

use super::geometry::{at_origin, contacts, forms, forms_of, groups, laid};
use crate::puzzle::{Cell, HoleFilling, Matrix, Moves, Piece, Placement, Problem, Puzzle, Spot};
use crate::support::Result;

/// Gives a sorted answer's value, or the first rule that it breaks.
pub(super) type Rules<'a> = Box<dyn Fn(&mut [Placement]) -> Result<u64> + Send + Sync + 'a>;

pub(super) fn rules(problem: &Problem) -> Rules<'_> {
    match problem {
        Problem::Board(puzzle) => board_rules(puzzle),
        Problem::Holes(filling) => filling_rules(filling),
        Problem::Matrix(matrix) => Box::new(|answer| check_cover(matrix, answer)),
    }
}

fn board_rules(puzzle: &Puzzle) -> Rules<'_> {
    let (board, pieces) = (puzzle.board(), puzzle.pieces());
    let forms = Vec::from_iter(pieces.iter().map(|it| Vec::from_iter(forms_of(puzzle, it))));
    let spot = |cell| if puzzle.must_cover(cell) { Spot::Required } else { board.spot(cell) };
    let spots = Vec::from_iter(board.cells().map(spot));
    Box::new(move |answer| {
        // A cell is blocked once it is covered.
        let (mut left, mut copies, mut value) = (spots.clone(), vec![0_u32; pieces.len()], 0);
        for &Placement { piece: index, ref cells } in &*answer {
            let piece = pieces.get(index).ok_or_else(|| rejected!("there is no piece {index}"))?;
            let name = &piece.name;
            for &cell in cells {
                let at = board.index(cell).filter(|&at| spots[at] != Spot::Blocked);
                let at = at.ok_or_else(|| rejected!("cell {cell} is blocked or outside the board"));
                let before = replace(&mut left[at?], Spot::Blocked);
                ensure!(before != Spot::Blocked, "cell {cell} is covered twice");
                let is_within = piece.may_cover(cell);
                ensure!(is_within, "cell {cell} is outside the region of piece `{name}`");
            }
            let is_form = is_among(puzzle, &forms[index], cells);
            let listed = cells.iter().format(", ");
            ensure!(is_form, "cells [{listed}] are no allowed form of piece `{name}`");
            copies[index] += 1;
            value += u64::from(puzzle.value_of(piece));
        }
        check_company(puzzle, answer)?;
        for (Piece { name, copies, .. }, used) in pieces.iter().zip(copies) {
            let is_in_range = (copies.min..=copies.max.unwrap_or(u32::MAX)).contains(&used);
            ensure!(is_in_range, "piece `{name}` is used {used} times, outside its range");
        }
        let empty = left.iter().position(|&spot| spot == Spot::Required);
        match empty.and_then(|at| board.cells().nth(at)) {
            Some(cell) => Err(rejected!("cell {cell} must be covered but is empty")),
            None => Ok(value),
        }
    })
}

/// Whether the sorted `cells`, which lie on the board, are one of the sorted `forms`.
fn is_among(puzzle: &Puzzle, forms: &[Vec<Cell>], cells: &[Cell]) -> bool {
    if puzzle.wrap().is_none() {
        let own = at_origin(puzzle.grid(), cells);
        return forms.binary_search_by(|form| form.iter().copied().cmp(own.clone())).is_ok();
    }
    let lies_on = |form: &Vec<Cell>, start: Cell| {
        let inside = |cell| cells.binary_search(&cell).ok();
        let hit = laid(puzzle, form, start).and_then(|laid| laid.map(inside).collect());
        hit.is_some_and(|hit: BTreeSet<usize>| hit.len() == cells.len())
    };
    let mut forms = forms.iter().filter(|form| form.len() == cells.len());
    forms.any(|form| cells.iter().any(|&start| lies_on(form, start)))
}

/// The placed pieces are all there, and no pieces touch that may not.
fn check_company(puzzle: &Puzzle, answer: &[Placement]) -> Result<()> {
    for Placement { piece, cells } in puzzle.placed() {
        let found = answer.binary_search_by_key(&(cells, piece), |it| (&it.cells, &it.piece));
        let name = &puzzle.pieces()[*piece].name;
        ensure!(found.is_ok(), "piece `{name}` was placed at {}, but is not there", cells[0]);
    }
    let mut holders = HashMap::new();
    for (index, placement) in answer.iter().enumerate().take_while(|_| puzzle.apart().is_some()) {
        for &cell in &placement.cells {
            for place in contacts(puzzle, cell) {
                let (holder, other) = *holders.entry(place).or_insert((index, cell));
                ensure!(holder == index, "pieces touch at cells {other} and {cell}");
            }
        }
    }
    Ok(())
}

/// These also give each placement a piece of its own. The value is the number of filled cells.
fn filling_rules(filling: &HoleFilling) -> Rules<'static> {
    let shape = |cells: &[Cell]| forms(cells, Moves::Rotate, false);
    let stocks = groups(filling.table()).iter().map(|it| shape(it)).zip(0..).into_group_map();
    let holes: HashSet<_> = groups(filling.board()).into_iter().collect();
    Box::new(move |answer| {
        let (mut left, mut previous, mut value) = (HashMap::new(), None, 0);
        for Placement { piece, cells } in answer {
            let first = *cells.first().ok_or_else(|| rejected!("a piece has no cell"))?;
            ensure!(holes.contains(cells), "the piece at {first} is not one whole hole");
            ensure!(previous.replace(first) != Some(first), "the hole at {first} is filled twice");
            let stock = |shape: &_| stocks.get(shape).into_iter().flatten();
            let none = || rejected!("the table has no piece left for the hole at {first}");
            *piece = *left.entry(shape(cells)).or_insert_with_key(stock).next().ok_or_else(none)?;
            value += cells.len() as u64;
        }
        Ok(value)
    })
}

/// The rules of exact cover with colours and multiplicities.
fn check_cover(matrix: &Matrix, answer: &[Placement]) -> Result<u64> {
    let (mut uses, mut previous) = (vec![(0_u32, None); matrix.items.len()], None);
    for &Placement { piece, ref cells } in answer {
        let option = matrix.options.get(piece).filter(|_| cells.is_empty());
        let name = || matrix.option_label(piece);
        let option = option.ok_or_else(|| rejected!("there is no option {}", name()))?;
        ensure!(previous.replace(piece) != Some(piece), "option {} is chosen twice", name());
        for entry in option {
            let (item, (used, colour)) = (entry.item as usize, uses[entry.item as usize]);
            let is_free = used == 0 || matrix.is_primary(entry.item);
            let agrees = colour.is_some() && colour == entry.colour;
            ensure!(is_free || agrees, "options clash on item `{}`", matrix.items[item].name);
            uses[item] = (used + 1, entry.colour);
        }
    }
    for (item, (used, _)) in matrix.items.iter().zip(uses) {
        let is_in_range = item.uses.as_ref().is_none_or(|range| range.contains(&used));
        ensure!(is_in_range, "item `{}` is used {used} times, outside its range", item.name);
    }
    Ok(answer.iter().map(|made| u64::from(matrix.value_of(made.piece))).sum())
}
