//! Joins what a file says of a stored concept to what the index has done to it meanwhile.

use super::links::shared;
use super::reading::{FileReading, row_key};
use super::revision::{are_alike, revise};
use crate::error::Result;
use crate::index::review::ledger::Ledger;
use crate::term::{Concept, Conflict, Prefer, Status, Term, merge};

/// An entry that is a stored concept.
pub(super) struct Linked {
    pub line: u64,
    pub stored: Concept,
    /// The concept as the file had it, before any change there.
    pub version: Concept,
    /// What the entry would say if nobody had edited the file.
    pub base: Concept,
    /// What it says.
    pub row: Concept,
}

/// How a file stands to the source whose rows it has.
#[derive(Clone, Copy)]
pub(super) struct Edition {
    /// The file has the last word on a concept that it alone gave.
    pub overrules: bool,
    /// The file is that source under another name, so it may lack what its format cannot hold.
    pub is_copy: bool,
}

impl Linked {
    /// The stored concept, with what a person has changed in an export of it.
    pub fn edited_export(
        &self,
        ledger: &Ledger<'_>,
        key: &str,
        reading: &mut FileReading,
    ) -> Result<Concept> {
        let Linked { line, stored, version, base, row } = self;
        let mut given = revise(version, base, row, true).without_versions();
        keep_one_preferred(&mut given, version);
        let key = row_key(("entry", key));
        let recalled = reading.recall::<Concept>(ledger, &key)?;
        if given.says_the_same_as(version) {
            // The export as it was written may have been put back in the edited one's place.
            let remark = |change| {
                format!(
                    "it no longer has its edit of change {change}, which stands; undo that change to take it back"
                )
            };
            reading.remarks.extend(recalled.own.map(|own| (*line, remark(own.change))));
            return Ok(stored.clone());
        }
        let holds = |whole: &Concept, edit: &Concept| {
            merge([version, whole, edit], Prefer::File).0.says_the_same_as(whole)
        };
        if let Some(known) = recalled.known().iter().find(|known| known.said == given) {
            let remark =
                format!("its edit was read in change {}, and what came after stands", known.change);
            reading.remarks.extend((!holds(stored, &given)).then_some((*line, remark)));
            return Ok(stored.clone());
        }
        reading.remember(*line, key, &given);
        if let Some(own) = recalled.own.as_ref().filter(|own| !holds(&given, &own.said)) {
            let remark =
                format!("it takes the place of what this file said in change {}", own.change);
            reading.remarks.push((*line, remark));
        }
        // A person who goes on editing a file, or a copy of it, builds on what it has said.
        let earlier = recalled
            .own
            .as_ref()
            .or_else(|| recalled.others.iter().find(|other| holds(&given, &other.said)));
        self.edited(ledger, [earlier.map_or(version, |earlier| &earlier.said), &given], reading)
    }

    /// The stored concept, with the change from a base to what is given.
    pub fn edited(
        &self,
        ledger: &Ledger<'_>,
        [base, given]: [&Concept; 2],
        reading: &mut FileReading,
    ) -> Result<Concept> {
        let new = self.merged([base, &ledger.begin_edit(&self.stored)?, given], reading);
        Ok(if new.says_the_same_as(&self.stored) { self.stored.clone() } else { new })
    }

    /// The stored concept, with what its own termbase has changed.
    pub fn new_edition(
        &self,
        Edition { overrules, is_copy }: Edition,
        reading: &mut FileReading,
    ) -> Concept {
        let Linked { stored, version, base, row, .. } = self;
        let mut next =
            revise(version, if overrules && !is_copy { version } else { base }, row, false);
        let mut new = if overrules && stored.rows().len() == 1 && stored.source == row.source {
            revise(stored, base, row, false)
        } else {
            // The termbase itself may now have a term that a review gave it.
            let mut own = stored.clone();
            let is_adopted = |term: &Term| {
                term.reviewed
                    && version.position(term).is_none()
                    && next.terms.iter().any(|given| !given.reviewed && given.is_spelt_as(term))
            };
            own.terms.retain(|term| !is_adopted(term));
            self.merged([version, &own, &next], reading)
        };
        if row.id.is_some() && version.id.is_none() {
            (new.id, next.id) = (row.id.clone(), row.id.clone());
        }
        let mut rows = new.versions.iter_mut().filter(|kept| kept.export.is_none());
        if let Some(kept) = rows.find(|kept| kept.concept.identity() == version.identity()) {
            next.terms.retain(|term| !term.reviewed);
            kept.concept = next;
        }
        new
    }

    /// Rows are renumbered, and a person's work must not pass to what now has the id.
    pub fn names_another(&self) -> bool {
        let Linked { stored, version, base, row, .. } = self;
        base.terms.len() > 1
            && shared(row, stored) + shared(row, version) == 0
            && stored.rows().len() == 1
    }

    /// The entry in the place of another concept that had its id.
    pub fn successor(self, sync: bool, reading: &mut FileReading) -> Concept {
        let Linked { line, stored, version, row, .. } = self;
        let mut unreviewed = stored.without_versions();
        unreviewed.terms.retain(|term| !term.reviewed);
        if !are_alike(&unreviewed, &version) && !sync {
            let [ours, theirs] =
                [&stored, &row].map(|own| Conflict::quoted(own.terms.iter().map(Term::text)));
            let conflict = Conflict {
                what: stored.label(),
                stored: format!("edited to {ours}"),
                given: theirs,
            };
            if !reading.meet(line, conflict) {
                return stored;
            }
        } else if stored != version {
            let remark = "its id named other terms; it takes the place of that concept";
            reading.remarks.push((line, remark.to_owned()));
        }
        Concept { source: stored.source, ..row }
    }

    fn merged(&self, sides: [&Concept; 3], reading: &mut FileReading) -> Concept {
        let (merged, conflicts) = merge(sides, reading.side());
        for conflict in conflicts {
            let what = format!("in {}, {}", self.stored.label(), conflict.what);
            reading.meet(self.line, Conflict { what, ..conflict });
        }
        merged
    }
}

/// A person who makes a term preferred means it to take over from the one that was.
fn keep_one_preferred(edited: &mut Concept, version: &Concept) {
    let is_preferred = |term: &Term| term.status() == Some(Status::Preferred);
    let was_preferred =
        |term: &Term| version.terms.iter().any(|own| is_preferred(own) && own.is_spelt_as(term));
    let is_new = |term: &&Term| is_preferred(term) && !was_preferred(term);
    let languages =
        Vec::from_iter(edited.terms.iter().filter(is_new).map(|term| term.lang().clone()));
    let count = |concept: &Concept, lang| {
        concept.terms.iter().filter(|own| is_preferred(own) && own.lang() == lang).count()
    };
    for lang in languages.iter().filter(|&lang| count(version, lang) == 1) {
        let outgoing = edited
            .terms
            .iter_mut()
            .filter(|own| own.lang() == lang && is_preferred(own) && was_preferred(own));
        outgoing.for_each(|own| own.set_status(Some(Status::Admitted)));
    }
}
