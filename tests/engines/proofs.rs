//! Bounds against their certificates.
