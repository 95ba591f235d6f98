//! The vocabulary of a host's index.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use tantivy::schema::{Field, FieldType, IndexRecordOption, Value};
use tantivy::{DocSet, Searcher, TantivyDocument};

use super::host_error;
use crate::error::Result;
use crate::index::Writer;
use crate::term::key::{self, Keys};
use crate::term::{Lang, words};

/// Longer tokens are addresses or encoded data.
const LONGEST_WORD: usize = 64;
const LONGEST_TITLE: usize = 200;
/// The encoder may know one form of a word and not another.
const MOST_SPELLINGS: usize = 4;

/// Words with their occurrences, commonest first.
type Counts = Vec<(String, u64)>;

/// What to take from a host's index, so that queries can be translated into its own words.
///
/// Run it again after the host has changed: only new words are encoded, and those that are gone
/// are dropped.
#[derive(Clone, Debug)]
#[must_use]
pub struct Harvest {
    lang: String,
    collection: String,
    words: Vec<Field>,
    titles: Vec<Field>,
    min_documents: u32,
}

impl Harvest {
    /// Takes the words of these indexed text fields, which are in `lang`.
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

    /// Names the host, where several share one termbridge index and a language.
    pub fn collection(mut self, name: impl Into<String>) -> Harvest {
        self.collection = name.into();
        self
    }

    /// Gives the vocabulary to a writer, for its next commit, and returns the number of terms.
    pub fn run(&self, host: &Searcher, writer: &mut Writer) -> Result<usize> {
        let lang: Lang = self.lang.parse()?;
        self.require_fields(host)?;
        let (spellings, titles) = self.read_documents(host).map_err(host_error)?;
        let mut terms: BTreeMap<String, u32> = titles.into_iter().map(|title| (title, 1)).collect();
        for &field in &self.words {
            let spelling = spelling_of_tokens(host, field, &spellings, &lang);
            for (token, documents) in self.tokens(host, field).map_err(host_error)? {
                let spelt =
                    spelling.get(&token).map_or_else(|| vec![(token.as_str(), 1)], Clone::clone);
                let occurrences: u64 = spelt.iter().map(|&(_, count)| count).sum();
                for (word, count) in spelt.into_iter().filter(|_| documents >= self.min_documents) {
                    let documents = (u64::from(documents) * count).div_ceil(occurrences) as u32;
                    if !is_identifier(word) {
                        terms
                            .entry(word.to_owned())
                            .and_modify(|most| *most = documents.max(*most))
                            .or_insert(documents);
                    }
                }
            }
        }
        let share = |documents: u32| documents as f32 / host.num_docs() as f32;
        writer.set_vocabulary(
            &self.collection,
            &lang,
            terms.iter().map(|(term, &documents)| (term, share(documents))),
        )?;
        Ok(terms.len())
    }

    fn require_fields(&self, host: &Searcher) -> Result<()> {
        for (fields, need) in [(&self.words, "an indexed"), (&self.titles, "a stored")] {
            for field in fields {
                let entry = host.schema().fields().find(|(held, _)| held == field);
                let (_, entry) = entry.ok_or_else(|| host_error("a field is of another schema"))?;
                let serves =
                    if need == "a stored" { entry.is_stored() } else { entry.is_indexed() };
                if !serves || !matches!(entry.field_type(), FieldType::Str(_)) {
                    return Err(host_error(format_args!(
                        "{} is not {need} text field",
                        entry.name()
                    )));
                }
            }
        }
        Ok(())
    }

    /// The stored words, and the titles.
    fn read_documents(&self, host: &Searcher) -> tantivy::Result<(Counts, BTreeSet<String>)> {
        let (mut counts, mut titles) = (FxHashMap::<String, u64>::default(), BTreeSet::new());
        for segment in host.segment_readers() {
            for document in
                segment.get_store_reader(1)?.iter::<TantivyDocument>(segment.alive_bitset())
            {
                for (field, value) in document?.field_values() {
                    let text = value.as_str().unwrap_or_default();
                    if self.titles.contains(&field)
                        && text.contains(char::is_alphabetic)
                        && text.chars().count() <= LONGEST_TITLE
                    {
                        titles.insert(key::canonical(text));
                    }
                    let words = text.split(|c: char| !c.is_alphanumeric() && !key::is_attached(c));
                    for word in words.filter(|word| self.words.contains(&field) && is_word(word)) {
                        match counts.get_mut(word) {
                            Some(count) => *count += 1,
                            None => _ = counts.insert(word.to_owned(), 1),
                        }
                    }
                }
            }
        }
        let mut counts: Vec<(String, u64)> = counts.into_iter().collect();
        counts.sort_unstable_by(|a, b| (b.1, &b.0).cmp(&(a.1, &a.0)));
        Ok((counts, titles))
    }

    /// The words of the field's dictionary, each with the number of live documents that have it.
    fn tokens(&self, host: &Searcher, field: Field) -> tantivy::Result<BTreeMap<String, u32>> {
        let mut counts = BTreeMap::<String, u32>::new();
        for segment in host.segment_readers() {
            let index = segment.inverted_index(field)?;
            let mut tokens = index.terms().stream()?;
            while let Some((token, list)) = tokens.next() {
                let Some(token) = str::from_utf8(token).ok().filter(|token| is_word(token)) else {
                    continue;
                };
                *counts.entry(token.to_owned()).or_default() += match segment.alive_bitset() {
                    Some(alive) => index
                        .read_postings_from_terminfo(list, IndexRecordOption::Basic)?
                        .count(alive),
                    None => list.doc_freq,
                };
            }
        }
        Ok(counts)
    }
}

/// Such as `getColor`, which is close to every word in it and a translation of none.
fn is_identifier(word: &str) -> bool {
    word.chars().zip(word.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase())
}

/// Numbers and codes pass through a query as they are, and need no vector.
fn is_word(token: &str) -> bool {
    token.chars().count() <= LONGEST_WORD
        && !token.contains(|c: char| c.is_ascii_digit())
        && (token.chars().filter(|c| c.is_alphabetic()).count() > 1
            || token.contains(words::is_unspaced))
}

/// The commonest words that give each token. Where the field's analyser is not registered, as in
/// another process, the usual ones are tried.
fn spelling_of_tokens<'a>(
    host: &Searcher,
    field: Field,
    words: &'a Counts,
    lang: &Lang,
) -> FxHashMap<String, Vec<(&'a str, u64)>> {
    let (mut analyser, mut spellings) =
        (host.index().tokenizer_for_field(field).ok(), FxHashMap::default());
    let stemmer = frostem::Stemmer::try_from_name(lang.language()).ok();
    for (word, count) in words {
        let mut tokens = Vec::new();
        if let Some(analyser) = &mut analyser {
            analyser.token_stream(word).process(&mut |token| tokens.push(token.text.clone()));
            // A word that is cut into several is the spelling of none.
            tokens.truncate(if tokens.len() == 1 { 1 } else { 0 });
        } else {
            let (lower, Keys { plain, stemmed, .. }) = (word.to_lowercase(), Keys::new(word, lang));
            tokens.extend(
                stemmer.iter().flat_map(|stemmer| {
                    [&lower, &plain].map(|form| stemmer.stem(form).into_owned())
                }),
            );
            tokens.extend([lower, plain, stemmed]);
        }
        for token in tokens {
            let known: &mut Vec<(&str, u64)> = spellings.entry(token).or_default();
            if known.len() < MOST_SPELLINGS
                && known.iter().all(|(held, _)| held.to_lowercase() != word.to_lowercase())
            {
                known.push((word, *count));
            }
        }
    }
    spellings
}
