//! The default engine: varisat or the tilers first, and then whichever methods suit the cover, side by side.

use super::both_ends::BothEnds;
use super::census::{Census, Counted, Visit};
use super::exact::dlx::{self, Dlx};
use super::exact::frontier::Sweeper;
use super::exact::sat::{self, Effort, Sat};
use super::exact::sweep::Sweep;
use super::heuristic::bricks::Bricks;
use super::heuristic::filler::{Filler, Lenient};
use super::heuristic::folds::Folds;
use super::heuristic::greedy::greedy;
use super::heuristic::strips::Strips;
use super::relax::Relaxer;
use super::schedule::{self, Job};
use super::tilers::{self, Tilers};
use super::{Method, Task};
use crate::cover::Cover;
use crate::engine::Shortcut;
use crate::support::{Error, Result, Work};

/// What varisat gets before the others join. A small board that needs more is quicker to sweep.
const FIRST_EFFORT: Effort =
    Effort { lp_work: Work::steps(20_000_000), clauses: 200_000, solver_work: Work(60_000) };
/// What it gets before the tilers, where they suit: enough for a small puzzle.
const GLANCE: Effort =
    Effort { lp_work: Work::steps(1_000_000), clauses: 20_000, solver_work: Work(30_000) };
/// What the tilers then get alone, and how many steps more for each use of an item, since the
/// others take that long to set up.
const HEAD_START: Work = Work(300_000);
const HEAD_START_PER_USE: usize = 100;
/// Where strips and sweeps apply, varisat adds nothing past this size.
const MAX_SAT_OPTIONS: usize = 3_000;

pub(super) struct Auto;

impl Method for Auto {
    fn admit(&self, _: &Cover) -> Result<()> {
        Ok(())
    }

    fn optimise(&self, task: Task) -> Result<()> {
        if task.cover.clauses.is_empty() { optimise(task) } else { Sat.optimise(task) }
    }

    fn count(&self, census: Census) -> Result<Counted> {
        if census.cover.clauses.is_empty() { super::race::count(census) } else { Sat.count(census) }
    }

    fn each(&self, census: Census, visit: Visit) -> Result<()> {
        if census.cover.clauses.is_empty() {
            Dlx.each(census, visit)
        } else {
            Sat.each(census, visit)
        }
    }
}

fn optimise(task: Task) -> Result<()> {
    let Task { cover, ledger, watch, .. } = task;
    let mut relaxer = Relaxer::new(task);
    let (mut tilers, has_tilers) = (Tilers::new(task), tilers::suit(cover));
    if has_tilers {
        if is_done(sat::optimise(task, Some(&mut relaxer), GLANCE))? {
            return Ok(());
        }
        let work = HEAD_START + Work::steps(HEAD_START_PER_USE * cover.options.size());
        schedule::run_for(work, tilers.jobs(), watch)?;
        watch.check()?;
    }
    let skips_varisat = has_tilers && tilers::is_valueless(cover);
    if !skips_varisat && is_done(sat::optimise(task, Some(&mut relaxer), FIRST_EFFORT))? {
        return Ok(());
    }
    if task.settings.uses(Shortcut::Greedy)
        && let Some(packing) = greedy(cover, 0..cover.option_count() as u32)
    {
        ledger.offer(cover, packing, "greedy");
    }
    watch.check()?;
    let Ok(claim) = watch.claim(cover.bytes(), "the engines") else { return Ok(()) };
    let mut strips = Strips::new(task).map(|strips| BothEnds::new(task, strips));
    let is_plain_packing =
        strips.is_some() && cover.cells == cover.items.len() && cover.demands_nothing();
    let is_small = cover.option_count() <= Sweep::MAX_OPTIONS;
    let is_narrow = Sweep::is_narrow(cover, &ledger.weights());
    let (mut bricks, mut folds) = (Bricks::new(task), Folds::new(task));
    let lenient = Lenient::new(task);
    let mut filler = lenient.as_ref().and_then(|lenient| Filler::new(task, lenient));
    drop(claim);
    let mut sweeper = Sweeper::new(task);
    let mut varisat = Restarts::new(task, |task, size| {
        let clauses = Effort::FULL.clauses.min(size.0);
        sat::optimise(task, None, Effort { lp_work: Work(0), clauses, solver_work: size })
    });
    let mut search = Restarts::new(task, |task, size| {
        let watch = &task.watch.with_budget(size);
        dlx::improve(Task { watch, ..task })
    });

    let mut jobs = tilers.jobs();
    jobs.extend(bricks.as_mut().map(|bricks| (bricks as &mut dyn Job, 1.0)));
    jobs.extend(strips.as_mut().map(|strips| (strips as &mut dyn Job, 1.0)));
    jobs.extend(filler.as_mut().map(|filler| (filler as &mut dyn Job, 3.0)));
    jobs.extend(folds.as_mut().map(|folds| (folds as &mut dyn Job, 1.0)));
    jobs.push((&mut relaxer, 1.0));
    if is_narrow || !is_plain_packing && is_small && Sweep::supports(cover).is_ok() {
        jobs.push((&mut sweeper, 2.0));
    }
    if !is_plain_packing {
        let share = if cover.demands_nothing() && !is_small { 0.05 } else { 1.0 };
        jobs.extend([(&mut search as &mut dyn Job, share), (&mut varisat, share)]);
    } else if cover.option_count() <= MAX_SAT_OPTIONS {
        jobs.push((&mut varisat, 0.1));
    }
    schedule::run(jobs, watch)
}

/// Whether a run with a limited effort came to its end.
fn is_done(ended: Result<()>) -> Result<bool> {
    match ended {
        Err(Error::Stopped | Error::TooLarge(_)) => Ok(false),
        other => other.map(|()| true),
    }
}

/// A method that cannot be paused. It starts again from the ledger, with twice the work each time.
struct Restarts<'a> {
    task: Task<'a>,
    attempt: fn(Task, Work) -> Result<()>,
    size: Work,
}

impl<'a> Restarts<'a> {
    fn new(task: Task<'a>, attempt: fn(Task, Work) -> Result<()>) -> Self {
        Self { task, attempt, size: Work(250_000) }
    }
}

impl Job for Restarts<'_> {
    fn step(&mut self, _: usize) -> Result<Option<Work>> {
        self.size = self.size.times(2);
        let ended = (self.attempt)(self.task, self.size);
        // More work would not bring more memory.
        let is_hopeless = matches!(ended, Err(Error::TooLarge(_))) && self.task.watch.ran_short();
        let is_done = is_done(ended)? || is_hopeless;
        Ok((!is_done && self.size < Work::ENDLESS).then_some(self.size))
    }
}
