//! Turns the marks of a review sheet into decisions.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::format::{self, Mark, Review, Ruling};
use crate::index::files::reading::{FileReading, Recalled, row_key};
use crate::index::review::ledger::Ledger;
use crate::index::review::past::UNDECIDED;
use crate::index::rules;
use crate::term::{
    Concept, Conflict, Decision, Identity, Record, Status, Term, Verdict, handle, hexadecimal, key,
};

/// What a row says, as the history remembers it.
#[derive(PartialEq, Serialize, Deserialize)]
struct RowMarks {
    /// For each of the row's terms, the [outcome](Decision::outcome) of its pair.
    outcomes: BTreeMap<String, String>,
    /// A hash of the comments.
    comments: String,
}

/// Tells a row from the others of its source term, whatever is written on it.
fn label(mark: &Mark) -> String {
    let suggestion = key::canonical(mark.suggestion.as_ref().map_or("", Term::text));
    match mark.concept {
        Some(identity) => format!("{suggestion} {}", hexadecimal(&identity)),
        None => suggestion,
    }
}

/// What a row says of its suggestion, and then of its correction. `None` withdraws.
fn rulings(mark: &Mark) -> Vec<(Option<Verdict>, Term)> {
    let is_repeated =
        |term: &Term| mark.correction.as_ref().is_some_and(|own| own.is_spelt_as(term));
    let suggestion = mark.suggestion.clone().filter(|term| !is_repeated(term));
    let of_suggestion = suggestion.map(|term| match mark.ruling {
        Ruling::Accept => (Some(Verdict::Accepted), term),
        Ruling::Reject => (Some(Verdict::Rejected), term),
        Ruling::Forbid => (Some(Verdict::Rejected), term.with_status(Status::Forbidden)),
        Ruling::Withdraw => (None, term),
    });
    let verdict = (mark.ruling != Ruling::Withdraw).then_some(Verdict::Accepted);
    of_suggestion.into_iter().chain(mark.correction.clone().map(|term| (verdict, term))).collect()
}

/// One thing that a row asks for. With no decision, it withdraws the pair's.
struct Wish {
    pair: [Term; 2],
    decision: Option<Decision>,
}

impl Wish {
    fn outcome(&self) -> &'static str {
        self.decision.as_ref().map_or(UNDECIDED, Decision::outcome)
    }

    fn target(&self) -> String {
        key::canonical(self.pair[1].text())
    }
}

/// What is known of a whole sheet while its rows are taken.
struct SheetState<'a> {
    reading: &'a mut FileReading,
    /// The pairs that any row approves.
    wanted: FxHashSet<Identity>,
    /// The acceptances of each source term from before this sheet.
    earlier: FxHashMap<Term, Vec<Decision>>,
}

impl Ledger<'_> {
    /// Takes what people wrote on a sheet, and returns the number of its decisions.
    pub(in crate::index::files) fn review(
        &mut self,
        review: &Review,
        reading: &mut FileReading,
    ) -> Result<usize> {
        let (mut wanted, mut decisions) = (FxHashSet::default(), 0);
        for mark in &review.marks {
            let rulings = rulings(mark);
            decisions += if mark.ruling == Ruling::Withdraw { 1 } else { rulings.len() };
            let accepted = rulings.into_iter().filter(|own| own.0 == Some(Verdict::Accepted));
            wanted.extend(
                accepted.map(|(_, term)| Decision::identity_of(&[mark.source.clone(), term])),
            );
        }
        let mut sheet = SheetState { reading, wanted, earlier: FxHashMap::default() };
        for mark in &review.marks {
            self.take_mark(mark, &mut sheet).map_err(|error| format::at_line(error, mark.line))?;
        }
        for typed in &review.definitions {
            self.take_definition(typed, reading)
                .map_err(|error| format::at_line(error, typed.line))?;
        }
        let remark = "the row has no decision, so its comment stays on the sheet alone";
        reading
            .remarks
            .extend(review.undecided.iter().map(|&(line, ..)| (line, remark.to_owned())));
        Ok(decisions)
    }

    fn take_mark(&mut self, mark: &Mark, sheet: &mut SheetState<'_>) -> Result<()> {
        let key = row_key(("mark", mark.as_of, &mark.source, label(mark)));
        let recalled = sheet.reading.recall::<RowMarks>(self, &key)?;
        let source = match self.speaker(mark) {
            // The concept of a gap may have been removed since the row was read.
            Err(_) if !recalled.known().is_empty() => mark.source.clone(),
            speaker => speaker?,
        };
        let wish = |(verdict, term): (Option<Verdict>, Term)| {
            let pair = [source.clone(), term];
            let decide = |verdict| Decision::new(verdict, pair.clone());
            let sign =
                |bare| Decision { fields: mark.comments.clone(), row: Some(label(mark)), ..bare };
            Ok(Wish { decision: verdict.map(decide).transpose()?.map(sign), pair })
        };
        let wishes = rulings(mark).into_iter().map(wish).collect::<Result<Vec<_>>>()?;
        let comments = Vec::from_iter(mark.comments.iter().filter(|own| !own.is_stamp()));
        let said = RowMarks {
            outcomes: wishes.iter().map(|own| (own.target(), own.outcome().to_owned())).collect(),
            comments: row_key(comments),
        };
        let is_repeated = recalled.known().iter().any(|known| known.said == said);
        if !is_repeated {
            sheet.reading.remember(mark.line, key, &said);
        }
        let mut new = Vec::new();
        if recalled.known().iter().all(|known| known.said.outcomes != said.outcomes) {
            new = self.outdated_by(mark, (&source, &said), recalled.own.is_some(), sheet)?;
        }
        for wish in wishes {
            let standing = self.decision_on(&wish.pair)?;
            let outcome = standing.as_ref().map_or(UNDECIDED, Decision::outcome);
            let (pair, wanted) = (Decision::label_of(&wish.pair), wish.outcome());
            if !self.was_read_before(&wish, mark, &recalled)? {
                // A row with no key cannot conflict, but it should not overrule in silence.
                if mark.as_of.is_none()
                    && standing.is_some()
                    && ![outcome, UNDECIDED].contains(&wanted)
                {
                    sheet
                        .reading
                        .remarks
                        .push((mark.line, format!("{pair} was {outcome}, and is now {wanted}")));
                }
                new.push(wish);
            } else if outcome != wanted {
                let remark = format!(
                    "{pair} was {wanted} when this row was first read, and has been {outcome} since, which stands"
                );
                sheet.reading.remarks.push((mark.line, remark));
            } else if let Some(standing) = standing.filter(|_| !is_repeated) {
                self.annotate(&standing, &mark.comments, recalled.own.is_some())?;
            }
        }
        let since = mark.as_of.map(|as_of| recalled.own.map_or(as_of, |own| own.change));
        if let Some(conflict) = since.map(|since| self.conflict(&new, since)).transpose()?.flatten()
            && !sheet.reading.meet(mark.line, conflict)
        {
            return Ok(());
        }
        new.into_iter().try_for_each(|wish| self.grant(wish, mark, sheet.reading))
    }

    /// Whether a row has asked for this before. If that was before the history began, the first step
    /// of the pair shows the row's decision.
    fn was_read_before(
        &self,
        wish: &Wish,
        mark: &Mark,
        recalled: &Recalled<RowMarks>,
    ) -> Result<bool> {
        if !recalled.known().is_empty() || mark.as_of.is_some() {
            let mut asked =
                recalled.known().iter().filter_map(|known| known.said.outcomes.get(&wish.target()));
            return Ok(asked.any(|own| own == wish.outcome()));
        }
        let oldest = self.history().steps_of(&handle(Decision::identity_of(&wish.pair)))?.last();
        let first = oldest.transpose()?.and_then(|(_, step)| step.before?.into_decision());
        Ok(first.is_some_and(|own| own.row == Some(label(mark)) && own.outcome() == wish.outcome()))
    }

    /// Withdraws what a row approved when it said something else. Another reviewer's copy of the row
    /// does so only if it approves a term of its own, or withdraws.
    fn outdated_by(
        &self,
        mark: &Mark,
        (source, said): (&Term, &RowMarks),
        is_own: bool,
        sheet: &mut SheetState<'_>,
    ) -> Result<Vec<Wish>> {
        if mark.as_of.is_some()
            && !is_own
            && mark.correction.is_none()
            && mark.ruling != Ruling::Withdraw
        {
            return Ok(Vec::new());
        }
        if !sheet.earlier.contains_key(source) {
            sheet.earlier.insert(source.clone(), self.decisions_with(source)?);
        }
        let row = Some(label(mark));
        let is_outdated = |Decision { verdict, terms, row: own, .. }: &&Decision| {
            *own == row
                && *verdict == Verdict::Accepted
                && terms[0].is_spelt_as(source)
                && !said.outcomes.contains_key(&key::canonical(terms[1].text()))
                && !sheet.wanted.contains(&Decision::identity_of(terms))
        };
        let outdated = sheet.earlier[source].iter().filter(is_outdated);
        Ok(outdated.map(|own| Wish { pair: own.terms.clone(), decision: None }).collect())
    }

    /// How a row's wishes go against what has been decided since a change, if they do.
    fn conflict(&self, wishes: &[Wish], since: u64) -> Result<Option<Conflict>> {
        let show = |wish: &Wish, outcome| format!("{outcome} for {:?}", wish.pair[1].text());
        let mut stored = Vec::new();
        for wish in wishes {
            let now = self.decided_since(&wish.pair, since)?.filter(|&now| now != wish.outcome());
            stored.extend(now.map(|now| show(wish, now)));
        }
        // A correction withdraws another reviewer's, but the row does not say so.
        let decides = wishes.iter().any(|own| own.decision.is_some());
        let said = wishes.iter().filter(|own| own.decision.is_some() || !decides);
        Ok(wishes.first().filter(|_| !stored.is_empty()).map(|first| Conflict {
            what: format!("the row of {:?}", first.pair[0].text()),
            stored: stored.join(" and "),
            given: Vec::from_iter(said.map(|own| show(own, own.outcome()))).join(" and "),
        }))
    }

    fn grant(
        &mut self,
        Wish { pair, decision }: Wish,
        mark: &Mark,
        reading: &mut FileReading,
    ) -> Result<()> {
        let Some(decision) = decision else { return self.withdraw(&pair).map(drop) };
        let (is_acceptance, term) = (decision.verdict == Verdict::Accepted, &pair[1]);
        let is_pending =
            |record: &Record| record.listed_terms().iter().any(|own| own.is_same_as(term));
        if is_acceptance
            && mark.is_in_doubt
            && self.stored_as(term)?.is_empty()
            && !self.pending.added().any(|record| is_pending(&record))
        {
            return Err(Mark::unclear(term.text()));
        }
        self.decide(decision, mark.concept)?;
        if is_acceptance {
            let (concepts, text) = (self.borrow_concepts_with(term)?, term.text());
            let allows = |concept: &Concept| {
                concept.holds(&pair)
                    && concept
                        .terms
                        .iter()
                        .rev()
                        .any(|own| !own.is_forbidden() && own.is_same_as(term))
            };
            if !concepts.iter().any(|own| allows(own)) || rules::is_overruled(term, &concepts) {
                let remark =
                    format!("the termbase forbids {text:?}, so it is not offered; edit that entry");
                reading.remarks.push((mark.line, remark));
            }
        }
        Ok(())
    }

    /// The term that a row's decisions are recorded under. For a gap, a term that only that
    /// concept has is preferred, so that a decision on `bank` is not one on its homonym too.
    fn speaker(&self, mark: &Mark) -> Result<Term> {
        let Some(concept) = mark.concept else { return Ok(mark.source.clone()) };
        let target = mark.suggestion.iter().chain(&mark.correction).next().map(Term::lang);
        let mut terms = self.reviewed_concept(concept)?.terms;
        terms.retain(|term| target.is_some_and(|lang| !lang.accepts(term.lang())));
        terms.sort_by_key(|term| {
            (!term.is_same_as(&mark.source), term.lang() != mark.source.lang())
        });
        for term in &terms {
            if self.holders(std::slice::from_ref(term))?.len() == 1 {
                return Ok(term.bare());
            }
        }
        Ok(terms.first().map_or(mark.source.clone(), Term::bare))
    }
}
