//! experiment
use super::relax::Relaxer;
use super::strips::Strips;
use super::sweep::{Request, Sweep};
use super::{Proof, Task};
use crate::cover::{Cutter, Scan};
use crate::error::Result;
use crate::tune;

pub(super) fn optimise(task: Task) -> Result<()> {
    let Task { cover, ledger, watch, .. } = task;
    let t = std::time::Instant::now();
    let mut relaxer = Relaxer::new(task);
    relaxer.run_until((tune("LPWORK", 1000.0) * 1e6) as usize)?;
    let w = ledger.weights();
    eprintln!("lp {:.3} est {:.3} cliques {} work {}M {:?} opts {}", w.total() as f64 / w.scale() as f64, relaxer.lp.estimate(), w.cliques().count(), relaxer.work / 1000000, t.elapsed(), cover.option_count());
    let mut strips = Strips::new(task, tune("SEED", 1.0) as u64).unwrap();
    let sw = task.watch.share(1.0);
    let t = std::time::Instant::now();
    let mut n = 0;
    while t.elapsed().as_secs_f64() < tune("STRIPS", 0.0) && !sw.stopped() {
        strips.pass(1)?;
        n += 1;
    }
    eprintln!("strips {n} {:?} {:?}", ledger.open(), t.elapsed());
    for dir in 0..tune("DIRS", 0.0) as usize {
        let mut cutter = Cutter::new(cover);
        let part = cutter.cut((0..cover.option_count() as u32).collect(), [], |e| {
            let mut s = Scan::narrow(e);
            if dir & 4 != 0 { s.axes.swap(0, 1); }
            s.reversed = [dir & 1 != 0, dir & 2 != 0, false];
            Some(s)
        });
        let w = w.on_part(&part, &mut cutter, &w.cliques_of_options());
        let sweep = Sweep::new(&part.cover, &w).unwrap();
        let Some((low, high)) = ledger.open() else { break };
        let target = if tune("HIGH", 0.0) > 0.0 { high } else { low };
        let t = std::time::Instant::now();
        let o = sweep.pack(Request { target, width: tune("WIDTH", 1e5) as usize, only_complete: tune("COMPLETE", 1.0) > 0.0, guide: None, seed: 1 }, watch)?;
        eprintln!(" dir {dir} words {} target {target} bound {} best {:?} work {}k widest {} {:?}", sweep.words(), o.bound.min(99999), o.best.as_ref().map(|b| b.len()), o.work / 1000, o.reached, t.elapsed());
        if let Some(b) = o.best { ledger.offer(cover, part.lift(&b).collect(), "frontier"); }
        ledger.tighten(o.bound, Proof::Frontier);
    }
    Ok(())
}
