//! What people's concepts and decisions mean for one query: what is approved, and what is barred.

use std::sync::Arc;

use super::rules::{self, Verdicts};
use crate::error::Result;
use crate::index::answer::{Answer, Forbidden, Hit};
use crate::index::matching::stored_terms::{Match, StoredTerms};
use crate::index::matching::subject::Subject;
use crate::index::matching::typos::LEAST_TYPO_CONFIDENCE;
use crate::store::{Commit, Use};
use crate::term::key::Keys;
use crate::term::{Closeness, Concept, Record, Status, Term, Verdict};

/// The approved translations of a query, and the terms that must not be suggested for it.
#[derive(Default)]
pub(crate) struct Rulings {
    pub answer: Answer,
    /// The translations of a term that the query is near, but is likely another word than.
    pub doubtful: Vec<Hit>,
    /// Folded keys.
    pub barred: Vec<String>,
    /// The folded keys of those that a person rejected.
    pub rejected: Vec<String>,
    /// For each of those, the form of the query that it was rejected for.
    rejected_for: Vec<String>,
}

/// A stored term, how near the query is to it, and the confidence that the query means it.
type Matched<'a> = (&'a str, Closeness, f32);

/// The termbase, as it is asked from one language into another.
#[derive(Clone, Copy)]
pub(crate) struct Consultation<'a> {
    pub commit: &'a Commit,
    pub source: &'a StoredTerms,
    pub target: &'a StoredTerms,
    pub subject: Option<&'a Subject>,
}

impl Consultation<'_> {
    /// `matches` are the stored terms that the query may be, nearest first.
    pub fn rulings(self, query: &Keys, matches: &[Match]) -> Result<Rulings> {
        let (mut rulings, mut decisions, mut is_stored) = (Rulings::default(), Vec::new(), false);
        for found in matches {
            for used in self.source.uses(found.id)? {
                is_stored |= used.is_listing() && found.closeness <= Closeness::Case;
                if used.is_decided() {
                    decisions.extend(self.commit.record(used.record)?.into_decision());
                }
            }
        }
        for decision in decisions.iter().filter(|found| found.verdict == Verdict::Rejected) {
            let [a, b] = &decision.terms;
            for (own, other) in [(a, b), (b, a)] {
                let is_asked =
                    self.source.lang.accepts(own.lang()) && self.target.lang.accepts(other.lang());
                if is_asked && rules::covers(&Keys::new(own.text(), own.lang()), query, is_stored) {
                    rulings.rejected.push(other.folded());
                    rulings.rejected_for.push(own.text().to_owned());
                }
            }
        }
        rulings.barred.clone_from(&rulings.rejected);
        self.add_approved(&mut rulings, matches, &Verdicts::from_iter(decisions))?;
        Ok(rulings)
    }

    fn add_approved(
        self,
        rulings: &mut Rulings,
        matches: &[Match],
        verdicts: &Verdicts,
    ) -> Result<()> {
        let (mut seen, mut is_listed) = (Vec::new(), false);
        for level in matches.chunk_by(|a, b| a.closeness == b.closeness) {
            // An unpaired `pêche` must not be given the approved translation of `péché`.
            if is_listed && rulings.answer.is_empty() && level[0].closeness > Closeness::Case {
                break;
            }
            let before = rulings.answer.len();
            for found in level {
                let matched =
                    (self.source.lexicon.text(found.id)?, found.closeness, found.confidence);
                let is_nearest = found.closeness <= matches[0].closeness.max(Closeness::Case)
                    && found.confidence >= LEAST_TYPO_CONFIDENCE;
                let mut uses = self.source.uses(found.id)?;
                uses.sort_by_key(|used| used.is_approved() && !used.is_in_concept());
                for used in uses.into_iter().filter(|used| used.is_listing()) {
                    is_listed = true;
                    let is_relevant =
                        !used.is_approved() || self.subject.is_none_or(|subject| subject.has(used));
                    if !used.is_candidate() && is_relevant && !seen.contains(&used.record) {
                        seen.push(used.record);
                        self.apply(rulings, used, matched, is_nearest, verdicts)?;
                    }
                }
            }
            if level[0].closeness == Closeness::Typo {
                let doubtful = rulings
                    .answer
                    .hits
                    .extract_if(before.., |hit| hit.confidence < LEAST_TYPO_CONFIDENCE);
                rulings.doubtful.extend(doubtful.map(|hit| Hit {
                    matched: None,
                    score: hit.confidence,
                    ..hit
                }));
                // A typo that could be for several terms is for one of them only.
                let likely =
                    level.iter().filter(|found| found.confidence >= LEAST_TYPO_CONFIDENCE).count();
                rulings.answer.hits[before..]
                    .iter_mut()
                    .for_each(|hit| hit.confidence /= likely as f32);
            }
            rulings.answer.hits[before..].sort_by_key(|hit| Status::precedence(hit.status));
        }
        Ok(())
    }

    /// Takes what one record says of a stored term that the query matched.
    fn apply(
        self,
        rulings: &mut Rulings,
        used: Use,
        matched: Matched<'_>,
        is_nearest: bool,
        verdicts: &Verdicts,
    ) -> Result<()> {
        let (from, to) = (&self.source.lang, &self.target.lang);
        let (concept, pair) = match self.commit.record(used.record)? {
            Record::Concept(concept) => {
                (Some(Arc::new(Concept { history: Vec::new(), ..concept })), None)
            }
            // A dated acceptance has a concept that speaks for it.
            Record::Decision(found) if found.verdict == Verdict::Accepted && !found.is_dated() => {
                (None, Some(found.terms))
            }
            _ => return Ok(()),
        };
        let terms = concept
            .as_deref()
            .map(Concept::terms)
            .or(pair.as_ref().map(|pair| &pair[..]))
            .unwrap_or_default();
        if let Some(concept) = concept.as_ref().filter(|_| used.is_forbidden() && is_nearest) {
            let preferred = concept.recommended(from).first().map(|term| term.text().to_owned());
            rulings.answer.forbidden.push(Forbidden { term: matched.0.to_owned(), preferred });
        }
        let is_query = |term: &Term| term.text() == matched.0 && from.accepts(term.lang());
        let Some(own) = terms.iter().find(|term| is_query(term)) else { return Ok(()) };
        let is_answer = |term: &&Term| to.accepts(term.lang()) && !(is_query(term) && from == to);
        let kept = concept
            .as_ref()
            .filter(|concept| from != to && !own.is_forbidden() && concept.keeps(matched.0));
        // The name `Apple` is no translation of `apple`, if that has one.
        let kept = kept.filter(|_| matched.1 == Closeness::Exact || rulings.answer.is_empty());
        let kept = kept.map(|_| Term::in_lang(to.clone(), matched.0)).transpose()?;
        let kept = kept.filter(|kept| terms.iter().all(|term| !term.is_same_as(kept)));
        for term in kept.iter().chain(terms.iter().filter(is_answer)) {
            let is_from_review = term.reviewed || concept.is_none();
            let folded = term.folded();
            let is_for_the_query =
                |(other, form): (&String, &String)| *other == folded && form != matched.0;
            let is_ruled_out = verdicts.rejects(own, term)
                || matched.1 > Closeness::Exact
                    && rulings.rejected.iter().zip(&rulings.rejected_for).any(is_for_the_query)
                || is_from_review && self.is_overruled(term)?;
            rulings.barred.push(folded);
            if !is_ruled_out {
                rulings.approve(term, matched, concept.as_ref());
            }
        }
        Ok(())
    }

    fn is_overruled(self, term: &Term) -> Result<bool> {
        let mut entries = Vec::new();
        if self.target.lexicon.may_forbid() {
            for id in self.target.spellings_of(term.text())? {
                let uses = self.target.uses(id)?.into_iter();
                for used in uses.filter(|used| used.is_in_concept() || used.is_forbidden()) {
                    entries.extend(self.commit.record(used.record)?.into_concept());
                }
            }
        }
        Ok(rules::is_overruled(term, &entries))
    }
}

impl Rulings {
    fn approve(
        &mut self,
        term: &Term,
        (matched, closeness, confidence): Matched<'_>,
        concept: Option<&Arc<Concept>>,
    ) {
        // Homonyms stay apart, but a second hit must have something of its own to show.
        let meaning = |concept: Option<&Arc<Concept>>| {
            let fields = concept.iter().flat_map(|concept| concept.all_fields());
            fields.filter(|field| field.role().is_some()).cloned().collect::<Vec<_>>()
        };
        let repeats = |hit: &Hit| {
            (hit.term(), hit.lang()) == (term.text(), term.lang())
                && (concept.is_none() || meaning(hit.concept.as_ref()) == meaning(concept))
        };
        if term.is_forbidden() || self.answer.iter().any(repeats) {
            return;
        }
        self.answer.hits.push(Hit {
            term: term.text().to_owned(),
            lang: term.lang().clone(),
            score: 1.0,
            confidence,
            explanation: None,
            status: term.status(),
            matched: Some((matched.to_owned(), closeness)),
            concept: concept.cloned(),
        });
    }
}
