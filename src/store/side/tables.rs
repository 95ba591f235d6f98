//! A commit's side files, opened.

use std::path::Path;
use std::sync::Arc;

use super::background::SenseTable;
use super::history::HistoryLayer;
use super::passages::PassageTable;
use super::prepared::PreparedTable;
use super::tally::TallyTable;
use crate::error::Result;
use crate::store::side_files::{Collection, LayerEntry, SideFiles};

#[derive(Clone, Default)]
pub(crate) struct SideTables {
    pub passages: Layers<PassageTable>,
    pub tallies: Layers<TallyTable>,
    /// Each direction of each file.
    pub background: Vec<Arc<SenseTable>>,
    pub prepared: Vec<Arc<PreparedTable>>,
    pub history: Vec<HistoryLayer>,
}

impl SideTables {
    pub fn open(index: &Path, files: &SideFiles, dimensions: usize) -> Result<SideTables> {
        let background = files.background.iter().map(|entry| SenseTable::open_all(index, entry));
        let prepared = |entry| PreparedTable::open(index, entry, dimensions).map(Arc::new);
        let layer = |&file| HistoryLayer::open(index, file);
        Ok(SideTables {
            passages: Layers::open(&files.passages, |entry| {
                PassageTable::open(index, entry, dimensions)
            })?,
            tallies: Layers::open(&files.tallies, |entry| TallyTable::open(index, entry))?,
            background: background.collect::<Result<Vec<_>>>()?.concat(),
            prepared: files.prepared.iter().map(prepared).collect::<Result<_>>()?,
            history: files.history.iter().map(layer).collect::<Result<_>>()?,
        })
    }
}

/// The tables of one kind, each with its collection, oldest first.
pub(crate) struct Layers<T>(Arc<[(Collection, Arc<T>)]>);

impl<T> Layers<T> {
    fn open(entries: &[LayerEntry], open: impl Fn(&LayerEntry) -> Result<T>) -> Result<Layers<T>> {
        let layer = |entry: &LayerEntry| Ok((entry.collection.clone(), Arc::new(open(entry)?)));
        entries.iter().map(layer).collect::<Result<_>>().map(Layers)
    }

    pub fn collections(&self) -> impl Iterator<Item = &Collection> {
        self.0.iter().map(|(collection, _)| collection)
    }

    /// A collection's layers, oldest first.
    pub fn of(&self, collection: &Collection) -> Vec<Arc<T>> {
        let own = self.0.iter().filter(|(held, _)| held == collection);
        own.map(|(_, table)| table.clone()).collect()
    }
}

impl<T> Clone for Layers<T> {
    fn clone(&self) -> Layers<T> {
        Layers(self.0.clone())
    }
}

impl<T> Default for Layers<T> {
    fn default() -> Layers<T> {
        Layers(Arc::default())
    }
}
