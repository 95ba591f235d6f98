//! Lookups from one language into another.

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;

use super::matching::{Match, Rulings, Side};
use super::subject::Subject;
use super::{Answer, Hit, Snapshot};
use crate::error::Result;
use crate::math::{Vector, VectorRef};
use crate::rank::{Explanation, Phrase, Ranked, Ranker, Ranking, Request};
use crate::store::{TermId, Use};
use crate::term::key::{self, Keys};
use crate::term::{Closeness, Lang, Record, limits};

/// Looks up terms of one language in another. It is `Send`, `Sync` and cheap to clone.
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
    pub(super) shared: Arc<Shared>,
    pub(super) request: Request,
    pub(super) min_confidence: Option<f32>,
    explain: bool,
    pub(super) subject: Option<Arc<Subject>>,
}

pub(super) struct Shared {
    pub snapshot: Snapshot,
    pub source: Side,
    pub target: Side,
    pub ranker: Ranker,
}

/// A query that has been looked for among the stored terms.
pub(super) struct Query {
    pub keys: Keys,
    /// Nearest first.
    pub matches: Vec<Match>,
    pub rulings: Rulings,
}

impl Pair {
    pub(super) fn open(snapshot: Snapshot, from: Lang, to: Lang) -> Result<Pair> {
        let ranker = Ranker::open(&snapshot.commit, &from, &to)?;
        let (source, target) =
            (Side::new(from, ranker.source.clone()), Side::new(to, ranker.target.clone()));
        let request = Request { ranking: Ranking::default(), limit: 10, exact: false };
        let shared = Arc::new(Shared { snapshot, source, target, ranker });
        Ok(Pair { shared, request, min_confidence: None, explain: false, subject: None })
    }

    /// Sets the most hits for a query. The default is 10.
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

    /// Translates one term or phrase, on the calling thread.
    ///
    /// A stored term costs one walk of the graph. Any other also costs one run of the model,
    /// unless it was [asked for lately](crate::OpenOptions::phrase_cache).
    pub fn lookup(&self, query: &str) -> Result<Answer> {
        let query = self.recognise(query)?;
        let encoded = self.encode(std::slice::from_ref(&query))?;
        self.answer(query, encoded.into_iter().flatten().next())
    }

    /// Translates many, in parallel and with one batch for the model. Answers are in order.
    pub fn lookup_batch<Q: AsRef<str> + Sync>(&self, queries: &[Q]) -> Result<Vec<Answer>> {
        self.shared.snapshot.threads.run(|| {
            let queries = queries
                .par_iter()
                .map(|query| self.recognise(query.as_ref()))
                .collect::<Result<Vec<_>>>()?;
            let encoded = self.encode(&queries)?;
            queries
                .into_par_iter()
                .zip(encoded)
                .map(|(query, vector)| self.answer(query, vector))
                .collect()
        })
    }

    /// Also returns the folded keys of the terms that were rejected for it.
    pub(super) fn lookup_stored(&self, term: &str) -> Result<(Answer, Vec<String>)> {
        let query = self.recognise(term)?;
        let rejected = query.rulings.rejected.clone();
        Ok((self.answer(query, None)?, rejected))
    }

    fn recognise(&self, text: &str) -> Result<Query> {
        limits::QUERY.check(text.len()).map_err(|error| error.within("the query"))?;
        let keys = Keys::new(text, self.source());
        let matches = self.shared.source.matches(&keys)?;
        self.rule(keys, matches)
    }

    pub(super) fn rule(&self, keys: Keys, matches: Vec<Match>) -> Result<Query> {
        let Shared { snapshot, source, target, .. } = &*self.shared;
        let mut rulings = Rulings::gather(
            &snapshot.commit,
            &matches,
            source,
            &target.lang,
            self.subject.as_deref(),
        )?;
        rulings.drop_forbidden(target)?;
        Ok(Query { keys, matches, rulings })
    }

    fn wants_suggestions(&self, query: &Query) -> bool {
        query.rulings.answer.len() < self.request.limit
            && !query.keys.canonical.is_empty()
            && self.shared.target.lexicon.len() > 0
    }

    /// The stored term whose vector serves the query. Without a model, any match will do.
    fn stand_in(&self, query: &Query) -> Option<TermId> {
        let serves = |found: &Match| {
            found.closeness <= Closeness::Case || !self.shared.snapshot.model.encodes()
        };
        query.matches.first().copied().filter(serves).map(|found| found.id)
    }

    /// A vector for each query that needs the model.
    fn encode(&self, queries: &[Query]) -> Result<Vec<Option<Vector>>> {
        let slot = &self.shared.snapshot.model;
        let is_unseen = |query: &Query| {
            slot.encodes() && self.wants_suggestions(query) && self.stand_in(query).is_none()
        };
        let unseen: Vec<&str> = queries
            .iter()
            .filter(|query| is_unseen(query))
            .map(|query| &*query.keys.canonical)
            .collect();
        let mut encoded = slot.encode(self.source(), &unseen)?.into_iter();
        Ok(queries.iter().map(|query| is_unseen(query).then(|| encoded.next()?)?).collect())
    }

    pub(super) fn answer(&self, mut query: Query, encoded: Option<Vector>) -> Result<Answer> {
        if self.wants_suggestions(&query) {
            let phrase = self.phrase(&query, encoded)?;
            self.add_suggestions(&mut query, &phrase)?;
        }
        let mut answer = query.rulings.answer;
        answer.hits.retain(|hit| self.is_sure_enough(hit.confidence));
        answer.hits.truncate(self.request.limit);
        Ok(answer)
    }

    pub(super) fn offers(&self, used: Use) -> bool {
        used.is_offered()
            && self.shared.target.serves(used)
            && self.subject.as_ref().is_none_or(|subject| subject.has(used))
    }

    pub(crate) fn is_sure_enough(&self, confidence: f32) -> bool {
        self.min_confidence.is_none_or(|least| confidence >= least)
    }

    fn phrase(&self, query: &Query, encoded: Option<Vector>) -> Result<Phrase> {
        let source = &self.shared.source;
        let vector = match self.stand_in(query) {
            Some(id) => source.lexicon.vector(id)?.map(VectorRef::to_owned),
            None => encoded,
        };
        let same = query.matches.first().filter(|found| found.closeness <= Closeness::Case);
        Ok(Phrase {
            id: same.map(|found| found.id),
            kin: query.matches.iter().map(|found| found.id).collect(),
            ..Phrase::new(&query.keys.canonical, &source.lang, vector)
        })
    }

    fn add_suggestions(&self, query: &mut Query, phrase: &Phrase) -> Result<()> {
        let Shared { target, ranker, .. } = &*self.shared;
        let Rulings { answer, barred, rejected } = &mut query.rulings;
        let rejected = rejected.iter().map(|folded| target.spellings_of(folded));
        let rejected = rejected.collect::<Result<Vec<_>>>()?.concat();
        let is_offered = |id| target.lexicon.is_used(id, |used| self.offers(used));
        let request =
            Request { limit: self.request.limit.saturating_add(barred.len()), ..self.request };
        let (ranked, pool) = ranker.rank(phrase, request, &rejected, &is_offered)?;
        // Beside an approved translation, another is at best a synonym.
        let doubt = answer.first().map_or(1.0, |approved| 1.0 - 0.8 * approved.confidence);

        for mut candidate in ranked {
            if answer.len() >= self.request.limit {
                break;
            }
            candidate.confidence *= doubt;
            let is_barred = !barred.is_empty()
                && barred.contains(&key::folded(target.lexicon.text(candidate.id)?, &target.lang));
            if self.is_sure_enough(candidate.confidence)
                && !is_barred
                && !target.forbids(candidate.id)?
            {
                let explain = || ranker.explain(&query.keys.canonical, phrase, &pool, candidate.id);
                let explanation = self.explain.then(explain).transpose()?;
                self.suggest(candidate, explanation.map(Box::new), &mut answer.hits)?;
            }
        }
        Ok(())
    }

    /// Adds a hit for each tag that the term is stored under.
    fn suggest(
        &self,
        candidate: Ranked,
        explanation: Option<Box<Explanation>>,
        hits: &mut Vec<Hit>,
    ) -> Result<()> {
        let Shared { snapshot, target, .. } = &*self.shared;
        let text = target.lexicon.text(candidate.id)?;
        let mut uses = target.uses(candidate.id)?;
        uses.retain(|&used| self.offers(used));
        let is_harvested = uses.iter().all(|used| used.is_harvested());
        uses.sort_by_key(|used| (used.variant, !used.is_in_concept()));
        uses.dedup_by_key(|used| used.variant);
        for used in uses {
            let lang = target.tag(used).clone();
            let concept = match used
                .is_in_concept()
                .then(|| snapshot.commit.record(used.record))
                .transpose()?
            {
                Some(Record::Concept(concept)) => Some(Arc::new(concept)),
                _ => None,
            };
            let in_concept = concept
                .iter()
                .flat_map(|concept| concept.terms())
                .find(|term| (term.text(), term.lang()) == (text, &lang));
            let status = in_concept.and_then(|term| term.status());
            hits.push(Hit {
                term: text.to_owned(),
                lang,
                score: candidate.score,
                confidence: candidate.confidence,
                explanation: explanation.clone(),
                is_harvested,
                status,
                matched: None,
                concept,
            });
        }
        Ok(())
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
