//! The engines. Each works on a cover and writes what it finds into a [`Ledger`].

mod backend;
pub(crate) mod count;
mod dlx;
mod frontier;
mod greedy;
mod strips;
mod sweep;
mod ledger;
mod outside;
mod relax;
pub(crate) mod sat;
mod varisat;

pub(crate) use self::varisat::Varisat;
pub(crate) use backend::{Backend, complete_model};
pub(crate) use ledger::{Ledger, Standing};
pub use ledger::{Proof, Stats};

use crate::cover::Cover;
use crate::error::{Error, Result};
use crate::limits::Watch;
use crate::settings::{Engine, Settings};

/// What every engine is given.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub(crate) cover: &'a Cover,
    pub(crate) settings: &'a Settings,
    pub(crate) ledger: &'a Ledger,
    /// Also stops when the ledger closes.
    pub(crate) watch: &'a Watch,
}

/// Works on `cover` from `standing` until the gap closes or `watch` stops.
pub(crate) fn optimise(
    cover: &Cover,
    settings: &Settings,
    standing: Standing,
    watch: &Watch,
) -> Result<Standing> {
    let ledger = Ledger::new(cover, standing, watch);
    let task = Task { cover, settings, ledger: &ledger, watch: &watch.or_cancel(ledger.closing()) };
    let ended = match settings.chosen_engine() {
        Engine::Frontier => frontier::optimise(task),
        Engine::Dlx => dlx::optimise(task),
        _ => sat::optimise(task, &mut relax::Relaxer::new(task), sat::Effort::FULL),
    };
    match ended {
        Ok(()) | Err(Error::Stopped) => Ok(ledger.into_standing()),
        Err(error) => Err(error),
    }
}

pub(crate) use greedy::greedy;
