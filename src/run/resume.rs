//! Counts that keep their finished parts in a [`State`], alone or as one shard of several.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use super::count::{Count, DETERMINANT, answer_by, check_countable};
use super::query::Query;
use super::state::{State, digest_of_numbers};
use super::terms::Terms;
use super::{CrossCheck, finished};
use crate::engine::{Census, Counted, Driver, Engine, Fraction, Plan, Recipe, Settings};
use crate::puzzle::Problem;
use crate::support::{Error, Limits, Result, Work};

/// What a search gets before it is planned. The sweep and the remembering count go by budgets of
/// their own, so they get as much as in any count.
const WORK_FOR_THE_WHOLE: Work = Work(300_000);

/// One of several equal shares of a count. It reads and displays as `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u64,
    of: u64,
}

impl Shard {
    /// The share `number`, counted from 1, `of` so many.
    pub fn new(number: u64, of: u64) -> Result<Self> {
        (1..=of).contains(&number).then_some(Self { number, of }).ok_or_else(Self::misread)
    }

    fn misread() -> Error {
        Error::Invalid("a shard is I/N with I from 1 to N, such as 3/8".into())
    }

    /// The digest shifts the parts, so that covers with few do not all go to the first shard.
    fn owns(self, digest: &str, part: usize) -> bool {
        let shift: u64 = digest.bytes().map(u64::from).sum();
        (shift + part as u64) % self.of + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (number, of) = text.split_once('/').ok_or_else(Self::misread)?;
        let (number, of) = number.parse().ok().zip(of.parse().ok()).ok_or_else(Self::misread)?;
        Self::new(number, of)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.of)
    }
}

/// How [`State::count_shard`] ended. It holds no number of solutions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Share {
    /// Whether all of this shard's work is in the folder.
    pub is_complete: bool,
    /// Whether it is incomplete, and was stopped or held back by the memory limit.
    pub lacked_memory: bool,
    /// How long it took.
    pub time: Duration,
}

impl State {
    /// [`count`](crate::count), which does only what the folder lacks and keeps what it does.
    pub fn count(&self, problem: &Problem, settings: &Settings, limits: &Limits) -> Result<Count> {
        let watch = &limits.start();
        let query = self.selection.query(problem, settings, watch)?;
        let key = format!("answer {}", self.admit(query)?);
        if let Some(count) = self.get(&key).and_then(|text| read_answer(&text, settings)) {
            return Ok(count);
        }
        let count = answer_by(query, &mut |method, census| self.count_cover(method, census, None))?;
        // A reason is found again at once.
        if count.is_complete && count.cross_check != CrossCheck::Disagreed && count.reason.is_none()
        {
            let value = count.value.map_or("-".into(), |value| value.to_string());
            let (engine, check) = (count.method, count.cross_check.name());
            self.put(&key, &format!("{count} {value} {engine} {check}"))?;
        }
        Ok(count)
    }

    /// Does one share of the count into the folder. [`Self::count`] then gives the total.
    pub fn count_shard(
        &self,
        problem: &Problem,
        shard: Shard,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Share> {
        let (started, watch) = (Instant::now(), &limits.start());
        let query = self.selection.query(problem, settings, watch)?;
        if self.selection.symmetry.is_some() {
            return Err(Error::Unsupported("a count of symmetric solutions has no shards".into()));
        }
        let share = || {
            let Ok(terms) = Terms::new(query)? else { return Ok(()) };
            let count = |census: Census| {
                let counted = self.count_cover(terms.method, census, Some(shard))?;
                if !counted.is_complete {
                    watch.check()?;
                }
                Ok(counted)
            };
            for census in terms.regions() {
                let counted = count(census)?;
                if counted.is_complete && counted.solutions.bits() == 0 {
                    return Ok(());
                }
            }
            terms.each_symmetric(|census| count(census).map(drop))
        };
        let is_known = self.get(&format!("answer {}", self.admit(query)?)).is_some();
        let is_complete = is_known || finished(share())?;
        let lacked_memory = !is_complete && watch.ran_short();
        Ok(Share { is_complete, lacked_memory, time: started.elapsed() })
    }

    /// What the answer is kept under.
    fn admit(&self, query: Query) -> Result<String> {
        check_countable(query)?;
        if query.settings.method().is_none() {
            return Err(Error::Unsupported("the reference keeps no state; auto and dlx do".into()));
        }
        Ok(format!("{} {}", self.case(query.problem)?, self.selection.key()))
    }

    fn count_cover(
        &self,
        method: &dyn Driver,
        census: Census,
        shard: Option<Shard>,
    ) -> Result<Counted> {
        let cover = digest_of_cover(census);
        let key = format!("total {cover}");
        if let Some(counted) = self.get(&key).and_then(|text| read_total(&text)) {
            return Ok(counted);
        }
        let is_search = matches!(census.settings.chosen_engine(), Engine::Auto | Engine::Dlx);
        let counted = match self.recipe(&cover) {
            _ if !is_search && shard.is_some_and(|shard| !shard.owns(&cover, 0)) => {
                let engine = census.settings.chosen_engine();
                Counted { solutions: 0_u8.into(), is_complete: false, engine }
            }
            _ if !is_search => method.count(census)?,
            Some(recipe) => self.count_parts(census, &cover, recipe, shard)?,
            None => {
                let watch = &census.watch.with_budget(WORK_FOR_THE_WHOLE);
                match self.parts.is_none().then(|| method.count(Census { watch, ..census })) {
                    Some(Ok(counted)) if counted.is_complete || census.watch.stopped() => counted,
                    None | Some(Ok(_) | Err(Error::Stopped)) => self.count_parts(
                        census,
                        &cover,
                        Recipe::choose(census, self.parts)?,
                        shard,
                    )?,
                    Some(Err(error)) => return Err(error),
                }
            }
        };
        if counted.is_complete {
            self.put(&key, &format!("{} {}", counted.solutions, counted.engine.name()))?;
        }
        Ok(counted)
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
        let name = digest_of_plan(cover, &plan);
        let key = format!("plan {cover} {name}");
        if self.get(&key).is_none() {
            let item = recipe.item.map_or("-".into(), |item| item.to_string());
            self.put(&key, &format!("{} {item} {} {}", plan.parts, recipe.subtrees, recipe.parts))?;
        }
        let key = |part: usize| format!("part {name} {part}");
        let (mut due, mut done, mut sum) = (Vec::new(), 0, Fraction::default());
        for part in (0..plan.parts).filter(|&part| shard.is_none_or(|it| it.owns(cover, part))) {
            match self.get(&key(part)).and_then(|text| Fraction::parse(&text)) {
                Some(own) => {
                    sum += own;
                    done += 1;
                }
                None => due.push(part),
            }
        }
        plan.count(&due, (done, sum), |part, sum| self.put(&key(part), &sum.to_string()))
    }
}

fn words<const N: usize>(text: &str) -> Option<[&str; N]> {
    text.split(' ').collect::<Vec<_>>().try_into().ok()
}

fn read_total(text: &str) -> Option<Counted> {
    let [solutions, engine] = words(text)?;
    let (solutions, engine) = (solutions.parse().ok()?, engine.parse().ok()?);
    Some(Counted { solutions, is_complete: true, engine })
}

fn read_answer(text: &str, settings: &Settings) -> Option<Count> {
    let [solutions, value, method, check] = words(text)?;
    let engine = if method == DETERMINANT { Engine::Auto } else { method.parse().ok()? };
    Some(Count {
        solutions: solutions.parse().ok()?,
        is_complete: true,
        value: value.parse().ok(),
        engine,
        method: if method == DETERMINANT { DETERMINANT } else { engine.name() },
        cross_check: check.parse().ok()?,
        ..Count::unknown(settings)
    })
}

/// A list after its length, so that lists in a row cannot run together.
fn listed(numbers: &[u32]) -> impl Iterator<Item = u64> {
    [numbers.len() as u64].into_iter().chain(numbers.iter().map(|&number| number.into()))
}

/// Of all that the number of solutions depends on.
fn digest_of_cover(Census { cover, target, .. }: Census) -> String {
    let sizes = [cover.items.len(), cover.cells, cover.tints.len()].map(|size| size as u64);
    let items = cover.items.iter().flat_map(|item| [item.min, item.max]);
    let tints = cover.tints.iter().flat_map(|tint| [tint.option, tint.palette, tint.colour]);
    let head = [target as u64].into_iter().chain(sizes).chain(items.chain(tints).map(u64::from));
    digest_of_numbers(
        head.chain(listed(&cover.values)).chain(cover.options.iter().flat_map(listed)),
    )
}

/// Of all that a part's number depends on, so that no part is used in a plan that was cut otherwise.
fn digest_of_plan(cover: &str, plan: &Plan) -> String {
    let classes = plan.classes().flat_map(|(census, orbits)| {
        let orbits = orbits.iter().flat_map(|(size, has)| {
            [*size].into_iter().chain(has.iter().map(|&has| u64::from(has)))
        });
        digest_of_cover(census).into_bytes().into_iter().map(u64::from).chain(orbits)
    });
    let subtrees = plan.subtrees.iter().flat_map(|(class, path)| {
        let steps = path.iter().flat_map(|&(item, index)| [item, index].map(u64::from));
        [*class as u64, path.len() as u64].into_iter().chain(steps)
    });
    let head = cover.bytes().map(u64::from).chain([plan.parts as u64]);
    digest_of_numbers(head.chain(classes).chain(subtrees))
}
