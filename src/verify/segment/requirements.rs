//! What the termbase asks of a translation: for a term of the source, and about one of the target.

use std::collections::HashSet;
use std::sync::Arc;

use super::forms::Lexer;
use super::rendering::TermPattern;
use super::spotter;
use crate::error::Result;
use crate::index::rules;
use crate::index::{Hit, Pair, Snapshot};
use crate::store::RecordId;
use crate::term::key::{self, Keys};
use crate::term::{Concept, Lang, Role, Status, Term};
use crate::verify::report::finding::FindingKind;

/// The translations of a source term, by all of its concepts.
pub(crate) struct Requirement {
    pub term: String,
    pub records: Vec<RecordId>,
    /// Whether the term is its own translation.
    pub is_kept: bool,
    /// Whether the term asks for its translation where it is used as a verb too.
    pub may_be_verb: bool,
    /// The translations, best first.
    pub renderings: Vec<Rendering>,
    /// The approved translations, each once.
    pub expected: Arc<[String]>,
}

pub(crate) struct Rendering {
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
    /// `is_name` keeps the term as it is, though its concept does not say so.
    pub fn of(
        text: &str,
        pair: &Pair,
        lexer: &Lexer,
        is_name: bool,
    ) -> Result<Option<Requirement>> {
        let (source, keys) = (&pair.shared.source, Keys::new(text, pair.source()));
        let readings = spotter::readings(source, &keys)?;
        let Some(nearest) = readings.first() else { return Ok(None) };
        let (term, mut records) = (source.lexicon.text(nearest.id)?.to_owned(), Vec::new());
        for found in &readings {
            records.extend(source.uses(found.id)?.iter().map(|used| used.record));
        }
        let answer = pair.rule(keys, readings)?.rulings.answer;
        // The name `Windows` says nothing of `windows`, nor of `Window`.
        let is_meant = |name: &str| {
            let has_capital = |text: &str| text.contains(char::is_uppercase);
            (has_capital(text) || !has_capital(name)) && key::bare(text).contains(&key::bare(name))
        };
        let hits =
            Vec::from_iter(answer.iter().filter(|hit| !is_kept(hit) || is_meant(hit.term())));
        let rendering = |text: &str, hit: Option<&Hit>| Rendering {
            text: text.to_owned(),
            folded: key::folded(text, pair.target()),
            pattern: TermPattern::new(text, lexer),
            status: hit.and_then(Hit::status),
            concept: hit.and_then(Hit::concept).map(Concept::handle),
        };
        let mut renderings =
            Vec::from_iter(hits.iter().map(|hit| rendering(hit.term(), Some(hit))));
        if is_name && hits.is_empty() && answer.forbidden().is_empty() && is_meant(&term) {
            renderings.push(rendering(&term, None));
        }
        let is_kept = is_name || hits.first().is_some_and(|hit| is_kept(hit));
        let approved = renderings.iter().filter(|rendering| rendering.is_approved());
        let expected = distinct(approved.map(|rendering| &*rendering.text));
        let may_be_verb = is_kept || hits.iter().any(|hit| may_be_verb(hit));
        Ok(Some(Requirement { term, records, is_kept, may_be_verb, renderings, expected }))
    }
}

/// Whether a termbase has one language, and only terms with a capital. It can then ask for nothing
/// but that they stay.
pub(super) fn is_of_names(snapshot: &Snapshot, lang: &Lang) -> Result<bool> {
    if snapshot.concept_count() == 0 || snapshot.term_counts().any(|(held, _)| !lang.accepts(held))
    {
        return Ok(false);
    }
    for concept in snapshot.concepts() {
        if !concept?.recommended(lang).iter().all(|term| term.text().contains(char::is_uppercase)) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_kept(hit: &Hit) -> bool {
    let stored = hit.matched().map(|(stored, _)| stored);
    stored == Some(hit.term()) && hit.concept().is_some_and(|concept| concept.keeps(hit.term()))
}

/// Goes by the concept's part of speech, or else by the translation's ending.
fn may_be_verb(hit: &Hit) -> bool {
    let mut fields = hit.concept().into_iter().flat_map(Concept::all_fields);
    match fields.find(|field| field.role() == Some(Role::PartOfSpeech)) {
        Some(field) => field.value().trim().starts_with(['v', 'V']),
        None => key::may_be_infinitive(hit.term(), hit.lang()),
    }
}

fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Arc<[String]> {
    let mut seen = HashSet::new();
    texts.filter(|&text| seen.insert(text)).map(str::to_owned).collect()
}

/// A term of the termbase that a translation has.
pub(crate) enum TargetTerm {
    Banned(Ban),
    /// With the folded source terms that it translates.
    Approved(Vec<String>),
}

/// A target term that some concept forbids or deprecates.
pub(crate) struct Ban {
    pub term: String,
    pub folded: String,
    /// At least one objection. Those that forbid the term come first.
    pub objections: Vec<Objection>,
    /// Whether another concept approves the term, so that only the source can tell if it is wrong.
    pub has_approved_homonym: bool,
}

pub(crate) struct Objection {
    pub record: RecordId,
    pub kind: FindingKind,
    /// The concept's approved terms.
    pub expected: Arc<[String]>,
}

impl TargetTerm {
    /// `None` if a spotted text is no term after all.
    pub fn of(text: &str, pair: &Pair) -> Result<Option<TargetTerm>> {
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
        if objections.is_empty() {
            let sources = concepts.iter().flat_map(|concept| concept.recommended(pair.source()));
            return Ok(Some(TargetTerm::Approved(sources.map(Term::folded).collect())));
        }
        objections.sort_by_key(|objection| objection.kind != FindingKind::Forbidden);
        let has_approved_homonym =
            approvals.iter().any(|own| !own.reviewed || !rules::is_overruled(own, &concepts));
        Ok(Some(TargetTerm::Banned(Ban {
            term: term.to_owned(),
            folded: key::folded(term, lang),
            objections,
            has_approved_homonym,
        })))
    }
}
