//! The only place that joins encoding, storage and ranking.

mod align;
mod answer;
mod check;
#[cfg(test)]
mod crash_tests;
mod encoding;
#[cfg(feature = "formats")]
mod export;
mod finding;
#[cfg(feature = "formats")]
mod import;
mod matching;
mod merge_policy;
mod missing;
mod model_slot;
mod pair;
mod parts;
mod passages;
mod pending;
mod phrase_cache;
mod reader;
mod removal;
mod review;
mod segment_build;
#[cfg(feature = "shards")]
mod shard;
mod snapshot;
mod spotting;
mod subject;
pub(crate) mod vectors;
mod vocabulary;
mod writer;
mod writer_options;

use std::sync::Arc;

pub use align::Alignment;
#[cfg(feature = "fit")]
pub(crate) use align::LEAST_ALIGNED;
pub use answer::{Answer, Forbidden, Hit, Origin};
pub use check::{CheckReport, RepairReport};
#[cfg(feature = "corpus")]
pub(crate) use export::keep_unread_decisions;
pub use pair::Pair;
pub(crate) use parts::{Neighbour, Recognised};
pub(crate) use passages::PassageSet;
pub use reader::{Index, OpenOptions};
#[cfg(feature = "shards")]
pub use shard::Shard;
pub use snapshot::Snapshot;
pub use spotting::Spot;
pub use writer::{CommitReport, Writer};
pub use writer_options::WriterOptions;

/// The host's thread pool, or else rayon's current one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Threads(pub Option<Arc<rayon::ThreadPool>>);

impl Threads {
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
