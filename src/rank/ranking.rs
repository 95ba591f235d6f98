//! The ways to order suggestions.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// How suggestions are ordered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ranking {
    /// What the index has learned from its own terms, or CSLS for a pair that was not learned. A
    /// concept is suggested once, by its best term.
    #[default]
    Auto,
    /// The cosine of the two vectors.
    Cosine,
    /// Cross-domain similarity local scaling: cosine, less each term's mean cosine with its ten
    /// nearest neighbours in the other language.
    Csls,
    /// Inverted softmax: the log of the share of the target's attention that falls on the query.
    Isf,
}

impl Ranking {
    /// Every ranking.
    pub const ALL: &[Ranking] = &[Ranking::Auto, Ranking::Cosine, Ranking::Csls, Ranking::Isf];
}

impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Ranking {
    type Err = Error;

    fn from_str(name: &str) -> Result<Ranking> {
        crate::name::parse(name, "a ranking", "auto, cosine, csls or isf")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ranking_is_read_by_the_name_that_it_is_shown_with() {
        for (&ranking, name) in Ranking::ALL.iter().zip(["auto", "cosine", "csls", "isf"]) {
            assert_eq!(ranking.to_string(), name);
            assert_eq!(name.parse::<Ranking>().unwrap(), ranking);
        }
    }
}
