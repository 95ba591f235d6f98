//! Records people's decisions, and keeps the concepts in step with them.

use tantivy::time::OffsetDateTime;

use super::ledger::{Ledger, Orphans};
use crate::error::{Error, Result};
use crate::index::rules::{self, Verdicts};
use crate::remedy::Remedy;
use crate::term::{Concept, Decision, Field, Identity, Record, Status, Term, Verdict, handle};

impl Ledger<'_> {
    /// Whether a termbase's own entries forbid a term, so that accepting it would have no effect.
    pub fn is_overruled(&self, term: &Term) -> Result<bool> {
        Ok(rules::is_overruled(term, &self.concepts_with(term)?))
    }

    /// Adds who and when, unless the fields say so.
    fn stamped(&self, mut fields: Vec<Field>) -> Vec<Field> {
        let today = OffsetDateTime::now_utc().date().to_string();
        for (name, value) in
            [(Field::REVIEWED_BY, self.reviewer), (Field::REVIEWED_ON, Some(&today))]
        {
            let is_missing = |_: &&str| fields.iter().all(|field| field.name() != name);
            fields.extend(value.filter(is_missing).map(|value| Field::new(name, value)));
        }
        fields
    }

    /// The concept that a review was about, though it may have been edited or merged since.
    pub fn reviewed_concept(&self, identity: Identity) -> Result<Concept> {
        let found = match self.concept(identity)? {
            None => self.named(&handle(identity))?.pop(),
            found => found,
        };
        let message = "the concept is not in this index, or has changed; clear that row, or list the missing terms again";
        found.ok_or_else(|| Error::invalid(message).with_remedy(Remedy::Missing))
    }

    /// The decisions on a pair. Those in another letter case count if it is not stored as given.
    fn standing(&self, pair @ [a, b]: &[Term; 2]) -> Result<Vec<Decision>> {
        let verdicts = Verdicts::from_iter(self.decisions_with(a)?);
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
            self.annotate(same, &decision)?;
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

    /// A decision that comes again keeps its date, and takes any new comments.
    fn annotate(&mut self, standing: &Decision, again: &Decision) -> Result<()> {
        let mut fields = standing.fields.clone();
        for comment in again.fields.iter().filter(|field| !field.is_stamp()) {
            match fields.iter_mut().find(|own| own.kind() == comment.kind()) {
                Some(own) => *own = comment.clone(),
                None => fields.push(comment.clone()),
            }
        }
        if fields == standing.fields {
            return Ok(());
        }
        for old in self.holders(&standing.terms)? {
            let mut new = old.clone();
            let is_its = |term: &&mut Term| term.reviewed && term.fields == standing.fields;
            let own = new
                .terms
                .iter_mut()
                .filter(|own| standing.terms.iter().any(|term| own.is_same_as(term)));
            own.filter(is_its).for_each(|term| term.fields = fields.clone());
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
                    new.begin_edit();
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
        let of_target = if decision.forbids() { Vec::new() } else { self.holders(&pair[1..])? };
        let holders = [self.holders(&pair[..1])?, of_target];
        let Some(old) = rules::home(pair, &holders) else { return self.found_concept(decision) };
        let mut new = old.clone();
        new.add_reviewed(
            if old.position(source).is_some() { target } else { source },
            &decision.fields,
        );
        self.replace(old, new, Orphans::Kept)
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
                let mut versions = old.history.iter().rev().map(|version| &version.concept);
                let earlier = versions.find_map(|own| {
                    Some(&own.terms[own.position(target)?]).filter(|term| !term.is_forbidden())
                });
                if let Some((at, earlier)) = old.position(target).zip(earlier) {
                    new.terms[at].set_status(earlier.status());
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
            new.remember_export(old.key(), old.without_history());
            new.terms.remove(at);
            self.replace(&old, new, if is_gap { Orphans::Withdrawn } else { Orphans::Kept })?;
            is_released = true;
        }
        Ok(is_released)
    }
}
