//! What a run is held to. Only runs under the same conditions are scored against each other.

use std::time::Duration;

use crate::support::child::{Ended, Usage};
use crate::support::named_enum;

named_enum! {
    /// The time that is limited and scored.
    Clock, "clock" {
        /// The time that passes.
        Wall = "wall",
        /// The processor time of a run with all its children.
        Cpu = "cpu",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Conditions {
    pub(super) microseconds: u64,
    pub(super) by_cpu: bool,
    pub(super) memory_limit: Option<u64>,
    /// The seed of the first repeat.
    pub(super) shuffle: Option<u64>,
    pub(super) on_formulas: bool,
}

impl Conditions {
    pub(super) fn time_limit(self) -> f64 {
        self.microseconds.max(1) as f64 / 1e6
    }

    pub(super) fn seed(self, repeat: usize) -> Option<u64> {
        self.shuffle.map(|first| first.wrapping_add(repeat as u64 - 1))
    }

    /// What labels end with, to tell these conditions from the others among `all`.
    pub(super) fn suffix(self, all: &[Self]) -> String {
        let differs =
            |&(at, word): &(usize, &String)| all.iter().any(|one| one.words()[at] != *word);
        let words = self.words();
        let telling: Vec<_> =
            words.iter().enumerate().filter(differs).map(|(_, word)| &word[..]).collect();
        if telling.is_empty() { String::new() } else { format!(" ({})", telling.join(", ")) }
    }

    fn words(self) -> [String; 5] {
        [
            format!("{} s", self.time_limit()),
            if self.by_cpu { "cpu" } else { "wall" }.into(),
            self.memory_limit.map_or("any memory".into(), |bytes| format!("{bytes} bytes")),
            self.shuffle.map_or("unshuffled".into(), |seed| format!("shuffle {seed}")),
            if self.on_formulas { "formulas" } else { "problems" }.into(),
        ]
    }
}

/// The point at which a run is told to end.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub(super) wall: Duration,
    pub(super) cpu: Option<Duration>,
    pub(super) memory_bytes: Option<u64>,
}

impl Allowance {
    pub(super) fn is_spent(self, usage: Usage) -> bool {
        usage.wall > self.wall
            || self.cpu.is_some_and(|cpu| usage.cpu > cpu)
            || self.memory_bytes.is_some_and(|bytes| usage.memory_bytes > bytes)
    }

    /// The limit on memory, if the run went past it.
    pub(super) fn memory_passed(self, exit: &Ended) -> Option<u64> {
        self.memory_bytes.filter(|&bytes| exit.joint_memory_bytes > bytes)
    }
}
