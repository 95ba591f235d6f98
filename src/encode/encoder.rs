//! The trait that every encoder implements.

use crate::error::Result;
use crate::term::Lang;

/// Turns phrases of any language into vectors of one shared space.
///
/// To use an encoder of your own, implement this trait and hand the encoder to
/// [`Model::custom`](crate::Model::custom), which has an example.
pub trait Encoder: Send + Sync {
    /// A short name for messages, such as `labse`.
    fn name(&self) -> &str;

    /// Identifies the vector space. The fingerprint must change whenever the vectors would.
    fn fingerprint(&self) -> &str;

    /// The length of every vector.
    fn dimensions(&self) -> usize;

    /// Returns each phrase's vector, in order, or `None` for a phrase that the encoder knows
    /// nothing of. A vector must not depend on the other phrases, and need not have unit length.
    fn encode(&self, lang: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>>;

    /// How many phrases a build should hand to [`encode`](Encoder::encode) at a time. The build
    /// reports progress between the calls, and can be cancelled there.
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
    /// The mean of the states of the phrase's tokens.
    pub mean: Vec<f32>,
    pub tokens: Vec<u32>,
}
