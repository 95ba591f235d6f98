//! The flags that name a host, and those that say how queries are expanded for it.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use termbridge::{ExpandOptions, Host, Lang, Result};

use super::files::TextArgs;
use super::values::probability;

#[derive(clap::Args)]
pub struct HostArgs {
    /// A tantivy folder, a .jsonl file of documents, or the URL of an OpenSearch index
    host: PathBuf,
    /// A name for the host, where several share the index and the language
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    pub collection: String,
    /// The steps of a tantivy index's own analyser, in order: any of lowercase,stop,stem,ascii
    #[arg(long, value_name = "[NAME=]STEPS")]
    analyser: Vec<String>,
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
        let mut host = Host::open(self.text.input(&self.host), lang)?.collection(&self.collection);
        if let Some(header) = &self.authorization {
            host = host.authorization(header);
        }
        self.analyser.iter().try_fold(host.fields(fields)?, |host, steps| host.analyser(steps))
    }
}

#[derive(clap::Args)]
pub struct ExpandArgs {
    /// Require every word but the stop words
    #[arg(long)]
    all_words: bool,
    /// Run the model on the whole query even if its words are stored, as `search` does
    #[arg(long)]
    context: bool,
    /// Leave out the alternatives that weigh less
    #[arg(long, value_name = "W", value_parser = probability, default_value_t = 0.0)]
    min_weight: f32,
    /// Keep only so many alternatives for each span
    #[arg(long, value_name = "N")]
    max_alternatives: Option<NonZeroUsize>,
    /// Use only approved translations and the query's own words
    #[arg(long)]
    approved_only: bool,
    /// A word or a name that is not to be translated
    #[arg(long, value_name = "WORD")]
    keep: Vec<String>,
}

impl ExpandArgs {
    pub fn options(self) -> ExpandOptions {
        let options = ExpandOptions::default()
            .all_words(self.all_words)
            .context(self.context)
            .min_weight(self.min_weight)
            .approved_only(self.approved_only)
            .keep(self.keep);
        self.max_alternatives
            .map(usize::from)
            .into_iter()
            .fold(options, ExpandOptions::max_alternatives)
    }
}
