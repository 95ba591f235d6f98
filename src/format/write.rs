//! Chooses what an export holds, and the writer of its format.

use std::io::{self, Write};

use super::exchange::export::Export;
use super::exchange::report::ExportReport;
use super::io::losses::Losses;
use super::io::output::Output;
use super::memory::tmx;
use super::termbase::{
    delimited, jsonl, multiterm, skos, synonyms, table, tbx, two_column, workbook,
};
use crate::error::{Error, IoContext, Result};
use crate::remedy::Remedy;
use crate::term::{Lang, Record};

type WriteFormat = fn(&mut Export, &mut dyn Write) -> io::Result<()>;

/// Writes to `sink` if there is one, and else to the output's own path.
pub(crate) fn export(
    records: impl Iterator<Item = Result<Record>>,
    output: &Output,
    sink: Option<&mut dyn Write>,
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
    let fill = |out: &mut dyn Write| write(&mut export, out);
    match sink {
        Some(sink) => output.pack(sink, fill).cannot("write", &output.path)?,
        None => output.write(fill)?,
    }
    let dropped = export.losses.0.iter().map(|(what, count)| format!("{what}: {count}")).collect();
    Ok(ExportReport { concepts, dropped })
}

fn writer(output: &Output, chosen: &[Lang]) -> Result<WriteFormat> {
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
            return Err(Error::invalid("this format goes from one language to another; name both")
                .with_remedy(Remedy::Languages));
        }
        "mt" if output.extension() == "csv" => {
            |export, out| delimited::write(&two_column::rows(export), b',', out)
        }
        "mt" => |export, out| delimited::write(&two_column::rows(export), b'\t', out),
        other => {
            return Err(Error::invalid(format!(
                "{other:?} is not a format; end the name in .tbx, .xml, .ttl, .xlsx, .csv, .tsv, .tmx, .jsonl or .txt, or name the format"
            )).with_remedy(Remedy::Format));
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
