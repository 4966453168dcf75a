//! Moves about the top of a search tree. A way down names the same solutions under any weights.

use std::borrow::Cow;

use super::sparse::{Branch, Mark, Sparse};
use crate::bound::Weights;
use crate::cover::Cover;

/// An item, and which of its alternatives is made.
pub(crate) type Step = (u32, u32);

pub(crate) struct Tree<'a> {
    state: Sparse<'a>,
    root: Mark,
    target: i64,
}

impl<'a> Tree<'a> {
    pub(crate) fn new(cover: &'a Cover, weights: &'a Weights, target: i64) -> Self {
        let state = Sparse::new(cover, Cow::Borrowed(weights));
        Self { root: state.mark(), state, target }
    }

    pub(crate) fn go_to(&mut self, path: &[Step]) {
        self.state.undo(self.root);
        path.iter().for_each(|&step| self.step(step));
    }

    pub(crate) fn step(&mut self, (item, index): Step) {
        self.state.choose(item as usize, index as usize);
    }

    /// The item to branch on and its number of alternatives, unless this is a leaf.
    pub(crate) fn fork(&mut self) -> Option<(u32, u32)> {
        let Branch::On { item, among, .. } = self.state.branch(self.target) else { return None };
        Some((item as u32, among))
    }

    pub(crate) fn is_alive(&mut self) -> bool {
        self.state.branch(self.target) != Branch::DeadEnd
    }

    pub(crate) fn is_alive_after(&mut self, step: Step) -> bool {
        let mark = self.state.mark();
        self.step(step);
        let is_alive = self.is_alive();
        self.state.undo(mark);
        is_alive
    }
}
