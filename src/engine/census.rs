//! Counts and lists the solutions of a cover that reach a value which none exceeds.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;

use super::{Engine, Settings};
use crate::bound::Weights;
use crate::cover::{Cover, Cutter, Item};
use crate::support::{Error, Progress, Result, Watch, parallel};

/// Is shown the options of each solution.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u32]) -> Result<()>;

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
    /// Where a piece is used exactly once, each of its places has as many solutions as that
    /// place's images. So one place of each class is enough.
    pub(super) fn by_classes(self, count: impl Fn(Census) -> Result<Counted>) -> Result<Counted> {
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
            return count(self);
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
            let counted = count(Census { cover, weights: &Weights::area(cover), watch, ..self })?;
            all.solutions += counted.solutions * class_size;
            (all.is_complete, all.engine) =
                (all.is_complete && counted.is_complete, counted.engine);
        }
        Ok(all)
    }

    /// Counts what `each` shows on each of `threads` threads.
    pub(super) fn one_by_one(
        self,
        engine: Engine,
        threads: usize,
        each: impl Fn(Visit) -> Result<()> + Sync,
    ) -> Result<Counted> {
        let total = AtomicU64::new(0);
        let ends = parallel::on_threads(threads, |_| {
            let (mut own, mut reported) = (0_u64, 0);
            let ended = each(&mut |_| {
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
