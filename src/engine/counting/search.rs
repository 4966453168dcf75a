//! Counts one by one, class after class. Threads take over parts of each other's trees.

use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, OnceLock};

use num_bigint::BigUint;

use super::{Counting, Pace, UNKNOWN};
use crate::engine::Method;
use crate::engine::census::{Census, Fraction};
use crate::engine::classes::Classes;
use crate::engine::exact::dlx::{Ordered, Search, estimate};
use crate::support::{Cancel, Error, Progress, Result, Work, finished, lock, parallel};

/// What a first estimate may cost.
const GLANCE: Work = Work(1000);
/// A search with less is over before another could be set up.
const SHORT: f64 = 5e3;
/// About half a second. After so much the search shows its progress, and is shared out anew.
const LONGEST_STEP: Work = Work(2_500_000);
const WALKERS_PER_THREAD: usize = 3;
const SHOWN_PARTS: f64 = 1000.0;

/// What is found out once for both kinds of search.
pub(super) struct Scout<'a> {
    census: Census<'a>,
    /// The least that the search could take with the best use of the symmetries.
    glance: OnceLock<f64>,
    choice: OnceLock<Choice<'a>>,
}

struct Choice<'a> {
    classes: Classes<'a>,
    method: Method,
    /// On one thread.
    work: f64,
}

impl<'a> Scout<'a> {
    pub(super) fn new(census: Census<'a>) -> Self {
        Self { census, glance: OnceLock::new(), choice: OnceLock::new() }
    }

    /// Choosing the classes can take longer than another method's whole count, so a glance comes first.
    fn look_further(&self) -> Result<Work> {
        let Census { cover, target, settings, watch, .. } = self.census;
        if self.glance.get().is_none() && !cover.symmetries.is_empty() {
            let whole = estimate(self.census, 1, |so_far| so_far.spent > GLANCE)?;
            self.glance.get_or_init(|| whole.work / (2 * (cover.symmetries.len() + 1)) as f64);
            return Ok(whole.spent);
        }
        let (chosen, spent) = watch.metered(Work::ENDLESS, |watch| {
            let classes = Classes::new(Census { watch, ..self.census })?;
            Ok::<_, Error>((classes.work()?, classes.of(self.census)))
        });
        let (work, classes) = chosen?;
        // Unlimited pieces make a deep tree, which the ordered search would take for far too small.
        let is_limited = |option: u32| !cover.split(option).1.is_empty();
        let most = match settings.uses_method(Method::Dlx) {
            false => f64::INFINITY,
            // The other estimate runs lower.
            true if work > SHORT && cover.all_options().all(is_limited) => 2.0 * work,
            true => 0.0,
        };
        let add = |sum: f64, (census, _): (Census, _)| {
            Some(sum + Ordered::new(census.cover)?.work()).filter(|&sum| sum < most)
        };
        let may_order = most > 0.0 && target == 0 && settings.uses_method(Method::Ordered);
        let ordered = may_order.then(|| classes.censuses().try_fold(0.0, add)).flatten();
        let (method, work) = ordered.map_or((Method::Dlx, work), |work| (Method::Ordered, work));
        self.choice.get_or_init(|| Choice { classes, method, work });
        Ok(spent)
    }
}

pub(super) struct Searching<'a, 'b> {
    scout: &'a Scout<'b>,
    method: Method,
    /// Each with its class, and `None` until it is begun. The last is next.
    walkers: Option<Vec<(usize, Option<Search<'a>>)>>,
    sum: Fraction,
    shown: AtomicU64,
    /// By all threads together.
    spent: f64,
    /// The fraction of the trees that is left.
    left: f64,
    /// Those two at the last two times that the work had doubled.
    marks: [(f64, f64); 2],
}

impl<'a, 'b> Searching<'a, 'b> {
    pub(super) fn new(scout: &'a Scout<'b>, method: Method) -> Option<Self> {
        let (sum, shown) = Default::default();
        (method == Method::Dlx || Ordered::suits(scout.census.cover)).then_some(Self {
            scout,
            method,
            walkers: None,
            sum,
            shown,
            spent: 0.0,
            left: 1.0,
            marks: [(0.0, 1.0); 2],
        })
    }
}

fn left((_, walker): &(usize, Option<Search>)) -> f64 {
    walker.as_ref().map_or(1.0, Search::left)
}

impl<'a> Counting for Searching<'a, '_> {
    fn step(&mut self, work: Work) -> Result<Pace> {
        let classes = match self.scout.choice.get() {
            None => return self.scout.look_further().map(Pace::Went),
            Some(choice) if choice.method != self.method => return Ok(Pace::Withdrew),
            Some(choice) => &choice.classes,
        };
        let watch = self.scout.census.watch;
        let all = || (0..classes.len()).rev().map(|class| (class, None)).collect();
        let walkers = self.walkers.get_or_insert_with(all);
        let wanted = if self.spent > SHORT { watch.threads } else { 1 };
        while wanted > 1 && walkers.len() < WALKERS_PER_THREAD * wanted {
            walkers.sort_by(|a, b| left(a).total_cmp(&left(b)));
            let split = |(class, own): &mut (usize, Option<Search<'a>>)| {
                Some((*class, Some(own.as_mut()?.split(watch)?)))
            };
            let Some(half) = walkers.iter_mut().rev().find_map(split) else { break };
            walkers.push(half);
        }

        let (threads, run_dry) = (wanted.min(walkers.len()).max(1), Cancel::new());
        let work = if threads < wanted { Work(SHORT as u64) } else { work.min(LONGEST_STEP) };
        let pool = Mutex::new(&mut *walkers);
        let pool = || lock(&pool);
        let (ends, spent) =
            watch.or_cancel(&run_dry).metered(work.times(threads as u64), |brief| {
                let serve = |sum: &mut Fraction| {
                    while let Some((class, begun)) = { pool().pop() } {
                        let mut walker = begun.map_or_else(
                            || Search::start(classes.census(class), self.method),
                            Ok,
                        )?;
                        classes
                            .tally(class, sum, &self.shown, |_, visit| walker.run(brief, visit))
                            .inspect_err(|_| pool().push((class, Some(walker))))?;
                    }
                    run_dry.cancel();
                    Ok(())
                };
                parallel::on_threads(threads, |_| {
                    let mut sum = Fraction::default();
                    (serve(&mut sum), sum)
                })
            });
        for (ended, sum) in ends {
            self.sum += sum;
            finished(ended)?;
        }
        if walkers.is_empty() {
            return Ok(Pace::Counted(self.sum.to_integer()));
        }
        self.spent += spent.0 as f64;
        self.left = (walkers.iter().map(left).sum::<f64>() / classes.len() as f64).min(1.0);
        if self.spent >= 2.0 * self.marks[1].0 {
            self.marks = [self.marks[1], (self.spent, self.left)];
        }
        if self.spent > LONGEST_STEP.0 as f64 {
            let done = (SHOWN_PARTS * (1.0 - self.left)) as u64;
            watch.report(Progress::Parts { done, all: SHOWN_PARTS as u64 });
        }
        Ok(Pace::Went(Work(spent.0.div_ceil(threads as u64))))
    }

    /// The estimate may be far off either way, so the pace of the later work corrects it.
    fn forecast(&self) -> f64 {
        let Scout { census, glance, choice } = self.scout;
        let whole = choice.get().map(|it| it.work).or(glance.get().copied()).unwrap_or(UNKNOWN);
        let (spent, left) = self.marks[0];
        let measured = (self.spent - spent + 1.0) * self.left / (left - self.left).max(1e-280);
        let remainder = (whole - self.spent).min(2.0 * measured);
        remainder.max(measured.min(4.0 * self.spent)) / census.watch.threads as f64
    }

    fn price(&self) -> Work {
        let glance = self.scout.glance.get().filter(|_| self.scout.choice.get().is_none());
        glance.map_or(Work(0), |&search| Classes::price(search))
    }

    fn so_far(&self) -> BigUint {
        self.sum.to_integer()
    }
}
