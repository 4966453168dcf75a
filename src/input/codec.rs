//! What a format has to provide. A new one is a file with a [`Codec`], and a line in `formats!`.

use super::overrides::Overrides;
use super::quota::Quota;
use super::source::Source;
use crate::puzzle::Problem;
use crate::support::Result;

/// What the caller said besides the text.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    /// The format was guessed, not named.
    pub(super) is_guess: bool,
    /// Puzzle files read these. The cases of other formats get them afterwards.
    pub(super) overrides: &'a Overrides,
}

/// No field has a default, so the compiler asks for each.
pub(super) struct Codec {
    /// A start of the text that settles the format. Without one, the format has to be named, or
    /// guessed by a rule in `detect`.
    pub(super) signature: Option<&'static str>,
    /// Whether a file may have several cases.
    pub(super) holds_many: bool,
    /// The most bytes that reading a text of this length takes.
    pub(super) memory: fn(usize) -> usize,
    /// At least one case.
    pub(super) read: fn(Source, Asked, &mut Quota) -> Result<Vec<Problem>>,
    /// The text of a case, or `None` if the format cannot ask the same question.
    pub(super) write_case: fn(&Problem) -> Result<Option<String>>,
    /// What stands above so many cases.
    pub(super) head: fn(usize) -> String,
}

/// Defines `Format`, with the codec of each.
macro_rules! formats {
    ($($(#[$meta:meta])* $variant:ident = $name:literal => $codec:path,)+) => {
        $crate::support::named_enum! {
            /// A kind of input file.
            Format, "format" { $($(#[$meta])* $variant = $name,)+ }
        }

        impl Format {
            fn codec(self) -> Codec {
                match self {
                    $(Self::$variant => $codec,)+
                }
            }
        }
    };
}
pub(super) use formats;
