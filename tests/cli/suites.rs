//! Benchmark families.
