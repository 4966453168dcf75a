//! The model's constraints and objective. Those that say anything must be exactly the rules.
//!
//! The placements are the first variables. A later one is held at 0 and stands for an empty sum, or
//! it is a colour: its options force it, and each item has at most one.

use std::collections::{BTreeMap, BTreeSet};

use crate::checker::regions::atlas::Atlas;
use crate::puzzle::Goal;

/// Variables with their factors, in ascending order.
type Terms = Vec<(u32, i64)>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    /// The sum is at least this much.
    Row(Terms, i64),
    /// Placements of at most one of these sets are made.
    Palette(BTreeSet<BTreeSet<u32>>),
}

impl Rule {
    /// `None` if it always holds.
    fn row(mut terms: Terms, bound: i64) -> Option<Self> {
        terms.sort_unstable();
        let least: i128 = terms.iter().map(|&(_, factor)| i128::from(factor.min(0))).sum();
        let written = if terms.is_empty() { 1 } else { bound };
        (least < bound.into()).then_some(Self::Row(terms, written))
    }
}

pub(super) struct Rows<'a> {
    atlas: &'a Atlas<'a>,
    objective: Option<Terms>,
    /// Each says that the sum is at least so much.
    rows: Vec<(Terms, i64)>,
    /// The numbers of variables and of constraints, as the file counts them.
    size: (usize, usize),
}

impl<'a> Rows<'a> {
    pub(super) fn new(atlas: &'a Atlas) -> Self {
        Self { atlas, objective: None, rows: Vec::new(), size: (0, 0) }
    }

    pub(super) fn size(&self) -> (usize, usize) {
        self.size
    }

    pub(super) fn read(&mut self, line: &str) -> Result<(), String> {
        match Vec::from_iter(line.split_ascii_whitespace())[..] {
            [] => Some(()),
            ["min:", ref sum @ .., ";"] if self.objective.is_none() => {
                self.terms(sum).map(|terms| self.objective = Some(terms))
            }
            [ref sum @ .., relation @ (">=" | "="), bound, ";"] => {
                self.terms(sum).zip(number(bound)).map(|(terms, bound)| {
                    if relation == "=" {
                        self.rows.push((terms.iter().map(|&(x, a)| (x, -a)).collect(), -bound));
                    }
                    self.rows.push((terms, bound));
                    self.size.1 += 1;
                })
            }
            _ => None,
        }
        .ok_or("it is no constraint in the form that is exported".into())
    }

    fn terms(&mut self, words: &[&str]) -> Option<Terms> {
        let term = |pair: &[&str]| {
            // A name such as `x01` would be another variable to other readers.
            let digits = pair.get(1)?.strip_prefix('x').filter(|x| !x.starts_with(['0', '+']))?;
            Some((digits.parse::<u32>().ok()? - 1, number(pair[0])?))
        };
        let mut terms: Terms = words.chunks(2).map(term).collect::<Option<_>>()?;
        terms.sort_unstable();
        self.size.0 = self.size.0.max(terms.last().map_or(0, |&(x, _)| x as usize + 1));
        Some(terms)
    }

    /// `variables` has the variable of each placement in each region.
    pub(super) fn finish(mut self, goal: Goal, variables: &[Vec<u32>]) -> Result<(), String> {
        let (rules, costs) = expected(self.atlas, variables);
        let placements: usize = variables.iter().map(Vec::len).sum();
        let is_helper = |x: u32| x as usize >= placements;
        let is_zero = |(terms, bound): &(Terms, i64)| match (&terms[..], bound) {
            (&[(x, -1)], 0) if is_helper(x) => Some(x),
            _ => None,
        };
        let zeros: BTreeSet<u32> = self.rows.iter().filter_map(is_zero).collect();
        for terms in self.rows.iter_mut().map(|row| &mut row.0).chain(&mut self.objective) {
            terms.retain(|(x, _)| !zeros.contains(x));
        }
        if self.objective != (goal != Goal::Tile).then_some(costs) {
            return Err("its objective is not the problem's".into());
        }

        let mut colours: BTreeMap<u32, BTreeSet<u32>> = BTreeMap::new();
        self.rows.retain(|(terms, bound)| match (&terms[..], bound) {
            (&[(option, -1), (colour, 1)], 0) if !is_helper(option) && is_helper(colour) => {
                colours.entry(colour).or_default().insert(option);
                false
            }
            _ => true,
        });
        let rule = |(terms, bound): (Terms, i64)| {
            let colour =
                |&(x, factor): &(u32, i64)| colours.get(&x).filter(|_| factor == -1).cloned();
            match terms.iter().map(colour).collect::<Option<BTreeSet<_>>>() {
                Some(palette) if bound == -1 && palette.len() == terms.len().max(1) => {
                    Some(Rule::Palette(palette))
                }
                _ => Rule::row(terms, bound),
            }
        };
        let found: BTreeSet<Rule> = self.rows.into_iter().filter_map(rule).collect();
        match (found.difference(&rules).count(), rules.difference(&found).count()) {
            (0, 0) => Ok(()),
            (0, missing) => Err(format!("it lacks {missing} of the rules")),
            (added, _) => Err(format!("no rule stands behind {added} of its constraints")),
        }
    }
}

/// One that can be negated.
fn number(word: &str) -> Option<i64> {
    word.parse().ok().filter(|&number| number != i64::MIN)
}

/// The problem's rules, and the objective that is minimised.
fn expected(atlas: &Atlas, variables: &[Vec<u32>]) -> (BTreeSet<Rule>, Terms) {
    let (mut rules, mut costs) = (BTreeSet::new(), Terms::new());
    for (region, variables) in atlas.regions.iter().zip(variables) {
        let mut users = vec![Vec::new(); region.items.len()];
        let mut palettes: BTreeMap<u32, BTreeMap<u32, BTreeSet<u32>>> = BTreeMap::new();
        for (listed, &variable) in region.placements.iter().zip(variables) {
            listed.items.iter().for_each(|&item| users[item as usize].push(variable));
            for &(item, colour) in &listed.colours {
                palettes.entry(item).or_default().entry(colour).or_default().insert(variable);
            }
            costs.extend((listed.value > 0).then_some((variable, -i64::from(listed.value))));
        }
        for (item, users) in region.items.iter().zip(users) {
            for (sign, limit) in [(1, item.min), (-1, item.max)] {
                let terms = users.iter().map(|&variable| (variable, sign)).collect();
                rules.extend(Rule::row(terms, sign * i64::from(limit)));
            }
        }
        rules.extend(palettes.into_values().map(|all| Rule::Palette(all.into_values().collect())));
    }
    costs.sort_unstable();
    (rules, costs)
}
