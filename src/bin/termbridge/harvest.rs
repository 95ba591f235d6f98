//! `termbridge harvest`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use termbridge::{Host, Index, Lang, Passages, Result, Writer};

use crate::console::progress_bars;
use crate::inputs::TextArgs;
use crate::model::ModelArgs;
use crate::output::counted;
use crate::{Outcome, info, open};

/// Take the words of a host's documents as candidates, so that it can be searched with no glossary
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
    #[command(flatten)]
    model: ModelArgs,
}

// No doc comment: clap would make it the description of each command that flattens this.
#[derive(clap::Args)]
pub struct HostArgs {
    /// A tantivy folder, a .jsonl file of documents, or the URL of an OpenSearch index
    host: PathBuf,
    /// A name for the host, where several share the index and the language
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    collection: String,
    /// The Authorization header for OpenSearch, such as 'Bearer …', if the URL has no password
    #[arg(
        long,
        value_name = "HEADER",
        env = "TERMBRIDGE_HOST_AUTHORIZATION",
        hide_env_values = true
    )]
    authorization: Option<String>,
    #[command(flatten)]
    pub text: TextArgs,
}

impl HostArgs {
    pub fn open(&self, lang: &Lang, fields: &[String]) -> Result<Host> {
        let host = Host::open(self.text.input(&self.host), lang)?.collection(&self.collection);
        self.authorization.as_deref().into_iter().fold(host, Host::authorization).fields(fields)
    }
}

pub fn run(args: Args, offline: bool) -> Outcome {
    let host = args.host.open(&args.lang, &args.field)?.titles(args.titles);
    let host = host.min_documents(args.min_documents).passages(args.passages);
    let host = args.max_terms.map(usize::from).into_iter().fold(host, Host::max_terms);
    let host = args.id.into_iter().fold(host, Host::id);

    let mut writer = match open::is_index(&args.index) {
        true => args.model.writer_options(&args.index, offline)?.open(&args.index)?,
        false => Writer::options()
            .progress(progress_bars())
            .create(&args.index, args.model.resolve("labse", offline)?)?,
    };
    let terms = counted(host.harvest(&mut writer)?, "term");
    let report = writer.commit()?;
    let encoded = counted(report.encoded(), "term");
    if args.passages {
        let passages = counted(report.encoded_passages(), "passage");
        eprintln!("Harvested {terms}, encoded {encoded} and {passages}");
    } else {
        eprintln!("Harvested {terms}, encoded {encoded}");
        let pair = Index::open(&args.index)?.snapshot().pair(&args.lang, &args.lang);
        if pair.is_ok_and(|pair| Passages::of(pair, &args.host.collection).is_some()) {
            eprintln!(
                "note: the stored passages are as they were; --passages brings them up to date"
            );
        }
    }
    info::summarise("Now in", &args.index)
}
