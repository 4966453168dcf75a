//! The memory that all sweeps of one call share.

use std::sync::atomic::Ordering;

use crate::support::{Error, Result, Watch};

/// Wider sweeps than this allows seldom finish, so they get more only on request.
const USUAL_BYTES: usize = 520 << 20;
/// A sweep asks again whenever it has made this many more bytes of frontiers.
pub(super) const STEP_BYTES: usize = 2 << 20;

pub(super) fn limit(watch: &Watch) -> usize {
    watch.chosen_memory().map_or(USUAL_BYTES, |bytes| usize::try_from(bytes).unwrap_or(usize::MAX))
}

/// Fails if `bytes` are over the limit.
pub(crate) fn afford(bytes: usize, watch: &Watch) -> Result<()> {
    if bytes <= limit(watch) {
        return Ok(());
    }
    watch.note_shortage();
    Err(Error::TooLarge(
        "the frontiers outgrew the memory for sweeps; `engine = dlx` needs little memory".into(),
    ))
}

/// One sweep's share, which it gives back when it ends.
pub(super) struct Allowance<'a> {
    watch: &'a Watch,
    bytes: usize,
}

impl<'a> Allowance<'a> {
    pub(super) fn new(watch: &'a Watch) -> Self {
        Self { watch, bytes: 0 }
    }

    /// Changes the share to `bytes`, if that leaves room to merge or regrow a `largest` list.
    #[cold]
    pub(super) fn resize(&mut self, bytes: usize, largest: usize) -> Result<()> {
        let (watch, own) = (self.watch, std::mem::replace(&mut self.bytes, bytes));
        let others = watch.held().fetch_add(bytes.wrapping_sub(own), Ordering::Relaxed) - own;
        afford(others + bytes + largest / 2, watch)?;
        watch.claim(largest + 2 * STEP_BYTES, "the frontiers").map(drop)
    }
}

impl Drop for Allowance<'_> {
    fn drop(&mut self) {
        self.watch.held().fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
