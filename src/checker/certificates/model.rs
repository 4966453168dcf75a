//! `problem.opb`, the model for outside checkers. No claim here rests on it, but theirs do. So it
//! has to be this problem, with no comment that is not known to be true.
//!
//! The constraints that say anything must be exactly the rules. The placements are the first
//! variables. A later one is held at 0 and stands for an empty sum, or it is a colour: its options
//! force it, and each item has at most one.

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::manifest::{Point, check_name};
use crate::checker::proofs::reading::each_line;
use crate::checker::regions::Atlas;
use crate::puzzle::{Goal, Placement};
use crate::support::{Result, Watch};

const LEGEND: &str = "a placement is [variable, piece index, piece name, cells]";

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

/// What the file holds.
#[derive(Default)]
struct Model {
    stated: String,
    /// The comments that count something.
    counts: Vec<String>,
    /// The variable of each region's placements, counted from 0.
    named: FxHashMap<(usize, u32), u32>,
    objective: Option<Terms>,
    /// Each says that the sum is at least so much.
    rows: Vec<(Terms, i64)>,
    /// As the file counts them.
    variables: usize,
    constraints: usize,
}

/// `stated` is the problem's statement.
pub(super) fn check_model(
    atlas: &Atlas,
    stated: &str,
    file: impl BufRead,
    watch: &Watch,
) -> Result<()> {
    let mut model = Model::default();
    each_line(file, |line| match line.strip_prefix('*') {
        Some(comment) => model.read_comment(atlas, comment.trim()),
        None => model.read_row(line).ok_or_else(|| rejected!("it is no constraint as exported")),
    })?;
    let (Model { variables, constraints, .. }, named) = (&model, model.named.len());
    ensure!(model.stated == stated, "its comments state another problem");
    let placements: usize = atlas.regions.iter().map(|region| region.placements.len()).sum();
    ensure!(named == placements, "a placement has no variable in its comments");
    let truths = [
        format!("#variable= {variables} #constraint= {constraints}"),
        format!("variables {variables}"),
        format!("constraints {constraints}"),
        format!("placements {named}"),
    ];
    let are_true = model.counts.iter().all(|count| truths.contains(count));
    ensure!(are_true, "its comments miscount {variables} variables and {constraints} constraints");

    let (rules, costs) = model.expected(atlas, watch)?;
    let (found, objective) = model.into_rules();
    let is_wanted = atlas.problem.goal() != Goal::Tile;
    ensure!(objective == is_wanted.then_some(costs), "its objective is not the problem's");
    let (added, missing) = (found.difference(&rules).count(), rules.difference(&found).count());
    ensure!(added == 0, "no rule stands behind {added} of its constraints");
    ensure!(missing == 0, "it lacks {missing} of the rules");
    Ok(())
}

impl Model {
    fn read_comment(&mut self, atlas: &Atlas, comment: &str) -> Result<()> {
        let question = match atlas.problem.goal() {
            Goal::Tile => "satisfiable exactly when there is a solution",
            _ => "the best assignment is the best packing",
        };
        match comment.split_once(' ').unwrap_or((comment, "")) {
            ("", _) | ("polycover", "export 1") | ("format", "opb") | ("legend", LEGEND) => {}
            // These tell how the file was made, and nothing of what it means.
            ("version" | "case" | "settings", _) => {}
            ("question", asked) if asked == question => {}
            (key @ ("pieces" | "options" | "cost"), sum)
                if atlas.problem.worth_comment() == Some((key, sum.into())) => {}
            ("#variable=" | "variables" | "constraints" | "placements", _) => {
                self.counts.push(comment.into())
            }
            ("problem", text) => self.stated += &parse::<String>(text)?,
            ("placement", text) => self.name(atlas, parse(text)?)?,
            _ => return Err(rejected!("the comment is not known to be true")),
        }
        Ok(())
    }

    /// Takes the next variable, if it is for a placement that has none yet.
    fn name(&mut self, atlas: &Atlas, entry: (u32, usize, String, Vec<Point>)) -> Result<()> {
        let ((variable, piece, name, cells), next) = (entry, self.named.len() as u32);
        let placement = Placement::new(piece, cells.iter().map(|it| it.0).sorted().collect());
        let is_true = atlas.locate(&placement).is_some_and(|(region, index)| {
            variable == next + 1
                && atlas.placement(&atlas.regions[region], index as usize) == placement
                && check_name(atlas.problem, piece, &name).is_ok()
                && self.named.insert((region, index), next).is_none()
        });
        ensure!(is_true, "it is not the next variable's placement");
        Ok(())
    }

    fn read_row(&mut self, line: &str) -> Option<()> {
        match Vec::from_iter(line.split_ascii_whitespace())[..] {
            [] => {}
            ["min:", ref sum @ .., ";"] if self.objective.is_none() => {
                self.objective = Some(self.terms(sum)?);
            }
            [ref sum @ .., relation @ (">=" | "="), bound, ";"] => {
                let (terms, bound) = (self.terms(sum)?, number(bound)?);
                if relation == "=" {
                    self.rows.push((terms.iter().map(|&(x, a)| (x, -a)).collect(), -bound));
                }
                self.rows.push((terms, bound));
                self.constraints += 1;
            }
            _ => return None,
        }
        Some(())
    }

    fn terms(&mut self, words: &[&str]) -> Option<Terms> {
        let term = |pair: &[&str]| {
            // A name such as `x01` would be another variable to other readers.
            let digits = pair.get(1)?.strip_prefix('x').filter(|x| !x.starts_with(['0', '+']))?;
            Some((digits.parse::<u32>().ok()? - 1, number(pair[0])?))
        };
        let mut terms: Terms = words.chunks(2).map(term).collect::<Option<_>>()?;
        terms.sort_unstable();
        self.variables = self.variables.max(terms.last().map_or(0, |&(x, _)| x as usize + 1));
        Some(terms)
    }

    /// The file's rules and objective, without the variables past the placements'.
    fn into_rules(mut self) -> (BTreeSet<Rule>, Option<Terms>) {
        let is_helper = |x: u32| x as usize >= self.named.len();
        let is_zero = |(terms, bound): &(Terms, i64)| match (&terms[..], bound) {
            (&[(x, -1)], 0) if is_helper(x) => Some(x),
            _ => None,
        };
        let zeros: BTreeSet<u32> = self.rows.iter().filter_map(is_zero).collect();
        for terms in self.rows.iter_mut().map(|row| &mut row.0).chain(&mut self.objective) {
            terms.retain(|(x, _)| !zeros.contains(x));
        }
        let mut colours: BTreeMap<u32, BTreeSet<u32>> = BTreeMap::new();
        self.rows.retain(|(terms, bound)| match (&terms[..], bound) {
            (&[(option, -1), (colour, 1)], 0) if !is_helper(option) && is_helper(colour) => {
                colours.entry(colour).or_default().insert(option);
                false
            }
            _ => true,
        });
        let colour = |&(x, factor): &(u32, i64)| colours.get(&x).filter(|_| factor == -1).cloned();
        let rule = |(terms, bound): (Terms, i64)| {
            let palette: Option<BTreeSet<_>> = terms.iter().map(colour).collect();
            let palette = palette.filter(|it| bound == -1 && it.len() == terms.len().max(1));
            palette.map(Rule::Palette).or_else(|| Rule::row(terms, bound))
        };
        (self.rows.into_iter().filter_map(rule).collect(), self.objective)
    }

    /// The problem's rules, and the objective that is minimised.
    fn expected(&self, atlas: &Atlas, watch: &Watch) -> Result<(BTreeSet<Rule>, Terms)> {
        let (mut rules, mut costs) = (BTreeSet::new(), Terms::new());
        for (index, region) in atlas.regions.iter().enumerate() {
            let variable = |&placement: &u32| self.named[&(index, placement)];
            let valued = region.placements.iter().zip(0..).filter(|(listed, _)| listed.value > 0);
            costs.extend(valued.map(|(listed, at)| (variable(&at), -i64::from(listed.value))));
            for (item, users) in region.items.iter().zip(region.users(watch)?) {
                for (sign, limit) in [(1, item.min), (-1, item.max)] {
                    let terms = users.iter().map(|user| (variable(user), sign)).collect();
                    rules.extend(Rule::row(terms, sign * i64::from(limit)));
                }
            }
            for colours in region.palettes().into_values() {
                let sets = colours.values().map(|users| users.iter().map(variable).collect());
                rules.insert(Rule::Palette(sets.collect()));
            }
        }
        costs.sort_unstable();
        Ok((rules, costs))
    }
}

fn parse<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|fault| rejected!("{fault}"))
}

/// One that can be negated.
fn number(word: &str) -> Option<i64> {
    word.parse().ok().filter(|&number| number != i64::MIN)
}
