//! How far a query is expanded.

/// How an [`Expander`](crate::Expander) translates. The default leaves out nothing, and runs the
/// model only for a word that is not stored.
///
/// ```
/// let options = termbridge::ExpandOptions::default().context(true).min_weight(0.2).keep(["Puma"]);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ExpandOptions {
    pub(super) all_words: bool,
    pub(super) context: bool,
    pub(super) min_weight: f32,
    pub(super) max_alternatives: Option<usize>,
    pub(super) approved_only: bool,
    pub(super) kept: Vec<String>,
}

impl ExpandOptions {
    /// Whether a document must match every word but the stop words. The default is any word.
    pub fn all_words(mut self, all: bool) -> ExpandOptions {
        self.all_words = all;
        self
    }

    /// Runs the model on the whole query even if all of its words are stored, which chooses better
    /// among their meanings. Without it, the sum of the stored words' vectors is the context.
    pub fn context(mut self, context: bool) -> ExpandOptions {
        self.context = context;
        self
    }

    /// Leaves out the alternatives that weigh less. A required or excluded word keeps its best.
    pub fn min_weight(mut self, weight: f32) -> ExpandOptions {
        self.min_weight = weight;
        self
    }

    /// Keeps only so many of each span's alternatives, and at least one. Exclusions keep all.
    pub fn max_alternatives(mut self, count: usize) -> ExpandOptions {
        self.max_alternatives = Some(count.max(1));
        self
    }

    /// Searches only for approved translations and the query's own text. The model never runs.
    pub fn approved_only(mut self, only: bool) -> ExpandOptions {
        self.approved_only = only;
        self
    }

    /// Adds words or names that are searched for as they are, in whatever letter case they come.
    pub fn keep<T: Into<String>>(mut self, words: impl IntoIterator<Item = T>) -> ExpandOptions {
        self.kept.extend(words.into_iter().map(Into::into));
        self
    }
}
