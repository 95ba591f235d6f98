//! The vocabulary of a host's index.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tantivy::schema::{Field, FieldEntry, IndexRecordOption, Schema, Value};
use tantivy::tokenizer::TextAnalyzer;
use tantivy::{DocSet, Searcher, TantivyDocument};

use super::{host_error, id_of, require, require_indexed_text, require_stored};
use crate::error::Result;
use crate::index::Writer;
use crate::search::vocabulary::{
    Commonest, HarvestCounts, HarvestSettings, MOST_TERMS, as_title, is_word,
};
use crate::store::Collection;
use crate::term::key;

/// The most spellings that are kept of one token, since the encoder may know one and not another.
const MOST_SPELLINGS: usize = 8;

/// Words with their occurrences, commonest first.
type WordCounts = Vec<(String, u64)>;

/// What to take from a host's index, so that queries can be translated into its own words.
///
/// Run a harvest again after the host has changed: only new words are encoded, and words that are
/// gone are dropped. A harvest that would drop over half of the words fails, unless it is told to
/// [`replace`](Self::replace) them.
///
/// ```
/// # use tantivy::schema::{STORED, Schema, TEXT};
/// use termbridge::{Model, Writer, tantivy_0_27::Harvest};
/// # let mut schema = Schema::builder();
/// # let body = schema.add_text_field("body", TEXT | STORED);
/// # let host = tantivy::Index::create_in_ram(schema.build());
/// # let mut indexer = host.writer_with_num_threads(1, 15_000_000)?;
/// # indexer.add_document(tantivy::doc!(body => "pale moyeu"))?;
/// # indexer.commit()?;
/// # let folder = tempfile::tempdir()?;
///
/// let mut writer = Writer::create(folder.path(), Model::none())?;
/// let terms = Harvest::new("fr", vec![body]).run(&host.reader()?.searcher(), &mut writer)?;
/// writer.commit()?;
/// assert_eq!(terms, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Harvest {
    lang: String,
    collection: String,
    words: Vec<Field>,
    titles: Vec<Field>,
    min_documents: u32,
    max_terms: usize,
    id: Option<Field>,
    passages: bool,
    replace: bool,
}

impl Harvest {
    /// Takes the words of these indexed text fields, which are in `lang`. Their analysers must be
    /// registered with the index.
    ///
    /// Where a field is stemmed, the stored text gives each stem its commonest spellings. With
    /// nothing stored, the stems themselves are used, and are translated a little worse.
    pub fn new(lang: impl AsRef<str>, fields: Vec<Field>) -> Harvest {
        Harvest {
            lang: lang.as_ref().to_owned(),
            collection: String::new(),
            words: fields,
            titles: Vec::new(),
            min_documents: 1,
            max_terms: MOST_TERMS,
            id: None,
            passages: false,
            replace: false,
        }
    }

    /// Also takes the values of these stored fields whole, if they have at most 200 characters.
    pub fn titles(mut self, fields: Vec<Field>) -> Harvest {
        self.titles = fields;
        self
    }

    /// Leaves out the words that fewer documents have. The default is 1.
    pub fn min_documents(mut self, count: u32) -> Harvest {
        self.min_documents = count.max(1);
        self
    }

    /// Takes only this many of the commonest words, and as many titles. The default is 200,000.
    pub fn max_terms(mut self, count: usize) -> Harvest {
        self.max_terms = count;
        self
    }

    /// Also stores the vectors of each document's [passages](Writer::set_passages), under the id
    /// in this stored field. The text comes from the stored ones among the fields and the titles.
    pub fn passages(mut self, id: Field) -> Harvest {
        self.passages = true;
        self.id(id)
    }

    /// Names the stored field that tells the documents apart. A later update then counts no document
    /// twice, and any passages that the collection has are kept up to date.
    pub fn id(mut self, id: Field) -> Harvest {
        self.id = Some(id);
        self
    }

    /// Whether these documents take the place of the collection's, however few they are.
    pub fn replace(mut self, replace: bool) -> Harvest {
        self.replace = replace;
        self
    }

    /// Names the host, where several share one termbridge index and a language.
    pub fn collection(mut self, name: impl Into<String>) -> Harvest {
        self.collection = name.into();
        self
    }

    /// Gives the vocabulary to a writer, for its next commit, and returns the number of terms.
    pub fn run(&self, host: &Searcher, writer: &mut Writer) -> Result<usize> {
        self.require_fields(host.schema())?;
        let settings = HarvestSettings {
            collection: Collection::new(&self.collection, &self.lang)?,
            min_documents: self.min_documents,
            max_terms: self.max_terms,
            has_ids: self.id.is_some() && self.has_stored_text(host.schema()),
            passages: self.passages,
            replace: self.replace,
        };
        let mut counts = HarvestCounts::new(settings, writer)?;
        self.read_documents(host, &mut counts).map_err(host_error)?;
        let spellings = counts.spellings.finish();
        let mut most_documents = BTreeMap::<String, u64>::new();
        for &field in &self.words {
            let analyser = host.index().tokenizer_for_field(field).map_err(host_error)?;
            let mut spelling = spelling_of_tokens(analyser, &spellings);
            let mut tokens = self.tokens(host, field).map_err(host_error)?;
            tokens.retain(|&(_, documents)| documents >= self.min_documents.into());
            for (token, documents) in tokens {
                let spelt = spelling.remove(&token).unwrap_or_else(|| vec![(&token, 1)]);
                let occurrences: u64 = spelt.iter().map(|&(_, count)| count).sum();
                // `getColor` is close to every word in it, and a translation of none.
                for (word, count) in spelt.into_iter().filter(|(word, _)| !key::is_camel_case(word))
                {
                    let most = most_documents.entry(word.to_owned()).or_default();
                    *most = (documents * count).div_ceil(occurrences).max(*most);
                }
            }
        }
        counts.store(most_documents, host.num_docs(), writer)
    }

    fn require_fields(&self, schema: &Schema) -> Result<()> {
        self.words.iter().try_for_each(|&field| require_indexed_text(schema, field))?;
        let is_title = |entry: &FieldEntry| entry.is_stored() && entry.field_type().is_str();
        self.titles
            .iter()
            .try_for_each(|&field| require(schema, field, "a stored text", is_title))?;
        let Some(id) = self.id else { return Ok(()) };
        if self.passages && !self.has_stored_text(schema) {
            return Err(host_error("passages need stored text, and none of the fields is stored"));
        }
        require_stored(schema, id)
    }

    fn has_stored_text(&self, schema: &Schema) -> bool {
        self.words
            .iter()
            .chain(&self.titles)
            .any(|&field| schema.get_field_entry(field).is_stored())
    }

    /// Counts the stored words and titles, and adds the passages.
    fn read_documents(&self, host: &Searcher, counts: &mut HarvestCounts) -> tantivy::Result<()> {
        let bodies: Vec<Field> =
            self.words.iter().copied().filter(|field| !self.titles.contains(field)).collect();
        for segment in host.segment_readers() {
            let store = segment.get_store_reader(1)?;
            for document in store.iter::<TantivyDocument>(segment.alive_bitset()) {
                let document = document?;
                texts(&document, &self.titles)
                    .filter_map(as_title)
                    .for_each(|title| counts.titles.add(&title, 1));
                let is_gap = |c: char| !c.is_alphanumeric() && !key::is_attached(c);
                let words = texts(&document, &self.words).flat_map(|text| text.split(is_gap));
                words.filter(|word| is_word(word)).for_each(|word| counts.spellings.add(word, 1));
                let Some(id) = self.id.and_then(|field| id_of(&document, field)) else { continue };
                counts.add_id(&id);
                if let Some(passages) = &mut counts.passages {
                    let joined = |fields| texts(&document, fields).collect::<Vec<_>>().join(" ");
                    passages.add(&id, &joined(&self.titles), &joined(&bodies));
                }
            }
        }
        Ok(())
    }

    /// The commonest words of the field's dictionary, with the live documents that have each.
    fn tokens(&self, host: &Searcher, field: Field) -> tantivy::Result<WordCounts> {
        let mut counts = Commonest::new(self.max_terms.saturating_mul(2));
        for segment in host.segment_readers() {
            let index = segment.inverted_index(field)?;
            let mut tokens = index.terms().stream()?;
            while let Some((token, list)) = tokens.next() {
                let Some(token) = str::from_utf8(token).ok().filter(|token| is_word(token)) else {
                    continue;
                };
                let documents = match segment.alive_bitset() {
                    Some(alive) => index
                        .read_postings_from_terminfo(list, IndexRecordOption::Basic)?
                        .count(alive),
                    None => list.doc_freq,
                };
                counts.add(token, documents.into());
            }
        }
        Ok(counts.finish())
    }
}

fn texts<'a>(document: &'a TantivyDocument, fields: &'a [Field]) -> impl Iterator<Item = &'a str> {
    fields.iter().flat_map(|&field| document.get_all(field)).filter_map(|value| value.as_str())
}

/// For each token, the commonest of the words that the analyser turns into it.
fn spelling_of_tokens(
    mut analyser: TextAnalyzer,
    words: &WordCounts,
) -> FxHashMap<String, Vec<(&str, u64)>> {
    let mut spellings = FxHashMap::<String, Vec<(&str, u64)>>::default();
    for (word, count) in words {
        let mut tokens = Vec::new();
        analyser.token_stream(word).process(&mut |token| tokens.push(token.text.clone()));
        // A word that is cut into several is the spelling of none.
        let Ok([token]) = <[String; 1]>::try_from(tokens) else { continue };
        let known = spellings.entry(token).or_default();
        if known.len() < MOST_SPELLINGS
            && known.iter().all(|(held, _)| held.to_lowercase() != word.to_lowercase())
        {
            known.push((word, *count));
        }
    }
    spellings
}
