//! Certificates: a packing, and a proof of its bound that plain code can check.
//!
//! ```
//! use polycover::{Limits, Problem, Puzzle, Settings, certificate, input};
//!
//! let problem: Problem = Puzzle::new(input::board("6x6")?, input::pieces(&["I4".into()])?)?.into();
//! let folder = tempfile::tempdir().unwrap();
//! certificate::certify(&problem, 1, folder.path(), &Settings::default(), &Limits::default())?;
//! let audit = certificate::verify(&problem, 1, folder.path(), &Limits::default())?;
//! assert_eq!((audit.value, audit.upper_bound), (Some(8), Some(8)));
//! # Ok::<(), polycover::Error>(())
//! ```

mod colouring;
mod cubes;
mod prove;
mod refute;
mod store;
mod verdict;
mod veripb;

pub use crate::checker::certificates::audit::{Audit, verify};
pub use colouring::Colouring;
pub use cubes::{Conquest, Cubes, Tally};
pub use store::check_place;
pub use verdict::Verdict;

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use self::store::Draft;
use crate::checker::certificates::manifest::{Argument, Claim, RegionProof};
use crate::checker::regions::Atlas;
use crate::checker::{Verified, verify_answer};
use crate::engine::{Proof, Settings, Shortcut};
use crate::puzzle::{Goal, Problem, Status};
use crate::run::{Solution, solve_with_weights};
use crate::support::{Error, Limits, Result, Watch};

/// The share of a time limit that solving gets. The proof has the rest.
const SOLVING_SHARE: f64 = 0.6;
/// The share of that rest for listing the placements. What follows takes as long again.
const LISTING_SHARE: f64 = 0.4;
/// One spell of overtime, to write down what a stopped run has reached.
const GRACE: Duration = Duration::from_secs(1);

/// The result of [`certify`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Certified {
    /// As from [`solve`](crate::solve).
    pub solution: Solution,
    /// Why no certificate was written for all that the solution claims, if so.
    pub shortfall: Option<String>,
    /// The weights, where they alone prove a bound on a board.
    pub colouring: Option<Colouring>,
    /// What else the user should know, as phrases: that a solver's proof was set aside and why.
    pub notes: Vec<String>,
}

/// Solves `problem` and writes its certificate to `folder/case-N`, whole or not at all.
///
/// An earlier certificate for the same problem stays if it claims anything that the new one does
/// not. One for another problem is refused before any work.
pub fn certify(
    problem: &Problem,
    case: usize,
    folder: &Path,
    settings: &Settings,
    limits: &Limits,
) -> Result<Certified> {
    let (task, draft) = (Task::new(problem, settings, limits), Draft::new(problem, case, folder)?);
    // Weights found without the dominated placements would not hold for them.
    let settings = &settings.clone().with(Shortcut::Dominance, false);
    let (solution, found) =
        solve_with_weights(problem, settings, &task.watch.share(SOLVING_SHARE))?;
    let findings = prove::prove(&task, &draft, &solution, found.as_ref())?;
    task.publish(&draft, solution, findings)
}

/// Writes to `folder/case-N` a certificate that claims `answer` and no bound. Returns whether it did:
/// an earlier one for the same problem stays if it proves a bound, or has a better answer.
pub fn certify_answer(
    problem: &Problem,
    case: usize,
    folder: &Path,
    answer: &Verified,
) -> Result<bool> {
    let answer = verify_answer(problem, answer.placements().to_vec())?;
    let draft = Draft::new(problem, case, folder)?;
    draft.publish(&draft.manifest(Some(&answer), None, Vec::new(), Vec::new()), false)
}

/// What was proved of the regions.
#[derive(Default)]
struct Findings<'a> {
    atlas: Option<Atlas<'a>>,
    proofs: Vec<RegionProof>,
    /// What other than time kept the proofs from reaching the solution's bound.
    obstacle: Option<String>,
    notes: Vec<String>,
}

/// One call for a proof.
struct Task<'a> {
    problem: &'a Problem,
    settings: &'a Settings,
    watch: Watch,
    /// That watch, running on for [`GRACE`] after its deadline or cancellation.
    extended: OnceLock<Watch>,
}

impl<'a> Task<'a> {
    fn new(problem: &'a Problem, settings: &'a Settings, limits: &Limits) -> Self {
        Self { problem, settings, watch: limits.start(), extended: OnceLock::new() }
    }

    /// The extended watch is deaf to cancellation, so it takes over only near the end. Work that
    /// the end interrupts starts once more.
    fn with_overtime<T>(&self, mut work: impl FnMut(&Watch) -> Result<T>) -> Result<T> {
        let watch = &self.watch;
        if !watch.stopped() && watch.time_left().is_none_or(|left| left > GRACE) {
            match work(watch) {
                Err(Error::Stopped) if watch.stopped() => {}
                done => return done,
            }
        }
        let left = watch.time_left().filter(|_| !watch.stopped()).unwrap_or_default();
        work(self.extended.get_or_init(|| watch.with_grace(GRACE + left)))
    }

    fn atlas(&self) -> Result<Atlas<'a>> {
        self.with_overtime(|watch| Atlas::new(self.problem, &watch.share(LISTING_SHARE)))
    }

    fn publish(
        &self,
        draft: &Draft,
        mut solution: Solution,
        findings: Findings,
    ) -> Result<Certified> {
        let Findings { atlas, proofs, obstacle, mut notes } = findings;
        let (goal, packing) = (self.problem.goal(), solution.packing.as_ref());
        let manifest = draft.manifest(packing, atlas.as_ref(), proofs, notes.clone());
        let (claim, mut colouring) = (manifest.claim, None);
        if let Some(atlas) = &atlas
            && !draft.is_outdone(claim, false)?
        {
            let describe = |watch: &Watch| {
                let found = colouring::describe(atlas, &manifest.regions, watch);
                if found.is_some() { Ok(found) } else { watch.check().map(|()| None) }
            };
            colouring = self.with_overtime(describe).unwrap_or_default();
            notes.extend(veripb::attach(self, draft, &manifest, atlas)?);
        }
        let lacking = if self.watch.ran_short() { "memory ran short" } else { "the time ran out" };
        let why = obstacle.as_deref().unwrap_or(lacking);
        let kept = "the certificate that was there claims more or as much, and is kept";
        let shortfall = match draft.publish(&manifest, self.watch.stopped())? {
            true => uncertified(goal, &solution, claim).map(|what| format!("{what}: {why}")),
            false => (!claim.status.is_final()).then(|| kept.into()),
        };
        let proof = most_trusting(&manifest.regions).unwrap_or(Proof::Cliques);
        if claim.status == Status::Infeasible && solution.status == Status::Unknown
            || solution.bound().zip(claim.bound()).is_some_and(|(own, new)| goal.prefers(own, new))
        {
            (solution.upper_bound, solution.lower_bound) = (claim.upper_bound, claim.lower_bound);
            (solution.status, solution.proof) = (claim.status, proof);
        }
        Ok(Certified { solution, shortfall, colouring, notes })
    }
}

/// The kind of proof among these that takes the most trust.
fn most_trusting(proofs: &[RegionProof]) -> Option<Proof> {
    let kind = |proof: &RegionProof| match proof.argument {
        Argument::Weights(_) => Proof::Cliques,
        Argument::Refutation(_) | Argument::Cubes { .. } => Proof::Unsat,
        Argument::Sweep { .. } => Proof::Frontier,
        Argument::Windows { .. } => Proof::Windows,
        Argument::Search { .. } => Proof::Search,
        Argument::Tree { .. } => Proof::Branch,
        Argument::Residues { .. } => Proof::Residues,
    };
    proofs.iter().map(kind).max_by_key(|proof| proof.trust())
}

/// What `solution` says beyond `claim`, if anything.
fn uncertified(goal: Goal, solution: &Solution, claim: Claim) -> Option<String> {
    match (solution.bound(), claim.bound()) {
        _ if claim.status == Status::Infeasible => None,
        _ if solution.status == Status::Infeasible => {
            Some("that there is no solution is not certified".into())
        }
        (own, None) => Some(format!("the bound {} is not certified", own?)),
        (own, Some(proved)) => (own.filter(|&own| goal.prefers(proved, own)))
            .map(|own| format!("the bound {own} is not certified, only {proved}")),
    }
}
