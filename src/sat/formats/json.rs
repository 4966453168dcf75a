//! A cover as JSON, for a program of the user's own. Option i is variable i + 1.

use std::io::{self, Write};

use serde::{Serialize, Serializer as _};
use serde_json::{Serializer, Value};

use crate::cover::{Caption, Cover};

pub(crate) const VERSION: u64 = 1;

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
    #[serde(flatten)]
    caption: Caption,
}

/// `options` gives each of the cover's in the order of its variable. They are made as they are written.
pub(crate) fn write(
    head: &[(&str, Value)],
    cover: &Cover,
    names: &[String],
    options: impl Iterator<Item = (u32, Caption)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, r#"{{"polycover_model":{VERSION},"version":"{}","#, env!("CARGO_PKG_VERSION"))?;
    head.iter().try_for_each(|(key, value)| write!(out, r#""{key}":{value},"#))?;
    write!(out, r#""items":"#)?;
    let items =
        names.iter().zip(&cover.items).map(|(name, it)| Item { name, min: it.min, max: it.max });
    Serializer::new(&mut *out).collect_seq(items)?;
    write!(out, r#","options":"#)?;
    Serializer::new(&mut *out).collect_seq(options.map(|(option, caption)| Choice {
        items: &cover.options[option],
        value: cover.values[option as usize],
        caption,
    }))?;
    writeln!(out, "}}")
}
