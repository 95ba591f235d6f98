//! Search documents in one language with queries in another, with no glossary.
//!
//! ```sh
//! cargo run --release --example cross_search -- --from en --to fr docs.jsonl queries.txt
//! ```
//!
//! Each line of the documents is `{"id": …, "title": …, "body": …}`, and a title may be empty. The output has a query, a tab
//! and a document's id on each line, ten for each query.

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use tantivy::TantivyDocument;
use tantivy::collector::TopDocs;
use tantivy::query::{Query, QueryParser};
use tantivy::schema::{IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value};
use tantivy::tokenizer::{Language, LowerCaser, SimpleTokenizer, Stemmer, TextAnalyzer};
use termbridge::tantivy_0_27::{Harvest, Parser, Rerank};
use termbridge::{CrossEncoder, ExpandOptions, Lang, Model, Passages, Preset, Writer};

#[derive(clap::Parser)]
struct Args {
    /// The language of the queries, or auto
    #[arg(long)]
    from: String,
    /// The language of the documents
    #[arg(long)]
    to: Lang,
    /// Harvest the words, and not the titles
    #[arg(long)]
    words_only: bool,
    /// Harvest passages too, and rerank the best matches by them
    #[arg(long)]
    passages: bool,
    /// Read the best N matches with a cross-encoder [default: 20]
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "20")]
    rerank: Option<usize>,
    /// A dictionary or a translation memory to learn from. Give it once for each
    #[arg(long, value_name = "FILE")]
    background: Vec<PathBuf>,
    /// Take the last word of a query as perhaps unfinished
    #[arg(long)]
    prefix: bool,
    /// Run the model only for a query with a word that is not stored
    #[arg(long)]
    no_context: bool,
    /// The encoder
    #[arg(long, default_value = "labse")]
    model: String,
    /// Keep the termbridge index here, so that the next run has nothing to encode
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Leave the queries untranslated, for comparison
    #[arg(long)]
    plain: bool,
    documents: PathBuf,
    queries: PathBuf,
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Args = clap::Parser::parse();

    // 1. The host: an ordinary tantivy index, which knows nothing of termbridge.
    let indexing = TextFieldIndexing::default().set_tokenizer("documents");
    let text = TextOptions::from(STORED)
        .set_indexing_options(indexing.set_index_option(IndexRecordOption::WithFreqsAndPositions));
    let mut schema = Schema::builder();
    let id = schema.add_text_field("id", STORED);
    let title = schema.add_text_field("title", text.clone());
    let body = schema.add_text_field("body", text);
    let host = tantivy::Index::create_in_ram(schema.build());
    host.tokenizers().register("documents", analyser(&args.to));

    let mut indexer = host.writer_with_num_threads(1, 100_000_000)?;
    for line in fs::read_to_string(&args.documents)?.lines().filter(|line| !line.trim().is_empty())
    {
        let fields: serde_json::Value = line.parse()?;
        let text = |name| match &fields[name] {
            serde_json::Value::String(text) => text.clone(),
            serde_json::Value::Null => String::new(),
            other => other.to_string(),
        };
        indexer.add_document(
            tantivy::doc!(id => text("id"), title => text("title"), body => text("body")),
        )?;
    }
    indexer.commit()?;
    let searcher = host.reader()?.searcher();

    // 2. Give termbridge the host's words and titles. They are all that a query can be translated
    //    to. A glossary could join them here, with `writer.import`.
    let temporary = tempfile::tempdir()?;
    let folder = args.keep.unwrap_or_else(|| temporary.path().join("words.tb"));
    let mut writer = match folder.exists() {
        true => Writer::open(&folder)?,
        false => Writer::create(&folder, args.model.parse::<Preset>()?.fetch()?)?,
    };
    let titles = if args.words_only { vec![] } else { vec![title] };
    let harvest = Harvest::new(&args.to, vec![title, body]).titles(titles);
    let harvest = if args.passages { harvest.passages(id) } else { harvest };
    harvest.run(&searcher, &mut writer)?;
    // A kept index would go on using the background of an earlier run.
    for name in writer.snapshot().background_names() {
        writer.remove_background(name)?;
    }
    for file in &args.background {
        writer.add_background(file)?;
    }
    writer.commit()?;

    // 3. Parse with termbridge's parser in place of tantivy's. A server loads the model at its start.
    let threads = Arc::new(rayon::ThreadPoolBuilder::new().build()?);
    let index = termbridge::Index::options().thread_pool(threads.clone()).open(&folder)?;
    index.warm_up()?;
    let pair = index.snapshot().pair(&args.from, &args.to)?;
    let passages = Passages::of(pair.clone(), "").filter(|_| args.passages);
    let reader = match args.rerank {
        Some(depth) => Some(
            CrossEncoder::new(Model::mmarco().fetch()?)?.with_depth(depth).thread_pool(threads),
        ),
        None => None,
    };
    let options = ExpandOptions::default().context(!args.no_context).prefix(args.prefix);
    // Harvested titles already favour their field.
    let boost = if args.words_only { 2.0 } else { 1.25 };
    let parser = Parser::new(&host, vec![title, body], pair).boost(title, boost).options(options);
    let untranslated = QueryParser::for_index(&host, vec![title, body]);

    // 4. The result is a query like any other.
    let mut times = Vec::new();
    for text in fs::read_to_string(&args.queries)?.lines().filter(|line| !line.trim().is_empty()) {
        let start = Instant::now();
        let query: Box<dyn Query> = if args.plain {
            untranslated.parse_query_lenient(text).0
        } else {
            parser.parse(text)?
        };
        let rerank = match (&passages, &reader) {
            (Some(passages), Some(reader)) => {
                Some(Rerank::new(passages, text, id, 10)?.then(reader))
            }
            (Some(passages), None) => Some(Rerank::new(passages, text, id, 10)?),
            (None, Some(reader)) => Some(Rerank::new(reader, text, id, 10)?),
            (None, None) => None,
        };
        let best = match rerank {
            Some(rerank) => searcher.search(&query, &rerank.texts(vec![title, body]))?,
            None => searcher.search(&query, &TopDocs::with_limit(10).order_by_score())?,
        };
        times.push(start.elapsed());
        for (_, address) in best {
            let document: TantivyDocument = searcher.doc(address)?;
            println!(
                "{text}\t{}",
                document.get_first(id).and_then(|id| id.as_str()).unwrap_or_default()
            );
        }
    }
    times.sort();
    eprintln!(
        "median time of a query: {:.2?}",
        times.get(times.len() / 2).copied().unwrap_or_default()
    );
    Ok(())
}

/// What a host in this language would have chosen.
fn analyser(lang: &Lang) -> TextAnalyzer {
    if lang.language() == "zh" {
        return TextAnalyzer::builder(tantivy_jieba::JiebaTokenizer::new())
            .filter(LowerCaser)
            .build();
    }
    let words = TextAnalyzer::builder(SimpleTokenizer::default()).filter(LowerCaser);
    let name = isolang::Language::from_639_1(lang.language()).map_or("", |known| known.to_name());
    match serde_json::from_value::<Language>(name.into()) {
        Ok(language) => words.filter(Stemmer::new(language)).build(),
        Err(_) => words.build(),
    }
}
