//! Chooses what an export holds, and the writer of its format.

use std::io::{self, Write};

use super::exchange::export::{BackupLines, Export};
use super::exchange::report::ExportReport;
use super::io::output::Output;
use super::memory::tmx;
use super::termbase::table::Grid;
use super::termbase::{delimited, jsonl, multiterm, skos, synonyms, tbx, two_column, workbook};
use crate::error::{Error, IoContext, Result};
use crate::remedy::Remedy;
use crate::term::{Entry, Lang, Record};

type WriteFormat = fn(&mut Export, &mut dyn Write) -> io::Result<()>;

/// What an index hands to an export.
#[derive(Default)]
pub(crate) struct Exported<'a> {
    pub entries: Vec<Entry>,
    /// Decisions and unpaired terms.
    pub others: Vec<Record>,
    /// The mark of the index's latest change.
    pub as_of: Option<String>,
    pub backup: Option<BackupLines<'a>>,
}

/// Writes to `sink` if there is one, and else to the output's own path.
pub(crate) fn export(
    Exported { mut entries, mut others, as_of, backup }: Exported<'_>,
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

    let is_json = ["jsonl", "ndjson"].contains(&&*output.format_name());
    let has_reviews = output.reviews || is_json;
    let mut left_out = 0;
    if !has_reviews {
        entries.iter_mut().for_each(|entry| entry.concept = entry.concept.without_reviews());
        left_out = others.iter().filter_map(Record::as_decision).count();
    }
    // The history speaks of every language.
    let backup = backup.filter(|_| is_json && chosen.is_empty());
    // Two entries say when the export was made, so that one may be deleted. A backup has the history.
    if let Some(mark) = as_of.filter(|_| backup.is_none()) {
        let mut ends = entries.iter_mut();
        ends.next()
            .into_iter()
            .chain(ends.next_back())
            .for_each(|entry| entry.key += &format!("-{mark}"));
    }
    let mut export =
        Export { has_reviews, backup, entries, others, chosen, languages, ..Export::default() };
    // A writer hands back the library's own errors inside those of I/O.
    let mut refusal = None;
    let fill = |out: &mut dyn Write| {
        write(&mut export, out).map_err(|error| match error.downcast::<Error>() {
            Ok(own) => io::Error::other(refusal.insert(own).to_string()),
            Err(other) => other,
        })
    };
    let written = match sink {
        Some(sink) => output.pack(sink, fill).cannot("write", &output.path),
        None => output.write_as(&output.format_name(), fill),
    };
    refusal.map_or(written, Err)?;
    let dropped = export.losses.0.iter().map(|(what, count)| format!("{what}: {count}")).collect();
    Ok(ExportReport { concepts: export.concepts, lines: export.lines, dropped, left_out })
}

fn writer(output: &Output, chosen: &[Lang]) -> Result<WriteFormat> {
    Ok(match &*output.format_name() {
        "tbx" | "tbx3" => |export, out| tbx::write(export, 3, out),
        "tbx2" => |export, out| tbx::write(export, 2, out),
        "multiterm" | "xml" => multiterm::write,
        "skos" | "ttl" => skos::write,
        "tmx" => tmx::write,
        "jsonl" | "ndjson" => jsonl::write,
        "csv" => |export, out| delimited::write_csv(Grid::of(export)?.rows(), out),
        "tsv" => |export, out| delimited::write(Grid::of(export)?.rows(), b'\t', out),
        "xlsx" => |export, out| {
            let bytes = workbook::to_bytes(Grid::of(export)?.rows(), &[], None, &mut export.losses);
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
