//! The messages of Qt Linguist's `.ts` as segments.

use super::segment::{BilingualSegment, SegmentSink};
use crate::error::Result;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::AtLine;
use crate::format::io::xml::{self, Element};
use crate::format::memory::keyed::waives;

/// No language has nearly so many plural forms.
const MOST_FORMS: usize = 32;

pub(super) fn read(bytes: Bytes, sink: &mut SegmentSink<'_>) -> Result<()> {
    let mut context = String::new();
    xml::read(xml::lines(bytes)?, &["name", "message"], |ancestors, message| {
        if message.name == "name" {
            context = format!("{:.200}", message.text());
            return Ok(());
        }
        let Some(translation) = message.child("translation") else { return Ok(()) };
        if matches!(translation.attribute("type"), Some("vanished" | "obsolete")) {
            return Ok(());
        }
        let source = message.child("source").map(Element::raw_text).unwrap_or_default();
        let mut forms = Vec::from_iter(translation.all("numerusform").take(MOST_FORMS));
        if forms.is_empty() {
            forms.push(translation);
        }
        let texts = forms.iter().map(|form| form.child("lengthvariant").unwrap_or(form).raw_text());
        let texts = texts.filter(|text| !text.trim().is_empty());
        let mut remarks = message.children().filter(|child| child.name != "source");
        let mut segment = BilingualSegment {
            line: translation.line,
            id: Some(message.attribute("id").unwrap_or(&context).to_owned()),
            texts: texts.map(|text| [source.clone(), text]).collect(),
            languages: None,
            is_waived: remarks.any(|remark| waives(&remark.text())),
        };
        if !segment.texts.is_empty() {
            let stated = |name| ancestors.first()?.attribute(name).filter(|tag| !tag.is_empty());
            let stated = [stated("sourcelanguage").or(sink.usual_source()), stated("language")];
            segment.languages = Some(sink.settle(stated).at_line(message.line)?);
        }
        sink.push(segment)
    })
}
