//! How far from the goal the starts of a sample may be.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::Error;
use crate::input::text::quoted;

/// The distances that starts may have. As text, and in JSON, it is `"12"`, `"5..20"` or `"max"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distances {
    /// This one.
    Exactly(u64),
    /// Any from the first to the second, both included.
    Between(u64, u64),
    /// The greatest that any start has.
    Greatest,
}

impl FromStr for Distances {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |digits: &str| {
            digits.trim().parse().map_err(|_| {
                Error::input(format!(
                    "{} is not a distance; write a whole number, a range such as 5..20, or max",
                    quoted(text)
                ))
            })
        };
        match text.split_once("..") {
            Some((least, most)) => Self::Between(number(least)?, number(most)?).checked(),
            None if text.trim().eq_ignore_ascii_case("max") => Ok(Self::Greatest),
            None => number(text).map(Self::Exactly),
        }
    }
}

impl Distances {
    /// Refuses an empty range, and makes a range of one distance that distance.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        match self {
            Self::Between(least, most) if least > most => Err(Error::input(format!(
                "the range {self} is empty; write the smaller distance first"
            ))),
            Self::Between(least, most) if least == most => Ok(Self::Exactly(least)),
            _ => Ok(self),
        }
    }
}

impl fmt::Display for Distances {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(distance) => write!(formatter, "{distance}"),
            Self::Between(least, most) => write!(formatter, "{least}..{most}"),
            Self::Greatest => formatter.write_str("max"),
        }
    }
}

impl<'de> Deserialize<'de> for Distances {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        let text = match Value::deserialize(field)? {
            Value::String(text) => text,
            number => number.to_string(),
        };
        text.parse().map_err(de::Error::custom)
    }
}
