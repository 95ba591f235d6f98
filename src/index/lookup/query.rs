//! Looks a query up: among the stored terms first, and then by the model.

use rayon::prelude::*;

use super::pair::{Pair, PairState};
use super::rulings::{Consultation, Rulings};
use super::typos::Typo;
use crate::error::Result;
use crate::index::answer::Answer;
use crate::index::matching::stored_terms::Match;
use crate::math::{Vector, VectorRef};
use crate::rank::Phrase;
use crate::store::TermId;
use crate::term::key::Keys;
use crate::term::{Closeness, limits};

/// A query that has been looked for among the stored terms.
pub(crate) struct Query {
    pub keys: Keys,
    /// Nearest first.
    pub matches: Vec<Match>,
    pub rulings: Rulings,
    /// The stored terms that the query may be a typo for, if it matches none.
    typos: Vec<Typo>,
}

impl Query {
    /// The stored term that the query is, in any letter case.
    pub(super) fn same_term(&self) -> Option<TermId> {
        self.matches
            .first()
            .filter(|found| found.closeness <= Closeness::Case)
            .map(|found| found.id)
    }
}

impl Pair {
    /// Translates one term or phrase, on the calling thread.
    ///
    /// Most stored terms are answered from a table, in microseconds. The others cost one walk of the
    /// graph. Any other phrase also costs one run of the model, unless the phrase was
    /// [asked for lately](crate::OpenOptions::phrase_cache).
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// # let snapshot = writer.snapshot();
    /// let answer = snapshot.pair("en", "fr")?.lookup("hubs")?;
    /// assert_eq!((answer[0].term(), answer[0].origin()), ("moyeu", termbridge::Origin::Approved));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lookup(&self, query: &str) -> Result<Answer> {
        let mut queries = [self.recognise(query)?];
        let encoded = self.encode(&mut queries)?;
        let [query] = queries;
        self.answer(query, encoded.into_iter().flatten().next())
    }

    /// [Looks up](Pair::lookup) a query, or returns `None` if that would take a run of the model. A
    /// server can thus keep the model off the threads that answer stored terms.
    pub fn lookup_without_model(&self, query: &str) -> Result<Option<Answer>> {
        let query = self.recognise(query)?;
        (!self.needs_model(&query)).then(|| self.answer(query, None)).transpose()
    }

    /// [Looks up](Pair::lookup) a query, or returns `None` if that would take any ranking, or the
    /// reading of many records. This is quicker than handing the query to another thread.
    #[cfg(feature = "serve")]
    pub(crate) fn lookup_without_ranking(&self, text: &str) -> Result<Option<Answer>> {
        const FEW_RECORDS: usize = 32;
        if text.len() > limits::TERM.most {
            return Ok(None);
        }
        let keys = Keys::new(text, self.source());
        let matches = self.shared.source.forms(&keys)?;
        let uses = matches.iter().map(|found| Ok(self.shared.source.uses(found.id)?.len()));
        if uses.sum::<Result<usize>>()? > FEW_RECORDS {
            return Ok(None);
        }
        let mut query = self.rule(keys, matches)?;
        let is_answered = query.same_term().is_some()
            && (!self.wants_suggestions(&query) || self.add_stored_suggestions(&mut query)?);
        Ok(is_answered.then(|| self.trimmed(Answer { query: text.into(), ..query.rulings.answer })))
    }

    /// Translates many queries in parallel, with one batch for the model. The answers are in the
    /// order of the queries.
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// # let snapshot = writer.snapshot();
    /// let answers = snapshot.pair("en", "fr")?.lookup_batch(&["blade", "hub"])?;
    /// assert_eq!(answers[1][0].term(), "moyeu");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lookup_batch<Q: AsRef<str> + Sync>(&self, queries: &[Q]) -> Result<Vec<Answer>> {
        self.shared.snapshot.threads.run(|| {
            let queries = queries.par_iter().map(|query| self.recognise(query.as_ref()));
            let mut queries = queries.collect::<Result<Vec<_>>>()?;
            let encoded = self.encode(&mut queries)?;
            let queries = queries.into_par_iter().zip(encoded);
            queries.map(|(query, vector)| self.answer(query, vector)).collect()
        })
    }

    /// Looks up a stored term, and also returns the folded keys of its rejected translations.
    pub(super) fn lookup_stored(&self, term: &str) -> Result<(Answer, Vec<String>)> {
        let query = self.recognise(term)?;
        let rejected = query.rulings.rejected.clone();
        Ok((self.answer(query, None)?, rejected))
    }

    fn recognise(&self, text: &str) -> Result<Query> {
        self.require_source()?;
        limits::QUERY.check(text.len()).map_err(|error| error.within("the query"))?;
        let keys = Keys::new(text, self.source());
        let matches = self.shared.source.matches(&keys)?;
        let (typos, matches) =
            matches.into_iter().partition(|found| found.closeness == Closeness::Typo);
        let mut query = self.rule(keys, matches)?;
        query.typos = self.typos(&query.keys, typos)?;
        query.rulings.answer.query = text.to_owned();
        Ok(query)
    }

    pub(crate) fn rule(&self, keys: Keys, matches: Vec<Match>) -> Result<Query> {
        let PairState { snapshot, source, target, .. } = &*self.shared;
        let (commit, subject) = (&*snapshot.commit, self.subject.as_deref());
        let rulings = Consultation { commit, source, target, subject }.rulings(&keys, &matches)?;
        Ok(Query { keys, matches, rulings, typos: Vec::new() })
    }

    /// How many tokens the model cuts each word into, or `None` if there is no tokenizer.
    pub(crate) fn token_counts(&self, words: &[&str]) -> Result<Option<Vec<usize>>> {
        let model = &self.shared.snapshot.model;
        if model.encodes() { model.get()?.token_counts(words) } else { Ok(None) }
    }

    fn wants_suggestions(&self, query: &Query) -> bool {
        query.rulings.answer.len() < self.request.limit
            && !query.keys.canonical.is_empty()
            && self.shared.target.lexicon.len() > 0
    }

    /// The stored term whose vector serves the query. Without a model, any match will do.
    fn stand_in(&self, query: &Query) -> Option<TermId> {
        let nearest = query.matches.first().filter(|_| !self.shared.snapshot.model.encodes());
        query.same_term().or(nearest.map(|found| found.id))
    }

    fn needs_model(&self, query: &Query) -> bool {
        self.shared.snapshot.model.encodes()
            && self.wants_suggestions(query)
            && self.stand_in(query).is_none()
    }

    /// A vector for each query that needs the model. The model looks at their typos too.
    fn encode(&self, queries: &mut [Query]) -> Result<Vec<Option<Vector>>> {
        self.view_typos(queries.iter_mut().flat_map(|query| &mut query.typos))?;
        let unseen = queries.iter().filter(|query| self.needs_model(query));
        let unseen: Vec<&str> = unseen.map(|query| &*query.keys.canonical).collect();
        let mut encoded = self.shared.snapshot.model.encode(self.source(), &unseen)?.into_iter();
        Ok(queries.iter().map(|query| self.needs_model(query).then(|| encoded.next()?)?).collect())
    }

    pub(crate) fn answer(&self, mut query: Query, encoded: Option<Vector>) -> Result<Answer> {
        let typos = std::mem::take(&mut query.typos);
        let answer = if typos.is_empty() {
            self.answer_as_typed(query, encoded)?
        } else {
            let (keys, has_vector) = (query.keys.clone(), encoded.is_some());
            self.with_typos(
                &keys,
                &typos,
                self.wide().answer_as_typed(query, encoded)?,
                has_vector,
            )?
        };
        Ok(self.trimmed(answer))
    }

    fn trimmed(&self, mut answer: Answer) -> Answer {
        answer.hits.retain(|hit| self.is_sure_enough(hit.confidence));
        answer.hits.truncate(self.request.limit);
        answer
    }

    fn answer_as_typed(&self, mut query: Query, encoded: Option<Vector>) -> Result<Answer> {
        if self.wants_suggestions(&query) && !self.add_stored_suggestions(&mut query)? {
            let phrase = self.phrase(&query, encoded)?;
            self.add_suggestions(&mut query, &phrase)?;
        }
        Ok(query.rulings.answer)
    }

    /// A stored term is ranked as it is spelt in the index, so its letter case changes no answer.
    fn phrase(&self, query: &Query, encoded: Option<Vector>) -> Result<Phrase> {
        let source = &self.shared.source;
        let phrase = match (query.same_term(), self.stand_in(query)) {
            (Some(id), _) => Phrase::stored(&source.lexicon, id)?,
            (None, stand_in) => {
                let stored = stand_in.map(|id| source.lexicon.vector(id)).transpose()?;
                let vector = stored.map_or(encoded, |vector| vector.map(VectorRef::to_owned));
                Phrase::new(&query.keys.canonical, &source.lang, vector)
            }
        };
        Ok(Phrase { variants: query.matches.iter().map(|found| found.id).collect(), ..phrase })
    }
}
