//! What the letters, colours and signs of a picture mean.

use std::collections::BTreeSet;

use super::canvas::{LEFT_OPEN, REQUIRED, SEAM, path};
use super::colour::Colour;
use super::escape;
use super::outline::circle;
use super::scene::Scene;
use super::sheet::{Block, HATCHED, text_width};

const SIGN_PIXELS: usize = 20;
const FONT_SIZE: usize = 12;
/// A legend may be this wide under a narrower picture.
const LEAST_WIDTH: usize = 240;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    /// The number of a kind, its letter and its colour.
    Piece(usize, String, Colour),
    Unused,
    Placed,
    Required,
    Named,
    LeftOpen,
    Seam,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub(super) sign: Sign,
    pub(super) text: String,
}

/// The colour of a piece that stays on the table.
pub(super) fn unused() -> Colour {
    Colour::WHITE.darkened(0.14)
}

pub(super) fn of_board(scene: &Scene, has_placed: bool) -> impl Iterator<Item = Entry> {
    let entries = [
        (Sign::Placed, has_placed.then_some("already placed")),
        (Sign::Required, scene.required().next().map(|_| "must be covered")),
        (Sign::Named, scene.named().next().map(|_| "a cell's name")),
        (Sign::LeftOpen, scene.left_open.first_key_value().map(|_| "left open")),
        (Sign::Seam, scene.seam()),
    ];
    entries.into_iter().filter_map(|(sign, text)| Some(Entry { sign, text: text?.into() }))
}

/// One legend for many pictures, unless a letter or a sign would have two meanings in it.
pub(super) fn shared<'a>(entries: impl Iterator<Item = &'a Entry>) -> Option<Vec<Entry>> {
    let entries: BTreeSet<&Entry> = entries.collect();
    let looks = entries.iter().map(|entry| match &entry.sign {
        Sign::Piece(_, letter, _) => Ok(letter),
        other => Err(other),
    });
    let is_clear = looks.collect::<BTreeSet<_>>().len() == entries.len();
    is_clear.then(|| entries.into_iter().cloned().collect())
}

/// The entries in lines of about `width` pixels.
pub(super) fn draw(entries: &[Entry], width: usize) -> Block {
    let (mut legend, mut x, mut y) = (Block::default(), 0, 0);
    for block in entries.iter().map(Entry::draw) {
        if x > 0 && x + block.width > width.max(LEAST_WIDTH) {
            (x, y) = (0, y + SIGN_PIXELS + 6);
        }
        legend.place(&block, x, y);
        x += block.width + 12;
    }
    legend
}

impl Entry {
    fn draw(&self) -> Block {
        let square = |paint: &str| path("M0 0h1v1h-1z", paint);
        let tile = |fill| square(&format!("fill=\"{fill}\" stroke=\"#222\" stroke-width=\".05\""));
        let middle = SIGN_PIXELS / 2;
        let word = |text: &str, paint: String| {
            let size = (30 / text.len()).min(FONT_SIZE);
            format!(
                "<text x=\"{middle}\" y=\"14\" font-size=\"{size}\" text-anchor=\"middle\" \
                 {paint}>{text}</text>\n"
            )
        };
        let blank = tile(Colour::WHITE);
        let shapes = match &self.sign {
            Sign::Piece(.., colour) => tile(*colour),
            Sign::Unused => tile(unused()),
            Sign::Placed => blank + &square(HATCHED),
            Sign::Required => blank + &path(&circle([0.72, 0.28], 0.14), REQUIRED),
            Sign::Named => blank,
            Sign::LeftOpen => path(&circle([0.5, 0.5], 0.45), LEFT_OPEN),
            Sign::Seam => path("M0 .5h1", SEAM),
        };
        let mut body = format!("<g transform=\"scale({SIGN_PIXELS})\">\n{shapes}</g>\n");
        let mut text = self.text.as_str();
        match &self.sign {
            Sign::Piece(_, letter, colour) => {
                body += &word(letter, format!("fill=\"{}\"", colour.ink()));
                if text == letter {
                    text = "";
                }
            }
            Sign::Named => body += &word("abc", "font-style=\"italic\" opacity=\".7\"".into()),
            _ => {}
        }
        let mut width = SIGN_PIXELS;
        if !text.is_empty() {
            width += 5;
            body += &format!(
                "<text x=\"{width}\" y=\"14\" font-size=\"{FONT_SIZE}\">{}</text>\n",
                escape::xml(text)
            );
        }
        Block { width: width + text_width(text, FONT_SIZE), height: SIGN_PIXELS, body }
    }
}
