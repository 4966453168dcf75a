//! Finds an argument for each region: weights where they suffice, and a refutation otherwise.

use std::fs::File;
use std::io::{self, BufReader};

use super::stopping::{self, Overtime};
use super::store::Draft;
use super::weights;
use crate::checker::certificates::manifest::{Argument, RegionProof, region_files};
use crate::checker::proofs::clauses::Clauses;
use crate::checker::proofs::formula::formula;
use crate::checker::proofs::refutation::check_refutation;
use crate::checker::proofs::weighting::describe;
use crate::checker::regions::atlas::Atlas;
use crate::checker::regions::listing::Region;
use crate::engine::Settings;
use crate::puzzle::Status;
use crate::run::{Solution, Weighed};
use crate::sat::backend::{Outside, Varisat};
use crate::sat::{Cnf, Lit};
use crate::support::{Error, Result, Watch};

pub(super) struct Prover<'a> {
    pub(super) atlas: &'a Atlas<'a>,
    pub(super) draft: &'a Draft,
    pub(super) settings: &'a Settings,
    pub(super) watch: &'a Watch,
    pub(super) overtime: &'a Overtime<'a>,
    /// Gains a phrase for each proof of the solver's that is set aside.
    pub(super) notes: &'a mut Vec<String>,
}

impl Prover<'_> {
    /// The proofs, and what other than time kept them from reaching the solution's bound.
    pub(super) fn prove(
        &mut self,
        solution: &Solution,
        found: Option<&Weighed>,
    ) -> Result<(Vec<RegionProof>, Option<String>)> {
        let regions = &self.atlas.regions;
        let reached = self.overtime.run(|watch| self.reached(solution, watch))?;
        let hints = found.map(|found| self.overtime.run(|w| weights::hints(self.atlas, found, w)));
        let mut hints = hints.transpose()?.unwrap_or_default().into_iter();
        let mut proofs = Vec::new();
        for (index, region) in regions.iter().enumerate() {
            let (enough, hint) = (reached[index].unwrap_or(region.floor - 1), hints.next());
            let effort = &self.watch.share(0.5);
            let weighting = (self.overtime)
                .run(|watch| weights::search(region, enough, hint.as_ref(), effort, watch))?;
            let bound = self.overtime.run(|watch| weighting.check(region, watch))?.bound;
            let bound = i64::try_from(bound.max(-1)).unwrap_or(i64::MAX);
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
        let mut surplus = proofs.iter().map(|proof| i128::from(proof.bound)).sum::<i128>()
            - i128::from(solution.upper_bound.unwrap_or(u64::MAX));
        for index in order {
            let proof = &mut proofs[index];
            let bound = match solution.status {
                Status::Infeasible => regions[index].floor - 1,
                _ => reached[index]
                    .unwrap_or(0)
                    .max(proof.bound - surplus.clamp(0, proof.bound.into()) as i64),
            };
            if bound >= proof.bound {
                continue;
            }
            match self.refute(proof, bound + 1) {
                Ok(Some(argument)) if solution.status == Status::Infeasible => {
                    return Ok((vec![RegionProof { region: index + 1, bound, argument }], None));
                }
                Ok(Some(argument)) => {
                    surplus -= i128::from(proof.bound - bound);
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

    /// What the packing is worth in each region.
    fn reached(&self, solution: &Solution, watch: &Watch) -> Result<Vec<Option<i64>>> {
        let regions = &self.atlas.regions;
        let Some(packing) = &solution.packing else { return Ok(vec![None; regions.len()]) };
        let mut reached = vec![0; regions.len()];
        let lost = || Error::Rejected("the verifier's list lacks a placement of the answer".into());
        for (step, placement) in packing.placements().iter().enumerate() {
            watch.check_at(step)?;
            let (region, index) = self.atlas.locate(placement).ok_or_else(lost)?;
            reached[region] += i64::from(regions[region].placements[index as usize].value);
        }
        Ok(reached.into_iter().map(Some).collect())
    }

    /// Writes the region's formula for `target` and its refutation. `None` if it is satisfiable.
    fn refute(&mut self, proof: &RegionProof, target: i64) -> Result<Option<Argument>> {
        let region = &self.atlas.regions[proof.region - 1];
        let Argument::Weights(weighting) = &proof.argument else { return Ok(None) };
        let budgets = weights::budgets(region, weighting, target, self.watch)?;
        let cnf = formula(region, target, &budgets, self.watch)?;
        let [formula_name, refutation_name] = region_files(proof.region);
        let write =
            |out: &mut dyn io::Write| write_formula(region, proof.region, target, &cnf, out);
        let refuted = match self.write_refutation(&cnf, proof.region, &refutation_name) {
            Ok(true) => (self.overtime)
                .run(|watch| stopping::write(self.draft, &formula_name, watch, write))
                .map(|()| true),
            other => other,
        };
        if !matches!(refuted, Ok(true)) {
            stopping::discard(self.draft, [&formula_name, &refutation_name])?;
        }
        Ok(refuted?.then_some(Argument::Refutation { target, budgets }))
    }

    /// Whether there is one. varisat takes over from a solver whose proof does not check.
    fn write_refutation(&mut self, cnf: &Clauses, region: usize, name: &str) -> Result<bool> {
        let posed = &for_solvers(cnf, self.watch)?;
        if let Some(via) = self.settings.optimiser() {
            self.notes.push(format!(
                "region {region}: a solver that reads {via} writes no DRAT proof, so varisat took over"
            ));
        } else if let Some(command) = &self.settings.solver {
            let why = match self.by_outside_solver(command, cnf, posed, name) {
                Err(Error::Stopped) => "it gave up".into(),
                Err(why) => why.to_string(),
                checked => return checked,
            };
            self.watch.check()?;
            let solver = shell_words::join(command);
            self.notes.push(format!(
                "region {region}: the proof of `{solver}` was set aside, and varisat took over: {why}"
));
        } else if self.settings.has_outside_solver() {
            self.notes
                .push(format!("region {region}: a library writes no proof, so varisat took over"));
        }
        self.draft.write(name, |out| Varisat::refute(posed, out, self.watch))?
    }

    fn by_outside_solver(
        &self,
        command: &[String],
        cnf: &Clauses,
        posed: &Cnf,
        name: &str,
    ) -> Result<bool> {
        let path = self.draft.path(name);
        if Outside::new(command, self.watch).run(posed, &[], Some(&path))?.is_some() {
            return Ok(false);
        }
        let proof = File::open(&path).map_err(|_| Error::Outside("it wrote none".into()))?;
        check_refutation(cnf, BufReader::new(proof), self.watch).map(|_| true)
    }
}

/// The checker's clauses in the solvers' own types, with the same variables.
fn for_solvers(clauses: &Clauses, watch: &Watch) -> Result<Cnf> {
    let _claim = watch.claim(32 * clauses.clause_count(), "the formula")?;
    let mut cnf = Cnf::with_variables(clauses.variable_count());
    for (step, clause) in clauses.clauses().enumerate() {
        watch.check_at(step)?;
        cnf.add(clause.iter().map(|lit| Lit::new(lit.variable(), lit.is_positive())));
    }
    Ok(cnf)
}

fn write_formula(
    region: &Region,
    number: usize,
    target: i64,
    cnf: &Clauses,
    out: &mut dyn io::Write,
) -> io::Result<()> {
    writeln!(out, "c polycover certificate: nothing in region {number} is worth {target}")?;
    for index in 0..region.placements.len() {
        writeln!(out, "c variable {} is {}", index + 1, describe(region, index))?;
    }
    writeln!(out, "p cnf {} {}", cnf.variable_count(), cnf.clause_count())?;
    cnf.clauses().try_for_each(|clause| {
        for lit in clause {
            write!(out, "{}{} ", if lit.is_positive() { "" } else { "-" }, lit.variable() + 1)?;
        }
        writeln!(out, "0")
    })
}
