//! What the letters, colours and signs of a picture mean.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::canvas::{LEFT_OPEN, REQUIRED, SEAM, path};
use super::colour::Colour;
use super::outline::{around, bounds, circle, rounded};
use super::scene::Scene;
use super::sheet::{Block, HATCHED, text_width};
use super::{escape, exploded};
use crate::puzzle::{Cell, Puzzle};

const SIGN_PIXELS: usize = 20;
/// The cells of a shape are this wide, unless the largest shape would then pass `SHAPE_PIXELS`.
const CELL_PIXELS: f64 = 10.0;
const SHAPE_PIXELS: f64 = 80.0;
/// A larger shape is shown as one cell.
const MAX_SHAPE_CELLS: usize = 2500;
const FONT_SIZE: usize = 12;
const SAMPLE_NAME: &str = "<text x=\"10\" y=\"14\" font-size=\"10\" text-anchor=\"middle\" \
                           font-style=\"italic\" opacity=\".7\">abc</text>\n";
/// A legend may be this wide under a narrower picture.
const LEAST_WIDTH: usize = 240;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    /// The number of a kind, or after all of those the number of another sign.
    rank: Result<usize, usize>,
    /// A kind's first letter.
    letter: String,
    sign: Block,
    text: String,
}

impl Entry {
    pub(super) fn is_hatched(&self) -> bool {
        self.sign.body.contains(HATCHED)
    }
}

/// Makes the entry of a kind from its colour, letter and text. All shapes are to one scale.
pub(super) fn of_kinds(puzzle: &Puzzle) -> impl Fn(usize, Colour, &str, &str) -> Entry {
    let (grid, pieces) = (puzzle.grid(), puzzle.pieces());
    let cells = pieces.iter().flat_map(|piece| piece.shape.cells());
    let longest = cells.flat_map(|cell| cell.axes()).max().unwrap_or(0) + 1;
    let scale = rounded(CELL_PIXELS.min(SHAPE_PIXELS / f64::from(longest))).max(1.0);
    move |kind, colour, letter, text| {
        let (cells, one) = (pieces[kind].shape.cells(), [Cell::default()]);
        let is_drawn = cells.len() <= MAX_SHAPE_CELLS && longest <= 4 * SHAPE_PIXELS as i32;
        let cells = if is_drawn { cells } else { &one };
        let sign = if puzzle.board().is_solid() {
            exploded::alone(cells, colour).scaled(rounded(scale / 20.0))
        } else {
            let scale = if is_drawn { scale } else { CELL_PIXELS };
            let corners = bounds(cells.iter().flat_map(|&cell| grid.outline(cell)));
            let (paint, stroke) = (colour.paint(0.0), rounded(1.0 / scale));
            Block::fitted(corners, scale, |transform| {
                let paint =
                    format!("{paint} stroke=\"#222\" stroke-width=\"{stroke}\" {transform}");
                path(&around(grid, cells), &paint)
            })
        };
        Entry { rank: Ok(kind), letter: letter.into(), sign, text: text.into() }
    }
}

pub(super) fn of_board(scene: &Scene) -> impl Iterator<Item = Entry> {
    let square = |paint: &str| path("M0 0h1v1h-1z", paint);
    let tile = |fill| square(&format!("fill=\"{fill}\" stroke=\"#222\" stroke-width=\".05\""));
    let sign = |body| Block { width: 1, height: 1, body }.scaled(SIGN_PIXELS as f64);
    let (blank, marks) = (|| tile(Colour::WHITE), &scene.marks);
    let entries = [
        marks.iter().find(|it| it.is_spare).map(|it| (sign(tile(it.colour)), "not used")),
        (marks.iter().find(|it| it.is_placed))
            .map(|_| (sign(blank() + &square(HATCHED)), "already placed")),
        scene.required().next().map(|_| {
            (sign(blank() + &path(&circle([0.72, 0.28], 0.14), REQUIRED)), "must be covered")
        }),
        (scene.named().next().map(|_| sign(blank())))
            .map(|it| (Block { body: it.body + SAMPLE_NAME, ..it }, "a cell's name")),
        (scene.left_open.first_key_value())
            .map(|_| (sign(path(&circle([0.5, 0.5], 0.45), LEFT_OPEN)), "left open")),
        scene.seam().map(|(words, _)| (sign(path("M0 .5h1", SEAM)), words)),
    ];
    entries.into_iter().enumerate().filter_map(|(at, entry)| {
        entry.map(|(sign, text)| Entry {
            rank: Err(at),
            letter: "".into(),
            sign,
            text: text.into(),
        })
    })
}

/// One legend for many pictures, unless a letter or a sign would have two meanings in it.
pub(super) fn shared<'a>(entries: impl Iterator<Item = &'a Entry>) -> Option<BTreeSet<&'a Entry>> {
    let entries = BTreeSet::from_iter(entries);
    entries.iter().map(|it| (it.rank.err(), &it.letter)).all_unique().then_some(entries)
}

/// `picture` over the entries, in lines of about its width.
pub(super) fn under<'a>(mut picture: Block, entries: impl IntoIterator<Item = &'a Entry>) -> Block {
    let blocks = Vec::from_iter(entries.into_iter().map(|Entry { sign, text, .. }| {
        let body =
            format!("<text y=\"14\" font-size=\"{FONT_SIZE}\">{}</text>\n", escape::xml(text));
        let words = Block { width: text_width(text, FONT_SIZE), height: SIGN_PIXELS, body };
        abreast(&[sign.clone(), words], 5)
    }));
    let (mut legend, mut x) = (Block::default(), 0);
    let lines = blocks.chunk_by(|before, next| {
        x += before.width + 14;
        x = if x + next.width > picture.width.max(LEAST_WIDTH) { 0 } else { x };
        x > 0
    });
    for line in lines {
        legend.append(&abreast(line, 14), if legend.height > 0 { 8 } else { 0 });
    }
    if !blocks.is_empty() {
        picture.append(&legend, 12);
    }
    picture
}

/// Side by side, with their middles level.
fn abreast(blocks: &[Block], gap: usize) -> Block {
    let (mut line, height) = (Block::default(), blocks.iter().map(|it| it.height).max());
    for block in blocks {
        let x = if line.width > 0 { line.width + gap } else { 0 };
        line.place(block, x, (height.unwrap_or(0) - block.height) / 2);
    }
    line
}
