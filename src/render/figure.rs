//! Boards and answers as JSON, for a front end that paints them itself and lets people point.
//!
//! Outlines are SVG path data of straight lines, in the units of [`Grid::outline`].
//!
//! - A *panel* is a flat board, a layer of a solid, or the board and then the table of a hole filling.
//!   It has `bounds`, a `frame` round its floor, its joined sides as `seams`, and `tiles`.
//! - A *tile* is a `cell`, blocked or not, with its `centre`, `outline`, `spot` and perhaps `name`.
//!   A point lies in the one with the nearest centre.
//! - A *patch* is what lies of a `piece` in a `panel`. It has an `outline`, a `colour`, a `letter` in
//!   `ink` at each of its `labels`, and may be already `placed`.
//! - A *solid* is cubes seen from a corner, as `svg` elements of a `size`, with no user's text.

use serde_json::{Value, json};

use super::colour::Colour;
use super::letters::Letters;
use super::marks::{self, Mark};
use super::outline::{around, bounds, centre, middle, outline, rounded, tile};
use super::scene::Scene;
use super::sheet::Block;
use super::{by_layer, exploded};
use crate::checker::Verified;
use crate::puzzle::{Cell, Grid, Problem, Puzzle};

/// The panels of `problem`. A matrix has none.
pub fn panels(problem: &Problem) -> Value {
    let scenes = match problem {
        Problem::Board(puzzle) => vec![Scene::of(puzzle, &[])],
        Problem::Holes(holes) => {
            [holes.board(), holes.table()].map(|it| Scene::bare(Grid::Square, it)).into()
        }
        Problem::Matrix(_) => Vec::new(),
    };
    let mut panels = Vec::new();
    for scene in &scenes {
        let cells = Vec::from_iter(scene.board.cells());
        panels.extend(by_layer(&cells).map(|layer| panel(scene, layer)));
    }
    panels.into()
}

fn panel(scene: &Scene, cells: &[Cell]) -> Value {
    let (grid, is_floor) = (scene.grid, |cell| !scene.is_wall(cell));
    let mut panel = json!({
        "bounds": bounds(cells.iter().flat_map(|&cell| grid.outline(cell))),
        "frame": outline(grid, cells.iter().copied().filter(|&cell| is_floor(cell)), is_floor),
        "seams": scene.seams(cells).0.concat(),
    });
    panel["tiles"] = Value::from_iter(cells.iter().map(|&cell| {
        let mut tile = json!({
            "cell": scene.board.coordinates(cell),
            "centre": centre(grid, cell).map(rounded),
            "outline": tile(grid, cell),
            "spot": scene.board.spot(cell),
        });
        scene.names.get(&cell).into_iter().for_each(|&name| tile["name"] = name.into());
        tile
    }));
    panel
}

/// The `patches` of an answer, and the `solid` that they make, if any.
///
/// ```
/// use polycover::{Limits, Puzzle, Settings, input, render::figure};
///
/// let problem = Puzzle::new(input::board("1x2")?, input::pieces(&["domino".into()])?)?.into();
/// let answer = polycover::solve(&problem, &Settings::default(), &Limits::default())?.packing;
/// assert_eq!(figure::patches(&problem, &answer.unwrap())["patches"][0]["outline"], "M0 0h2v1h-2z");
/// # Ok::<(), polycover::Error>(())
/// ```
pub fn patches(problem: &Problem, answer: &Verified) -> Value {
    let scenes = match problem {
        Problem::Board(puzzle) => vec![marks::packed(puzzle, answer, true)],
        Problem::Holes(holes) => Scene::filled(holes, answer).into(),
        Problem::Matrix(_) => Vec::new(),
    };
    let mut figure = json!({ "solid": scenes.first().and_then(exploded::views).map(solid) });
    figure["patches"] = Value::from_iter((0..).zip(&scenes).flat_map(|(first, scene)| {
        scene.slices().map(move |slice| patch(scene, first + slice.0[0].layer, slice))
    }));
    figure
}

/// A patch and a solid for each kind of piece, in the colour and with the letter that answers give
/// it. The patch is its first layer, and only a solid board has solids.
pub fn kinds(puzzle: &Puzzle) -> Value {
    let (scene, pieces) = (Scene::of(puzzle, &[]), puzzle.pieces());
    let letters = Letters::new(scene.grid).for_kinds(pieces);
    Value::from_iter(pieces.iter().zip(letters).enumerate().map(|(kind, (piece, letter))| {
        let (mark, cells) = (Mark::new(letter, Colour::of(kind, piece)), piece.shape.cells());
        let first = by_layer(cells).next().unwrap_or_default();
        let whole = scene.board.is_solid().then(|| solid(exploded::alone(cells, mark.colour)));
        Value::from([patch(&scene, 0, (first, kind, &mark)), whole.into()])
    }))
}

fn solid(Block { width, height, body }: Block) -> Value {
    json!({ "size": [width, height], "svg": body })
}

fn patch(scene: &Scene, panel: i32, (cells, piece, mark): (&[Cell], usize, &Mark)) -> Value {
    let label = |part: Vec<Cell>| centre(scene.grid, middle(scene.grid, &part)).map(rounded);
    json!({
        "panel": panel,
        "piece": piece,
        "outline": around(scene.grid, cells),
        "colour": mark.colour.to_string(),
        "ink": mark.colour.ink().to_string(),
        "letter": mark.letter,
        "labels": Vec::from_iter(scene.parts(cells).into_iter().map(label)),
        "placed": mark.is_placed,
    })
}
