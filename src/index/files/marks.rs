//! Turns the marks of a review sheet into decisions.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::format::{Mark, Ruling};
use crate::index::review::ledger::Ledger;
use crate::term::{Decision, Record, Status, Term, Verdict, hexadecimal, key};

/// The outcome of importing a review sheet.
#[derive(Default)]
pub(super) struct Reviewed {
    pub decisions: usize,
    /// The lines whose accepted term the termbase forbids.
    pub overruled: Vec<(u64, String)>,
}

/// Tells a row from the others of its source term, whatever is written on it.
fn label(mark: &Mark) -> String {
    let suggestion = key::canonical(mark.suggestion.as_ref().map_or("", Term::text));
    match mark.concept {
        Some(identity) => format!("{suggestion} {}", hexadecimal(&identity)),
        None => suggestion,
    }
}

/// The terms that a row approves.
fn accepted(mark: &Mark) -> impl Iterator<Item = &Term> {
    let terms = match mark.ruling {
        Ruling::Accept => [&mark.suggestion, &mark.correction],
        Ruling::Reject | Ruling::Forbid => [&None, &mark.correction],
        Ruling::Withdraw => [&None, &None],
    };
    terms.into_iter().flatten()
}

impl Ledger<'_> {
    pub(super) fn review(&mut self, marks: &[Mark]) -> Result<Reviewed> {
        let spelt = |terms: [&Term; 2]| {
            terms.map(|term| (term.lang().clone(), key::canonical(term.text())))
        };
        let wanted: FxHashSet<_> = marks
            .iter()
            .flat_map(|mark| accepted(mark).map(|term| spelt([&mark.source, term])))
            .collect();
        let mut reviewed = Reviewed::default();
        for mark in marks {
            let mut take = || {
                let mark = &Mark { source: self.speaker(mark)?, ..mark.clone() };
                // What this row said when it was last imported gives way to what it says now.
                for earlier in self.decisions_with(&mark.source)? {
                    let [source, target] = &earlier.terms;
                    let is_of_row =
                        source.is_spelt_as(&mark.source) && earlier.row == Some(label(mark));
                    let is_wanted = wanted.contains(&spelt([source, target]))
                        || accepted(mark).any(|term| term.is_spelt_as(target));
                    if is_of_row && earlier.verdict == Verdict::Accepted && !is_wanted {
                        self.retract(&earlier)?;
                    }
                }
                self.take_mark(mark, &mut reviewed)
            };
            take().map_err(|error| error.within(format_args!("line {}", mark.line)))?;
        }
        Ok(reviewed)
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

    fn take_mark(&mut self, mark: &Mark, reviewed: &mut Reviewed) -> Result<()> {
        if let Some(term) = &mark.correction
            && mark.is_in_doubt
        {
            let is_pending =
                |record: &Record| record.listed_terms().iter().any(|own| own.is_same_as(term));
            if self.stored_as(term)?.is_empty()
                && !self.pending.added().any(|record| is_pending(&record))
            {
                return Err(Mark::unclear(term.text()));
            }
        }
        let decision = |verdict, target: Term| -> Result<Decision> {
            let bare = Decision::new(verdict, [mark.source.clone(), target])?;
            Ok(Decision { fields: mark.comments.clone(), row: Some(label(mark)), ..bare })
        };
        let is_repeated =
            |term: &&Term| mark.correction.as_ref().is_some_and(|own| own.is_spelt_as(term));
        match (mark.ruling, mark.suggestion.as_ref().filter(|term| !is_repeated(term)).cloned()) {
            (Ruling::Withdraw, _) => {
                for term in mark.suggestion.iter().chain(&mark.correction) {
                    self.withdraw(&[mark.source.clone(), term.clone()])?;
                }
                reviewed.decisions += 1;
            }
            (Ruling::Accept, _) | (_, None) => {}
            (Ruling::Reject | Ruling::Forbid, Some(mut term)) => {
                term.set_status((mark.ruling == Ruling::Forbid).then_some(Status::Forbidden));
                self.decide(decision(Verdict::Rejected, term)?, mark.concept)?;
                reviewed.decisions += 1;
            }
        }
        for term in accepted(mark) {
            let acceptance = decision(Verdict::Accepted, term.clone())?;
            let pair = acceptance.terms.clone();
            self.decide(acceptance, mark.concept)?;
            reviewed.decisions += 1;
            let is_allowed = |own: &Term| own.is_same_as(term) && !own.is_forbidden();
            let is_offered =
                self.holders(&pair)?.iter().any(|concept| concept.terms.iter().any(is_allowed));
            if !is_offered || self.is_overruled(term)? {
                reviewed.overruled.push((mark.line, term.text().to_owned()));
            }
        }
        Ok(())
    }
}
