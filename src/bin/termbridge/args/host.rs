//! The flags that name a host.

use std::path::{Path, PathBuf};

use termbridge::{Host, Lang, Result};

use super::files::TextArgs;

#[derive(clap::Args)]
pub struct HostArgs {
    /// A tantivy folder, a .jsonl file of documents, or the URL of an OpenSearch index
    host: PathBuf,
    #[command(flatten)]
    pub access: HostAccessArgs,
}

impl HostArgs {
    pub fn open(&self, lang: &Lang, fields: &[String]) -> Result<Host> {
        self.access.open(&self.host, lang, fields)
    }
}

#[derive(clap::Args)]
pub struct HostAccessArgs {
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
    /// The PEM file of the authority that signed OpenSearch's certificate, if the system lacks it
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    #[command(flatten)]
    pub text: TextArgs,
}

impl HostAccessArgs {
    pub fn open(&self, host: &Path, lang: &Lang, fields: &[String]) -> Result<Host> {
        let mut host = Host::open(self.text.input(host), lang)?.collection(&self.collection);
        if let Some(header) = &self.authorization {
            host = host.authorization(header);
        }
        if let Some(file) = &self.ca_file {
            host = host.certificate_authority(file)?;
        }
        self.analyser.iter().try_fold(host.fields(fields)?, |host, steps| host.analyser(steps))
    }
}
