//! `termbridge serve`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use termbridge::{Index, Lang, Server, ServerOptions};

use crate::args::{HostAccessArgs, ModelArgs};
use crate::outcome::Outcome;
use crate::print;

const SIGNAL_POLL: Duration = Duration::from_millis(50);

/// Answer over HTTP, with a page to keep the termbase, review, check translations and try queries
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge serve wind.tb --writable
  termbridge serve words.tb --documents shop.jsonl --lang de --field name^2 --field text --id sku
  termbridge serve wind.tb --listen 0.0.0.0:7700 --token-file token.txt")]
pub struct Args {
    /// The index. With --writable, a new path starts an empty termbase
    index: PathBuf,
    /// Where to listen. Port 0 is any free one, and any address but loopback needs a token
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7700")]
    listen: String,
    /// Take decisions, changes to concepts, and documents to harvest
    #[arg(long)]
    writable: bool,
    /// A file with the token that callers must send as `Authorization: Bearer TOKEN`
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// A name under which a proxy offers the server
    #[arg(long, value_name = "NAME[:PORT]")]
    allow_host: Vec<String>,
    /// How many requests of each kind may wait, before more get a 503
    #[arg(long, value_name = "N", default_value_t = 256)]
    queue: usize,
    /// How long a connection may be idle. Make it longer than a load balancer's own
    #[arg(long, value_name = "SECONDS", default_value = "10")]
    idle_timeout: NonZeroU64,
    /// Score /v1/rerank with a cross-encoder
    #[arg(long)]
    rerank: bool,
    /// The cross-encoder: the preset, or a folder that `model fetch mmarco --to` wrote
    #[arg(long, value_name = "mmarco|DIR", default_value = "mmarco", requires = "rerank")]
    reranker: String,
    /// Documents to try queries on: a tantivy folder, a .jsonl file, or the URL of an OpenSearch index
    #[arg(long, value_name = "HOST", requires_all = ["lang", "field", "id"])]
    documents: Option<PathBuf>,
    /// The language of the documents
    #[arg(long, value_name = "LANG", requires = "documents")]
    lang: Option<Lang>,
    /// A field of the documents to search and show. The first is their title
    #[arg(long, value_name = "NAME[^BOOST]", requires = "documents")]
    field: Vec<String>,
    /// The stored field that tells the documents apart
    #[arg(long, value_name = "NAME", requires = "documents")]
    id: Option<String>,
    #[command(flatten)]
    host: HostAccessArgs,
    /// Log no requests
    #[arg(long)]
    quiet: bool,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Outcome {
    let mut options =
        Server::options().listen(args.listen).writable(args.writable).queue(args.queue);
    options = options.idle_timeout(Duration::from_secs(args.idle_timeout.get()));
    if args.rerank {
        options = options.cross_encoder(args.model.cross_encoder(&args.reranker)?);
    }
    if let Some(path) = &args.token_file {
        let token = std::fs::read_to_string(path)
            .map_err(|cause| format!("cannot read the token in {}: {cause}", path.display()))?;
        options = options.token(token.trim_start_matches('\u{feff}').trim());
    }
    if let (Some(host), Some(lang), Some(id)) = (&args.documents, &args.lang, args.id) {
        options = options.documents(args.host.open(host, lang, &args.field)?.id(id).passages(true));
    }
    if args.writable && !Index::exists(&args.index) {
        args.model.open_or_create(&args.index, |options| options)?.commit()?;
        report!("Started an empty termbase in {}", args.index.display());
    }
    let options = args.allow_host.into_iter().fold(options, ServerOptions::allow_host);
    let options = if args.quiet { options } else { options.log(|line| report!("{line}")) };
    let model = args.model.for_search(&args.index)?;
    until_stopped(options, model.open_options(&args.index)?.open(&args.index)?)
}

/// Serves until SIGTERM or Ctrl-C. The first signal lets the requests finish, and a second ends the
/// process.
pub fn until_stopped(options: ServerOptions, index: Index) -> Outcome {
    let server = options.start(index)?;
    let is_stopping = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, 128 + signal, is_stopping.clone())?;
        flag::register(signal, is_stopping.clone())?;
    }
    print::lines([format!("listening on http://{}", server.address())])?;
    while !is_stopping.load(Ordering::Relaxed) {
        std::thread::sleep(SIGNAL_POLL);
    }
    Ok(())
}
