//! Chooses what an export holds, and the writer of its format.

use std::io::{self, Write};

use super::exchange::export::Export;
use super::exchange::report::ExportReport;
use super::io::output::Output;
use super::memory::tmx;
use super::termbase::{
    delimited, jsonl, multiterm, skos, synonyms, table, tbx, two_column, workbook,
};
use crate::error::{Error, IoContext, Result};
use crate::remedy::Remedy;
use crate::term::{Entry, Lang, Record};

type WriteFormat = fn(&mut Export, &mut dyn Write) -> io::Result<()>;

/// Writes to `sink` if there is one, and else to the output's own path.
pub(crate) fn export(
    mut entries: Vec<Entry>,
    mut others: Vec<Record>,
    output: &Output,
    sink: Option<&mut dyn Write>,
) -> Result<ExportReport> {
    let chosen: Vec<Lang> =
        output.languages.iter().map(|tag| tag.parse()).collect::<Result<_>>()?;
    let write = writer(output, &chosen)?;
    let is_chosen = |held: &Lang| chosen.is_empty() || chosen.iter().any(|lang| lang.accepts(held));
    entries.retain_mut(|entry| {
        entry.retain(|term| is_chosen(term.lang()));
        entry.concept.fields.retain(|field| field.lang().is_none_or(is_chosen));
        !entry.concept.terms.is_empty()
    });
    others.retain(|record| record.terms().iter().all(|term| is_chosen(term.lang())));

    let mut languages = Vec::new();
    let terms = entries.iter().flat_map(|entry| &entry.concept.terms);
    for term in terms.chain(others.iter().flat_map(Record::terms)) {
        if !languages.contains(term.lang()) {
            languages.push(term.lang().clone());
        }
    }
    languages.sort_by_key(|held| chosen.iter().position(|lang| lang.accepts(held)));

    let mut export = Export { entries, others, chosen, languages, ..Export::default() };
    let fill = |out: &mut dyn Write| write(&mut export, out);
    match sink {
        Some(sink) => output.pack(sink, fill).cannot("write", &output.path)?,
        None => output.write_as(&output.format_name(), fill)?,
    }
    let dropped = export.losses.0.iter().map(|(what, count)| format!("{what}: {count}")).collect();
    Ok(ExportReport { concepts: export.concepts, lines: export.lines, dropped })
}

fn writer(output: &Output, chosen: &[Lang]) -> Result<WriteFormat> {
    Ok(match &*output.format_name() {
        "tbx" | "tbx3" => |export, out| tbx::write(export, 3, out),
        "tbx2" => |export, out| tbx::write(export, 2, out),
        "multiterm" | "xml" => multiterm::write,
        "skos" | "ttl" => skos::write,
        "tmx" => tmx::write,
        "jsonl" | "ndjson" => jsonl::write,
        "csv" => |export, out| delimited::write_csv(&table::rows(export), out),
        "tsv" => |export, out| delimited::write(&table::rows(export), b'\t', out),
        "xlsx" => |export, out| {
            let bytes = workbook::to_bytes(&table::rows(export), &[], None, &mut export.losses);
            out.write_all(&bytes.map_err(io::Error::other)?)
        },
        "synonyms" | "txt" if chosen.len() == 2 || chosen.is_empty() => synonyms::write,
        "synonyms-after-stop" if chosen.len() == 2 || chosen.is_empty() => {
            synonyms::write_after_stop
        }
        "mt" | "synonyms" | "synonyms-after-stop" | "txt" if chosen.len() != 2 => {
            return Err(Error::invalid("this format goes from one language to another; name both")
                .with_remedy(Remedy::Languages));
        }
        "mt" if output.extension() == "csv" => two_column::write_csv,
        "mt" => two_column::write_tsv,
        other => {
            return Err(Error::invalid(format!(
                "{other:?} is not a format; end the name in .tbx, .xml, .ttl, .xlsx, .csv, .tsv, .tmx, .jsonl or .txt, or name the format"
            )).with_remedy(Remedy::Format));
        }
    })
}
