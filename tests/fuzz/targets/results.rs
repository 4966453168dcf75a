//! The results file of a study.

#![no_main]

use polycover_fuzz::stored;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    stored::results(bytes);
});
