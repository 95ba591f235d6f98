//! From raw texts to terms, and from parallel text to pairs of them.
//!
//! ```no_run
//! use termbridge::{Model, corpus::Miner};
//!
//! let miner = Miner::new(Model::open("/opt/labse")?).limit(500);
//! for term in miner.extract("en", ["reports/"])?.items {
//!     println!("{} {}", term.text, term.frequency);
//! }
//! miner.write_review(&miner.mine("en", "fr", ["memory.tmx"])?.items, "review.xlsx")?;
//! # Ok::<(), termbridge::Error>(())
//! ```

mod extract;
mod glossary;
mod mine;
mod miner;
mod order;
mod termbase;
mod text;

pub use extract::terms::{ExtractedTerm, Variant};
pub use glossary::Glossary;
pub use mine::data_set::DataSet;
pub use mine::pairs::MinedPair;
pub(crate) use mine::uses::{TermUse, TermUses, term_uses};
pub use miner::{Findings, Miner};
pub use order::PairOrder;

pub use crate::format::document::is_reading_pdf;
