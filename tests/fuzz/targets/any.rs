//! Decoding, recognition, and whichever reader that leads to.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| polycover_fuzz::check(bytes, None));
