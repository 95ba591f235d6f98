//! Measures lookups against a list of right answers.

#[cfg(feature = "fit")]
#[doc(hidden)]
pub mod fit;
mod metrics;
mod reference;

pub use metrics::{Evaluation, Group, Metrics};
pub use reference::Reference;
