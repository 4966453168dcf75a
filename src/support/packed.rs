//! gzip and xz.

use std::io::{self, BufReader, BufWriter, Cursor, Read, Write};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use lzma_rust2::{XzOptions, XzReader, XzWriter};

use super::{Error, Result};

const GZIP_MARK: &[u8] = b"\x1f\x8b";
const XZ_MARK: &[u8] = b"\xfd7zXZ\0";
/// Room for `xz -9`.
const XZ_MEMORY_KIB: u32 = 100 << 10;
/// Higher presets take several times the time and memory.
const XZ_PRESET: u32 = 1;

/// A way to compress a file.
#[derive(Clone, Copy, Debug)]
pub enum Packing {
    /// `.gz` and `.svgz`.
    Gzip,
    /// `.xz`.
    Xz,
}

impl Packing {
    /// The one that the extension of `path` asks for.
    pub fn named_by(path: &Path) -> Option<Self> {
        match path.extension()?.to_string_lossy().to_lowercase().as_str() {
            "gz" | "svgz" => Some(Self::Gzip),
            "xz" => Some(Self::Xz),
            _ => None,
        }
    }
}

/// Writes `content` to `out`, packed or plain.
pub fn pack(
    packing: Option<Packing>,
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    fn filled<W: Write>(
        out: W,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<W> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        content(&mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)
    }
    match packing {
        None => filled(out, content),
        Some(Packing::Gzip) => filled(GzEncoder::new(out, Default::default()), content)?.finish(),
        Some(Packing::Xz) => {
            filled(XzWriter::new(out, XzOptions::with_preset(XZ_PRESET))?, content)?.finish()
        }
    }?
    .flush()
}

/// The content, and whether it was packed. The first bytes decide, since a pipe has no name and
/// version 0.1 wrote plain text under every name.
pub fn unpack(mut source: impl Read + 'static) -> io::Result<(Box<dyn Read>, bool)> {
    let mut start = Vec::new();
    source.by_ref().take(XZ_MARK.len() as u64).read_to_end(&mut start)?;
    let (is_gzip, is_xz) = (start.starts_with(GZIP_MARK), start == XZ_MARK);
    let whole = BufReader::new(Cursor::new(start).chain(source));
    Ok(if is_gzip {
        (Box::new(MultiGzDecoder::new(whole)), true)
    } else if is_xz {
        (Box::new(XzReader::new_mem_limit(whole, true, XZ_MEMORY_KIB)), true)
    } else {
        (Box::new(whole), false)
    })
}

/// The content of a file in memory. Past `limit` it has one more byte, for its reader to refuse it.
pub fn unpacked(file: Vec<u8>, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    unpack(Cursor::new(file))
        .and_then(|(content, _)| content.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::Invalid(format!("the compressed file is damaged: {error}")))?;
    Ok(bytes)
}
