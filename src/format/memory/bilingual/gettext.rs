//! The messages of a gettext catalogue as segments.

use super::languages::FileLanguages;
use super::segment::{BilingualSegment, VisitSegment};
use crate::error::Result;
use crate::format::Input;
use crate::format::io::bytes::Bytes;
use crate::format::memory::po;

pub(super) fn read(
    bytes: Bytes,
    input: &Input,
    languages: &mut FileLanguages,
    visit: VisitSegment<'_>,
) -> Result<()> {
    let mut header = String::new();
    po::messages(bytes, input.encoding.as_deref(), |message| {
        if message.is_obsolete {
            return Ok(());
        }
        if let Some(own) = message.header() {
            header = own.to_owned();
            return Ok(());
        }
        let singular = message.get("msgid").unwrap_or_default();
        let plural = message.get("msgid_plural").unwrap_or(singular);
        let forms = message
            .strings
            .iter()
            .filter(|(keyword, text)| keyword.starts_with("msgstr") && !text.is_empty());
        let texts: Vec<[String; 2]> = forms
            .map(|(keyword, text)| {
                let is_first = ["msgstr", "msgstr[0]"].contains(&&**keyword);
                [if is_first { singular } else { plural }.to_owned(), text.clone()]
            })
            .collect();
        // A fuzzy translation is that of another message, and gettext never shows it.
        if texts.is_empty() || message.has_flag("fuzzy") {
            return visit(BilingualSegment::untranslated(message.line));
        }
        let source =
            po::stated(&header, "X-Source-Language:").or(languages.given.is_none().then_some("en"));
        visit(BilingualSegment {
            line: message.line,
            id: message.get("msgctxt").map(str::to_owned),
            texts,
            languages: Some(languages.settle([source, po::stated(&header, "Language:")])?),
        })
    })
}
