//! The BOARDCOVER2 and BOARDCOVER readers.

#![no_main]

use polycover::input::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    polycover_fuzz::check(bytes, Some(Format::Boardcover2));
    polycover_fuzz::check(bytes, Some(Format::Boardcover));
});
