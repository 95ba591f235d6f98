//! The only place that joins encoding, storage and ranking.

mod answer;
mod background;
#[cfg(test)]
mod crash_tests;
#[cfg(feature = "formats")]
mod files;
mod harvest;
mod history;
pub(crate) mod lookup;
pub(crate) mod matching;
pub(crate) mod model;
mod read;
mod review;
pub(crate) mod rules;
#[cfg(test)]
pub(crate) mod tests;
mod threads;
mod write;

pub use answer::{Answer, Forbidden, Hit, Origin};
pub(crate) use background::senses::Background;
#[cfg(feature = "fit")]
pub(crate) use background::senses::Sense;
#[cfg(feature = "shards")]
pub use files::shard::Shard;
#[cfg(feature = "corpus")]
pub(crate) use files::sheets::writing::write_review;
#[cfg(feature = "tantivy-0-27")]
pub(crate) use harvest::census::{Census, id_key};
pub(crate) use harvest::prepared::PreparedWords;
#[cfg(feature = "hosts")]
pub(crate) use harvest::update::Sightings;
#[cfg(feature = "serve")]
pub(crate) use history::effect::Effect;
pub use history::listing::{Excerpt, History, HistoryEntry};
pub use lookup::align::Alignment;
#[cfg(feature = "fit")]
pub(crate) use lookup::align::LEAST_ALIGNED;
pub use lookup::pair::Pair;
pub use matching::spotting::Spot;
#[cfg(feature = "fetch")]
pub use model::finder::ModelFinder;
#[cfg(feature = "serve")]
pub(crate) use read::browsing::{ConceptFilter, ConceptOrder, TermbasePage};
pub use read::check::CheckReport;
pub use read::reader::{Index, OpenOptions};
pub use read::snapshot::Snapshot;
#[cfg(feature = "serve")]
pub(crate) use read::snapshot::language;
pub use review::editing::{Change, Edit};
pub use review::queue::{QueueOrder, QueuePage, QueueRow, ReviewQueue};
pub use review::request::{DecisionKind, NewDecision, Receipt};
pub(crate) use threads::Threads;
pub use write::options::WriterOptions;
#[cfg(feature = "tantivy-0-27")]
pub(crate) use write::passages::PassageSet;
pub use write::repair::RepairReport;
pub use write::report::CommitReport;
pub use write::writer::Writer;
