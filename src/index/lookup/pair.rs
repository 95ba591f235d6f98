//! A direction to translate in, with its settings.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::index::Snapshot;
use crate::index::matching::stored_terms::StoredTerms;
use crate::index::matching::subject::Subject;
use crate::progress::{Progress, Reporter};
use crate::rank::{Ranker, Ranking, Request};
use crate::store::Use;
use crate::term::Lang;

/// Looks up terms of one language in another. A pair is `Send`, `Sync` and cheap to clone.
///
/// An answer never depends on the other queries of a batch, or on the number of threads.
///
/// ```
/// use termbridge::{Index, Model, Ranking, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("wind.tb");
///
/// let mut writer = Writer::create(&path, Model::none())?;
/// writer.add_terms("fr", ["anémomètre", "moyeu", "générateur"])?;
/// writer.commit()?;
///
/// let en_fr = Index::open(&path)?.snapshot().pair("en", "fr")?.limit(1).ranking(Ranking::Cosine);
/// assert_eq!(en_fr.lookup("anemometer")?[0].term(), "anémomètre");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Pair {
    pub(crate) shared: Arc<PairState>,
    pub(crate) request: Request,
    pub(super) min_confidence: Option<f32>,
    pub(super) explain: bool,
    pub(super) progress: Reporter,
    pub(super) subject: Option<Arc<Subject>>,
}

pub(crate) struct PairState {
    pub snapshot: Snapshot,
    pub source: StoredTerms,
    pub target: StoredTerms,
    pub ranker: Ranker,
    /// Whether the source was given as [`Pair::AUTO`].
    is_from_any_language: bool,
}

impl Pair {
    /// The most hits for a query, unless [`limit`](Pair::limit) sets another number.
    pub const DEFAULT_LIMIT: usize = 10;

    /// The source of a pair through which each search query is read in its own language.
    pub const AUTO: &str = "auto";

    /// Sets the most hits for a query.
    #[must_use]
    pub fn limit(mut self, hits: usize) -> Pair {
        self.request.limit = hits;
        self
    }

    /// Sets how suggestions are ordered.
    #[must_use]
    pub fn ranking(mut self, ranking: Ranking) -> Pair {
        self.request.ranking = ranking;
        self
    }

    /// Scans every vector instead of walking the graph.
    #[must_use]
    pub fn exact(mut self, exact: bool) -> Pair {
        self.request.exact = exact;
        self
    }

    /// Leaves out the hits that are less sure than this, so that an answer may be empty.
    ///
    /// Without it, a query that seems to be nonsense gets no suggestion. With 0 it does.
    #[must_use]
    pub fn min_confidence(mut self, confidence: f32) -> Pair {
        self.min_confidence = Some(confidence);
        self
    }

    /// Gives each suggestion an [`Explanation`](crate::Explanation).
    #[must_use]
    pub fn explain(mut self, explain: bool) -> Pair {
        self.explain = explain;
        self
    }

    /// Reports how far [`align`](Pair::align) and [`missing`](Pair::missing) have come, from any
    /// thread. A `Break` cancels them.
    #[must_use]
    pub fn progress(
        mut self,
        callback: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Pair {
        self.progress = Reporter::new(callback);
        self
    }

    /// Keeps the hits whose concept is in this subject field, in any letter case. Fails if none is.
    ///
    /// This call reads every concept, so keep the pair that it returns.
    pub fn subject(mut self, subject: &str) -> Result<Pair> {
        self.subject = Some(Arc::new(Subject::find(&self.shared.snapshot.commit, subject)?));
        Ok(self)
    }

    /// The language of the queries.
    pub fn source(&self) -> &Lang {
        &self.shared.source.lang
    }

    /// The language of the hits.
    pub fn target(&self) -> &Lang {
        &self.shared.target.lang
    }

    pub(crate) fn is_from_any_language(&self) -> bool {
        self.shared.is_from_any_language
    }

    /// Fails for a pair whose source is [`AUTO`](Self::AUTO), which would miss what people approved.
    pub(super) fn require_source(&self) -> Result<()> {
        let message = "only a search finds its own language; name the language to translate from";
        if self.is_from_any_language() {
            Err(Error::new(ErrorKind::UnknownLanguage, message))
        } else {
            Ok(())
        }
    }

    /// The pair with the same target and settings, from another language.
    pub(crate) fn with_source(&self, source: &Lang) -> Result<Pair> {
        Ok(Pair {
            shared: self.shared.snapshot.pair(source, self.target())?.shared,
            ..self.clone()
        })
    }

    /// The same pair, which never asks for the model.
    pub(crate) fn without_model(&self) -> Result<Pair> {
        let snapshot = &self.shared.snapshot;
        let snapshot = Snapshot { model: Arc::new(snapshot.model.never()), ..snapshot.clone() };
        let from = if self.is_from_any_language() { Pair::AUTO } else { self.source().as_str() };
        Ok(Pair { shared: snapshot.pair(from, self.target())?.shared, ..self.clone() })
    }

    /// Such as `en-fr`.
    pub(super) fn name(&self) -> String {
        format!("{}-{}", self.source(), self.target())
    }

    pub(crate) fn offers(&self, used: Use) -> bool {
        used.is_offered()
            && self.shared.target.serves(used)
            && self.subject.as_ref().is_none_or(|subject| subject.has(used))
    }

    pub(crate) fn is_sure_enough(&self, confidence: f32) -> bool {
        self.min_confidence.is_none_or(|least| confidence >= least)
    }
}

impl fmt::Debug for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pair")
            .field("source", self.source())
            .field("target", self.target())
            .field("request", &self.request)
            .finish()
    }
}

impl Snapshot {
    /// Looks up from one language into another.
    ///
    /// The index must have terms in `to`. If the index has none in `from`, suggestions go by
    /// cosine. A bare tag such as `pt` covers all its variants; `pt-BR` never returns `pt-PT`.
    /// For search alone, `from` may be [`auto`](Pair::AUTO).
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// # let snapshot = writer.snapshot();
    /// let fr_en = snapshot.pair("fr", "en")?;
    /// assert_eq!(fr_en.lookup("moyeu")?[0].term(), "hub");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pair(&self, from: impl AsRef<str>, to: impl AsRef<str>) -> Result<Pair> {
        let is_from_any_language = from.as_ref() == Pair::AUTO;
        let from = if is_from_any_language { "und" } else { from.as_ref() };
        let (from, to): (Lang, Lang) = (from.parse()?, to.as_ref().parse()?);
        self.require(&to)?;
        self.open_pair(from, to, is_from_any_language)
    }

    /// A pair whose target the index may lack.
    pub(crate) fn open_pair(
        &self,
        from: Lang,
        to: Lang,
        is_from_any_language: bool,
    ) -> Result<Pair> {
        let ranker = Ranker::open(&self.commit, &from, &to)?;
        let source = StoredTerms::new(from, ranker.source.clone());
        let target = StoredTerms::new(to, ranker.target.clone());
        let request =
            Request { ranking: Ranking::default(), limit: Pair::DEFAULT_LIMIT, exact: false };
        Ok(Pair {
            shared: Arc::new(PairState {
                snapshot: self.clone(),
                source,
                target,
                ranker,
                is_from_any_language,
            }),
            request,
            min_confidence: None,
            explain: false,
            progress: Reporter::default(),
            subject: None,
        })
    }
}
