//! The messages of a gettext catalogue as segments.

use super::segment::{BilingualSegment, SegmentSink};
use crate::error::Result;
use crate::format::io::bytes::Bytes;
use crate::format::memory::keyed::waives;
use crate::format::memory::po;

pub(super) fn read(bytes: Bytes, sink: &mut SegmentSink<'_>) -> Result<()> {
    po::messages(bytes, |message, header| {
        if message.is_obsolete {
            return Ok(());
        }
        let singular = message.get("msgid").unwrap_or_default();
        let plural = message.get("msgid_plural").unwrap_or(singular);
        let (line, mut texts) = (message.line, Vec::new());
        for (keyword, text) in &message.strings {
            if keyword.starts_with("msgstr") && !text.is_empty() {
                let is_first = ["msgstr", "msgstr[0]"].contains(&&**keyword);
                texts.push([if is_first { singular } else { plural }.to_owned(), text.clone()]);
            }
        }
        // A fuzzy translation is that of another message, and gettext never shows it.
        if texts.is_empty() || message.is_fuzzy() {
            return sink.push(BilingualSegment { line, ..BilingualSegment::default() });
        }
        let [source, target] = po::stated_languages(header);
        // Some headers give the source's language as `C`.
        let source = source.filter(|tag| sink.lang(tag).is_some());
        let languages = sink.settle([source.or(sink.usual_source()), target])?;
        let id = message.get("msgctxt").map(str::to_owned);
        let is_waived = message.remarks().any(waives);
        sink.push(BilingualSegment { line, id, texts, languages: Some(languages), is_waived })
    })
}
