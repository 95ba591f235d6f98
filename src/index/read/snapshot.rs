//! One commit of an index, as readers see it.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use crate::error::{Error, ErrorKind, Result};
use crate::index::model::slot::ModelSlot;
use crate::index::threads::Threads;
use crate::rank::Ranker;
use crate::store::{Commit, ModelInfo};
use crate::term::{Concept, Lang};

/// A view of an index that no later commit changes. Cheap to clone.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) commit: Arc<Commit>,
    pub(crate) model: Arc<ModelSlot>,
    pub(crate) threads: Threads,
}

impl Snapshot {
    /// Fails for a language that the index lacks, unless the index has no terms at all.
    pub(crate) fn require(&self, lang: &Lang) -> Result<()> {
        let held: Vec<&str> = self.term_counts().map(|(held, _)| held.as_str()).collect();
        if held.is_empty() || self.has_language(lang) {
            return Ok(());
        }
        let message =
            format!("the index has no terms in {lang}; its languages are {}", held.join(", "));
        Err(Error::new(ErrorKind::UnknownLanguage, message))
    }

    /// Reads the tag of a language that the index has.
    pub(crate) fn held(&self, tag: &str) -> Result<Lang> {
        let lang = language(tag)?;
        self.require(&lang).map(|()| lang)
    }

    /// Reads the tag of a term that a person enters. A typo in a tag would add a language to the
    /// index, so a new language is taken only until the index has two.
    pub(crate) fn language_to_write(&self, tag: &str) -> Result<Lang> {
        if self.term_counts().count() < 2 { language(tag) } else { self.held(tag) }
    }

    /// Whether any stored term serves this language.
    pub fn has_language(&self, lang: &Lang) -> bool {
        self.term_counts().any(|(held, _)| lang.accepts(held))
    }

    /// The number of concepts.
    pub fn concept_count(&self) -> usize {
        self.commit.manifest.totals.concepts
    }

    /// The number of pairs that people have accepted or rejected.
    pub fn decision_count(&self) -> usize {
        self.commit.manifest.totals.decisions
    }

    /// The number of distinct terms under each language tag.
    pub fn term_counts(&self) -> impl Iterator<Item = (&Lang, usize)> {
        self.commit.manifest.totals.terms.iter().map(|(lang, &count)| (lang, count))
    }

    /// The pairs whose ranking is stored. Each serves both directions.
    pub fn ranked_pairs(&self) -> impl Iterator<Item = (&Lang, &Lang)> {
        self.commit.manifest.ranked.iter().map(|[a, b]| (a, b))
    }

    /// The share of the terms of `from` that have a partner in `to`. Learning estimates the share,
    /// unless [a user has stated one](crate::WriterOptions::overlap). Confidence follows this
    /// share.
    ///
    /// A glossary's own pairs do not count, so the share is `None` where they are all that a
    /// language has. A share that was not stated is also `None` for a pair that was not learned.
    pub fn overlap(&self, from: impl AsRef<str>, to: impl AsRef<str>) -> Result<Option<f32>> {
        let ranker = Ranker::open(&self.commit, &from.as_ref().parse()?, &to.as_ref().parse()?)?;
        Ok(ranker.overlap().map(|overlap| overlap.source))
    }

    /// The model that the index was built with, or `None` for a lexical index.
    pub fn model(&self) -> Option<&ModelInfo> {
        self.commit.settings().model.as_ref()
    }

    /// Whether new terms are encoded through a readout. An index that is built
    /// [fast](crate::WriterOptions::fast) has one once it has had enough terms.
    pub fn is_fast(&self) -> Result<bool> {
        Ok(self.commit.readout()?.is_some())
    }

    /// The bytes that the commit's files take.
    pub fn size_on_disk(&self) -> u64 {
        self.commit.manifest.size_on_disk()
    }

    /// The counts and the model, which serialise as `termbridge info --format json` prints them.
    pub fn summary(&self) -> impl Serialize + use<> {
        let directions = self.ranked_pairs().flat_map(|(a, b)| [(a, b), (b, a)]);
        let overlap = directions.filter_map(|(from, to)| {
            let share = f64::from(self.overlap(from, to).ok()??);
            Some((format!("{from}-{to}"), json!((share * 1e3).round() / 1e3)))
        });
        let mut summary = json!({
            "concepts": self.concept_count(),
            "terms": self.commit.manifest.totals.terms,
            "decisions": self.decision_count(),
            "model": self.model(),
            "pairs": Vec::from_iter(self.ranked_pairs().map(|(a, b)| format!("{a}-{b}"))),
            "overlap": serde_json::Map::from_iter(overlap),
            "bytes": self.size_on_disk(),
        });
        if self.background_names().next().is_some() {
            summary["background"] = self.background_names().collect();
        }
        if self.prepared_languages().next().is_some() {
            summary["prepared"] = self.prepared_languages().map(Lang::as_str).collect();
        }
        summary
    }

    /// Reads every concept, in the order that they were added.
    pub fn concepts(&self) -> impl Iterator<Item = Result<Concept>> {
        let records = self.commit.records(0).map(|record| Ok(record?.1.into_concept()));
        let concepts = records.filter_map(Result::transpose);
        concepts.map(|concept| Ok(Concept { versions: Vec::new(), ..concept? }))
    }
}

/// Reads a tag. What is no tag is a language that no index has.
pub(crate) fn language(tag: &str) -> Result<Lang> {
    tag.parse().map_err(|error: Error| Error::new(ErrorKind::UnknownLanguage, error.to_string()))
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("path", &self.commit.path)
            .field("totals", &self.commit.manifest.totals)
            .finish()
    }
}
