//! Where a segment's concepts and decisions are, for listing them and for finding one by its id.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::store::ids::RecordId;
use crate::term::Record;

/// It is made in memory when it is first needed, and later commits share it with the segment.
#[derive(Default)]
pub(crate) struct Catalogue {
    pub concepts: Vec<RecordId>,
    pub decisions: Vec<RecordId>,
    /// Several sources may use one id.
    pub by_id: FxHashMap<String, Vec<RecordId>>,
}

impl Catalogue {
    pub fn of(records: impl Iterator<Item = Result<(RecordId, Record)>>) -> Result<Catalogue> {
        let mut catalogue = Catalogue::default();
        for record in records {
            match record? {
                (at, Record::Concept(concept)) => {
                    catalogue.concepts.push(at);
                    if let Some(id) = concept.id {
                        catalogue.by_id.entry(id).or_default().push(at);
                    }
                }
                (at, Record::Decision(_)) => catalogue.decisions.push(at),
                (_, Record::Candidate(_) | Record::Harvested(_)) => {}
            }
        }
        Ok(catalogue)
    }
}
