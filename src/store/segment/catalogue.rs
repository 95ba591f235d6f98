//! Where a segment's concepts and decisions are, for listing them and for finding one by its id.

use rustc_hash::FxHashMap;

use crate::store::ids::RecordId;
use crate::term::Record;

/// The ids of a segment's concepts and decisions. A catalogue is made in memory at its first use,
/// and every commit that has the segment shares the catalogue.
#[derive(Default)]
pub(crate) struct Catalogue {
    pub concepts: Vec<RecordId>,
    pub decisions: Vec<RecordId>,
    /// Concepts by each id and handle. Several sources may use one id.
    pub by_name: FxHashMap<String, Vec<RecordId>>,
    pub by_source: FxHashMap<String, Vec<RecordId>>,
}

impl Catalogue {
    pub fn add(&mut self, id: RecordId, record: &Record) {
        match record {
            Record::Concept(concept) => {
                self.concepts.push(id);
                for name in concept.names() {
                    self.by_name.entry(name).or_default().push(id);
                }
                for source in concept.sources() {
                    self.by_source.entry(source).or_default().push(id);
                }
            }
            Record::Decision(_) => self.decisions.push(id),
            Record::Candidate(_) | Record::Harvested(_) => {}
        }
    }
}
