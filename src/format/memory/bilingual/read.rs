//! Chooses the reader of a translated file.

use super::languages::FileLanguages;
use super::segment::VisitSegment;
use super::{gettext, markup, table};
use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::io::bytes::Bytes;
use crate::format::io::xml;
use crate::format::memory::recognise::{self, MemoryFormat};

const FORMATS: &str = "XLIFF, TMX, PO, MO, or two columns in TSV, CSV, xlsx or ods";

/// Calls `visit` with each segment. The caller puts the file's name before an error.
pub(crate) fn read(input: &Input, visit: VisitSegment<'_>) -> Result<()> {
    let (bytes, extension) = (Bytes::open(input)?, input.extension());
    let (languages, mut is_empty) = (&mut FileLanguages::new(input)?, true);
    let visit: VisitSegment<'_> = &mut |segment| {
        is_empty = false;
        visit(segment)
    };
    let is_archive = bytes.starts_with(b"PK\x03\x04");
    match (recognise::format(&bytes, &extension), &*extension) {
        (Some(MemoryFormat::Tmx), _) => markup::read_tmx(bytes, languages, visit),
        (Some(MemoryFormat::Xliff), _) => markup::read_xliff(bytes, languages, visit),
        (Some(MemoryFormat::Gettext), _) => gettext::read(bytes, input, languages, visit),
        (None, "xlsx" | "xlsm" | "ods" | "") if is_archive => {
            table::read_workbook(bytes, input, languages, visit)
        }
        (None, "csv") => table::read_csv(bytes, languages, visit),
        (None, "tsv" | "tab") => table::read_tsv(bytes, languages, visit),
        (None, "txt" | "") if !bytes.start().trim_start().starts_with("<?xml") => {
            table::read_tsv(bytes, languages, visit)
        }
        _ => {
            let root =
                xml::root_name(&bytes.start()).map(|root| format!("XML with the root <{root}>"));
            let kind = root.unwrap_or("in no format of translations".to_owned());
            Err(Error::invalid(format!("it is {kind}; give {FORMATS}")))
        }
    }?;
    if is_empty {
        Err(Error::invalid(format!("it has no segment; give {FORMATS}")))
    } else {
        Ok(())
    }
}
