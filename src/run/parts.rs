//! Shares the time of a run among independent parts.

use crate::cover::Part;
use crate::engine::{self, Driver, Engine, Settings, Standing};
use crate::support::{Progress, Result, Watch, Work};

/// Without a time limit, a part gives way to the next after about ten seconds of work.
const WORK_IN_FIRST_PASS: Work = Work(50_000_000);

/// Each part gets time by its size, and what one leaves goes to the next. A second pass gives
/// what the last leaves to those still open. `sure` is the value that lies outside all parts.
/// `show` gets the best options of all parts whenever one improves.
pub(super) fn solve_parts(
    method: &dyn Driver,
    parts: &[Part],
    mut standings: Vec<Standing>,
    sure: u64,
    settings: &Settings,
    show: Option<impl Fn(Vec<u32>) + Sync>,
    watch: &Watch,
) -> Result<Vec<Standing>> {
    let reached = |standing: &Standing| standing.value().max(0) as u64;
    let mut best_elsewhere = sure + standings.iter().map(reached).sum::<u64>();
    let mut bound_elsewhere = sure + standings.iter().map(|s| s.bound.max(0) as u64).sum::<u64>();
    for is_first_pass in [true, false] {
        let size = |index: usize| parts[index].cover.option_count() + 1;
        let open: Vec<usize> = (0..parts.len()).filter(|&i| !standings[i].is_closed()).collect();
        let mut size_left: usize = open.iter().map(|&index| size(index)).sum();
        for index in open.into_iter().take_while(|_| !watch.stopped()) {
            let standing = &standings[index];
            best_elsewhere -= reached(standing);
            bound_elsewhere -= standing.bound as u64;
            // Many tiny parts are mostly quick, so each may run well over its exact share.
            let share = (size(index) as f64 / size_left as f64).max(0.02);
            size_left -= size(index);
            let gives_way =
                is_first_pass && size_left > 0 && settings.chosen_engine() == Engine::Auto;
            let watch = match watch.time_left() {
                None if gives_way => watch.with_budget(WORK_IN_FIRST_PASS),
                _ => watch.share(share),
            };
            let watch = watch.map_progress(move |progress| match progress {
                Progress::Bounds { best, bound } => Some(Progress::Bounds {
                    best: best + best_elsewhere,
                    bound: bound + bound_elsewhere,
                }),
                other => Some(other),
            });
            let witness = |own: &[u32]| {
                let mut options = Vec::new();
                for (at, (part, standing)) in parts.iter().zip(&standings).enumerate() {
                    let best = standing.best.as_ref().map_or(&[][..], |found| &found.options);
                    options.extend(part.lift(if at == index { own } else { best }));
                }
                show.as_ref().inspect(|show| show(options));
            };
            let (cover, witness) = (&parts[index].cover, show.is_some().then_some(&witness as _));
            standings[index] =
                engine::optimise(method, cover, settings, standing.clone(), witness, &watch)?;
            let standing = &standings[index];
            if standing.bound < 0 {
                return Ok(standings);
            }
            best_elsewhere += reached(standing);
            bound_elsewhere += standing.bound as u64;
        }
    }
    for (part, standing) in parts.iter().zip(&mut standings) {
        standing.fall_back(&part.cover, settings);
    }
    Ok(standings)
}
