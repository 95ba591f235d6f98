//! The XML that MultiTerm exports and imports.

use std::collections::HashSet;
use std::io::{self, Write};

use super::tbx::{self, Level};
use crate::error::Result;
use crate::format::Imported;
use crate::format::exchange::export::{Export, KEY};
use crate::format::exchange::status;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::AtLine;
use crate::format::io::xml::{self, Element, XmlWriter};
use crate::term::{Concept, Entry, Field, Lang, Term, digest, key};

/// MultiTerm numbers its concepts, so any other id is a field.
const GIVEN_ID: &str = "termbridge id";

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    imported.lossy_format = Some("multiterm");
    xml::read(xml::lines(bytes)?, &["conceptGrp"], |_, entry| {
        let id = entry.child("concept").map(Element::text).filter(|id| !id.is_empty());
        let mut concept =
            Concept { id, fields: fields(&entry, &["concept", "languageGrp"]), ..Concept::new() };
        let given = concept.fields.extract_if(.., |field| field.name() == GIVEN_ID).last();
        concept.id = given.map(|field| field.value).or(concept.id);
        for (at, group) in entry.all("languageGrp").enumerate() {
            let named =
                |name| group.child("language")?.attribute(name).filter(|tag| !tag.is_empty());
            let lang =
                imported.lang_or_given(named("lang"), usize::MAX, group.line).or_else(|_| {
                    imported.section_lang(named("type").or(named("lang")), at, group.line)
                })?;
            let tied = fields(group, &["language", "termGrp"]).into_iter();
            concept.fields.extend(tied.map(|field| field.with_lang(lang.clone())));
            for group in group.all("termGrp") {
                let text = group.child("term").map(Element::phrase).unwrap_or_default();
                if key::is_blank(&text) {
                    imported.remark(group.line, "an empty term is skipped");
                    continue;
                }
                let term = Term::in_lang(lang.clone(), &text).at_line(group.line)?;
                concept.terms.push(imported.annotate(term, fields(group, &["term"]), group.line));
            }
        }
        imported.concept(entry.line, concept);
        Ok(())
    })
}

/// The fields of an element. They are grouped as in TBX, but each that is no transaction is a
/// `descrip`.
fn fields(parent: &Element, structure: &[&str]) -> Vec<Field> {
    let others = parent.children().filter(|child| !structure.contains(&&*child.name));
    let mut fields: Vec<Field> =
        others.flat_map(|child| tbx::fields(child, Level::Concept)).collect();
    fields.iter_mut().for_each(|field| _ = field.element.take_if(|name| name == "descrip"));
    fields
}

pub(crate) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let concepts = export.take_concepts();
    let mut document = XmlWriter::new(out, &mut export.losses)?;
    document.open(&Element::new("mtf"))?;
    for (concept, number) in concepts.iter().zip(entry_numbers(&concepts)) {
        let given = name(concept).filter(|&name| name != number.to_string());
        let links = concept.all_fields().filter(|field| field.target.is_some());
        document.losses.count("the targets of links", links.count());
        let languages = concept.languages();
        let is_general =
            |field: &&Field| field.lang().is_none_or(|lang| !languages.contains(&lang));
        let entry = Element::new("conceptGrp")
            .holding([Element::new("concept").saying(&number.to_string())])
            .holding(given.map(|id| group(&Field::new(GIVEN_ID, id))))
            .holding(concept.fields.iter().filter(is_general).map(group))
            .holding(languages.iter().map(|lang| language_group(concept, lang)));
        document.write(&entry)?;
    }
    document.finish()
}

/// A concept's id or, if it has none, the handle in its key.
fn name(concept: &Concept) -> Option<&str> {
    let key = concept.fields.last().filter(|field| field.name() == KEY);
    concept.id().or_else(|| key.map(|key| Entry::handle_in(key.value())))
}

/// The number of each entry, which MultiTerm updates it by. It is the id where that is a number,
/// and else a hash, so that it does not depend on which other concepts there are.
fn entry_numbers(concepts: &[Concept]) -> Vec<u32> {
    /// Leaves room for the numbers that MultiTerm gives to its own new entries.
    const HASHES: u32 = 1_000_000_000;
    let own_number = |concept: &Concept| {
        let id = concept.id()?;
        id.parse::<i32>().ok().filter(|&number| number > 0 && id == number.to_string())
    };
    let mut order = Vec::from_iter(0..concepts.len());
    order.sort_by_cached_key(|&at| {
        (own_number(&concepts[at]).is_none(), concepts[at].source(), name(&concepts[at]))
    });
    let (mut numbers, mut used) = (vec![0; concepts.len()], HashSet::new());
    for at in order {
        let concept = &concepts[at];
        let first = concept.terms.first().filter(|_| name(concept).is_none());
        let hash = |attempt: u32| {
            let [a, b, c, d, ..] = digest((concept.source(), name(concept), first, attempt));
            1 + u32::from_le_bytes([a, b, c, d]) % HASHES
        };
        let mut choices =
            own_number(concept).map(i32::unsigned_abs).into_iter().chain((0..).map(hash));
        numbers[at] = choices.find(|&number| used.insert(number)).unwrap_or_default();
    }
    numbers
}

fn language_group(concept: &Concept, lang: &Lang) -> Element {
    let name = isolang::Language::from_639_1(lang.language())
        .map_or(lang.as_str(), |known| known.to_name());
    let tag = lang.as_str().to_ascii_uppercase();
    let term_group = |term: &Term| {
        let is_said =
            |field: &Field| field.holds_status() && status::usual(field.value()) == term.status();
        let status = if term.fields.iter().any(is_said) { None } else { term.status() };
        Element::new("termGrp")
            .holding([Element::new("term").saying_exactly(term.text())])
            .holding(status.map(|status| group(&Field::new("Status", status.as_str()))))
            .holding(term.fields.iter().map(group))
    };
    let language = Element::new("language").with("type", name).with("lang", &*tag).saying("");
    Element::new("languageGrp")
        .holding([language])
        .holding(concept.fields.iter().filter(|field| field.lang() == Some(lang)).map(group))
        .holding(concept.terms.iter().filter(|term| term.lang() == lang).map(term_group))
}

fn group(field: &Field) -> Element {
    let element = |field: &Field, is_detail: bool| match (field.element.as_deref(), field.name()) {
        (Some("transac"), name) => {
            Element::new("transac").with("type", name).saying_exactly(field.value())
        }
        (_, "date") if is_detail => Element::new("date").saying_exactly(field.value()),
        (_, name) => Element::new("descrip").with("type", name).saying_exactly(field.value()),
    };
    tbx::grouped(element(field, false), field.details.iter().map(|detail| element(detail, true)))
}
