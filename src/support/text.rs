//! Bytes to text, whichever editor or shell saved them. Every line ends in `\n` afterwards.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::{InputError, Result};

/// How much of a text that is not UTF-8 is enough to guess its encoding.
const SAMPLE_BYTES: usize = 1 << 20;

/// Decodes UTF-8, UTF-16 with its byte-order mark, or else the likeliest older encoding. The mark
/// is dropped, and CRLF and CR become LF. Anything else is an error.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    decode(bytes).map(|(text, _)| text.into_owned())
}

/// The text, and the name of its encoding if that was guessed.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Option<&'static str>)> {
    let ascii = Encoding::ascii_valid_up_to(bytes);
    let guess = (Encoding::for_bom(bytes).is_none() && str::from_utf8(bytes).is_err()).then(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let end = bytes.len().min(ascii + SAMPLE_BYTES);
        detector.feed(&bytes[..end], end == bytes.len());
        detector.guess(None, Utf8Detection::Deny)
    });
    let (text, encoding, is_broken) = guess.unwrap_or(UTF_8).decode(bytes);
    if text.contains('\0') {
        let cause = "it holds a zero byte, so it is binary data, UTF-32, or UTF-16 without a \
                     byte-order mark; save text as UTF-8";
        return Err(InputError::whole(cause).into());
    } else if is_broken {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        let cause =
            format!("a broken {} character; is the file cut off, or not text?", encoding.name());
        return Err(InputError::at_line(line, cause).into());
    }
    // DOS tools end a file with Ctrl-Z.
    let body = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let is_tidy = body.len() == text.len() && !body.contains('\r');
    let text = if is_tidy { text } else { body.replace("\r\n", "\n").replace('\r', "\n").into() };
    Ok((text, guess.map(Encoding::name)))
}
