//! A person's decision on a pair, as every front end asks for it, and the way to undo it.

use serde::{Deserialize, Serialize};

use super::change::reviewer_name;
use super::ledger::Ledger;
use super::past::UNDECIDED;
use crate::error::{Error, ErrorKind, Result};
use crate::index::read::snapshot::language;
use crate::index::rules::Verdicts;
use crate::index::{Alignment, Origin, Writer};
use crate::term::{Action, Concept, Decision, Status, Term, Verdict};

/// What a person does with a pair of terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DecisionKind {
    /// Approves the pair.
    Accept,
    /// Rules the pair out.
    Reject,
    /// Rules the pair out, and lists the target as a forbidden term.
    Forbid,
    /// Takes back the decision on the pair.
    Withdraw,
}

impl DecisionKind {
    fn action(self) -> Action {
        match self {
            DecisionKind::Accept => Action::Accept,
            DecisionKind::Reject => Action::Reject,
            DecisionKind::Forbid => Action::Forbid,
            DecisionKind::Withdraw => Action::Withdraw,
        }
    }

    /// The [outcome](Decision::outcome) that it gives a pair.
    pub(crate) fn outcome(self) -> &'static str {
        match self {
            DecisionKind::Accept => "accepted",
            DecisionKind::Reject => "rejected",
            DecisionKind::Forbid => "forbidden",
            DecisionKind::Withdraw => UNDECIDED,
        }
    }
}

/// A decision that is to be recorded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewDecision {
    /// The language of the source term.
    pub from: String,
    /// The language of the target term.
    pub to: String,
    /// The term that was asked for.
    #[cfg_attr(feature = "schema", schema(min_length = 1))]
    pub source: String,
    /// Its translation.
    #[cfg_attr(feature = "schema", schema(min_length = 1))]
    pub target: String,
    /// What the person does with the pair.
    pub decision: DecisionKind,
    /// With `accept`, the suggestion that `target` corrects. It is rejected in the same step.
    #[cfg_attr(feature = "schema", schema(min_length = 1))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instead_of: Option<String>,
    /// The name to record the decision under, in place of the writer's own reviewer.
    #[cfg_attr(feature = "schema", schema(max_length = 200))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviewer: Option<String>,
    /// The latest change that the person had seen. If the pair has been decided otherwise since,
    /// the decision fails with a conflict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub as_of: Option<u64>,
}

impl NewDecision {
    /// Makes a decision on the languages and texts of two terms.
    pub fn new(decision: DecisionKind, source: &Term, target: &Term) -> NewDecision {
        let [from, to] = [source, target].map(|term| term.lang().to_string());
        let [source, target] = [source, target].map(|term| term.text().to_owned());
        NewDecision {
            from,
            to,
            source,
            target,
            decision,
            instead_of: None,
            reviewer: None,
            as_of: None,
        }
    }
}

/// What a decision did, and how to undo it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Receipt {
    /// What was done.
    pub decision: DecisionKind,
    /// False for a `withdraw` that found nothing to take back.
    pub applied: bool,
    /// The number of the change in the history, unless the pair stood so already.
    pub change: Option<u64>,
    /// Decided in order, these bring back what stood before, which may be someone else's decision.
    pub undo: Vec<NewDecision>,
}

/// The later decision on a pair stands. Each is dated, and has the [reviewer](Writer::set_reviewer)'s name.
impl Writer {
    /// Approves two terms as translations of each other. The pair joins the concept that has the
    /// first term. A first term from a list may also join the concept of the second. Otherwise the pair
    /// becomes a concept. The call fails if the termbase's own entries forbid the second term.
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// writer.accept(Term::new("en", "hub")?, Term::new("de", "Nabe")?)?;
    /// writer.commit()?;
    /// assert_eq!(writer.snapshot().concepts_with_term("de", "Nabe")?[0].terms().len(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn accept(&mut self, a: Term, b: Term) -> Result<()> {
        self.amend(Action::Accept, |ledger| ledger.apply(DecisionKind::Accept, [a, b])).map(drop)
    }

    /// Approves the first suggestion of each row of [`align`](crate::Pair::align) or
    /// [`missing`](crate::Pair::missing), as one change. Returns the number of pairs.
    ///
    /// ```
    /// # use termbridge::{Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.add_terms("en", ["anemometer"])?;
    /// writer.add_terms("fr", ["anémomètre"])?;
    /// writer.commit()?;
    /// let sure = writer.snapshot().pair("en", "fr")?.min_confidence(0.95).align()?;
    /// assert_eq!(writer.accept_all(&sure)?, sure.len());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn accept_all(&mut self, rows: &[Alignment]) -> Result<usize> {
        let open = rows.iter().filter(|row| row.origin != Some(Origin::Approved));
        let suggested = Vec::from_iter(open.filter_map(|row| Some((row, row.hits.first()?))));
        self.amend(Action::Accept, |ledger| {
            for (row, hit) in &suggested {
                let source = Term::in_lang(row.lang.clone(), &row.source)?;
                let pair = [source, Term::in_lang(hit.lang().clone(), hit.term())?];
                let gap = row.concept.as_ref().map(Concept::identity);
                ledger.decide(Decision::new(Verdict::Accepted, pair)?, gap)?;
            }
            Ok(suggested.len())
        })
    }

    /// Records that two terms do not translate each other, so that neither is given for the other
    /// again. An export that must leave one out of their concept leaves out the second.
    pub fn reject(&mut self, a: Term, b: Term) -> Result<()> {
        self.amend(Action::Reject, |ledger| ledger.apply(DecisionKind::Reject, [a, b])).map(drop)
    }

    /// Rejects a translation, and lists it as a forbidden term of the source's concept.
    pub fn forbid(&mut self, source: Term, target: Term) -> Result<()> {
        self.amend(Action::Forbid, |ledger| ledger.apply(DecisionKind::Forbid, [source, target]))
            .map(drop)
    }

    /// Takes back the decision on a pair, with what it did to concepts. Returns whether there was one.
    pub fn withdraw(&mut self, a: Term, b: Term) -> Result<bool> {
        self.amend(Action::Withdraw, |ledger| ledger.apply(DecisionKind::Withdraw, [a, b]))
    }

    /// Records a decision as a person entered it, all or nothing, and says how to undo it.
    ///
    /// A typo in a tag must not add a language. So once the index has two languages, this call
    /// fails for any that the index lacks, unless it withdraws.
    ///
    /// ```
    /// # use termbridge::{DecisionKind, Model, NewDecision, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// let (hub, moyeu) = (Term::new("en", "hub")?, Term::new("fr", "moyeu")?);
    /// let receipt = writer.decide(NewDecision::new(DecisionKind::Accept, &hub, &moyeu))?;
    /// assert_eq!(receipt.undo, [NewDecision::new(DecisionKind::Withdraw, &hub, &moyeu)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decide(&mut self, new: NewDecision) -> Result<Receipt> {
        let (snapshot, decision) = (self.snapshot(), new.decision);
        let term = |tag: &str, text: &str| match decision {
            DecisionKind::Withdraw => Term::in_lang(language(tag)?, text),
            _ => Term::in_lang(snapshot.language_to_write(tag)?, text),
        };
        let (source, target) = (term(&new.from, &new.source)?, term(&new.to, &new.target)?);
        let corrected = new.instead_of.map(|text| term(&new.to, &text)).transpose()?;
        let reviewer = reviewer_name(new.reviewer.as_deref())?.map(str::to_owned);
        let mut steps = vec![(decision, [source.clone(), target.clone()])];
        let wrong = corrected.filter(|wrong| decision == DecisionKind::Accept && *wrong != target);
        steps.extend(wrong.map(|wrong| (DecisionKind::Reject, [source, wrong])));
        self.amend(decision.action(), |ledger| {
            ledger.reviewer = reviewer.or(ledger.reviewer.take());
            let (mut undo, mut applied) = (Vec::new(), false);
            for (kind, pair) in &steps {
                if let Some(seen) = new.as_of
                    && let Some(now) = ledger.decided_since(pair, seen)?
                    && now != kind.outcome()
                {
                    let pair = Decision::label_of(pair);
                    let message =
                        format!("{pair} was {now} meanwhile; look at it, and decide again");
                    return Err(Error::new(ErrorKind::Conflict, message));
                }
                undo.push(ledger.restoring(pair)?);
            }
            for (kind, pair) in steps.into_iter().rev() {
                applied = ledger.apply(kind, pair)?;
            }
            let is_a_change = !ledger.pending.steps(ledger.commit)?.is_empty();
            let change = is_a_change.then(|| ledger.next_change()).transpose()?;
            Ok(Receipt { decision, applied, change, undo })
        })
    }
}

impl Ledger<'_> {
    /// Returns `false` if there was nothing to withdraw.
    fn apply(&mut self, kind: DecisionKind, [source, target]: [Term; 2]) -> Result<bool> {
        let decision = match kind {
            DecisionKind::Accept if self.is_overruled(&target)? => {
                let text = target.text();
                let message = format!("the termbase forbids {text:?}; change its status first");
                return Err(Error::new(ErrorKind::Conflict, message));
            }
            DecisionKind::Accept => Decision::new(Verdict::Accepted, [source, target])?,
            DecisionKind::Reject => {
                Decision::new(Verdict::Rejected, [source.bare(), target.bare()])?
            }
            DecisionKind::Forbid => {
                Decision::new(Verdict::Rejected, [source, target.with_status(Status::Forbidden)])?
            }
            DecisionKind::Withdraw => {
                return self.withdraw(&Decision::new(Verdict::Rejected, [source, target])?.terms);
            }
        };
        self.decide(decision, None).map(|()| true)
    }

    /// The decision that would put a pair back as it now stands, in these very spellings.
    fn restoring(&self, pair @ [source, target]: &[Term; 2]) -> Result<NewDecision> {
        let verdicts = Verdicts::from_iter(self.decisions_with(self.rarest(pair)?)?);
        let Some((standing, _)) = verdicts.on(source, target).find(|&(_, is_exact)| is_exact)
        else {
            return Ok(NewDecision::new(DecisionKind::Withdraw, source, target));
        };
        let kind = match standing.verdict {
            Verdict::Accepted => DecisionKind::Accept,
            Verdict::Rejected if standing.forbids() => DecisionKind::Forbid,
            Verdict::Rejected => DecisionKind::Reject,
        };
        Ok(NewDecision::new(kind, &standing.terms[0], &standing.terms[1]))
    }
}

#[cfg(test)]
mod tests {
    use super::DecisionKind::*;
    use super::*;
    use crate::index::tests::*;

    fn new(kind: DecisionKind, target: &str) -> NewDecision {
        NewDecision::new(kind, &term("en:hub"), &term(target))
    }

    /// Commits, and gives each decision as a request for it, and each concept.
    fn state(writer: &mut Writer) -> (Vec<NewDecision>, Vec<String>) {
        writer.commit().unwrap();
        let snapshot = writer.snapshot();
        let restoring =
            |own: &Decision| snapshot.consult(|ledger| ledger.restoring(&own.terms)).unwrap();
        let mut decisions =
            Vec::from_iter(snapshot.list_decisions(0..9).unwrap().iter().map(restoring));
        decisions.sort_by_key(|own| own.target.clone());
        (decisions, snapshot.concepts().map(|concept| spelt(&concept.unwrap())).collect())
    }

    #[test]
    fn the_undo_of_any_decision_brings_back_any_that_stood_before() {
        for earlier in [Accept, Reject, Forbid, Withdraw] {
            for later in [Accept, Reject, Forbid, Withdraw] {
                let (_folder, mut writer) = committed([concept("1", "en:hub fr:moyeu")]);
                writer.decide(new(earlier, "fr:axe")).unwrap();
                let before = state(&mut writer);
                let receipt = writer.decide(new(later, "fr:axe")).unwrap();
                assert_eq!(receipt.undo, [new(earlier, "fr:axe")]);
                assert_eq!(receipt.applied, (earlier, later) != (Withdraw, Withdraw));
                assert_eq!(state(&mut writer) == before, earlier == later);
                writer.decide(receipt.undo[0].clone()).unwrap();
                assert_eq!(state(&mut writer), before, "{earlier:?}, then {later:?}");
            }
        }
    }

    #[test]
    fn only_an_acceptance_of_another_term_rejects_what_it_corrects() {
        for (kind, corrected, recorded) in [
            (Accept, "pivot", vec![new(Accept, "fr:axe"), new(Reject, "fr:pivot")]),
            (Accept, "axe", vec![new(Accept, "fr:axe")]),
            (Reject, "pivot", vec![new(Reject, "fr:axe")]),
        ] {
            let (_folder, mut writer) = committed([concept("1", "en:hub fr:moyeu")]);
            let instead_of = Some(corrected.to_owned());
            let receipt = writer.decide(NewDecision { instead_of, ..new(kind, "fr:axe") }).unwrap();
            assert_eq!((receipt.undo.len(), state(&mut writer).0), (recorded.len(), recorded));
        }
    }

    #[test]
    fn a_decision_that_is_refused_changes_nothing() {
        let (_folder, mut writer) = committed([concept("1", "en:hub fr:moyeu fr:noyau!")]);
        let correcting =
            NewDecision { instead_of: Some("pivot".into()), ..new(Accept, "fr:noyau") };
        let named = NewDecision { reviewer: Some("é".repeat(201)), ..new(Accept, "fr:axe") };
        for (decision, kind) in [
            (correcting, ErrorKind::Conflict),
            (named, ErrorKind::LimitExceeded),
            (new(Accept, "fe:axe"), ErrorKind::UnknownLanguage),
            (new(Reject, "en:boss"), ErrorKind::InvalidInput),
        ] {
            assert_eq!(writer.decide(decision).unwrap_err().kind(), kind);
        }
        assert_eq!(state(&mut writer).0, []);
    }

    #[test]
    fn a_rejection_in_a_language_that_has_no_terms_can_be_withdrawn() {
        let (_folder, mut writer) = committed([concept("1", "en:hub fr:moyeu")]);
        writer.reject(term("en:hub"), term("de:Kern")).unwrap();
        writer.commit().unwrap();
        assert!(writer.decide(new(Withdraw, "de:Kern")).unwrap().applied);
    }

    #[test]
    fn a_name_holds_for_its_own_decision_alone() {
        let (_folder, mut writer) = committed([concept("1", "en:hub")]);
        writer.set_reviewer("A");
        for (target, name) in [("fr:axe", " B "), ("fr:pivot", " ")] {
            writer
                .decide(NewDecision { reviewer: Some(name.into()), ..new(Reject, target) })
                .unwrap();
        }
        writer.commit().unwrap();
        let decisions = writer.snapshot().list_decisions(0..9).unwrap();
        assert_eq!(Vec::from_iter(decisions.iter().map(|own| own.fields[0].value())), ["B", "A"]);
    }

    #[test]
    fn each_short_call_records_its_own_kind() {
        let (_folder, mut writer) = committed([concept("1", "en:hub")]);
        writer.accept(term("en:hub"), term("fr:axe")).unwrap();
        writer.forbid(term("en:hub"), term("fr:noyau")).unwrap();
        writer.reject(term("en:hub"), term("fr:pivot!")).unwrap();
        let recorded = [new(Accept, "fr:axe"), new(Forbid, "fr:noyau"), new(Reject, "fr:pivot")];
        assert_eq!(state(&mut writer).0, recorded);
    }
}
