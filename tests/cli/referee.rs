//! Proofs checked by outside tools alone.
