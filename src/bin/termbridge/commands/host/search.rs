//! `termbridge search`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde_json::json;
use termbridge::eval::Judgements;
use termbridge::{ExpandOptions, Found, HostSearch};

use crate::args::{Format, HostArgs, PairArgs};
use crate::outcome::Outcome;
use crate::print;

/// Search documents with queries in another language, or measure how well that works
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge search words.tb shop.jsonl --from en --to de --field name^2 --field text --id sku 'running shoes'
  termbridge search words.tb shop.jsonl --from en --to de --field name --id sku --judgements clicks.tsv")]
pub struct Args {
    #[command(flatten)]
    pair: PairArgs,
    #[command(flatten)]
    host: HostArgs,
    /// They may have "phrases", +required and -excluded words
    #[arg(value_name = "QUERY", required_unless_present_any = ["input", "judgements"])]
    queries: Vec<String>,
    /// A file of queries, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// A field to search
    #[arg(long, value_name = "NAME[^BOOST]", required = true)]
    field: Vec<String>,
    /// The stored field that tells the documents apart
    #[arg(long, value_name = "NAME")]
    id: String,
    /// The most documents for each query
    #[arg(short, value_name = "N", default_value = "10")]
    k: NonZeroUsize,
    /// Score the queries of this file, which has a query, a tab and a relevant id on each line
    #[arg(long, value_name = "FILE")]
    judgements: Option<PathBuf>,
    /// Count the matches, and require every word unless fewer than N documents have them all
    #[arg(long, value_name = "N", conflicts_with_all = ["judgements", "all_words"])]
    enough: Option<usize>,
    /// Do not rerank by passages, where the index has them
    #[arg(long)]
    no_passages: bool,
    /// Read the best N matches with a cross-encoder, and order them by it too [default: 20]
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "20")]
    rerank: Option<NonZeroUsize>,
    /// The cross-encoder: the preset, or a folder that `model fetch mmarco --to` wrote
    #[arg(long, value_name = "mmarco|DIR", default_value = "mmarco", requires = "rerank")]
    reranker: String,
    #[command(flatten)]
    options: ExpandOptions,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(mut args: Args) -> Outcome {
    if let Some(path) = &args.input {
        args.queries.extend(args.host.access.text.input(path).queries()?);
    }
    let judgements =
        args.judgements.map(|path| Judgements::read(args.host.access.text.input(&path)));
    let model = args.pair.model.clone();
    let (judgements, pair) = (judgements.transpose()?, args.pair.open_for_search()?);
    let mut host =
        args.host.open(pair.target(), &args.field)?.id(args.id).passages(!args.no_passages);
    if let Some(depth) = args.rerank {
        host = host.reranker(model.cross_encoder(&args.reranker)?.with_depth(depth.get()));
    }
    let search = host.search(pair, args.options)?;
    match judgements {
        Some(all) if args.queries.is_empty() => print_relevance(&search, &all, args.format),
        Some(all) => print_relevance(&search, &all.only(&args.queries), args.format),
        None => print_matches(&search, &args.queries, args.k.get(), args.enough, args.format),
    }
}

fn print_matches(
    search: &HostSearch,
    queries: &[String],
    limit: usize,
    enough: Option<usize>,
    format: Format,
) -> Outcome {
    let (out, mut rows) = (&mut print::stdout(), Vec::new());
    for query in queries {
        let Found { hits: found, expansion, count, relaxed, .. } =
            search.find(query, limit, enough)?;
        print::shortfalls(&expansion);
        if let Some(count) = count.filter(|_| format != Format::Jsonl) {
            let words = if relaxed { "some of the words" } else { "every word" };
            report!("{query}: {} with {words}", print::counted(count, "document"));
        }
        match format {
            Format::Tsv => {
                found.iter().try_for_each(|(id, _)| print::write_tsv(out, &[query, id]))?
            }
            Format::Jsonl => {
                let hit = |(id, score): &(String, f32)| json!({"id": id, "score": print::decimal(*score)});
                let hits: Vec<_> = found.iter().map(hit).collect();
                let mut line = json!({"query": query, "hits": hits});
                if let Some(count) = count {
                    (line["count"], line["relaxed"]) = (count.into(), relaxed.into());
                }
                if let Some(degraded) = expansion.degraded {
                    line["degraded"] = json!(degraded);
                }
                print::write_json(out, &line)?;
            }
            Format::Table if found.is_empty() => {
                rows.push(vec![query.clone(), "(none)".to_owned()])
            }
            Format::Table => {
                let mut shown = query.clone();
                let row = |(id, score)| vec![std::mem::take(&mut shown), id, format!("{score:.3}")];
                rows.extend(found.into_iter().map(row));
            }
        }
    }
    out.flush()?;
    print::table(&["query", "id", "score"], &rows)
}

fn print_relevance(search: &HostSearch, judgements: &Judgements, format: Format) -> Outcome {
    let own = if search.has_passages() { "termbridge with passages" } else { "termbridge" };
    let translated = judgements.evaluate(|query, limit| {
        let found = search.find(query, limit, None)?;
        print::shortfalls(&found.expansion);
        Ok(found.hits)
    })?;
    let untranslated = judgements.evaluate(|query, limit| search.untranslated(query, limit))?;
    if translated.queries == 0 {
        return Err("none of the queries is judged; leave them out to run those that are".into());
    }
    if translated.recall == 0.0 && untranslated.recall == 0.0 {
        report!(
            "note: no judged document was found; check that the judgements have the ids in --id"
        );
    }
    if format == Format::Jsonl {
        return print::json(&[json!({"translated": translated, "untranslated": untranslated})]);
    }
    let header = ["search", "queries", "MRR@10", "recall@10", "nDCG@10"];
    let rows = [(own, translated), ("untranslated", untranslated)];
    Ok(format.write(print::stdout(), &header, &rows, |&(name, figures)| {
        let [mrr, recall, ndcg] =
            [figures.mrr, figures.recall, figures.ndcg].map(|x| format!("{x:.3}"));
        vec![name.to_owned(), figures.queries.to_string(), mrr, recall, ndcg]
    })?)
}
