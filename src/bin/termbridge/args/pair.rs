//! The flags of the commands that read an index in one direction.

use std::path::PathBuf;

use termbridge::{Lang, Pair, Ranking, Result};

use super::model::ModelArgs;

#[derive(clap::Args)]
pub struct PairArgs {
    /// The index
    pub index: PathBuf,
    /// The language to translate from
    #[arg(long, value_name = "LANG", required = true)]
    from: Option<Lang>,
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
    model: ModelArgs,
}

impl PairArgs {
    pub fn open(self) -> Result<Pair> {
        let (pair, has_source) = self.open_quietly()?;
        if !has_source {
            report!(
                "note: the index has no terms in {}, so nothing is approved and suggestions go by cosine",
                pair.source()
            );
        }
        Ok(pair)
    }

    /// Opens the pair without printing a note, and tells whether the index has the source language.
    pub fn open_quietly(self) -> Result<(Pair, bool)> {
        let snapshot = self.model.snapshot(&self.index)?;
        let first =
            || snapshot.concepts().next()?.ok()?.terms().first().map(|term| term.lang().clone());
        let from = self.from.or_else(first).unwrap_or(self.to.clone());
        let pair = snapshot.pair(&from, &self.to)?;
        Ok((pair.ranking(self.rank).exact(self.exact), snapshot.has_language(&from)))
    }
}
