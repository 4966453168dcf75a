//! Words for each group of clauses or rows, so that the reduction of a small board can be read.

use super::format::Source;
use crate::cover::Tint;
use crate::engine::Over;
use crate::puzzle::Problem;
use crate::reduce::names;
use crate::render::escape::visible;
use crate::sat::Cnf;
use crate::sat::encode::{Encoding, Label, Mark};
use crate::sat::formats::Notes;
use crate::sat::formats::linear::Linear;

pub(super) fn clauses(source: &Source, cnf: &Cnf, marks: &[Mark]) -> Notes {
    let words = Words::new(source, Some((&source.request.settings).into()));
    let mut notes = words.opening("");
    let ends = marks.iter().skip(1).map(|next| (next.clause, next.variable));
    let ends = ends.chain([(cnf.clause_count(), cnf.variable_count())]);
    for (mark, (clause, variable)) in marks.iter().zip(ends) {
        let helpers = match (mark.variable + 1, variable) {
            (first, last) if first > last && clause == mark.clause => continue,
            (first, last) if first > last => String::new(),
            (first, last) if first == last => format!("; helper variable {first}"),
            (first, last) => format!("; helper variables {first} to {last}"),
        };
        notes.add(mark.clause, words.of(mark.label, mark.variable) + &helpers);
    }
    notes
}

pub(super) fn rows(source: &Source, linear: &Linear) -> Notes {
    let words = Words::new(source, None);
    let mut notes = words.opening("x");
    let mut index = 0;
    for rows in linear.rows.chunk_by(|a, b| a.label == b.label) {
        notes.add(index, words.of(rows[0].label, linear.zero.unwrap_or(0) as usize));
        index += rows.len();
    }
    notes
}

struct Words<'a> {
    source: &'a Source<'a>,
    names: Vec<String>,
    /// `None` for rows, which need no encoding.
    encoding: Option<Encoding>,
}

impl<'a> Words<'a> {
    fn new(source: &'a Source, encoding: Option<Encoding>) -> Self {
        Self { source, names: names::of_items(source.problem, source.whole, |_| true), encoding }
    }

    fn opening(&self, x: &str) -> Notes {
        let (mut notes, count) = (Notes::default(), self.source.part.cover.option_count());
        if count > 0 {
            notes.add(0, format!("variables {x}1 to {x}{count} each say that a placement is made"));
        }
        notes
    }

    /// `helper` is the group's first new variable, from 0.
    fn of(&self, label: Label, helper: usize) -> String {
        let (cover, helper) = (&self.source.part.cover, helper + 1);
        let at_most_one = self.by(|it| format!("at-most-one encoding: {}", it.at_most_one.name()));
        let counter = self.by(|it| format!("counter: {}", it.counter.name()));
        let uses = |item: usize, side: &str, count: u32, how: &str| {
            let users = cover.users()[item].len();
            format!("{}: {side} {count} of its {users} placements{how}", self.item(item))
        };
        match label {
            Label::AtMost(item) => match cover.items[item].max {
                1 => uses(item, "at most", 1, &at_most_one),
                max => uses(item, "at most", max, &counter),
            },
            Label::AtLeast(item) => match cover.items[item].min {
                1 => uses(item, "at least", 1, ""),
                min => uses(item, "at least", min, &counter),
            },
            Label::Exactly(item) => uses(item, "exactly", cover.items[item].min, ""),
            Label::Added => "the added constraints".into(),
            Label::Colour(tint, variable) => {
                let ((item, colour), variable) = (self.tint(tint), variable + 1);
                format!(
                    "item {item}: each option that colours it {colour} sets variable {variable}"
                )
            }
            Label::OneColour(tint) => {
                format!("item {}: at most one colour{at_most_one}", self.tint(tint).0)
            }
            Label::Hole(cell) => format!("{}: {helper} is true when it is empty", self.item(cell)),
            Label::NoAnchor(cell, value) => format!(
                "{}: {helper} is true when no placement worth {value} starts there",
                self.item(cell)
            ),
            Label::NoneOfClique(size) => format!(
                "clique: {helper} is true when none of {size} overlapping placements is made"
            ),
            Label::Value(over) => {
                let counted = match over {
                    Over::Holes => "few enough cells are empty",
                    Over::Anchors => "placements start at enough cells",
                    _ => "enough placements are made",
                };
                format!("the value reaches {}: {counted}{counter}", self.source.at_least)
            }
            Label::Waste => "implied by the LP's weights: empty cells and costly placements waste \
                             no more than the value leaves room for"
                .into(),
            Label::Symmetry(index) => {
                format!("symmetry {}: a solution comes no later than its image", index + 1)
            }
            Label::Question => "the question: the bounds above must hold".into(),
            Label::Zero => format!("variable {helper} is always 0, and stands in for an empty sum"),
        }
    }

    fn by(&self, how: impl Fn(&Encoding) -> String) -> String {
        self.encoding.as_ref().map_or_else(String::new, |it| format!(" ({})", shown(&how(it))))
    }

    fn item(&self, item: usize) -> String {
        let Source { problem, part, .. } = self.source;
        let kind = match problem {
            Problem::Matrix(_) => "item",
            Problem::Board(_)
                if (self.source.whole.board_sites().len()..self.source.whole.cover.cells)
                    .contains(&(part.items[item] as usize)) =>
            {
                "meeting of cells"
            }
            _ if item < part.cover.cells => "cell",
            _ => "piece",
        };
        format!("{kind} {}", shown(&self.names[part.items[item] as usize]))
    }

    /// The names of the item and of the colour.
    fn tint(&self, tint: Tint) -> (String, String) {
        let Problem::Matrix(matrix) = self.source.problem else { return Default::default() };
        let colour = matrix.colours.get(tint.colour as usize);
        let colour = colour.map_or_else(|| "in a way of its own".into(), |name| shown(name));
        (shown(&matrix.items[tint.palette as usize].name), colour)
    }
}

/// A name on one short line.
fn shown(name: &str) -> String {
    format!("{:.50}", visible(name).to_string())
}
