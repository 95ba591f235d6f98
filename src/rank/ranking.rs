//! The ways to order suggestions.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// How suggestions are ordered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ranking {
    /// What the index has learned from its own terms, or CSLS for a pair that was not learned.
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

    /// The name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Ranking::Auto => "auto",
            Ranking::Cosine => "cosine",
            Ranking::Csls => "csls",
            Ranking::Isf => "isf",
        }
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Ranking {
    type Err = Error;

    fn from_str(name: &str) -> Result<Ranking> {
        let named = Ranking::ALL
            .iter()
            .copied()
            .find(|ranking| name.eq_ignore_ascii_case(ranking.as_str()));
        named.ok_or_else(|| {
            Error::invalid(format!("{name:?} is not a ranking; write auto, cosine, csls or isf"))
        })
    }
}
