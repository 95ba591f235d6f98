//! Takes the concepts of a file: each is added, or changes the stored concept that it is.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::bases::{bases, strip_reviews};
use super::linked::{Edition, Linked};
use super::links::{Link, Linkage};
use super::reading::{FileReading, WHOLE_FILE, row_key};
use super::removals::stays_removed;
use crate::error::{Error, Result};
use crate::format::{self, Imported, ImportedConcept};
use crate::index::review::editing::add_new;
use crate::index::review::ledger::{Ledger, Orphans};
use crate::remedy::Remedy;
use crate::term::{Concept, Identity, Lang, Prefer, Record};

/// The concepts of the files of one import.
pub(super) struct Entries {
    sync: bool,
    /// The sources, the languages and the concepts of all the files so far.
    sources: BTreeSet<String>,
    languages: Vec<Lang>,
    kept: FxHashSet<Identity>,
    /// If a file is an export, the latest change that it is known to show.
    exported: Option<u64>,
}

/// What holds for every entry of one file.
struct FileContext<'a> {
    edition: Edition,
    /// The file is another glossary, which takes the place of one with the same ids.
    is_successor: bool,
    /// If the file is an export of this index, the latest change that it is known to show.
    exported: Option<u64>,
    /// Another file that this commit has under the same source.
    namesake: Option<&'a Path>,
}

impl Entries {
    pub fn new(sync: bool) -> Entries {
        let (sources, languages, kept) = Default::default();
        Entries { sync, sources, languages, kept, exported: None }
    }

    /// `companions` are all the sources that this commit has.
    pub fn take(
        &mut self,
        ledger: &mut Ledger<'_>,
        file: &mut Imported,
        reading: &mut FileReading,
        namesake: Option<&Path>,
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
        let mut exported = reading.as_of;
        for (link, entry) in found.iter().zip(&mut file.concepts) {
            if let Some(Link { export: Some(_), version, .. }) = link {
                strip_reviews(&mut entry.concept, version);
                // A part of an export may not say when it was made, but it shows these versions.
                if reading.as_of.is_none() {
                    exported = exported.max(Some(first_change(
                        ledger,
                        version,
                        Concept::says_the_same_as,
                    )?));
                }
            }
        }
        if exported.is_none() && file.backup.as_ref().is_some_and(|own| !own.history.is_empty()) {
            file.remark(WHOLE_FILE, "its history is left out, as only a new index can take one");
        }
        let edition = Edition { overrules: self.sync, is_copy: original.is_some() };
        let bases = bases(ledger, file, &found, &languages, edition)?;
        self.sources.insert(original.unwrap_or_else(|| file.input.source_name()));
        self.languages.extend(languages);
        self.exported = self.exported.max(exported);

        let context = FileContext { edition, is_successor, exported, namesake };
        for (entry, link) in file.concepts.drain(..).zip(found.into_iter().zip(bases)) {
            let line = entry.line;
            self.take_entry(ledger, entry, link, &context, reading)
                .map_err(|error| format::at_line(error, line))?;
        }
        Ok(())
    }

    fn take_entry(
        &mut self,
        ledger: &mut Ledger<'_>,
        entry: ImportedConcept,
        (link, base): (Option<Link>, Concept),
        file: &FileContext<'_>,
        reading: &mut FileReading,
    ) -> Result<()> {
        let stored = link.as_ref().map(|link| ledger.concept(link.stored)).transpose()?.flatten();
        let keyed = link.as_ref().filter(|link| link.is_keyed);
        self.sources.extend(keyed.map_or(&entry.concept, |link| &link.version).source.clone());
        self.kept.insert(stored.as_ref().unwrap_or(&entry.concept).identity());

        // A row that a person has added to an export counts once, and starts from nothing.
        let mut added_to = None;
        if keyed.is_none()
            && let Some(exported) = file.exported
            && stored
                .as_ref()
                .map(|own| first_change(ledger, own, |_, _| true))
                .transpose()?
                .is_none_or(|first| first > exported)
        {
            let row = Concept { source: None, ..entry.concept.clone() };
            let key = row_key(("added", row.identity()));
            let recalled = reading.recall::<Concept>(ledger, &key)?;
            if recalled.known().iter().any(|known| known.said == row) {
                return Ok(());
            }
            reading.remember(entry.line, key, &row);
            added_to = Some(recalled.own.map(|own| own.said).unwrap_or_default());
        }

        let Some((link, old)) = link.zip(stored) else {
            return self.add(ledger, entry, file, reading);
        };
        let (line, row) = (entry.line, entry.concept);
        let linked = Linked { line, stored: old.clone(), version: link.version, base, row };
        let edition = Edition { overrules: self.sync && !link.is_keyed, ..file.edition };
        let (new, orphans) = match (link.export, added_to) {
            (Some(key), _) => (linked.edited_export(ledger, &key, reading)?, Orphans::Withdrawn),
            (_, Some(base)) => {
                (linked.edited(ledger, [&base, &linked.row], reading)?, Orphans::Withdrawn)
            }
            _ if file.is_successor || linked.names_another() => {
                (linked.successor(self.sync, reading), Orphans::Kept)
            }
            _ => (linked.new_edition(edition, reading), Orphans::Kept),
        };
        if let Some(other) = file.namesake
            && ledger.pending.has(old.identity())
            && orphans == Orphans::Kept
            && !new.holds(&old.terms)
        {
            let advice = "rename one file, or import them apart and name the source of each";
            let message = format!("its ids would replace those of {}; {advice}", other.display());
            return Err(Error::invalid(message).with_remedy(Remedy::Source));
        }
        self.kept.insert(new.identity());
        if new != old {
            ledger.replace(&old, new, orphans)?;
        }
        Ok(())
    }

    /// Adds an entry that is no stored concept.
    fn add(
        &self,
        ledger: &mut Ledger<'_>,
        mut entry: ImportedConcept,
        file: &FileContext<'_>,
        reading: &mut FileReading,
    ) -> Result<()> {
        let (line, had_key, is_export) =
            (entry.line, entry.key.take().is_some(), file.exported.is_some());
        if ledger.concept(entry.concept.identity())?.is_some() {
            let remark = "skipped, as another entry of the file is the same concept";
            reading.remarks.push((line, remark.to_owned()));
        } else if self.sync || is_export || !stays_removed(ledger, &entry, reading)? {
            if had_key && is_export {
                let remark = "no stored concept is left for its key, so it is added as a new one";
                reading.remarks.push((line, remark.to_owned()));
            }
            ledger.put(Record::Concept(entry.concept))?;
        }
        Ok(())
    }

    /// With `sync`, removes the concepts of the files' sources that none of the files has.
    pub fn finish(&self, ledger: &mut Ledger<'_>, reading: &mut FileReading) -> Result<()> {
        if !self.sync {
            return Ok(());
        }
        let is_from_the_files =
            |row: &Concept| row.source().is_some_and(|own| self.sources.contains(own));
        let is_reviewed = |row: &Concept| row.source() == Some(Concept::REVIEWS);
        // Only an export showed a concept's acceptances to the person who deleted it.
        let orphans = if self.exported.is_some() { Orphans::Withdrawn } else { Orphans::Kept };
        let of_reviews = self.exported.map(|_| Concept::REVIEWS);
        let sources =
            BTreeSet::from_iter(self.sources.iter().map(String::as_str).chain(of_reviews));
        for source in sources {
            for old in ledger.of_source(source)? {
                let (rows, is_covered) =
                    (old.rows(), old.terms.iter().any(|term| self.languages.contains(term.lang())));
                let is_ours = rows.iter().all(|row| is_from_the_files(row) || is_reviewed(row));
                if !is_ours || !is_covered || self.kept.contains(&old.identity()) {
                    continue;
                }
                let is_later = self.exported.is_some()
                    && reading.side() == Prefer::Stored
                    && Some(first_change(ledger, &old, Concept::says_the_same_as)?) > self.exported;
                let reason = match rows.iter().any(is_reviewed) {
                    true if self.exported.is_none() || source != Concept::REVIEWS => continue,
                    true => "a review made it; remove it by its id",
                    false if is_later => "it was added or changed after this export",
                    false => {
                        ledger.replace(&old, Concept::new(), orphans)?;
                        continue;
                    }
                };
                reading.remarks.push((WHOLE_FILE, format!("{} is kept, as {reason}", old.label())));
            }
        }
        Ok(())
    }
}

/// The first change that left a concept in a state like this one, or 0 if it was so before the history began.
fn first_change(
    ledger: &Ledger<'_>,
    concept: &Concept,
    is_like: fn(&Concept, &Concept) -> bool,
) -> Result<u64> {
    let mut first = 0;
    for step in ledger.history().steps_of(&concept.handle())? {
        let (change, step) = step?;
        for (record, since) in [(step.after, change), (step.before, 0)] {
            if record.and_then(Record::into_concept).is_some_and(|own| is_like(&own, concept)) {
                first = since;
            }
        }
    }
    Ok(first)
}
