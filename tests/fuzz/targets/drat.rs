//! A DRAT proof, in text or binary.

#![no_main]

use polycover_fuzz::stored;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    stored::drat(bytes);
});
