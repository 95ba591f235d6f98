//! Measures lookups and searches against a list of right answers.

#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;
#[cfg(feature = "words")]
mod compositional;
#[cfg(feature = "fit")]
#[doc(hidden)]
pub mod fit;
mod judgements;
mod metrics;
mod reference;

#[cfg(feature = "words")]
#[doc(hidden)] // For the `baseline` command, and no part of the API.
pub use compositional::compositional_baseline;
pub use judgements::{Judgements, Relevance};
pub use metrics::{Evaluation, Group, Metrics, Trust};
pub use reference::Reference;
