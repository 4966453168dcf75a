//! Whether closing unsupported options pays. It does for tilings, and not for queens.

/// It pays where it closes at least this share of the open options.
const WORTHWHILE: f32 = 0.25;
/// How much the latest node counts in the running mean.
const RECENCY: f32 = 1.0 / 64.0;
/// Otherwise one node in so many still tries, since the search may have moved on.
const NODES_PER_TRIAL: u32 = 64;

#[derive(Clone, Default)]
pub(in crate::engine::exact::dlx) struct Gauge {
    /// The running mean of the share that was closed, less the worthwhile share.
    surplus: f32,
    asked: u32,
}

impl Gauge {
    #[inline(always)]
    pub(super) fn allows(&mut self) -> bool {
        self.asked = self.asked.wrapping_add(1);
        self.surplus >= 0.0 || self.asked.is_multiple_of(NODES_PER_TRIAL)
    }

    /// Takes in how many options were open before and after.
    #[inline(always)]
    pub(super) fn enter(&mut self, before: u32, after: u32) {
        let closed = 1.0 - after as f32 / before as f32;
        self.surplus += RECENCY * (closed - WORTHWHILE - self.surplus);
    }
}
