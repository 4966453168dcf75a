//! What is said about a case on standard error.

use std::fmt::Display;

use super::source::Case;
use super::{advice, output};

pub fn on(case: &Case, news: impl Display) {
    output::note(format_args!("case {}: {news}", case.number));
}

/// What the library has to say on it.
pub fn remark(case: &Case, remark: impl ToString) {
    let remark = advice::in_flags(&remark.to_string());
    output::note(format_args!("note: case {}: {remark}", case.number));
}

/// Says why a case is unfinished, if memory had a part in it.
pub fn memory(case: &Case, lacked_memory: bool) {
    if lacked_memory {
        on(case, "memory ran short; see --memory-limit");
    }
}

pub fn damaged_lines(count: usize) {
    if count > 0 {
        output::note(format!("warning: damaged lines in the state folder are ignored: {count}"));
    }
}
