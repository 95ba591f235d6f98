//! Records that wait for a commit, kept as compactly as they will be stored.

use crate::store::file::scratch::{Budget, ScratchLists};
use crate::term::Record;

#[derive(Default)]
pub(crate) struct Spool(ScratchLists<u8>);

impl Spool {
    pub fn new(budget: &Budget) -> Spool {
        Spool(ScratchLists::new(budget))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Returns the record's position.
    pub fn push(&mut self, record: &Record) -> usize {
        self.0.push(&serde_json::to_vec(record).expect("strings and numbers always serialise"));
        self.len() - 1
    }

    pub fn get(&self, at: usize) -> Record {
        serde_json::from_slice(self.0.get(at)).expect("a record reads as it was written")
    }
}
