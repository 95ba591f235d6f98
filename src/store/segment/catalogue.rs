//! Where a segment's concepts and decisions are, for listing them and for finding one by its id.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::store::ids::RecordId;
use crate::term::{Record, Verdict};

/// It is made in memory when it is first needed, and later commits share it with the segment.
#[derive(Default)]
pub(crate) struct Catalogue {
    pub concepts: Vec<RecordId>,
    pub decisions: Vec<RecordId>,
    /// The acceptances of the first release, which put nothing into a concept.
    pub undated_acceptances: Vec<RecordId>,
    /// By each id and handle. Several sources may use one id.
    pub by_name: FxHashMap<String, Vec<RecordId>>,
    pub by_source: FxHashMap<String, Vec<RecordId>>,
}

impl Catalogue {
    pub fn of(records: impl Iterator<Item = Result<(RecordId, Record)>>) -> Result<Catalogue> {
        let mut catalogue = Catalogue::default();
        for record in records {
            match record? {
                (at, Record::Concept(concept)) => {
                    catalogue.concepts.push(at);
                    for name in concept.names() {
                        catalogue.by_name.entry(name).or_default().push(at);
                    }
                    for source in concept.sources() {
                        catalogue.by_source.entry(source).or_default().push(at);
                    }
                }
                (at, Record::Decision(decision)) => {
                    catalogue.decisions.push(at);
                    if decision.verdict == Verdict::Accepted && !decision.is_dated() {
                        catalogue.undated_acceptances.push(at);
                    }
                }
                (_, Record::Candidate(_) | Record::Harvested(_)) => {}
            }
        }
        Ok(catalogue)
    }
}
