//! Benchmark families: DIMACS exports whose status polycover's own engines have proved.
//!
//! A measured run never decides a status. It only has to agree with it.

mod folder;
mod gbd;
mod ladder;
mod measure;

#[cfg(feature = "native")]
pub use crate::support::packed;
pub use folder::Folder;
pub(super) use folder::status_of;
pub use ladder::{Drawn, Ladder};
pub use measure::{Band, Hardness};

use std::collections::HashSet;

use num_bigint::BigUint;

use self::measure::{Fit, measure};
use crate::engine::{Settings, Shortcut};
use crate::export::{Export, Request, Target};
use crate::puzzle::{Goal, Problem};
use crate::run::{CrossCheck, Distinct, count, solve};
use crate::sat::Cnf;
use crate::sat::backend::Outside;
use crate::support::{Error, Limits, Result, named_enum};

named_enum! {
    /// Whether a formula has a model.
    Answer, "answer" {
        /// It has one.
        Sat = "sat",
        /// It has none.
        Unsat = "unsat",
    }
}

/// What a [`Suite`] makes and keeps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// How formulas are built. By default no bound of polycover's own does the solver's work.
    pub settings: Settings,
    /// In place of twins: one formula whose projected models are the solutions, with their number.
    pub counting: bool,
    /// The program and arguments of a solver that measures every formula. Without one, varisat
    /// measures them if there is a `band`.
    pub solver: Option<Vec<String>>,
    /// Keeps only the formulas of this hardness.
    pub band: Option<Band>,
    /// Keeps this many different formulas. Unless `counting`, half are satisfiable, rounded up.
    pub wanted: Option<usize>,
}

impl Default for Plan {
    fn default() -> Self {
        let helps = [Shortcut::Lp, Shortcut::Cliques, Shortcut::Colouring, Shortcut::Greedy];
        let usual = Request::new(Target::Dimacs).settings;
        let settings = helps.into_iter().fold(usual, |settings, step| settings.with(step, false));
        Self { settings, counting: false, solver: None, band: None, wanted: None }
    }
}

/// A formula of a suite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// The file, as [`Export::write`] gives it.
    pub text: Vec<u8>,
    /// The proved status.
    pub answer: Answer,
    /// The value that it asks for, if there is one to maximise.
    pub at_least: Option<u64>,
    /// The number of projected models of a counting instance.
    pub count: Option<BigUint>,
    /// How many variables it has.
    pub variables: usize,
    /// How many clauses it has.
    pub clauses: usize,
    /// Its name in the Global Benchmark Database.
    pub gbd_hash: String,
    /// What it took the solver, if it was measured and the solver finished.
    pub hardness: Option<Hardness>,
}

/// What became of a formula, or of a problem that gave none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// It belongs to the suite.
    Kept(Instance),
    /// It is below the band.
    TooEasy(Answer, Hardness),
    /// It is above the band, or the solver did not finish.
    TooHard(Answer),
    /// The suite has the same clauses already.
    Repeated(Answer),
    /// The problem's optimum or count was not proved, or its formula not built, within the limits.
    Unproved,
}

/// A family that grows problem by problem.
///
/// ```
/// use polycover::suite::{Answer, Outcome, Plan, Suite};
/// use polycover::{Limits, Puzzle, input};
///
/// let problem = Puzzle::new(input::board("5x5")?, input::pieces(&["T4".into()])?)?.into();
/// let mut asked = Vec::new();
/// Suite::new(Plan::default())?.offer(&problem, 1, None, &Limits::default(), |outcome| {
///     if let Outcome::Kept(instance) = outcome {
///         asked.push((instance.at_least, instance.answer));
///     }
///     Ok(())
/// })?;
/// assert_eq!(asked, [(Some(5), Answer::Sat), (Some(6), Answer::Unsat)]);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Debug)]
pub struct Suite {
    plan: Plan,
    /// How many are kept of each [`Answer`].
    kept: [usize; 2],
    hashes: HashSet<String>,
}

/// The value to ask for, the proved answer, and the count.
type Question = (Option<u64>, Answer, Option<BigUint>);

impl Suite {
    /// An empty suite, unless the plan contradicts itself.
    pub fn new(plan: Plan) -> Result<Self> {
        let lossy = [Shortcut::Dominance, Shortcut::Symmetry];
        if let Some(step) = lossy.iter().find(|&&step| plan.counting && plan.settings.uses(step)) {
            return Err(Error::Invalid(format!(
                "`with = {step}` loses solutions, so the formula would have another count"
            )));
        }
        plan.solver.as_deref().map_or(Ok(()), Outside::find)?;
        plan.band.as_ref().map_or(Ok(()), Band::validate)?;
        Ok(Self { plan, kept: [0; 2], hashes: HashSet::new() })
    }

    /// How many formulas with this answer it has kept.
    pub fn kept(&self, answer: Answer) -> usize {
        self.kept[answer as usize]
    }

    /// Whether it has the wanted number.
    pub fn is_full(&self) -> bool {
        !Answer::ALL.iter().any(|&answer| self.needs(answer))
    }

    fn needs(&self, answer: Answer) -> bool {
        self.plan.wanted.is_none_or(|wanted| match answer {
            _ if self.plan.counting => self.kept.iter().sum::<usize>() < wanted,
            Answer::Sat => self.kept(answer) < wanted.div_ceil(2),
            Answer::Unsat => self.kept(answer) < wanted / 2,
        })
    }

    /// Makes those formulas of `problem` that are still needed, or `only` those with one answer,
    /// and tells `take` of each. `case` goes into their headers. The time of `limits` holds for
    /// each step alone. A solver that contradicts the proved status is [`Error::Rejected`].
    pub fn offer(
        &mut self,
        problem: &Problem,
        case: usize,
        only: Option<Answer>,
        limits: &Limits,
        mut take: impl FnMut(Outcome) -> Result<()>,
    ) -> Result<()> {
        let made = self.questions(problem, limits).and_then(|questions| {
            for question in questions {
                if self.needs(question.1) && only.is_none_or(|only| only == question.1) {
                    take(self.make(problem, case, question, limits)?)?;
                }
            }
            Ok(())
        });
        match made {
            Err(Error::Stopped) if !limits.without_time().start().stopped() => {
                take(Outcome::Unproved)
            }
            other => other,
        }
    }

    fn questions(&self, problem: &Problem, limits: &Limits) -> Result<Vec<Question>> {
        let (has_value, is_fewest) = (problem.goal() != Goal::Tile, problem.goal() == Goal::Fewest);
        // Without a value to ask for, `export` would solve the problem again.
        let floor = |value: Option<u64>| has_value.then(|| value.unwrap_or(problem.value_for(0)));
        if self.plan.counting {
            let found = count(problem, Distinct::All, &Settings::default(), limits)?;
            let number = found.is_complete.then(|| found.solutions().clone());
            let number = number.ok_or(Error::Stopped)?;
            let answer = if number == BigUint::ZERO { Answer::Unsat } else { Answer::Sat };
            return Ok(vec![(floor(found.value), answer, Some(number))]);
        }
        let solution = solve(problem, &Settings::default(), limits)?;
        if solution.cross_check == CrossCheck::Disagreed {
            return Err(Error::Rejected("the reference contradicts the optimum".into()));
        }
        match solution.value() {
            _ if !solution.status.is_final() => Err(Error::Stopped),
            None => Ok(vec![(floor(None), Answer::Unsat, None)]),
            Some(_) if !has_value => Ok(vec![(None, Answer::Sat, None)]),
            Some(best) => {
                let better = if is_fewest { best.checked_sub(1) } else { Some(best + 1) };
                let beyond = better.map(|value| (Some(value), Answer::Unsat, None));
                Ok([(Some(best), Answer::Sat, None)].into_iter().chain(beyond).collect())
            }
        }
    }

    fn make(
        &mut self,
        problem: &Problem,
        case: usize,
        (at_least, answer, count): Question,
        limits: &Limits,
    ) -> Result<Outcome> {
        let Plan { settings, solver, band, wanted, .. } = &self.plan;
        let mut request = Request::new(Target::Dimacs);
        (request.settings, request.at_least, request.case) = (settings.clone(), at_least, case);
        let mut text = Vec::new();
        let written = Export::new(problem, &request, limits)?.write(&mut text);
        written.map_err(|error| Error::io("the formula", error))?;
        let gbd_hash = gbd::hash(&text);
        if wanted.is_some() && self.hashes.contains(&gbd_hash) {
            return Ok(Outcome::Repeated(answer));
        }
        let cnf = Cnf::read(&text[..])?;
        let mut hardness = None;
        if solver.is_some() || band.is_some() {
            hardness = measure(&self.plan, &text, &cnf, answer, limits)?;
        }
        match (band, hardness) {
            (None, _) => {}
            (Some(_), None) => return Ok(Outcome::TooHard(answer)),
            (Some(band), Some(hardness)) => match band.place(hardness)? {
                Fit::Below => return Ok(Outcome::TooEasy(answer, hardness)),
                Fit::Above => return Ok(Outcome::TooHard(answer)),
                Fit::Within => {}
            },
        }
        self.kept[answer as usize] += 1;
        self.hashes.insert(gbd_hash.clone());
        let (variables, clauses) = (cnf.variable_count(), cnf.clause_count());
        let instance =
            Instance { text, answer, at_least, count, variables, clauses, gbd_hash, hardness };
        Ok(Outcome::Kept(instance))
    }
}
