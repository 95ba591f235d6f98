//! Does to each stored concept what a file has done to its entry.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::bases::bases;
use super::links::{Link, Linkage, handle_in, shared};
use super::reading::{FileReading, row_key};
use super::revision::{are_alike, revise};
use crate::error::{Error, Result};
use crate::format::{self, Imported, ImportedConcept};
use crate::index::review::editing::add_new;
use crate::index::review::ledger::{Ledger, Orphans};
use crate::index::review::past::Fate;
use crate::remedy::Remedy;
use crate::term::{Action, Concept, Conflict, Identity, Lang, Prefer, Record, Status, Term, merge};

/// The concepts of the files of one import.
pub(super) struct Entries {
    sync: bool,
    /// The sources, the languages and the concepts of all the files so far.
    sources: BTreeSet<String>,
    languages: Vec<Lang>,
    kept: FxHashSet<Identity>,
    /// If a file is an export, the latest change that it shows.
    exported: Option<u64>,
}

/// An entry that is a stored concept.
struct Linked {
    line: u64,
    stored: Concept,
    /// The concept as the file had it, before any change there.
    version: Concept,
    /// What the entry would say if nobody had edited the file, and what it says.
    base: Concept,
    row: Concept,
}

impl Entries {
    pub fn new(sync: bool) -> Entries {
        let (sources, languages, kept) = Default::default();
        Entries { sync, sources, languages, kept, exported: None }
    }

    /// `namesake` is another file that this commit has under the same source. `companions` are all
    /// the sources that this commit has.
    pub fn take(
        &mut self,
        ledger: &mut Ledger<'_>,
        file: &mut Imported,
        reading: &mut FileReading,
        namesake: Option<PathBuf>,
        companions: &[String],
    ) -> Result<()> {
        let mut languages =
            file.columns.as_ref().map(|(languages, _)| languages.clone()).unwrap_or_default();
        for entry in std::mem::take(&mut file.concepts) {
            add_new(&mut languages, entry.concept.languages().into_iter().cloned());
            if entry.key.is_none() || !stays_removed(ledger, &entry, reading)? {
                file.concepts.push(entry);
            }
        }
        let Linkage { found, original, is_successor, .. } =
            Linkage::find(ledger, file, &languages, self.sync, companions)?;
        let bases = bases(ledger, file, &found, &languages, [self.sync, original.is_some()])?;
        self.sources.insert(original.clone().unwrap_or_else(|| file.input.source_name()));
        self.languages.extend(languages);
        let is_own_export = found.iter().flatten().any(|link| link.export.is_some());
        if !is_own_export && file.backup.as_ref().is_some_and(|backup| !backup.history.is_empty()) {
            file.remark(1, "its history is left out, as only a new index can take one");
        }

        for ((entry, link), base) in
            std::mem::take(&mut file.concepts).into_iter().zip(found).zip(bases)
        {
            let (line, stored) =
                (entry.line, link.as_ref().map(|link| ledger.concept(link.stored)));
            let (Some(link), Some(old)) = (link, stored.transpose()?.flatten()) else {
                self.add(ledger, entry, is_own_export, reading)
                    .map_err(|error| format::at_line(error, line))?;
                continue;
            };
            let Link { version, export, is_keyed, .. } = link;
            self.sources.extend(if is_keyed { &version } else { &entry.concept }.source.clone());
            if self.sync && export.is_some() {
                self.exported = self.exported.max(Some(first_change(ledger, &version)?));
            }
            let linked = Linked { line, stored: old.clone(), version, base, row: entry.concept };
            let (new, orphans) = match export {
                Some(key) => (linked.edited_export(ledger, &key, reading)?, Orphans::Withdrawn),
                None if is_successor || linked.names_another() => {
                    (linked.successor(self.sync, reading), Orphans::Kept)
                }
                None => (
                    linked.new_edition(self.sync && !is_keyed, original.is_some(), reading),
                    Orphans::Kept,
                ),
            };
            let loses_a_term = ledger.pending.has(old.identity()) && !new.holds(&old.terms);
            if let Some(other) = &namesake
                && loses_a_term
            {
                let advice = "rename one file, or import them apart and name the source of each";
                let message =
                    format!("its ids would replace those of {}; {advice}", other.display());
                return Err(Error::invalid(message).with_remedy(Remedy::Source));
            }
            self.kept.insert(new.identity());
            if new != old {
                ledger.replace(&old, new, orphans).map_err(|error| format::at_line(error, line))?;
            }
        }
        Ok(())
    }

    /// Adds an entry that is no stored concept.
    fn add(
        &mut self,
        ledger: &mut Ledger<'_>,
        mut entry: ImportedConcept,
        is_own_export: bool,
        reading: &mut FileReading,
    ) -> Result<()> {
        let (line, had_key) = (entry.line, entry.key.take().is_some());
        self.sources.extend(entry.concept.source.clone());
        self.kept.insert(entry.concept.identity());
        if ledger.concept(entry.concept.identity())?.is_some() {
            let remark = "skipped, as another entry of the file is the same concept";
            reading.remarks.push((line, remark.to_owned()));
        } else if self.sync && !is_own_export || !stays_removed(ledger, &entry, reading)? {
            if had_key && is_own_export {
                let remark = "no stored concept is left for its key, so it is added as a new one";
                reading.remarks.push((line, remark.to_owned()));
            }
            ledger.put(Record::Concept(entry.concept))?;
        }
        Ok(())
    }

    /// With `sync`, removes the concepts of the files' sources that none of the files has.
    pub fn finish(&mut self, ledger: &mut Ledger<'_>, reading: &mut FileReading) -> Result<()> {
        // A file may be older than the last review.
        self.sources.remove(Concept::REVIEWS);
        let is_from_the_files =
            |row: &Concept| row.source().is_some_and(|own| self.sources.contains(own));
        // Only an export showed a concept's acceptances to the person who deleted it.
        let orphans = if self.exported.is_some() { Orphans::Withdrawn } else { Orphans::Kept };
        for source in self.sources.iter().filter(|_| self.sync) {
            for old in ledger.of_source(source)? {
                let is_ours = old.rows().iter().all(is_from_the_files);
                let is_covered = old.terms.iter().any(|term| self.languages.contains(term.lang()));
                if !is_ours || !is_covered || self.kept.contains(&old.identity()) {
                    continue;
                }
                let change = self.exported.map(|_| first_change(ledger, &old)).transpose()?;
                if change > self.exported && reading.side() == Prefer::Stored {
                    let remark = format!(
                        "{} is kept, as it may have been added or changed after this export",
                        old.label()
                    );
                    reading.remarks.push((1, remark));
                } else {
                    ledger.replace(&old, Concept::new(), orphans)?;
                }
            }
        }
        Ok(())
    }
}

/// The first change that gave a concept this version, or 0 if it is older than the history.
fn first_change(ledger: &Ledger<'_>, version: &Concept) -> Result<u64> {
    let mut first = 0;
    for step in ledger.history().steps_of(&version.handle())? {
        let (change, step) = step?;
        for (record, since) in [(step.after, change), (step.before, 0)] {
            if record
                .and_then(Record::into_concept)
                .is_some_and(|own| own.says_the_same_as(version))
            {
                first = since;
            }
        }
    }
    Ok(first)
}

/// Whether an entry is a concept that was removed since its file was made. A glossary's own row
/// yields only to a person's removal. New terms in such an entry are a conflict.
fn stays_removed(
    ledger: &Ledger<'_>,
    entry: &ImportedConcept,
    reading: &mut FileReading,
) -> Result<bool> {
    let ImportedConcept { line, concept: row, key, .. } = entry;
    let handle = key.as_deref().map_or_else(|| row.handle(), |key| handle_in(key).to_owned());
    let Fate::Removed(removal, was) = ledger.fate(&handle)? else { return Ok(false) };
    let counts = match key {
        Some(_) => !reading.is_void(ledger, removal.change)?,
        None => {
            removal.action == Action::Remove
                && row.source().is_some_and(|own| was.sources().contains(own))
        }
    };
    let had = |term: &&Term| {
        ledger
            .find_in_versions((&was, &handle), |own| own.position(term))
            .is_ok_and(|at| at.is_some())
    };
    let (known, new): (Vec<&Term>, Vec<&Term>) = row.terms.iter().partition(had);
    if !counts || known.is_empty() {
        return Ok(false);
    }
    if new.is_empty() {
        let remark = format!(
            "{} stays removed; undo change {} to have it back",
            was.label(),
            removal.change
        );
        reading.remarks.push((*line, remark));
        return Ok(true);
    }
    let given = format!("given {}", Conflict::quoted(new.into_iter().map(Term::text)));
    Ok(!reading
        .meet(*line, Conflict { what: was.label(), stored: Conflict::REMOVED.to_owned(), given }))
}

impl Linked {
    /// The stored concept, with what a person has changed in an export of it.
    fn edited_export(
        &self,
        ledger: &mut Ledger<'_>,
        key: &str,
        reading: &mut FileReading,
    ) -> Result<Concept> {
        let Linked { line, stored, version, base, row } = self;
        let mut given = revise(version, base, row, true).without_versions();
        if given.says_the_same_as(version) {
            return Ok(stored.clone());
        }
        keep_one_preferred(&mut given, version);
        let key = row_key(("entry", key));
        let recalled = reading.recall::<Concept>(ledger, &key)?;
        if let Some(known) = recalled.known().iter().find(|known| known.said == given) {
            if !merge([version, stored, &given], Prefer::File).0.says_the_same_as(stored) {
                let remark = format!(
                    "its edit was read in change {}, and what came after stands",
                    known.change
                );
                reading.remarks.push((*line, remark));
            }
            return Ok(stored.clone());
        }
        reading.remember(ledger, key, &given);
        // A person who goes on editing their file builds on what it said the last time.
        let base = recalled.own.as_ref().map_or(version, |own| &own.said);
        if let Some(own) = &recalled.own {
            let remark =
                format!("it takes the place of what this file said in change {}", own.change);
            reading.remarks.push((*line, remark));
        }
        let new = self.merged([base, &ledger.begin_edit(stored)?, &given], reading);
        Ok(if new.says_the_same_as(stored) { stored.clone() } else { new })
    }

    /// The stored concept, with what its own termbase has changed. With `overrules`, the termbase
    /// has the last word on a concept that it alone gave.
    fn new_edition(&self, overrules: bool, is_copy: bool, reading: &mut FileReading) -> Concept {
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
    fn names_another(&self) -> bool {
        let Linked { stored, version, base, row, .. } = self;
        base.terms.len() > 1
            && shared(row, stored) + shared(row, version) == 0
            && stored.rows().len() == 1
    }

    /// The entry in the place of another concept that had its id.
    fn successor(self, sync: bool, reading: &mut FileReading) -> Concept {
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
