//! What the termbase asks of a translation: for a term of the source, and about one of the target.

use std::collections::HashSet;
use std::sync::Arc;

use super::finding::FindingKind;
use super::forms::Lexer;
use super::rendering::TermPattern;
use super::spotter;
use crate::error::Result;
use crate::index::rules;
use crate::index::{Hit, Pair};
use crate::store::RecordId;
use crate::term::key::{self, Keys};
use crate::term::{Concept, Status, Term};

/// The translations of a source term, by all of its concepts.
pub(super) struct Requirement {
    pub term: String,
    pub records: Vec<RecordId>,
    /// Whether the term is its own translation.
    pub is_kept: bool,
    /// The translations, best first.
    pub renderings: Vec<Rendering>,
    /// The approved translations, each once.
    pub expected: Arc<[String]>,
}

pub(super) struct Rendering {
    pub text: String,
    pub folded: String,
    pub pattern: TermPattern,
    pub status: Option<Status>,
    /// The concept, which synonyms share and the translations of homonyms do not.
    pub concept: Option<String>,
}

impl Rendering {
    pub fn is_approved(&self) -> bool {
        self.status != Some(Status::Deprecated)
    }
}

impl Requirement {
    /// `None` if a spotted text is no term after all. Decisions count as they do in a lookup.
    pub fn of(text: &str, pair: &Pair, lexer: &Lexer) -> Result<Option<Requirement>> {
        let (source, keys) = (&pair.shared.source, Keys::new(text, pair.source()));
        let readings = spotter::readings(source, &keys)?;
        let Some(nearest) = readings.first() else { return Ok(None) };
        let (term, mut records) = (source.lexicon.text(nearest.id)?.to_owned(), Vec::new());
        for found in &readings {
            records.extend(source.uses(found.id)?.iter().map(|used| used.record));
        }
        let answer = pair.rule(keys, readings)?.rulings.answer;
        // The name `Windows` says nothing of `windows`, nor of `Window`.
        let is_meant = |hit: &&Hit| {
            let has_capital = |text: &str| text.contains(char::is_uppercase);
            !is_kept(hit)
                || (has_capital(text) || !has_capital(hit.term()))
                    && key::bare(text).contains(&key::bare(hit.term()))
        };
        let hits: Vec<&Hit> = answer.iter().filter(is_meant).collect();
        let rendering = |hit: &&Hit| Rendering {
            text: hit.term().to_owned(),
            folded: key::folded(hit.term(), pair.target()),
            pattern: TermPattern::new(hit.term(), lexer),
            status: hit.status(),
            concept: hit.concept().map(Concept::handle),
        };
        let is_kept = hits.first().is_some_and(|hit| is_kept(hit));
        let renderings = Vec::from_iter(hits.iter().map(rendering));
        let approved = renderings.iter().filter(|rendering| rendering.is_approved());
        let expected = distinct(approved.map(|rendering| &*rendering.text));
        Ok(Some(Requirement { term, records, is_kept, renderings, expected }))
    }
}

fn is_kept(hit: &Hit) -> bool {
    let stored = hit.matched().map(|(stored, _)| stored);
    stored == Some(hit.term()) && hit.concept().is_some_and(|concept| concept.keeps(hit.term()))
}

fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Arc<[String]> {
    let mut seen = HashSet::new();
    texts.filter(|&text| seen.insert(text)).map(str::to_owned).collect()
}

/// A target term that some concept forbids or deprecates.
pub(super) struct Ban {
    pub term: String,
    pub folded: String,
    /// At least one objection. Those that forbid the term come first.
    pub objections: Vec<Objection>,
    /// Whether another concept approves the term, so that only the source can tell if it is wrong.
    pub has_approved_homonym: bool,
}

pub(super) struct Objection {
    pub record: RecordId,
    pub kind: FindingKind,
    /// The concept's approved terms.
    pub expected: Arc<[String]>,
}

impl Ban {
    pub fn of(text: &str, pair: &Pair) -> Result<Option<Ban>> {
        let (target, lang) = (&pair.shared.target, pair.target());
        let readings = spotter::readings(target, &Keys::new(text, lang))?;
        let Some(nearest) = readings.first() else { return Ok(None) };
        let term = target.lexicon.text(nearest.id)?;
        let (mut objections, mut approvals, mut concepts) = (Vec::new(), Vec::new(), Vec::new());
        for used in target.uses(nearest.id)?.into_iter().filter(|&used| spotter::is_ruled_on(used))
        {
            let record = pair.shared.snapshot.commit.record(used.record)?;
            let is_own = |own: &&Term| own.text() == term && own.lang() == target.tag(used);
            let own = record.terms().iter().find(is_own).cloned();
            let concept = record.into_concept();
            let objection = |kind| {
                let terms = concept.iter().flat_map(|concept| concept.recommended(lang));
                let approved = terms.filter(|own| own.status() != Some(Status::Deprecated));
                let expected = distinct(approved.map(Term::text));
                Objection { record: used.record, kind, expected }
            };
            match own.as_ref().and_then(Term::status) {
                Some(Status::Forbidden) => objections.push(objection(FindingKind::Forbidden)),
                Some(Status::Deprecated) => objections.push(objection(FindingKind::Deprecated)),
                _ if concept.is_some() => approvals.extend(own),
                _ => {}
            }
            concepts.extend(concept);
        }
        objections.sort_by_key(|objection| objection.kind != FindingKind::Forbidden);
        let has_approved_homonym =
            approvals.iter().any(|own| !own.reviewed || !rules::is_overruled(own, &concepts));
        Ok((!objections.is_empty()).then(|| Ban {
            term: term.to_owned(),
            folded: key::folded(term, lang),
            objections,
            has_approved_homonym,
        }))
    }
}
