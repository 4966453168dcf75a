//! Drawings of verified answers.
