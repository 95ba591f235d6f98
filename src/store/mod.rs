//! The index on disk: immutable segments behind an atomic manifest. The store knows no model.
//!
//! `index/FORMAT.md` describes the bytes.

mod check;
mod commit;
mod contents;
pub(crate) mod file;
mod ids;
mod lexicon;
mod manifest;
mod nearest;
pub(crate) mod ranking;
mod segment;
mod side;
mod side_files;
mod upgrade;
mod write;

pub(crate) use check::audit::audit;
pub(crate) use check::salvage::Salvage;
pub(crate) use commit::Commit;
pub(crate) use contents::Contents;
pub(crate) use file::blocks::{BlockFile, BlockWriter};
pub(crate) use file::overlay::Overlay;
pub(crate) use file::scratch::{Budget, Scratch, ScratchLists};
pub(crate) use file::tables::{Array, Lists};
pub(crate) use ids::{RecordId, TermId};
pub(crate) use lexicon::Lexicon;
pub use manifest::ModelInfo;
pub(crate) use manifest::{Centre, Manifest, Settings, StatedOverlap, Totals};
pub(crate) use nearest::Search;
pub(crate) use segment::readout::{Readout, ScaledRows};
pub(crate) use segment::term_index::Probe;
pub(crate) use segment::terms::{NewTerms, Use};
pub(crate) use segment::vectors::{VectorKey, vector_key};
pub(crate) use segment::words::{WordRow, WordTable};
#[cfg(feature = "formats")]
pub(crate) use side::background::SenseRow;
pub(crate) use side::background::{BackgroundRows, SenseTable, key_hash};
pub(crate) use side::history::{HistoryRows, HistoryView};
pub(crate) use side::passages::{PassageRows, PassageTable};
pub(crate) use side::prepared::PreparedTable;
#[cfg(feature = "tantivy-0-27")]
pub(crate) use side::tally::DocumentTotals;
pub(crate) use side::tally::TallyRows;
#[cfg(feature = "hosts")]
pub(crate) use side::tally::TallyTable;
pub(crate) use side_files::{Collection, LayerEntry, SideFiles};
pub(crate) use write::checkpoint::Checkpoint;
pub(crate) use write::draft::{Draft, VectorSink};
pub(crate) use write::folder::Folder;
pub(crate) use write::known::KnownVectors;
pub(crate) use write::spool::Spool;

#[cfg(target_endian = "big")]
compile_error!("index files are little-endian and are mapped as they are");
#[cfg(feature = "bench")]
pub(crate) use segment::graph::{EF, LINKS};
