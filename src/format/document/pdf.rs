//! The text of a PDF.
//!
//! pdf-extract follows forms and parents without a bound, and unpacks whatever it meets. So each
//! thing that it would follow or unpack is measured here first.

use std::cell::Cell;
use std::collections::HashMap;
use std::panic;

use pdf_extract::content::Content;
use pdf_extract::{Dictionary, Document, Object, PlainTextOutput, Stream};

use super::paragraphs::Fault;
use super::pdf_objects;
use super::pdf_streams::{Checked, unpacked_size};
use crate::term::limits;

/// The greatest depth of forms in forms, and of a page's parents.
const DEEPEST: usize = 32;
/// What one page may draw. Parsing it takes some tens of times as much memory.
const MOST_DRAWN: usize = 8 << 20;
/// What starting a form costs, as if it were so many bytes.
const FORM_COST: usize = 256;
const MOST_CODES: u64 = 1 << 20;

thread_local! {
    static IS_READING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is inside the PDF reader, whose panics are caught and reported as a skipped
/// file. A host's panic hook can ask this, to stay silent about them.
pub fn is_reading_pdf() -> bool {
    IS_READING.get()
}

pub(super) fn pages(bytes: &[u8]) -> Result<Vec<String>, Fault> {
    // pdf-extract panics on fonts and structures that it does not know.
    IS_READING.set(true);
    let outcome = panic::catch_unwind(|| read(bytes).map_err(|cause| cause.to_string()));
    IS_READING.set(false);
    match outcome.unwrap_or_else(|_| Err("it uses a feature that is not supported".to_owned())) {
        Ok(pages) if pages.iter().any(|page| !page.trim().is_empty()) => Ok(pages),
        Ok(_) => Err(Fault::unreadable("it has no text layer; run OCR on it")),
        Err(cause) => Err(Fault::unreadable(format!("it cannot be read as a PDF: {cause:.200}"))),
    }
}

fn read(bytes: &[u8]) -> Checked<Vec<String>> {
    let mut document = pdf_objects::load(bytes)?;
    let mut unpacked = 0;
    for stream in document.objects.values_mut().filter_map(|object| object.as_stream_mut().ok()) {
        if stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Image")
        {
            *stream = Stream::new(Dictionary::new(), Vec::new());
        }
        unpacked += unpacked_size(stream)?;
        limits::UNPACKED.check(unpacked)?;
    }
    for font in document.objects.values().filter_map(|object| object.as_dict().ok()) {
        check_font(&document, font)?;
    }

    let (mut forms, mut drawn, numbers) =
        (Drawing { document: &document, costs: HashMap::new() }, 0, document.get_pages());
    for &id in numbers.values() {
        let page = document.get_dictionary(id)?;
        let parents =
            std::iter::successors(Some(page), |own| dictionary(&document, own, b"Parent"));
        let parents: Vec<&Dictionary> = parents.take(DEEPEST + 1).collect();
        if parents.len() > DEEPEST {
            return Err("its page tree is its own parent".into());
        }
        let resources = parents.iter().find_map(|own| dictionary(&document, own, b"Resources"));
        let mut cost = 0;
        for part in document.get_page_contents(id) {
            if let Ok(stream) = document.get_object(part).and_then(Object::as_stream) {
                cost += forms.cost(stream, resources, 0)?;
            }
        }
        drawn += within_page_limit(cost)?;
        limits::UNPACKED.check(drawn)?;
    }
    let text = |&number: &u32| {
        let mut text = String::new();
        pdf_extract::output_doc_page(&document, &mut PlainTextOutput::new(&mut text), number)
            .ok()?;
        Some(text)
    };
    Ok(numbers.keys().filter_map(text).collect())
}

fn within_page_limit(size: usize) -> Checked<usize> {
    if size > MOST_DRAWN { Err("a page draws past the limit of 8 MiB".into()) } else { Ok(size) }
}

fn dictionary<'a>(
    document: &'a Document,
    own: &'a Dictionary,
    key: &[u8],
) -> Option<&'a Dictionary> {
    own.get_deref(key, document).and_then(Object::as_dict).ok()
}

/// A font's map of characters is made a code at a time, however long its ranges are.
fn check_font(document: &Document, font: &Dictionary) -> Checked<()> {
    let map = font.get_deref(b"ToUnicode", document).and_then(Object::as_stream);
    let map = map.and_then(Stream::decompressed_content).unwrap_or_default();
    let mut codes = 0u64;
    for ranges in String::from_utf8_lossy(&map).split("beginbfrange").skip(1) {
        for line in ranges.split("endbfrange").next().unwrap_or_default().lines() {
            let number = |rest: &str| u64::from_str_radix(rest.split('>').next()?.trim(), 16).ok();
            let mut numbers = line.split('<').skip(1).map(number);
            if let Some((first, last)) = numbers.next().flatten().zip(numbers.next().flatten()) {
                codes = codes.saturating_add(last.saturating_sub(first));
            }
        }
    }
    let widths = font.get_deref(b"W", document).and_then(Object::as_array).into_iter().flatten();
    let last = widths.filter_map(|number| number.as_i64().ok()).max().unwrap_or(0).unsigned_abs();
    if codes.max(last) > MOST_CODES {
        return Err("a font has over a million characters".into());
    }
    Ok(())
}

struct Drawing<'a> {
    document: &'a Document,
    /// The costs that are known, by the addresses of a stream and of the resources that it is drawn
    /// with.
    costs: HashMap<(*const Stream, Option<*const Dictionary>), usize>,
}

impl<'a> Drawing<'a> {
    /// The bytes that drawing a stream parses, with each form as often as it is drawn.
    fn cost(
        &mut self,
        stream: &'a Stream,
        resources: Option<&'a Dictionary>,
        depth: usize,
    ) -> Checked<usize> {
        let key = (std::ptr::from_ref(stream), resources.map(std::ptr::from_ref));
        if let Some(&cost) = self.costs.get(&key) {
            return Ok(cost);
        }
        if depth > DEEPEST {
            return Err("a form draws itself".into());
        }
        within_page_limit(unpacked_size(stream)?)?;
        let content = stream.decompressed_content().unwrap_or_else(|_| stream.content.clone());
        let mut cost = content.len() + FORM_COST;
        let named = resources.and_then(|own| dictionary(self.document, own, b"XObject"));
        if let Some(named) = named {
            // A page's streams may be cut anywhere, so every form that it has is checked, drawn or not.
            let drawn =
                Content::decode(&content).map(|content| content.operations).unwrap_or_default();
            let drawn = drawn
                .iter()
                .filter(|step| step.operator == "Do")
                .filter_map(|step| step.operands.first()?.as_name().ok());
            let mut forms: Vec<(&[u8], bool)> = drawn.map(|name| (name, true)).collect();
            if depth == 0 {
                forms.extend(named.iter().map(|(name, _)| (&name[..], false)));
            }
            for (name, is_drawn) in forms {
                if let Ok(form) = named.get_deref(name, self.document).and_then(Object::as_stream) {
                    let resources =
                        dictionary(self.document, &form.dict, b"Resources").or(resources);
                    let own = self.cost(form, resources, depth + 1)?;
                    cost = within_page_limit(cost + if is_drawn { own } else { 0 })?;
                }
            }
        }
        self.costs.insert(key, cost);
        Ok(cost)
    }
}
