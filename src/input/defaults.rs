//! What a puzzle means where neither its file nor its caller says. No other place has such a default.

use super::fault::{Result, refuse};
use super::figures::Notation;
use super::schema::Reader;
use super::sets::Alike;
use super::tree::{Fields, Node};
use crate::puzzle::{Copies, Goal, Moves};

/// Where a puzzle's pieces are stated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// Without a file.
    Caller,
    /// In a file that states no version.
    Unversioned,
    /// In a file of the current version.
    File,
    /// In a file that says `version = 1` or `2`, and so keeps the defaults and readings of its time.
    OldFile,
}

pub(super) struct Settled {
    pub(super) goal: Goal,
    pub(super) moves: Moves,
    pub(super) set_copies: Copies,
    pub(super) listed_copies: Copies,
    /// Whether `moves` flips for the set's sake alone, so that listed pieces keep their side.
    pub(super) only_set_flips: bool,
    /// That of the lists of numbers that can be read in two ways.
    pub(super) notation: Option<Notation>,
}

impl Reader<'_> {
    pub(super) fn settle(&self, listed: &[Fields], is_solid: bool) -> Result<Settled> {
        let Self { file, keys, origin, set, .. } = self;
        let stated = |key| listed.iter().find_map(|piece| piece.get(key));
        let goal = match (keys.goal.or(file.choice("goal")?), stated("cost")) {
            (Some(goal), _) => goal,
            (None, Some(cost)) if stated("value").is_some() => {
                let goals = r#"`goal = "cost"` or `goal = "value"`"#;
                refuse!(
                    on = cost.raw,
                    "the pieces have costs and values, so say which count: {goals}"
                )
            }
            (None, Some(_)) => Goal::Cost,
            _ if *origin == Origin::Caller && set.is_none() => {
                keys.usual_goal.unwrap_or(Goal::Pack)
            }
            _ => Goal::Tile,
        };
        let moves = keys.moves.or(file.choice("moves")?);
        // On a solid board a flat piece turns over anyway.
        let only_set_flips = moves.is_none()
            && *origin != Origin::OldFile
            && set.is_some_and(|set| set.alike == Alike::Flipped)
            && !is_solid;
        let moves = moves.unwrap_or(if only_set_flips { Moves::Flip } else { Moves::Rotate });
        // Under any other goal the question is which of them fit.
        let one = if goal == Goal::Tile { Copies::exactly(1) } else { Copies::at_most(1) };
        let is_lone = set.is_none() && listed.len() == 1;
        let of_listed = match origin {
            Origin::Caller => Copies::ANY,
            Origin::Unversioned | Origin::File if is_lone || goal.minimises() => Copies::ANY,
            _ => one,
        };
        let copies = keys.copies.or(file.read("copies", Node::copies)?);
        let [set_copies, listed_copies] = [one, of_listed].map(|usual| copies.unwrap_or(usual));
        // The lists that can be read in one way only show the notation, if they agree.
        let lists = listed.iter().filter_map(|piece| piece.get("shape"));
        let seen = Vec::from_iter(lists.filter_map(|it| Notation::of(it, is_solid)));
        let has_rows = seen.contains(&Notation::Rows);
        let notation = match seen.contains(&Notation::Cells) {
            _ if *origin == Origin::OldFile => Some(Notation::Rows),
            true => (!has_rows).then_some(Notation::Cells),
            false => (has_rows || seen.contains(&Notation::LikelyRows)).then_some(Notation::Rows),
        };
        Ok(Settled { goal, moves, set_copies, listed_copies, only_set_flips, notation })
    }
}
