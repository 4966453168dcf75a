//! The memory that all sweeps of the process share.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::{Error, Result, Watch};

/// Wider sweeps than this allows seldom finish, so they get more only on request.
const USUAL_BYTES: usize = 520 << 20;
/// A sweep asks again whenever it has made this many more bytes of frontiers.
pub(super) const STEP_BYTES: usize = 2 << 20;

static HELD: AtomicUsize = AtomicUsize::new(0);

pub(super) fn limit(watch: &Watch) -> usize {
    watch.chosen_memory().map_or(USUAL_BYTES, |bytes| usize::try_from(bytes).unwrap_or(usize::MAX))
}

/// One sweep's share, which it gives back when it ends.
#[derive(Default)]
pub(super) struct Allowance(usize);

impl Allowance {
    /// Changes the share to `bytes`, if that leaves room to merge or regrow a `largest` list.
    #[cold]
    pub(super) fn resize(&mut self, bytes: usize, largest: usize, watch: &Watch) -> Result<()> {
        let others = HELD.fetch_sub(self.0, Ordering::Relaxed) - self.0;
        self.0 = bytes;
        HELD.fetch_add(bytes, Ordering::Relaxed);
        if others + bytes + largest / 2 > limit(watch) {
            watch.note_shortage();
            return Err(Error::TooLarge("the frontiers outgrew the memory for sweeps".into()));
        }
        watch.claim(largest + 2 * STEP_BYTES, "the frontiers").map(drop)
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        HELD.fetch_sub(self.0, Ordering::Relaxed);
    }
}
