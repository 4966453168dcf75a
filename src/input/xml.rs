//! The upper levels of an XML document, each element with the text that it came from.
//!
//! quick-xml reads the events. Deeper levels are checked and dropped, so no nesting costs stack, and
//! a puzzle's stored solutions, which a crate's tree would keep, cost no memory.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::fault::{Fault, Result, refuse};
use super::quota::within;
use super::text::{quote, trim};

const MAX_ELEMENTS: usize = 1_000_000;

pub(super) struct Element<'a> {
    /// The source from its start tag on.
    pub(super) raw: &'a str,
    pub(super) name: String,
    pub(super) text: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element<'a>>,
}

impl<'a> Element<'a> {
    fn new(raw: &'a str, tag: &BytesStart) -> quick_xml::Result<Self> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            attributes.push((attribute.key.0.into(), value.into()));
        }
        let (name, text, children) = (tag.name().0.into(), String::new(), Vec::new());
        Ok(Self { raw, name, text, attributes, children })
    }

    /// An empty attribute counts as absent.
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|entry| entry.0 == name);
        found.map(|entry| trim(&entry.1)).filter(|value| !value.is_empty())
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<u32>> {
        let wanted = |text| Fault::expected(format!("a whole number for `{key}`"), text);
        self.attribute(key).map(|it| it.parse().map_err(|_| wanted(it).on(self.raw))).transpose()
    }

    pub(super) fn needed(&self, key: &str) -> Result<u32> {
        let missing = || Fault::new(format!("`{}` needs `{key}`", self.name)).on(self.raw);
        self.number(key)?.ok_or_else(missing)
    }

    pub(super) fn children(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The elements called `name` in the children called `list`.
    pub(super) fn listed(&self, list: &str, name: &str) -> impl Iterator<Item = &Self> {
        self.children(list).flat_map(move |list| list.children(name))
    }
}

/// The root element, with `levels` levels in all.
pub(super) fn parse(source: &str, levels: usize) -> Result<Element<'_>> {
    let mut reader = Reader::from_str(source);
    reader.config_mut().expand_empty_elements = true;
    let from = |offset: u64| source.get(offset as usize..).unwrap_or(source);
    let (mut open, mut root) = (Vec::<Element>::new(), None);
    let (mut depth, mut elements) = (0, 0);
    loop {
        let here = from(reader.buffer_position());
        let damaged = |at: &str, error: quick_xml::Error| {
            Fault::new(format!("damaged XML: {}", quote(&error.to_string()))).at(at)
        };
        match reader.read_event().map_err(|error| damaged(from(reader.error_position()), error))? {
            Event::Start(_) if root.is_some() => {
                refuse!(at = here, "a second XML document; keep only the one to read")
            }
            Event::Start(tag) => {
                depth += 1;
                if depth <= levels {
                    elements += 1;
                    within("XML elements", elements, MAX_ELEMENTS)?;
                    open.push(Element::new(here, &tag).map_err(|error| damaged(here, error))?);
                }
            }
            Event::End(_) => {
                if let Some(closed) = open.pop_if(|_| depth <= levels) {
                    match open.last_mut() {
                        Some(parent) => parent.children.push(closed),
                        None => root = Some(closed),
                    }
                }
                depth -= 1;
            }
            Event::Text(text) if depth <= levels => {
                open.last_mut().into_iter().for_each(|element| element.text += trim(&text));
            }
            Event::Eof => return root.ok_or_else(|| Fault::cut_off("the XML is complete")),
            _ => {}
        }
    }
}
