//! The order of mined pairs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Which of the mined pairs come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PairOrder {
    /// The terms that a glossary needs most: those that are used often, are particular to these
    /// texts, and are not always translated alike.
    #[default]
    Importance,
    /// The pairs that are most surely right.
    Confidence,
}

impl fmt::Display for PairOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for PairOrder {
    type Err = Error;

    fn from_str(name: &str) -> Result<PairOrder> {
        crate::name::parse(name, "an order of pairs", "importance or confidence")
    }
}
