//! The passages of a host's documents, kept in step with them.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use super::encoding::Encoding;
use super::report::CommitReport;
use crate::error::Result;
use crate::index::model::slot::ModelSlot;
use crate::math::VectorRef;
use crate::progress::Reporter;
use crate::store::{
    Budget, Folder, PassageEntry, PassageTable, PassageVectors, ScratchLists, VectorKey, vector_key,
};
use crate::term::{Lang, key, limits, words};

/// A document's start says what it is about, and encoding costs in step with the words.
const PASSAGES: usize = 3;
const PASSAGE_WORDS: usize = 60;

/// A collection's passages on their way to a commit. Only the new ones keep their text.
pub(crate) struct PassageSet {
    pub collection: String,
    pub lang: Lang,
    /// The keys of each document's passages, under the key of its id.
    pub documents: BTreeMap<VectorKey, Vec<VectorKey>>,
    /// A new passage is `None` here until it is encoded.
    pub vectors: PassageVectors,
    pub new: ScratchLists<u8>,
}

impl PassageSet {
    /// Documents that share an id share their passages.
    pub fn add(&mut self, id: &str, title: &str, body: &str) {
        for passage in passages(title, body) {
            let key = vector_key(&self.lang, &passage);
            self.documents.entry(vector_key(&self.lang, id)).or_default().push(key);
            if let Entry::Vacant(unknown) = self.vectors.entry(key) {
                unknown.insert(None);
                self.new.push(passage.as_bytes());
            }
        }
    }

    pub(super) fn replaces(&self, entry: &PassageEntry) -> bool {
        (&self.collection, &self.lang) == (&entry.collection, &entry.lang)
    }

    /// Encodes what is new, and writes the file. A collection with no passage has none.
    pub(super) fn write(
        &self,
        folder: &Folder,
        number: u64,
        model: &ModelSlot,
        budget: &Budget,
        progress: &Reporter,
    ) -> Result<Option<PassageEntry>> {
        let (Some(info), false) = (&model.info, self.documents.is_empty()) else { return Ok(None) };
        let PassageSet { collection, lang, documents, new, .. } = self;
        let mut vectors = self.vectors.clone();
        let mut keys = (0..new.len()).map(|row| vector_key(lang, new.text(row)));
        let encoding = Encoding::new(model, progress).resumable(folder, new.len(), budget);
        encoding.stream(lang, new, &mut CommitReport::default(), &mut |vector| {
            vectors.extend(keys.next().map(|key| (key, vector.map(VectorRef::to_owned))));
            Ok(())
        })?;
        let name = (collection.as_str(), lang);
        PassageTable::write(folder.path(), number, name, documents, &vectors, info.dimensions)
            .map(Some)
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
