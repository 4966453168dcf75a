//! Enums that users choose by name, in flags and in files. Letter case never matters.

use crate::support::Error;

/// Defines a public enum with `ALL`, `NAMES`, `name`, `Display`, `FromStr` and serde support.
macro_rules! named_enum {
    ($(#[$meta:meta])* $type:ident, $noun:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $type {
            /// Every choice.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];
            /// The name of every choice, in the order of [`Self::ALL`].
            pub const NAMES: &'static [&'static str] = &[$($name),+];

            /// The name used in flags and files.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::support::Error;

            fn from_str(text: &str) -> Result<Self, $crate::support::Error> {
                $crate::support::position($noun, text, Self::NAMES).map(|index| Self::ALL[index])
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(input)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use named_enum;

/// Where `text` stands among `names`, or an error that suggests the nearest one.
pub(crate) fn position(noun: &str, text: &str, names: &[&str]) -> Result<usize, Error> {
    let text = text.trim();
    if let Some(index) = names.iter().position(|name| name.eq_ignore_ascii_case(text)) {
        return Ok(index);
    }
    let typed = text.to_lowercase();
    let hint = names
        .iter()
        .map(|name| (strsim::damerau_levenshtein(&typed, &name.to_lowercase()), name))
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, name)| distance <= name.len().div_ceil(3))
        .map_or_else(String::new, |(_, name)| format!("did you mean `{name}`? "));
    Err(Error::Invalid(format!("unknown {noun} `{text}`; {hint}choose from {}", names.join(", "))))
}
