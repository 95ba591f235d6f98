//! The result of reading all of a collection's documents, and the guard against a wipe.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::error::{Error, ErrorKind, Result};
use crate::index::write::side_changes::TallyChange;
use crate::index::write::writer::Writer;
use crate::remedy::Remedy;
use crate::store::{Collection, DocumentTotals, TallyRows, VectorKey, vector_key};
use crate::term::{Harvested, key, words};

/// All that a whole harvest has counted.
pub(crate) struct Census {
    /// Each word and title, with the number of documents that have it.
    pub terms: BTreeMap<String, u64>,
    pub documents: u64,
    /// The fewest documents that a word needed to be taken.
    pub least: u64,
    /// The [keys](id_key) of the documents' ids, if those are known.
    pub ids: Vec<VectorKey>,
}

impl Census {
    pub fn no_words() -> Error {
        Error::invalid(
            "the host has no words to harvest; check that it has documents, and name their fields of text",
        )
    }
}

/// An id's key in a tally, which is that of no term.
pub(crate) fn id_key(collection: &Collection, id: &str) -> VectorKey {
    vector_key(&collection.lang, &format!("\t{id}"))
}

/// A term's key in a tally.
pub(super) fn term_key(collection: &Collection, text: &str) -> VectorKey {
    vector_key(&collection.lang, &key::canonical(text))
}

impl Writer {
    /// Makes a census the collection's vocabulary. Unless it `may_wipe`, the call fails if over half
    /// of the collection's words would go, since then the census is most likely of a part.
    pub(crate) fn put_census(
        &mut self,
        collection: &Collection,
        Census { terms, documents, least, ids }: Census,
        may_wipe: bool,
    ) -> Result<()> {
        let held = self.vocabulary(collection)?;
        if terms.is_empty() && !held.is_empty() {
            return Err(Census::no_words());
        }
        if !may_wipe {
            require_most_words(&held, &terms, collection)?;
        }
        let shares = terms.iter().map(|(term, &count)| (term, count as f32 / documents as f32));
        self.put_vocabulary(collection, held, shares)?;
        let counts = terms.iter().map(|(term, &count)| (term_key(collection, term), count as u32));
        let rows = TallyRows {
            totals: DocumentTotals { counted: documents, settled: documents, least },
            counts: counts.chain(ids.into_iter().map(|id| (id, 1))).collect(),
        };
        self.side
            .tallies
            .insert(collection.clone(), TallyChange { is_whole: true, rows: Arc::new(rows) });
        Ok(())
    }
}

/// Titles do not count, so that a harvest may stop taking them.
fn require_most_words(
    held: &[Harvested],
    new: &BTreeMap<String, u64>,
    Collection { lang, .. }: &Collection,
) -> Result<()> {
    let texts = held.iter().map(|held| held.term.text());
    let mut gone: FxHashSet<String> = texts
        .filter(|text| words::split(text).len() == 1)
        .map(|text| key::folded(text, lang))
        .collect();
    let all = gone.len();
    new.keys().for_each(|text| _ = gone.remove(&key::folded(text, lang)));
    if 2 * gone.len() <= all {
        return Ok(());
    }
    let message = format!(
        "this harvest would drop {} of the collection's {all} words in {lang}, so nothing was \
         changed; say whether these documents add to the others or replace them",
        gone.len()
    );
    Err(Error::new(ErrorKind::Conflict, message).with_remedy(Remedy::UpdateOrReplace))
}
