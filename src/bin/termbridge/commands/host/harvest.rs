//! `termbridge harvest`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use termbridge::{Lang, Passages};

use crate::args::{HostArgs, MemoryArgs, ModelArgs};
use crate::outcome::Outcome;
use crate::print;

/// Learn the words of your documents, so that queries can be translated to them
///
/// Run it again after the documents change: it encodes what is new, and drops what is gone. If
/// that is over half of the words, it stops, and asks for --update or --replace.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge harvest words.tb documents/ --lang fr --field title --field body --titles title
  termbridge harvest words.tb http://localhost:9200/shop --lang de --passages --id _id
  termbridge harvest words.tb changed.jsonl --lang de --update --id sku --delete sold-out.txt
  termbridge harvest words.tb products.jsonl --lang de --from en")]
pub struct Args {
    /// The termbridge index, which is made if it is missing
    index: PathBuf,
    #[command(flatten)]
    host: HostArgs,
    /// The language of the documents
    #[arg(long)]
    lang: Lang,
    /// A field whose words to take [default: every field of text]
    #[arg(long, value_name = "NAME")]
    field: Vec<String>,
    /// A short, stored field whose values to take whole
    #[arg(long, value_name = "NAME")]
    titles: Vec<String>,
    /// Also encode the start of each document, so that searches can be reranked
    #[arg(long, requires = "id")]
    passages: bool,
    /// The stored field that tells the documents apart
    #[arg(long, value_name = "NAME")]
    id: Option<String>,
    /// Add these documents, and leave the others alone
    #[arg(long, requires = "id")]
    update: bool,
    /// A file with the ids of the documents that are gone, one a line
    #[arg(long, value_name = "FILE", requires = "update", conflicts_with = "replace")]
    delete: Option<PathBuf>,
    /// Make the collection hold just these documents, however few they are
    #[arg(long, conflicts_with = "update")]
    replace: bool,
    /// Also prepare to answer queries in this language with no model. Give it once for each
    #[arg(long, value_name = "LANG")]
    from: Vec<Lang>,
    /// Leave out the words that fewer documents have
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_documents: u32,
    /// Take only so many words, the commonest, and as many titles [default: 200000]
    #[arg(long, value_name = "N")]
    max_terms: Option<NonZeroUsize>,
    /// Encode many words with the model's first layers alone, as `build --fast` does
    #[arg(long)]
    fast: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    memory: MemoryArgs,
}

pub fn run(args: Args) -> Outcome {
    let host = args.host.open(&args.lang, &args.field)?.titles(args.titles);
    let mut host =
        host.min_documents(args.min_documents).passages(args.passages).replace(args.replace);
    if let Some(most) = args.max_terms {
        host = host.max_terms(most.get());
    }
    if let Some(id) = &args.id {
        host = host.id(id);
    }
    let deleted = args.delete.map(|file| args.host.access.text.input(&file).ids()).transpose()?;

    let mut writer = args.model.open_or_create(&args.index, |options| {
        args.memory.limit(if args.fast { options.fast(true) } else { options })
    })?;
    let harvested = if args.update {
        let deleted = Vec::from_iter(deleted.iter().flatten().map(String::as_str));
        let read = host.update(&mut writer, &deleted)?;
        for field in read.missing_fields {
            report!("note: none of these documents has the field {field}");
        }
        print::counted(read.documents, "document")
    } else {
        print::counted(host.harvest(&mut writer)?, "term")
    };
    args.from.iter().try_for_each(|lang| writer.prepare_queries(lang))?;
    let report = writer.commit()?;
    print::warn(&report);
    let encoded = print::counted(report.encoded(), "term");
    let pair = writer.snapshot().pair(&args.lang, &args.lang);
    let has_passages =
        pair.is_ok_and(|pair| Passages::of(pair, &args.host.access.collection).is_some());
    if has_passages && args.id.is_some() {
        let passages = print::counted(report.encoded_passages(), "passage");
        report!("Harvested {harvested}, encoded {encoded} and {passages}");
    } else {
        report!("Harvested {harvested}, encoded {encoded}");
        if has_passages {
            report!("note: the stored passages are as they were; --id brings them up to date");
        }
    }
    print::summarise("Now in", &args.index)
}
