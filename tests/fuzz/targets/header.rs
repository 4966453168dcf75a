//! An export with its header.

#![no_main]

use polycover_fuzz::stored;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in stored::EXPORTS {
        stored::header(format, bytes);
    }
});
