//! Terminology checks of translated text.

mod audit;
#[cfg(feature = "corpus")]
mod cooccurrence;
#[cfg(feature = "formats")]
mod files;
mod report;
mod segment;
mod substitute;
mod synonyms;
#[cfg(feature = "corpus")]
mod variation;
mod verifier;

pub use report::finding::{Finding, FindingKind, TranslationCount, Verification};
pub use verifier::Verifier;
