//! One run on one case: the best packing that any run has found, weights for every region, and then
//! cubes where those fall short.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::facts::Facts;
use super::{Conquest, Cubes, PATIENCE, Tally};
use crate::certificate::prove::prove;
use crate::certificate::store::{Draft, earlier};
use crate::certificate::{Certified, Findings, SOLVING_SHARE, Task, most_trusting};
use crate::checker::certificates::folder::case_folder;
use crate::checker::certificates::manifest::{Argument, RegionProof};
use crate::checker::regions::Atlas;
use crate::checker::{Verified, verify_answer};
use crate::engine::{Engine, Method, Proof, Settings, Shortcut};
use crate::prover::Weighed;
use crate::prover::weights::{self, Hint, as_weighting};
use crate::puzzle::{Goal, Problem, Status};
use crate::run::{Solution, State, solve_with_weights};
use crate::support::{Error, Limits, Result, Watch, finished, lock};

/// For the usual methods, once in a folder, and at most this share of a time limit.
const SEARCH: (Duration, f64) = (Duration::from_secs(5), 0.3);
/// So many notes on proofs that were set aside say enough.
const MAX_NOTES: usize = 3;

pub(super) struct Run<'a> {
    pub(super) cubes: &'a Cubes,
    pub(super) task: &'a Task<'a>,
    draft: Option<&'a Draft<'a>>,
    /// Ends the work on weights and cubes.
    pub(super) effort: Watch,
    pub(super) time_limit: Option<Duration>,
    pub(super) next_reading: Mutex<Instant>,
    /// Why proofs of an outside solver were set aside.
    pub(super) notes: Mutex<BTreeSet<String>>,
    pub(super) tally: Mutex<Tally>,
}

impl Cubes {
    pub(super) fn run(
        &self,
        problem: &Problem,
        place: Option<(usize, &Path)>,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Conquest> {
        Self::admit(settings)?;
        let (started, task) = (Instant::now(), &Task::new(problem, settings, limits));
        let (watch, time_limit) = (&task.watch, task.watch.time_left());
        let old = place.map(|(case, folder)| earlier(problem, &case_folder(folder, case)));
        let given = old.transpose()?.and_then(|old| old?.take_packing(problem).ok()?);
        let place = place.filter(|_| self.shard.is_none());
        let draft = place.map(|(case, folder)| Draft::new(problem, case, folder)).transpose()?;
        let is_free = settings.chosen_engine() == Engine::Auto;
        // With a watch of its own, its lack of memory does not stop the cubes.
        let (first, found) = search(problem, &self.state, is_free, &limits.start())?;
        // Cubes may take years for what the usual methods settle at once. So they get one try.
        let is_easy = is_free && first.status.is_final();
        let effort = if is_easy { watch.share(0.3).within(PATIENCE) } else { watch.clone() };

        let (next_reading, (notes, tally)) = (Mutex::new(started), Default::default());
        let (cubes, draft) = (self, draft.as_ref());
        let run = Run { cubes, task, draft, effort, time_limit, next_reading, notes, tally };
        let mut findings = Findings::default();
        let advanced = run.advance(&first, found.as_ref(), given, &mut findings);
        let (mut solution, is_complete) = match advanced {
            Err(Error::Stopped) => (first, false),
            Err(Error::TooLarge(_)) if first.status.is_final() => (first, false),
            other => other?,
        };
        let tally = *lock(&run.tally);
        findings.notes.extend(lock(&run.notes).iter().take(MAX_NOTES).cloned());
        solution.stats.time = started.elapsed();
        solution.lacked_memory = !solution.status.is_final() && watch.ran_short();
        if is_easy && !is_complete && !watch.stopped() {
            if let Some(draft) = draft {
                findings = prove(task, draft, &solution, found.as_ref())?;
            }
            let note =
                "other methods settle this sooner than cubes; `engine = sat` insists on them";
            findings.notes.push(note.into());
        }
        let certified = match draft {
            Some(draft) => task.publish(draft, solution, findings)?,
            None => Certified { solution, shortfall: None, colouring: None, notes: findings.notes },
        };
        Ok(Conquest { certified, is_complete: is_complete || is_easy, tally })
    }
}

/// Runs the usual methods briefly. The folder notes that they were `tried`, or that the case is
/// `easy` for them. If `may_settle`, they then get the time to settle it again.
fn search(
    problem: &Problem,
    state: &State,
    may_settle: bool,
    watch: &Watch,
) -> Result<(Solution, Option<Weighed>)> {
    let case = state.case(problem)?;
    let [tried, easy] = ["tried", "easy"].map(|kind| format!("{kind} {case}"));
    let (brief, is_new) = (watch.share(SEARCH.1), state.get(&tried).is_none());
    let effort = match state.get(&easy) {
        Some(_) if may_settle => watch.share(SOLVING_SHARE),
        _ => brief.within(if is_new { SEARCH.0 } else { Duration::ZERO }),
    };
    // Weights found without the dominated placements would not hold for them.
    let settings = Settings::default().with(Shortcut::Dominance, false).unchecked();
    let found = solve_with_weights(problem, &settings, &effort)?;
    if is_new && found.0.status.is_final() {
        state.put(&easy, "-")?;
    }
    if is_new && (found.0.status.is_final() || !brief.stopped() || brief.ran_short()) {
        state.put(&tried, "-")?;
    }
    Ok(found)
}

impl<'a> Run<'a> {
    /// Improves on `first`, the result of the usual methods, and on a `given` packing. Also says
    /// whether the run's cubes are all refuted.
    fn advance(
        &self,
        first: &Solution,
        found: Option<&Weighed>,
        given: Option<Verified>,
        findings: &mut Findings<'a>,
    ) -> Result<(Solution, bool)> {
        let (task, atlas) = (self.task, self.task.atlas()?);
        let is_tiling = task.problem.goal() == Goal::Tile;
        let (state, regions) = (&self.cubes.state, &atlas.regions);
        let all = |watch: &_| regions.iter().map(|it| Facts::new(state, it, watch)).collect();
        let all: Vec<Facts> = task.with_overtime(all)?;
        self.catch_up()?;
        for (packing, finder) in [(&given, "start"), (&first.packing, first.engine)] {
            // One with a placement that is not listed is of no use.
            let shares = packing.as_ref().map(|it| atlas.shares(it, &Limits::default().start()));
            let mut shares = all.iter().zip(shares.into_iter().flatten().flatten());
            shares.try_for_each(|(facts, share)| facts.offer_packing(&share, finder))?;
        }

        // A tiling needs no weights.
        let is_tiled = is_tiling && all.iter().all(|facts| facts.packing().is_some());
        let mut proofs = Vec::new();
        let mut weigh_all = || {
            let hints = task.with_overtime(|watch| weights::hints(&atlas, found, watch))?;
            let weigh = |at| task.with_overtime(|watch| self.weigh(&all[at], hints.get(at), watch));
            (0..all.len()).map(weigh).try_collect().map(|weighed| proofs = weighed)
        };
        let mut is_complete = is_tiled || finished(weigh_all())?;
        let is_hopeless = |proof: &RegionProof| proof.bound < all[proof.region - 1].region.floor;
        let mut hopeless = proofs.iter().position(is_hopeless);
        for index in (0..proofs.len()).sorted_by_key(|&index| all[index].region.placements.len()) {
            if hopeless.is_none() {
                is_complete &= finished(self.lower(&all[index], &mut proofs[index]))?;
                hopeless = is_hopeless(&proofs[index]).then_some(index);
            }
        }

        let best = best(&atlas, &all)?;
        let bounds = proofs.iter().map(|proof| proof.bound.unsigned_abs());
        let unweighed = if proofs.len() < all.len() { u64::MAX } else { 0 };
        let mut bound = Some(bounds.fold(unweighed, u64::saturating_add));
        if let Some(index) = hopeless {
            (proofs, bound, is_complete) = (vec![proofs.swap_remove(index)], None, true);
        } else if is_tiling && best.is_some() {
            (proofs, is_complete) = (Vec::new(), true);
        }
        // The tighter bound on the worth counts: the checked one, or that of `first`.
        let theirs = match first.status {
            Status::Infeasible => None,
            _ if is_tiling => bound,
            _ => first.bound().and_then(|it| task.problem.worth_for(it)).or(bound),
        };
        let own = most_trusting(&proofs).unwrap_or(Proof::Area);
        let (least, proof) = if bound <= theirs { (bound, own) } else { (theirs, first.proof) };
        let (packing, finder) = best.unzip();
        let (packing, finder) = (packing.or(first.packing.clone()), finder.unwrap_or(first.engine));
        let mut solution = Solution::new(task.problem, packing, least, finder, proof)?;
        let has_bound = solution.packing.is_none() || !is_tiling;
        solution.bound_confirmed = solution.status.is_final() && has_bound && bound == least;
        solution.reason = first.reason.clone().filter(|_| theirs == least);
        solution.stats = first.stats;
        let is_needed = !proofs.is_empty() || all.is_empty() && !is_tiling;
        drop(all);
        (findings.atlas, findings.proofs) = (is_needed.then_some(atlas), proofs);
        Ok((solution, is_complete))
    }

    /// The folder's best weights, after a search if none has run to its end.
    fn weigh(&self, facts: &Facts, hint: Option<&Hint>, watch: &Watch) -> Result<RegionProof> {
        let (state, goal) = (&self.cubes.state, facts.goal());
        let key = format!("weighed {}", facts.name);
        let is_done = state.get(&key).is_some();
        if !facts.weights(watch)?.is_some_and(|(bound, ..)| is_done || bound <= goal) {
            let effort = &self.effort.share(0.5);
            let (plain, strongest) = weights::search(facts.region, goal, hint, effort, watch)?;
            let is_enough = plain.check(facts.region, watch)?.bound(0) <= goal.into();
            self.catch_up()?;
            // What rounding adds to the total is waste that every cube would have to rule out.
            facts.offer_weights(if is_enough { plain } else { as_weighting(&strongest) }, watch)?;
            if !effort.stopped() {
                state.put(&key, "-")?;
            }
        }
        let (bound, _, weighting) = facts.weights(watch)?.ok_or(Error::Stopped)?;
        let argument = Argument::Weights(weighting);
        Ok(RegionProof { region: facts.region.number, bound, argument })
    }

    /// Refutes the run's cubes. If no other is open, they replace the weights in `proof`.
    fn lower(&self, facts: &Facts, proof: &mut RegionProof) -> Result<()> {
        if proof.bound <= facts.goal() {
            return Ok(());
        }
        self.conquer(facts)?;
        // Another run may have found stronger weights.
        if let Some((bound, _, weighting)) = facts.weights(&self.effort)? {
            (proof.bound, proof.argument) = (bound, Argument::Weights(weighting));
        }
        let goal = facts.goal();
        if self.cubes.shard.is_none()
            && proof.bound > goal
            && let Some(formulas) = facts.join(goal, self.draft, &self.task.watch)?
        {
            (proof.bound, proof.argument) = (goal, Argument::Cubes { formulas });
        }
        Ok(())
    }
}

/// The regions' best packings as one, if each has one, and the finder of the largest.
fn best(atlas: &Atlas, all: &[Facts]) -> Result<Option<(Verified, &'static str)>> {
    let Some(packings) = all.iter().map(Facts::packing).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let placements = atlas.regions.iter().zip(&packings).flat_map(|(region, packing)| {
        packing.placements.iter().map(move |&index| atlas.placement(region, index))
    });
    let largest = packings.iter().max_by_key(|packing| packing.placements.len());
    let names = Engine::NAMES.iter().chain(Method::NAMES);
    let finder = names.copied().find(|&name| largest.is_some_and(|it| it.finder == name));
    Ok(Some((verify_answer(atlas.problem, placements.collect())?, finder.unwrap_or("start"))))
}
