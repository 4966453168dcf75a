//! Reads problems from text, a file per format.
