//! Tells the formats of keyed files from others.

use super::text::KeyedFile;
use super::{android, json, properties};
use crate::error::Result;
use crate::format::io::bytes::Bytes;
use crate::format::io::xml;

#[derive(Clone, Copy)]
pub(crate) enum KeyedFormat {
    /// Nested JSON, as i18next has it, or ARB.
    Json,
    Android,
    Properties,
}

impl KeyedFormat {
    pub fn of(bytes: &Bytes) -> Option<KeyedFormat> {
        match &*bytes.input.extension() {
            "json" | "jsonc" | "arb" => Some(KeyedFormat::Json),
            "properties" => Some(KeyedFormat::Properties),
            _ => (xml::root_name(&bytes.start())? == "resources").then_some(KeyedFormat::Android),
        }
    }

    pub fn read(self, bytes: Bytes) -> Result<KeyedFile> {
        match self {
            KeyedFormat::Json => json::read(bytes),
            KeyedFormat::Android => android::read(bytes),
            KeyedFormat::Properties => properties::read(bytes),
        }
    }
}
