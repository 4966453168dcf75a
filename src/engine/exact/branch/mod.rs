//! Branch and bound on the exact relaxation.
//!
//! It takes the node with the best bound and plunges from there. Dives, which prove nothing, look
//! for solutions meanwhile. The simplex method only proposes weights: a node is narrowed or closed
//! by what they prove in integers, so the tree is a certificate.

mod choice;
mod scope;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::choice::{Choice, Chooser, WHOLE};
use self::scope::rounded;
use crate::bound::Weights;
use crate::bound::simplex::{MAX_ROWS, Progress, Scope, Simplex};
use crate::checker::proofs::tree::{Scaled, Split, Step};
use crate::cover::Cover;
use crate::engine::heuristic::greedy::greedy;
use crate::engine::schedule::{Job, LEAST_PROMISE, Turn, waning};
use crate::engine::{Evidence, Method, Proof, Task};
use crate::support::{Result, Work};

const MAX_USES: usize = 20_000_000;
/// Past this, the newest node goes first, which keeps their number from growing.
const MAX_WAITING_BYTES: usize = 200 << 20;
/// A node that takes this many pivots for each row is cycling, and is split as it stands.
const MAX_PIVOTS_PER_ROW: usize = 100;
/// A plunge goes on while its bound is within this part of the gap from the best one.
const PLUNGE: f64 = 0.35;
/// The dives' part of the work, before and after the first solution.
const FIRST_DIVING: f64 = 0.4;
const LATER_DIVING: f64 = 0.2;
/// How often a dive may refuse its last option instead of taking it.
const RETRIES: usize = 3;

struct Node {
    scope: Scope,
    bound: i64,
    role: Role,
}

enum Role {
    /// Its number, which is 0 for the root, and which case of its parent it is, unless it was solved
    /// before.
    Case(usize, Option<(Arc<Parent>, usize)>),
    /// Where to go on if it fails, and how often that may still happen.
    Dive(Option<Scope>, usize),
}

/// A node that was split, as its waiting cases need it.
struct Parent {
    scope: Scope,
    basis: Vec<u32>,
    objective: f64,
    choice: Choice,
}

pub(crate) struct Brancher<'a> {
    task: Task<'a>,
    lp: Simplex<'a>,
    chooser: Chooser<'a>,
    /// The node that is loaded, with its pivots so far.
    current: Option<(Node, usize)>,
    /// Each case by its bound and its number.
    waiting: BTreeMap<(i64, usize), (Arc<Parent>, usize)>,
    /// Those that go before the best: the next of a plunge, and all once memory is short.
    next: Vec<(i64, usize)>,
    /// The root and its basis, while the first dive goes on.
    root: Option<(Scope, Vec<u32>)>,
    /// The root's objective, once it is solved.
    relaxed: Option<f64>,
    cases: usize,
    /// The steps of each case and the number of its own first one, if a proof is wanted.
    tree: Option<Vec<(Vec<Step>, usize)>>,
    /// In all, and for dives.
    work: [f64; 2],
}

impl<'a> Brancher<'a> {
    pub(crate) fn suits(cover: &Cover) -> bool {
        (1..=MAX_ROWS).contains(&cover.items.len())
            && cover.options.size() <= MAX_USES
            && cover.clauses.is_empty()
            && cover.has_values()
    }

    pub(crate) fn new(task: Task<'a>) -> Option<Self> {
        let Task { cover, ledger, watch, .. } = task;
        let bytes =
            Self::suits(cover).then(|| 16 * cover.items.len().pow(2) + 6 * cover.bytes())?;
        let _claim = watch.claim(bytes, "the simplex method").ok()?;
        let (mut lp, chooser) =
            (Simplex::new(cover, &ledger.weights(), watch), Chooser::new(cover));
        let scope = lp.whole();
        lp.load(&scope);
        let current = Some((Node { scope, bound: i64::MAX, role: Role::Case(0, None) }, 0));
        let (waiting, next, root, relaxed, cases, tree, work) = Default::default();
        Some(Self { task, lp, chooser, current, waiting, next, root, relaxed, cases, tree, work })
    }

    /// One that hands its tree over as evidence, and does not dive.
    pub(crate) fn proving(task: Task<'a>) -> Option<Self> {
        Some(Self { tree: Some(vec![Default::default()]), ..Self::new(task)? })
    }

    fn load(&mut self, scope: Scope, bound: i64, role: Role) {
        self.lp.load(&scope);
        self.current = Some((Node { scope, bound, role }, 0));
    }

    /// Loads the next case, or starts a dive from it. False if none is left.
    fn take_next(&mut self, target: i64) -> bool {
        let Task { cover, ledger, .. } = self.task;
        let best = self.waiting.last_key_value().map(|(&key, _)| key);
        // A proof needs the weights that close each case.
        let Some(best) = best.filter(|&(bound, _)| bound >= target || self.tree.is_some()) else {
            ledger.prove(target - 1, || Evidence::Tree(self.tree.take().map(in_preorder)));
            return false;
        };
        if self.tree.is_none() {
            ledger.tighten(best.0, Proof::Branch);
        }
        let key @ (bound, number) = self.next.last().copied().unwrap_or(best);
        let (parent, case) = self.waiting[&key].clone();
        let diving = if target > 0 { LATER_DIVING } else { FIRST_DIVING };
        let dives = self.tree.is_none() && self.work[1] < diving * self.work[0];
        if !dives || bound < target {
            self.waiting.remove(&key);
            self.next.pop();
        }
        if bound >= target || self.tree.is_some() {
            self.lp.go_to(&parent.basis);
            let scope = parent.scope.case(cover, parent.choice.split, case == 0);
            let role = if dives {
                Role::Dive(None, RETRIES)
            } else {
                Role::Case(number, Some((parent, case)))
            };
            self.load(scope, bound, role);
        }
        true
    }

    /// Pivots for about `work`, and deals with the node if that solves it.
    fn solve(
        &mut self,
        mut node: Node,
        mut pivots: usize,
        target: i64,
        work: Work,
    ) -> Result<Work> {
        let Task { cover, ledger, watch, .. } = self.task;
        let (mut done, mut cutoff) = (Work(0), target as f64 - 1e-3 * ledger.step() as f64);
        let (ending, shares) = loop {
            done += self.lp.take_work();
            if done > work || pivots % 64 == 63 && watch.stopped() {
                self.current = Some((node, pivots));
                return Ok(done);
            } else if self.lp.objective() < cutoff {
                let scaled = rounded(&self.lp.duals(), false);
                if node.scope.clone().narrow(cover, &scaled, target).is_none() {
                    break (scaled, Vec::new());
                }
                cutoff = f64::NEG_INFINITY;
            }
            pivots += 1;
            match self.lp.pivot(&node.scope) {
                Progress::Pivoted if pivots < MAX_PIVOTS_PER_ROW * cover.items.len() => {}
                Progress::Infeasible(ray) => break (rounded(&ray, true), Vec::new()),
                _ => break (rounded(&self.lp.duals(), false), self.lp.shares()),
            }
        };
        done += Work::steps(cover.usual_size(node.scope.open.len()));
        let ending =
            if node.scope.open.is_empty() { node.scope.final_weights(cover) } else { ending };
        self.round(&node.scope, &shares);
        let Some((target, _)) = ledger.open() else { return Ok(done) };
        let bound = node.scope.narrow(cover, &ending, target);
        node.bound = bound.map_or(-1, |bound| node.bound.min(bound - bound % ledger.step()));
        let Role::Case(number, ref origin) = node.role else {
            self.dive(node, &shares);
            return Ok(done + self.lp.take_work());
        };
        if let Some((parent, case)) = origin {
            let after = if bound.is_some() { self.lp.objective() } else { target as f64 };
            self.chooser.learn(parent.choice, *case, parent.objective - after);
        } else if number == 0 && ending.scale > 0 {
            self.relaxed.get_or_insert(self.lp.objective());
            self.share_root(node.bound.max(target - 1), &ending);
        }
        if let Some(tree) = &mut self.tree {
            let step = if bound.is_some() { Step::Narrow } else { Step::Close };
            tree[number].0.push(step(ending));
        }
        if bound.is_some() {
            self.split(node, number, &shares, target)?;
        }
        Ok(done + self.lp.take_work())
    }

    /// The other methods prune by these weights too.
    fn share_root(&self, bound: i64, Scaled { scale, weights }: &Scaled) {
        let Task { cover, ledger, .. } = self.task;
        let own = Weights::scale_for(cover);
        let convert =
            |&weight: &i64| (weight as f64 * own as f64 / f64::from(*scale)).round() as i64;
        let items = weights.iter().map(convert).collect();
        if self.tree.is_none() {
            ledger.tighten(bound, Proof::Branch);
        }
        ledger.weigh(Weights::of_items(cover, items).lowered(cover));
    }

    /// Enters the solution that the shares round to, if there is one.
    fn round(&self, scope: &Scope, shares: &[(u32, f64)]) {
        let Task { cover, ledger, .. } = self.task;
        let mut shares = shares.to_vec();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rest = if cover.demands_nothing() { &scope.open[..] } else { &[] };
        let order = scope.taken.iter().chain(shares.iter().map(|it| &it.0)).chain(rest);
        if let Some(chosen) = greedy(cover, order.copied()) {
            ledger.offer(cover, chosen, Method::Branch.name());
        }
    }

    /// Takes the option with the greatest fraction.
    fn dive(&mut self, Node { mut scope, bound, role }: Node, shares: &[(u32, f64)]) {
        let (cover, Role::Dive(other, retries)) = (self.task.cover, role) else { return };
        let fractions = shares.iter().filter(|(_, share)| *share < 1.0 - WHOLE);
        match (fractions.max_by(|a, b| a.1.total_cmp(&b.1)), other) {
            (Some(&(option, _)), _) if bound >= 0 => {
                let other = scope.case(cover, Split::Placement(option), false);
                scope.take(cover, &[option]);
                self.load(scope, bound, Role::Dive(Some(other), retries));
            }
            (_, Some(it)) if retries > 0 => self.load(it, i64::MAX, Role::Dive(None, retries - 1)),
            _ => {}
        }
    }

    fn split(
        &mut self,
        node: Node,
        number: usize,
        shares: &[(u32, f64)],
        target: i64,
    ) -> Result<()> {
        let (Task { cover, watch, .. }, Node { scope, bound, .. }) = (self.task, node);
        let objective = self.lp.objective();
        if number == 0 && self.work[1] == 0.0 && self.tree.is_none() && !shares.is_empty() {
            // A first dive often settles the cover, and otherwise lets the root drop most options.
            self.root = Some((scope.clone(), self.lp.basis().to_vec()));
            self.dive(Node { scope, bound, role: Role::Dive(None, RETRIES) }, shares);
            self.work[1] = 1.0;
            return Ok(());
        }
        let mut is_open = vec![false; cover.option_count()];
        scope.open.iter().for_each(|&option| is_open[option as usize] = true);
        let shares = Vec::from_iter(shares.iter().copied().filter(|it| is_open[it.0 as usize]));
        let room = (objective - target as f64).max(WHOLE);
        let chosen = self.chooser.choose((&mut self.lp, &scope), &shares, room, watch)?;
        // Colours may clash in a whole solution, or rounding errors leave a node open.
        let any = shares.first().map(|it| it.0).or(scope.open.first().copied());
        let any =
            any.map(|option| (Choice { split: Split::Placement(option), share: 0.5 }, [0.0; 2]));
        let Some((choice, drops)) = chosen.or(any) else {
            self.load(scope, bound, Role::Case(number, None));
            return Ok(());
        };

        let first = self.cases + 1;
        self.cases += 2;
        if let Some(tree) = &mut self.tree {
            drop(watch.claim(8 * cover.items.len() * first, "the tree")?);
            tree[number].0.push(Step::Split(choice.split));
            tree[number].1 = first;
            tree.resize_with(first + 2, Default::default);
        }
        let is_full = scope.bytes() * self.waiting.len() > MAX_WAITING_BYTES || self.tree.is_some();
        let best = self.waiting.last_key_value().map_or(bound, |(key, _)| key.0.max(bound));
        let plunges =
            is_full || target == 0 || (best - bound) as f64 <= PLUNGE * (best - target) as f64;
        let parent = Arc::new(Parent { scope, basis: self.lp.basis().to_vec(), objective, choice });
        let favoured = usize::from(drops[1] < drops[0] && target > 0);
        for case in [1 - favoured, favoured] {
            self.waiting.insert((bound, first + case), (Arc::clone(&parent), case));
            if is_full || plunges && case == favoured {
                self.next.push((bound, first + case));
            }
        }
        Ok(())
    }
}

impl Job for Brancher<'_> {
    /// On a board, cliques and sweeps often prove more than a large tree could.
    fn promise(&self) -> f64 {
        let Task { cover, ledger, .. } = self.task;
        let weights = ledger.weights();
        let (others, margin) =
            (weights.total() as f64 / weights.scale() as f64, ledger.step() as f64 / 20.0);
        match self.relaxed {
            _ if cover.sites.is_empty() || ledger.proof() == Proof::Branch => 1.0,
            None if cover.is_free_packing() && weights.cliques().next().is_some() => LEAST_PROMISE,
            Some(own) if others + margin < own => LEAST_PROMISE / 2.0,
            _ => waning(Work(self.work[0] as u64)),
        }
    }

    fn step(&mut self, turn: &Turn) -> Result<Option<Work>> {
        let Some((target, _)) = self.task.ledger.open() else { return Ok(None) };
        if self.current.is_none() {
            if let Some((scope, basis)) = self.root.take() {
                self.lp.go_to(&basis);
                self.load(scope, i64::MAX, Role::Case(0, None));
            } else if !self.take_next(target) {
                return Ok(None);
            }
        }
        let Some((node, pivots)) = self.current.take() else { return Ok(Some(Work(1))) };
        let is_dive = matches!(node.role, Role::Dive(..));
        let work = self.solve(node, pivots, target, turn.work)?;
        self.work[0] += work.0 as f64;
        self.work[1] += if is_dive { work.0 as f64 } else { 0.0 };
        Ok(Some(work))
    }
}

fn in_preorder(mut cases: Vec<(Vec<Step>, usize)>) -> Vec<Step> {
    let (mut steps, mut due) = (Vec::new(), vec![0]);
    while let Some(number) = due.pop() {
        let (own, first) = std::mem::take(&mut cases[number]);
        steps.extend(own);
        due.extend([first + 1, first].into_iter().filter(|_| first > 0));
    }
    steps
}
