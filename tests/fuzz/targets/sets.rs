//! The reader of named sets.

#![no_main]

use polycover::input::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| polycover_fuzz::check(bytes, Some(Format::Sets)));
