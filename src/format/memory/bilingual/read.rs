//! Chooses the reader of a translated file.

use super::segment::{BilingualSegment, SegmentSink, VisitSegment};
use super::{gettext, markup, paired, qt, table, xcstrings};
use crate::error::{Error, Result};
use crate::format::io::bytes::Bytes;
use crate::format::io::xml;
use crate::format::memory::keyed::{KeyedFile, KeyedFormat, KeyedText};
use crate::format::memory::recognise::MemoryFormat;
use crate::remedy::Remedy;
use crate::term::message;

const FORMATS: &str = "XLIFF, TMX, PO, MO, Qt's .ts, .xcstrings, JSON, ARB, Android's XML, \
    .properties, or two columns in TSV, CSV, xlsx or ods";

/// Calls `visit` with each segment. The caller puts the file's name before an error.
pub(crate) fn read(bytes: Bytes, visit: VisitSegment<'_>) -> Result<()> {
    let input = bytes.input.clone();
    let (mut segments, mut texts, mut keys) = (0, 0, 0);
    let mut take = |mut segment: BilingualSegment| {
        let before = segment.texts.len();
        if input.original.is_none() {
            segment
                .texts
                .retain(|[source, target]| !message::is_key(source) || target.contains(source));
        }
        (segments, texts, keys) =
            (segments + 1, texts + before, keys + before - segment.texts.len());
        visit(segment)
    };
    let sink = &mut SegmentSink::new(&input, &mut take)?;
    match &input.original {
        Some(original) => {
            let source = Bytes::open(original).and_then(read_keyed);
            let files = [source.map_err(|error| original.blame(error))?, read_keyed(bytes)?];
            paired::pair([original, &input], files, sink)
        }
        None => read_bilingual(bytes, sink),
    }?;
    if segments == 0 {
        return Err(Error::invalid(format!("it has no segment; give {FORMATS}")));
    }
    if 2 * keys > texts { Err(only_keys()) } else { Ok(()) }
}

/// Whether a file holds a program's messages in a format that no import reads.
#[cfg(feature = "corpus")]
pub(crate) fn is_catalogue(bytes: &Bytes) -> bool {
    bytes.input.original.is_some()
        || bytes.input.extension() == "xcstrings"
        || is_keyed(bytes)
        || is_qt(bytes)
}

/// Whether a file is of one language, and so must be paired with another.
pub(crate) fn is_keyed(bytes: &Bytes) -> bool {
    KeyedFormat::of(bytes).is_some()
}

fn is_qt(bytes: &Bytes) -> bool {
    xml::root_name(&bytes.start()).as_deref() == Some("TS")
}

fn read_bilingual(bytes: Bytes, sink: &mut SegmentSink<'_>) -> Result<()> {
    let is_xml = bytes.start().trim_start().starts_with("<?xml");
    match (MemoryFormat::of(&bytes), &*bytes.input.extension()) {
        (Some(MemoryFormat::Tmx), _) => markup::read_tmx(bytes, sink),
        (Some(MemoryFormat::Xliff), _) => markup::read_xliff(bytes, sink),
        (Some(MemoryFormat::Gettext), _) => gettext::read(bytes, sink),
        (None, "xcstrings") => xcstrings::read(bytes, sink),
        (None, _) if is_qt(&bytes) => qt::read(bytes, sink),
        (None, _) if is_keyed(&bytes) => Err(only_keys()),
        (None, "xlsx" | "xlsm" | "ods" | "") if bytes.is_zip() => table::read_workbook(bytes, sink),
        (None, "csv") => table::read_csv(bytes, sink),
        (None, "tsv" | "tab") => table::read_tsv(bytes, sink),
        (None, "txt" | "") if !is_xml => table::read_tsv(bytes, sink),
        _ => {
            let root =
                xml::root_name(&bytes.start()).map(|root| format!("XML with the root <{root}>"));
            let kind = root.unwrap_or("in no format of translations".to_owned());
            Err(Error::invalid(format!("it is {kind}; give {FORMATS}")))
        }
    }
}

/// Reads a file of one language. Some programs use PO or XLIFF so, with keys as the sources.
fn read_keyed(bytes: Bytes) -> Result<KeyedFile> {
    if let Some(format) = KeyedFormat::of(&bytes) {
        return format.read(bytes);
    }
    let mut file = KeyedFile::default();
    let mut take = |BilingualSegment { line, id, texts, languages, is_waived }| {
        let stated = languages.filter(|[from, to]| from != to).map(|[_, to]| to);
        file.lang = file.lang.take().or(stated);
        for [source, text] in texts {
            let key = id
                .iter()
                .filter(|&id| *id != source)
                .fold(source.clone(), |key, id| format!("{key} ({id})"));
            file.texts.push(KeyedText { key, text, line, is_waived });
        }
        Ok(())
    };
    read_bilingual(bytes, &mut SegmentSink::for_keys(&mut take))?;
    Ok(file)
}

fn only_keys() -> Error {
    Error::invalid("it has keys in the place of source texts; name the file that has those texts")
        .with_remedy(Remedy::SourceFile)
}
