//! Finds a solution that reaches a floor, which others may exceed.

use super::{Driver, Ledger, Proof, Settings, Standing, Task};
use crate::cover::Cover;
use crate::support::{Cancel, Error, Limits, Progress, Result, Watch};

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
