//! Chooses the reader of a file.

use std::path::Path;

use super::exchange::imported::Imported;
use super::exchange::marks::Review;
use super::exchange::report::ImportReport;
use super::io::bytes::Bytes;
use super::io::input::Input;
use super::io::text::{self, AtLine, is_among};
use super::io::xml;
use super::memory::recognise::MemoryFormat;
use super::termbase::table::{self, row::Row};
use super::termbase::{delimited, jsonl, markdown, multiterm, omegat, skos, tbx, workbook};
use crate::error::{Error, ErrorKind, Result};
use crate::remedy::Remedy;
use crate::term::{Comments, Lang, Record, Term, limits};

/// Formats that hold terms or look like tables, and would be misread as CSV.
const UNREAD: &str = "toml ini properties strings stringsdict resx arb ts html htm rtf doc docx odt pptx pdf zip \
    tex rst adoc sql sqlite db mdb accdb sdltb sdltm parquet numbers obo";
const FORMATS: &str = "TBX, MultiTerm XML, SKOS, xlsx, ods, CSV, TSV, a Markdown table, JSON Lines, TMX, XLIFF, PO or MO";

/// Reads a whole glossary, so that a fault late in the file leaves nothing half-imported.
pub(crate) fn read_glossary(input: &Input) -> Result<Imported> {
    Bytes::open(input).and_then(read_whole).map_err(|error| input.blame(error))
}

pub(super) fn read_whole(bytes: Bytes) -> Result<Imported> {
    let mut imported = Imported::new(&bytes.input)?;
    match MemoryFormat::of(&bytes) {
        Some(format) => format.read(bytes, &mut imported, &mut |imported, line, concept| {
            imported.concept(line, concept);
            Ok(())
        })?,
        None => termbase_reader(&bytes)?(bytes, &mut imported)?,
    }
    let comments = Comments::of(imported.records.iter().filter_map(|(_, own)| own.as_decision()));
    for entry in &mut imported.concepts {
        comments.mark(&mut entry.concept);
        limits::SYNONYMS.check(entry.concept.terms.len()).at_line(entry.line)?;
        limits::FIELDS.check(entry.concept.all_fields().count()).at_line(entry.line)?;
    }
    Ok(imported)
}

/// What people wrote on a file, which is nothing unless it is a review sheet.
///
/// Fails for a review sheet with a fault, and for a file that cannot be read far enough to tell.
pub(crate) fn read_review(path: &Path) -> Result<Review> {
    let input = Input::new(path);
    if !is_among(&input.extension(), "csv tsv txt xlsx ods") {
        return Ok(Review::default());
    }
    let (mut imported, bytes) = (Imported::new(&input)?, Bytes::open(&input)?);
    // The header is sought apart from the reading, which a fault may stop before it gets there.
    let (has_header, outcome) = if bytes.is_zip() {
        let sheets = workbook::sheets(&bytes.into_vec()?)?;
        let has_header = sheets.iter().any(|(_, rows)| table::has_review_header(rows, &input));
        (has_header, workbook::read_sheets(sheets, &mut imported))
    } else {
        let row = |text: &str| Row {
            line: 0,
            cells: text.split([',', ';', '\t', '|']).map(String::from).collect(),
        };
        let rows = Vec::from_iter(bytes.start().split(['\n', '\r']).map(row));
        (table::has_review_header(&rows, &input), delimited::read(bytes, &mut imported))
    };
    let is_unread =
        |error: &Error| error.kind() == ErrorKind::Io || error.remedies() == [Remedy::Encoding];
    match (outcome, imported.review) {
        (Ok(()), Some(review)) => Ok(review),
        (Err(error), review) if review.is_some() || is_unread(&error) => Err(error),
        _ if has_header => {
            Err(Error::invalid("it has the header of a review sheet, and is not read as one"))
        }
        _ => Ok(Review::default()),
    }
}

/// Goes by what the file starts with, since `.xml` and `.txt` say little and a pipe has no name.
fn termbase_reader(bytes: &Bytes) -> Result<fn(Bytes, &mut Imported) -> Result<()>> {
    let extension = &*bytes.input.extension();
    if bytes.is_zip() && !is_among(extension, "docx odt pptx zip") {
        return Ok(workbook::read);
    }
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Error::invalid(
            "it is an old or encrypted Office file; save it as xlsx, with no password",
        ));
    }
    let start = bytes.start();
    let (start, root) = (start.trim_start(), xml::root_name(&start));
    let has_line = |prefix: &str| start.lines().any(|line| line.starts_with(prefix));
    let is_yaml = ["yaml", "yml"].contains(&extension)
        || extension.is_empty() && start.lines().next() == Some("---");
    Ok(match (root.as_deref(), extension) {
        (Some("tbx" | "martif" | "TBX"), _) => tbx::read,
        (Some("mtf"), _) => multiterm::read,
        (Some("RDF"), _) => skos::read_xml,
        (_, "csv" | "tsv") => delimited::read,
        _ if is_among(extension, UNREAD) || start.starts_with("%PDF") || is_yaml => {
            let name = if is_yaml { "YAML".to_owned() } else { extension.to_uppercase() };
            return Err(Error::invalid(format!(
                "{name} is not read as a termbase; give {FORMATS}"
            )));
        }
        _ if is_among(extension, "md markdown") || markdown::has_table(start) => markdown::read,
        (_, "ttl" | "nt") => skos::read_turtle,
        (_, "jsonl" | "ndjson" | "json") => jsonl::read,
        (_, "xlsx" | "ods") => return Err(Error::invalid("it is not a workbook; save it again")),
        _ if start.starts_with("<?xml") || is_among(extension, "xml tbx tmx xlf xliff rdf") => {
            let found =
                root.map_or("it is not XML".to_owned(), |name| format!("its root is <{name}>"));
            return Err(Error::invalid(format!(
                "{found}; give TBX, MultiTerm XML, TMX, XLIFF or RDF/XML"
            )));
        }
        _ if start.starts_with("{\"") => jsonl::read,
        _ if has_line("@prefix ") || start.starts_with("<http") => skos::read_turtle,
        (_, "txt" | "tab" | "utf8") => omegat::read,
        _ => delimited::read,
    })
}

/// Reads a list of unpaired terms, and hands each to `take`.
pub(crate) fn read_terms(
    input: &Input,
    lang: &Lang,
    mut take: impl FnMut(Record),
) -> Result<ImportReport> {
    let mut imported = Imported::new(input)?;
    input.for_each_line(|number, line| {
        let cell = text::first_cell(line);
        if !crate::term::key::is_blank(cell) {
            imported.push(number, Record::Candidate(Term::in_lang(lang.clone(), cell)?));
            imported.records.drain(..).for_each(|(_, record)| take(record));
        }
        Ok(())
    })?;
    Ok(imported.report)
}
