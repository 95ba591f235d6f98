//! Tells the formats of translation memories from other files.

use super::segment::Emit;
use super::{mo, po, tmx, xliff};
use crate::error::Result;
use crate::format::Imported;
use crate::format::io::bytes::Bytes;
use crate::format::io::xml;

#[derive(Clone, Copy)]
pub(crate) enum MemoryFormat {
    Tmx,
    Xliff,
    /// PO or MO.
    Gettext,
}

impl MemoryFormat {
    /// Hands each entry of a memory to `emit`, as a concept.
    pub fn read(self, bytes: Bytes, imported: &mut Imported, emit: Emit<'_>) -> Result<()> {
        match self {
            MemoryFormat::Tmx => tmx::entries(bytes, imported, emit),
            MemoryFormat::Xliff => xliff::entries(bytes, imported, emit),
            MemoryFormat::Gettext => po::entries(bytes, imported, emit),
        }
    }

    /// The format of a file, if it is a translation memory.
    pub fn of(bytes: &Bytes) -> Option<MemoryFormat> {
        if mo::is_compiled(bytes) {
            return Some(MemoryFormat::Gettext);
        }
        let start = bytes.start();
        let has_line = |prefix| start.lines().any(|line| line.trim_start().starts_with(prefix));
        match (xml::root_name(&start).as_deref(), &*bytes.input.extension()) {
            (Some("tmx"), _) => Some(MemoryFormat::Tmx),
            (Some("xliff"), _) => Some(MemoryFormat::Xliff),
            (None, "po" | "pot") => Some(MemoryFormat::Gettext),
            // Their cells and texts may quote a catalogue.
            (Some(_), _) | (_, "csv" | "tsv" | "ttl") => None,
            _ => (has_line("msgid \"") && has_line("msgstr")).then_some(MemoryFormat::Gettext),
        }
    }
}
