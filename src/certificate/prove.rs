//! Finds an argument for each region: weights where they suffice, and otherwise whichever of a
//! refutation, sweeps and a search gets there first.

use std::collections::VecDeque;

use super::stopping::Overtime;
use super::store::Draft;
use crate::bound::Weights;
use crate::checker::certificates::manifest::{Argument, RegionProof};
use crate::checker::proofs::weighting::Weighting;
use crate::checker::regions::atlas::Atlas;
use crate::engine::{Engine, Proof, Settings};
use crate::prover::replays::{Attempt, by_search, by_sweeps};
use crate::prover::{Weighed, goals, weights};
use crate::puzzle::Status;
use crate::run::Solution;
use crate::support::{Error, Result, Watch, Work};

/// What each method gets in the first round. It grows fourfold, and the likeliest gets more.
const FIRST_WORK: Work = Work(250_000);
const FAVOUR: u64 = 16;
/// Outside tools check a refutation best, so a region up to this size gets one try at it first.
const MAX_PLACEMENTS_FOR_A_TRY: usize = 1_000;

pub(super) struct Prover<'a> {
    pub(super) atlas: &'a Atlas<'a>,
    pub(super) draft: &'a Draft,
    pub(super) settings: &'a Settings,
    pub(super) watch: &'a Watch,
    pub(super) overtime: &'a Overtime<'a>,
    /// Gains a phrase for each proof of the solver's that is set aside.
    pub(super) notes: &'a mut Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Refutation,
    Sweeps,
    Search,
}

/// How the work on one region ended.
enum End {
    Reached,
    /// The region holds a solution above the goal.
    Beaten,
    Stopped,
}

impl Prover<'_> {
    /// The proofs, and what other than time kept them from reaching the solution's bound, which
    /// is `worth` in the regions' terms.
    pub(super) fn prove(
        &mut self,
        solution: &Solution,
        worth: Option<u64>,
        found: Option<&Weighed>,
    ) -> Result<(Vec<RegionProof>, Option<String>)> {
        let regions = &self.atlas.regions;
        let goals =
            self.overtime.run(|watch| goals(self.atlas, solution.packing.as_ref(), watch))?;
        let hints = found.map(|found| self.overtime.run(|w| weights::hints(self.atlas, found, w)));
        let mut hints = hints.transpose()?.unwrap_or_default().into_iter();
        let (mut proofs, mut strongest) = (Vec::new(), Vec::new());
        // Where sweeps found the bound, weights will not reach it.
        let share =
            if matches!(solution.proof, Proof::Frontier | Proof::Windows) { 0.05 } else { 0.5 };
        for (index, (region, &goal)) in regions.iter().zip(&goals).enumerate() {
            let (hint, effort) = (hints.next(), &self.watch.share(share));
            let (weighting, weights) = (self.overtime)
                .run(|watch| weights::search(region, goal, hint.as_ref(), effort, watch))?;
            let bound = self.overtime.run(|watch| weighting.check(region, watch))?.bound;
            let bound = i64::try_from(bound.max(-1)).unwrap_or(i64::MAX);
            let proof =
                RegionProof { region: index + 1, bound, argument: Argument::Weights(weighting) };
            if bound < region.floor {
                return Ok((vec![proof], None));
            }
            proofs.push(proof);
            strongest.push((bound > goal).then_some(weights));
        }

        let (mut obstacle, mut solvable) = (None, 0);
        let mut order: Vec<usize> = (0..regions.len()).collect();
        order.sort_by_key(|&index| regions[index].placements.len());
        let mut surplus = proofs.iter().map(|proof| i128::from(proof.bound)).sum::<i128>()
            - i128::from(worth.unwrap_or(u64::MAX));
        for index in order {
            let (proof, weights) = (&mut proofs[index], strongest[index].take());
            let before = proof.bound;
            let goal = match solution.status {
                Status::Infeasible => goals[index],
                _ => goals[index].max(before - surplus.clamp(0, before.into()) as i64).max(0),
            };
            let Some(weights) = weights.filter(|_| goal < before) else { continue };
            let end = self.lower(proof, &weights, goal, solution.proof);
            surplus -= i128::from(before - proof.bound);
            match end {
                _ if proof.bound < regions[index].floor => {
                    return Ok((vec![proofs.swap_remove(index)], None));
                }
                Ok(End::Reached) => {}
                Ok(End::Beaten) if solution.status == Status::Optimal => {
                    return Err(Error::Rejected(format!(
                        "region {} holds more than the optimum has there",
                        index + 1
                    )));
                }
                Ok(End::Beaten) => {
                    solvable += 1;
                    obstacle.get_or_insert("a region holds more than was found there".into());
                }
                Err(Error::TooLarge(why)) => obstacle = Some(why),
                Ok(End::Stopped) => return Ok((proofs, None)),
                Err(other) => return Err(other),
            }
        }
        if solution.status == Status::Infeasible && solvable == regions.len() {
            let proof = solution.proof;
            return Err(Error::Rejected(format!("`{proof}` is wrong: there is a solution")));
        }
        Ok((proofs, obstacle))
    }

    /// The way that suits the chosen engine, or else the one that found the bound.
    fn likeliest(&self, found_by: Proof) -> Way {
        match (self.settings.chosen_engine(), found_by) {
            _ if self.settings.has_outside_solver() => Way::Refutation,
            (Engine::Dlx | Engine::Backtrack, _) | (Engine::Auto, Proof::Search) => Way::Search,
            (Engine::Frontier, _) | (Engine::Auto, Proof::Frontier | Proof::Windows) => Way::Sweeps,
            _ => Way::Refutation,
        }
    }

    /// Replaces a proof by weights with one of `goal`, or with the best that there is time for.
    fn lower(
        &mut self,
        proof: &mut RegionProof,
        weights: &Weights,
        goal: i64,
        found_by: Proof,
    ) -> Result<End> {
        let Argument::Weights(plain) = &proof.argument else { return Ok(End::Reached) };
        let plain: Weighting = plain.clone();
        let (region, likeliest) = (&self.atlas.regions[proof.region - 1], self.likeliest(found_by));
        let is_auto = self.settings.chosen_engine() == Engine::Auto;
        let mut turns = VecDeque::new();
        if is_auto
            && likeliest != Way::Refutation
            && region.placements.len() <= MAX_PLACEMENTS_FOR_A_TRY
        {
            turns.push_back((Way::Refutation, FIRST_WORK));
        }
        // Sweeps end by themselves when memory runs out, and a solver that was asked for gets its turn.
        let is_asked_for =
            self.settings.has_outside_solver() || self.settings.chosen_engine() == Engine::Sat;
        let is_endless = likeliest == Way::Sweeps || is_asked_for;
        turns.push_back((
            likeliest,
            if is_endless { Work::ENDLESS } else { FIRST_WORK.times(FAVOUR) },
        ));
        for way in [Way::Sweeps, Way::Refutation, Way::Search] {
            if turns.iter().all(|&(queued, _)| queued != way) {
                turns.push_back((way, FIRST_WORK));
            }
        }
        let mut obstacle = String::new();
        while let Some((way, work)) = turns.pop_front().filter(|_| !self.watch.stopped()) {
            let effort = &self.watch.with_budget(work);
            let attempt = match way {
                Way::Refutation => self.refute(proof.region, &plain, goal, effort),
                Way::Sweeps => by_sweeps(region, weights, goal, effort),
                Way::Search => by_search(region, weights, goal, effort),
            };
            match attempt {
                Ok(Attempt::Proved(bound, argument)) if bound < proof.bound => {
                    (proof.bound, proof.argument) = (bound, argument);
                }
                Ok(Attempt::Beaten) => return Ok(End::Beaten),
                Ok(_) | Err(Error::Stopped) => {}
                Err(Error::TooLarge(why)) => obstacle = why,
                Err(other) => return Err(other),
            }
            if proof.bound <= goal {
                return Ok(End::Reached);
            } else if effort.stopped() {
                turns.push_back((way, work.times(4)));
            }
        }
        if self.watch.stopped() { Ok(End::Stopped) } else { Err(Error::TooLarge(obstacle)) }
    }
}
