//! What the spaces in a drawing mean, decided once for all of its rows.
//!
//! Indentation that every line shares, and spaces between all cells, mean nothing. Other spaces
//! in a drawing of several lines keep their place, as gaps.

use super::source::{is_blank, trim};

/// A row of a drawing, with its spaces.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) text: &'a str,
    /// False between `/` marks, where a space may only set the mark off.
    pub(super) own_line: bool,
    /// Whether it follows the opening quotes of a string, so that its indentation is unknown.
    pub(super) hangs: bool,
}

impl<'a> Row<'a> {
    /// Each cell's position in characters, its offset in bytes, and its character.
    pub(super) fn marks(self) -> impl Iterator<Item = (usize, usize, char)> + Clone + 'a {
        let marks = self.text.char_indices().enumerate();
        marks.filter(|(_, (_, c))| !is_blank(*c)).map(|(at, (offset, c))| (at, offset, c))
    }

    fn positions(self) -> impl Iterator<Item = usize> + Clone + 'a {
        self.marks().map(|mark| mark.0)
    }

    pub(super) fn indent(self) -> &'a str {
        &self.text[..self.text.len() - self.text.trim_start_matches(is_blank).len()]
    }

    pub(super) fn has_gap(self) -> bool {
        trim(self.text).contains(is_blank)
    }

    pub(super) fn has_neighbours(self) -> bool {
        self.positions().zip(self.positions().skip(1)).any(|(left, right)| left + 1 == right)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// Spaces are ignored.
    Packed,
    /// After `margin` characters, a cell stands at every `pitch`th.
    Placed { margin: usize, pitch: usize },
    /// Column 0 of the top row stands at `origin`, and in each row below `slant` further right.
    Slanted { origin: isize, slant: isize, pitch: isize },
}

const SPACES: &str = "the spaces in this drawing may or may not be gaps; remove them, and draw any \
                      gap as `.` in a shape or `#` on a board";

impl Layout {
    /// The layout, with a doubt if another one is as likely.
    ///
    /// `solid` says that the drawing is a shape in which no character stands for a gap.
    pub(super) fn of<'a>(
        rows: impl Iterator<Item = Row<'a>> + Clone,
        solid: bool,
    ) -> (Self, Option<&'static str>) {
        let any = |test: &dyn Fn(Row<'a>) -> bool| rows.clone().any(test);
        let first = rows.clone().next().filter(|_| any(&|row| row.text.contains(is_blank)));
        let Some(first) = first else { return (Self::Packed, None) };
        let (width, indent) = (first.marks().count(), first.indent());
        let even = !any(&|row| row.marks().count() != width);
        let shifted = any(&|row| row.indent().chars().ne(indent.chars()));
        let gapped = any(&Row::has_gap);
        let ignored = |doubt: bool| (Self::Packed, doubt.then_some(SPACES));
        if any(&|row| !row.own_line) {
            return ignored(solid && (shifted || gapped));
        }
        let holed = any(&|row| row.has_gap() && row.has_neighbours());
        if even && !shifted {
            let aligned = !any(&|row| row.positions().ne(first.positions()));
            if aligned || !(holed || solid && any(&|row| trim(row.text).contains("  "))) {
                return ignored(holed || (solid && gapped && rows.clone().nth(1).is_none()));
            }
        }
        let mut below = rows.clone().skip(1).map(Row::indent);
        let hanging = below.next().is_some_and(|next| next.len() > 1 && below.all(|i| i == next));
        let margin = rows.clone().filter_map(|row| row.positions().next()).min().unwrap_or(0);
        // A tab has no known width.
        let tabbed = any(&|row| {
            let mut text = row.text.trim_end_matches(is_blank).chars();
            let shared = text.by_ref().take(margin).zip(indent.chars());
            shared.filter(|&(own, other)| (own == '\t') != (other == '\t')).count() > 0
                || text.any(|c| c == '\t')
        });
        if even && first.hangs && hanging {
            return ignored(holed);
        } else if tabbed {
            return ignored(solid || holed || !even);
        }
        let spaced = gapped && !any(&|row| row.positions().any(|at| (at - margin) % 2 == 1));
        // Rows of one width may be indented by a slip, unless they make a staircase.
        let mut pairs = rows.clone().zip(rows.clone().skip(1));
        let may_have_slipped = (even && shifted && !solid)
            && (any(&|row| row.text.contains('#')) || pairs.any(|(a, b)| a.indent() == b.indent()));
        let doubt = may_have_slipped.then_some(SPACES);
        match shifted || gapped {
            true => (Self::Placed { margin, pitch: 1 + usize::from(spaced) }, doubt),
            false => (Self::Packed, None),
        }
    }

    /// Each cell of `row`, below `above` others: its column, its byte offset and its character.
    pub(super) fn cells(
        self,
        row: Row,
        above: usize,
    ) -> impl Iterator<Item = (usize, usize, char)> {
        row.marks().enumerate().map(move |(index, (at, offset, character))| match self {
            Self::Packed => (index, offset, character),
            Self::Placed { margin, pitch } => ((at - margin) / pitch, offset, character),
            Self::Slanted { origin, slant, pitch } => {
                let along = at as isize - slant * above as isize - origin;
                ((along / pitch) as usize, offset, character)
            }
        })
    }
}
