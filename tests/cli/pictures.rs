//! Pictures and labels.
