//! Exact cover in Knuth's terms: items, and options that use them.
//!
//! Every option has a primary item, names no item twice, and colours only secondary items.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::labels::Labels;
use super::{Goal, Piece};
use crate::support::{Lists, Result, refuse};

/// Choose options so that each primary item is used within its range, and each secondary item
/// is used at most once or always in one colour.
///
/// ```
/// let mut matrix = polycover::Matrix::new();
/// matrix.add_primary("guest", 2..=2)?;
/// matrix.add_secondary("room")?;
/// matrix.add_option([("guest", None), ("room", Some("quiet"))])?;
/// assert_eq!(matrix.option_words(0), ["guest", "room:quiet"]);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Matrix {
    pub(crate) items: Vec<MatrixItem>,
    pub(crate) options: Lists<Entry>,
    pub(crate) colours: Vec<String>,
    /// `None` if any solution will do.
    goal: Option<Goal>,
    /// The value or the cost of each option, if the goal has those.
    amounts: Vec<u32>,
    pub(crate) labels: Labels,
    item_by_name: HashMap<String, u32>,
    colour_by_name: HashMap<String, u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MatrixItem {
    pub(crate) name: String,
    /// `None` for a secondary item.
    pub(crate) uses: Option<RangeInclusive<u32>>,
}

/// An option's use of an item. Both numbers index the matrix's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) item: u32,
    pub(crate) colour: Option<u32>,
}

impl Matrix {
    /// A problem with no item and no option.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an item that the chosen options must use a number of times within `uses`.
    pub fn add_primary(&mut self, name: &str, uses: RangeInclusive<u32>) -> Result<()> {
        self.add_item(name, Some(uses))
    }

    /// Adds an item that may be used once, or many times in a single colour.
    pub fn add_secondary(&mut self, name: &str) -> Result<()> {
        self.add_item(name, None)
    }

    pub(crate) fn add_item(&mut self, name: &str, uses: Option<RangeInclusive<u32>>) -> Result<()> {
        if let Some((min, max)) = uses.clone().filter(|it| it.is_empty()).map(|it| it.into_inner())
        {
            refuse!("item `{name}` needs at least {min} uses but allows at most {max}");
        }
        check_word("item name", name, &[':', '|'])?;
        if self.item_by_name.contains_key(name) {
            refuse!("item `{name}` is declared twice");
        }
        self.item_by_name.insert(name.into(), self.items.len() as u32);
        self.items.push(MatrixItem { name: name.into(), uses });
        Ok(())
    }

    /// Adds an option from pairs of an item and its colour, and returns the option's index.
    pub fn add_option<'a>(
        &mut self,
        uses: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
    ) -> Result<usize> {
        self.add_row(0, "", self.indexed(uses)?)
    }

    /// [`Self::add_option`] with items by their index, in the order of declaring. The option gets
    /// this [`number`](Self::option_number), or the next if that is higher, and answers call it by
    /// `name`. Names may repeat, and an empty one is none.
    ///
    /// ```
    /// let mut matrix = polycover::Matrix::new();
    /// matrix.add_primary("monday", 1..=1)?;
    /// let option = matrix.add_row(0, "Ada", [(0, None)])?;
    /// assert_eq!((matrix.option_name(option), matrix.option_number(option)), (Some("Ada"), 1));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn add_row<'a>(
        &mut self,
        number: usize,
        name: &str,
        uses: impl IntoIterator<Item = (usize, Option<&'a str>)>,
    ) -> Result<usize> {
        let mut entries = Vec::new();
        for (index, colour) in uses {
            let Some(item) = self.items.get(index) else { refuse!("there is no item {index}") };
            if colour.is_some() && item.uses.is_some() {
                refuse!("primary item `{}` cannot have a colour", item.name);
            }
            let colour = colour.map(|colour| self.colour_index(colour)).transpose()?;
            entries.push(Entry { item: index as u32, colour });
        }
        if !entries.is_sorted_by(|a, b| a.item < b.item) {
            let items = entries.iter().map(|entry| entry.item).sorted_unstable();
            if let Some(pair) = items.as_slice().windows(2).find(|pair| pair[0] == pair[1]) {
                refuse!("item `{}` stands twice in one option", self.items[pair[0] as usize].name);
            }
        }
        if !entries.iter().any(|entry| self.is_primary(entry.item)) {
            refuse!("an option needs a primary item");
        }
        let option = self.option_count();
        self.labels.push(option, number, name);
        self.options.push(entries);
        self.amounts.extend((!self.amounts.is_empty()).then_some(0));
        Ok(option)
    }

    /// `uses` with each item's index in place of its name.
    pub(crate) fn indexed<'a>(
        &self,
        uses: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
    ) -> Result<Vec<(usize, Option<&'a str>)>> {
        let mut indexed = Vec::new();
        for (name, colour) in uses {
            let Some(item) = self.item_index(name) else {
                refuse!("item `{name}` is not declared")
            };
            indexed.push((item as usize, colour));
        }
        Ok(indexed)
    }

    /// The name that an option was given, if any.
    pub fn option_name(&self, option: usize) -> Option<&str> {
        self.labels.name(option)
    }

    /// An option's place in its file, from 1. Rows and options that were dropped keep theirs.
    pub fn option_number(&self, option: usize) -> usize {
        self.labels.number(option)
    }

    /// What answers call an option: its name, or else its number.
    pub(crate) fn option_label(&self, option: usize) -> Cow<'_, str> {
        let number = || self.option_number(option).to_string().into();
        self.option_name(option).map_or_else(number, Into::into)
    }

    /// The same question, with its options numbered in turn and without their names.
    pub(crate) fn unlabelled(&self) -> Self {
        Self { labels: Labels::default(), ..self.clone() }
    }

    /// Gives an option a value. The matrix then asks for the solution of greatest value, in which
    /// an option without one is worth 0.
    pub fn set_value(&mut self, option: usize, value: u32) -> Result<()> {
        self.set_amount(Goal::Value, option, value, Piece::MAX_VALUE)
    }

    /// Gives an option a cost. The matrix then asks for the solution of least cost, in which an
    /// option without one is free. No matrix has both values and costs.
    pub fn set_cost(&mut self, option: usize, cost: u32) -> Result<()> {
        self.set_amount(Goal::Cost, option, cost, Piece::MAX_COST)
    }

    fn set_amount(&mut self, goal: Goal, option: usize, amount: u32, max: u32) -> Result<()> {
        let (number, own) = (self.option_number(option), self.goal());
        if option >= self.option_count() {
            refuse!("there is no option {number}");
        } else if amount > max {
            refuse!("option {number} has {goal} {amount}, past the limit of {max}");
        } else if !self.amounts.is_empty() && own != goal {
            refuse!(
                "option {number} has a {goal}, but another has a {own}; keep to one of the two"
            );
        }
        self.amounts.resize(self.option_count(), 0);
        (self.goal, self.amounts[option]) = (Some(goal), amount);
        Ok(())
    }

    /// The same matrix asking for any solution, or for one of the fewest options. Its values or
    /// costs are then dropped. The only other goal that it takes is the one that it has.
    pub fn with_goal(self, goal: Goal) -> Result<Self> {
        match goal {
            _ if goal == self.goal() => Ok(self),
            Goal::Tile => Ok(Self { goal: None, amounts: Vec::new(), ..self }),
            Goal::Fewest => Ok(Self { goal: Some(goal), amounts: Vec::new(), ..self }),
            Goal::Value | Goal::Cost => refuse!("`goal = {goal}` needs options with {goal}s"),
            Goal::Pack | Goal::Cells => refuse!("`goal = {goal}` is for boards"),
        }
    }

    pub(crate) fn goal(&self) -> Goal {
        self.goal.unwrap_or(Goal::Tile)
    }

    /// What an option is worth, if the matrix has values.
    pub fn value(&self, option: usize) -> Option<u32> {
        self.amounts.get(option).copied().filter(|_| self.has_values())
    }

    /// What an option costs, if the matrix has costs.
    pub fn cost(&self, option: usize) -> Option<u32> {
        self.amounts.get(option).copied().filter(|_| self.goal() == Goal::Cost)
    }

    /// What an option adds to an answer's value. Without values or costs, it counts 1.
    pub(crate) fn value_of(&self, option: usize) -> u32 {
        self.amounts.get(option).copied().unwrap_or(1)
    }

    pub(crate) fn has_values(&self) -> bool {
        self.goal() == Goal::Value
    }

    /// The names of the items, in the order of declaring.
    pub fn item_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.items.iter().map(|item| &*item.name)
    }

    /// The number of options.
    pub fn option_count(&self) -> usize {
        self.options.len()
    }

    /// An option as a DLX file writes it: `item` or `item:colour`. Empty for an unknown index.
    pub fn option_words(&self, option: usize) -> Vec<String> {
        let word = |entry: &Entry| {
            let name = &self.items[entry.item as usize].name;
            match entry.colour {
                Some(colour) => format!("{name}:{}", self.colours[colour as usize]),
                None => name.clone(),
            }
        };
        self.options.get(option).into_iter().flatten().map(word).collect()
    }

    /// The item and the colour in one of [`Self::option_words`].
    pub(crate) fn split_word(word: &str) -> (&str, Option<&str>) {
        word.split_once(':').map_or((word, None), |(name, colour)| (name, Some(colour)))
    }

    pub(crate) fn item_index(&self, name: &str) -> Option<u32> {
        self.item_by_name.get(name).copied()
    }

    pub(crate) fn is_primary(&self, item: u32) -> bool {
        self.items[item as usize].uses.is_some()
    }

    fn colour_index(&mut self, name: &str) -> Result<u32> {
        check_word("colour", name, &[])?;
        Ok(*self.colour_by_name.entry(name.into()).or_insert_with(|| {
            self.colours.push(name.into());
            self.colours.len() as u32 - 1
        }))
    }
}

/// Names must survive the trip through a DLX file.
fn check_word(noun: &str, word: &str, reserved: &[char]) -> Result<()> {
    match word.chars().find(|c| c.is_whitespace() || c.is_control() || reserved.contains(c)) {
        Some(c) => refuse!("{noun} {word:?} must not contain {c:?}"),
        None if word.is_empty() => refuse!("empty {noun}"),
        None => Ok(()),
    }
}
