//! What a state folder knows of one region. These are its lines:
//!
//! ```text
//! packing REGION DIGEST = PLACEMENTS FINDER      a solution of the region
//! weights REGION DIGEST = WEIGHTING
//! weighed REGION = -                             a search for weights ran to its end
//! formula REGION DIGEST = TARGET_AND_BUDGETS
//! slow REGION CUBE = - SECONDS                   it ran out of time
//! cube REGION CUBE PROOF = FORMULA SECONDS       `PROOF.drat` has passed the checker
//! ```
//!
//! `REGION` is a digest of the placements, and a `CUBE` such as `/-1/2/` lists decisions on them.
//! `PROOF` is a digest of the formula's name, the cube and the file's bytes. So no line can come to
//! mean something else, and those of any runs may be put together.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;
use md5::{Digest, Md5};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::checker::proofs::clauses::Lit;
use crate::checker::proofs::formula::Formula;
use crate::checker::proofs::weighting::Weighting;
use crate::checker::regions::Region;
use crate::cover::Cover;
use crate::prover::weights::{as_cover, bound};
use crate::run::State;
use crate::run::digest::{self, digest, hex};
use crate::support::{Draft, Error, Result, Watch, lock};

pub(super) struct Facts<'a> {
    state: &'a State,
    pub(super) region: &'a Region,
    pub(super) cover: Cover,
    /// The region's digest.
    pub(super) name: String,
    /// For each proof that was asked for, whether its file is still what the checker saw.
    is_intact: Mutex<HashMap<String, bool>>,
}

/// A solution of the region.
pub(super) struct Packing {
    pub(super) placements: Vec<usize>,
    pub(super) worth: i64,
    pub(super) finder: String,
}

/// A cube's refutation.
pub(super) struct Part {
    pub(super) formula: String,
    pub(super) file: PathBuf,
    pub(super) time: Duration,
}

impl<'a> Facts<'a> {
    pub(super) fn new(state: &'a State, region: &'a Region, watch: &Watch) -> Result<Self> {
        let cover = as_cover(region, true, watch)?;
        let name = digest::of_cover(&cover, region.floor, watch)?;
        Ok(Self { state, region, cover, name, is_intact: Mutex::default() })
    }

    /// Keeps `value` under its digest, which it returns.
    pub(super) fn keep(&self, kind: &str, value: &impl Serialize, remark: &str) -> Result<String> {
        let text = serde_json::to_string(value).expect("lists of numbers have a JSON form");
        let name = digest(&text);
        let key = format!("{kind} {} {name}", self.name);
        if self.state.get(&key).is_none() {
            self.state.put(&key, format!("{text} {remark}").trim_end())?;
        }
        Ok(name)
    }

    fn lines(&self, kind: &str) -> Vec<(String, String)> {
        self.state.under(&format!("{kind} {} ", self.name))
    }

    /// Each with its digest and its remark.
    fn kept<T: DeserializeOwned>(&self, kind: &str) -> impl Iterator<Item = (String, T, String)> {
        self.lines(kind).into_iter().filter_map(|(name, text)| {
            let (value, remark) = text.split_once(' ').unwrap_or((&text, ""));
            Some((name, serde_json::from_str(value).ok()?, remark.into()))
        })
    }

    /// A number that grows with each new packing, weighting or formula.
    pub(super) fn news(&self) -> usize {
        ["packing", "weights", "formula"].iter().map(|kind| self.lines(kind).len()).sum()
    }

    pub(super) fn packing(&self) -> Option<Packing> {
        let read = |(_, placements, finder): (_, Vec<usize>, _)| {
            Some(Packing { worth: self.region.worth(&placements)?, placements, finder })
        };
        self.kept("packing").filter_map(read).max_by_key(|packing| packing.worth)
    }

    /// Keeps it if it is the best so far.
    pub(super) fn offer_packing(&self, placements: &[usize], finder: &str) -> Result<()> {
        if self.region.worth(placements) > self.packing().map(|best| best.worth) {
            self.keep("packing", &placements, finder)?;
        }
        Ok(())
    }

    /// The bound that leaves no room above the best packing, or that rules out every one.
    pub(super) fn goal(&self) -> i64 {
        self.packing().map_or(self.region.floor - 1, |packing| packing.worth)
    }

    /// The weights after their bound, and their exact total, which only ranks them.
    fn rank(&self, weighting: Weighting, watch: &Watch) -> Result<(i64, f64, Weighting)> {
        let balance = weighting.check(self.region, watch)?;
        Ok((bound(&balance), balance.total as f64 / weighting.scale as f64, weighting))
    }

    /// The strongest, with their rank. Runs that know the same lines take the same.
    pub(super) fn weights(&self, watch: &Watch) -> Result<Option<(i64, f64, Weighting)>> {
        let ranked = self.kept("weights").map(|(_, weighting, _)| self.rank(weighting, watch));
        ranked.process_results(|all| all.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))))
    }

    /// Keeps them if they are the strongest so far.
    pub(super) fn offer_weights(&self, weighting: Weighting, watch: &Watch) -> Result<()> {
        let (bound, total, weighting) = self.rank(weighting, watch)?;
        if self.weights(watch)?.is_none_or(|best| (bound, total) < (best.0, best.1)) {
            self.keep("weights", &weighting, "")?;
        }
        Ok(())
    }

    /// Those whose refutations rule out `target`, by their names.
    pub(super) fn formulas(&self, target: i64) -> BTreeMap<String, Formula> {
        let all = self.kept::<Formula>("formula").map(|(name, formula, _)| (name, formula));
        all.filter(|(_, formula)| formula.target <= target).collect()
    }

    fn key(&self, kind: &str, cube: &[Lit]) -> String {
        let path = String::from_iter(cube.iter().map(|lit| format!("{lit}/")));
        format!("{kind} {} /{path}", self.name)
    }

    pub(super) fn mark_slow(&self, cube: &[Lit], time: Duration) -> Result<()> {
        self.state.put(&self.key("slow", cube), &format!("- {:.3}", time.as_secs_f64()))
    }

    /// The time that was lost on it, if it was slow or any run has worked on a part of it.
    pub(super) fn split(&self, cube: &[Lit]) -> Option<Duration> {
        let has_part = |kind| {
            self.state.under(&self.key(kind, cube)).iter().any(|(rest, _)| rest.contains('/'))
        };
        match self.state.get(&self.key("slow", cube)) {
            Some(value) => Some(value.split_once(' ').map(|it| seconds(it.1)).unwrap_or_default()),
            None => (has_part("slow") || has_part("cube")).then_some(Duration::ZERO),
        }
    }

    /// A file in the folder for a solver to write to.
    pub(super) fn draft(&self) -> Result<Draft> {
        let folder = &self.state.folder;
        Draft::new(&folder.join("proof")).map_err(|error| Error::io(folder, error))
    }

    /// Keeps a proof that has passed the checker.
    pub(super) fn keep_proof(
        &self,
        cube: &[Lit],
        formula: &str,
        (draft, time): (Draft, Duration),
        watch: &Watch,
    ) -> Result<()> {
        let key = self.key("cube", cube);
        let name = name_of_proof(&key, formula, draft.path(), watch)?;
        let placed = draft.named(&format!("{name}.drat")).replace();
        placed.map_err(|error| Error::io(&self.state.folder, error))?;
        lock(&self.is_intact).insert(name.clone(), true);
        self.state.put(&format!("{key} {name}"), &format!("{formula} {:.3}", time.as_secs_f64()))
    }

    /// A refutation of the cube in one of `formulas`. One whose file is lost or changed is none.
    pub(super) fn part(
        &self,
        cube: &[Lit],
        formulas: &BTreeMap<String, Formula>,
        watch: &Watch,
    ) -> Result<Option<Part>> {
        let key = self.key("cube", cube);
        for (name, value) in self.state.under(&format!("{key} ")) {
            let Some((formula, time)) = value.split_once(' ') else { continue };
            let file = self.state.folder.join(format!("{name}.drat"));
            if !formulas.contains_key(formula) || !file.is_file() {
                continue;
            }
            let known = lock(&self.is_intact).get(&name).copied();
            let look = || name_of_proof(&key, formula, &file, watch).map(|found| found == name);
            let verdict = known.map_or_else(look, Ok)?;
            if *lock(&self.is_intact).entry(name).or_insert(verdict) {
                return Ok(Some(Part { formula: formula.into(), file, time: seconds(time) }));
            }
        }
        Ok(None)
    }
}

fn seconds(text: &str) -> Duration {
    text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok()).unwrap_or_default()
}

fn name_of_proof(key: &str, formula: &str, path: &Path, watch: &Watch) -> Result<String> {
    let failed = |error: io::Error| Error::io(path, error);
    let (mut file, mut buffer) = (File::open(path).map_err(failed)?, vec![0; 1 << 16]);
    let mut digest = Md5::new_with_prefix(format!("{key} {formula}\n"));
    while let length @ 1.. = file.read(&mut buffer).map_err(failed)? {
        watch.check()?;
        digest.update(&buffer[..length]);
    }
    Ok(hex(digest))
}
