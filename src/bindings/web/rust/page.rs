//! What the page shows of a problem and its answers.

use polycover::export::Target;
use polycover::input::{self, Case};
use polycover::render::{self, Picture, figure};
use polycover::{
    AtMostOne, Counter, Error, Limits, Model, Placement, Problem, Result, Verified, verify_answer,
};
use serde_json::{Value, json};

use crate::options::Options;

/// A larger board is solved, but neither drawn nor painted.
const MAX_CELLS: usize = 70_000;
/// More are not sent to the page.
pub const MAX_PLACEMENTS: usize = 200_000;

pub fn choices() -> Value {
    let sets = input::sets().map(|(name, grid)| json!({ "name": name, "grid": grid }));
    let targets = Target::ALL.iter().map(|it| json!({ "name": it, "extension": it.extension() }));
    json!({
        "sets": Vec::from_iter(sets),
        "targets": Vec::from_iter(targets),
        "amo": AtMostOne::NAMES,
        "counter": Counter::NAMES,
    })
}

/// The text of a file that can be read, in whatever encoding it came.
pub fn open(name: &str, options: &mut Options) -> Result<Value> {
    options.keys.format = input::format_by_name(name.as_ref(), &options.file);
    let (warnings, text) = (options.read()?.warnings, input::decode_text(&options.file)?);
    Ok(json!({ "text": text, "format": options.keys.format, "warnings": warnings }))
}

/// The labels of all cases, and all about the one at `index`, or else the last.
pub fn read(index: usize, options: &Options) -> Result<Value> {
    let stated = options.read()?;
    let index = index.min(stated.cases.len() - 1);
    let problem = &stated.cases[index].problem;
    let mut view = json!({
        "format": stated.format,
        "warnings": stated.warnings,
        "labels": Vec::from_iter(stated.cases.iter().map(|case| &case.label)),
        "index": index,
        "goal": problem.goal(),
        "panels": [],
        "kinds": [],
    });
    let cells = |board: &polycover::Board| board.extent().iter().product::<usize>();
    let (kind, cells) = match problem {
        Problem::Board(puzzle) => {
            let shapes = puzzle.pieces().iter().map(|piece| piece.shape.cells().len());
            ("board", cells(puzzle.board()).max(shapes.sum()))
        }
        Problem::Holes(holes) => ("holes", cells(holes.board()) + cells(holes.table())),
        _ => ("matrix", usize::MAX),
    };
    view["kind"] = kind.into();
    if cells <= MAX_CELLS {
        (view["form"], view["panels"]) = (json!(problem), figure::panels(problem));
        if let Problem::Board(puzzle) = problem {
            view["kinds"] = figure::kinds(puzzle);
        }
    }
    Ok(view)
}

/// Pieces that need not be all of a solution yet, once the verifier has passed them.
fn position(problem: &Problem, pieces: Vec<Placement>) -> Result<(Problem, Verified)> {
    let eased = match problem {
        Problem::Board(puzzle) => puzzle.without_demands()?.into(),
        other => other.clone(),
    };
    verify_answer(&eased, pieces).map(|answer| (eased, answer))
}

pub fn draw(problem: &Problem, pieces: Vec<Placement>) -> Result<Value> {
    position(problem, pieces).map(|(eased, answer)| figure::patches(&eased, &answer))
}

pub fn picture(case: &Case, pieces: Vec<Placement>) -> Result<Value> {
    let (problem, answer) = match verify_answer(&case.problem, pieces.clone()) {
        Ok(answer) => (case.problem.clone(), answer),
        Err(_) => position(&case.problem, pieces)?,
    };
    let caption = case.label.as_deref().unwrap_or_default();
    Ok(render::svg(&[Picture::answer(caption, &problem, &answer)]).into())
}

pub fn placement(problem: &Problem, placement: &Placement) -> Value {
    let cells = placement.cells.iter().filter_map(|&it| Some(problem.board()?.coordinates(it)));
    json!({ "piece": placement.piece, "cells": Vec::from_iter(cells) })
}

/// Every way to place a piece, with how it is turned.
pub fn moves(problem: &Problem) -> Result<Value> {
    let Problem::Board(puzzle) = problem else { return Ok(json!([])) };
    let model = Model::new(problem.clone(), &Limits::default())?;
    if model.placements().len() > MAX_PLACEMENTS {
        let why =
            format!("the pieces have over {MAX_PLACEMENTS} placements, too many to play with");
        return Err(Error::TooLarge(why));
    }
    let moves = model.placements().filter_map(|own| {
        let (pose, mut entry) = (puzzle.pose(&own)?, placement(problem, &own));
        (entry["orientation"], entry["mirrored"]) =
            (pose.orientation.into(), pose.is_mirrored.into());
        Some(entry)
    });
    Ok(moves.collect())
}
