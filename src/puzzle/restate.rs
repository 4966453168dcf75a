//! Tells which rule to state so that a puzzle is the one that some stored work belongs to.

use itertools::{Itertools, chain, iproduct};

use super::{Apart, Copies, Goal, Moves, Problem, Puzzle, Wrap};

/// Each guess is written out in full, which for a larger puzzle would keep a message waiting.
const MAX_CELLS: usize = 200_000;
const USUAL_COPIES: &[Copies] = &[Copies::exactly(1), Copies::at_most(1), Copies::ANY];

impl Problem {
    /// The end of a message that says "is for another problem": the keys under which `is_stored`
    /// holds, or nothing. Stored work may keep only a digest, so the few values are all tried.
    pub(crate) fn restated(&self, is_stored: impl Fn(&Self) -> bool) -> String {
        let Self::Board(puzzle) = self else { return String::new() };
        let cells: usize = puzzle.pieces.iter().map(|piece| piece.shape.cells().len()).sum();
        if cells + puzzle.board.cell_count() > MAX_CELLS {
            return String::new();
        }
        let found = guesses(puzzle).find_map(|(keys, it)| is_stored(&it.into()).then_some(keys));
        match found {
            Some(keys) => format!(": it opens with {keys}"),
            None if puzzle.pieces.iter().all(|it| it.copies.max <= Some(1)) => String::new(),
            None => {
                " (if this file lists a shape twice, `version = 2` keeps those apart, as earlier \
                     releases did)"
                    .into()
            }
        }
    }
}

fn key(name: &str, value: impl std::fmt::Display) -> String {
    format!("`{name} = \"{value}\"`")
}

/// Puzzles that differ in one rule, or in moves and copies, each after the keys that make it.
fn guesses(puzzle: &Puzzle) -> impl Iterator<Item = (String, Puzzle)> {
    // Pieces beside a set that flips by default have moves of their own, until moves are stated.
    let mut plain = puzzle.clone();
    plain.pieces.iter_mut().for_each(|it| _ = it.moves.take_if(|moves| *moves == Moves::Rotate));
    let moved = iproduct!([puzzle.clone(), plain], Moves::ALL)
        .map(|(puzzle, &it)| (key("moves", it), puzzle.with_moves(it)));
    let goals = Goal::ALL.iter().map(|&it| (key("goal", it), puzzle.clone().with_goal(it)));
    let aparts = Apart::ALL.iter().map(|&it| (key("apart", it), puzzle.clone().with_apart(it)));
    let wrapped = |&it: &Wrap| Some((key("wrap", it), puzzle.clone().with_wrap(it).ok()?));
    // Of pieces with various copies, those that have a default are taken to have none of their own.
    let bases = chain([(None, puzzle.clone())], moved.clone().map(|(keys, it)| (Some(keys), it)));
    let defaults = USUAL_COPIES.chunks(1).chain([USUAL_COPIES]);
    let copied = iproduct!(bases, defaults, USUAL_COPIES).map(|((keys, mut other), from, &to)| {
        let pieces = other.pieces.iter_mut().filter(|piece| from.contains(&piece.copies));
        pieces.for_each(|piece| piece.copies = to);
        (chain(keys, [key("copies", to)]).join(" and "), other)
    });
    chain!(moved, goals, aparts, Wrap::ALL.iter().filter_map(wrapped), copied)
}
