//! Notes on right answers that could mislead.
