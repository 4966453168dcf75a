//! Words for each group of clauses or rows, so that the reduction of a small board can be read.

use itertools::Itertools;

use super::Export;
use crate::cover::Tint;
use crate::engine::Over;
use crate::puzzle::Problem;
use crate::reduce::names;
use crate::render::escape::visible;
use crate::sat::encode::{Encoding, Label, Mark};
use crate::sat::formats::{Body, Notes};

/// `marks` are those of the export's clauses, if it has any.
pub(super) fn notes(export: &Export, marks: &[Mark]) -> Notes {
    let Export { request, problem, whole, part, formula, .. } = export;
    let encoding = request.target.has_clauses().then(|| (&request.settings).into());
    let words = Words { export, names: names::of_items(problem, whole, |_| true), encoding };
    let (mut notes, count) = (Notes::default(), part.cover.option_count());
    if count > 0 {
        let x = if request.target.has_clauses() { "" } else { "x" };
        notes.add(0, format!("variables {x}1 to {x}{count} each say that a placement is made"));
    }
    match &formula.body {
        Body::Clauses(clauses) => {
            let end = (clauses.hard.clause_count(), clauses.hard.variable_count());
            let ends = marks.iter().skip(1).map(|next| (next.clause, next.variable)).chain([end]);
            for (mark, (clause, variable)) in marks.iter().zip(ends) {
                let helpers = match (mark.variable + 1, variable) {
                    (first, last) if first > last && clause == mark.clause => continue,
                    (first, last) if first > last => String::new(),
                    (first, last) if first == last => format!("; helper variable {first}"),
                    (first, last) => format!("; helper variables {first} to {last}"),
                };
                notes.add(mark.clause, words.of(mark.label, mark.variable) + &helpers);
            }
            let soft = "soft clauses: a placement that is not made costs its value";
            let cubes = "cubes: the ways to cover the first cells";
            let last =
                clauses.soft.first().and(Some(soft)).or(clauses.cubes.first().and(Some(cubes)));
            last.into_iter().for_each(|note| notes.add(end.0, note.into()));
        }
        Body::Rows(linear) => {
            let labels = linear.rows.iter().map(|row| row.label).enumerate();
            for (index, label) in labels.dedup_by(|a, b| a.1 == b.1) {
                notes.add(index, words.of(label, linear.zero.unwrap_or(0) as usize));
            }
        }
        Body::Options(_) => {}
    }
    notes
}

struct Words<'a> {
    export: &'a Export,
    names: Vec<String>,
    /// `None` for rows, which need no encoding.
    encoding: Option<Encoding>,
}

impl Words<'_> {
    /// `helper` is the group's first new variable, from 0.
    fn of(&self, label: Label, helper: usize) -> String {
        let (cover, helper) = (&self.export.part.cover, helper + 1);
        let at_most_one = self.by(|it| format!("at-most-one encoding: {}", it.at_most_one.name()));
        let counter = self.by(|it| format!("counter: {}", it.counter.name()));
        let uses = |item: usize, side: &str, count: u32, how: &str| {
            let users = cover.users()[item].len();
            format!("{}: {side} {count} of its {users} placements{how}", self.item(item))
        };
        match label {
            Label::AtMost(item) => {
                let max = cover.items[item].max;
                uses(item, "at most", max, if max == 1 { &at_most_one } else { &counter })
            }
            Label::AtLeast(item) => {
                let min = cover.items[item].min;
                uses(item, "at least", min, if min == 1 { "" } else { &counter })
            }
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
                let value = self.export.asked.at_least.unwrap_or(0);
                format!("the value reaches {value}: {counted}{counter}")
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
        let Export { problem, whole, part, .. } = self.export;
        let own = part.items[item] as usize;
        let kind = match problem {
            Problem::Matrix(_) => "item",
            Problem::Board(_) if (whole.board_sites().len()..whole.cover.cells).contains(&own) => {
                "meeting of cells"
            }
            _ if item < part.cover.cells => "cell",
            _ => "piece",
        };
        format!("{kind} {}", shown(&self.names[own]))
    }

    /// The names of the item and of the colour.
    fn tint(&self, tint: Tint) -> (String, String) {
        let Problem::Matrix(matrix) = &self.export.problem else { return Default::default() };
        let colour = matrix.colours.get(tint.colour as usize);
        let colour = colour.map_or_else(|| "in a way of its own".into(), |name| shown(name));
        (shown(&matrix.items[tint.palette as usize].name), colour)
    }
}

/// A name on one short line.
fn shown(name: &str) -> String {
    format!("{:.50}", visible(name).to_string())
}
