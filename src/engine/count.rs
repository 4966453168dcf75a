//! Counts and lists the solutions of a cover that reach a value which none exceeds.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;

use super::exact::dlx::{self, Sharing};
use super::exact::sweep::Sweep;
use crate::bound::Weights;
use crate::cover::{Cover, Cutter, Item};
use crate::engine::{Engine, Settings, Shortcut};
use crate::sat::encode::Encoder;
use crate::sat::{Lit, backend};
use crate::support::{Error, Progress, Result, Watch, parallel};

/// A sweep this narrow costs next to nothing, so it is always worth a try.
const QUICK_WIDTH: usize = 1000;
/// Wider frontiers than this merge too seldom to beat a search.
const MAX_USEFUL_WORDS: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Census<'a> {
    pub(crate) cover: &'a Cover,
    pub(crate) weights: &'a Weights,
    pub(crate) target: i64,
    pub(crate) settings: &'a Settings,
    pub(crate) watch: &'a Watch,
}

pub(crate) struct Counted {
    /// A lower bound unless the count is complete.
    pub(crate) solutions: BigUint,
    pub(crate) is_complete: bool,
    pub(crate) engine: Engine,
}

impl Census<'_> {
    pub(crate) fn count(self) -> Result<Counted> {
        let engine = self.settings.chosen_engine();
        if engine == Engine::Frontier {
            Sweep::supports(self.cover)?;
        }
        let swept = match engine {
            Engine::Frontier => self.sweep(|sweep| sweep.max_width(self.watch), self.watch),
            // A stopped sweep has counted nothing, so it leaves the search some time.
            Engine::Auto => self.sweep(|sweep| self.useful_width(sweep), &self.watch.share(0.9)),
            _ => Ok(None),
        };
        let by_sweep =
            |solutions, is_complete| Counted { solutions, is_complete, engine: Engine::Frontier };
        match (swept, engine) {
            (Ok(Some(solutions)), _) => Ok(by_sweep(solutions, true)),
            (Err(Error::Stopped), Engine::Frontier) => Ok(by_sweep(BigUint::ZERO, false)),
            (_, Engine::Frontier) => Err(Error::TooLarge(
                "the frontiers outgrew the memory for sweeps; --engine dlx needs little memory"
                    .into(),
            )),
            _ => self.by_classes(),
        }
    }

    fn sweep(self, width: impl Fn(&Sweep) -> usize, watch: &Watch) -> Result<Option<BigUint>> {
        drop(watch.claim(2 * self.cover.bytes(), "the sweep")?);
        let Ok(sweep) = Sweep::new(self.cover, self.weights) else { return Ok(None) };
        match width(&sweep) {
            0 => Ok(None),
            width => sweep.count(self.target, width, watch),
        }
    }

    /// Frontiers merge often when they span a small share of the options, and never otherwise.
    fn useful_width(self, sweep: &Sweep) -> usize {
        let is_local = 2 * sweep.reach() <= self.cover.option_count();
        let has_pieces_to_spare =
            self.cover.items[self.cover.cells..].iter().any(|item| item.max > 1);
        match sweep.words() <= MAX_USEFUL_WORDS {
            true if is_local && self.cover.cells == self.cover.items.len() => {
                sweep.max_width(self.watch)
            }
            _ if has_pieces_to_spare || self.target > 0 => sweep.max_width(self.watch),
            true => QUICK_WIDTH,
            false => 0,
        }
    }

    /// Where a piece is used exactly once, each of its places has as many solutions as that
    /// place's images. So one place of each class is enough.
    fn by_classes(self) -> Result<Counted> {
        let cover = self.cover;
        let singles =
            (cover.cells..cover.items.len()).filter(|&t| cover.items[t] == Item { min: 1, max: 1 });
        let classes = singles
            .map(|tally| (tally, leaders(cover, tally)))
            .min_by_key(|(_, found)| found.len());
        let is_worthwhile = !cover.symmetries.is_empty() && self.target == 0;
        let Some((tally, leaders)) =
            classes.filter(|(_, found)| is_worthwhile && !found.is_empty())
        else {
            return self.one_by_one();
        };
        let mut all = Counted { solutions: BigUint::ZERO, is_complete: true, engine: Engine::Dlx };
        for alike in leaders.chunk_by(|a, b| a.0 == b.0) {
            let class_size = alike[0].0;
            let stays = |&option: &u32| {
                !cover.options[option].contains(&(tally as u32))
                    || alike.contains(&(class_size, option))
            };
            let options = (0..cover.option_count() as u32).filter(stays).collect();
            let cover = &Cutter::new(cover, self.watch)
                .cut(options, 0..cover.items.len() as u32, |_| None)?
                .cover;
            let before = u64::try_from(&all.solutions).unwrap_or(u64::MAX);
            let watch = &self.watch.map_progress(move |progress| match progress {
                Progress::Solutions(found) => Some(Progress::Solutions(
                    found.saturating_mul(class_size as u64).saturating_add(before),
                )),
                other => Some(other),
            });
            let counted =
                Census { cover, weights: &Weights::area(cover), watch, ..self }.one_by_one()?;
            all.solutions += counted.solutions * class_size;
            (all.is_complete, all.engine) =
                (all.is_complete && counted.is_complete, counted.engine);
        }
        Ok(all)
    }

    fn one_by_one(self) -> Result<Counted> {
        let engine =
            if self.settings.chosen_engine() == Engine::Sat { Engine::Sat } else { Engine::Dlx };
        let threads = if engine == Engine::Sat { 1 } else { self.watch.threads };
        let (sharing, total) = (Sharing::new(threads), AtomicU64::new(0));
        let ends = parallel::on_threads(threads, |_| {
            let (mut own, mut reported) = (0_u64, 0);
            let ended = self.each_with(sharing.as_ref(), &mut |_| {
                own += 1;
                // Reporting thins out as the count grows.
                if own - reported > (own / 256).min(100_000) {
                    let news = own - std::mem::replace(&mut reported, own);
                    self.watch.report(Progress::Solutions(
                        total.fetch_add(news, Ordering::Relaxed) + news,
                    ));
                }
                Ok(())
            });
            (own, ended)
        });
        let mut counted = Counted { solutions: BigUint::ZERO, is_complete: true, engine };
        for (own, ended) in ends {
            counted.solutions += own;
            match ended {
                Err(Error::Stopped) => counted.is_complete = false,
                other => other?,
            }
        }
        Ok(counted)
    }

    /// Shows each solution to `visit`, in the same order on every run.
    pub(crate) fn each(self, visit: &mut dyn FnMut(&[u32]) -> Result<()>) -> Result<()> {
        self.each_with(None, visit)
    }

    fn each_with(
        self,
        sharing: Option<&Sharing>,
        visit: &mut dyn FnMut(&[u32]) -> Result<()>,
    ) -> Result<()> {
        let Self { cover, weights, target, settings, watch } = self;
        if settings.chosen_engine() != Engine::Sat {
            let mut visit = |chosen: &[u32]| visit(chosen).map(|()| target);
            return dlx::search(cover, weights, target, sharing, watch, &mut visit);
        }
        let mut encoder = Encoder::new(cover, settings, watch)?;
        for unit in encoder.at_least(target, settings.uses(Shortcut::Lp).then_some(weights))? {
            encoder.cnf.add([unit]);
        }
        let mut solver = backend::open(settings, None, watch);
        while let Some(model) = solver.solve(&encoder.cnf, &[])? {
            let chosen = encoder.chosen(&model);
            visit(&chosen)?;
            let blocking = differs_from(cover, &chosen);
            if blocking.is_empty() {
                break;
            }
            encoder.cnf.add(blocking);
        }
        Ok(())
    }
}

/// The size and the first option of each class of `tally`'s options, sorted.
fn leaders(cover: &Cover, tally: usize) -> Vec<(usize, u32)> {
    let users = &cover.users()[tally];
    let leader = |&option: &u32| {
        // A symmetry that swaps this piece for another leads out of its options.
        let images = cover.symmetries.iter().map(|images| images[option as usize]);
        let class: BTreeSet<u32> =
            images.filter(|image| users.binary_search(image).is_ok()).chain([option]).collect();
        (class.first() == Some(&option)).then_some((class.len(), option))
    };
    let mut leaders: Vec<_> = users.iter().filter_map(leader).collect();
    leaders.sort_unstable();
    leaders
}

/// Another solution lacks one of `chosen`, or adds an option that overlaps none of them. Helper
/// variables stay out of it, or one solution would count once for each of their values.
fn differs_from(cover: &Cover, chosen: &[u32]) -> Vec<Lit> {
    let mut is_covered = vec![false; cover.cells];
    chosen
        .iter()
        .flat_map(|&option| cover.cells_of(option))
        .for_each(|&c| is_covered[c as usize] = true);
    let fits =
        |&option: &u32| cover.cells_of(option).iter().all(|&cell| !is_covered[cell as usize]);
    let additions = (0..cover.option_count() as u32).filter(fits).map(Lit::positive);
    chosen.iter().map(|&option| !Lit::positive(option)).chain(additions).collect()
}
