//! Chooses the reader of a translated file.

use super::segment::{SegmentSink, VisitSegment};
use super::{gettext, markup, table};
use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::io::bytes::Bytes;
use crate::format::io::xml;
use crate::format::memory::recognise::MemoryFormat;

const FORMATS: &str = "XLIFF, TMX, PO, MO, or two columns in TSV, CSV, xlsx or ods";

/// Calls `visit` with each segment. The caller puts the file's name before an error.
pub(crate) fn read(input: &Input, visit: VisitSegment<'_>) -> Result<()> {
    let (bytes, extension) = (Bytes::open(input)?, input.extension());
    let sink = &mut SegmentSink::new(input, visit)?;
    let is_xml = bytes.start().trim_start().starts_with("<?xml");
    match (MemoryFormat::of(&bytes), &*extension) {
        (Some(MemoryFormat::Tmx), _) => markup::read_tmx(bytes, sink),
        (Some(MemoryFormat::Xliff), _) => markup::read_xliff(bytes, sink),
        (Some(MemoryFormat::Gettext), _) => gettext::read(bytes, sink),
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
    }?;
    if sink.is_empty {
        return Err(Error::invalid(format!("it has no segment; give {FORMATS}")));
    }
    Ok(())
}
