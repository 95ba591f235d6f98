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

mod candidates;
mod data_set;
mod extract;
mod grammar;
mod keyness;
mod likeness;
mod mine;
mod miner;
mod phrases;
mod rivals;
mod rulings;
mod tagging;
mod termbase;
mod text;
mod tokens;
mod variants;
mod vocabulary;
mod word_alignment;

pub use data_set::DataSet;
pub use extract::{ExtractedTerm, Variant};
pub use mine::MinedPair;
pub use miner::{Findings, Miner};

/// The most words and marks in a term.
const LONGEST: usize = 7;
