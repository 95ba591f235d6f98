//! What people's concepts and decisions mean for one query: what is approved, and what is barred.

use std::sync::Arc;

use crate::error::Result;
use crate::index::answer::{Answer, Forbidden, Hit};
use crate::index::matching::stored_terms::{Match, StoredTerms};
use crate::index::matching::subject::Subject;
use crate::store::Commit;
use crate::term::{Closeness, Concept, Decision, Lang, Record, Status, Term, Verdict, key};

/// The approved translations of a query, and the terms that must not be suggested for it.
#[derive(Default)]
pub(crate) struct Rulings {
    pub answer: Answer,
    /// Folded keys.
    pub barred: Vec<String>,
    /// The folded keys of those that a person rejected.
    pub rejected: Vec<String>,
}

impl Rulings {
    pub fn gather(
        commit: &Commit,
        matches: &[Match],
        source: &StoredTerms,
        to: &Lang,
        subject: Option<&Subject>,
    ) -> Result<Rulings> {
        let mut rulings = Rulings::default();
        let mut seen = Vec::new();
        let mut is_listed = false;
        for level in matches.chunk_by(|a, b| a.closeness == b.closeness) {
            // An unpaired `pêche` must not be given the approved translation of `péché`.
            if is_listed && rulings.answer.is_empty() && level[0].closeness > Closeness::Case {
                break;
            }
            let before = rulings.answer.len();
            for found in level {
                let matched = (source.lexicon.text(found.id)?, found.closeness);
                for used in source.uses(found.id)? {
                    is_listed |= used.is_listing();
                    let is_relevant =
                        !used.is_approved() || subject.is_none_or(|subject| subject.has(used));
                    if !used.is_candidate() && is_relevant && !seen.contains(&used.record) {
                        seen.push(used.record);
                        let is_nearest =
                            found.closeness <= matches[0].closeness.max(Closeness::Case);
                        let forbidden = used.is_forbidden() && is_nearest;
                        rulings.apply(
                            commit.record(used.record)?,
                            matched,
                            forbidden,
                            &source.lang,
                            to,
                        );
                    }
                }
            }
            // A slip that could be for several terms is for one of them only.
            if level[0].closeness == Closeness::Typo {
                rulings.answer.hits[before..]
                    .iter_mut()
                    .for_each(|hit| hit.confidence /= level.len() as f32);
            }
            rulings.answer.hits[before..].sort_by_key(|hit| Status::precedence(hit.status));
        }
        let Rulings { answer, rejected, barred } = &mut rulings;
        answer.hits.retain(|hit| !rejected.contains(&key::folded(&hit.term, to)));
        barred.extend_from_slice(rejected);
        Ok(rulings)
    }

    /// A term that was accepted in a review may have been forbidden since.
    pub fn drop_forbidden(&mut self, target: &StoredTerms) -> Result<()> {
        for hit in std::mem::take(&mut self.answer.hits) {
            let is_at_risk = hit.concept.is_none() && target.lexicon.may_forbid();
            let id = is_at_risk.then(|| target.lexicon.id_of(&hit.term)).transpose()?.flatten();
            if id.map(|id| target.forbids(id)).transpose()? != Some(true) {
                self.answer.hits.push(hit);
            }
        }
        Ok(())
    }

    fn apply(
        &mut self,
        record: Record,
        matched: (&str, Closeness),
        forbidden: bool,
        from: &Lang,
        to: &Lang,
    ) {
        let is_query = |term: &Term| term.text() == matched.0 && from.accepts(term.lang());
        let is_answer = |term: &&Term| to.accepts(term.lang()) && !(is_query(term) && from == to);
        match record {
            Record::Concept(concept) => {
                let concept = Arc::new(concept);
                if forbidden {
                    let allowed = concept
                        .terms()
                        .iter()
                        .filter(|term| from.accepts(term.lang()) && !term.is_forbidden());
                    let preferred = allowed.min_by_key(|term| Status::precedence(term.status()));
                    let preferred = preferred.map(|term| term.text().to_owned());
                    self.answer.forbidden.push(Forbidden { term: matched.0.to_owned(), preferred });
                }
                for term in concept.terms().iter().filter(is_answer) {
                    self.approve(term, matched, Some(&concept));
                }
            }
            Record::Decision(Decision { verdict, terms: [a, b] }) => {
                let other = if is_query(&a) { &b } else { &a };
                match verdict {
                    _ if !is_answer(&other) => {}
                    Verdict::Accepted => self.approve(other, matched, None),
                    Verdict::Rejected => self.rejected.push(key::folded(other.text(), to)),
                }
            }
            Record::Candidate(_) | Record::Harvested(_) => {}
        }
    }

    fn approve(
        &mut self,
        term: &Term,
        (matched, closeness): (&str, Closeness),
        concept: Option<&Arc<Concept>>,
    ) {
        self.barred.push(key::folded(term.text(), term.lang()));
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
            confidence: confidence(closeness),
            explanation: None,
            status: term.status(),
            matched: Some((matched.to_owned(), closeness)),
            concept: concept.cloned(),
        });
    }
}

/// The pair is certain. What is in doubt is whether the query meant the stored term, and these
/// are conventions, not measurements.
fn confidence(closeness: Closeness) -> f32 {
    match closeness {
        Closeness::Exact => 1.0,
        Closeness::Case => 0.99,
        Closeness::Spelling => 0.95,
        Closeness::Inflection => 0.9,
        Closeness::Typo => 0.75,
    }
}
