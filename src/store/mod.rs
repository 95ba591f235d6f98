//! The index on disk: immutable segments behind an atomic manifest. Knows no model.
//!
//! `index/FORMAT.md` describes the bytes.

mod audit;
mod blocks;
mod checkpoint;
mod commit;
mod disk;
mod draft;
#[cfg(test)]
pub(crate) mod fail_points;
mod folder;
mod graph;
mod lexicon;
mod likeness;
mod lock;
mod manifest;
mod overlay;
mod passages;
mod records;
mod salvage;
mod segment;
mod tables;
mod term_index;
mod terms;
mod totals;
mod vectors;

pub(crate) use audit::audit;
pub(crate) use blocks::{BlockFile, BlockWriter};
pub(crate) use checkpoint::Checkpoint;
pub(crate) use commit::Commit;
pub(crate) use draft::Draft;
pub(crate) use folder::{Contents, Folder};
pub(crate) use lexicon::Lexicon;
pub(crate) use likeness::Search;
pub use manifest::ModelInfo;
pub(crate) use manifest::{Centre, Settings};
pub(crate) use overlay::Overlay;
pub(crate) use passages::{PassageEntry, PassageTable};
pub(crate) use salvage::Salvage;
pub(crate) use tables::{Array, Lists};
pub(crate) use term_index::Probe;
pub(crate) use terms::Use;
pub(crate) use totals::Totals;
pub(crate) use vectors::{KnownVectors, VectorKey, vector_key};

#[cfg(target_endian = "big")]
compile_error!("index files are little-endian and are mapped as they are");

/// A term's position among those of its language, across segments. Compaction renumbers.
pub(crate) type TermId = u32;
/// A record's position among all records, across segments. Compaction renumbers.
pub(crate) type RecordId = u32;
