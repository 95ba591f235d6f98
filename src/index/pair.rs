//! Lookups from one language into another.

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;

use super::matching::{Match, Rulings, Side};
use super::{Answer, Hit, Snapshot, vectors};
use crate::error::Result;
use crate::math::{Scored, Vector, VectorRef};
use crate::rank::{Phrase, Ranker, Ranking, Request};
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
    shared: Arc<Shared>,
    request: Request,
}

struct Shared {
    snapshot: Snapshot,
    source: Side,
    target: Side,
    ranker: Ranker,
}

/// A query that has been looked for among the stored terms.
struct Query {
    keys: Keys,
    nearest: Option<Match>,
    rulings: Rulings,
}

impl Pair {
    pub(super) fn open(snapshot: Snapshot, from: Lang, to: Lang) -> Result<Pair> {
        let ranker = Ranker::open(&snapshot.commit, &from, &to)?;
        let (source, target) =
            (Side::new(from, ranker.source.clone()), Side::new(to, ranker.target.clone()));
        let request = Request { ranking: Ranking::default(), limit: 10, exact: false };
        Ok(Pair { shared: Arc::new(Shared { snapshot, source, target, ranker }), request })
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
    /// A stored term costs one walk of the graph. Any other also costs one run of the model.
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

    fn recognise(&self, text: &str) -> Result<Query> {
        limits::QUERY.check(text.len()).map_err(|error| error.within("the query"))?;
        let Shared { snapshot, source, target, .. } = &*self.shared;
        let keys = Keys::new(text, &source.lang);
        let matches = source.matches(&keys)?;
        let rulings = Rulings::gather(&snapshot.commit, &matches, source, &target.lang)?;
        Ok(Query { keys, nearest: matches.first().copied(), rulings })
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
        query.nearest.filter(serves).map(|found| found.id)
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
        let model = (!unseen.is_empty()).then(|| slot.get()).transpose()?;
        let encoded = match model.as_ref().and_then(|model| model.encoder()) {
            Some(encoder) => vectors::encode(encoder, self.source(), &unseen)?,
            None => Vec::new(),
        };
        let mut encoded = encoded.into_iter();
        Ok(queries.iter().map(|query| is_unseen(query).then(|| encoded.next()?)?).collect())
    }

    fn answer(&self, query: Query, encoded: Option<Vector>) -> Result<Answer> {
        let Shared { source, target, ranker, .. } = &*self.shared;
        let (stand_in, wants_suggestions) = (self.stand_in(&query), self.wants_suggestions(&query));
        let Rulings { mut answer, barred, .. } = query.rulings;
        if wants_suggestions {
            let vector = match stand_in {
                Some(id) => source.lexicon.vector(id)?.map(VectorRef::to_owned),
                None => encoded,
            };
            let phrase = Phrase::new(&query.keys.canonical, &source.lang, vector);
            let offered =
                |used: Use| target.serves(used) && (used.is_candidate() || used.is_approved());
            let request =
                Request { limit: self.request.limit.saturating_add(barred.len()), ..self.request };
            for candidate in
                ranker.rank(&phrase, request, &|id| target.lexicon.is_used(id, offered))?
            {
                if answer.len() >= self.request.limit {
                    break;
                }
                let is_barred = !barred.is_empty()
                    && barred
                        .contains(&key::folded(target.lexicon.text(candidate.id)?, &target.lang));
                if !is_barred && !target.forbids(candidate.id)? {
                    self.suggest(candidate, &mut answer.hits)?;
                }
            }
        }
        answer.hits.truncate(self.request.limit);
        Ok(answer)
    }

    /// Adds a hit for each tag that the term is stored under.
    fn suggest(&self, candidate: Scored, hits: &mut Vec<Hit>) -> Result<()> {
        let Shared { snapshot, target, .. } = &*self.shared;
        let text = target.lexicon.text(candidate.id)?;
        let mut uses = target.uses(candidate.id)?;
        uses.retain(|used| used.is_candidate() || used.is_approved());
        uses.sort_by_key(|used| (used.variant, used.is_candidate()));
        uses.dedup_by_key(|used| used.variant);
        for used in uses {
            let lang = target.lexicon.variants()[usize::from(used.variant)].clone();
            let concept = match used
                .is_approved()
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
                confidence: None,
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
