//! The first solution of a list, where the plain enumeration is slow to reach one.
//!
//! It goes by work and on one thread, so it is the same on every run.

use crate::engine::{self, Census, Driver, Engine, Standing};
use crate::support::{Error, Result, Work};

/// A list that starts within this much work keeps its order.
const PATIENCE: Work = Work(150_000);

pub(super) enum First {
    /// The enumeration needs no help.
    Plain,
    Found(Vec<u32>),
    NoSolution,
}

/// `is_shown` tells which of the enumeration's solutions the list shows.
pub(super) fn first(
    method: &dyn Driver,
    census: Census,
    is_shown: impl Fn(&[u32]) -> bool,
) -> Result<First> {
    let Census { cover, target, settings, .. } = census;
    if settings.chosen_engine() != Engine::Auto || !cover.clauses.is_empty() {
        return Ok(First::Plain);
    }
    let mut watch = census.watch.map_progress(|_| None);
    watch.threads = 1;
    // The weights of the census may come from a race between threads.
    let standing = Standing::new(cover);
    let (weights, brief) = (&standing.weights, &watch.with_budget(PATIENCE));
    let mut has_started = false;
    let probed = method.each(Census { weights, watch: brief, ..census }, &mut |chosen| {
        has_started = is_shown(chosen);
        if has_started { Err(Error::Stopped) } else { Ok(()) }
    });
    match probed {
        Err(Error::Stopped) if !has_started => watch.check()?,
        Ok(()) | Err(Error::Stopped) => return Ok(First::Plain),
        Err(error) => return Err(error),
    }
    let standing = engine::reach(method, cover, settings, standing, target, &watch)?;
    Ok(match standing.best {
        Some(found) if found.value >= target => First::Found(found.options),
        _ if standing.bound < target => First::NoSolution,
        _ => watch.check().map(|()| First::Plain)?,
    })
}
