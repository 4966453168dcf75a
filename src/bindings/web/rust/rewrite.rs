//! The text of a file after one of its cases was redrawn.
//!
//! As much of the old text is kept as reads back as the new problems: comments, shorthands and format.

use polycover::input::{self, Format};
use polycover::{Problem, Result};
use serde_json::{Value, json};
use toml_edit::{DocumentMut, value};

use crate::options::Options;

pub fn rewrite(index: usize, new: Problem, options: &Options) -> Result<Value> {
    let stated = options.read()?;
    // A family's members are no cases of the text, so only the redrawn one is left.
    let is_family = stated.cases[0].in_family;
    let mut cases = Vec::from_iter(stated.cases.into_iter().map(|case| case.problem));
    let at = index.min(cases.len() - 1);
    let old = std::mem::replace(&mut cases[at], new);
    let cases = if is_family { &cases[at..=at] } else { &cases };

    let drafts = match (stated.format, cases) {
        (Some(Format::Toml), [new]) => patched(&options.file, old, new).unwrap_or_default(),
        (Some(format), _) => Vec::from_iter(input::write_as(cases, format)),
        (None, _) => Vec::new(),
    };
    let is_true =
        |text: &String| input::read(text.as_bytes(), None).is_ok_and(|it| it.cases == cases);
    let text = match drafts.into_iter().find(is_true) {
        Some(text) => text,
        None => input::write(cases)?.1,
    };
    Ok(json!({ "text": text, "index": if is_family { 0 } else { index } }))
}

/// The file with more and more of its keys replaced by those of `new` as the library writes it.
fn patched(file: &[u8], old: Problem, new: &Problem) -> Option<Vec<String>> {
    let written = |problem| input::write_as(&[problem], Format::Toml).ok()?.parse().ok();
    let (before, after): (DocumentMut, DocumentMut) = (written(old)?, written(new.clone())?);
    let mut own: DocumentMut = str::from_utf8(file).ok()?.parse().ok()?;
    let entry = |document: &DocumentMut, key: &str| match document.get(key)? {
        toml_edit::Item::ArrayOfTables(tables) => {
            Some(tables.iter().map(|it| it.to_string()).collect())
        }
        item => Some(item.to_string()),
    };
    let keys = before.iter().chain(after.iter()).map(|(key, _)| key);
    let changed = keys.filter(|key| entry(&before, key) != entry(&after, key));
    let (pieces, rules): (Vec<&str>, _) = changed.partition(|&key| key == "pieces");
    let copy = |own: &mut DocumentMut, keys: &[&str]| {
        for &key in keys {
            match after.get(key) {
                Some(item) => own[key] = item.clone(),
                None => drop(own.remove(key)),
            }
        }
        own.to_string()
    };
    // A cell that is left open is written as blocked, though the board is the same.
    let but_board = Vec::from_iter(rules.iter().copied().filter(|&key| key != "board"));
    let mut drafts = Vec::from([&but_board[..], &rules, &["version"]].map(|it| copy(&mut own, it)));
    // Letters on the board are placed pieces, and rows of names follow its open cells.
    let drawn = ["board", "layers", "cells", "placed", "names"];
    drafts.push(copy(&mut own.clone(), &drawn));
    let mut listed = own;
    copy(&mut listed, &["goal", "moves", "grid", "set", "omit", "copies", "pieces"]);
    if let Problem::Board(puzzle) = new
        && puzzle.pieces().len() > 4
        && !pieces.is_empty()
    {
        let mut bare = listed.clone();
        bare.remove("pieces");
        drafts.extend(input::sets().filter(|set| set.1 == puzzle.grid()).map(|(name, _)| {
            bare["set"] = value(name);
            bare.to_string()
        }));
    }
    drafts.push(listed.to_string());
    drafts.push(copy(&mut listed, &drawn));
    Some(drafts)
}
