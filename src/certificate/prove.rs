//! Finds an argument for each region: weights where they suffice, and a refutation otherwise.

use std::fs::{self, File};
use std::io::BufReader;

use super::atlas::Atlas;
use super::manifest::{Argument, RegionProof, region_files};
use super::store::Draft;
use super::weights;
use crate::cnf::Cnf;
use crate::engine::{Outside, Varisat};
use crate::error::{Error, Result};
use crate::limits::Watch;
use crate::settings::Settings;
use crate::solution::{Solution, Status};
use crate::solve::Weighed;
use crate::verify::formula::formula;
use crate::verify::refutation::check_refutation;
use crate::verify::weighting::describe;

pub(super) struct Prover<'a> {
    pub(super) atlas: &'a Atlas<'a>,
    pub(super) draft: &'a Draft,
    pub(super) settings: &'a Settings,
    pub(super) watch: &'a Watch,
}

impl Prover<'_> {
    /// The proofs, and what other than time kept them from reaching the solution's bound.
    pub(super) fn prove(
        &self,
        solution: &Solution,
        found: Option<&Weighed>,
    ) -> Result<(Vec<RegionProof>, Option<String>)> {
        let regions = &self.atlas.regions;
        let mut reached: Vec<Option<i64>> =
            vec![solution.packing.as_ref().map(|_| 0); regions.len()];
        for placement in solution.packing.iter().flat_map(|packing| packing.placements()) {
            let lost =
                || Error::Rejected("the verifier's list lacks a placement of the answer".into());
            let (region, index) = self.atlas.locate(placement).ok_or_else(lost)?;
            let worth = i64::from(regions[region].placements[index as usize].worth);
            reached[region] = reached[region].map(|value| value + worth);
        }

        let mut hints =
            found.map(|found| weights::hints(self.atlas, found)).unwrap_or_default().into_iter();
        let mut proofs = Vec::new();
        for (index, region) in regions.iter().enumerate() {
            let enough = reached[index].unwrap_or(region.floor - 1);
            let weighting = weights::search(region, enough, hints.next(), &self.watch.share(0.5));
            let bound = weighting.check(region).map_err(Error::Rejected)?.bound.max(-1) as i64;
            let proof =
                RegionProof { region: index + 1, bound, argument: Argument::Weights(weighting) };
            if bound < region.floor {
                return Ok((vec![proof], None));
            }
            proofs.push(proof);
        }

        let (mut obstacle, mut solvable) = (None, 0);
        let mut order: Vec<usize> = (0..regions.len()).collect();
        order.sort_by_key(|&index| regions[index].placements.len());
        let claimed = solution.upper_bound.map(|bound| bound as i64);
        let mut surplus =
            proofs.iter().map(|proof| proof.bound).sum::<i64>() - claimed.unwrap_or(i64::MAX);
        for index in order {
            let proof = &mut proofs[index];
            let bound = match solution.status {
                Status::Infeasible => regions[index].floor - 1,
                _ => reached[index].unwrap_or(0).max(proof.bound - surplus.max(0)),
            };
            if bound >= proof.bound {
                continue;
            }
            match self.refute(proof, bound + 1) {
                Ok(Some(argument)) if solution.status == Status::Infeasible => {
                    return Ok((vec![RegionProof { region: index + 1, bound, argument }], None));
                }
                Ok(Some(argument)) => {
                    surplus -= proof.bound - bound;
                    (proof.bound, proof.argument) = (bound, argument);
                }
                Ok(None) if solution.status == Status::Optimal => {
                    return Err(Error::Rejected(format!(
                        "region {} holds more than the optimum has there",
                        index + 1
                    )));
                }
                Ok(None) => {
                    solvable += 1;
                    obstacle.get_or_insert("a region holds more than was found there".into());
                }
                Err(Error::TooLarge(why)) => obstacle = Some(why),
                Err(Error::Stopped) => return Ok((proofs, None)),
                Err(other) => return Err(other),
            }
        }
        if solution.status == Status::Infeasible && solvable == regions.len() {
            let proof = solution.proof;
            return Err(Error::Rejected(format!("`{proof}` is wrong: there is a solution")));
        }
        Ok((proofs, obstacle))
    }

    /// Writes the region's formula for `target` and its refutation. `None` if it is satisfiable.
    fn refute(&self, proof: &RegionProof, target: i64) -> Result<Option<Argument>> {
        let region = &self.atlas.regions[proof.region - 1];
        let Argument::Weights(weighting) = &proof.argument else { return Ok(None) };
        let budgets = weights::budgets(region, weighting, target);
        let cnf = formula(region, target, &budgets, self.watch)?;
        let [formula_name, refutation_name] = region_files(proof.region);
        let refuted = match self.by_outside_solver(&cnf, &refutation_name) {
            true => Ok(true),
            false => {
                self.draft.write(&refutation_name, |out| Varisat::refute(&cnf, out, self.watch))?
            }
        };
        if !matches!(refuted, Ok(true)) {
            let path = self.draft.path(&refutation_name);
            fs::remove_file(&path).map_err(|error| Error::io(&path, error))?;
            return refuted.map(|_| None);
        }
        self.draft.write(&formula_name, |out| {
            writeln!(
                out,
                "c polycover certificate: nothing in region {} is worth {target}",
                proof.region
            )?;
            for index in 0..region.placements.len() {
                writeln!(out, "c variable {} is {}", index + 1, describe(region, index))?;
            }
            cnf.write_dimacs(&[], out)
        })?;
        Ok(Some(Argument::Refutation { target, budgets }))
    }

    /// Whether it wrote a refutation that our checker accepts. If not, varisat takes over.
    fn by_outside_solver(&self, cnf: &Cnf, name: &str) -> bool {
        let Some(command) = &self.settings.solver else { return false };
        let path = self.draft.path(name);
        matches!(Outside::new(command, self.watch).run(cnf, &[], Some(&path)), Ok(None))
            && File::open(&path)
                .is_ok_and(|file| check_refutation(cnf, BufReader::new(file), self.watch).is_ok())
    }
}
