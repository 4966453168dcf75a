//! The search as a value: it stops wherever its watch or its visitor says so, and goes on from there.

use std::sync::Arc;

use super::kernels::Kernels;
use super::tree::{Branch, Mark, Tree};
use super::{Ordered, WORK_PER_CHECK};
use crate::bound::Weights;
use crate::cover::Cover;
use crate::engine::Method;
use crate::engine::census::{Census, Visit};
use crate::support::{Result, Watch, Work};

/// So many alternatives are closed once for all. One by one, each would close all the others.
const CROWD: u32 = 128;

/// Is shown each solution, and answers with the least value that is still wanted.
type Visitor<'a> = &'a mut dyn FnMut(&[u32]) -> Result<i64>;

/// A choice to come back to.
#[derive(Clone, Copy)]
struct Frame {
    mark: Mark,
    option: u32,
    /// Otherwise the option is refused.
    takes: bool,
    /// About the fraction of the tree that it leads to.
    share: f64,
}

#[derive(Clone)]
pub(crate) struct Search<'a> {
    pub(super) tree: Tree<'a>,
    kernels: Kernels,
    frames: Vec<Frame>,
    /// The fraction of the tree below the present node, until that is done with.
    share: Option<f64>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        cover: &'a Cover,
        weights: &Weights,
        target: i64,
        watch: &Watch,
    ) -> Result<Self> {
        drop(watch.claim(2 * cover.bytes(), "the search")?);
        let (tree, kernels) = (Tree::new(cover, weights, target), Kernels::new(cover));
        Ok(Self { tree, kernels, frames: Vec::new(), share: Some(1.0) })
    }

    /// For the solutions of a census. They are sought cell by cell if `method` and the cover say so.
    pub(crate) fn start(census: Census<'a>, method: Method) -> Result<Self> {
        let Census { cover, weights, target, watch, .. } = census;
        let mut search = Self::new(cover, weights, target, watch)?;
        if method == Method::Ordered
            && let Some(ordered) = Ordered::new(cover).filter(|_| target == 0)
        {
            search.kernels.ordered = Some(Arc::new(ordered.tabulated()));
            search.kernels.limit = usize::MAX;
        }
        Ok(search)
    }

    /// Shows the solutions that are left. After an error the next call goes on, and repeats none.
    pub(crate) fn run(&mut self, watch: &Watch, visit: Visit) -> Result<()> {
        let target = self.tree.target;
        self.show(watch, &mut |chosen| visit(chosen).map(|()| target))
    }

    /// The same for a visitor that raises the target.
    pub(super) fn show(&mut self, watch: &Watch, visit: Visitor) -> Result<()> {
        let cover = self.tree.cover;
        while let Some(share) = self.share.or_else(|| self.back_up()) {
            if Work::steps(self.tree.steps) >= WORK_PER_CHECK {
                watch.spend(Work::steps(std::mem::take(&mut self.tree.steps)));
                watch.check()?;
            }
            self.share = None;
            match self.tree.branch() {
                Branch::On { .. } if self.tree.open() <= self.kernels.limit => {
                    self.hand_over(share, watch, visit)?;
                }
                Branch::On { item, among, .. } if among >= CROWD && cover.items[item].max == 1 => {
                    self.spread(item, share / f64::from(among));
                }
                Branch::On { option, among, .. } => self.descend(option, among.into(), share),
                Branch::Solution if cover.value_of(&self.tree.chosen) >= self.tree.target => {
                    self.tree.target = visit(&self.tree.chosen)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Gives away some of what is left.
    pub(crate) fn split(&mut self, watch: &Watch) -> Option<Self> {
        if self.frames.len() + usize::from(self.share.is_some()) < 2 {
            return None;
        }
        drop(watch.claim(2 * self.tree.cover.bytes(), "the search").ok()?);
        let frames = std::mem::take(&mut self.frames);
        let every_other = |from| frames.iter().copied().skip(from).step_by(2).collect();
        let other = Self { frames: every_other(0), share: None, ..self.clone() };
        self.frames = every_other(1);
        Some(other)
    }

    /// About the fraction of the whole tree that is left to it.
    pub(crate) fn left(&self) -> f64 {
        self.frames.iter().map(|frame| frame.share).chain(self.share).sum()
    }

    fn back_up(&mut self) -> Option<f64> {
        let Frame { mark, option, takes, share } = self.frames.pop()?;
        self.tree.undo(mark);
        if takes {
            self.tree.take(option)
        } else {
            self.tree.refuse(option)
        }
        self.share = Some(share);
        self.share
    }

    /// Takes `option`, the first of `among` alternatives that together have `share`.
    fn descend(&mut self, option: u32, among: f64, share: f64) {
        let (mark, own) = (self.tree.mark(), share / among);
        self.frames.push(Frame { mark, option, takes: false, share: share - own });
        self.tree.take(option);
        self.share = Some(own);
    }

    /// Makes a frame of each alternative for an item that is used at most once.
    fn spread(&mut self, item: usize, share: f64) {
        let (options, mark) = (self.tree.close(item), self.tree.mark());
        let frame = |option, takes| Frame { mark, option, takes, share };
        let is_optional = self.tree.cover.items[item].min == 0;
        self.frames.extend(is_optional.then(|| frame(options[0], false)));
        self.frames.extend(options.iter().rev().map(|&option| frame(option, true)));
    }

    /// A kernel cannot wait, so what it leaves undone becomes choices to come back to.
    fn hand_over(&mut self, share: f64, watch: &Watch, visit: Visitor) -> Result<()> {
        let mut was_refused = false;
        let ended = self.kernels.search(&mut self.tree, watch, &mut |chosen| {
            visit(chosen).map(drop).inspect_err(|_| was_refused = true)
        });
        self.share = ended.is_err().then_some(share);
        while let Some(((choices, taken), share)) = self.kernels.way_back.pop().zip(self.share) {
            let tried = choices.iter().take_while(|&&option| option != taken);
            let rest = (choices.len() - tried.map(|&it| self.tree.refuse(it)).count()) as f64;
            self.descend(taken, rest, share * rest / choices.len() as f64);
        }
        // A solution that the visitor has failed on counts as shown.
        self.share = self.share.filter(|_| !was_refused);
        ended
    }
}
