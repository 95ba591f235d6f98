//! A query to its spans and their alternatives.

use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::assembly::Reading;
use super::expansion::{Degradation, Expansion};
use super::languages;
use super::lookups::SearchPair;
use super::options::ExpandOptions;
use super::query::pieces::Cutter;
use super::query::syntax;
use super::weigh::model::SearchModel;
use super::weigh::translation::Translator;
use crate::error::{Error, ErrorKind, Result};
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
    usual: QueryReader,
    /// The same pair with no model, for when that is absent or fails.
    fallback: OnceCell<QueryReader>,
}

/// What [`Expander::expand_counted`] settled on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counted {
    /// The expansion to search for.
    pub expansion: Expansion,
    /// The number of documents that match it.
    pub count: usize,
    /// Whether too few documents had every word, so that any word will do.
    pub relaxed: bool,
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
        let state = ExpanderState { usual: QueryReader::new(search), fallback: OnceCell::new() };
        Expander { options: Arc::default(), shared: Arc::new(state) }
    }

    #[cfg(feature = "hosts")]
    pub(crate) fn pair(&self) -> &Pair {
        &self.shared.usual.search.pair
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
    /// and a small model does for each word of a short query. If the model is absent or fails,
    /// the query is expanded from stored and [prepared](crate::Writer::prepare_queries) words, and the
    /// expansion [says so](Expansion::degraded).
    ///
    /// This fails for a query over 64 KiB, or with more than 256 required or excluded words.
    pub fn expand(&self, query: &str) -> Result<Expansion> {
        limits::QUERY.check(query.len()).map_err(|error| error.within("the query"))?;
        let ExpanderState { usual, fallback } = &*self.shared;
        let cause = match usual.expand(query, &self.options, None) {
            // A host's own encoder may fail with any kind. A fault of the query comes again below.
            Err(error) if !matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::Corrupt) => {
                error.to_string()
            }
            outcome => return outcome,
        };
        let without_model =
            || usual.search.pair.without_model().map(SearchPair::new).map(QueryReader::new);
        fallback.get_or_try_init(without_model)?.expand(query, &self.options, Some(cause))
    }

    /// Expands a query so that its number of matches means something. Every word is required, unless
    /// fewer than `enough` documents have them all. `count` asks the engine how many match.
    ///
    /// ```
    /// # use termbridge::{Expander, Index, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// # let expander = Expander::new(Index::open(folder.path())?.snapshot().pair("en", "fr")?);
    /// # let engine_count = |_: String| Ok::<_, termbridge::Error>(12);
    /// let counted = expander.expand_counted("V90 hubs", 10, |query| engine_count(query.to_fts5()))?;
    /// assert_eq!((counted.count, counted.relaxed), (12, false));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn expand_counted<E: From<Error>>(
        &self,
        query: &str,
        enough: usize,
        mut count: impl FnMut(&Expansion) -> Result<usize, E>,
    ) -> Result<Counted, E> {
        let mut attempt = |relaxed: bool| {
            let options = ExpandOptions::clone(&self.options).all_words(!relaxed);
            let expansion = self.clone().options(options).expand(query)?;
            Ok::<_, E>(Counted { count: count(&expansion)?, expansion, relaxed })
        };
        let strict = attempt(false)?;
        if strict.count >= enough {
            return Ok(strict);
        }
        let relaxed = attempt(true)?;
        Ok(if relaxed.count > strict.count { relaxed } else { strict })
    }
}

/// Reads queries through one pair.
#[derive(Debug)]
struct QueryReader {
    search: SearchPair,
    /// For a pair whose source is `auto`, a pair for each language that a query may be in.
    sources: OnceCell<Vec<SearchPair>>,
}

impl QueryReader {
    fn new(search: SearchPair) -> QueryReader {
        QueryReader { search, sources: OnceCell::new() }
    }

    /// `failure` says why the model did not serve, if it was asked.
    fn expand(
        &self,
        query: &str,
        options: &ExpandOptions,
        failure: Option<String>,
    ) -> Result<Expansion> {
        let snapshot = &self.search.pair.shared.snapshot;
        let model = SearchModel::fitted(snapshot.commit.settings().dimensions());
        let clauses = syntax::clauses(query);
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
        let unknown = std::mem::take(&mut reading.unknown);
        let is_kept_from_model = snapshot.model().is_some() && !snapshot.model.encodes();
        let by_choice = || "the index was opened for stored terms only".to_owned();
        let cause = failure.or_else(|| (is_kept_from_model && !unknown.is_empty()).then(by_choice));
        Ok(Expansion {
            degraded: cause.map(|cause| Degradation { unknown, cause }),
            documents: Some(self.search.documents()?.clone()),
            ..reading.into_expansion(query, &clauses, options, model.scoring)
        })
    }

    /// At least one pair to read a query through, the likeliest first.
    fn languages_of(&self, query: &str) -> Result<Vec<&SearchPair>> {
        if !self.search.pair.is_from_any_language() {
            return Ok(vec![&self.search]);
        }
        let sources = self.sources.get_or_try_init(|| languages::possible(&self.search.pair))?;
        languages::likely(sources, &syntax::wanted_text(query))
    }
}
