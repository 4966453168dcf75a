//! What every fuzzed text must satisfy. From the project's root:
//!
//! ```sh
//! mkdir -p tests/fuzz/corpus/any
//! cargo +nightly fuzz run --fuzz-dir tests/fuzz any tests/fuzz/corpus/any examples -- -max_total_time=120
//! ```
//!
//! The targets that use [`stored`] start from a folder of `tests/stored` in place of `examples`.

#[path = "../../mutations/checks.rs"]
pub mod stored;

use polycover::Error;
use polycover::input::{Format, read, write};

/// The text is refused as bad input, or its problems survive being written and read again.
pub fn check(bytes: &[u8], format: Option<Format>) {
    let cases = match read(bytes, format) {
        Ok(input) => input.cases,
        Err(error) => return assert!(matches!(error, Error::Input(_) | Error::TooLarge(_))),
    };
    let (format, text) = write(&cases).expect("what was read can be written");
    let again = read(text.as_bytes(), None).expect("what was written can be read");
    assert!(again.format == format && again.cases == cases && again.warnings.is_empty());
}
