//! Finds an argument for each region: weights where they suffice, and otherwise whichever of a
//! refutation, sweeps, a search, a tree and residues gets there first.

use std::collections::VecDeque;

use itertools::Itertools;

use super::refute::Answer;
use super::store::Draft;
use super::{Findings, Task};
use crate::bound::Weights;
use crate::checker::certificates::folder::file_name;
use crate::checker::certificates::manifest::{Argument, RegionProof};
use crate::checker::ensure;
use crate::checker::proofs::formula::Encoding;
use crate::checker::proofs::weighting::Weighting;
use crate::checker::regions::{Atlas, Region};
use crate::engine::{Engine, Method, Proof};
use crate::prover::{Attempt, Weighed, by_method, goals, weights};
use crate::puzzle::{Goal, Status};
use crate::run::Solution;
use crate::support::{Error, Result, Watch, Work};

/// What each method gets in the first round. It grows fourfold, and the likeliest gets more.
const FIRST_WORK: Work = Work(250_000);
const FAVOUR: u64 = 16;
/// Outside tools check a refutation best, so a small region gets a short try at one first. A long
/// one takes far more time to check than a sweep.
const MAX_PLACEMENTS_FOR_A_TRY: usize = 1_000;
const TRY: Work = Work(60_000);

/// The proofs of `solution`'s bound, or of the best that there is time for.
pub(super) fn prove<'a>(
    task: &Task<'a>,
    draft: &Draft,
    solution: &Solution,
    found: Option<&Weighed>,
) -> Result<Findings<'a>> {
    let mut prover = Prover { task, draft, solution, obstacle: None, notes: Vec::new() };
    let is_self_evident = solution.status == Status::Optimal && task.problem.goal() == Goal::Tile;
    let prove = || task.atlas().and_then(|atlas| Ok((prover.prove(&atlas, found)?, Some(atlas))));
    let ((proofs, atlas), obstacle) = match (!is_self_evident).then(prove) {
        None | Some(Err(Error::Stopped)) => Default::default(),
        Some(Err(Error::TooLarge(why))) => (Default::default(), Some(why)),
        Some(proved) => (proved?, prover.obstacle),
    };
    Ok(Findings { atlas, proofs, obstacle, notes: prover.notes })
}

struct Prover<'a> {
    task: &'a Task<'a>,
    draft: &'a Draft<'a>,
    solution: &'a Solution,
    obstacle: Option<String>,
    notes: Vec<String>,
}

impl Prover<'_> {
    fn prove(&mut self, atlas: &Atlas, found: Option<&Weighed>) -> Result<Vec<RegionProof>> {
        let (task, solution, regions) = (self.task, self.solution, &atlas.regions);
        let goals = task.with_overtime(|watch| goals(atlas, solution.packing.as_ref(), watch))?;
        let hints = task.with_overtime(|watch| weights::hints(atlas, found, watch))?;
        let (mut proofs, mut strongest) = (Vec::new(), Vec::new());
        // Where sweeps found the bound, weights will not reach it. A tree finds its own.
        let is_brief = matches!(solution.proof, Proof::Branch | Proof::Residues);
        let work = if is_brief { FIRST_WORK } else { Work::ENDLESS };
        let share =
            if matches!(solution.proof, Proof::Frontier | Proof::Windows) { 0.05 } else { 0.5 };
        for (index, (region, &goal)) in regions.iter().zip(&goals).enumerate() {
            let effort = &task.watch.share(share).with_budget(work);
            let search = |watch: &_| weights::search(region, goal, hints.get(index), effort, watch);
            let (plain, weights) = task.with_overtime(search)?;
            let bound = weights::bound(&task.with_overtime(|watch| plain.check(region, watch))?);
            let argument = Argument::Weights(plain);
            proofs.push(RegionProof { region: region.number, bound, argument });
            if bound < region.floor {
                return Ok(proofs.split_off(index));
            }
            strongest.push((bound > goal).then_some(weights));
        }

        let worth = solution.bound().and_then(|bound| task.problem.worth_for(bound));
        let all: i128 = proofs.iter().map(|proof| i128::from(proof.bound)).sum();
        let mut surplus = all - i128::from(worth.unwrap_or(u64::MAX));
        let (mut obstacle, mut solvable) = (None, 0);
        for index in (0..regions.len()).sorted_by_key(|&index| regions[index].placements.len()) {
            let (region, before) = (&regions[index], proofs[index].bound);
            let goal = match solution.status {
                Status::Infeasible => goals[index],
                _ => goals[index].max(before - surplus.clamp(0, before.into()) as i64).max(0),
            };
            let Some(weights) = strongest[index].take().filter(|_| goal < before) else { continue };
            let is_beaten = self.lower(region, &mut proofs[index], &weights, goal);
            surplus -= i128::from(before - proofs[index].bound);
            match is_beaten {
                _ if proofs[index].bound < region.floor => {
                    return Ok(vec![proofs.swap_remove(index)]);
                }
                Ok(false) => {}
                Ok(true) => {
                    let is_open = solution.status != Status::Optimal;
                    ensure!(is_open, "region {} holds more than the optimum has there", index + 1);
                    solvable += 1;
                    obstacle.get_or_insert("a region holds more than was found there".into());
                }
                Err(Error::TooLarge(why)) => obstacle = Some(why),
                Err(Error::Stopped) => return Ok(proofs),
                Err(other) => return Err(other),
            }
        }
        let is_solved = solution.status == Status::Infeasible && solvable == regions.len();
        ensure!(!is_solved, "`{}` is wrong: there is a solution", solution.proof);
        self.obstacle = obstacle;
        Ok(proofs)
    }

    /// The ways with their work, first the one that suits the chosen engine or found the bound.
    fn first_turns(&self, placements: usize) -> VecDeque<(Method, Work)> {
        use Method::{Branch, Dlx, Frontier, Residues, Sat};
        let (engine, found_by) = (self.task.settings.chosen_engine(), self.solution.proof);
        let more = FIRST_WORK.times(FAVOUR);
        // Sweeps end by themselves when memory runs out.
        let mut turns = VecDeque::from(match (engine, found_by) {
            (Engine::Sat, _) => [(Sat, Work::ENDLESS), (Frontier, FIRST_WORK), (Dlx, FIRST_WORK)],
            (Engine::Dlx | Engine::Backtrack, _) | (Engine::Auto, Proof::Search) => {
                [(Dlx, more), (Frontier, FIRST_WORK), (Sat, FIRST_WORK)]
            }
            (Engine::Frontier, _) | (_, Proof::Frontier | Proof::Windows) => {
                [(Frontier, Work::ENDLESS), (Sat, FIRST_WORK), (Dlx, FIRST_WORK)]
            }
            _ => [(Frontier, more), (Sat, more), (Dlx, FIRST_WORK)],
        });
        match found_by {
            Proof::Branch => turns.push_front((Branch, Work::ENDLESS)),
            _ => turns.push_back((Branch, more)),
        }
        if found_by == Proof::Residues {
            turns.push_front((Residues, Work::ENDLESS));
        } else if engine == Engine::Auto && placements <= MAX_PLACEMENTS_FOR_A_TRY {
            turns.push_front((Sat, TRY));
        }
        turns
    }

    /// Replaces a proof by weights with one of `goal`, or with the best that there is time for.
    /// Returns whether the region holds a solution above the goal.
    fn lower(
        &mut self,
        region: &Region,
        proof: &mut RegionProof,
        weights: &Weights,
        goal: i64,
    ) -> Result<bool> {
        let Argument::Weights(plain) = &proof.argument else { return Ok(false) };
        let (plain, watch, mut obstacle) = (plain.clone(), &self.task.watch, String::new());
        let mut turns = self.first_turns(region.placements.len());
        while let Some((way, work)) = turns.pop_front().filter(|_| !watch.stopped()) {
            let effort = &watch.with_budget(work);
            let attempt = match way {
                Method::Sat => self.refute(region, &plain, goal, effort),
                _ => by_method(way, region, weights, goal, effort),
            };
            match attempt {
                Ok(Attempt::Proved(bound, argument)) if bound < proof.bound => {
                    (proof.bound, proof.argument) = (bound, argument);
                }
                Ok(Attempt::Beaten) => return Ok(true),
                Ok(_) | Err(Error::Stopped) => {}
                Err(Error::TooLarge(why)) => obstacle = why,
                Err(other) => return Err(other),
            }
            if proof.bound <= goal {
                return Ok(false);
            } else if effort.stopped() && work > TRY {
                turns.push_back((way, work.times(4)));
            }
        }
        watch.check().and(Err(Error::TooLarge(obstacle)))
    }

    /// Refutes every worth above `goal`, and writes the formula and its proof. `effort` ends the solving.
    fn refute(
        &mut self,
        region: &Region,
        weighting: &Weighting,
        goal: i64,
        effort: &Watch,
    ) -> Result<Attempt> {
        let (task, draft, number) = (self.task, self.draft, region.number);
        let formula = weights::formula(region, weighting, goal + 1, &task.watch)?;
        let encoding = Encoding::new(region, &formula, &task.watch)?;
        let names @ [cnf, drat] = &["cnf", "drat"].map(|kind| file_name(&[number], kind));
        let note = |why| self.notes.push(format!("region {number}: {why}"));
        let answer = task.refute(&encoding.cnf, &draft.path(drat), [effort, &task.watch], note);
        let write = |watch: &Watch| draft.write(cnf, watch, |out| encoding.write(out));
        let proved = |()| Attempt::Proved(goal, Argument::Refutation(formula));
        let attempt = answer.and_then(|answer| match answer {
            Answer::Model(_) => Ok(Attempt::Beaten),
            _ => task.with_overtime(write).map(proved),
        });
        if !matches!(attempt, Ok(Attempt::Proved(..))) {
            draft.take_back(names)?;
        }
        attempt
    }
}
