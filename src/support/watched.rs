//! A stream that stops with its watch, so that a long file cannot outlast a time limit.

use std::io::{self, Read, Write};

use crate::support::Watch;

/// Each call reads the clock, so it belongs behind a buffer. After a failure, ask the watch whether
/// it was the cause.
pub(crate) struct Watched<'a, W> {
    stream: W,
    watch: &'a Watch,
}

impl<'a, W> Watched<'a, W> {
    pub(crate) fn new(stream: W, watch: &'a Watch) -> Self {
        Self { stream, watch }
    }
}

impl<W: Write> Write for Watched<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch.check().map_err(io::Error::other)?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.watch.check().map_err(io::Error::other)?;
        self.stream.read(buffer)
    }
}
