//! Solutions that reach a floor, which others may exceed: finding one, and counting all.

use super::auto::Auto;
use super::census::{Census, Counted, Visit};
use super::exact::dlx::Dlx;
use super::exact::frontier::Frontier;
use super::exact::sweep::Sweep;
use super::{Driver, Engine, Ledger, Proof, Settings, Standing, Task};
use crate::cover::Cover;
use crate::support::{Cancel, Error, Limits, Progress, Result, Watch, Work};

const FIRST_WIDTH: usize = 200;
const GROWTH: usize = 4;

/// Works until a solution is worth `floor`, or none can be. The bound that comes back says only
/// whether one can.
pub(crate) fn reach(
    method: &dyn Driver,
    cover: &Cover,
    settings: &Settings,
    mut standing: Standing,
    floor: i64,
    watch: &Watch,
) -> Result<Standing> {
    if standing.bound < floor {
        return Ok(standing);
    }
    // With this bound the engines aim no higher than they must.
    let step = cover.value_step();
    standing.tighten(floor + step - 1, step, Proof::Search);
    let missed = Cancel::new();
    let watch = watch.or_cancel(&missed);
    let listener = Limits::default().threads(1).on_progress(move |news| {
        if matches!(news, Progress::Bounds { bound, .. } if bound < floor as u64) {
            missed.cancel();
        }
    });
    let ledger = Ledger::new(cover, standing, &listener.start());
    let watch = &watch.or_cancel(ledger.closing());
    match method.optimise(Task { cover, settings, ledger: &ledger, watch }) {
        Ok(()) | Err(Error::Stopped) => Ok(ledger.into_standing()),
        Err(error) => Err(error),
    }
}

/// A method whose sweep would count only the best solutions, made to count all that reach the target.
struct Reaching(Engine);

impl Settings {
    /// [`Self::method`], for a census whose target may be exceeded.
    pub(crate) fn reaching_method(&self) -> Option<&'static dyn Driver> {
        match self.chosen_engine() {
            Engine::Auto => Some(&Reaching(Engine::Auto)),
            Engine::Frontier => Some(&Reaching(Engine::Frontier)),
            _ => self.method(),
        }
    }
}

impl Reaching {
    fn usual(&self) -> &'static dyn Driver {
        if self.0 == Engine::Auto { &Auto } else { &Frontier }
    }
}

impl Driver for Reaching {
    fn admit(&self, cover: &Cover) -> Result<()> {
        self.usual().admit(cover)
    }

    fn optimise(&self, task: Task) -> Result<()> {
        self.usual().optimise(task)
    }

    fn count(&self, census: Census) -> Result<Counted> {
        let Census { cover, weights, target, watch, .. } = census;
        if cover.values.iter().all(|&value| value == 0) || !cover.clauses.is_empty() {
            return self.usual().count(census);
        }
        drop(watch.claim(2 * cover.bytes(), "the sweep")?);
        let counted =
            |solutions, is_complete| Counted { solutions, is_complete, engine: Engine::Frontier };
        let mut best = counted(0_u8.into(), false);
        let (sweep, races) = (Sweep::new(cover, weights), self.0 == Engine::Auto);
        let mut width = if races { FIRST_WIDTH } else { usize::MAX };
        while let Ok(sweep) = &sweep {
            let spent = match sweep.count_reaching(target, width, watch) {
                Ok(Ok(solutions)) => return Ok(counted(solutions, true)),
                Ok(Err(spent)) => spent,
                Err(Error::Stopped) => return Ok(best),
                Err(Error::TooLarge(_)) if races => break,
                Err(error) => return Err(error),
            };
            // On one thread, a turn comes to the same on every run.
            let mut turn = watch.with_budget(spent + Work(width as u64));
            turn.threads = 1;
            match Dlx.count(Census { watch: &turn, ..census }) {
                Ok(found) if found.is_complete => return Ok(found),
                Ok(found) => best = std::cmp::max_by_key(best, found, |it| it.solutions.clone()),
                Err(Error::Stopped) => {}
                Err(error) => return Err(error),
            }
            width = width.saturating_mul(GROWTH);
        }
        Dlx.count(census)
    }

    fn each(&self, census: Census, visit: Visit) -> Result<()> {
        self.usual().each(census, visit)
    }
}
