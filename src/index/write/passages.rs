//! The passages of a host's documents, kept in step with them.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::encoding::Encoding;
use super::report::CommitReport;
use crate::error::Result;
use crate::math::VectorRef;
use crate::store::{
    Budget, Collection, PassageRows, PassageTable, ScratchLists, VectorKey, vector_key,
};
use crate::term::{key, limits, words};

/// A document's start says what it is about, and encoding costs in step with the words.
const PASSAGES: usize = 3;
const PASSAGE_WORDS: usize = 60;

/// A collection's passages on their way to a commit. Only the new ones keep their text.
pub(crate) struct PassageSet {
    pub(in crate::index) collection: Collection,
    /// Whether these are all of the collection's documents, and not an update.
    pub(super) is_whole: bool,
    /// The layers in which an update looks for each document's vectors.
    stored: Vec<Arc<PassageTable>>,
    /// A new passage has no vector here until it is encoded.
    rows: PassageRows,
    pub(super) new: ScratchLists<u8>,
}

impl PassageSet {
    pub(in crate::index) fn update(
        collection: Collection,
        stored: Vec<Arc<PassageTable>>,
        budget: &Budget,
    ) -> PassageSet {
        let (rows, new) = (PassageRows::default(), ScratchLists::new(budget));
        PassageSet { collection, is_whole: false, stored, rows, new }
    }

    pub(in crate::index) fn whole(
        collection: Collection,
        stored: Vec<Arc<PassageTable>>,
        budget: &Budget,
    ) -> PassageSet {
        let mut rows = PassageRows::default();
        stored.iter().for_each(|layer| rows.recall(layer, None));
        PassageSet { is_whole: true, rows, ..PassageSet::update(collection, Vec::new(), budget) }
    }

    /// Documents that share an id share their passages. In an update, the later replaces the earlier.
    pub fn add(&mut self, id: &str, title: &str, body: &str) {
        let id = vector_key(&self.collection.lang, id);
        if !self.is_whole {
            self.rows.documents.remove(&id);
            self.stored.iter().for_each(|layer| self.rows.recall(layer, Some(id)));
        }
        let keys = passages(title, body)
            .into_iter()
            .map(|passage| self.want(&passage))
            .collect::<Vec<_>>();
        self.rows.documents.entry(id).or_default().extend(keys);
    }

    /// Takes away the stored passages of an id. Any that are added for it stay.
    #[cfg(feature = "hosts")]
    pub fn delete(&mut self, id: &str) {
        self.rows.documents.entry(vector_key(&self.collection.lang, id)).or_default();
    }

    fn want(&mut self, passage: &str) -> VectorKey {
        let key = vector_key(&self.collection.lang, passage);
        if let Entry::Vacant(unknown) = self.rows.vectors.entry(key) {
            unknown.insert(None);
            self.new.push(passage.as_bytes());
        }
        key
    }

    /// Applies a later change to the same collection.
    pub(super) fn follow_with(&mut self, later: PassageSet) {
        if later.is_whole {
            *self = later;
            return;
        }
        for row in 0..later.new.len() {
            self.want(later.new.text(row));
        }
        self.rows.vectors.extend(later.rows.vectors.into_iter().filter(|(_, own)| own.is_some()));
        self.rows.documents.extend(later.rows.documents);
    }

    /// Gives the new passages their vectors.
    pub(super) fn encode(&self, encoding: &Encoding<'_>) -> Result<PassageRows> {
        let (lang, mut rows) = (&self.collection.lang, self.rows.clone());
        let mut keys = (0..self.new.len()).map(|row| vector_key(lang, self.new.text(row)));
        encoding.stream(lang, &self.new, &mut CommitReport::default(), &mut |vector| {
            rows.vectors.extend(keys.next().map(|key| (key, vector.map(VectorRef::to_owned))));
            Ok(())
        })?;
        Ok(rows)
    }
}

/// The first passages of the body, with the title before each. A title alone is nearer to any short
/// query than a passage is, so it serves only where there is no body.
fn passages(title: &str, body: &str) -> Vec<String> {
    let start = |text: &str, bytes: usize| key::canonical(&text[..text.floor_char_boundary(bytes)]);
    let (title, body) =
        (start(title, limits::TERM.most / 4), start(body, PASSAGES * limits::TERM.most));
    let mut cuts: Vec<usize> =
        words::split(&body).iter().step_by(PASSAGE_WORDS).map(|word| word.start).collect();
    cuts.push(body.len());
    let mut parts: Vec<&str> =
        cuts.windows(2).take(PASSAGES).map(|cut| &body[cut[0]..cut[1]]).collect();
    if parts.is_empty() {
        parts.push("");
    }
    let texts = parts.into_iter().map(|part| start(&format!("{title} {part}"), limits::TERM.most));
    texts.filter(|text| !text.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_document_gives_three_passages_at_most() {
        let body = (0..200).map(|n| format!("w{n}")).collect::<Vec<_>>().join(" ");
        let passages = super::passages("Title", &body);
        let lengths: Vec<usize> = passages.iter().map(|text| text.split(' ').count()).collect();
        assert_eq!(lengths, [61, 61, 61]);
        assert!(passages[2].starts_with("Title w120 "));
        assert_eq!(super::passages("Title", ""), ["Title"]);
        assert_eq!(super::passages("", " \n"), [""; 0]);
        assert_eq!(super::passages("", &"风力。".repeat(70)).len(), 2);
    }
}
