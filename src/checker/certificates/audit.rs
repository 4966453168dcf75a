//! Checks a certificate against a problem. It takes no outside program.

use std::path::Path;

use super::folder::{Folder, MODEL, case_folder};
use super::manifest::{Argument, Claim, RegionProof, needed_version};
use super::model::check_model;
use crate::checker::proofs::search::search;
use crate::checker::proofs::sweep::{least_waste, sweep};
use crate::checker::proofs::tree::tree;
use crate::checker::proofs::weighting::residues;
use crate::checker::regions::{Atlas, Region};
use crate::checker::{Verified, within};
use crate::puzzle::{Goal, Problem, Status};
use crate::support::{Limits, Result};

/// What a certificate was found to prove.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// How much of the question it answers.
    pub status: Status,
    /// The value of its packing.
    pub value: Option<u64>,
    /// The bound that it proves.
    pub upper_bound: Option<u64>,
    /// In its place, under a goal that minimises.
    pub lower_bound: Option<u64>,
    /// What was checked, as phrases.
    pub checked: Vec<String>,
    /// What the result still rests on, likewise.
    pub trusted: Vec<&'static str>,
}

/// Checks `folder/case-N`. Any fault in it is [`Rejected`](crate::Error::Rejected), with the cause.
pub fn verify(problem: &Problem, case: usize, folder: &Path, limits: &Limits) -> Result<Audit> {
    let watch = &limits.start();
    let folder = &Folder { path: &case_folder(folder, case), watch };
    let mut manifest = folder.manifest()?;
    if !manifest.is_for(problem) {
        let cause = "is for another problem, or does not state this one in the canonical form";
        let keys = problem.restated(|other| manifest.is_for(other));
        return Err(rejected!("the certificate {cause}{keys}"));
    }
    let (version, claim) = (manifest.polycover_certificate, manifest.claim);
    let is_held = version >= needed_version(problem, &manifest.regions);
    ensure!(is_held, "it holds more than a certificate of format {version} can");
    watch.check()?;
    let packing = manifest.take_packing(problem)?;
    let value = packing.as_ref().map(Verified::value);
    let [found, claimed] = [value, claim.value].map(number);
    ensure!(value == claim.value, "it claims the value {claimed}, but its packing has {found}");
    let pieces = packing.map(|packing| packing.placements().len());
    let mut checked = Vec::from_iter(pieces.map(|count| format!("a packing of {count} pieces")));
    let mut trusted = vec!["the reading of the input", "the verifier's geometry"];

    // The list of regions is costly to make for a large board.
    let rests_on_regions =
        !manifest.regions.is_empty() || claim.bound().is_some() && problem.goal() != Goal::Tile;
    let atlas = rests_on_regions.then(|| Atlas::new(problem, watch)).transpose()?;
    let mut seen = Seen::default();
    for proof in &manifest.regions {
        let region = atlas.as_ref().and_then(|atlas| atlas.region(proof.region));
        let region = region.ok_or_else(|| rejected!("there is no such region"));
        (region.and_then(|region| seen.check(region, proof, folder)))
            .map_err(|error| folder.blame(format_args!("region {}", proof.region), error))?;
    }
    seen.report(&mut checked, &mut trusted);
    let proved = Claim::new(problem, value, atlas.as_ref(), &manifest.regions);
    let [claims, gives] =
        [claim, proved].map(|it| format!("`{}` with the bound {}", it.status, number(it.bound())));
    ensure!(proved == claim, "it claims {claims}, but its proofs give {gives}");

    if folder.path.join(MODEL).exists() {
        let atlas = atlas.map_or_else(|| Atlas::new(problem, watch), Ok)?;
        folder.claim(MODEL, 3)?;
        folder.read(MODEL, |file| {
            check_model(&atlas, &manifest.problem, file, watch)
                .map_err(within("it is not this problem's model"))
        })?;
        checked.push(format!("that {MODEL} is this problem"));
    }
    let Claim { status, upper_bound, lower_bound, .. } = proved;
    Ok(Audit { status, value, upper_bound, lower_bound, checked, trusted })
}

fn number(value: Option<u64>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}

/// What the regions' arguments add up to.
#[derive(Default)]
struct Seen {
    /// The regions of each kind of argument, in the order of the report.
    kinds: [usize; 7],
    cliques: usize,
    cubes: usize,
    steps: u64,
}

impl Seen {
    fn check(&mut self, region: &Region, proof: &RegionProof, folder: &Folder) -> Result<()> {
        let watch = folder.watch;
        watch.check()?;
        let below = |target: i64| {
            let step = i128::from(region.step());
            (i128::from(target) - 1).div_euclid(step) * step
        };
        let (kind, proved) = match &proof.argument {
            Argument::Weights(weighting) => {
                self.cliques += weighting.cliques.len();
                (0, weighting.check(region, watch)?.bound(0))
            }
            Argument::Residues { modulus, weights } => {
                residues(region, *modulus, weights, watch).map(|()| (1, -1))?
            }
            Argument::Refutation(formula) => {
                let cnf = folder.clauses(region, formula, &[region.number])?;
                self.steps += folder.refutes(&cnf, &[region.number])?;
                (2, i128::from(formula.target) - 1)
            }
            Argument::Cubes { formulas } => {
                let (cubes, steps) = folder.cubes(region, formulas)?;
                (self.cubes, self.steps) = (self.cubes + cubes, self.steps + steps);
                // A solution may lie in a cube of the weakest formula.
                (2, below(formulas.iter().map(|it| it.target).max().unwrap_or(i64::MAX)))
            }
            Argument::Sweep { target, order, ahead, weighting } => {
                let holds = sweep(&weighting.terms(region, watch)?, order, ahead, *target)?;
                ensure!(holds, "the sweep does not rule out the worth {target}");
                (3, below(*target))
            }
            Argument::Windows { windows, weighting } => {
                let terms = &weighting.terms(region, watch)?;
                (4, terms.balance.bound(least_waste(terms, windows)?))
            }
            Argument::Search { target, weighting } => {
                let holds = search(&weighting.terms(region, watch)?, *target, |_| Ok(()))?;
                ensure!(holds, "the search does not rule out the worth {target}");
                (5, below(*target))
            }
            Argument::Tree { target, steps } => {
                tree(region, steps, *target, watch).map(|()| (6, below(*target)))?
            }
        };
        let bound = i128::from(proof.bound);
        ensure!(proved.max(-1) <= bound, "it claims the bound {bound}, but proves only {proved}");
        self.kinds[kind] += 1;
        Ok(())
    }

    fn report(self, checked: &mut Vec<String>, trusted: &mut Vec<&'static str>) {
        let Self { kinds, cliques, cubes, steps } = self;
        let with = if cliques > 0 { format!(" with {cliques} cliques") } else { String::new() };
        let cut = match cubes {
            0 => "",
            1 => ", as one cube,",
            _ => &format!(", cut into {cubes} cubes that miss nothing,"),
        };
        let encoding = "the encoding of the rules and counters as clauses";
        let for_refutations = [encoding, "the verifier's check of each proof step"];
        let phrases: [(&str, &[&'static str]); 7] = [
            (&format!("weights{with}"), &[]),
            ("residues", &[]),
            (&format!("the formula and its refutation of {steps} steps{cut}"), &for_refutations),
            ("a sweep", &["the verifier's sweep"]),
            ("sweeps over windows", &["the verifier's sweep"]),
            ("a search", &["the verifier's search"]),
            ("a tree of cases", &["the verifier's deductions in each case"]),
        ];
        for ((what, code), count) in phrases.into_iter().zip(kinds).filter(|&(_, count)| count > 0)
        {
            checked.push(format!("{what} in {count} region{}", if count == 1 { "" } else { "s" }));
            trusted.extend(code);
        }
        trusted.dedup();
    }
}
