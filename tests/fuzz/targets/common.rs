//! What every fuzzed text must satisfy. From the project's root:
//!
//! ```sh
//! mkdir -p tests/fuzz/corpus/any
//! cargo +nightly fuzz run --fuzz-dir tests/fuzz any tests/fuzz/corpus/any examples -- -max_total_time=120
//! ```
//!
//! `burrtools` and the targets that use [`stored`] start from a folder of `tests/stored`
//! in place of `examples`.

#[path = "../../mutations/checks.rs"]
pub mod stored;

/// The text is refused as bad input, or its problems survive being written and read again.
pub fn check(bytes: &[u8], format: Option<polycover::input::Format>) {
    stored::problems(bytes, format);
}
