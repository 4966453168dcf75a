//! The computer that a run was timed on.

use std::env::consts::{ARCH, OS};
use std::{fs, thread};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Machine {
    pub(super) host: String,
    pub(super) cpu: String,
    cores: usize,
    os: String,
}

impl Machine {
    pub(super) fn this() -> Self {
        let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        Self {
            host: gethostname::gethostname().to_string_lossy().into(),
            cpu: proc_field("cpuinfo", "model name").unwrap_or_else(|| ARCH.into()),
            cores: thread::available_parallelism().map_or(1, usize::from),
            os: format!("{OS} {release}").trim_end().into(),
        }
    }
}

/// The value on the line `name: value` of a file in Linux's `/proc`.
pub(super) fn proc_field(file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(format!("/proc/{file}")).ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim().into())
}
