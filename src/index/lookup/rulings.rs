//! What people's concepts and decisions mean for one query: what is approved, and what is barred.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::Result;
use crate::index::answer::{Answer, Forbidden, Hit};
use crate::index::matching::stored_terms::{Match, StoredTerms};
use crate::index::matching::subject::Subject;
use crate::index::rules::{self, Verdicts};
use crate::store::{Commit, Use};
use crate::term::key::{self, Keys};
use crate::term::{Closeness, Concept, Field, Lang, Record, Status, Term, Verdict};

/// The approved translations of a query, and the terms that must not be suggested for it.
#[derive(Default)]
pub(crate) struct Rulings {
    pub answer: Answer,
    /// The folded keys of the terms that must not be suggested.
    pub barred: Vec<String>,
    /// The folded keys of the barred terms that a person rejected.
    pub rejected: Vec<String>,
    /// For each rejected term, the form of the query that it was rejected for.
    rejected_for: Vec<String>,
}

/// A stored term, the query's closeness to that term, and the confidence that the term is meant.
type Matched<'a> = (&'a str, Closeness, f32);

/// A view of the termbase from one language into another.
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
        let (mut seen, mut is_listed) = (BTreeSet::new(), false);
        for level in matches.chunk_by(|a, b| a.closeness == b.closeness) {
            // An unpaired `pêche` must not be given the approved translation of `péché`.
            if is_listed && rulings.answer.is_empty() && level[0].closeness > Closeness::Case {
                break;
            }
            let before = rulings.answer.len();
            for found in level {
                let matched =
                    (self.source.lexicon.text(found.id)?, found.closeness, found.confidence);
                let is_nearest = found.closeness <= matches[0].closeness.max(Closeness::Case);
                for used in self.source.uses(found.id)? {
                    is_listed |= used.is_listing();
                    let is_in_subject = self.subject.is_none_or(|subject| subject.has(used));
                    let is_relevant = used.is_forbidden() || used.is_in_concept() && is_in_subject;
                    if is_relevant && seen.insert(used.record) {
                        self.apply(rulings, used, matched, is_nearest, verdicts)?;
                    }
                }
            }
            rulings.answer.hits[before..].sort_by_key(|hit| Status::precedence(hit.status));
        }
        Ok(())
    }

    /// Takes what one concept says of a stored term that the query matched.
    fn apply(
        self,
        rulings: &mut Rulings,
        used: Use,
        matched: Matched<'_>,
        is_nearest: bool,
        verdicts: &Verdicts,
    ) -> Result<()> {
        let (from, to) = (&self.source.lang, &self.target.lang);
        let Record::Concept(concept) = self.commit.record(used.record)? else { return Ok(()) };
        let concept = Arc::new(Concept { versions: Vec::new(), ..concept });
        let terms = concept.terms();
        if used.is_forbidden() && is_nearest {
            let preferred = concept.recommended(from).first().map(|term| term.text().to_owned());
            rulings.answer.forbidden.push(Forbidden { term: matched.0.to_owned(), preferred });
        }
        let is_query = |term: &Term| term.text() == matched.0 && from.accepts(term.lang());
        let Some(own) = terms.iter().find(|term| is_query(term)) else { return Ok(()) };
        let is_answer = |term: &&Term| to.accepts(term.lang()) && !(is_query(term) && from == to);
        let mut untranslated = None;
        // The name `Apple` is no translation of `apple`, if that has one.
        if from != to
            && !own.is_forbidden()
            && concept.keeps(matched.0)
            && (matched.1 == Closeness::Exact || rulings.answer.is_empty())
        {
            let same = Term::in_lang(to.clone(), matched.0)?;
            untranslated = concept.position(&same).is_none().then_some(same);
        }
        for term in untranslated.iter().chain(terms.iter().filter(is_answer)) {
            let folded = term.folded();
            let is_for_the_query =
                |(other, form): (&String, &String)| *other == folded && form != matched.0;
            let is_ruled_out = verdicts.rejects(own, term)
                || matched.1 > Closeness::Exact
                    && rulings.rejected.iter().zip(&rulings.rejected_for).any(is_for_the_query)
                || term.reviewed && self.is_overruled(term)?;
            rulings.barred.push(folded);
            if !is_ruled_out {
                rulings.approve(term, matched, &concept);
            }
        }
        Ok(())
    }

    fn is_overruled(self, term: &Term) -> Result<bool> {
        let mut entries = Vec::new();
        if self.target.lexicon.may_forbid() {
            for id in self.target.spellings_of(term.text())? {
                let uses = self.target.uses(id)?.into_iter();
                for used in uses.filter(|used| used.is_of_concept()) {
                    entries.extend(self.commit.record(used.record)?.into_concept());
                }
            }
        }
        Ok(rules::is_overruled(term, &entries))
    }
}

impl Rulings {
    pub fn bars(&self, term: &str, lang: &Lang) -> bool {
        !self.barred.is_empty() && self.barred.contains(&key::folded(term, lang))
    }

    fn approve(&mut self, term: &Term, matched: Matched<'_>, concept: &Arc<Concept>) {
        let (matched, closeness, confidence) = matched;
        // Homonyms stay apart, but a second hit must have something of its own to show.
        fn meaning(concept: &Concept) -> impl Iterator<Item = &Field> {
            concept.all_fields().filter(|field| field.role().is_some())
        }
        let repeats = |hit: &Hit| {
            (hit.term(), hit.lang()) == (term.text(), term.lang())
                && hit.concept().is_some_and(|own| meaning(own).eq(meaning(concept)))
        };
        if term.is_forbidden() || self.answer.iter().any(repeats) {
            return;
        }
        let hit = Hit::new(term.text(), term.lang(), term.status(), Some(concept.clone()));
        self.answer.hits.push(hit.approved(matched, closeness, confidence));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::tests::*;
    use crate::index::{Edit, Writer};

    /// Commits, and gives the stored terms of a language.
    fn stored(writer: &mut Writer, tag: &str) -> StoredTerms {
        writer.commit().unwrap();
        let lang = tag.parse().unwrap();
        StoredTerms::new(tag.parse().unwrap(), writer.commit.lexicon(&lang).unwrap())
    }

    /// Commits, and asks from English.
    fn ask_in(writer: &mut Writer, to: &str, subject: Option<&str>, query: &str) -> Rulings {
        let [source, target] = &["en", to].map(|tag| stored(writer, tag));
        let commit = &writer.commit;
        let subject = subject.map(|subject| Subject::find(commit, subject).unwrap());
        let keys = Keys::new(query, &source.lang);
        let consultation = Consultation { commit, source, target, subject: subject.as_ref() };
        consultation.rulings(&keys, &source.matches(&keys).unwrap()).unwrap()
    }

    fn ask(writer: &mut Writer, query: &str) -> Rulings {
        ask_in(writer, "fr", None, query)
    }

    fn approved(rulings: &Rulings) -> Vec<&str> {
        rulings.answer.iter().map(Hit::term).collect()
    }

    #[test]
    fn the_preferred_translation_is_first_and_a_forbidden_one_is_only_barred() {
        let hub = concept("1", "en:hub en:boss! fr:pivot fr:noyau! de:Nabe");
        let (_folder, mut writer) =
            committed([hub.with_term(term("fr:moyeu").with_status(Status::Preferred))]);
        let rulings = ask(&mut writer, "hub");
        assert_eq!(approved(&rulings), ["moyeu", "pivot"]);
        assert_eq!(rulings.barred, ["pivot", "noyau", "moyeu"]);
        assert!(rulings.answer.forbidden.is_empty());
        let Forbidden { term, preferred } = &ask(&mut writer, "boss").answer.forbidden[0];
        assert_eq!((&**term, preferred.as_deref()), ("boss", Some("hub")));
    }

    #[test]
    fn a_hit_has_the_status_of_its_own_term_where_a_concept_has_the_spelling_twice() {
        let (_folder, mut writer) = committed([concept("1", "en:hub fr:moyeu! fr:moyeu")]);
        assert_eq!(Vec::from_iter(ask(&mut writer, "hub").answer.iter().map(Hit::status)), [None]);
    }

    #[test]
    fn a_forbidden_term_is_reported_only_if_it_is_the_nearest() {
        let (_folder, mut writer) =
            committed([concept("1", "en:hub fr:moyeu"), concept("2", "en:hubs! en:bosses")]);
        assert!(ask(&mut writer, "hub").answer.forbidden.is_empty());
        assert_eq!(ask(&mut writer, "Hubs").answer.forbidden.len(), 1);
    }

    #[test]
    fn a_rejection_holds_for_its_languages_and_for_forms_that_are_not_stored() {
        let (_folder, mut writer) = committed([concept("1", "en:hub fr:moyeu de:Nabe")]);
        writer.reject(term("fr:noyau"), term("en:hub")).unwrap();
        writer.reject(term("en:hub"), term("de:Kern")).unwrap();
        writer.reject(term("en:hubs"), term("fr:moyeu")).unwrap();
        writer.accept(term("en:hub"), term("fr:pivot")).unwrap();
        let (singular, plural) = (ask(&mut writer, "hub"), ask(&mut writer, "hubs"));
        assert_eq!(singular.rejected, ["noyau"]);
        assert!(singular.barred.contains(&"noyau".to_owned()));
        assert_eq!((approved(&singular).len(), approved(&plural)), (2, vec!["pivot"]));
        assert_eq!(plural.rejected, ["moyeu", "noyau"]);
        writer.add_terms("en", ["hubs"]).unwrap();
        assert_eq!(ask(&mut writer, "hubs").rejected, ["moyeu"]);
    }

    #[test]
    fn a_listed_term_does_not_take_the_translation_of_a_similar_one() {
        let (_folder, mut writer) = committed([concept("1", "en:résumé fr:CV")]);
        assert_eq!(approved(&ask(&mut writer, "resume")), ["CV"]);
        writer.add_terms("en", ["resume", "Résumé"]).unwrap();
        assert!(ask(&mut writer, "resume").answer.is_empty());
        assert_eq!(approved(&ask(&mut writer, "Résumé")), ["CV"]);
    }

    #[test]
    fn homonyms_repeat_a_translation_only_if_their_meanings_differ() {
        let bank = |id, subject| {
            concept(id, "en:bank fr:banque").with_field(Field::new("subject", subject))
        };
        let unimportant = bank("3", "Law").with_field(Field::new("checked", "yes"));
        let (_folder, mut writer) =
            committed([bank("1", "Finance"), bank("2", "Law"), unimportant]);
        assert_eq!(approved(&ask(&mut writer, "bank")), ["banque", "banque"]);
        assert_eq!(approved(&ask_in(&mut writer, "fr", Some("law"), "bank")), ["banque"]);
    }

    #[test]
    fn a_glossary_that_forbids_a_term_overrules_a_review_and_not_another_glossary() {
        let hub = concept("1", "en:hub fr:noyau+ fr:pivot fr:moyeu+");
        let (_folder, mut writer) = committed([hub, concept("2", "fr:noyau! fr:pivot!")]);
        assert_eq!(approved(&ask(&mut writer, "hub")), ["pivot", "moyeu"]);
    }

    #[test]
    fn a_name_is_its_own_translation_unless_the_query_is_another_word() {
        let name = |id, terms| concept(id, terms).with_field(Field::new("translatable", "no"));
        let (_folder, mut writer) = committed([
            name("1", "en:Apple en:Appel!"),
            name("2", "en:Vestas"),
            concept("3", "en:apple fr:pomme"),
        ]);
        assert_eq!(approved(&ask(&mut writer, "Apple")), ["Apple", "pomme"]);
        assert_eq!(approved(&ask(&mut writer, "apple")), ["pomme"]);
        assert_eq!(approved(&ask(&mut writer, "vestas")), ["Vestas"]);
        assert!(ask(&mut writer, "Appel").answer.is_empty());
    }

    #[test]
    fn a_term_is_a_translation_of_itself_and_never_its_own_synonym() {
        let (_folder, mut writer) = committed([concept("1", "en:rotor en:impeller fr:rotor")]);
        assert_eq!(approved(&ask(&mut writer, "rotor")), ["rotor"]);
        assert_eq!(approved(&ask_in(&mut writer, "en", None, "rotor")), ["impeller"]);
    }

    #[test]
    fn a_rejection_for_one_stored_letter_case_leaves_the_other_approved() {
        let (_folder, mut writer) =
            committed([concept("1", "en:hub fr:moyeu"), concept("2", "en:Hub fr:moyeu")]);
        writer.reject(term("en:Hub"), term("fr:moyeu")).unwrap();
        assert_eq!(approved(&ask(&mut writer, "hub")), ["moyeu"]);
        assert!(ask(&mut writer, "Hub").answer.is_empty());
    }

    #[test]
    fn a_hit_has_its_concept_without_the_earlier_versions() {
        let (_folder, mut writer) = committed([concept("1", "en:hub")]);
        let edited = writer.edit("1", [Edit::Add(term("fr:moyeu"))]).unwrap();
        assert_eq!(ask(&mut writer, "hub").answer[0].concept(), Some(&edited));
    }
}
