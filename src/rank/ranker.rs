//! Ranks the terms of one language for phrases of another.

use std::sync::Arc;

use super::phrase::Phrase;
use super::reranker::{Reranker, Rerankers};
use crate::error::Result;
use crate::store::ranking::{Adaptation, Hubness, RankingTables};
use crate::store::{Commit, Lexicon, Overlay, TermId};
use crate::term::Lang;

#[derive(Clone)]
pub(crate) struct Ranker {
    pub source: Lexicon,
    pub target: Lexicon,
    pub(super) hubness: Overlay<Hubness>,
    pub(super) adaptation: Option<Adaptation>,
    pub rerankers: Arc<Rerankers>,
}

impl Ranker {
    pub fn open(commit: &Commit, from: &Lang, to: &Lang) -> Result<Ranker> {
        let (source, target) = (commit.lexicon(from)?, commit.lexicon(to)?);
        let RankingTables { hubness, adaptation } = commit.ranking(source.lang(), target.lang())?;
        Ok(Ranker { source, target, hubness, adaptation, rerankers: Rerankers::fitted() })
    }

    pub(super) fn reranker(&self, query: &Phrase) -> &Reranker {
        if query.vector.is_some() { &self.rerankers.vectors } else { &self.rerankers.spelling }
    }

    pub(super) fn hubness_of(&self, id: TermId) -> Result<Hubness> {
        match self.hubness.get(id)? {
            Some(stored) => Ok(stored),
            None => Ok(Hubness::measure(&self.target, id, &self.source)?.0),
        }
    }
}
