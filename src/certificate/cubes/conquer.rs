//! Refutes a run's cubes of one region, in rounds. A cube that runs out of time is split for the
//! next round, and one that is satisfiable gives a better packing and with it a new formula.

use std::time::{Duration, Instant};

use super::Tally;
use super::facts::Facts;
use super::run::Run;
use crate::certificate::refute::{self, Answer};
use crate::checker::ensure;
use crate::checker::proofs::clauses::Clauses;
use crate::checker::proofs::cubes::Cube;
use crate::checker::proofs::formula::Encoding;
use crate::engine::Engine;
use crate::prover::{above, weights};
use crate::puzzle::Goal;
use crate::support::{Cancel, Error, Progress, Result, Watch, finished, lock, parallel};

/// A solver does more with a long run than with many short ones. So a cube gets this part of the
/// time that has gone into the run's cubes, which is also what a kill loses.
const PART_OF_TIME: u32 = 20;
/// This bounds the size of a proof, and the memory for its check.
const LONGEST_CUBE: Duration = Duration::from_secs(600);
/// Reading what other runs wrote takes at most this part of the time.
const PART_FOR_READING: u32 = 100;

/// What the cubes of a round have in common.
struct Round<'a> {
    facts: &'a Facts<'a>,
    cnf: Clauses,
    formula: String,
    target: i64,
}

impl Run<'_> {
    /// Learns what other runs have found, unless that was done a moment ago.
    pub(super) fn catch_up(&self) -> Result<()> {
        let (mut next, now) = (lock(&self.next_reading), Instant::now());
        if now >= *next {
            self.cubes.state.read()?;
            *next = now + now.elapsed() * PART_FOR_READING;
        }
        Ok(())
    }

    /// Works until the run's cubes are refuted, or a packing meets the bound of the weights.
    pub(super) fn conquer(&self, facts: &Facts) -> Result<()> {
        let (before, mut tops, watch) = (*lock(&self.tally), None, &self.effort);
        while !(self.task.problem.goal() == Goal::Tile && facts.packing().is_some())
            && let Some((bound, _, weighting)) = facts.weights(watch)?
            && let goal = facts.goal()
            && goal < bound
        {
            let tops = match &mut tops {
                Some(tops) => tops,
                none => none.insert(facts.first_cubes(self.cubes.shard, watch)?),
            };
            let target = above(facts.region, goal);
            let leaves = facts.leaves(tops, &facts.formulas(target), watch)?;
            let [refuted, open] = [leaves.refuted.len(), leaves.open.len()].map(|it| it as u64);
            *lock(&self.tally) = before + Tally { refuted, open, time: leaves.time };
            if open == 0 {
                break;
            }
            let formula = weights::formula(facts.region, &weighting, target, watch)?;
            let cnf = Encoding::new(facts.region, &formula, watch)?.cnf;
            let formula = facts.keep("formula", &formula, "")?;
            self.play(&Round { facts, cnf, formula, target }, &leaves.open, watch)?;
        }
        Ok(())
    }

    /// Ends early on news that may change the formula.
    fn play(&self, round: &Round, open: &[Cube], watch: &Watch) -> Result<()> {
        let (facts, ended) = (round.facts, Cancel::new());
        let (news, formulas) = (facts.news(), facts.formulas(round.target));
        let turn = |cube: &Cube| {
            let own = &watch.or_cancel(&ended);
            own.check()?;
            self.catch_up()?;
            if facts.news() != news {
                return Ok(());
            }
            // Another run may have been here.
            let cube = std::slice::from_ref(cube);
            if facts.leaves(cube, &formulas, own)?.open == cube {
                self.solve(round, &cube[0], own)?;
            }
            if facts.goal() >= round.target {
                ended.cancel();
            }
            Ok(())
        };
        let work = |_: &mut (), at: usize| {
            finished(turn(&open[at])).map(drop).inspect_err(|_| ended.cancel())
        };
        parallel::map(open.len(), watch.threads, || (), work).into_iter().collect()
    }

    fn solve(&self, round: &Round, cube: &Cube, watch: &Watch) -> Result<()> {
        let (facts, started) = (round.facts, Instant::now());
        let fair =
            (lock(&self.tally).time / PART_OF_TIME).min(LONGEST_CUBE).max(self.cubes.patience);
        // With a time limit, every run has to gain something.
        let allowed = self.time_limit.map_or(fair, |limit| fair.min(limit / 4));
        let can_split = !facts.children(cube).is_empty();
        let effort = &if can_split { watch.within(allowed) } else { watch.clone() };
        let (cnf, draft) = (&round.cnf.with_units(cube), facts.draft()?);
        let note = |why| lock(&self.notes).extend([why]);
        let answer = self.task.refute(cnf, draft.path(), [effort, watch], note);
        let found = matches!(answer, Ok(Answer::Model(_)));
        let kept = answer.and_then(|answer| match answer {
            Answer::Model(mut made) => {
                made.retain(|&variable| variable < facts.region.placements.len());
                made.sort_unstable();
                let is_enough = facts.region.worth(&made) >= Some(round.target);
                ensure!(is_enough, "a cube's model falls short of its target");
                facts.offer_packing(&made, Engine::Sat.name())
            }
            Answer::Refuted { is_checked } => {
                if !is_checked {
                    refute::check(cnf, draft.path(), watch)?;
                }
                facts.keep_proof(cube, &round.formula, (draft, started.elapsed()), watch)
            }
        });
        let (time, is_refuted) = (started.elapsed(), kept.is_ok() && !found);
        match kept {
            // A lack of memory ends the run, and the next should not meet the same cube.
            Err(Error::Stopped) if can_split && (time >= allowed || watch.ran_short()) => {
                facts.mark_slow(cube, time)?
            }
            other => other?,
        }
        let mut tally = lock(&self.tally);
        tally.time += time;
        tally.refuted += u64::from(is_refuted);
        tally.open -= u64::from(is_refuted);
        watch.report(Progress::Parts { done: tally.refuted, all: tally.refuted + tally.open });
        let (method, work, bounded) = ("cube", 0, false);
        watch.report(Progress::Turn { method, work, time, found, bounded, is_last: is_refuted });
        Ok(())
    }
}
