//! Records people's decisions, and keeps the concepts in step with them.

use tantivy::time::OffsetDateTime;

use super::ledger::{Ledger, Orphans};
use super::past::Fate;
use crate::error::{Error, Result};
use crate::index::rules::{self, Verdicts};
use crate::remedy::Remedy;
use crate::term::{Concept, Decision, Field, Identity, Record, Status, Term, Verdict, handle};

impl Ledger<'_> {
    /// Whether a termbase's own entries forbid a term, so that accepting it would have no effect.
    pub fn is_overruled(&self, term: &Term) -> Result<bool> {
        Ok(rules::is_overruled(term, &self.borrow_concepts_with(term)?))
    }

    /// Adds who and when, unless the fields say so.
    fn stamped(&self, mut fields: Vec<Field>) -> Vec<Field> {
        let today = OffsetDateTime::now_utc().date().to_string();
        for (name, value) in
            [(Field::REVIEWED_BY, self.reviewer.as_deref()), (Field::REVIEWED_ON, Some(&today))]
        {
            let is_missing = |_: &&str| fields.iter().all(|field| field.name() != name);
            fields.extend(value.filter(is_missing).map(|value| Field::new(name, value)));
        }
        fields
    }

    /// The concept that a review was about, though it may have been edited or merged since.
    pub fn reviewed_concept(&self, identity: Identity) -> Result<Concept> {
        let found = match self.concept(identity)? {
            None => match self.fate(&handle(identity))? {
                Fate::Stored(later) => Some(later),
                Fate::Removed(..) | Fate::Unknown => None,
            },
            found => found,
        };
        let message = "the concept is not in this index, or has changed; clear that row, or list the missing terms again";
        found.ok_or_else(|| Error::invalid(message).with_remedy(Remedy::Missing))
    }

    /// The decisions on a pair. Those in another letter case count if it is not stored as given.
    fn standing(&self, pair @ [a, b]: &[Term; 2]) -> Result<Vec<Decision>> {
        let verdicts = Verdicts::from_iter(self.decisions_with(self.rarest(pair)?)?);
        let (exact, others): (Vec<_>, Vec<_>) =
            verdicts.on(a, b).partition(|&(_, is_exact)| is_exact);
        let is_loose = exact.is_empty() && !others.is_empty() && !self.are_stored(pair)?;
        Ok(if is_loose { others } else { exact }
            .into_iter()
            .map(|(found, _)| found.clone())
            .collect())
    }

    fn are_stored(&self, pair: &[Term; 2]) -> Result<bool> {
        let is_stored =
            |term: &Term| Ok(self.stored_as(term)?.iter().any(|own| own.is_same_as(term)));
        Ok(is_stored(&pair[0])? && is_stored(&pair[1])?)
    }

    /// Records a decision in place of any on its pair. `concept` is the one whose gap it fills.
    pub fn decide(&mut self, mut decision: Decision, concept: Option<Identity>) -> Result<()> {
        let (is_acceptance, [a, b]) = (decision.verdict == Verdict::Accepted, &decision.terms);
        let has_pair = |earlier: &Decision| {
            earlier.terms.iter().all(|term| term.is_same_as(a) || term.is_same_as(b))
        };
        let mut earlier = self.standing(&decision.terms)?;
        // Accepting `moyeu` says nothing of `Moyeu`.
        earlier.retain(|earlier| has_pair(earlier) || !is_acceptance);
        if let [same] = &earlier[..]
            && has_pair(same)
            && (same.verdict, same.forbids()) == (decision.verdict, decision.forbids())
        {
            self.annotate(same, &decision.fields, false)?;
        } else {
            decision.exact = !is_acceptance && self.are_stored(&decision.terms)?;
            earlier.iter().try_for_each(|earlier| self.retract(earlier))?;
            decision.fields = self.stamped(decision.fields);
            self.put(Record::Decision(decision.clone()))?;
            if !is_acceptance {
                self.release(&decision.terms, concept)?;
            }
            if is_acceptance && concept.is_none() || decision.forbids() {
                self.house(&decision, concept)?;
            }
        }
        // Homonyms have one decision, and a gap each.
        if is_acceptance && concept.is_some() {
            decision.fields = self.stamped(decision.fields);
            self.house(&decision, concept)?;
        }
        Ok(())
    }

    /// A decision that comes again keeps its date and its author, and takes any new comments. Another
    /// reviewer's have their name. Only a comment that `is_revised` takes the place of an earlier one.
    pub fn annotate(
        &mut self,
        standing: &Decision,
        given: &[Field],
        is_revised: bool,
    ) -> Result<()> {
        let (mut fields, stamps) = (standing.fields.clone(), self.stamped(given.to_vec()));
        let author = stamps
            .iter()
            .find(|own| own.name() == Field::REVIEWED_BY && !standing.fields.contains(own));
        for comment in given.iter().filter(|field| !field.is_stamp()) {
            let comment = Field { details: Vec::from_iter(author.cloned()), ..comment.clone() };
            if fields
                .iter()
                .any(|own| (own.kind(), own.value()) == (comment.kind(), comment.value()))
            {
                continue;
            }
            let earlier = fields
                .iter_mut()
                .filter(|own| (own.kind(), &own.details) == (comment.kind(), &comment.details));
            match &mut Vec::from_iter(earlier)[..] {
                [only] if is_revised => **only = comment,
                _ => fields.push(comment),
            }
        }
        if fields == standing.fields {
            return Ok(());
        }
        let carried = |fields: &[Field]| Vec::from_iter(fields.iter().map(Field::of_review));
        for old in self.holders(&standing.terms)? {
            let mut new = old.clone();
            let is_its =
                |term: &&mut Term| term.reviewed && term.fields == carried(&standing.fields);
            let own = new
                .terms
                .iter_mut()
                .filter(|own| standing.terms.iter().any(|term| own.is_same_as(term)));
            own.filter(is_its).for_each(|term| term.fields = carried(&fields));
            self.replace(&old, new, Orphans::Kept)?;
        }
        self.put(Record::Decision(Decision { fields, ..standing.clone() }))
    }

    /// Puts an accepted pair, or a forbidden translation, into a concept.
    fn house(&mut self, decision: &Decision, concept: Option<Identity>) -> Result<()> {
        let pair @ [source, target] = &decision.terms;
        let homes = match concept {
            Some(identity) => vec![self.reviewed_concept(identity)?],
            None => self.holders(pair)?,
        };
        for old in &homes {
            let mut new = old.clone();
            match new.position(target) {
                None => new.add_reviewed(target, &decision.fields),
                Some(at) if decision.forbids() => {
                    new = self.begin_edit(old)?;
                    new.terms[at].set_status(Some(Status::Forbidden));
                }
                Some(_) => continue,
            }
            self.replace(old, new, Orphans::Kept)?;
            if concept.is_some() && !decision.forbids() {
                self.lift_rejections(old, target)?;
            }
        }
        if !homes.is_empty() {
            return Ok(());
        }
        // A term that is on no list and no sheet was typed as a query. It may be misspelt or unrelated.
        let mut of_target =
            if decision.forbids() { Vec::new() } else { self.borrow_holders(&pair[1..])? };
        if !of_target.is_empty() && decision.row.is_none() && !self.is_listed(source)? {
            of_target.clear();
        }
        let holders = [self.borrow_holders(&pair[..1])?, of_target];
        let Some(old) = rules::home(pair, &holders) else { return self.found_concept(decision) };
        let lacking = if old.holds(&pair[..1]) { target } else { source };
        self.append(old.identity(), old.reviewed_term(lacking, &decision.fields))
    }

    /// Putting a term into a concept by name overrules its earlier rejections there.
    pub(super) fn lift_rejections(&mut self, concept: &Concept, term: &Term) -> Result<()> {
        for decision in self.decisions_with(term)? {
            let is_here = decision
                .terms
                .iter()
                .all(|own| own.is_same_as(term) || concept.position(own).is_some());
            if decision.verdict == Verdict::Rejected && is_here {
                self.remove(Record::Decision(decision))?;
            }
        }
        Ok(())
    }

    /// Returns whether there was anything to take back.
    pub fn withdraw(&mut self, pair: &[Term; 2]) -> Result<bool> {
        let standing = self.standing(pair)?;
        standing.iter().try_for_each(|decision| self.retract(decision))?;
        // A term that filled a gap may have no decision of its own.
        Ok(!standing.is_empty() || self.release(pair, None)?)
    }

    pub fn retract(&mut self, decision: &Decision) -> Result<()> {
        self.remove(Record::Decision(decision.clone()))?;
        if decision.forbids() {
            for old in self.holders(&decision.terms)? {
                let (mut new, target) = (old.clone(), &decision.terms[1]);
                let allowed = |own: &Concept| {
                    let term = &own.terms[own.position(target)?];
                    (!term.is_forbidden()).then(|| term.status())
                };
                let earlier = self.find_in_versions((&old, &old.handle()), allowed)?;
                // A term that only this decision put there goes with it.
                if let Some(at) = old.position(target)
                    && (earlier.is_some() || !old.terms[at].reviewed)
                {
                    new.terms[at].set_status(earlier.flatten());
                }
                self.replace(&old, new, Orphans::Kept)?;
            }
        }
        if decision.verdict == Verdict::Accepted || decision.forbids() {
            self.release(&decision.terms, None)?;
        }
        Ok(())
    }

    /// Takes out of their concepts the terms of a pair that only its review had put there, and
    /// returns whether there was one. In the concept `gap`, the translation goes whatever accepted it.
    fn release(&mut self, pair: &[Term; 2], gap: Option<Identity>) -> Result<bool> {
        let gap = gap.map(|identity| self.reviewed_concept(identity)).transpose()?;
        let mut is_released = false;
        for old in self.holders(pair)? {
            let is_gap = gap.as_ref() == Some(&old);
            let mut reviewed = Vec::new();
            for at in pair.iter().rev().filter_map(|term| old.position(term)) {
                let term = &old.terms[at];
                let vouches = |other: &Decision| {
                    (other.verdict == Verdict::Accepted || other.forbids())
                        && old.holds(&other.terms)
                        && other.terms.iter().any(|own| own.is_same_as(term))
                };
                if term.reviewed {
                    reviewed.push((at, !is_gap && self.decisions_with(term)?.iter().any(vouches)));
                }
            }
            // Two terms that other decisions vouch for would go on translating each other.
            let unvouched = reviewed.iter().find(|&&(_, is_vouched)| !is_vouched);
            let Some(&(at, _)) = unvouched.or(reviewed.first().filter(|_| reviewed.len() == 2))
            else {
                continue;
            };
            let mut new = old.clone();
            new.terms.remove(at);
            self.replace(&old, new, if is_gap { Orphans::Withdrawn } else { Orphans::Kept })?;
            is_released = true;
        }
        Ok(is_released)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::Writer;
    use crate::index::tests::*;
    use crate::term::Action;

    /// The concepts have their positions as ids.
    fn termbase(concepts: &[&str]) -> (tempfile::TempDir, Writer) {
        committed(concepts.iter().enumerate().map(|(id, terms)| concept(&id.to_string(), terms)))
    }

    /// A step is a verb and two terms, and then the id of the concept whose gap it is about, if any.
    fn take(writer: &mut Writer, step: &str) -> Result<()> {
        let words = Vec::from_iter(step.split(' '));
        let verdict = match words[0] {
            "accept" => Verdict::Accepted,
            "reject" => Verdict::Rejected,
            _ => return writer.withdraw(term(words[1]), term(words[2])).map(drop),
        };
        let gap = words.get(3).map(|&id| Concept::new().with_id(id).identity());
        writer.amend(Action::Import, |ledger| {
            ledger.decide(decision(verdict, words[1], words[2]), gap)
        })
    }

    fn written(terms: &[Term]) -> String {
        let written = |term: &Term| {
            let forbidden = if term.is_forbidden() { "!" } else { "" };
            let reviewed = if term.reviewed { "+" } else { "" };
            format!("{}:{}{forbidden}{reviewed}", term.lang(), term.text())
        };
        Vec::from_iter(terms.iter().map(written)).join(" ")
    }

    /// The concepts after some steps, and the steps that still stand. Both are sorted.
    fn after(concepts: &[&str], steps: &[&str]) -> (Vec<String>, Vec<String>) {
        let (_folder, mut writer) = termbase(concepts);
        steps.iter().for_each(|step| take(&mut writer, step).unwrap());
        writer.commit().unwrap();
        let (mut concepts, mut standing) = (Vec::new(), Vec::new());
        for record in writer.commit.records(0) {
            let record = record.unwrap().1;
            let terms = written(record.terms());
            match record.into_decision().map(|decision| decision.verdict) {
                Some(Verdict::Accepted) => standing.push(format!("accept {terms}")),
                Some(Verdict::Rejected) => standing.push(format!("reject {terms}")),
                None => concepts.push(terms),
            }
        }
        concepts.sort();
        standing.sort();
        (concepts, standing)
    }

    #[test]
    fn an_accepted_pair_joins_the_concept_of_either_term_or_becomes_one() {
        let accepted = |concepts| after(concepts, &["accept en:hub fr:axe"]).0;
        assert_eq!(accepted(&["en:hub de:Nabe"]), ["en:hub de:Nabe fr:axe+"]);
        assert_eq!(accepted(&["fr:axe"]), ["en:hub+ fr:axe+", "fr:axe"]);
        assert_eq!(accepted(&["fr:axe", "en:hub", "en:hub de:Nabe"])[2], "fr:axe en:hub+");
        assert_eq!(accepted(&["en:hub fr:axe"]), ["en:hub fr:axe"]);
        assert_eq!(accepted(&["en:yaw"]), ["en:hub+ fr:axe+", "en:yaw"]);
    }

    #[test]
    fn a_term_is_forbidden_only_in_a_concept_of_its_source_and_until_that_is_withdrawn() {
        let steps = ["reject en:hub fr:axe!", "withdraw en:hub fr:axe"];
        for (before, forbidden) in [
            ("en:hub fr:axe", &["en:hub fr:axe!"][..]),
            ("en:hub", &["en:hub fr:axe!+"]),
            ("fr:axe", &["en:hub+ fr:axe!+", "fr:axe"]),
        ] {
            assert_eq!(after(&[before], &steps[..1]).0, forbidden);
            assert_eq!(after(&[before], &steps), (vec![before.to_owned()], Vec::new()));
        }
    }

    #[test]
    fn a_reviewed_term_stays_while_another_decision_on_its_concept_vouches_for_it() {
        let rejected = |other| {
            let steps = ["accept en:hub fr:axe", other, "reject en:hub fr:axe"];
            after(&["en:hub de:Nabe fr:Axe", "es:eje"], &steps).0.remove(0)
        };
        assert_eq!(rejected("accept de:Nabe fr:axe"), "en:hub de:Nabe fr:Axe fr:axe+");
        for other in ["reject de:Nabe fr:axe", "accept es:eje fr:axe", "accept de:Nabe fr:Axe"] {
            assert_eq!(rejected(other), "en:hub de:Nabe fr:Axe", "{other}");
        }
        let steps = ["reject en:hub fr:axe!", "reject de:Nabe fr:axe!", "withdraw en:hub fr:axe"];
        assert_eq!(after(&["en:hub de:Nabe"], &steps).0, ["en:hub de:Nabe fr:axe!+"]);
    }

    #[test]
    fn two_reviewed_terms_that_are_rejected_for_each_other_part_and_keep_their_acceptances() {
        let steps = ["accept de:Nabe en:hub", "accept de:Nabe fr:axe", "reject en:hub fr:axe"];
        assert_eq!(after(&["de:Nabe"], &steps).0, ["de:Nabe en:hub+", "de:Nabe+ fr:axe+"]);
    }

    #[test]
    fn only_a_rejection_in_a_spelling_that_is_not_stored_replaces_another_letter_case() {
        let [accept, accept_capital] = ["accept en:hub fr:axe", "accept en:hub fr:Axe"];
        let [reject, reject_capital] = ["reject en:hub fr:axe", "reject en:hub fr:Axe"];
        let standing = |stored, steps: [&str; 2]| after(&[stored], &steps).1;
        assert_eq!(standing("en:hub", [accept, reject_capital]), [reject_capital]);
        assert_eq!(standing("en:hub", [reject, reject_capital]), [reject_capital]);
        assert_eq!(standing("en:hub fr:Axe", [accept, reject_capital]), [accept, reject_capital]);
        assert_eq!(standing("en:hub", [accept, accept_capital]), [accept_capital, accept]);
        assert_eq!(standing("en:hub", [reject_capital, accept]), [accept, reject_capital]);
    }

    #[test]
    fn only_a_rejection_of_two_stored_terms_is_exact() {
        for (step, is_exact) in [
            ("reject en:hub fr:axe", true),
            ("reject en:hub fr:Axe", false),
            ("reject en:Hub fr:axe", false),
            ("accept en:hub fr:axe", false),
        ] {
            let (_folder, mut writer) = termbase(&["en:hub fr:axe"]);
            take(&mut writer, step).unwrap();
            let found = writer.ledger().decisions_with(&term("en:hub")).unwrap();
            assert_eq!(found[0].exact, is_exact, "{step}");
        }
    }

    #[test]
    fn homonyms_share_one_decision_and_each_gap_is_filled_by_itself() {
        let homonyms = ["en:hub de:Nabe", "en:hub de:Zentrum"];
        let steps = ["accept en:hub fr:axe 1", "accept en:hub fr:axe 0", "withdraw en:hub fr:axe"];
        assert_eq!(
            after(&homonyms, &steps[..1]).0,
            ["en:hub de:Nabe", "en:hub de:Zentrum fr:axe+"]
        );
        let (concepts, standing) = after(&homonyms, &steps[..2]);
        assert_eq!(concepts, ["en:hub de:Nabe fr:axe+", "en:hub de:Zentrum fr:axe+"]);
        assert_eq!(standing, ["accept en:hub fr:axe"]);
        assert_eq!(after(&homonyms, &steps).0, homonyms);
    }

    #[test]
    fn a_decision_on_a_gap_overrules_those_on_the_concepts_other_terms() {
        let standing = |steps| after(&["en:hub de:Nabe"], steps).1;
        let [accept, reject] = ["accept en:hub fr:axe", "reject en:hub fr:axe"];
        let [here, elsewhere] = ["reject de:Nabe fr:axe", "reject es:eje fr:axe"];
        let filled = [here, elsewhere, "accept en:hub fr:axe 0"];
        assert_eq!(standing(&filled), [accept, elsewhere]);
        assert_eq!(standing(&["accept de:Nabe fr:axe", "reject en:hub fr:axe 0"]), [reject]);
        assert_eq!(standing(&["reject en:hub fr:axe! 0"]), ["reject en:hub fr:axe!"]);
    }

    #[test]
    fn a_gap_is_found_after_a_merge_and_not_after_a_removal() {
        let (_folder, mut writer) = termbase(&["en:hub", "en:boss"]);
        writer.merge(["0", "1"]).unwrap();
        take(&mut writer, "accept en:boss fr:axe 1").unwrap();
        assert_eq!(spelt(&writer.remove_by_id("0").unwrap()), "hub boss axe");
        assert!(take(&mut writer, "accept en:boss fr:axe 1").is_err());
    }

    #[test]
    fn a_reviewed_term_can_be_withdrawn_without_a_decision_of_its_own() {
        let (_folder, mut writer) = termbase(&["en:hub fr:moyeu fr:axe+"]);
        let withdrawn = ["fr:moyeu", "fr:axe", "fr:axe"]
            .map(|target| writer.withdraw(term("en:hub"), term(target)).unwrap());
        assert_eq!(withdrawn, [false, true, false]);
    }

    #[test]
    fn a_decision_that_comes_again_keeps_its_stamp_and_takes_the_new_comments() {
        let field = Field::new;
        let (by, on) = (field(Field::REVIEWED_BY, "A"), field(Field::REVIEWED_ON, "2020-02-02"));
        let first = [field("note", "Old"), on.clone(), by.clone()];
        // This decision adds neither the `hub` that has its fields, nor the second concept's `axe`.
        let unreviewed = first.iter().cloned().fold(term("en:hub"), Term::with_field);
        let (_folder, mut writer) = committed([
            Concept::new().with_id("0").with_term(unreviewed),
            concept("1", "en:hub! fr:axe+"),
        ]);
        writer.set_reviewer("A");
        let again = vec![field(Field::REVIEWED_BY, "B"), field("note", "New"), field("page", "7")];
        let accepted = decision(Verdict::Accepted, "en:hub", "fr:axe");
        for fields in [first[..2].to_vec(), again] {
            let gap = Some(Concept::new().with_id("0").identity());
            writer
                .amend(Action::Import, |ledger| {
                    ledger.decide(Decision { fields, ..accepted.clone() }, gap)
                })
                .unwrap();
        }
        writer.commit().unwrap();
        let of_b = |name, value| Field {
            details: vec![field(Field::REVIEWED_BY, "B")],
            ..field(name, value)
        };
        let (snapshot, kept) = (
            writer.snapshot(),
            [field("note", "Old"), on, by, of_b("note", "New"), of_b("page", "7")],
        );
        assert_eq!(snapshot.list_decisions(0..9).unwrap()[0].fields, kept);
        let terms = |id| snapshot.concepts_with_id(id).unwrap().remove(0).terms;
        let carried = kept.each_ref().map(Field::of_review);
        assert_eq!([terms("0")[0].fields(), terms("0")[1].fields()], [&first[..], &carried]);
        assert_eq!(terms("1")[1].fields, []);
    }
}
