//! One memory budget for the whole process.
//!
//! What is in use is measured, not added up, so it covers every case, thread and library. Work
//! claims its estimated size before it builds, and whatever grows is stopped near the limit.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use sysinfo::{MemoryRefreshKind, System};

use crate::support::{Error, Result};

/// Smaller claims are granted unseen, which keeps small cases from asking the system at all.
const NEGLIGIBLE_BYTES: u64 = 1 << 20;
/// A further thread reserves this much address space while it sets up its heap.
const THREAD_ADDRESS_BYTES: u64 = 128 << 20;

/// What was claimed, and may not show in a measurement yet.
static CLAIMED: AtomicU64 = AtomicU64::new(0);

/// The limit that the user chose, if any. Those of the machine always hold.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Memory(pub(crate) Option<u64>);

/// Keeps other threads from counting on the same free memory. Drop it once that is in use.
#[must_use]
pub(crate) struct Claim(u64);

impl Drop for Claim {
    fn drop(&mut self) {
        if self.0 > 0 {
            CLAIMED.fetch_sub(self.0, Ordering::Relaxed);
        }
    }
}

impl Memory {
    /// Sets `bytes` aside for `what`, or refuses with both sizes.
    pub(crate) fn claim(self, bytes: u64, what: &str) -> Result<Claim> {
        if bytes < NEGLIGIBLE_BYTES {
            return Ok(Claim(0));
        }
        let (free, limit) = self.free_and_limit();
        let grant = |claimed: u64| claimed.checked_add(bytes).filter(|&all| all <= free);
        let granted = CLAIMED.fetch_update(Ordering::Relaxed, Ordering::Relaxed, grant);
        granted.map(|_| Claim(bytes)).map_err(|claimed| {
            let [bytes, free, limit] = [bytes, free.saturating_sub(claimed), limit].map(Size);
            Error::TooLarge(format!(
                "{what} would take about {bytes} of memory, and the limit of {limit} leaves {free}"
            ))
        })
    }

    /// Whether nothing may grow any further.
    pub(crate) fn is_used_up(self) -> bool {
        self.free_and_limit().0 == 0
    }

    /// Under the tighter of the two limits. Each keeps a margin for growth between two looks.
    fn free_and_limit(self) -> (u64, u64) {
        let used = memory_stats::memory_stats().map(|used| [used.physical_mem, used.virtual_mem]);
        let [resident, mapped] = used.unwrap_or_default().map(|bytes| bytes as u64);
        let limit = self.0.unwrap_or_else(|| machine_limit(resident));
        let in_residence = ((limit - limit / 12).saturating_sub(resident), limit);
        // A list that doubles maps more than it touches, and a failed mapping ends the process.
        let in_addresses = address_limit()
            .map(|limit| ((limit - limit / 6).saturating_sub(mapped) / 3 * 2, limit));
        in_addresses.map_or(in_residence, |other| other.min(in_residence))
    }
}

/// The most threads whose heaps leave three quarters of the address space to the work.
pub(crate) fn affordable_threads() -> usize {
    address_limit().map_or(usize::MAX, |limit| (1 + limit / 4 / THREAD_ADDRESS_BYTES) as usize)
}

/// Four fifths of what the machine, or its container, could give when first asked.
fn machine_limit(resident: u64) -> u64 {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        if system.total_memory() == 0 {
            return u64::MAX;
        }
        let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
        (system.available_memory() + resident).min(container) / 5 * 4
    })
}

/// The lower of `ulimit -v` and `ulimit -d`.
#[cfg(unix)]
fn address_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
}

#[cfg(not(unix))]
fn address_limit() -> Option<u64> {
    None
}

struct Size(u64);

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 >> 20 {
            megabytes @ ..2048 => write!(out, "{megabytes} MB"),
            megabytes => write!(out, "{:.1} GB", megabytes as f64 / 1024.0),
        }
    }
}
