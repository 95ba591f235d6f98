//! The tantivy index of one language in one segment. A document's id is its term's row.

mod directory;
mod starts;

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use tantivy::directory::OwnedBytes;
use tantivy::directory::error::OpenReadError;
use tantivy::fieldnorm::FieldNormReader;
use tantivy::postings::TermInfo;
use tantivy::query::{EnableScoring, FuzzyTermQuery, Query};
use tantivy::schema::{
    Field, IndexRecordOption, NumericOptions, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::{
    Directory, DocSet, Index, InvertedIndexReader, SegmentReader, TantivyDocument, TantivyError,
    Term,
};

use self::directory::TermFiles;
use self::starts::KeyStarts;
use crate::error::{Error, ErrorKind, Result};
use crate::store::{BlockFile, BlockWriter, Budget, ScratchLists};
use crate::term::key::Keys;
use crate::term::{Lang, Spelling};

struct TermFields {
    schema: Schema,
    plain: Field,
    stemmed: Field,
    /// The keys of n-grams and of pieces.
    units: Field,
}

static FIELDS: LazyLock<TermFields> = LazyLock::new(|| {
    let whole = TextFieldIndexing::default().set_tokenizer("raw").set_fieldnorms(false);
    let key = TextOptions::default().set_indexing_options(whole);
    let mut schema = Schema::builder();
    let plain = schema.add_text_field("plain", key.clone());
    let stemmed = schema.add_text_field("stemmed", key);
    let units =
        schema.add_u64_field("units", NumericOptions::default().set_indexed().set_fieldnorm());
    TermFields { schema: schema.build(), plain, stemmed, units }
});

/// Starts a loose key that differs from the plain one. Loose keys share the field of the stemmed
/// keys, so that every index has one schema.
const LOOSE: char = '\u{1}';

/// A way to find terms by their match keys.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Probe<'a> {
    Plain(&'a str),
    Stemmed(&'a str),
    /// Loose keys, and plain keys that are the same as their loose ones.
    Loose(&'a str),
    /// Plain keys within so many edits.
    Fuzzy(&'a str, u8),
}

impl<'a> Probe<'a> {
    fn keys(self) -> impl Iterator<Item = (Field, Cow<'a, str>)> {
        let (field, key, marked) = match self {
            Probe::Plain(key) | Probe::Fuzzy(key, _) => (FIELDS.plain, key, None),
            Probe::Stemmed(key) => (FIELDS.stemmed, key, None),
            Probe::Loose(key) => (FIELDS.plain, key, Some(format!("{LOOSE}{key}"))),
        };
        [(field, key.into())].into_iter().chain(marked.map(|key| (FIELDS.stemmed, key.into())))
    }
}

pub(crate) struct TermIndex {
    file: Arc<BlockFile>,
    reader: SegmentReader,
    /// For the plain keys and for the stemmed ones.
    starts: [KeyStarts; 2],
}

impl TermIndex {
    pub fn write(
        out: &mut BlockWriter,
        lang: &Lang,
        texts: &ScratchLists<u8>,
        budget: &Budget,
    ) -> Result<()> {
        let failed =
            |error| Error::new(ErrorKind::Io, format!("cannot index the {lang} terms: {error}"));
        for (path, bytes) in build(lang, texts, budget).map_err(failed)? {
            out.section(format!("{lang}/tantivy/{}", path.display()), bytes.as_slice())?;
        }
        Ok(())
    }

    /// Opens the segment directly: an `IndexReader` would take a lock and start threads.
    pub fn open(file: &Arc<BlockFile>, lang: &Lang) -> Result<TermIndex> {
        let directory = TermFiles::stored(file, &format!("{lang}/tantivy/"))?;
        let segments = Index::open(directory).and_then(|index| index.searchable_segments());
        let [segment] = &segments.map_err(unreadable(file))?[..] else {
            return Err(file.damaged("its term index is not one segment"));
        };
        let reader = SegmentReader::open(segment).map_err(unreadable(file))?;
        Ok(TermIndex { file: file.clone(), reader, starts: Default::default() })
    }

    pub fn find(&self, probe: Probe<'_>, mut found: impl FnMut(u32)) -> Result<()> {
        if let Probe::Fuzzy(key, edits) = probe {
            let query = FuzzyTermQuery::new(Term::from_field_text(FIELDS.plain, key), edits, true);
            let weight = query.weight(EnableScoring::disabled_from_schema(&FIELDS.schema));
            let mut take = |rows: &[u32]| rows.iter().copied().for_each(&mut found);
            let searched = weight.and_then(|all| all.for_each_no_score(&self.reader, &mut take));
            return searched.map_err(unreadable(&self.file));
        }
        for (field, key) in probe.keys() {
            let postings = self.postings(field)?;
            if let Some(list) = postings.locate(&Term::from_field_text(field, &key))? {
                postings.read(&list, usize::MAX, &mut found)?;
            }
        }
        Ok(())
    }

    pub fn continues(&self, probe: Probe<'_>) -> Result<bool> {
        for (field, start) in probe.keys() {
            let (starts, start) =
                (&self.starts[usize::from(field == FIELDS.stemmed)], start.as_bytes());
            let search = || {
                starts
                    .search(self.postings(field)?.inverted.terms(), start)
                    .map_err(unreadable(&self.file))
            };
            if starts.held(start).map_or_else(search, Ok)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// At least the first `limit` accepted rows whose plain key starts so, each with that key.
    pub fn starting_with(
        &self,
        prefix: &str,
        limit: usize,
        accept: impl Fn(u32) -> Result<bool>,
    ) -> Result<Vec<(Vec<u8>, u32)>> {
        let postings = self.postings(FIELDS.plain)?;
        let keys = postings.inverted.terms().range().ge(prefix).into_stream();
        let (mut keys, mut found) = (keys.map_err(unreadable(&self.file))?, Vec::new());
        while found.len() < limit && keys.advance() && keys.key().starts_with(prefix.as_bytes()) {
            let mut rows = Vec::new();
            postings.read(keys.value(), usize::MAX, |row| rows.push(row))?;
            for row in rows {
                if accept(row)? {
                    found.push((keys.key().to_vec(), row));
                }
            }
        }
        Ok(found)
    }

    pub fn units(&self) -> Result<Postings<'_>> {
        self.postings(FIELDS.units)
    }

    /// The number of units of each row.
    pub fn lengths(&self) -> Result<FieldNormReader> {
        self.reader.get_fieldnorms_reader(FIELDS.units).map_err(unreadable(&self.file))
    }

    fn postings(&self, field: Field) -> Result<Postings<'_>> {
        let inverted = self.reader.inverted_index(field).map_err(unreadable(&self.file))?;
        Ok(Postings { file: &self.file, inverted })
    }
}

/// One field's lists of rows.
pub(crate) struct Postings<'a> {
    file: &'a BlockFile,
    inverted: Arc<InvertedIndexReader>,
}

impl Postings<'_> {
    fn locate(&self, term: &Term) -> Result<Option<TermInfo>> {
        self.inverted.get_term_info(term).map_err(unreadable(self.file))
    }

    /// The list of an n-gram or a piece, in the postings of [`TermIndex::units`].
    pub fn list_of(&self, key: u32) -> Result<Option<TermInfo>> {
        self.locate(&Term::from_field_u64(FIELDS.units, key.into()))
    }

    /// Keeps those of some sorted rows that the list has.
    pub fn retain(&self, list: &TermInfo, rows: &mut Vec<u32>) -> Result<()> {
        let postings = self.inverted.read_postings_from_terminfo(list, IndexRecordOption::Basic);
        let mut postings = postings.map_err(unreadable(self.file))?;
        rows.retain(|&row| postings.doc() <= row && postings.seek(row) == row);
        Ok(())
    }

    /// Calls `found` with the first `most` rows of the list.
    pub fn read(&self, list: &TermInfo, mut most: usize, mut found: impl FnMut(u32)) -> Result<()> {
        let blocks =
            self.inverted.read_block_postings_from_terminfo(list, IndexRecordOption::Basic);
        let mut blocks = blocks.map_err(unreadable(self.file))?;
        while most > 0 && !blocks.docs().is_empty() {
            blocks.docs().iter().take(most).copied().for_each(&mut found);
            most = most.saturating_sub(blocks.docs().len());
            blocks.advance();
        }
        Ok(())
    }
}

/// tantivy sees only bytes that passed their checksum, so only some of its errors are damage.
fn unreadable<E: Into<TantivyError>>(file: &BlockFile) -> impl FnOnce(E) -> Error {
    let refusal = |kind, cause: &dyn Display, advice| {
        let index = file.path.parent().unwrap_or(&file.path);
        let message =
            format!("the term index in {} cannot be used: {cause}; {advice}", index.display());
        Error::new(kind, message)
    };
    move |cause| match cause.into() {
        TantivyError::IncompatibleIndex(cause)
        | TantivyError::OpenReadError(OpenReadError::IncompatibleIndex(cause)) => {
            refusal(ErrorKind::NewerFormat, &format!("{cause:?}"), "upgrade termbridge")
        }
        cause @ (TantivyError::DataCorruption(_)
        | TantivyError::OpenReadError(_)
        | TantivyError::IoError(_)) => {
            file.damaged(format_args!("its term index cannot be read ({cause})"))
        }
        cause @ TantivyError::InvalidArgument(_) => {
            refusal(ErrorKind::InvalidInput, &cause, "change the query")
        }
        cause => refusal(ErrorKind::Io, &cause, "try again"),
    }
}

/// The files of an index of one segment, whose documents keep the order of `texts`.
fn build(
    lang: &Lang,
    texts: &ScratchLists<u8>,
    budget: &Budget,
) -> tantivy::Result<Vec<(PathBuf, OwnedBytes)>> {
    let (mut rows, mut parts) = (0..texts.len(), Vec::new());
    let mut directory = TermFiles::new(budget);
    parts.push(build_part(lang, texts, &mut rows, &directory, budget)?);
    while !rows.is_empty() {
        parts.push(build_part(lang, texts, &mut rows, &TermFiles::new(budget), budget)?);
    }
    if parts.len() > 1 {
        directory = TermFiles::new(budget);
        parts = vec![tantivy::indexer::merge_indices(&parts, directory.clone())?];
    }
    let mut paths = Vec::from_iter(parts[0].directory().list_managed_files());
    paths.sort();
    let file =
        |path: PathBuf| Some((path.clone(), directory.open_read(&path).ok()?.read_bytes().ok()?));
    Ok(paths.into_iter().filter_map(file).collect())
}

/// Indexes rows from the start of `rows` until tantivy's writer has used its budget.
fn build_part(
    lang: &Lang,
    texts: &ScratchLists<u8>,
    rows: &mut Range<usize>,
    directory: &TermFiles,
    budget: &Budget,
) -> tantivy::Result<Index> {
    const CHUNK: usize = 2048;
    let settings =
        tantivy::IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
    let builder = Index::builder().schema(FIELDS.schema.clone()).settings(settings);
    // This number only sizes the first hash table: the writer never flushes by itself.
    let mut writer = builder.single_segment_index_writer(directory.clone(), 1 << 20)?;
    loop {
        let chunk = Vec::from_iter(rows.take(CHUNK).map(|row| texts.text(row)));
        for document in chunk.par_iter().map(|text| document(text, lang)).collect::<Vec<_>>() {
            writer.add_document(document)?;
        }
        if Range::is_empty(rows) || writer.mem_usage() > budget.for_term_index() {
            return writer.finalize();
        }
    }
}

fn document(text: &str, lang: &Lang) -> TantivyDocument {
    let (keys, mut document) = (Keys::new(text, lang), TantivyDocument::new());
    document.add_text(FIELDS.plain, &keys.plain);
    document.add_text(FIELDS.stemmed, &keys.stemmed);
    if keys.loose != keys.plain {
        document.add_text(FIELDS.stemmed, format!("{LOOSE}{}", keys.loose));
    }
    let Spelling { grams, pieces, .. } = Spelling::new(text, lang);
    for unit in grams.iter().chain(&pieces) {
        document.add_u64(FIELDS.units, unit.key.into());
    }
    document
}
