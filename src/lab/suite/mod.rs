//! Benchmark families: exports whose status or optimum polycover's own engines have proved.
//!
//! A measured run never decides a status. It only has to agree with it.

mod benchmark;
mod folder;
mod ladder;
mod measure;
mod origin;
mod plan;
mod question;

pub use crate::support::packed;
pub use benchmark::{Grade, benchmark};
pub(super) use folder::known;
pub use measure::Hardness;
pub use origin::Statement;
pub use plan::Plan;

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use bigdecimal::{BigDecimal, Signed};

use self::folder::{Folder, Row};
use self::origin::Origin;
use self::question::{Question, questions};
use super::formula::Formula;
use super::outcome::{Exact, Known};
use crate::export::{Export, Request};
use crate::input::Case;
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

impl Answer {
    pub(super) fn of(has_model: bool) -> Self {
        if has_model { Self::Sat } else { Self::Unsat }
    }
}

/// What became of a problem, or of one of its formulas.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// The work on it starts.
    Begun,
    /// It is in this file. It has a hardness if it was measured and the solver finished.
    Kept(PathBuf, Option<Hardness>),
    /// It is below the band.
    TooEasy(Answer, Hardness),
    /// It is above the band, or the solver did not finish.
    TooHard(Answer),
    /// The suite has the same clauses already.
    Repeated(Answer),
    /// The problem's optimum or count was not proved, or its formula not built, within the limits.
    Unproved,
}

/// Gets a problem's name, and what became of it.
type Listener<'a> = &'a mut dyn FnMut(&str, &Outcome) -> Result<()>;

/// A folder of formulas and their manifest, which grows problem by problem.
///
/// The time of the limits holds for each step alone. A solver that contradicts a proved status
/// is [`Error::Rejected`].
///
/// ```
/// use polycover::generate::Recipe;
/// use polycover::suite::{Answer, Plan, Suite};
///
/// let (folder, mut plan) = (tempfile::tempdir().unwrap(), Plan::default());
/// plan.wanted = Some(2);
/// let mut suite = Suite::open(folder.path(), plan, Default::default())?;
/// let recipe = Recipe::default().with_shapes(Some("5x5"), &[])?;
/// suite.draw(recipe, &[], 1, &mut |_, _| Ok(()))?;
/// assert_eq!((suite.kept(Answer::Sat), suite.kept(Answer::Unsat)), (1, 1));
/// assert!(suite.close()?);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Debug)]
pub struct Suite {
    plan: Plan,
    folder: Folder,
    limits: Limits,
    has_skipped: bool,
}

impl Suite {
    /// Creates the folder if need be, unless the plan contradicts itself.
    pub fn open(folder: &Path, plan: Plan, limits: Limits) -> Result<Self> {
        plan.validate()?;
        Ok(Self { plan, folder: Folder::open(folder)?, limits, has_skipped: false })
    }

    /// How many formulas with this answer it has kept.
    pub fn kept(&self, answer: Answer) -> usize {
        self.folder.rows.iter().filter(|row| row.status == answer).count()
    }

    /// How many rows of the manifest are those of other runs.
    pub fn other_rows(&self) -> usize {
        self.folder.others
    }

    /// Makes the formulas of `cases`, until it has the wanted number.
    pub fn add(&mut self, cases: &[Case], source: Statement, tell: Listener) -> Result<()> {
        let digits = cases.last().map_or(1, |case| case.number.to_string().len());
        for case in cases {
            if !self.is_full() {
                self.offer(&Origin::given(source, case, digits)?, None, tell)?;
            }
        }
        Ok(())
    }

    /// Notes in the manifest that the run ended by itself. Returns whether it lacks nothing.
    pub fn close(mut self) -> Result<bool> {
        let is_complete = self.plan.wanted.map_or(!self.has_skipped, |_| self.is_full());
        self.folder.save(if is_complete { "complete" } else { "short" }).map(|()| is_complete)
    }

    fn is_full(&self) -> bool {
        !Answer::ALL.iter().any(|&answer| self.needs(answer))
    }

    fn needs(&self, answer: Answer) -> bool {
        self.plan.wanted.is_none_or(|wanted| match answer {
            _ if !self.plan.has_twins() => self.folder.rows.len() < wanted,
            Answer::Sat => self.kept(answer) < wanted.div_ceil(2),
            Answer::Unsat => self.kept(answer) < wanted / 2,
        })
    }

    /// Makes those formulas of a problem that are still needed, or `only` those with one answer.
    fn offer(&mut self, origin: &Origin, only: Option<Answer>, tell: Listener) -> Result<()> {
        tell(&origin.name, &Outcome::Begun)?;
        let made = questions(&self.plan, origin.problem, &self.limits).and_then(|questions| {
            for question in questions {
                if self.needs(question.answer) && only.is_none_or(|only| only == question.answer) {
                    tell(&origin.name, &self.make(origin, question)?)?;
                }
            }
            Ok(())
        });
        match made {
            Err(Error::Stopped) if !self.limits.without_time().start().stopped() => {
                self.has_skipped = true;
                tell(&origin.name, &Outcome::Unproved)
            }
            other => other.map_err(|error| error.within(&origin.name)),
        }
    }

    fn make(&mut self, origin: &Origin, question: Question) -> Result<Outcome> {
        let Self { plan, folder, limits, .. } = self;
        let Question { answer, best, .. } = question;
        let (mut request, mut text) = (Request::new(plan.format), Vec::new());
        request.settings = plan.settings.clone();
        (request.at_least, request.case) = (question.at_least, origin.case);
        let written = Export::new(origin.problem, &request, limits)?.write(&mut text);
        written.map_err(|error| Error::io("the formula", error))?;
        let mut formula = Formula::parse(&text, plan.format)?;
        let gbd_hash = formula.gbd_hash();
        if plan.wanted.is_some() && folder.rows.iter().any(|row| row.gbd_hash == gbd_hash) {
            return Ok(Outcome::Repeated(answer));
        }
        // An export maximises the worth, or minimises what it leaves of the positive weights.
        let worth = BigDecimal::from(best.and_then(|it| origin.problem.worth_for(it)).unwrap_or(0));
        let objective = formula.body.objective.as_ref().filter(|_| answer == Answer::Sat);
        let optimum = objective.map(|objective| {
            let weights = objective.terms.iter().map(|term| &term.0).filter(|it| it.is_positive());
            Exact(if objective.maximises { worth } else { weights.sum::<BigDecimal>() - worth })
        });
        formula.known = Some(Known { answer, optimum: optimum.clone() });
        let is_measured = plan.solver.is_some() || plan.has_band();
        let hardness = if is_measured { plan.measure(&formula, limits)? } else { None };
        match hardness.zip(hardness.map(|it| plan.place(it)).transpose()?) {
            Some((hardness, Ordering::Less)) => return Ok(Outcome::TooEasy(answer, hardness)),
            None | Some((_, Ordering::Greater)) if plan.has_band() => {
                return Ok(Outcome::TooHard(answer));
            }
            _ => {}
        }
        let file = origin.file(&question, &gbd_hash, plan);
        let row = Row {
            command: origin.command(&request, &file),
            file,
            status: answer,
            count: question.count,
            variables: formula.body.variables,
            clauses: formula.body.count,
            bytes: 0,
            gbd_hash,
            cpu_seconds: hardness.map(|it| format!("{:.3}", it.cpu.as_secs_f64())),
            conflicts: hardness.and_then(|it| it.conflicts),
            solver: hardness.map(|_| plan.solver_name()),
            run: String::new(),
            optimum: optimum.map(|it| it.to_string()),
            value: best,
        };
        let path = folder.add(row, &formula, &limits.without_time().start())?;
        Ok(Outcome::Kept(path, hardness))
    }
}
