//! Tells which rule to state so that a puzzle is the one that some stored work belongs to.

use super::{Apart, Copies, Goal, Moves, Problem, Puzzle, Wrap};

/// Each guess is written out in full, which for a larger puzzle would keep a message waiting.
const MAX_CELLS: usize = 200_000;

impl Problem {
    /// The end of a message that says "is for another problem": the keys under which `is_stored`
    /// holds, or nothing. Stored work may keep only a digest, so the few values are all tried.
    pub(crate) fn restated(&self, is_stored: impl Fn(&Self) -> bool) -> String {
        let Self::Board(puzzle) = self else { return String::new() };
        let cells: usize = puzzle.pieces.iter().map(|piece| piece.shape.cells().len()).sum();
        if cells + puzzle.board.cell_count() > MAX_CELLS {
            return String::new();
        }
        let moved = other_moves(puzzle);
        let copied =
            [(Vec::new(), puzzle.clone())].into_iter().chain(moved.clone()).flat_map(other_copies);
        let guesses = moved.into_iter().chain(other_rules(puzzle)).chain(copied);
        let mut found = guesses.filter_map(|(keys, it)| is_stored(&it.into()).then_some(keys));
        let may_be_gathered =
            puzzle.pieces.iter().any(|it| it.copies.max.is_some_and(|max| max > 1));
        match found.next() {
            Some(keys) => format!(": it opens with {}", keys.join(" and ")),
            None if may_be_gathered => {
                " (if this file lists a shape twice, `version = 2` keeps those apart, as earlier \
                 releases did)"
                    .into()
            }
            None => String::new(),
        }
    }
}

/// The keys that make a puzzle, and that puzzle.
type Guess = (Vec<String>, Puzzle);

fn key(name: &str, value: impl std::fmt::Display) -> Vec<String> {
    vec![format!("`{name} = \"{value}\"`")]
}

fn other_rules(puzzle: &Puzzle) -> Vec<Guess> {
    let goals = Goal::ALL.iter().map(|&it| (key("goal", it), puzzle.clone().with_goal(it)));
    let aparts = Apart::ALL.iter().map(|&it| (key("apart", it), puzzle.clone().with_apart(it)));
    let wrapped = |&it: &Wrap| Some((key("wrap", it), puzzle.clone().with_wrap(it).ok()?));
    goals.chain(aparts).chain(Wrap::ALL.iter().filter_map(wrapped)).collect()
}

/// Pieces beside a set that flips by default have moves of their own, until moves are stated.
fn other_moves(puzzle: &Puzzle) -> Vec<Guess> {
    let mut plain = puzzle.clone();
    for piece in &mut plain.pieces {
        piece.moves.take_if(|moves| *moves == Moves::Rotate);
    }
    let all = [puzzle, &plain].into_iter().flat_map(|puzzle| {
        Moves::ALL.iter().map(|&it| (key("moves", it), puzzle.clone().with_moves(it)))
    });
    all.collect()
}

/// Of pieces with various copies, those that have a default are taken to have none of their own.
fn other_copies((keys, puzzle): Guess) -> Vec<Guess> {
    let usual = [Copies::exactly(1), Copies::at_most(1), Copies::ANY];
    let guess = |from: &[Copies], to: Copies| {
        let mut other = puzzle.clone();
        for piece in other.pieces.iter_mut().filter(|piece| from.contains(&piece.copies)) {
            piece.copies = to;
        }
        ([keys.clone(), key("copies", to)].concat(), other)
    };
    usual.chunks(1).chain([&usual[..]]).flat_map(|from| usual.map(|to| guess(from, to))).collect()
}
