//! `termbridge harvest`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use termbridge::{Lang, Passages};

use crate::args::{HostArgs, MemoryArgs, ModelArgs};
use crate::outcome::Outcome;
use crate::print;

/// Learn the words of your documents, so that queries can be translated to them
///
/// Run it again after the documents change: it encodes what is new, and drops what is gone.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge harvest words.tb documents/ --lang fr --field title --field body --titles title
  termbridge harvest words.tb http://localhost:9200/shop --lang de --passages --id _id")]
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
    let mut host = host.min_documents(args.min_documents).passages(args.passages);
    if let Some(most) = args.max_terms {
        host = host.max_terms(most.get());
    }
    if let Some(id) = args.id {
        host = host.id(id);
    }

    let mut writer = args.model.open_or_create(&args.index, |options| {
        args.memory.limit(if args.fast { options.fast(true) } else { options })
    })?;
    let terms = print::counted(host.harvest(&mut writer)?, "term");
    let report = writer.commit()?;
    let encoded = print::counted(report.encoded(), "term");
    if args.passages {
        let passages = print::counted(report.encoded_passages(), "passage");
        report!("Harvested {terms}, encoded {encoded} and {passages}");
    } else {
        report!("Harvested {terms}, encoded {encoded}");
        let pair = writer.snapshot().pair(&args.lang, &args.lang);
        if pair.is_ok_and(|pair| Passages::of(pair, &args.host.collection).is_some()) {
            report!(
                "note: the stored passages are as they were; --passages brings them up to date"
            );
        }
    }
    print::summarise("Now in", &args.index)
}
