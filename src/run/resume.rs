//! Counts that keep their finished parts in a [`State`], alone or as one shard of several.
//!
//! Each number is kept under what it rests on: our own engines, or the word of one build of one
//! solver. It serves only a run that would rest on the same. Only our own search has parts.

use std::fs;

use super::count::{self, Count, is_one_by_one};
use super::digest::{self, digest};
use super::query::Query;
use super::shard::owns;
use super::state::{OWN, State, key_of};
use super::{CrossCheck, Shard, recount};
use crate::engine::{Census, Counted, Engine, Fraction, Method, Plan, Recipe};
use crate::support::{Error, Result, Watch, Work};

/// What a search gets before it is planned. The sweep and the remembering count go by budgets of
/// their own, so they get as much as in any count.
const WORK_FOR_THE_WHOLE: Work = Work(300_000);

impl State {
    pub(super) fn count(&self, query: Query) -> Result<Count> {
        query.check_countable()?;
        if query.is_for_reference() {
            return Err(Error::Unsupported("the reference keeps no state; auto and dlx do".into()));
        }
        let (basis, asked) = (basis(query), key_of(query.distinct, query.symmetry, query.to_reach));
        let key = format!("answer {} {asked} {basis}", self.case(query.problem)?);
        if let Some(count) = self.get(&key).and_then(|text| read_answer(&text, query)) {
            return Ok(count.up_to(query.limit));
        } else if is_one_by_one(query) && !owns(query.shard, &key, 0) {
            return Ok(Count::unknown(query));
        }
        // What the reference may yet refute waits for it.
        let mut doubtful = Vec::new();
        let count = count::by(query, &mut |census| {
            let cover = digest::of_cover(census.cover, census.target, census.watch)?;
            let key = format!("total {cover} {basis}");
            if let Some(counted) = self.get(&key).and_then(|text| read_total(&text)) {
                return Ok(counted);
            }
            let counted = self.count_cover(query, census, &cover)?;
            let total = format!("{} {}", counted.solutions, counted.method.name());
            match counted.is_complete {
                true if recount::looks_at(query, &counted.solutions) => doubtful.push((key, total)),
                true => self.put(&key, &total)?,
                false => {}
            }
            Ok(counted)
        })?;
        if count.cross_check != CrossCheck::Disagreed {
            doubtful.iter().try_for_each(|(key, total)| self.put(key, total))?;
            // A reason is found again at once.
            if count.is_complete && count.reason.is_none() {
                let value = count.value.map_or("-".into(), |value| value.to_string());
                self.put(&key, &format!("{count} {value} {} {}", count.engine, count.cross_check))?;
            }
        }
        Ok(count.up_to(query.limit))
    }

    fn count_cover(&self, query: Query, census: Census, cover: &str) -> Result<Counted> {
        let engine = census.settings.chosen_engine();
        if !matches!(engine, Engine::Auto | Engine::Dlx) {
            if owns(query.shard, cover, 0) {
                return query.driver().count(census);
            }
            let (solutions, method) = (0_u8.into(), engine.name().parse()?);
            return Ok(Counted { solutions, is_complete: false, method });
        }
        let known = self.recipe(cover);
        if known.is_none() && self.parts.is_none() {
            let watch = &census.watch.with_budget(WORK_FOR_THE_WHOLE);
            match query.driver().count(Census { watch, ..census }) {
                Ok(counted) if counted.is_complete || census.watch.stopped() => return Ok(counted),
                Ok(_) | Err(Error::Stopped) => {}
                Err(error) => return Err(error),
            }
        }
        let recipe = known.map_or_else(|| Recipe::choose(census, self.parts), Ok)?;
        self.count_parts(census, cover, recipe, query.shard)
    }

    /// Runs choose the same plan unless their versions or their memory differ. Then the one with
    /// the most finished parts goes on.
    fn recipe(&self, cover: &str) -> Option<Recipe> {
        let read = |(plan, text): (String, String)| {
            let [_, item, subtrees, parts] = words(&text)?;
            let (item, subtrees) = (item.parse().ok(), subtrees.parse().ok()?);
            let recipe = Recipe { item, subtrees, parts: parts.parse().ok()? };
            Some((self.under(&format!("part {plan} ")).len(), recipe))
        };
        let plans = self.under(&format!("plan {cover} ")).into_iter().filter_map(read);
        plans.max_by_key(|&(done, _)| done).map(|(_, recipe)| recipe)
    }

    fn count_parts(
        &self,
        census: Census,
        cover: &str,
        recipe: Recipe,
        shard: Option<Shard>,
    ) -> Result<Counted> {
        let plan = Plan::new(census, recipe)?;
        let name = digest_of_plan(cover, &plan, census.watch)?;
        let key = format!("plan {cover} {name}");
        if self.get(&key).is_none() {
            let item = recipe.item.map_or("-".into(), |item| item.to_string());
            self.put(&key, &format!("{} {item} {} {}", plan.parts, recipe.subtrees, recipe.parts))?;
        }
        let key = |part: usize| format!("part {name} {part}");
        let (mut due, mut done, mut sum) = (Vec::new(), 0, Fraction::default());
        for part in (0..plan.parts).filter(|&part| owns(shard, cover, part)) {
            match self.get(&key(part)).and_then(|text| text.parse::<Fraction>().ok()) {
                Some(own) => {
                    sum += own;
                    done += 1;
                }
                None => due.push(part),
            }
        }
        plan.count(&due, (done, sum), |part, sum| {
            self.put(&key(part), &format!("{}/{}", sum.numer(), sum.denom()))
        })
    }
}

/// What the numbers of this run rest on. A solver is known by its command and the files in that.
fn basis(query: Query) -> String {
    if !query.takes_a_word(&None) {
        return OWN.into();
    }
    let build = |word: &String| {
        let file = which::which(word).unwrap_or_else(|_| word.into());
        let content = file.is_file().then(|| fs::read(file).ok()).flatten();
        digest(word) + &digest(content.unwrap_or_default())
    };
    format!(
        "solver-{}",
        digest(query.settings.strangers().into_iter().map(build).collect::<String>())
    )
}

fn words<const N: usize>(text: &str) -> Option<[&str; N]> {
    text.split(' ').collect::<Vec<_>>().try_into().ok()
}

fn read_total(text: &str) -> Option<Counted> {
    let [solutions, engine] = words(text)?;
    // Earlier versions credited `auto` with the determinant.
    let method = if engine == "auto" { Method::Determinant } else { engine.parse().ok()? };
    Some(Counted { solutions: solutions.parse().ok()?, is_complete: true, method })
}

fn read_answer(text: &str, query: Query) -> Option<Count> {
    let [solutions, value, engine, check] = words(text)?;
    Some(Count {
        solutions: solutions.parse().ok()?,
        is_complete: true,
        value: value.parse().ok(),
        engine: Engine::NAMES.iter().chain(Method::NAMES).find(|&&name| name == engine)?,
        rests_on_solver: query.takes_a_word(&None),
        cross_check: check.parse().ok()?,
        ..Count::unknown(query)
    })
}

/// Of all that a part's number depends on, so that no part is used in a plan that was cut otherwise.
fn digest_of_plan(cover: &str, plan: &Plan, watch: &Watch) -> Result<String> {
    let covers = plan.classes().map(|(it, _)| digest::of_cover(it.cover, it.target, watch));
    let covers = covers.collect::<Result<Vec<_>>>()?;
    let classes = plan.classes().zip(covers).flat_map(|((_, orbits), cover)| {
        let orbits = orbits.iter().flat_map(|(size, has)| {
            [*size].into_iter().chain(has.iter().map(|&has| u64::from(has)))
        });
        cover.into_bytes().into_iter().map(u64::from).chain(orbits)
    });
    let subtrees = plan.subtrees.iter().flat_map(|(class, path)| {
        let steps = path.iter().flat_map(|&(item, index)| [item, index].map(u64::from));
        [*class as u64, path.len() as u64].into_iter().chain(steps)
    });
    let head = cover.bytes().map(u64::from).chain([plan.parts as u64]);
    digest::of_numbers(head.chain(classes).chain(subtrees), watch)
}
