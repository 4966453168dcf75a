//! One refutation from many runs. Each region's formula is cut into cubes, and a state folder keeps
//! every proof that has passed the checker.
//!
//! Runs need not agree on a packing or on weights. A proof that its cube holds nothing worth k
//! still serves once k is reached elsewhere, so a certificate may have several formulas.

mod conquer;
mod facts;
mod run;
mod tree;

use std::path::Path;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::Certified;
use super::refute::lacks_proofs;
use crate::engine::{Engine, Settings};
use crate::puzzle::Problem;
use crate::run::{Shard, State};
use crate::sat::backend::Outside;
use crate::support::{Error, Limits, Result};

const PATIENCE: Duration = Duration::from_secs(10);

/// A folder that keeps the refuted cubes of proofs, so that they outlive a process.
///
/// Any number of processes may use one folder at once, each with any solver.
///
/// ```
/// use polycover::certificate::{self, Cubes};
/// use polycover::{Limits, Problem, Puzzle, Settings, Shard, input};
///
/// let problem: Problem = Puzzle::new(input::board("6x6")?, input::pieces(&["T4".into()])?)?.into();
/// let (kept, proof) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// let (settings, limits) = (Settings::default(), Limits::default());
///
/// let cubes = Cubes::open(kept.path(), [&problem])?;
/// let half = cubes.clone().with_shard(Shard::new(1, 2)?);
/// assert!(half.solve(&problem, &settings, &limits)?.is_complete);
/// cubes.certify(&problem, 1, proof.path(), &settings, &limits)?;
/// assert_eq!(certificate::verify(&problem, 1, proof.path(), &limits)?.upper_bound, Some(8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cubes {
    state: State,
    shard: Option<Shard>,
    patience: Duration,
}

/// The result of a run on [`Cubes`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conquest {
    /// What is known from all runs so far. Without a certificate it has no shortfall or colouring.
    pub certified: Certified,
    /// Whether nothing is left for this run, or this shard, to do.
    pub is_complete: bool,
    /// Its cubes, in the regions that it has come to.
    pub tally: Tally,
}

/// How far some cubes are, with the work of earlier runs.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Those with a checked proof.
    pub refuted: u64,
    /// The others.
    pub open: u64,
    /// By the clock, for solving and checking, added up over threads and runs.
    #[serde(rename = "seconds", serialize_with = "in_seconds")]
    pub time: Duration,
}

fn in_seconds<S: Serializer>(time: &Duration, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(time.as_millis() as f64 / 1e3)
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, Self { refuted, open, time }: Self) -> Self {
        Self { refuted: self.refuted + refuted, open: self.open + open, time: self.time + time }
    }
}

impl Cubes {
    /// Opens or makes the folder for `problems`. One that holds anything else is refused.
    pub fn open<'a>(
        folder: impl AsRef<Path>,
        problems: impl IntoIterator<Item = &'a Problem>,
    ) -> Result<Self> {
        let state = State::of_proofs(folder.as_ref(), &Vec::from_iter(problems))?;
        Ok(Self { state, shard: None, patience: PATIENCE })
    }

    /// Refutes only this share of the cubes, and writes no certificate.
    pub fn with_shard(self, shard: impl Into<Option<Shard>>) -> Self {
        Self { shard: shard.into(), ..self }
    }

    /// The least time that a cube gets before it is split, in place of ten seconds.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// As [`State::damaged_records`].
    pub fn damaged_records(&self) -> usize {
        self.state.damaged_records()
    }

    /// Refuses settings under which no cube could be refuted. Every run does so first.
    pub fn admit(settings: &Settings) -> Result<()> {
        let engine = settings.chosen_engine();
        let is_sat = matches!(engine, Engine::Auto | Engine::Sat);
        let other = (!is_sat).then(|| format!("`engine = {engine}` is none"));
        if let Some(why) = lacks_proofs(settings).or(other) {
            return Err(Error::Unsupported(format!(
                "cubes need a SAT solver and its proofs; {why}"
            )));
        }
        Outside::find(settings.solver.as_deref().unwrap_or_default())
    }

    /// Refutes the cubes that the folder lacks, and gives the best packing and bound.
    pub fn solve(
        &self,
        problem: &Problem,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Conquest> {
        self.run(problem, None, settings, limits)
    }

    /// The same, and then joins all proofs in `folder/case-N`, as [`certify`](super::certify) would
    /// write it. The packing of a certificate that is there already is taken as a start.
    pub fn certify(
        &self,
        problem: &Problem,
        case: usize,
        folder: &Path,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Conquest> {
        self.run(problem, Some((case, folder)), settings, limits)
    }
}
