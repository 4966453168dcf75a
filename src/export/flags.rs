//! Which choices shape which format. One that cannot is refused, never recorded and ignored.

use super::Request;
use super::format::Content;
use crate::cover::Cover;
use crate::engine::{AtMostOne, Counter, Over, Search, Settings, Shortcut};
use crate::support::{Error, Result};

const BOUND_ONLY: &str =
    "its objective sums the placements, and only `at_least = K` adds a counter";

pub(super) fn check(request: &Request) -> Result<()> {
    let Request { target, settings, .. } = request;
    let Settings { at_most_one: amo, counter, over, .. } = settings;
    let format = target.format();
    if request.ind && !format.projects {
        return refuse("ind = true", request, "model counters read dimacs");
    }
    if format.content == Content::Problem || *target == super::Target::Json {
        let why = "it lists items and options by name, and has no clauses or rows";
        if request.explain {
            return refuse("explain = true", request, why);
        } else if let Some(seed) = settings.shuffle {
            return refuse(&format!("shuffle = {seed}"), request, why);
        }
    }
    if let Some(seed) = settings.shuffle.filter(|_| request.explain) {
        return Err(Error::Unsupported(format!(
            "`shuffle = {seed}` would scatter the groups that `explain = true` labels"
        )));
    }
    let counts_otherwise = matches!(over, Over::Holes | Over::Anchors);
    if format.content == Content::Clauses {
        let is_idle = counts_otherwise && request.only_optimises();
        return if is_idle {
            refuse(&format!("over = {over}"), request, BOUND_ONLY)
        } else {
            Ok(())
        };
    }
    let is_own_amo =
        *amo != AtMostOne::Auto && (*amo != AtMostOne::Pairwise || !is_plain(settings));
    let idle = [
        (is_own_amo, format!("at_most_one = {amo}")),
        (has_own_counter(settings), format!("counter = {counter}")),
        (counts_otherwise, format!("over = {over}")),
        (settings.uses(Shortcut::Symmetry), "with = symmetry".into()),
    ];
    if let Some((_, setting)) = idle.iter().find(|(is_given, _)| *is_given) {
        return refuse(setting, request, "it shapes clauses, which dimacs, icnf and wcnf have");
    }
    if format.content == Content::Problem && settings.uses(Shortcut::Dominance) {
        return refuse("with = dominance", request, "that format keeps every solution");
    }
    Ok(())
}

/// Without a bound on the value, MaxSAT has a counter only for a range of copies or uses.
pub(super) fn check_counter(request: &Request, cover: &Cover) -> Result<()> {
    let is_idle = request.only_optimises() && cover.items.iter().all(|item| item.max == 1);
    if is_idle && has_own_counter(&request.settings) {
        return refuse(&format!("counter = {}", request.settings.counter), request, BOUND_ONLY);
    }
    Ok(())
}

/// The settings for the header, without the shortcuts that only clauses use.
pub(super) fn recorded(request: &Request) -> Settings {
    let presolve = [Shortcut::DeadCells, Shortcut::NarrowScan, Shortcut::Dominance];
    let idle = Shortcut::ALL.iter().filter(|step| {
        request.target.format().content != Content::Clauses && !presolve.contains(step)
    });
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
