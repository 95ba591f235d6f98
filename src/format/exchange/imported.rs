//! Gathers one file's records, and does what is the same for every format.

use std::collections::{HashMap, HashSet};

use super::backup::Backup;
use super::export::KEY;
use super::marks::Review;
use super::report::{ImportReport, Remark};
use super::{language, status};
use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::io::text::AtLine;
use crate::remedy::Remedy;
use crate::term::{Concept, Entry, Field, Identity, Lang, Record, Status, Term, key, limits};

/// A small packed file can hold millions of empty entries.
const MOST_REMARKS: usize = 100_000;

pub(crate) struct ImportedConcept {
    pub line: u64,
    pub concept: Concept,
    /// The key of the stored concept that this entry was exported from.
    pub key: Option<String>,
    /// Whether the entry names its source, and does not just take the file's name.
    pub has_source: bool,
}

pub(crate) struct Imported {
    pub concepts: Vec<ImportedConcept>,
    /// Unpaired terms and the decisions of an export, each with its line.
    pub records: Vec<(u64, Record)>,
    pub backup: Option<Backup>,
    /// What people wrote, if the file is a review sheet.
    pub review: Option<Review>,
    /// The name of the export format that loses the same details as the file's format does, or
    /// `None` if the file's format loses nothing.
    pub lossy_format: Option<&'static str>,
    /// The languages and the fields that a table has columns for, filled or not.
    pub columns: Option<(Vec<Lang>, Vec<Field>)>,
    pub report: ImportReport,
    pub input: Input,
    /// The languages that the caller gave, for a file that does not name its own.
    pub languages: Vec<Lang>,
    /// The sheet that remarks are about.
    pub sheet: Option<String>,
    /// How often each source and id has come.
    ids: HashMap<(String, String), usize>,
    /// The identities of the concepts that have no id.
    contents: HashSet<Identity>,
    /// Parsing a tag costs more than the rest of a term.
    tags: HashMap<String, Lang>,
    remarked: HashSet<String>,
    /// The bytes of the names that the file has once, and its fields each repeat.
    repeated: usize,
}

impl Imported {
    pub(crate) fn new(input: &Input) -> Result<Imported> {
        Ok(Imported {
            records: Vec::new(),
            backup: None,
            concepts: Vec::new(),
            review: None,
            lossy_format: None,
            columns: None,
            report: ImportReport { path: input.path().to_owned(), ..Default::default() },
            input: input.clone(),
            languages: input.languages.iter().map(|tag| tag.parse()).collect::<Result<_>>()?,
            sheet: None,
            ids: HashMap::new(),
            contents: HashSet::new(),
            tags: HashMap::new(),
            remarked: HashSet::new(),
            repeated: 0,
        })
    }

    pub(crate) fn push(&mut self, line: u64, record: Record) {
        match record {
            Record::Concept(concept) => return self.concept(line, concept),
            Record::Decision(_) => self.report.decisions += 1,
            _ => self.report.terms += 1,
        }
        self.records.push((line, record));
    }

    /// Counts memory that a short file can ask for many times over, as a header does for each row.
    pub(crate) fn repeat(&mut self, bytes: usize) -> Result<()> {
        self.repeated = self.repeated.saturating_add(bytes);
        limits::UNPACKED.check(self.repeated)
    }

    pub(crate) fn concept(&mut self, line: u64, mut concept: Concept) {
        if concept.terms.is_empty() {
            return self.remark(line, "skipped, as it has no term");
        }
        let key =
            concept.fields.extract_if(.., |field| field.name().eq_ignore_ascii_case(KEY)).last();
        let key = key.map(|field| field.value);
        // Formats that demand an id were given the key's first part.
        concept.id.take_if(|id| key.as_ref().is_some_and(|key| Entry::handle_in(key) == id));
        let source = self.input.source.clone().or(concept.source.take());
        let has_source = source.is_some();
        let mut source = source.unwrap_or_else(|| self.input.source_name());
        if let Some(id) = &concept.id {
            let count = self.ids.entry((source.clone(), id.clone())).or_default();
            *count += 1;
            if *count > 1 {
                source = format!("{source}#{count}");
                self.remark(line, format!("the id {id:?} came before; this concept is kept too, under the source {source}"));
            }
        }
        concept.source = Some(source);
        concept.group_by_language();
        self.report.concepts += 1;
        self.report.terms += concept.terms.len();
        if concept.id.is_none() && !self.contents.insert(concept.identity()) && key.is_none() {
            return self.remark(line, "it repeats an earlier entry, and is stored once");
        }
        self.concepts.push(ImportedConcept { line, concept, key, has_source });
    }

    pub(crate) fn remark(&mut self, line: u64, text: impl Into<String>) {
        let text = match self.report.remarks.len() {
            ..MOST_REMARKS => text.into(),
            MOST_REMARKS => "there are too many remarks, so the rest are left out".to_owned(),
            _ => return,
        };
        self.report.remarks.push(Remark { sheet: self.sheet.clone(), line, text, remedy: None });
    }

    /// Makes a remark that would be made of many lines alike, on the first of them.
    pub(crate) fn remark_once(&mut self, line: u64, text: String) {
        if self.remarked.insert(text.clone()) {
            self.remark(line, text);
        }
    }

    /// Makes a remark once. The text must end in the advice that the remedy carries out.
    pub(crate) fn advise_once(&mut self, line: u64, text: impl Into<String>, remedy: Remedy) {
        let (text, remedy) = (text.into(), Some(remedy));
        if self.remarked.insert(text.clone()) {
            self.report.remarks.push(Remark { sheet: self.sheet.clone(), line, text, remedy });
        }
    }

    pub(crate) fn lang(&mut self, tag: &str) -> Result<Lang> {
        if let Some(lang) = self.tags.get(tag) {
            return Ok(lang.clone());
        }
        let lang = language::stated(tag)?;
        self.tags.insert(tag.to_owned(), lang.clone());
        Ok(lang)
    }

    /// The language that the file states, or else the `position`th of those given.
    pub(crate) fn lang_or_given(
        &mut self,
        tag: Option<&str>,
        position: usize,
        line: u64,
    ) -> Result<Lang> {
        let unnamed = || {
            Error::invalid("a language is not named; give the languages in order")
                .with_remedy(Remedy::Languages)
        };
        let lang = match tag.filter(|tag| !tag.trim().is_empty()) {
            Some(tag) => self.lang(tag),
            None => self.languages.get(position).cloned().ok_or_else(unnamed),
        };
        lang.at_line(line)
    }

    /// The language of a termbase's section, where a placeholder such as `---` must not fail the
    /// file.
    pub(crate) fn section_lang(
        &mut self,
        tag: Option<&str>,
        position: usize,
        line: u64,
    ) -> Result<Lang> {
        match (self.lang_or_given(tag, position, line), tag) {
            (Err(_), Some(tag)) if !tag.trim().is_empty() => {
                let remark = format!("{tag:?} is not a language, so its terms are kept under und");
                self.remark_once(line, remark);
                self.lang("und")
            }
            (read, _) => read,
        }
    }

    /// Gives a term each field, or the status that the field stands for.
    pub(crate) fn annotate(&mut self, mut term: Term, fields: Vec<Field>, line: u64) -> Term {
        for field in fields {
            if field.holds_status() {
                term = self.annotate_status(term, field, line);
            } else {
                term.fields.push(field);
            }
        }
        term
    }

    /// Gives a term the status in a field, and the field too if it says more than the status does.
    pub(crate) fn annotate_status(&mut self, term: Term, field: Field, line: u64) -> Term {
        let value = field.value();
        let (name, bans) =
            (key::bare(field.name()), "forbidden rejected donotuse verboten interdit");
        if bans.split(' ').any(|word| name.contains(word))
            && let Some(is_forbidden) = key::tick(value)
        {
            return if is_forbidden { term.with_status(Status::Forbidden) } else { term };
        }
        let is_value = |own: &str| own.trim().to_lowercase() == value.to_lowercase();
        let mapped = self.input.statuses.iter().find(|(own, _)| is_value(own));
        match (term.status(), mapped.map(|&(_, status)| status).or_else(|| status::usual(value))) {
            (None, Some(status))
                if status::is_spelt_by(status, value) && field.details.is_empty() =>
            {
                term.with_status(status)
            }
            (None, Some(status)) | (_, Some(status @ Status::Forbidden)) => {
                term.with_status(status).with_field(field)
            }
            (None, None) => {
                let text = format!(
                    "the status {value:?} is not known, and is kept as a field; say what it means"
                );
                self.advise_once(line, text, Remedy::Status(value.to_owned()));
                term.with_field(field)
            }
            (Some(_), _) => term.with_field(field),
        }
    }
}
