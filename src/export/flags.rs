//! Which choices shape which format. One that cannot is refused, never recorded and ignored.

use super::format::Content;
use super::{Request, Target};
use crate::cover::Cover;
use crate::engine::{AtMostOne, Counter, Over, Search, Settings, Shortcut};
use crate::puzzle::Goal;
use crate::support::{Error, Result};

const CLAUSES_ONLY: &str = "it shapes clauses, which dimacs, icnf and wcnf have";

pub(super) fn check(request: &Request, goal: Goal) -> Result<()> {
    let Request { target, settings, .. } = request;
    let Settings { at_most_one: amo, counter, over, .. } = settings;
    let format = target.format();
    let has_no_clauses = (format.content != Content::Clauses).then_some(CLAUSES_ONLY);
    let has_no_rows = (format.content == Content::Problem || *target == Target::Json)
        .then_some("it lists items and options by name, and has no clauses or rows");
    let has_no_counter = has_no_clauses.or(lacks_a_bound(request, goal));
    let is_own_amo =
        *amo != AtMostOne::Auto && (*amo != AtMostOne::Pairwise || !is_plain(settings));
    let shuffle = format!("shuffle = {}", settings.shuffle.unwrap_or_default());

    // Each choice: whether it was made, its name, and why it would be idle.
    let mut choices = vec![
        (
            request.ind,
            "ind = true".into(),
            (!format.projects).then_some("model counters read dimacs"),
        ),
        (request.explain, "explain = true".into(), has_no_rows),
        (settings.shuffle.is_some(), shuffle.clone(), has_no_rows),
        (is_own_amo, format!("at_most_one = {amo}"), has_no_clauses),
        (has_own_counter(settings), format!("counter = {counter}"), has_no_clauses),
        (matches!(over, Over::Holes | Over::Anchors), format!("over = {over}"), has_no_counter),
    ];
    for &step in Shortcut::ALL {
        let is_named = request.switched.contains(&step);
        // These two are off unless they are asked for.
        let is_wanted = is_named || matches!(step, Shortcut::Symmetry | Shortcut::Dominance);
        choices.push(match settings.uses(step) {
            true => (is_wanted, format!("with = {step}"), idle(step, request, goal)),
            // One command line may leave it out for all problems, though a tiling never had it.
            false => (is_named, format!("without = {step}"), idle_in_format(step, request)),
        });
    }
    if let Some((_, setting, Some(why))) = choices.iter().find(|it| it.0 && it.2.is_some()) {
        return refuse(setting, request, why);
    }
    if settings.shuffle.is_some() && request.explain {
        return Err(Error::Unsupported(format!(
            "`{shuffle}` would scatter the groups that `explain = true` labels"
        )));
    }
    Ok(())
}

/// Why the formula has no counter for its value, if so.
fn lacks_a_bound(request: &Request, goal: Goal) -> Option<&'static str> {
    match goal {
        Goal::Tile => Some("a tiling has no value to bound"),
        _ => request
            .only_optimises()
            .then_some("its objective sums the placements, and only `at_least = K` adds a counter"),
    }
}

fn idle_in_format(step: Shortcut, request: &Request) -> Option<&'static str> {
    let content = request.target.format().content;
    match step {
        _ if content == Content::Problem => Some("that format holds the problem as it is"),
        Shortcut::DeadCells | Shortcut::NarrowScan | Shortcut::Dominance => None,
        Shortcut::Symmetry | Shortcut::Lp | Shortcut::Cliques | Shortcut::Colouring
            if content != Content::Clauses =>
        {
            Some(CLAUSES_ONLY)
        }
        Shortcut::Symmetry => None,
        Shortcut::Lp | Shortcut::Cliques | Shortcut::Colouring => {
            lacks_a_bound(request, Goal::Pack)
        }
        _ => Some("it is a step of solving, and shapes no formula"),
    }
}

/// Why switching `step` on would change nothing, if so.
fn idle(step: Shortcut, request: &Request, goal: Goal) -> Option<&'static str> {
    let weighs = matches!(step, Shortcut::Lp | Shortcut::Cliques | Shortcut::Colouring);
    let has_no_weights = lacks_a_bound(request, goal)
        .or((!request.settings.uses(Shortcut::Lp)).then_some("it needs the weights of `lp`"));
    idle_in_format(step, request).or(has_no_weights.filter(|_| weighs))
}

/// Without a bound on the value, only a range of copies or uses needs a counter.
pub(super) fn check_counter(request: &Request, goal: Goal, cover: &Cover) -> Result<()> {
    let is_unused = has_own_counter(&request.settings) && cover.items.iter().all(|it| it.max == 1);
    match lacks_a_bound(request, goal).filter(|_| is_unused) {
        Some(why) => refuse(&format!("counter = {}", request.settings.counter), request, why),
        None => Ok(()),
    }
}

/// The settings for the header, without the shortcuts that had no part in the file.
pub(super) fn recorded(request: &Request, goal: Goal) -> Settings {
    let idle = Shortcut::ALL.iter().filter(|&&step| idle(step, request, goal).is_some());
    idle.fold(request.settings.clone(), |settings, &step| settings.with(step, false))
}

/// The plain settings suit every format, so the choices that come with them are not the user's own.
fn is_plain(settings: &Settings) -> bool {
    settings.search == Search::Upward
}

fn has_own_counter(settings: &Settings) -> bool {
    match settings.counter {
        Counter::Auto => false,
        Counter::Totalizer => !is_plain(settings),
        _ => true,
    }
}

fn refuse(setting: &str, request: &Request, why: &str) -> Result<()> {
    Err(Error::Unsupported(format!("`{setting}` would do nothing in {}: {why}", request.target)))
}

impl Request {
    /// The settings that give the same file, with none that would be refused as idle.
    #[cfg(feature = "native")]
    pub(crate) fn effective_settings(&self, goal: Goal) -> Settings {
        recorded(self, goal)
    }
}
