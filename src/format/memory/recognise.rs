//! Tells the formats of translation memories from other files.

use super::segment::ReadEntries;
use super::{mo, po, tmx, xliff};
use crate::format::io::bytes::Bytes;
use crate::format::io::xml;

#[derive(Clone, Copy)]
pub(crate) enum MemoryFormat {
    Tmx,
    Xliff,
    /// PO or MO.
    Gettext,
}

/// The reader of a translation memory, if the file is one.
pub(crate) fn reader(bytes: &Bytes, extension: &str) -> Option<ReadEntries> {
    Some(match format(bytes, extension)? {
        MemoryFormat::Tmx => tmx::entries,
        MemoryFormat::Xliff => xliff::entries,
        MemoryFormat::Gettext => po::entries,
    })
}

pub(crate) fn format(bytes: &Bytes, extension: &str) -> Option<MemoryFormat> {
    if mo::is_compiled(bytes) {
        return Some(MemoryFormat::Gettext);
    }
    let start = bytes.start();
    let has_line = |prefix| start.lines().any(|line| line.trim_start().starts_with(prefix));
    match (xml::root_name(&start).as_deref(), extension) {
        (Some("tmx"), _) => Some(MemoryFormat::Tmx),
        (Some("xliff"), _) => Some(MemoryFormat::Xliff),
        (None, "po" | "pot") => Some(MemoryFormat::Gettext),
        // Their cells and texts may quote a catalogue.
        (Some(_), _) | (_, "csv" | "tsv" | "ttl") => None,
        _ => (has_line("msgid \"") && has_line("msgstr")).then_some(MemoryFormat::Gettext),
    }
}
