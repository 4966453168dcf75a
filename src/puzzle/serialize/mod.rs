//! serde for problems and their parts. Each is read into a plain form and then built by its
//! constructors, so no text makes a value that code could not.
//!
//! A puzzle has the keys of a puzzle file, without their shorthands. Hole filling has `holes` and
//! `table`, drawn as boards. A matrix has `items`, each a `name` with `uses` as `[min, max]` or
//! `secondary`, and `options`, whose `items` are DLX words. Each has a `version`.

mod parts;
mod problems;

pub(crate) use parts::Cells;

/// Implements both traits for a type, by a form and the conversions to and from it.
macro_rules! through {
    ($type:ty, $form:ty, $state:expr, $build:expr) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let state: fn(&Self) -> $form = $state;
                serde::Serialize::serialize(&state(self), out)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let build: fn($form) -> $crate::support::Result<Self> = $build;
                build(serde::Deserialize::deserialize(input)?).map_err(serde::de::Error::custom)
            }
        }
    };
}
use through;
