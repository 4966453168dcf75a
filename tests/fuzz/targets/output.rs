//! A solver's output for an export.

#![no_main]

use polycover_fuzz::stored;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in stored::EXPORTS {
        stored::output(format, bytes);
    }
});
