//! Formulas for other solvers, and the way back from their answers.
//!
//! An export is the same bytes on every run, and its header holds all that a [`Reply`] needs.

mod cubes;
mod decode;
mod dlx;
mod explain;
mod flags;
mod header;
mod question;
mod stored;

pub use decode::{Decoded, Reply};

use self::question::{Asked, question};
use crate::cover::Part;
use crate::engine::{self, Choices, Settings, Shortcut};
use crate::input::{self, Case};
use crate::puzzle::{Board, Goal, Placement, Problem};
use crate::reduce::Reduction;
use crate::run::Question;
use crate::sat::backend::Backend;
use crate::sat::encode::forecast;
pub use crate::sat::formats::Target;
pub(crate) use crate::sat::formats::decimal;
use crate::sat::formats::linear::Linear;
use crate::sat::formats::{Body, Formula};
use crate::sat::{Cnf, MAX_CLAUSES};
use crate::support::{Limits, Result, Watch, Work, refuse};

/// Larger formulas are not tried, since loading them would slow the export down.
const TRIAL_CLAUSES: usize = 300_000;
/// About a tenth of a second.
const TRIAL_WORK: Work = Work(500_000);

/// What to export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The format.
    pub target: Target,
    /// The value that a solution must reach. Without it, a format that can optimise does; DLX
    /// asks for the optimum, and the others for one more, which proves it. If the goal minimises, it
    /// is the most that a solution may have.
    pub at_least: Option<u64>,
    /// In place of `at_least`: solve the problem first, and ask for a value this much better.
    pub above_optimum: Option<u64>,
    /// How the formula is built. A choice that the format cannot follow is refused.
    pub settings: Settings,
    /// About how many cubes iCNF gets.
    pub cubes: usize,
    /// The case number that the header records.
    pub case: usize,
    /// Whether DIMACS names its placement variables in a `c ind` line, for older model counters,
    /// in place of `c p show`.
    pub ind: bool,
    /// Whether comments say what each group of clauses or rows, and each helper variable, is for.
    pub explain: bool,
    /// The shortcuts that were named, on or off.
    pub(crate) switched: Vec<Shortcut>,
}

impl Request {
    /// The tuned formula, without the shortcut that loses solutions.
    pub fn new(target: Target) -> Self {
        let settings = Settings::default().with(Shortcut::Dominance, false);
        Self {
            target,
            at_least: None,
            above_optimum: None,
            settings,
            cubes: 16,
            case: 1,
            ind: false,
            explain: false,
            switched: Vec::new(),
        }
    }

    /// Changes its settings as a user chose. A choice that would leave the file the same is refused,
    /// here or by [`Export::new`]. Those that merely come with [`Self::settings`] are passed over.
    pub fn choose(&mut self, choices: &Choices) -> Result<()> {
        self.settings = choices.apply(self.settings.clone())?;
        let steers = Some("it steers solving, and shapes no formula");
        self.admit(choices.fresh, "fresh", true, steers)?;
        self.admit(choices.search.is_some(), "search", self.settings.search, steers)?;
        self.switched.extend(&choices.with);
        for name in &choices.without {
            let step = name.parse::<Shortcut>().ok();
            self.admit(step.is_none(), "without", name, steers)?;
            self.switched.extend(step);
        }
        Ok(())
    }

    /// Asks about `case`, and for a value unless [`Self::above_optimum`] gives it. The one that goes
    /// against the goal is refused, since it would mean the opposite of its name.
    pub fn aim(&mut self, case: &Case, at_least: Option<u64>, at_most: Option<u64>) -> Result<()> {
        match case.problem.goal().minimises() {
            true => Question::default().with_at_least(at_least).check(&case.problem)?,
            false => Question::default().with_at_most(at_most).check(&case.problem)?,
        }
        self.at_least = at_least.or(at_most).filter(|_| self.above_optimum.is_none());
        self.case = case.number;
        Ok(())
    }
}

/// A finished formula, ready to be written.
///
/// ```
/// use polycover::export::{Export, Request, Target};
/// use polycover::{Limits, Puzzle, input};
///
/// let problem = Puzzle::new(input::board("3x3")?, input::pieces(&["L3".into()])?)?.into();
/// let export = Export::new(&problem, &Request::new(Target::Dimacs), &Limits::default())?;
/// assert!(export.question().contains("the optimum is 2"));
/// export.write(&mut std::io::sink()).unwrap();
/// # Ok::<(), polycover::Error>(())
/// ```
pub struct Export {
    request: Request,
    problem: Problem,
    /// As the header states it.
    problem_text: String,
    asked: Asked,
    whole: Reduction,
    /// `whole` after the presolve. Its options are the formula's.
    part: Part,
    formula: Formula,
    /// The share of the cubes that the file holds, and the number of shares.
    share: Option<(usize, usize)>,
    /// All of a DLX file but its question.
    dlx: String,
}

impl Export {
    /// Builds the formula. It solves the problem first if the question depends on the optimum.
    pub fn new(problem: &Problem, request: &Request, limits: &Limits) -> Result<Self> {
        Self::within(problem, request, &limits.start())
    }

    pub(crate) fn within(problem: &Problem, request: &Request, watch: &Watch) -> Result<Self> {
        let (settings, target, goal) = (&request.settings, request.target, problem.goal());
        request.check(goal)?;
        if target.has_clauses() {
            forecast(problem, settings, MAX_CLAUSES, watch)?;
        }
        let asked = question(problem, request, watch)?;
        let mut whole = Reduction::new(problem, watch)?;
        if settings.uses(Shortcut::Symmetry) {
            whole.note_symmetries(problem, watch)?;
        }
        let part = whole.whole(settings, watch)?;
        watch.check()?;
        request.check_cover(goal, &whole, &part)?;
        let (cover, at_least) = (&part.cover, asked.at_least.unwrap_or(0));
        let (floor, mut marks) = (i64::try_from(at_least).unwrap_or(i64::MAX), Vec::new());
        let marked = request.explain.then_some(&mut marks);
        let clauses = || engine::labelled_formula(cover, floor, settings, marked, watch);
        let mut formula = Formula::new(target, cover, floor, goal != Goal::Tile, clauses, watch)?;
        let mut dlx = String::new();
        match (target, &mut formula.body) {
            (Target::Icnf, Body::Clauses(it)) => {
                it.cubes = cubes::split(cover, request.cubes, watch)?
            }
            (Target::Dlx, _) => dlx = dlx::text(problem, &whole, at_least, watch)?,
            (Target::Json, _) => drop(watch.claim(160 * whole.cover.items.len(), "the model")?),
            _ => {}
        }
        settings.shuffle.map_or(Ok(()), |seed| formula.shuffle(seed, watch))?;
        drop(watch.claim(8 * problem.board().map_or(0, Board::cell_count), "the header")?);
        let problem_text = input::write(std::slice::from_ref(problem))?.1;
        let (request, problem) = (request.clone(), problem.clone());
        let mut export =
            Self { request, problem, problem_text, asked, whole, part, formula, share: None, dlx };
        if export.request.explain {
            export.formula.notes = explain::notes(&export, &marks);
        }
        Ok(export)
    }

    /// What the formula asks, as a sentence.
    pub fn question(&self) -> &str {
        &self.asked.words
    }

    /// The optimum, if it was found to pose the question.
    pub fn optimum(&self) -> Option<u64> {
        self.asked.optimum
    }

    /// The number of variables, and of clauses if the file asks a SAT solver one question.
    pub fn size(&self) -> (usize, Option<usize>) {
        (self.formula.size().0, self.cnf().map(Cnf::clause_count))
    }

    /// Each placement with its variable, counted from 1 as in the file.
    pub fn legend(&self) -> impl Iterator<Item = (u32, Placement)> {
        let options = self.part.options.iter().zip(0..);
        options.map(|(&option, own)| (self.formula.variable(own) + 1, self.whole.placement(option)))
    }

    /// The clauses of a file that asks a SAT solver one question.
    fn cnf(&self) -> Option<&Cnf> {
        let Body::Clauses(clauses) = &self.formula.body else { return None };
        (!self.request.target.has_objective()).then_some(&clauses.hard)
    }

    /// Whether a brief run of varisat decides the formula without a conflict, so that it is no
    /// benchmark. Only small DIMACS and iCNF formulas are tried.
    pub fn needs_no_conflict(&self, limits: &Limits) -> bool {
        self.cnf().filter(|cnf| cnf.clause_count() <= TRIAL_CLAUSES).is_some_and(|cnf| {
            let mut varisat = Backend::varisat(&limits.start().with_budget(TRIAL_WORK));
            varisat.solve(cnf, &[]).is_ok()
                && varisat.last_call().is_some_and(|call| call.conflicts == Some(0))
        })
    }

    /// Keeps only share `number` of `count` of the cubes, counted from 1. The formula is
    /// satisfiable when any share is. A share that gets no cube is unsatisfiable.
    pub fn keep_share(&mut self, number: usize, count: usize) -> Result<()> {
        let it = match (self.request.target, &mut self.formula.body) {
            (Target::Icnf, Body::Clauses(clauses)) if (1..=count).contains(&number) => clauses,
            (Target::Icnf, _) => refuse!("there is no share {number} of {count}"),
            _ => refuse!("only iCNF has cubes to share out"),
        };
        it.cubes = it.cubes.drain(..).skip(number - 1).step_by(count).collect();
        if it.cubes.is_empty() {
            // Given no cube at all, a solver would give no answer, or solve the whole formula.
            it.cubes.push(vec![it.hard.falsehood()]);
        }
        self.share = (count > 1).then_some((number, count));
        Ok(())
    }

    /// The constraints of an OPB export, and what its first variables stand for.
    pub(crate) fn linear(&self) -> Option<(&Linear, Vec<Placement>)> {
        let Body::Rows(linear) = &self.formula.body else { return None };
        Some((linear, self.legend().map(|(_, placement)| placement).collect()))
    }

    /// Puts `text` in the header in place of the problem as it would be written.
    pub(crate) fn restate(&mut self, text: &str) {
        self.problem_text = text.into();
    }
}
