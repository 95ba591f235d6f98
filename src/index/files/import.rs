//! A writer's calls that read files.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::links::{Link, Linkage, shared};
use super::revision::{are_alike, revise};
use crate::error::{Error, Result};
use crate::format::{self, ImportReport, Imported, ImportedConcept, Input, Output};
use crate::index::Writer;
use crate::index::review::editing::add_new;
use crate::index::review::ledger::{Ledger, Orphans};
use crate::remedy::Remedy;
use crate::term::{Concept, Entry, Field, Identity, Lang, Record, Term, Verdict};

impl Writer {
    /// Adds the concepts of a termbase, or the decisions of a review sheet. A file with a fault
    /// anywhere adds nothing.
    ///
    /// An entry that is already stored changes its concept, and only in what the file has changed.
    ///
    /// ```
    /// # use termbridge::{Input, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// let table = "id,en,fr\n7,hub,moyeu\n";
    /// writer.import(Input::from_reader("wind.csv", table.as_bytes())?)?;
    /// assert_eq!(writer.commit()?.added(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn import(&mut self, input: impl Into<Input>) -> Result<ImportReport> {
        self.import_all(vec![input.into()], false).map(|mut reports| reports.remove(0))
    }

    /// Imports files, and removes each concept of their sources that none of the files has.
    /// [`changes`](Writer::changes) shows the outcome before the commit.
    ///
    /// ```
    /// # use termbridge::{Input, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// writer.import(Input::from_reader("wind.csv", &b"id,en,fr\n7,hub,moyeu\n8,blade,pale\n"[..])?)?;
    /// writer.commit()?;
    ///
    /// writer.sync([Input::from_reader("wind.csv", &b"id,en,fr\n7,hub,moyeu\n"[..])?])?;
    /// assert_eq!(writer.commit()?.removed(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sync(
        &mut self,
        inputs: impl IntoIterator<Item = impl Into<Input>>,
    ) -> Result<Vec<ImportReport>> {
        self.import_all(inputs.into_iter().map(Into::into).collect(), true)
    }

    /// Adds unpaired terms from a file: the first tab-separated cell of each line.
    pub fn import_terms(
        &mut self,
        lang: impl AsRef<str>,
        input: impl Into<Input>,
    ) -> Result<ImportReport> {
        let (lang, mut records) = (lang.as_ref().parse()?, self.spool());
        let report = format::read_terms(&input.into(), &lang, |record| _ = records.push(&record))?;
        self.put_spooled(&records).map(|()| report)
    }

    fn import_all(&mut self, inputs: Vec<Input>, sync: bool) -> Result<Vec<ImportReport>> {
        let mut sources = self.sources.clone();
        let reports = self.amend(|ledger| {
            let mut import = Import {
                ledger,
                sync,
                sources: BTreeSet::new(),
                languages: Vec::new(),
                kept: FxHashSet::default(),
                gone: Orphans::Kept,
            };
            let mut reports = Vec::new();
            for input in &inputs {
                let file = format::read_glossary(input)?;
                let earlier = sources.insert(input.source_name(), input.path().to_owned());
                let companions: Vec<String> = sources.keys().cloned().collect();
                let namesake =
                    earlier.filter(|earlier| earlier != input.path() && input.source.is_none());
                let report = import.take(file, namesake, &companions);
                reports.push(report.map_err(|error| input.blame(error))?);
            }
            if sync { import.remove_the_rest().map(|()| reports) } else { Ok(reports) }
        })?;
        self.sources = sources;
        Ok(reports)
    }
}

struct Import<'a, 'b> {
    ledger: &'a mut Ledger<'b>,
    sync: bool,
    /// The sources, the languages and the concepts of all the files so far.
    sources: BTreeSet<String>,
    languages: Vec<Lang>,
    kept: FxHashSet<Identity>,
    /// What becomes of the acceptances in a concept that no file has. They are withdrawn only after
    /// an export, since no other file showed them to the person who deleted the concept.
    gone: Orphans,
}

impl Import<'_, '_> {
    /// `namesake` is another file that this commit has under the same source. `companions` are all
    /// the sources that this commit has.
    fn take(
        &mut self,
        mut file: Imported,
        namesake: Option<PathBuf>,
        companions: &[String],
    ) -> Result<ImportReport> {
        if file.review.is_none() {
            self.take_concepts(&mut file, namesake, companions)?;
        } else if !file.concepts.is_empty() {
            let message = "it has both a review sheet and a glossary; save them apart";
            return Err(Error::invalid(message));
        }
        for record in std::mem::take(&mut file.records) {
            self.take_record(record)?;
        }
        let review = file.review.take().unwrap_or_default();
        let reviewed = self.ledger.review(&review.marks)?;
        file.report.decisions += reviewed.decisions;
        for (line, term) in reviewed.overruled {
            let remark =
                format!("the termbase forbids {term:?}, so it is not offered; edit that entry");
            file.remark(line, remark);
        }
        for (line, ..) in review.undecided {
            file.remark(line, "the row has no decision, so its comment stays on the sheet alone");
        }
        Ok(file.report)
    }

    /// A dated acceptance comes from an export with its concept, and falls if that was edited. An
    /// undated one is a new decision, unless a concept has its pair.
    fn take_record(&mut self, record: Record) -> Result<()> {
        let Record::Decision(decision) = record else { return self.ledger.put(record) };
        let is_housed = !self.ledger.holders(&decision.terms)?.is_empty();
        let identity = Record::Decision(decision.clone()).identity();
        let standing = self.ledger.pending.current(self.ledger.commit, identity)?;
        match decision.verdict {
            // An export says nothing new of a pair that has been decided here.
            _ if decision.is_dated() && standing.is_some() => Ok(()),
            Verdict::Accepted if decision.is_dated() && !is_housed => Ok(()),
            Verdict::Accepted if !is_housed => self.ledger.decide(decision, None),
            _ if standing.is_some() => self.ledger.decide(decision, None),
            Verdict::Accepted | Verdict::Rejected => self.ledger.put(Record::Decision(decision)),
        }
    }

    fn take_concepts(
        &mut self,
        file: &mut Imported,
        namesake: Option<PathBuf>,
        companions: &[String],
    ) -> Result<()> {
        let mut languages =
            file.columns.as_ref().map(|(languages, _)| languages.clone()).unwrap_or_default();
        for entry in &file.concepts {
            add_new(&mut languages, entry.concept.languages().into_iter().cloned());
        }
        let Linkage { found, original, is_successor, .. } =
            Linkage::find(self.ledger, file, &languages, self.sync, companions)?;
        let bases = self.bases(file, &found, &languages, original.is_some())?;
        self.sources.insert(original.clone().unwrap_or_else(|| file.input.source_name()));
        self.languages.extend(languages);
        let is_own_export = found.iter().flatten().any(|link| link.export.is_some());
        if is_own_export {
            self.gone = Orphans::Withdrawn;
        }

        let entries = std::mem::take(&mut file.concepts);
        for ((entry, link), base) in entries.into_iter().zip(found).zip(bases) {
            let ImportedConcept { concept: row, line, key } = entry;
            let stored =
                link.as_ref().map(|link| self.ledger.concept(link.stored)).transpose()?.flatten();
            let (Some(link), Some(old)) = (link, stored) else {
                if key.is_some() && is_own_export {
                    let remark = "it was exported from a concept that is gone, and is added again";
                    file.remark(line, remark);
                }
                self.sources.extend(row.source.clone());
                self.kept.insert(row.identity());
                if self.ledger.concept(row.identity())?.is_some() {
                    file.remark(line, "skipped, as another entry of the file is the same concept");
                } else {
                    self.ledger.put(Record::Concept(row))?;
                }
                continue;
            };
            let origin = if link.export.is_some() { &link.version } else { &row };
            self.sources.extend(origin.source.clone());
            // Rows are renumbered, and a person's work must not pass to what now has the id.
            let names_another =
                base.terms.len() > 1 && shared(&row, &old) + shared(&row, &link.version) == 0;
            if names_another && link.export.is_none() && link.version != old {
                let remark =
                    "its id named other terms; it takes the place of that concept and its edits";
                file.remark(line, remark);
            }
            let (new, orphans) = match &link.export {
                None if is_successor || names_another && old.rows().len() == 1 => {
                    (Concept { source: old.source.clone(), ..row }, Orphans::Kept)
                }
                None => {
                    let is_copy = original.is_some();
                    (self.new_edition(&old, &link.version, &base, row, is_copy)?, Orphans::Kept)
                }
                Some(label) => {
                    (edited_export(&old, &link.version, &base, &row, label)?, Orphans::Withdrawn)
                }
            };
            let loses_a_term = self.ledger.pending.has(link.stored) && !new.holds(&old.terms);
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
                self.ledger.replace(&old, new, orphans)?;
            }
        }
        Ok(())
    }

    /// What the file would say of each linked concept if nobody had edited the file. Such a base
    /// lacks the languages and the columns that the file lacks, and all that the format cannot
    /// hold.
    fn bases(
        &self,
        file: &Imported,
        links: &[Option<Link>],
        languages: &[Lang],
        is_copy: bool,
    ) -> Result<Vec<Concept>> {
        let (mut bases, mut entries) = (Vec::new(), Vec::new());
        for (at, (link, entry)) in links.iter().zip(&file.concepts).enumerate() {
            let Some(link) = link else {
                bases.push(Concept::new());
                continue;
            };
            let (mut base, is_export) = (link.version.clone(), link.export.is_some());
            // The file has the last word on a concept that it alone gave.
            if self.sync
                && !is_export
                && let Some(stored) = self.ledger.concept(link.stored)?
                && stored.rows().len() == 1
                && stored.source == entry.concept.source
            {
                base = stored.without_history().rows().remove(0);
            }
            let is_absent =
                |lang: &Lang| !languages.contains(lang) && link.version.languages().contains(&lang);
            base.fields.retain(|field| !field.lang().is_some_and(is_absent));
            let count = base.terms.len();
            base.terms.retain(|term| languages.contains(term.lang()));
            if !is_export && base.terms.len() < count {
                spare_other_editions(&mut base, &entry.concept);
            }
            let is_withheld = |term: &Term| {
                entry.key.as_ref().is_some_and(|key| key.contains(&Entry::mark(term)))
            };
            base.terms.retain(|term| !is_withheld(term) || entry.concept.position(term).is_some());
            if (is_export || is_copy)
                && file.lossy_format.is_some()
                && !base.terms.is_empty()
                && !are_alike(&base, &entry.concept)
            {
                // The key says which one it is, so it needs no id.
                let concept = Concept { id: None, ..std::mem::take(&mut base) };
                let (rejected, overruled) = (Vec::new(), Vec::new());
                entries.push(Entry { concept, key: at.to_string(), rejected, overruled });
            }
            bases.push(base);
        }
        if let Some(name) = file.lossy_format
            && !entries.is_empty()
        {
            for ImportedConcept { concept, key, .. } in write_and_read(entries, name)? {
                if let Some(base) = key.and_then(|key| bases.get_mut(key.parse::<usize>().ok()?)) {
                    *base = concept;
                }
            }
        }
        if let Some((_, columns)) = file.columns.as_ref() {
            let has_column = |field: &Field| {
                columns.iter().any(|column| {
                    column.kind().0 == field.kind().0
                        || column.role().is_some() && column.role() == field.role()
                })
            };
            for (base, link) in bases.iter_mut().zip(links) {
                let is_exact = self.sync && link.as_ref().is_some_and(|link| link.export.is_none());
                base.fields.retain(|field| is_exact || has_column(field));
            }
        }
        Ok(bases)
    }

    /// The stored concept, with what its own termbase has changed.
    fn new_edition(
        &self,
        old: &Concept,
        version: &Concept,
        base: &Concept,
        row: Concept,
        is_copy: bool,
    ) -> Result<Concept> {
        let mut new = revise(old, base, &row, false)?;
        let mut next =
            revise(version, if self.sync && !is_copy { version } else { base }, &row, false)?;
        if row.id.is_some() && version.id.is_none() {
            (new.id, next.id) = (row.id.clone(), row.id);
        }
        let mut rows = new.history.iter_mut().filter(|kept| kept.export.is_none());
        if let Some(kept) = rows.find(|kept| kept.concept == *version) {
            kept.concept = next;
        }
        if new.key() != old.key() {
            new.remember_export(old.key(), old.without_history());
        }
        Ok(new)
    }

    fn remove_the_rest(&mut self) -> Result<()> {
        // A file may be older than the last review.
        self.sources.remove(Concept::REVIEWS);
        let is_from_the_files =
            |row: &Concept| row.source().is_some_and(|own| self.sources.contains(own));
        for source in &self.sources {
            for old in self.ledger.of_source(source)? {
                let is_ours = old.rows().iter().all(is_from_the_files);
                let is_covered = old.terms.iter().any(|term| self.languages.contains(term.lang()));
                if is_ours && is_covered && !self.kept.contains(&old.identity()) {
                    self.ledger.replace(&old, Concept::new(), self.gone)?;
                }
            }
        }
        Ok(())
    }
}

/// The entries as they come back from a file of this format, without what the format cannot hold.
fn write_and_read(entries: Vec<Entry>, name: &str) -> Result<Vec<ImportedConcept>> {
    let mut bytes = Vec::new();
    format::export(entries, Vec::new(), &Output::new("base").format(name), Some(&mut bytes))?;
    let input = Input::from_reader(format!("base.{}", name.replace("skos", "ttl")), &bytes[..])?;
    Ok(format::read_glossary(&input)?.concepts)
}

/// The stored concept, with what a person has changed in an export of it.
fn edited_export(
    old: &Concept,
    version: &Concept,
    base: &Concept,
    row: &Concept,
    label: &str,
) -> Result<Concept> {
    let mut new = old.clone();
    new.begin_edit();
    new = revise(&new, base, row, true)?;
    if (&new.terms, &new.fields) == (&old.terms, &old.fields) {
        return Ok(old.clone());
    }
    new.remember_export(label.to_owned(), revise(version, base, row, true)?);
    Ok(new)
}

/// An edition for some of a concept's languages shares its first language and its general fields
/// with the other editions. Such an edition therefore deletes none of those terms and fields, and
/// replaces a field only if that field is the only one of its kind.
fn spare_other_editions(base: &mut Concept, row: &Concept) {
    let whole = base.clone();
    let is_first_seen = row.languages().iter().any(|lang| !whole.languages().contains(lang));
    let shared_language = row.terms.first().map(Term::lang);
    let mut shared_terms = whole.terms.iter().filter(|own| Some(own.lang()) == shared_language);
    let is_respelt = shared_terms.all(|own| row.position(own).is_none());
    base.terms.retain(|own| {
        Some(own.lang()) != shared_language
            || row.position(own).is_some()
            || is_respelt && !is_first_seen
    });
    base.fields.retain(|own| {
        let count = |concept: &Concept| {
            concept.fields.iter().filter(|field| field.kind() == own.kind()).count()
        };
        own.lang().is_some()
            || row.fields.contains(own)
            || !is_first_seen && (count(&whole), count(row)) == (1, 1)
    });
}
