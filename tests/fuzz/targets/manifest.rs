//! A certificate's manifest.

#![no_main]

use polycover_fuzz::stored;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for certificate in &stored::certificates() {
        stored::manifest(certificate, bytes);
    }
});
