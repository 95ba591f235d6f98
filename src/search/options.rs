//! How far a query is expanded.
//!
//! Each field is a flag of the command, a parameter of the server and a keyword in Python. Its
//! comment is the flag's help and the parameter's description.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::probability::Probability;

/// How an [`Expander`](crate::Expander) translates a query. The default leaves nothing out.
///
/// ```
/// let options = termbridge::ExpandOptions::default().min_weight(0.2).keep(["Puma"]);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema, utoipa::IntoParams))]
#[cfg_attr(feature = "schema", into_params(parameter_in = Query))]
#[cfg_attr(feature = "cli", derive(clap::Args), command(arg = context_flag()))]
#[must_use]
pub struct ExpandOptions {
    /// Require every word but the stop words
    #[cfg_attr(feature = "cli", arg(long))]
    pub(super) all_words: bool,
    /// Run the model on the whole query, even if all of its words are stored
    #[cfg_attr(feature = "cli", arg(long = "no-context", action = clap::ArgAction::SetFalse))]
    #[cfg_attr(
        feature = "cli",
        arg(help = "Run the model only for a word that is neither stored nor prepared")
    )]
    pub(super) context: bool,
    /// Leave out the alternatives that weigh less
    #[cfg_attr(feature = "cli", arg(long, value_name = "W", default_value = "0"))]
    pub(super) min_weight: Probability,
    /// Keep only so many alternatives for each span
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    #[cfg_attr(feature = "schema", schema(value_type = Option<u32>, minimum = 1))]
    #[cfg_attr(feature = "schema", param(value_type = Option<u32>, minimum = 1))]
    pub(super) max_alternatives: Option<NonZeroUsize>,
    /// Take the last word as perhaps unfinished, as while a visitor types
    #[cfg_attr(feature = "cli", arg(long))]
    pub(super) prefix: bool,
    /// Use only approved translations and the query's own words
    #[cfg_attr(feature = "cli", arg(long))]
    pub(super) approved_only: bool,
    /// A word or a name that is not to be translated. Give it once for each
    #[cfg_attr(feature = "cli", arg(long, value_name = "WORD"))]
    pub(super) keep: Vec<String>,
}

/// Of this flag and its opposite, the later counts.
#[cfg(feature = "cli")]
fn context_flag() -> clap::Arg {
    let flag = clap::Arg::new("with_context").long("context").action(clap::ArgAction::SetTrue);
    flag.overrides_with("context").help("Run the model on the whole query [default]")
}

impl Default for ExpandOptions {
    fn default() -> ExpandOptions {
        ExpandOptions {
            all_words: false,
            context: true,
            min_weight: Probability::default(),
            max_alternatives: None,
            prefix: false,
            approved_only: false,
            keep: Vec::new(),
        }
    }
}

impl ExpandOptions {
    /// Sets whether a document must match every word but the stop words. The default is any word.
    pub fn all_words(self, all_words: bool) -> ExpandOptions {
        ExpandOptions { all_words, ..self }
    }

    /// Sets whether the model reads the whole query even if all of its words are stored.
    ///
    /// It does by default, which chooses better among the words' meanings. Otherwise the sum of
    /// their stored vectors is the context, which is much faster.
    pub fn context(self, context: bool) -> ExpandOptions {
        ExpandOptions { context, ..self }
    }

    /// Leaves out the alternatives that weigh less. A required or excluded word keeps its best.
    pub fn min_weight(self, weight: f32) -> ExpandOptions {
        ExpandOptions { min_weight: Probability(weight), ..self }
    }

    /// Keeps only so many of each span's alternatives, and at least one. Exclusions keep all.
    pub fn max_alternatives(self, count: usize) -> ExpandOptions {
        ExpandOptions { max_alternatives: NonZeroUsize::new(count.max(1)), ..self }
    }

    /// Sets whether the last word may be unfinished, as while a visitor types. A word that a space
    /// follows is finished.
    pub fn prefix(self, prefix: bool) -> ExpandOptions {
        ExpandOptions { prefix, ..self }
    }

    /// Searches only for approved translations and the query's own text. The model never runs.
    pub fn approved_only(self, approved_only: bool) -> ExpandOptions {
        ExpandOptions { approved_only, ..self }
    }

    /// Adds words or names that are searched for as they are, in whatever letter case they come.
    pub fn keep<T: Into<String>>(mut self, words: impl IntoIterator<Item = T>) -> ExpandOptions {
        self.keep.extend(words.into_iter().map(Into::into));
        self
    }
}
