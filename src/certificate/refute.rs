//! Writes a region's formula and its refutation, by varisat or an outside solver.

use std::fs::File;
use std::io::{self, BufReader};

use super::prove::Prover;
use super::stopping;
use crate::checker::certificates::manifest::{Argument, region_files};
use crate::checker::proofs::clauses::Clauses;
use crate::checker::proofs::dimacs;
use crate::checker::proofs::formula::formula;
use crate::checker::proofs::legend::comments;
use crate::checker::proofs::refutation::check_refutation;
use crate::checker::proofs::weighting::Weighting;

use crate::prover::replays::Attempt;
use crate::prover::weights;
use crate::sat::backend::{Outside, Varisat};
use crate::sat::{Cnf, Lit};
use crate::support::{Error, Result, Watch};

impl Prover<'_> {
    /// Refutes every worth above `goal` in the region with this number. `effort` ends the solving.
    pub(super) fn refute(
        &mut self,
        number: usize,
        weighting: &Weighting,
        goal: i64,
        effort: &Watch,
    ) -> Result<Attempt> {
        let (region, target) = (&self.atlas.regions[number - 1], goal + 1);
        let budgets = weights::budgets(region, weighting, target, self.watch)?;
        let cnf = formula(region, target, &budgets, self.watch)?;
        let [formula_name, refutation_name] = region_files(number);
        let write = |out: &mut dyn io::Write| {
            dimacs::write(&cnf, comments(region, number, target, &cnf), out)
        };
        let refuted = match self.write_refutation(&cnf, number, &refutation_name, effort) {
            Ok(true) => (self.overtime)
                .run(|watch| stopping::write(self.draft, &formula_name, watch, write))
                .map(|()| true),
            other => other,
        };
        if !matches!(refuted, Ok(true)) {
            stopping::discard(self.draft, [&formula_name, &refutation_name])?;
        }
        Ok(if refuted? {
            Attempt::Proved(goal, Argument::Refutation { target, budgets })
        } else {
            Attempt::Beaten
        })
    }

    /// Whether there is one. varisat takes over from a solver whose proof does not check.
    fn write_refutation(
        &mut self,
        cnf: &Clauses,
        region: usize,
        name: &str,
        effort: &Watch,
    ) -> Result<bool> {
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
        self.draft.write(name, |out| Varisat::refute(posed, out, effort))?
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
