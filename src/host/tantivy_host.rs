//! A tantivy index to search: another program's, or one made of a file.

use std::path::Path;

use tantivy::directory::RamDirectory;
use tantivy::schema::{
    Field, FieldType, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::tokenizer::TextAnalyzer;
use tantivy::{Index, ReloadPolicy, Searcher, TantivyDocument, Term};

use super::analyser::{USUAL, analyser};
use super::document::no_such_field;
use super::documents::Documents;
use crate::error::{Error, Result};
use crate::format::Input;
use crate::search::tantivy_0_27::host_error;
use crate::term::Lang;

/// The stored texts on which analysers are tried.
const SAMPLE: usize = 200;
/// An analyser that gives fewer of the index's own tokens would miss too many documents.
const LEAST_AGREEMENT: f32 = 0.8;
const ANALYSER: &str = "termbridge";

pub(super) fn open(path: &Path) -> Result<Index> {
    Index::open_in_dir(path).map_err(|cause| {
        Error::invalid(format!("cannot open {} as a tantivy 0.27 index: {cause}", path.display()))
    })
}

pub(super) fn searcher(index: &Index) -> Result<Searcher> {
    let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into();
    Ok(reader.map_err(host_error)?.searcher())
}

pub(super) fn fields<'a>(
    schema: &Schema,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<Field>> {
    let held = || schema.fields().map(|(_, entry)| entry.name());
    names
        .into_iter()
        .map(|name| schema.get_field(name).map_err(|_| no_such_field(name, held())))
        .collect()
}

/// Every field of tokenised text.
pub(super) fn text_fields(schema: &Schema) -> Vec<Field> {
    let is_text = |&field: &Field| analyser_name(schema, field).is_some_and(|name| name != "raw");
    schema.fields().map(|(field, _)| field).filter(is_text).collect()
}

fn analyser_name(schema: &Schema, field: Field) -> Option<&str> {
    let FieldType::Str(text) = schema.get_field_entry(field).field_type() else { return None };
    text.get_indexing_options().map(TextFieldIndexing::tokenizer)
}

/// An index stores only the name of a field's analyser. Where that is the application's own, this
/// registers the usual one that best gives the index's tokens from its stored text.
pub(super) fn imitate_analyser(searcher: &Searcher, field: Field, lang: &Lang) -> Result<()> {
    let tokenizers = searcher.index().tokenizers();
    let name = analyser_name(searcher.schema(), field);
    let Some(name) = name.filter(|name| tokenizers.get(name).is_none()) else { return Ok(()) };
    let texts = stored_sample(searcher, field).map_err(host_error)?;
    let mut best: Option<(f32, TextAnalyzer)> = None;
    for mut candidate in USUAL.map(|filters| analyser(lang, filters)) {
        let (mut tokens, mut known) = (0, 0);
        for text in &texts {
            candidate.token_stream(text).process(&mut |token| {
                tokens += 1;
                let documents = searcher.doc_freq(&Term::from_field_text(field, &token.text));
                known += usize::from(documents.is_ok_and(|documents| documents > 0));
            });
        }
        let agreement = if tokens == 0 { 1.0 } else { known as f32 / tokens as f32 };
        if best.as_ref().is_none_or(|&(held, _)| agreement > held) {
            best = Some((agreement, candidate));
        }
    }
    let (_, best) =
        best.filter(|&(agreement, _)| agreement >= LEAST_AGREEMENT).ok_or_else(|| {
            Error::invalid(format!(
                "the host's analyser {name} is none of the usual ones for {lang}; search from the \
             application that has it, or give the documents as JSON Lines"
            ))
        })?;
    tokenizers.register(name, best);
    Ok(())
}

fn stored_sample(searcher: &Searcher, field: Field) -> tantivy::Result<Vec<String>> {
    let mut texts = Vec::new();
    for segment in searcher.segment_readers() {
        let store = segment.get_store_reader(1)?;
        for document in store.iter::<TantivyDocument>(None).take(SAMPLE.saturating_sub(texts.len()))
        {
            let start = |text: &str| text[..text.floor_char_boundary(2000)].to_owned();
            texts.extend(document?.get_first(field).and_then(|value| value.as_str()).map(start));
        }
    }
    Ok(texts)
}

/// Indexes a file in memory. Returns the index, its text fields, and the field of the ids.
pub(super) fn index_file(
    input: &Input,
    lang: &Lang,
    names: &[&str],
    id: &str,
) -> Result<(Index, Vec<Field>, Field)> {
    let indexing =
        TextFieldIndexing::default().set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let text = TextOptions::from(STORED).set_indexing_options(indexing.set_tokenizer(ANALYSER));
    let mut schema = Schema::builder();
    // Numbers serve as names, since tantivy does not allow every name that JSON does.
    let fields: Vec<Field> =
        (0..names.len()).map(|at| schema.add_text_field(&at.to_string(), text.clone())).collect();
    let id_field = schema.add_text_field("id", STORED);
    let tokenizers = tantivy::tokenizer::TokenizerManager::default();
    tokenizers.register(ANALYSER, analyser(lang, USUAL[0]));
    let builder = Index::builder().schema(schema.build()).tokenizers(tokenizers);
    let mut writer =
        builder.single_segment_index_writer(RamDirectory::create(), 1 << 24).map_err(host_error)?;
    Documents::File(input).read(names, |document| {
        let mut indexed = tantivy::doc!(id_field => document.id(id)?);
        for (&field, name) in fields.iter().zip(names) {
            document.texts(name).for_each(|text| indexed.add_text(field, text));
        }
        writer.add_document(indexed).map_err(host_error)
    })?;
    Ok((writer.finalize().map_err(host_error)?, fields, id_field))
}
