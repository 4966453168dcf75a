//! Bytes to text, whichever editor or shell saved them. Every line ends in `\n` afterwards.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Error, InputError, Result};

/// Decodes UTF-8, UTF-16 with or without a byte-order mark, UTF-32 with one, or else
/// Windows-1252. The mark is dropped, and CRLF and CR become LF. Binary data is an error.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    decode(bytes).map(|(text, _)| text.into_owned())
}

/// The text, and whether Windows-1252 had to be assumed.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, bool)> {
    let binary =
        || Error::from(InputError::whole("this is binary data, not text: it holds a zero byte"));
    let mut guessed = false;
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => utf32(rest, u32::from_le_bytes)?.into(),
        [0, 0, 0xFE, 0xFF, rest @ ..] => utf32(rest, u32::from_be_bytes)?.into(),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, UTF_16LE)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, UTF_16BE)?,
        _ if mostly_zero(bytes, 1) => utf16(bytes, UTF_16LE)?,
        _ if mostly_zero(bytes, 0) => utf16(bytes, UTF_16BE)?,
        _ if bytes.contains(&0) => return Err(binary()),
        _ => {
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            let utf8 = str::from_utf8(bytes);
            guessed = utf8.is_err();
            utf8.map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
        }
    };
    if text.contains('\0') {
        return Err(binary());
    }
    Ok((tidy(text), guessed))
}

fn tidy(text: Cow<'_, str>) -> Cow<'_, str> {
    // DOS tools end a file with Ctrl-Z.
    let body = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if body.len() == text.len() && !body.contains('\r') {
        return text;
    }
    let mut tidied = String::with_capacity(body.len());
    for (index, part) in body.split('\r').enumerate() {
        if index > 0 && !part.starts_with('\n') {
            tidied.push('\n');
        }
        tidied.push_str(part);
    }
    tidied.into()
}

/// Whether every other byte from `start` looks like the high half of an ASCII character.
fn mostly_zero(bytes: &[u8], start: usize) -> bool {
    let sample = &bytes[..bytes.len().min(4096)];
    let zeros = sample.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    zeros * 6 > sample.len()
}

fn utf16<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>> {
    match encoding.decode_without_bom_handling(bytes) {
        (text, false) => Ok(text),
        (text, true) => Err(broken("UTF-16", text.split('\u{fffd}').next().unwrap_or_default())),
    }
}

/// encoding_rs follows the web's standard, which has no UTF-32.
fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<String> {
    let (units, rest) = bytes.as_chunks();
    let text: String = units.iter().map_while(|&bytes| char::from_u32(unit(bytes))).collect();
    let whole = rest.is_empty() && text.chars().count() == units.len();
    if whole { Ok(text) } else { Err(broken("UTF-32", &text)) }
}

fn broken(encoding: &str, read: &str) -> Error {
    let cause = format!("a broken {encoding} character; is the file cut off, or not text?");
    InputError::at_line(read.matches('\n').count() + 1, cause).into()
}
