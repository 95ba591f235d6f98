//! Measures lookups against a list of right answers.

mod metrics;
mod reference;

pub use metrics::{Evaluation, Group, Metrics};
pub use reference::Reference;
