//! Formulas to test a solver on. No status rests on the word of that solver.

use std::path::Path;
use std::sync::Arc;

use super::untidy::untidy;
use crate::engine::{Engine, Settings, Shortcut};
use crate::export::Target;
use crate::lab::check::{random_problem, random_settings, seed_of_case};
use crate::lab::formula::{Formula, kind_of};
use crate::lab::generate::{Recipe, generate};
use crate::puzzle::{Goal, Problem};
use crate::run::{Model, solve_within};
use crate::sat::backend::Backend;
use crate::sat::formats::Constraints;
use crate::sat::{Cnf, Shuffle};
use crate::support::{Error, Limits, Random, Result, Watch, Work, refuse};

/// The boards that are tried for one probe of a given hardness.
const ATTEMPTS: usize = 80;
/// Past this many cells, the engines take too long over the optimum.
const MOST_CELLS: usize = 144;
const WORK_PER_CONFLICT: u64 = 1000;
const ENGINE_WORK: Work = Work::steps(50_000_000);

/// A formula for a solver under test.
#[derive(Clone)]
pub struct Probe {
    /// That of a file keeps its text, since a solver may trip on its layout too.
    pub(super) formula: Arc<Formula>,
    /// For a formula from a file this is open at first.
    pub(super) is_satisfiable: Option<bool>,
    pub(super) origin: Option<Origin>,
}

/// How a formula was made from a problem, whose optimum is from an engine that uses no SAT.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub(super) problem: Problem,
    pub(super) settings: Settings,
    pub(super) engine: Engine,
    pub(super) optimum: Option<u64>,
    pub(super) at_least: u64,
    /// The seed by which it was made untidy.
    quirks: u64,
}

impl Probe {
    /// Asks for the optimum if `satisfiable`, and else for one better. A tiling, or a problem with no
    /// solution, has the status that it has.
    pub(super) fn new(
        problem: Problem,
        settings: Settings,
        satisfiable: bool,
        quirks: u64,
        limits: &Limits,
    ) -> Result<Self> {
        let solve_by = |engine| {
            let settings = Settings::default().unchecked().with_engine(engine);
            let watch = limits.clone().threads(1).start().with_budget(ENGINE_WORK);
            let solution = solve_within(&problem, &settings, &watch)?;
            solution.status.is_final().then(|| (engine, solution.value())).ok_or(Error::Stopped)
        };
        let (engine, optimum) = solve_by(Engine::Frontier).or_else(|_| solve_by(Engine::Dlx))?;
        let step = if problem.goal().minimises() { -1 } else { 1 };
        let best = optimum.filter(|_| problem.goal() != Goal::Tile);
        let better = best.filter(|_| !satisfiable).and_then(|best| best.checked_add_signed(step));
        let (at_least, is_satisfiable) =
            (better.or(best).unwrap_or(0), optimum.is_some() && better.is_none());
        let mut ordered = settings.clone();
        let shuffle = ordered.shuffle.take();
        let mut formula =
            Model::new(problem.clone(), limits)?.formula(at_least, &ordered, limits)?;
        if let Some(seed) = shuffle {
            formula = Shuffle::new(seed).apply(&formula, 0, &limits.start())?;
        }
        let origin = Some(Origin { problem, settings, engine, optimum, at_least, quirks });
        let formula = Formula::of_clauses(untidy(formula, quirks)).into();
        Ok(Self { formula, is_satisfiable: Some(is_satisfiable), origin })
    }

    /// Whether the file at `path` is a formula in any format, and not a problem.
    pub fn is_formula(path: &Path) -> bool {
        kind_of(path).is_some()
    }

    /// The formula of a DIMACS file, which may be packed.
    pub fn read(path: &Path) -> Result<Self> {
        if let Some(other) = kind_of(path).filter(|&kind| kind != Target::Dimacs) {
            refuse!("{} is {other}; a solver is tested on dimacs", path.display());
        }
        let mut formula = Formula::read(path, Target::Dimacs)?;
        formula.body = Constraints::of_clauses(Cnf::read_verbatim(formula.text.as_bytes())?);
        Ok(Self { formula: formula.into(), is_satisfiable: None, origin: None })
    }

    /// What a SAT solver is given.
    pub fn cnf(&self) -> &Cnf {
        &self.formula.body.cnf
    }

    /// What it was made from, unless it comes from a file.
    pub fn problem(&self) -> Option<&Problem> {
        self.origin.as_ref().map(|origin| &origin.problem)
    }

    /// The probe that is made in the same way from another problem.
    pub(super) fn with_problem(&self, problem: &Problem, limits: &Limits) -> Option<Self> {
        let Origin { settings, quirks, .. } = self.origin.clone()?;
        Self::new(problem.clone(), settings, self.is_satisfiable?, quirks, limits).ok()
    }

    /// A seeded board on whose formula varisat needs so many `conflicts`, and at most about four
    /// times as many; failing that, the hardest that was seen below. 0 gives tiny problems of every
    /// kind. The encoding and the shuffle are random, and `adjust` has the last word on them. Some
    /// formulas have tautologies, repeated literals, units and unused variables. An odd `case` asks
    /// for the board's optimum, and an even one for more.
    pub fn random(
        seed: u64,
        case: usize,
        conflicts: u64,
        adjust: &dyn Fn(Settings) -> Result<Settings>,
        limits: &Limits,
    ) -> Result<Self> {
        let (seed, limits) = (seed_of_case(seed, case), &limits.without_time());
        let (mut random, watch) = (Random::new(seed), limits.start());
        // A first guess from measurements, which each miss corrects.
        let mut cells = (16 + (conflicts.max(1).ilog2() as usize).pow(2) / 2).min(MOST_CELLS);
        let (mut hardest, mut excuse) = (None::<(u64, Self)>, "each was too hard".to_string());
        for _ in 0..ATTEMPTS {
            watch.check()?;
            let problem = match conflicts {
                0 => random_problem(random.bits()),
                _ => board(cells, &mut random)?,
            };
            let mut settings = bare(random_settings(random.bits()));
            // In scan order, a solver's first greedy guess is often the optimum.
            settings.shuffle = Some(random.below(1_000_000) as u64);
            let probe = match Self::new(problem, adjust(settings)?, case % 2 == 1, seed, limits) {
                Err(why @ (Error::Stopped | Error::Unsupported(_) | Error::TooLarge(_))) => {
                    (excuse, cells) = (why.to_string(), cells.saturating_sub(4).max(16));
                    continue;
                }
                probe => probe?,
            };
            match probe.conflicts(conflicts.saturating_mul(4).saturating_add(100), &watch)? {
                Some(needed) if needed >= conflicts => return Ok(probe),
                Some(needed) => {
                    cells = (cells + 2).min(MOST_CELLS);
                    hardest = hardest.filter(|best| best.0 > needed).or(Some((needed, probe)));
                }
                None => cells = cells.saturating_sub(4).max(16),
            }
        }
        let none = || Error::Invalid(format!("no formula of {ATTEMPTS} would do: {excuse}"));
        hardest.map(|(_, probe)| probe).ok_or_else(none)
    }

    /// The same with another formula, whose status varisat finds.
    pub(super) fn with_formula(&self, formula: Arc<Formula>, limits: &Limits) -> Result<Self> {
        let model = Backend::varisat(&limits.start()).solve(&formula.body.cnf, &[])?;
        Ok(Self { formula, is_satisfiable: Some(model.is_some()), origin: self.origin.clone() })
    }

    /// `satisfiable`, `unsatisfiable` or `unknown`.
    pub fn status(&self) -> &'static str {
        status_name(self.is_satisfiable)
    }

    /// The conflicts that varisat needs, or `None` past `most`. Its answer also tests the encoding,
    /// whose faults must not be laid on the solver under test.
    fn conflicts(&self, most: u64, watch: &Watch) -> Result<Option<u64>> {
        let steps = most.saturating_add(self.cnf().clause_count() as u64 / 8);
        let budget = Work(steps.saturating_mul(WORK_PER_CONFLICT));
        let mut varisat = Backend::varisat(&watch.with_budget(budget));
        match varisat.solve(self.cnf(), &[]) {
            Err(Error::Stopped) => watch.check().map(|()| None),
            Err(error) => Err(error),
            Ok(model) if Some(model.is_some()) != self.is_satisfiable => Err(self.doubt("varisat")),
            Ok(_) => Ok(varisat.last_call().and_then(|call| call.conflicts).filter(|&n| n <= most)),
        }
    }

    pub(super) fn doubt(&self, witness: &str) -> Error {
        let status = self.status();
        let cause = format!("the formula was found {status}, but {witness} shows otherwise");
        Error::Rejected(format!("a bug in polycover: {cause}"))
    }
}

pub(super) fn status_name(is_satisfiable: Option<bool>) -> &'static str {
    is_satisfiable.map_or("unknown", |is| if is { "satisfiable" } else { "unsatisfiable" })
}

/// The shortcuts would do the solver's work for it.
pub(super) fn bare(settings: Settings) -> Settings {
    Shortcut::ALL.iter().fold(settings, |settings, &step| settings.with(step, false))
}

fn board(cells: usize, random: &mut Random) -> Result<Problem> {
    let rows = cells.isqrt() - random.below(2);
    let (columns, block_cells) = (cells.div_ceil(rows), Some(random.pick(&[4, 4, 5])));
    let recipe = Recipe { rows, columns, block_cells, density: 0.05, ..Recipe::default() };
    Ok(generate(&recipe, random.bits(), 1)?.remove(0))
}
