//! What every request goes through, whatever it asks. It knows no index.

pub mod connections;
pub mod extract;
pub mod guard;
pub mod log;
pub mod metrics;
pub mod refusal;
