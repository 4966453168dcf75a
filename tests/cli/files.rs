//! What commands read and write: nothing is lost, and nothing is left behind.
