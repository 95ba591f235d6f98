//! Gives a search application a second language.
//!
//! A [`Writer`] builds an index from glossaries and unpaired term lists. An [`Index`] opens it,
//! and a [`Pair`] answers "what is this term in French?": first with the translations that people
//! approved, then with suggestions.
//!
//! ```no_run
//! # #[cfg(all(feature = "fetch", feature = "formats"))] {
//! use termbridge::{Index, Model, Writer};
//!
//! let mut writer = Writer::create("wind.tb", Model::labse().fetch()?)?;
//! writer.import("glossary.csv")?;
//! writer.add_terms("fr", ["pale d'éolienne", "moyeu"])?;
//! writer.commit()?;
//!
//! let index = Index::open("wind.tb")?;
//! let en_fr = index.snapshot().pair("en", "fr")?;
//! for hit in en_fr.lookup("wind turbine blade")? {
//!     println!("{} {:.2}", hit.term(), hit.confidence());
//! }
//! # }
//! # Ok::<(), termbridge::Error>(())
//! ```
//!
//! The library downloads only in calls that say so, never prints or exits, and does not panic on
//! input. A term that the index holds is answered without loading the model.
//!
//! # Features
//!
//! All are on by default, and each builds alone. With none, an index works by spelling or with the
//! host's own [`Encoder`].
//!
//! | Feature | Adds |
//! |---|---|
//! | `onnx` | Encoding with ONNX Runtime, from a model folder |
//! | `fetch` | Downloading the presets and the runtime |
//! | `formats` | Importing and exporting termbases |
//! | `corpus` | Extracting terms from texts, and mining pairs |
//! | `words` | Models made of word vectors |
//! | `shards` | Building from vectors that were encoded elsewhere |
//! | `tantivy-0-27` | The query parser and the harvester for a tantivy host |
//! | `hosts` | Harvesting and searching a tantivy folder, JSON Lines or OpenSearch by location |
//! | `schema` | JSON schemas of the values, as utoipa's `ToSchema` |
//! | `serve` | An HTTP server, with a page to review in |
//! | `cli` | The `termbridge` command |

#![deny(missing_docs, missing_debug_implementations, clippy::undocumented_unsafe_blocks)]

#[cfg(feature = "corpus")]
pub mod corpus;
mod encode;
mod error;
pub mod eval;
#[cfg(feature = "formats")]
mod format;
#[cfg(feature = "hosts")]
mod host;
#[cfg(any(feature = "fetch", feature = "hosts"))]
mod http;
mod index;
mod math;
mod name;
mod probability;
mod progress;
mod rank;
mod remedy;
mod search;
#[cfg(feature = "serve")]
mod serve;
mod store;
mod term;
mod verify;
#[cfg(feature = "words")]
pub use encode::words;

#[cfg(feature = "onnx")]
pub use encode::{Device, Precision, Preset};
pub use encode::{Encoder, Model};
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "formats")]
pub use format::{ExportReport, ImportReport, Input, Output, Remark};
#[cfg(feature = "hosts")]
pub use host::{Found, Host, HostSearch, UpdateReport};
#[cfg(feature = "fetch")]
pub use index::ModelFinder;
#[cfg(feature = "shards")]
pub use index::Shard;
pub use index::{
    Alignment, Answer, Change, CheckReport, CommitReport, DecisionKind, Edit, Excerpt, Forbidden,
    History, HistoryEntry, Hit, Index, NewDecision, OpenOptions, Origin, Pair, QueueOrder,
    QueuePage, QueueRow, Receipt, RepairReport, ReviewQueue, Snapshot, Spot, Writer, WriterOptions,
};
pub use probability::Probability;
pub use progress::{Progress, Stage};
pub use rank::{Explanation, Ranking, Reason, WordMatch};
pub use remedy::Remedy;
#[cfg(feature = "onnx")]
pub use search::CrossEncoder;
#[cfg(feature = "tantivy-0-27")]
pub use search::tantivy_0_27;
pub use search::{
    Alternative, Basis, Counted, Degradation, ExpandOptions, Expander, Expansion, Passages,
    Reranked, Reranker, Retrieved, Span,
};
#[cfg(feature = "serve")]
pub use serve::{Server, ServerOptions};
pub use store::ModelInfo;
pub use term::{
    Action, Closeness, Concept, Decision, Field, Lang, Prefer, Role, Status, Term, Verdict,
};
pub use verify::{Finding, FindingKind, TranslationCount, Verification, Verifier};

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../README.md")]
struct Readme;
