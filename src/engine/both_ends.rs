//! Narrows a wide board's gap from both ends: strips and windows take turns on all free threads.
//!
//! While the packing still improves it gets most of the work, as users want that first.

use super::Task;
use super::exact::windows::Windows;
use super::heuristic::strips::Strips;
use super::schedule::Job;
use crate::support::{Error, Result, Work};

/// What the windows earn for the work of a pass of strips, while those find better packings or not.
const SHARE_WHILE_GAINING: f64 = 0.15;
const SHARE_WHILE_STALLED: f64 = 1.0;
/// Even on a board with much to gain, this many passes in a row often gain nothing.
const PATIENCE: usize = 6;

pub(super) struct BothEnds<'a> {
    task: Task<'a>,
    strips: Strips<'a>,
    windows: Option<Windows<'a>>,
    /// The work that the windows have earned and not yet done.
    credit: f64,
    passes_since_gain: usize,
}

impl<'a> BothEnds<'a> {
    pub(super) fn new(task: Task<'a>, strips: Strips<'a>) -> Self {
        Self { task, strips, windows: Windows::new(task), credit: 0.0, passes_since_gain: 0 }
    }
}

impl Job for BothEnds<'_> {
    fn step(&mut self, threads: usize) -> Result<Option<Work>> {
        if let Some(windows) = self.windows.as_mut().filter(|_| self.credit > 0.0) {
            match windows.step(threads) {
                Ok(Some(work)) => {
                    self.credit -= work.0 as f64;
                    return Ok(Some(work));
                }
                Ok(None) | Err(Error::TooLarge(_)) => self.windows = None,
                Err(error) => return Err(error),
            }
        }
        let lowest_open = || self.task.ledger.open().map(|(lowest, _)| lowest);
        let before = lowest_open();
        let work = self.strips.step(threads)?;
        self.passes_since_gain =
            if lowest_open() == before { self.passes_since_gain + 1 } else { 0 };
        let is_stalled = self.passes_since_gain > PATIENCE;
        let share = if is_stalled { SHARE_WHILE_STALLED } else { SHARE_WHILE_GAINING };
        self.credit += share * work.map_or(0, |work| work.0) as f64;
        Ok(work)
    }
}
