//! Times translated queries on a million documents, beside tantivy's own parser.
//!
//! The documents are made of stretches of real text, and of phrases that are drawn by Zipf's law.
//! docs/benchmarks.md has the command.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use tantivy::collector::{Count, TopDocs};
use tantivy::query::{Query, QueryParser};
use tantivy::schema::{IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Language, LowerCaser, SimpleTokenizer, Stemmer, TextAnalyzer};
use termbridge::tantivy_0_27::{Harvest, Parser};
use termbridge::{Basis, ExpandOptions, Expander, Preset, Writer};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[derive(clap::Parser)]
struct Args {
    /// Where the host and its harvest are made, and kept for the next run
    folder: PathBuf,
    /// German phrases, one a line
    #[arg(long)]
    phrases: PathBuf,
    /// JSON Lines files whose `body` is German text
    #[arg(long, num_args = 1.., required = true)]
    texts: Vec<PathBuf>,
    /// Files of English queries, one a line
    #[arg(long, num_args = 1.., required = true)]
    queries: Vec<PathBuf>,
    #[arg(long, default_value_t = 1_000_000)]
    documents: usize,
    #[arg(long, default_value = "labse")]
    model: String,
    /// `cargo bench` passes it
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Outcome {
    let args: Args = clap::Parser::parse();
    let host = open_host(&args)?;
    let (fields, searcher) =
        (Vec::from_iter(host.schema().fields().map(|(field, _)| field)), host.reader()?.searcher());
    let folder = args.folder.join("words.tb");
    if !folder.exists() {
        let start = Instant::now();
        let mut writer = Writer::create(&folder, args.model.parse::<Preset>()?.fetch()?)?;
        let terms = Harvest::new("de", fields.clone()).run(&searcher, &mut writer)?;
        writer.commit()?;
        eprintln!("harvested {terms} words in {:.0?}", start.elapsed());
    }

    // The cache takes the model out of the timings: each query is run once before it is timed.
    let index = termbridge::Index::options().phrase_cache(1 << 20).open(&folder)?;
    let (pair, options) = (index.snapshot().pair("en", "de")?, ExpandOptions::default());
    let expander = Expander::new(pair.clone()).options(options.clone());
    let parser = Parser::new(&host, fields.clone(), pair).boost(fields[0], 2.0).options(options);
    let mut own_parser = QueryParser::for_index(&host, fields.clone());
    own_parser.set_field_boost(fields[0], 2.0);
    let top = || TopDocs::with_limit(10).order_by_score();

    let names = ["tantivy", "termbridge", "of which expansion", "termbridge, unpruned"];
    let (mut all, mut texts) = (names.map(|_| Vec::new()), Vec::new());
    println!("queries\tsearch\tmedian ms\t99th percentile ms\tmedian over tantivy's");
    for path in &args.queries {
        texts.clear();
        for query in fs::read_to_string(path)?.lines() {
            texts.push((query.to_owned(), word_for_word(&expander, query)?));
        }
        let mut times = names.map(|_| Vec::new());
        for round in 0..2 {
            for (english, german) in &texts {
                let own = || -> Box<dyn Query> { own_parser.parse_query_lenient(german).0 };
                let (_, own) = timed(|| Ok(searcher.search(&own(), &top())?))?;
                let (best, pruned) =
                    timed(|| Ok(searcher.search(&parser.parse(english)?, &top())?))?;
                let (_, expansion) = timed(|| Ok(expander.expand(english)?))?;
                let ((_, expected), whole) =
                    timed(|| Ok(searcher.search(&parser.parse(english)?, &(Count, top()))?))?;
                assert_eq!(best, expected, "pruning changed the top ten of {english:?}");
                for (times, time) in times.iter_mut().zip([own, pruned, expansion, whole]) {
                    times.extend((round > 0).then_some(time));
                }
            }
        }
        all.iter_mut().zip(&times).for_each(|(all, times)| all.extend(times));
        report(&path.display().to_string(), names, times);
    }
    report("all", names, all);
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, 1e3 * start.elapsed().as_secs_f64()))
}

fn report(queries: &str, names: [&str; 4], mut times: [Vec<f64>; 4]) {
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let at = |times: &[f64], percent: usize| times[times.len() * percent / 100];
    for (name, own) in names.iter().zip(&times) {
        let (median, ratio) = (at(own, 50), at(own, 50) / at(&times[0], 50));
        println!("{queries}\t{name}\t{median:.2}\t{:.2}\t{ratio:.1}", at(own, 99));
    }
}

/// A query of as many words in the documents' language: each word's best translation.
fn word_for_word(expander: &Expander, query: &str) -> Outcome<String> {
    let mut words = Vec::new();
    for word in query.split_whitespace() {
        let spans = expander.expand(word)?.spans;
        let mut alternatives = spans.iter().flat_map(|span| &span.alternatives);
        let best = alternatives.find(|one| one.basis == Basis::Suggested);
        words.push(best.map_or(word, |one| &one.text).replace(|c: char| !c.is_alphanumeric(), ""));
    }
    Ok(words.join(" "))
}

fn open_host(args: &Args) -> Outcome<tantivy::Index> {
    let indexing =
        TextFieldIndexing::default().set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let text = TextOptions::from(STORED).set_indexing_options(indexing.set_tokenizer("german"));
    let mut schema = Schema::builder();
    let [title, body] = ["title", "body"].map(|name| schema.add_text_field(name, text.clone()));
    let folder = args.folder.join("host");
    fs::create_dir_all(&folder)?;
    let host = tantivy::Index::open_or_create(
        tantivy::directory::MmapDirectory::open(folder)?,
        schema.build(),
    )?;
    let words = TextAnalyzer::builder(SimpleTokenizer::default()).filter(LowerCaser);
    host.tokenizers().register("german", words.filter(Stemmer::new(Language::German)).build());
    if host.searchable_segment_ids()?.is_empty() {
        let phrases = fs::read_to_string(&args.phrases)?;
        let phrases: Vec<&str> = phrases.lines().collect();
        let texts =
            args.texts.iter().map(|path| words_of(path)).collect::<Outcome<Vec<_>>>()?.concat();
        let (mut rng, mut writer) =
            (fastrand::Rng::with_seed(1), host.writer_with_num_threads(1, 1 << 30)?);
        for _ in 0..args.documents {
            // Zipf and Mandelbrot: the chance of the phrase of rank r goes by 1 / (r + 100).
            let mut phrase = || {
                phrases
                    [(100.0 * (1.0 + phrases.len() as f64 / 100.0).powf(rng.f64())) as usize - 100]
            };
            let (name, mut parts) = (phrase(), vec![phrase(), phrase(), phrase()]);
            for _ in 0..rng.usize(1..6) {
                parts.extend(
                    texts[rng.usize(..texts.len() - 10)..][..10].iter().map(String::as_str),
                );
            }
            writer.add_document(tantivy::doc!(title => name, body => parts.join(" ")))?;
        }
        writer.commit()?;
        writer.wait_merging_threads()?;
    }
    Ok(host)
}

fn words_of(path: &Path) -> Outcome<Vec<String>> {
    let mut words = Vec::new();
    for line in fs::read_to_string(path)?.lines() {
        let document: serde_json::Value = line.parse()?;
        words.extend(
            document["body"].as_str().unwrap_or_default().split_whitespace().map(str::to_owned),
        );
    }
    Ok(words)
}
