//! A query to its spans and their alternatives.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::assembly::Reading;
use super::expansion::Expansion;
use super::languages;
use super::lookups::SearchPair;
use super::options::ExpandOptions;
use super::query::pieces::Cutter;
use super::query::syntax;
use super::weigh::model::SearchModel;
use super::weigh::translation::Translator;
use crate::error::{ErrorKind, Result};
use crate::index::Pair;
use crate::term::limits;

/// Turns queries in one language into weighted queries in another. Cheap to clone.
///
/// ```
/// # use termbridge::{Concept, Expander, Index, Model, Term, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let mut writer = Writer::create(folder.path(), Model::none())?;
/// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
/// # writer.commit()?;
/// let en_fr = Index::open(folder.path())?.snapshot().pair("en", "fr")?;
/// let expansion = Expander::new(en_fr).expand("V90 hubs")?;
/// assert_eq!(expansion.spans[0].alternatives[0].text, "V90");
/// assert_eq!(expansion.spans[1].alternatives[0].text, "moyeu");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Expander {
    options: Arc<ExpandOptions>,
    shared: Arc<ExpanderState>,
}

#[derive(Debug)]
struct ExpanderState {
    search: SearchPair,
    /// For a pair whose source is `auto`, a pair for each language that a query may be in.
    sources: OnceLock<Vec<SearchPair>>,
    /// The model was not to be had, so no later query waits for it just for its context.
    lacks_model: AtomicBool,
}

impl Expander {
    /// Expands through a pair, with its subject field and least confidence if it has them.
    ///
    /// If the pair's source is `auto`, each query is read in the language that its words suggest.
    /// In doubt, it is read in several.
    pub fn new(pair: Pair) -> Expander {
        Expander::through(SearchPair::new(pair))
    }

    pub(crate) fn through(search: SearchPair) -> Expander {
        let (sources, lacks_model) = Default::default();
        Expander {
            options: Arc::default(),
            shared: Arc::new(ExpanderState { search, sources, lacks_model }),
        }
    }

    /// Sets how far queries are expanded.
    #[must_use]
    pub fn options(self, options: ExpandOptions) -> Expander {
        Expander { options: Arc::new(options), ..self }
    }

    /// Expands a query. It knows `"phrases"`, `+required`, `-excluded` and a sign before
    /// `(a group)`; all else is text.
    ///
    /// The model runs once for the query. It runs again for a word that may be a typo or unfinished,
    /// and a small model does for each word of a short query. A query of stored words needs no
    /// model: if that is not to be had, it is expanded without [context](ExpandOptions::context).
    ///
    /// This fails for a query over 64 KiB, or with more than 256 required or excluded words.
    pub fn expand(&self, query: &str) -> Result<Expansion> {
        let lacks_model = |kind| matches!(kind, ErrorKind::ModelMissing | ErrorKind::Download);
        if !self.options.context {
            return self.expand_with(query, &self.options);
        }
        if !self.shared.lacks_model.load(Ordering::Relaxed) {
            match self.expand_with(query, &self.options) {
                Err(error) if lacks_model(error.kind()) => {
                    self.shared.lacks_model.store(true, Ordering::Relaxed)
                }
                outcome => return outcome,
            }
        }
        self.expand_with(query, &ExpandOptions::clone(&self.options).context(false))
    }

    fn expand_with(&self, query: &str, options: &ExpandOptions) -> Result<Expansion> {
        limits::QUERY.check(query.len()).map_err(|error| error.within("the query"))?;
        let dimensions = self.shared.search.pair.shared.snapshot.commit.settings().dimensions();
        let (clauses, model) = (syntax::clauses(query), SearchModel::fitted(dimensions));
        let read = |search: &SearchPair| -> Result<Reading> {
            let (pieces, ignored) = Cutter { query, search, options }.cut(&clauses)?;
            let translations = Translator { search, options, model }.translate(&pieces)?;
            Ok(Reading::new(search, pieces, translations, ignored))
        };
        let searches = self.languages_of(query)?;
        let mut reading = read(searches[0])?;
        for other in &searches[1..] {
            reading.join(read(other)?);
        }
        Ok(reading.into_expansion(query, &clauses, options, model.scoring))
    }

    /// At least one pair to read a query through, the likeliest first.
    fn languages_of(&self, query: &str) -> Result<Vec<&SearchPair>> {
        let ExpanderState { search, sources, .. } = &*self.shared;
        if !search.pair.is_from_any_language() {
            return Ok(vec![search]);
        }
        if sources.get().is_none() {
            // Two threads may both get here, with the same result.
            let _ = sources.set(languages::possible(&search.pair)?);
        }
        languages::likely(sources.get().map_or(&[], Vec::as_slice), &syntax::wanted_text(query))
    }
}
