//! Harvesting some of a host's documents, beside those that were harvested before.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::Host;
use crate::error::Result;
use crate::index::{Sightings, Writer};

/// What [`Host::update`] read.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct UpdateReport {
    /// The number of documents.
    pub documents: usize,
    /// The named fields that none of them had. A few documents may lack one, or its name may be wrong.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_fields: Vec<String>,
}

impl Host {
    /// Gives a writer these documents' words, for its next commit, and leaves the collection's other
    /// documents alone. The call costs in step with these documents.
    ///
    /// The [ids](Self::id) must be named. A known id has its passages replaced, and one of `deleted`
    /// loses them. A word that no document has any more stays until the next whole harvest.
    ///
    /// ```
    /// use serde_json::json;
    /// use termbridge::{Host, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let changed = [json!({"sku": 7, "name": "moyeu en fonte"})];
    /// let mut writer = Writer::create(folder.path(), Model::none())?;
    /// Host::of_documents(changed, "fr")?.id("sku").update(&mut writer, &["12"])?;
    /// writer.commit()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn update(&self, writer: &mut Writer, deleted: &[&str]) -> Result<UpdateReport> {
        self.id_field()?;
        let collection = self.named_collection();
        let mut update = writer.start_update(&collection)?;
        let has_passages = self.passages || writer.has_passages(&collection);
        let mut passages =
            has_passages.then(|| writer.start_passage_update(&collection)).transpose()?;
        let (mut spellings, mut titles) = (BTreeMap::new(), BTreeMap::new());
        let watch = self.read(|document| {
            let new = update.admit(document.id.as_deref().unwrap_or_default())?.into();
            let see = |terms: &mut BTreeMap<String, Sightings>, term: String| {
                *terms.entry(term).or_default() += Sightings { new, all: 1 };
            };
            document.words().into_iter().for_each(|word| see(&mut spellings, word.to_owned()));
            document.titles().for_each(|title| see(&mut titles, title));
            document.add_to(&mut passages);
            Ok(())
        })?;
        if watch.documents > 0 && spellings.is_empty() && titles.is_empty() {
            watch.finish().map_err(|error| self.blame(error))?;
        }

        let cased = self.in_commonest_case(commonest_first(spellings.into_iter().collect()));
        for (word, sightings) in commonest_first(cased).into_iter().take(self.max_terms) {
            update.add_word(&word, sightings, self.min_documents)?;
        }
        for (title, sightings) in titles.into_iter().take(self.max_terms) {
            update.add_title(title, sightings)?;
        }
        writer.put_update(update)?;
        if let Some(mut passages) = passages {
            deleted.iter().for_each(|id| passages.delete(id));
            writer.side.put_passages(passages);
        }
        let missing_fields = if watch.documents > 0 { watch.missing } else { Vec::new() };
        Ok(UpdateReport { documents: watch.documents as usize, missing_fields })
    }
}

fn commonest_first(mut words: Vec<(String, Sightings)>) -> Vec<(String, Sightings)> {
    words.sort_by_key(|(_, sightings)| Reverse(sightings.all));
    words
}
