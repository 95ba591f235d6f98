//! Chooses what an export holds, and keeps count of what its format cannot.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use super::{
    Output, delimited, jsonl, multiterm, skos, synonyms, table, tbx, tmx, two_column, workbook,
};
use crate::error::{Error, Result};
use crate::term::{Concept, Decision, Lang, Record, Status, Term, Verdict, key};

/// What an export wrote.
#[derive(Clone, Debug)]
pub struct ExportReport {
    concepts: usize,
    dropped: Vec<String>,
}

impl ExportReport {
    /// The concepts written.
    pub fn concepts(&self) -> usize {
        self.concepts
    }

    /// Each kind of thing that the format has no place for, with its count.
    pub fn dropped(&self) -> &[String] {
        &self.dropped
    }
}

#[derive(Default)]
pub(super) struct Losses(BTreeMap<&'static str, usize>);

impl Losses {
    pub fn count(&mut self, what: &'static str, count: usize) {
        if count > 0 {
            *self.0.entry(what).or_default() += count;
        }
    }

    /// For a format whose fields are a name and a text.
    pub fn count_details(&mut self, concept: &Concept) {
        for field in concept.all_fields() {
            self.count("details of fields", field.details.len());
            self.count(
                "the targets of links",
                field.target().is_some_and(|target| target != field.value()).into(),
            );
        }
    }
}

pub(super) struct Export {
    pub records: Vec<Record>,
    /// Those that were asked for, if any.
    pub chosen: Vec<Lang>,
    /// The full tags of the records.
    pub languages: Vec<Lang>,
    pub losses: Losses,
}

type Writer = fn(&mut Export, &mut dyn Write) -> io::Result<()>;

pub(crate) fn export(
    records: impl Iterator<Item = Result<Record>>,
    output: &Output,
) -> Result<ExportReport> {
    let chosen: Vec<Lang> =
        output.languages.iter().map(|tag| tag.parse()).collect::<Result<_>>()?;
    let write = writer(output, &chosen)?;
    let (mut kept, mut languages) = (Vec::new(), Vec::new());
    for record in records {
        if let Some(record) = select(record?, &chosen, output.candidates) {
            for term in record.terms() {
                languages
                    .extend(Some(term.lang()).filter(|lang| !languages.contains(*lang)).cloned());
            }
            kept.push(record);
        }
    }
    languages.sort_by_key(|held| chosen.iter().position(|lang| lang.accepts(held)));

    let concepts = kept.iter().filter(|record| matches!(record, Record::Concept(_))).count();
    let mut export = Export { records: kept, chosen, languages, losses: Losses::default() };
    output.write(|out| write(&mut export, out))?;
    let dropped = export.losses.0.iter().map(|(what, count)| format!("{what}: {count}")).collect();
    Ok(ExportReport { concepts, dropped })
}

fn writer(output: &Output, chosen: &[Lang]) -> Result<Writer> {
    Ok(match &*output.format_name() {
        "tbx" | "tbx3" => tbx::write_3,
        "tbx2" => tbx::write_2,
        "multiterm" | "xml" => multiterm::write,
        "skos" | "ttl" => skos::write,
        "tmx" => tmx::write,
        "jsonl" | "ndjson" => jsonl::write,
        "csv" => |export, out| delimited::write_csv(&table::rows(export), out),
        "tsv" => |export, out| delimited::write(&table::rows(export), b'\t', out),
        "xlsx" => {
            |export, out| workbook::write(&table::rows(export), None, &mut export.losses, out)
        }
        "synonyms" | "txt" if chosen.len() == 2 || chosen.is_empty() => synonyms::write,
        "mt" | "synonyms" | "txt" if chosen.len() != 2 => {
            return Err(Error::invalid(
                "this format goes from one language to another; name both, as in --languages en,fr",
            ));
        }
        "mt" if output.extension() == "csv" => {
            |export, out| delimited::write(&two_column::rows(export), b',', out)
        }
        "mt" => |export, out| delimited::write(&two_column::rows(export), b'\t', out),
        other => {
            return Err(Error::invalid(format!(
                "{other:?} is not a format; end the name in .tbx, .xml, .ttl, .xlsx, .csv, .tsv, .tmx, .jsonl or .txt, or give --format"
            )));
        }
    })
}

fn select(mut record: Record, chosen: &[Lang], candidates: bool) -> Option<Record> {
    let is_chosen = |held: &Lang| chosen.is_empty() || chosen.iter().any(|lang| lang.accepts(held));
    match &mut record {
        Record::Concept(concept) => {
            concept.terms.retain(|term| is_chosen(term.lang()));
            concept.fields.retain(|field| field.lang().is_none_or(is_chosen));
        }
        Record::Candidate(_) if !candidates => return None,
        Record::Harvested(_) => return None,
        _ => {}
    }
    let is_whole =
        !record.terms().is_empty() && record.terms().iter().all(|term| is_chosen(term.lang()));
    is_whole.then_some(record)
}

impl Export {
    /// Returns a test of whether a person has rejected a pair.
    pub fn rejections(&self) -> impl Fn(&Term, &Term) -> bool + use<> {
        let mut rejected = HashSet::new();
        for record in &self.records {
            if let Record::Decision(Decision { verdict: Verdict::Rejected, terms: [a, b] }) = record
            {
                rejected.extend([[a, b], [b, a]].map(|pair| pair.map(spelling)));
            }
        }
        move |a, b| !rejected.is_empty() && rejected.contains(&[a, b].map(spelling))
    }

    /// Takes the records for a format that has nothing but concepts.
    pub fn take_concepts(&mut self) -> Vec<Concept> {
        let in_concepts = self.records.iter().filter(|record| matches!(record, Record::Concept(_)));
        let forbidden = in_concepts.flat_map(Record::terms).filter(|term| term.is_forbidden());
        let forbidden: HashSet<_> = forbidden.map(spelling).collect();
        let bare = |terms: &[Term]| {
            let mark = |term: &Term| match forbidden.contains(&spelling(term)) {
                true => term.clone().with_status(Status::Forbidden),
                false => term.clone(),
            };
            Some(Concept { terms: terms.iter().map(mark).collect(), ..Concept::new() })
        };
        let convert = |record: Record| match record {
            Record::Concept(concept) => Some(concept),
            Record::Decision(Decision { verdict: Verdict::Accepted, terms }) => bare(&terms),
            Record::Decision(_) => {
                self.losses.count("rejected pairs", 1);
                None
            }
            unpaired => {
                self.losses.count("marks that a term is unreviewed", 1);
                bare(unpaired.terms())
            }
        };
        std::mem::take(&mut self.records).into_iter().filter_map(convert).collect()
    }
}

fn spelling(term: &Term) -> (Lang, String) {
    (term.lang().base(), key::folded(term.text(), term.lang()))
}
