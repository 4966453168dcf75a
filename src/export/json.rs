//! The reduced problem as JSON, for an encoding of the user's own. Option i is variable i + 1.
//!
//! It has no clauses, so a solver's answer is always about a formula that polycover never saw.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::Target;
use super::constraints::Constraints;
use super::format::{Asks, Body, Content, Format, Source};
use super::header::Header;
use super::stored::{Fields, Stored, Visit, placement_at};
use crate::cover::{Cover, Tint};
use crate::puzzle::{Goal, Problem};
use crate::reduce::names;
use crate::support::{InputError, Result, Watch};

pub(super) const FORMAT: Format = Format {
    extension: "json",
    content: Content::Options,
    asks: Asks::Best,
    projects: false,
    build,
    read: Some(read),
};

const VERSION: u64 = 1;

struct Json {
    cover: Cover,
    names: Vec<String>,
}

#[derive(Serialize)]
struct Item<'a> {
    name: &'a str,
    min: u32,
    max: u32,
}

#[derive(Serialize)]
struct Choice<'a> {
    items: &'a [u32],
    value: u32,
    piece: usize,
    piece_name: String,
    cells: Vec<Vec<i32>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    colours: BTreeMap<&'a str, String>,
}

fn build(source: &Source) -> Result<Box<dyn Body>> {
    let Source { problem, whole, part, watch, .. } = source;
    let _claim = watch.claim(part.cover.bytes() + 160 * whole.cover.items.len(), "the model")?;
    let mut all = names::of_items(problem, whole, |_| true);
    let names = part.items.iter().map(|&item| std::mem::take(&mut all[item as usize])).collect();
    Ok(Box::new(Json { cover: part.cover.clone(), names }))
}

impl Body for Json {
    fn variables(&self) -> usize {
        self.cover.option_count()
    }

    fn write(&self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        let Self { cover, names } = self;
        let mut json = serde_json::Serializer::new(&mut *out);
        let mut model = json.serialize_map(None)?;
        model.serialize_entry("polycover_model", &VERSION)?;
        model.serialize_entry("version", env!("CARGO_PKG_VERSION"))?;
        model.serialize_entry("case", &header.case)?;
        model.serialize_entry("goal", &header.problem.goal())?;
        model.serialize_entry("question", &header.question)?;
        model.serialize_entry("at_least", &header.at_least)?;
        if let Some(sum) = header.problem.worth_and_value() {
            let is_cost = header.problem.goal() == Goal::Cost;
            model.serialize_entry(
                if is_cost { "value_and_cost" } else { "value_and_pieces" },
                &sum,
            )?;
        }
        model.serialize_entry("settings", &header.settings)?;
        model.serialize_entry("problem", &header.problem_text)?;
        let items = names.iter().zip(&cover.items);
        let items = items.map(|(name, it)| Item { name, min: it.min, max: it.max });
        model.serialize_entry("items", &Streamed(items.into()))?;
        let options = header.placements().zip(0_u32..).map(|(placement, option)| {
            let (piece_name, cells) = header.describe(&placement);
            let piece = placement.piece;
            let tints = cover.tints_of(option).iter();
            let colours = tints.filter_map(|tint| colour(&header.problem, piece, tint)).collect();
            let (items, value) = (&cover.options[option], cover.values[option as usize]);
            Choice { items, value, piece, piece_name, cells, colours }
        });
        model.serialize_entry("options", &Streamed(options.into()))?;
        model.end()?;
        writeln!(out)
    }
}

/// A use without a colour gets one of its own, so that it agrees with no other use.
fn colour<'a>(problem: &'a Problem, option: usize, tint: &Tint) -> Option<(&'a str, String)> {
    let Problem::Matrix(matrix) = problem else { return None };
    let colour = matrix.colours.get(tint.colour as usize).cloned();
    let item = &matrix.items[tint.palette as usize].name;
    Some((item, colour.unwrap_or_else(|| names::of_option(matrix, option))))
}

/// A list whose entries are made as they are written.
struct Streamed<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(&mut *self.0.borrow_mut())
    }
}

#[derive(Deserialize)]
struct Model<T> {
    case: usize,
    at_least: Option<u64>,
    problem: String,
    options: Vec<T>,
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let fault = |why| InputError::whole(format!("it is no whole polycover model: {why}")).into();
    serde_json::from_str(text).map_err(fault)
}

fn read(_: &str, found: &mut Constraints, _: &Watch) -> Result<()> {
    found.is_open = true;
    Ok(())
}

pub(super) fn read_header(text: &str) -> Result<Stored> {
    #[derive(Deserialize)]
    struct Versioned {
        polycover_model: u64,
    }
    let version = parse::<Versioned>(text)?.polycover_model;
    if version != VERSION {
        return Err(InputError::whole(format!("model {version} needs a newer polycover")).into());
    }
    let Model::<IgnoredAny> { case, at_least, problem, options } = parse(text)?;
    let fields = Fields {
        target: Some(Target::Json),
        case,
        at_least,
        share: None,
        is_shuffled: false,
        problem_text: problem,
        variables: options.len(),
        constraints: Some(0),
        placement_count: Some(options.len()),
    };
    fields.into_stored(read_legend)
}

fn read_legend(_: &Stored, text: &str, visit: Visit, watch: &Watch) -> Result<()> {
    #[derive(Deserialize)]
    struct Place {
        piece: usize,
        cells: Vec<Vec<i32>>,
    }
    let _claim = watch.claim(6 * text.len(), "the options")?;
    for (index, Place { piece, cells }) in parse::<Model<Place>>(text)?.options.iter().enumerate() {
        watch.check_at(index)?;
        let damaged = || InputError::whole(format!("the cells of option {index} are damaged"));
        visit(index, placement_at(*piece, cells).ok_or_else(damaged)?);
    }
    Ok(())
}
