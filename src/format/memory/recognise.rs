//! Tells the formats of translation memories from other files.

use super::segment::ReadEntries;
use super::{mo, po, tmx, xliff};
use crate::format::io::bytes::Bytes;
use crate::format::io::xml;

/// The reader of a translation memory, if the file is one.
pub(crate) fn reader(bytes: &Bytes, extension: &str) -> Option<ReadEntries> {
    if mo::MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
        return Some(po::compiled_entries);
    }
    let start = bytes.start();
    let has_line = |prefix| start.lines().any(|line| line.trim_start().starts_with(prefix));
    match (xml::root_name(&start).as_deref(), extension) {
        (Some("tmx"), _) => Some(tmx::entries),
        (Some("xliff"), _) => Some(xliff::entries),
        (None, "po" | "pot") => Some(po::entries),
        // Their cells and texts may quote a catalogue.
        (Some(_), _) | (_, "csv" | "tsv" | "ttl") => None,
        _ => (has_line("msgid \"") && has_line("msgstr")).then_some(po::entries),
    }
}
