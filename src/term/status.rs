//! Whether a term should be used.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// What a termbase says about using a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The term to use.
    Preferred,
    /// An acceptable synonym.
    Admitted,
    /// On its way out. It is listed after the others.
    Deprecated,
    /// Not to be used. It can be looked up, and is never recommended.
    Forbidden,
}

impl Status {
    /// The name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Preferred => "preferred",
            Status::Admitted => "admitted",
            Status::Deprecated => "deprecated",
            Status::Forbidden => "forbidden",
        }
    }

    /// Sorts terms best first. One with no status stands between preferred and admitted.
    pub(crate) fn precedence(status: Option<Status>) -> u8 {
        match status {
            Some(Status::Preferred) => 0,
            None => 1,
            Some(Status::Admitted) => 2,
            Some(Status::Deprecated) => 3,
            Some(Status::Forbidden) => 4,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Status {
    type Err = Error;

    fn from_str(name: &str) -> Result<Status> {
        crate::name::parse(name, "a status", "preferred, admitted, deprecated or forbidden")
    }
}
