//! Has varisat or an outside solver refute the checker's clauses.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;

use super::Task;
use crate::checker::proofs::clauses::Clauses;
use crate::checker::proofs::refutation::check_refutation;
use crate::engine::Settings;
use crate::sat::backend::{Outside, Varisat};
use crate::sat::{Assignment, Cnf, Lit};
use crate::support::{Error, Result, Watch};

pub(super) enum Answer {
    /// The variables that are true.
    Model(Vec<usize>),
    /// The proof is in its file. An outside solver's has passed the checker.
    Refuted { is_checked: bool },
}

impl Task<'_> {
    /// varisat takes over from a solver that gives no proof that checks, and `note` hears why.
    /// `effort` ends the solving, and `watch` the checking.
    pub(super) fn refute(
        &self,
        cnf: &Clauses,
        path: &Path,
        [effort, watch]: [&Watch; 2],
        note: impl FnOnce(String),
    ) -> Result<Answer> {
        let posed = &for_solvers(cnf, watch)?;
        if let Some(why) = lacks_proofs(self.settings) {
            note(format!("{why}, so varisat took over"));
        } else if let Some(command) = &self.settings.solver {
            let answer = Outside::new(command, effort).refute(posed, path);
            let why = match answer.and_then(|model| match model {
                Some(model) => Ok(Answer::Model(model.true_variables())),
                None => check(cnf, path, watch).map(|()| Answer::Refuted { is_checked: true }),
            }) {
                Err(Error::Stopped) => effort.check().map(|()| "it gave up".into())?,
                Err(why) => watch.check().map(|()| why.to_string())?,
                answer => return answer,
            };
            let solver = shell_words::join(command);
            note(format!("the proof of `{solver}` was set aside, and varisat took over: {why}"));
        }
        let write = || -> io::Result<_> {
            let mut out = BufWriter::new(File::create(path)?);
            let model = Varisat::refute(posed, &mut out, effort)?;
            out.flush().map(|()| model)
        };
        Ok(match write().map_err(|error| Error::io(path, error))?? {
            Some(model) => Answer::Model(model.true_variables()),
            None => Answer::Refuted { is_checked: false },
        })
    }
}

pub(super) fn check(cnf: &Clauses, path: &Path, watch: &Watch) -> Result<()> {
    let none = || Error::Outside("it wrote none".into());
    let proof = File::open(path).map_err(|_| none())?;
    let is_empty = proof.metadata().is_ok_and(|about| about.len() == 0);
    match check_refutation(cnf, BufReader::new(proof), watch) {
        Err(Error::Rejected(_)) if is_empty => Err(none()),
        checked => checked.map(drop),
    }
}

/// Why the solver cannot be asked for a proof, if so.
pub(super) fn lacks_proofs(settings: &Settings) -> Option<String> {
    let is_library = settings.solver.is_none() && settings.has_outside_solver();
    let optimiser = |via| format!("a solver that reads {via} writes no DRAT proof");
    settings.optimiser().map(optimiser).or(is_library.then(|| "a library writes no proof".into()))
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
