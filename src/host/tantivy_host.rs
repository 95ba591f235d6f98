//! A tantivy index to search: another program's, or one made of a file.

use tantivy::directory::RamDirectory;
use tantivy::schema::{
    Field, FieldType, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::tokenizer::TokenizerManager;
use tantivy::{Index, ReloadPolicy, Searcher, SingleSegmentIndexWriter, TantivyDocument};

use super::document::{Document, FieldWatch, no_such_field, read_file};
use super::{Host, analyser};
use crate::error::{Error, Result};
use crate::format::Input;
use crate::remedy::Remedy;
use crate::search::tantivy_0_27::host_error;
use crate::term::Lang;

const ANALYSER: &str = "termbridge";

fn searcher(index: &Index) -> Result<Searcher> {
    let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into();
    Ok(reader.map_err(host_error)?.searcher())
}

pub(super) fn field(schema: &Schema, name: &str) -> Result<Field> {
    let held = schema.fields().map(|(_, entry)| entry.name());
    schema.get_field(name).map_err(|_| no_such_field(name, held))
}

/// Visits the stored fields of every document.
pub(super) fn read_stored(
    index: &Index,
    mut visit: impl FnMut(&Document<'_>) -> Result<()>,
) -> Result<()> {
    let searcher = searcher(index)?;
    for segment in searcher.segment_readers() {
        let store = segment.get_store_reader(1).map_err(host_error)?;
        for stored in store.iter::<TantivyDocument>(segment.alive_bitset()) {
            let json = tantivy::Document::to_json(&stored.map_err(host_error)?, searcher.schema());
            visit(&Document::new(&serde_json::from_str(&json).map_err(host_error)?))?;
        }
    }
    Ok(())
}

impl Host {
    /// The named fields of a tantivy index, or else all its fields of tokenised text, with a
    /// searcher that knows their analysers.
    pub(super) fn analysed_fields(&self, index: &Index) -> Result<(Searcher, Vec<Field>)> {
        let (mut index, schema) = (index.clone(), index.schema());
        let fields = self.field_names().map(|name| field(&schema, name));
        let mut fields = fields.collect::<Result<Vec<_>>>()?;
        if fields.is_empty() {
            fields.extend(text_fields(&schema).map(|(field, _)| field));
        }
        // Clones of an index share its analysers, and a clone of this host may state others.
        index.set_tokenizers(TokenizerManager::default());
        for &field in &fields {
            if let Some(name) = analyser_name(&schema, field)
                && index.tokenizers().get(name).is_none()
            {
                let steps = self.stated_steps(name).ok_or_else(|| {
                    Error::invalid(format!(
                        "the field {} has the application's analyser {name}, of which the index \
                         stores only the name; state its steps",
                        schema.get_field_name(field)
                    ))
                    .with_remedy(Remedy::Analyser)
                })?;
                index.tokenizers().register(name, analyser::from_steps(steps, &self.lang)?);
            }
        }
        Ok((searcher(&index)?, fields))
    }
}

/// The fields of tokenised text, with their names.
pub(super) fn text_fields(schema: &Schema) -> impl Iterator<Item = (Field, &str)> {
    let all = schema.fields().map(|(field, entry)| (field, entry.name()));
    all.filter(|&(field, _)| analyser_name(schema, field).unwrap_or("raw") != "raw")
}

fn analyser_name(schema: &Schema, field: Field) -> Option<&str> {
    let FieldType::Str(text) = schema.get_field_entry(field).field_type() else { return None };
    text.get_indexing_options().map(TextFieldIndexing::tokenizer)
}

/// A tantivy index in memory, of text fields and an id.
pub(crate) struct MemoryIndex {
    writer: SingleSegmentIndexWriter,
    fields: Vec<Field>,
    id: Field,
}

impl MemoryIndex {
    /// The analyser has these steps, or else the language's usual ones.
    pub fn new(fields: usize, lang: &Lang, steps: Option<&str>) -> Result<MemoryIndex> {
        let indexing =
            TextFieldIndexing::default().set_index_option(IndexRecordOption::WithFreqsAndPositions);
        let text = TextOptions::from(STORED).set_indexing_options(indexing.set_tokenizer(ANALYSER));
        let mut schema = Schema::builder();
        // Numbers serve as names, since tantivy does not allow every name that JSON does.
        let fields =
            (0..fields).map(|at| schema.add_text_field(&at.to_string(), text.clone())).collect();
        let id = schema.add_text_field("id", STORED);
        let (tokenizers, steps) =
            (TokenizerManager::default(), steps.unwrap_or(analyser::default_steps(lang)));
        tokenizers.register(ANALYSER, analyser::from_steps(steps, lang)?);
        let builder = Index::builder().schema(schema.build()).tokenizers(tokenizers);
        let writer = builder.single_segment_index_writer(RamDirectory::create(), 1 << 24);
        Ok(MemoryIndex { writer: writer.map_err(host_error)?, fields, id })
    }

    /// Adds the documents of a file, whose fields and id have these names.
    pub fn add(&mut self, file: &Input, names: &[&str], id: &str) -> Result<()> {
        let mut watch = FieldWatch::new(names.iter().map(|&name| name.to_owned()).collect());
        read_file(file, |document| {
            watch.note(document);
            let mut indexed = tantivy::doc!(self.id => document.id(id)?);
            for (&field, name) in self.fields.iter().zip(names) {
                document.texts(name).for_each(|text| indexed.add_text(field, text));
            }
            self.writer.add_document(indexed).map_err(host_error)
        })?;
        watch.finish().map_err(|error| file.blame(error))
    }

    /// Returns a searcher, the text fields, and the field of the ids.
    pub fn finish(self) -> Result<(Searcher, Vec<Field>, Field)> {
        Ok((searcher(&self.writer.finalize().map_err(host_error)?)?, self.fields, self.id))
    }
}
