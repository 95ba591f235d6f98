//! A search application's own tantivy index.

use tantivy::collector::TopDocs;
use tantivy::query::Query;
use tantivy::schema::{
    Field, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::tokenizer::{
    Language, LowerCaser, SimpleTokenizer, Stemmer, StopWordFilter, TextAnalyzer,
};
use tantivy::{DocAddress, Index, Searcher, TantivyDocument};
use termbridge::Pair;
use termbridge::tantivy_0_27::Parser;

pub struct Host {
    pub index: Index,
    pub body: Field,
    /// The same text, stored and not indexed.
    pub copy: Field,
    folder: tempfile::TempDir,
}

impl Host {
    /// It stems, and drops stop words.
    pub fn of(language: Language, documents: &[&str]) -> Host {
        let words = TextAnalyzer::builder(SimpleTokenizer::default()).filter(LowerCaser);
        let stems =
            words.filter(StopWordFilter::new(language).unwrap()).filter(Stemmer::new(language));
        Host::new(stems.build(), true, documents)
    }

    pub fn new(analyser: TextAnalyzer, is_stored: bool, documents: &[&str]) -> Host {
        let indexing = TextFieldIndexing::default().set_tokenizer("own");
        let text = TextOptions::default().set_indexing_options(
            indexing.set_index_option(IndexRecordOption::WithFreqsAndPositions),
        );
        let mut schema = Schema::builder();
        let body = schema.add_text_field("body", if is_stored { text.set_stored() } else { text });
        let (copy, folder) = (schema.add_text_field("copy", STORED), tempfile::tempdir().unwrap());
        let index = Index::create_in_dir(&folder, schema.build()).unwrap();
        index.tokenizers().register("own", analyser);
        let host = Host { index, body, copy, folder };
        host.change(documents, &[]);
        host
    }

    pub fn path(&self) -> &std::path::Path {
        self.folder.path()
    }

    /// Adds documents, and deletes those that have these tokens.
    pub fn change(&self, documents: &[&str], tokens: &[&str]) {
        let mut writer = self.index.writer_with_num_threads(1, 15_000_000).unwrap();
        for token in tokens {
            writer.delete_term(tantivy::Term::from_field_text(self.body, token));
        }
        for &text in documents {
            writer.add_document(tantivy::doc!(self.body => text, self.copy => text)).unwrap();
        }
        writer.commit().unwrap();
        writer.wait_merging_threads().unwrap();
    }

    pub fn searcher(&self) -> Searcher {
        self.index
            .reader_builder()
            .reload_policy(tantivy::ReloadPolicy::Manual)
            .try_into()
            .unwrap()
            .searcher()
    }

    pub fn parser(&self, pair: Pair) -> Parser {
        Parser::new(&self.index, vec![self.body], pair)
    }

    /// The texts of the documents found, best first.
    pub fn run(&self, query: &dyn Query) -> Vec<String> {
        let searcher = self.searcher();
        let best = searcher.search(query, &TopDocs::with_limit(100).order_by_score()).unwrap();
        self.texts(&searcher, &best)
    }

    pub fn texts(&self, searcher: &Searcher, found: &[(f32, DocAddress)]) -> Vec<String> {
        let text = |&(_, address)| {
            let document: TantivyDocument = searcher.doc(address).unwrap();
            document.get_first(self.copy).unwrap().as_str().unwrap().to_owned()
        };
        found.iter().map(text).collect()
    }

    pub fn search(&self, parser: &Parser, text: &str) -> Vec<String> {
        self.run(&*parser.parse(text).unwrap())
    }
}
