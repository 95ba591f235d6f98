//! The flags of the commands that read an index in one direction.

use std::path::PathBuf;

use termbridge::{Lang, Pair, Ranking, Result};

use super::model::ModelArgs;

#[derive(clap::Args)]
pub struct PairArgs {
    /// The index
    pub index: PathBuf,
    /// The language to translate from. For a search, auto finds each query's own
    #[arg(long, value_name = "LANG", required = true, value_parser = source)]
    from: Option<String>,
    /// The language to translate to
    #[arg(long, value_name = "LANG")]
    to: Lang,
    /// How to order suggestions
    #[arg(long, value_name = "auto|cosine|csls|isf", default_value_t)]
    rank: Ranking,
    /// Scan every vector instead of walking the graph
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    pub model: ModelArgs,
}

fn source(tag: &str) -> Result<String> {
    if tag == Pair::AUTO {
        Ok(tag.to_owned())
    } else {
        tag.parse().map(|lang: Lang| lang.to_string())
    }
}

impl PairArgs {
    pub fn open(self) -> Result<Pair> {
        // Only a search takes `auto`.
        self.from.as_deref().map(str::parse::<Lang>).transpose()?;
        let (pair, has_source) = self.open_quietly()?;
        if !has_source {
            report!(
                "note: the index has no terms in {}, so nothing is approved and suggestions go by cosine",
                pair.source()
            );
        }
        Ok(pair)
    }

    pub fn open_for_search(mut self) -> Result<Pair> {
        self.model = self.model.for_search(&self.index)?;
        Ok(self.open_quietly()?.0)
    }

    /// Opens the pair without printing a note, and tells whether the index has the source language.
    fn open_quietly(self) -> Result<(Pair, bool)> {
        let snapshot = self.model.snapshot(&self.index)?;
        let first = || {
            snapshot.concepts().next()?.ok()?.terms().first().map(|term| term.lang().to_string())
        };
        let from = self.from.or_else(first).unwrap_or(self.to.to_string());
        let pair = snapshot.pair(&from, &self.to)?;
        let has_source = snapshot.has_language(pair.source());
        Ok((pair.ranking(self.rank).exact(self.exact), has_source))
    }
}
