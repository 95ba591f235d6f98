//! The trait that every encoder implements.

use crate::error::Result;
use crate::term::Lang;

/// Turns phrases of any language into vectors of one shared space.
///
/// Implement it to bring an encoder of your own, and hand it to [`Model::custom`](crate::Model::custom).
pub trait Encoder: Send + Sync {
    /// A short name for messages, such as `labse`.
    fn name(&self) -> &str;

    /// Identifies the vector space. It must change whenever the vectors would.
    fn fingerprint(&self) -> &str;

    /// The length of every vector.
    fn dimensions(&self) -> usize;

    /// Answers each phrase, in order, with its vector, or with `None` if the encoder knows
    /// nothing of it. A vector must not depend on the other phrases. Its length does not matter.
    fn encode(&self, lang: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>>;

    /// How many phrases a build should hand to [`encode`](Encoder::encode) at a time. It reports
    /// progress, and can be cancelled, between the calls.
    fn batch_size(&self) -> usize {
        1024
    }

    /// Whether [`encode`](Encoder::encode) would read only the start of the phrase.
    fn truncates(&self, _phrase: &str) -> Result<bool> {
        Ok(false)
    }
}

/// A phrase after a model's first layers.
pub(crate) struct EarlyState {
    /// The mean of its tokens' states.
    pub mean: Vec<f32>,
    pub tokens: Vec<u32>,
}
