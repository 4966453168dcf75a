//! `--memory-limit`, which holds for the whole process and so for every command.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use polycover::{Limits, Result};

/// The program itself takes about half of this.
const LEAST_BYTES: u64 = 16 << 20;

/// The size, and the limits whose clones share it.
static LIMIT: OnceLock<(Option<u64>, Limits)> = OnceLock::new();
static IS_HANDED_ON: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Flag {
    /// The memory for the whole process, or in compare for each run, such as 500M or 2G [default: what the machine allows]
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes, help_heading = "Limits")]
    memory_limit: Option<u64>,
}

impl Flag {
    pub fn apply(&self) {
        let limits = self.memory_limit.map(|bytes| Limits::default().process_memory(bytes));
        LIMIT.get_or_init(|| (self.memory_limit, limits.unwrap_or_default()));
    }
}

fn bytes(text: &str) -> Result<u64, String> {
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes) if bytes >= LEAST_BYTES => Ok(bytes),
        Ok(_) => Err("the least is 16M; a number without a unit counts bytes".into()),
        Err(_) => Err("expected a size such as 500M or 2G".into()),
    }
}

/// The limits that all of a command's work starts from.
pub fn limits() -> Limits {
    let limit = LIMIT.get().filter(|_| !IS_HANDED_ON.load(Ordering::Relaxed));
    limit.map(|(_, limits)| limits.clone()).unwrap_or_default()
}

/// The limit, which from now on is for this process's runs and not for itself.
pub fn hand_on() -> Option<u64> {
    IS_HANDED_ON.store(true, Ordering::Relaxed);
    LIMIT.get()?.0
}

/// Refuses `what` unless `bytes` more fit.
pub fn check(bytes: usize, what: &str) -> Result<()> {
    limits().check_memory(bytes as u64, what)
}
