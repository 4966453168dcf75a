//! Notes on right answers that may mislead.
