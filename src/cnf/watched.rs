//! A writer that stops with its watch, so that a long formula cannot outlast a time limit.

use std::io::{self, Write};

use crate::limits::Watch;

/// Each write reads the clock, so it belongs behind a buffer.
pub(crate) struct Watched<'a, W> {
    out: W,
    watch: &'a Watch,
}

impl<'a, W> Watched<'a, W> {
    pub(crate) fn new(out: W, watch: &'a Watch) -> Self {
        Self { out, watch }
    }
}

impl<W: Write> Write for Watched<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch.check().map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
