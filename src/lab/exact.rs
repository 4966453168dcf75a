//! The value of an answer, which in a formula file may have any sign, size and number of decimals.

use bigdecimal::BigDecimal;
use derive_more::Display;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::export::decimal;

/// In JSON it is a number if that is whole and has 64 bits, and otherwise a string.
#[derive(Clone, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[display("{}", _0.normalized().to_plain_string())]
#[serde(try_from = "Value", into = "Value")]
pub(super) struct Exact(pub(super) BigDecimal);

impl From<Exact> for Value {
    fn from(exact: Exact) -> Self {
        let text = exact.to_string();
        let whole = text.parse::<i64>().map(Self::from).or(text.parse::<u64>().map(Self::from));
        whole.unwrap_or(text.into())
    }
}

impl TryFrom<Value> for Exact {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        decimal(value.to_string().trim_matches('"')).map(Self).ok_or("a value is no number")
    }
}
